"""Keeping names and amounts from providers: tokens go out in their place, and are swapped back in the reply."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from probant.assistant.providers.wire import Message, json_object

IsName = Callable[[str], bool]
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_TOKEN = re.compile(r"(?:NAME|NUMBER)_\d+")
_FIELD = re.compile(r"[a-z]+(?:_[a-z0-9]+)*")
_LONGEST_NAME = 12  # In words.
_SPELT = (
    "a|half|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|hundred|point|and"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|une?|demi|deux|trois|quatre|cinq|sept|huit|neuf|dix|[a-z]{2,6}ze"
    "|vingts?|trente|[a-z]{3,5}ante|cents?|virgule|et"
)
_SCALE = r"mill(?:e|i\w+)|billions?|thousand|euros?|dollars?|per\s?cent|pour\s?cent"
_IN_WORDS = re.compile(rf"(?ix)\b(?!and\b|et\b)(?:(?:{_SPELT})[\s-]){{0,9}}(?:{_SPELT})(?=[\s-](?:{_SCALE})\b)")
_NUMBER = re.compile(
    r"""(?P<kept>(?:NAME|NUMBER)_\d+ | \b\d{4}-\d\d-\d\d\b | \b\d\d?/\d\d?/\d{4}\b)
      | (?P<before>(?:[$€£¥]|\b(?-i:[A-Z]{3}))\s?)?
        (?P<digits>\d+(?:[.,'’]\d+|[ \u00a0\u202f]\d{3}(?!\d))*)
        (?P<after>\s?(?:[$€£¥%]|(?:k|m|mn|mio|mds?|mrd|b|bn|[kmb]eur|mill\w+|billions?|thousand|euros?|dollars?
                                  |per\s?cent|pour\s?cent|bps?|eur|usd|gbp|chf|(?-i:[A-Z]{3}))\b))?""",
    re.VERBOSE | re.IGNORECASE,
)


class Mask:
    """Tokens are numbered as they first occur, so a conversation that only grows keeps the same ones."""

    def __init__(self, hidden: Collection[str], is_name: IsName) -> None:
        self._hidden, self._is_name = hidden, is_name
        self._tokens: dict[str, str] = {}

    def hide(self, text: str) -> str:
        if "names" in self._hidden:
            text = self._without_names(text)
        if "amounts" in self._hidden:
            text = _IN_WORDS.sub(lambda found: self._token("NUMBER", found[0]), _NUMBER.sub(self._without_amount, text))
        return text

    def restore(self, text: str) -> str:
        originals = {token: original for original, token in self._tokens.items()}
        return _TOKEN.sub(lambda found: originals.get(found[0], found[0]), text)

    def hide_in(self, message: Message) -> Message:
        return _changed(message, self.hide) if self._hidden else message

    def restore_in(self, message: Message) -> Message:
        return _changed(message, self.restore) if self._tokens else message

    def _without_names(self, text: str) -> str:
        pieces, done = [], 0
        for start, end in name_spans(text, self._is_name):
            pieces += [text[done:start], self._token("NAME", text[start:end])]
            done = end
        return "".join([*pieces, text[done:]])

    def _without_amount(self, found: re.Match[str]) -> str:
        before, digits, after = found["before"] or "", found["digits"], found["after"] or ""
        if found["kept"] or (not before and not after and _is_count_or_year(digits)):
            return found[0]
        return before + self._token("NUMBER", digits) + after

    def _token(self, kind: str, original: str) -> str:
        return self._tokens.setdefault(original, f"{kind}_{len(self._tokens) + 1}")


def name_spans(text: str, is_name: IsName) -> list[tuple[int, int]]:
    """Where a text holds names, the longest first where they overlap."""
    words, spans, index = list(_WORD.finditer(text)), [], 0
    while index < len(words):
        start = words[index].start()
        ends = range(min(len(words), index + _LONGEST_NAME) - 1, index - 1, -1)
        last = next((end for end in ends if _may_be(text[start : words[end].end()], is_name)), None)
        if last is not None:
            spans.append((start, words[last].end()))
        index = (index if last is None else last) + 1
    return spans


def _may_be(text: str, is_name: IsName) -> bool:
    # A client's number may be "5", and a name does not run across lines or JSON strings.
    return not (text.isdigit() and len(text) < 5) and '"' not in text and "\n" not in text and is_name(text)


def _is_count_or_year(digits: str) -> bool:
    return digits.isdigit() and (len(digits) <= 2 or (len(digits) == 4 and "1990" <= digits <= "2100"))


def _changed(message: Message, change: Callable[[str], str]) -> Message:
    changed = {**message, "content": _in_text(message.get("content") or "", change)}
    if calls := message.get("tool_calls"):
        changed["tool_calls"] = [_changed_call(call, change) for call in calls]
    return changed


def _changed_call(call: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    arguments = call["function"].get("arguments") or "{}"
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {**call, "function": {**call["function"], "arguments": _in_text(text, change)}}


def _in_text(text: str, change: Callable[[str], str]) -> str:
    """JSON is changed value by value, so that escapes hide no name and it stays JSON."""
    parsed = json_object(text)
    return change(text) if parsed is None else json.dumps(_in_values(parsed, change), ensure_ascii=False)


def _in_values(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key if _FIELD.fullmatch(key) else change(key): _in_values(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_in_values(item, change) for item in value]
    if type(value) in (int, float) and (changed := change(str(value))) != str(value):
        return changed
    return change(value) if isinstance(value, str) else value
