"""A profile's cues. `pay* | settle + invoice*` wants a word from each side of the plus, in any order."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping

from probant.model.folding import fold

Span = tuple[int, int]
Cue = tuple[re.Pattern[str], ...]
_GAP = r"((?:\w+ ){0,6}?)"


def words_of(text: str) -> str:
    return fold(text.replace("%", " percent "))


def compile_cue(cue: str, lists: Mapping[str, str]) -> Cue:
    """`$name` stands for one of the profile's lists of words, and `..` for a few words of any kind."""
    return _compiled(cue, tuple(lists.items()))


def one_of(alternatives: str) -> re.Pattern[str]:
    return _compiled(alternatives, ())[0]


def matches(cues: Iterable[Cue], words: str) -> Iterator[list[Span]]:
    """For each cue that the words hold, where its parts are."""
    for cue in cues:
        spans = []
        for part in cue:
            if not (found := part.search(words)):
                break
            spans.append(found.span())
        else:
            yield spans


@functools.lru_cache(maxsize=4096)
def _compiled(cue: str, lists: tuple[tuple[str, str], ...]) -> Cue:
    return tuple(re.compile(rf"\b{_either(part, dict(lists))}\b") for part in cue.split("+"))


def _either(alternatives: str, lists: Mapping[str, str]) -> str:
    phrases = ["".join(_word(word, lists) for word in one.split()).strip() for one in alternatives.split("|")]
    if not all(phrases):
        raise ValueError(f"the cue {alternatives.strip()[:60]!r} has an empty part")
    return f"(?:{'|'.join(sorted(phrases, key=len, reverse=True))})"


def _word(word: str, lists: Mapping[str, str]) -> str:
    if word == "..":
        return _GAP
    if name := re.fullmatch(r"\$(\w+)", word):
        if name[1] not in lists:
            raise ValueError(f"[words] has no list named {name[1]!r}, or it holds itself")
        return _either(lists[name[1]], {key: words for key, words in lists.items() if key != name[1]}) + " "
    folded = words_of(word)
    return folded and (r"\w*" if word.startswith("*") else "") + folded + (r"\w* " if word.endswith("*") else " ")
