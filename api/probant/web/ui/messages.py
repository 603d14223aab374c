"""The product's messages as a page says them: in its language, and with no command to type.

Code says a message in English, which is what the command line and the API give, and what deliveries, builds and
assessments store. `texts/messages/*.toml` gives each sentence its French, and an English one too where it names a
command. A key is the sentence as the source has it. In a wording, a slot keeps its text, unless it is marked:

    :said     a message itself, or a list of messages, quotations and dates
    :field    the name of a field
    :names    names to be typed as they are
    :values   codes of a category
    :money    a currency, if any, then an amount
    :omitted  a library's own words, which only the command line gives
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup, escape

from probant.language.advice import for_pages
from probant.language.words import words_in
from probant.model.plan import Language
from probant.web.ui.texts import field_name, texts_in
from probant.web.ui.texts import language as page_language

SLOT = re.compile(r"\{(\w+)(!r|:[,\w]+)?\}")
OPTION = re.compile(r"`?(?<![\w-])--(?:column ('?)([a-z_]+)=(.*?)\1(?=[\s.,]|$)|([a-z][a-z-]*))`?")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_JOINS = {"; ": "\u202f; ", ", ": ", ", " or ": " ou ", " and ": " et ", " > ": " > "}
_JOIN = re.compile(rf"{_QUOTED}|\([^()]*\)|(; |, | or | and | > )")
_FACT = re.compile(rf"(?:«\s|`)([a-z_]+)(?:\s»|`)|(?<!\w)(?:{_QUOTED}|\d{{4}}-\d\d-\d\d(?![\w.]\w))")
_SENTENCE_END = re.compile(r"(?<=[.?])( +)")
_BREAKING_SPACE = re.compile(r" (?=[:;?%»])|(?<=«) ")
_MOST_STOPS = 6  # In one sentence, as in "Dupont S.A. de C.V.".
_LONGEST = 4000  # A longer text is a user's own, and is not worth matching.


class Message(NamedTuple):
    pattern: re.Pattern[str]
    kinds: dict[str, str]
    wordings: dict[str, str]  # By language.


def said(text: str, language: Language) -> str:
    """A sentence that no key fits stays as it is."""
    return "\n".join("".join(_pieces(line, language)) for line in text.split("\n")).strip()


def told(message: object) -> Markup:
    """For a page: an error, a note or several, with what is to be typed as it is set apart."""
    text = "\n".join(message) if isinstance(message, list) else str(message)
    parts = said(text, page_language()).split("`")
    if len(parts) % 2 == 0:  # A user's own.
        return escape("`".join(parts))
    return Markup().join(Markup("<code>{}</code>").format(one) if n % 2 else one for n, one in enumerate(parts))


def advised(text: str, language: Language | None = None) -> str:
    """For a text that is in its language already, by default the page's."""
    language = language or page_language()
    text = _with_labels(for_pages(text, language), language)
    return _BREAKING_SPACE.sub("\u00a0", text) if language == "fr" else text


def asked(text: str) -> str:
    """For the words of a load's question, which have both languages and hold their facts as the command line does."""
    if (language := page_language()) == "en":
        return advised(text).replace("`", "")

    def fact(found: re.Match[str]) -> str:
        return _quoted(field_name(found[1], language), language) if found[1] else _plain(found[0], language)

    return _FACT.sub(fact, advised(text))


@cache
def catalog() -> dict[str, dict[str, str]]:
    files = sorted((Path(__file__).parent.with_name("texts") / "messages").glob("*.toml"))
    entries = (entry for file in files for entry in tomllib.loads(file.read_text("utf-8")).items())
    return {key: {"fr": wording} if isinstance(wording, str) else wording for key, wording in entries}


def _pieces(line: str, language: Language) -> Iterator[str]:
    parts = _SENTENCE_END.split(line.strip())  # Sentences, with the spaces between them.
    while parts:
        tries = ((end, _sentence("".join(parts[:end]), language)) for end in range(1, 2 * _MOST_STOPS, 2))
        end, text = next(((end, text) for end, text in tries if text is not None), (1, parts[0]))
        yield text + " " * bool(text and parts[end:])
        del parts[: end + 1]


