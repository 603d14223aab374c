"""What a clause is recognised by: its stems, pairs of words, spelling and heading. Its parties have been renamed."""

import functools
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from probant.documents.assessment.cues import words_of
from probant.documents.assessment.linear import Row

_WEIGHTS = {"stem": 1.0, "pair": 1.2, "spelling": 1.3, "scope": 1.0, "list": 0.6, "heading": 0.4}
_BREAK = re.compile(r";|\b(?:but|mais)\b")
_NOT = re.compile(r"not?|never|none|neither|nor|nothing|cannot|t|ne?|pas|aucune?|nul(?:le)?|ni|jamais|rien")
_MOODS = dict.fromkeys(
    ["shall", "will", "must", "undertakes", "agrees", "doit", "devra", "engage"], "must"
) | dict.fromkeys(["may", "can", "entitled", "peut", "pourra", "peuvent", "pourront", "pouvez", "pouvons"], "may")
_STEM, _ROOT = 6, 4  # Letters. French and English often share that many.
_FEWEST = {"list": 4, "heading": 2}  # Features of a kind, else 8. A text with fewer says too little to count in full.


class _Word(NamedTuple):
    stem: str
    forms: list[int]
    spelling: list[int]
    lists: list[str]


class Features:
    """`lists` are a profile's words. Those of one list stand in for each other."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._lists = {name: _single_words(words) for name, words in lists.items()}
        self._word = functools.lru_cache(maxsize=50_000)(self._read_word)

    def of(self, heading: str, text: str) -> Row:
        """Its columns are hashes. Each kind of feature has the same length, whatever the text's."""
        found: dict[str, set[int]] = {kind: set() for kind in _WEIGHTS}
        for part in _BREAK.split(text):
            self._add(words_of(part).split(), found)
        for word in map(self._word, words_of(heading).split()):
            found["heading"].update(_hash(f"# {one}") for one in (word.stem, *word.lists) if not one.isdigit())
        sizes = [len(some) for some in found.values()]
        floors = [_FEWEST.get(kind, 8) for kind in found]
        values = np.array(list(_WEIGHTS.values())) / np.sqrt(np.maximum(sizes, floors))
        return Row(np.array([one for some in found.values() for one in sorted(some)], np.intp), values.repeat(sizes))

    def _add(self, words: list[str], found: dict[str, set[int]]) -> None:
        """A word also counts with the party, the mood and any negation that came before it."""
        before, party, mood, denial = "^", "", "", ""
        for text in words:
            word = self._word(text)
            found["stem"].update(word.forms)
            found["spelling"].update(word.spelling)
            found["list"].update(map(_hash, word.lists))
            found["pair"].add(_hash(f"{before} {word.stem}"))
            for one in (word.stem, *word.lists) if len(text) > 3 else ():
                found["scope"].update(_hash(f"{scope}|{one}") for scope in (party + mood + denial, denial) if scope)
            before, mood, denial = word.stem, mood or _MOODS.get(text, ""), "!" if _NOT.fullmatch(text) else denial
            party = party or (text if re.fullmatch(r"party\w+", text) else "")

    def _read_word(self, word: str) -> _Word:
        if word.isdigit():
            word = "99" if "95" <= word <= "99" and len(word) == 2 else "2000" if re.fullmatch(r"20\d\d", word) else "0"
        forms = [_hash(one) for one in (f"{word[:_STEM]}-", f"{word[:_ROOT]}*", f"{word}.")]
        spelling = [_hash(f"~{f' {word} '[start : start + 4]}") for start in range(min(len(word), 40) - 1)]
        lists = [f"${name}" for name, words in self._lists.items() if words.fullmatch(word)]
        return _Word(word[:_STEM], forms, spelling, lists)


def _single_words(alternatives: str) -> re.Pattern[str]:
    words = [one.strip() for one in alternatives.split("|") if "$" not in one and " " not in words_of(one)]
    return re.compile("|".join(words_of(one) + r"\w*" * one.endswith("*") for one in words) or "(?!)")


def _hash(feature: str) -> int:
    return zlib.crc32(feature.encode())