def _sentence(text: str, language: Language) -> str | None:
    if len(text) > _LONGEST:
        return None
    if len(clauses := text.removesuffix(".").split("; ")) > 1:
        told = [_sentence(one, language) for one in clauses]
        if None not in told:
            return _join("; ", language).join(map(str, told)) + "." * text.endswith(".")
    for one in _messages():
        if found := one.pattern.fullmatch(text) or one.pattern.fullmatch(text.removesuffix(".")):
            return _filled(one, found, language) + text[found.end() :]
    place, _, rest = text.partition(": ")
    if rest and (cause := _sentence(rest, language)) is not None:
        colon = "\u00a0: " if language == "fr" else ": "
        return _with_labels(_listed(place, language) if " " in place else place, language) + colon + cause
    return None


def _filled(message: Message, found: re.Match[str], language: Language) -> str:
    def slot(mark: re.Match[str]) -> str:
        text, kind = found[mark[1]], mark[2] or message.kinds[mark[1]]
        match kind:
            case ":omitted":
                return ""
            case ":said":
                return _listed(text, language)
            case ":field":
                return field_name(text.strip("`"), language)
            case ":values":
                return _sentence(text, language) or ", ".join(_value(one, language) for one in text.split(", "))
            case ":names":
                return ", ".join(f"`{one}`" for one in re.split(", | or | and ", text))
            case ":money" if language == "fr":
                currency, _, amount = text.rpartition(" ")
                return f"{_number(amount)}\u00a0{currency}".strip()
            case ":," if language == "fr":
                return _number(text)
        return _plain(text, language)

    wording = message.wordings.get(language)
    return _with_labels(found[0] if wording is None else SLOT.sub(slot, wording), language)


def _listed(text: str, language: Language) -> str:
    joins = [one for one in _JOIN.finditer(text) if one[1]]
    ends = zip([0, *(one.end() for one in joins)], [*(one.start() for one in joins), len(text)], strict=True)
    items = [text[start:end] for start, end in ends]
    told = [_plain(one, language) if re.fullmatch(_QUOTED, one) else _sentence(one, language) for one in items]
    if joins and None in told and (whole := _sentence(text, language)) is not None:
        return whole
    links = [*(_join(one[1], language) for one in joins), ""]
    return "".join((new or _plain(old, language)) + link for old, new, link in zip(items, told, links, strict=True))


def _join(text: str, language: Language) -> str:
    return _JOINS[text] if language == "fr" else text


def _plain(text: str, language: Language) -> str:
    if re.fullmatch(_QUOTED, text):
        return _quoted(re.sub(r"\\(['\\])", r"\1", text[1:-1]), language)
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return words_in(language).day(date.fromisoformat(text))
    return text


def _value(code: str, language: Language) -> str:
    sentences = words_in(language).sentences
    return sentences.get(f"sector.{code}") or sentences.get(f"product.{code}") or code


def _number(text: str) -> str:
    return text.replace(",", "\u202f").replace(".", ",")


def _quoted(text: str, language: Language) -> str:
    return f"«\u00a0{text}\u00a0»" if language == "fr" else f"“{text}”"


def _with_labels(text: str, language: Language) -> str:
    """An option of a load is a field of its form."""

    def label(option: re.Match[str]) -> str:
        if option[2]:
            header = f" = {_quoted(option[3], language)}" * (option[3] not in ("", "HEADER"))
            return _quoted(field_name(option[2], language), language) + header
        name = texts_in(language).get(f"loading.{option[4].replace('-', '_')}")
        return _quoted(name.partition(",")[0], language) if name else option[0]

    return re.sub(r"\b(P|p)ass “", lambda verb: "Set “" if verb[1] == "P" else "set “", OPTION.sub(label, text))


@cache
def _messages() -> list[Message]:
    """Those with the most words of their own come first."""
    keys = sorted(catalog(), key=lambda key: -len(SLOT.sub("", key)))
    return [Message(_pattern(key), {one[1]: one[2] for one in SLOT.finditer(key)}, catalog()[key]) for key in keys]


def _pattern(key: str) -> re.Pattern[str]:
    pattern, start = "", 0
    for slot in SLOT.finditer(key):
        if slot[2] == "!r":
            fits = _QUOTED
        elif slot[2] == ":," or re.fullmatch(r"(line|count)\d?", slot[1]):
            fits = r"-?\d[\d,.]*?"
        else:  # What comes before a colon is the sentence's place.
            fits = ".*?" if slot.start() else "(?:(?!: ).)+?"
        pattern += f"{re.escape(key[start : slot.start()])}(?P<{slot[1]}>{fits})"
        start = slot.end()
    return re.compile(pattern + re.escape(key[start:]))
