"""A stretch of a question, with every terminal that it may be."""

from dataclasses import dataclass
from typing import Any

MOST_SPANS = 120  # In a question that is read.
PUNCTUATION = frozenset(["COMMA", "STOP", "COLON", "OPEN", "CLOSE"])
# The renderer's own turns, which leave nothing open.
SEALED = ("COUNTING", "HAVING", "COMES_FROM", "ASSUMING", "APPEARS_IN", "LINE_SHARE", "LEVEL_OF", "IN_TOP")
Senses = dict[str, list[Any]]  # By terminal, the values that it may have.


@dataclass(slots=True, eq=False)
class Span:
    start: int
    end: int
    words: str  # Plain, one space apart, with typos corrected.
    senses: Senses  # Empty for a word that nobody knows.
    gap: str = " "  # The spaces, hyphen or apostrophe just before it.

    def value(self, terminal: str) -> Any:
        return self.senses.get(terminal, [None])[0]

    def may_be(self, *terminals: str) -> bool:
        return any(terminal in self.senses for terminal in terminals)


NOTHING = Span(0, 0, "", {})


def at(spans: list[Span], index: int) -> Span:
    """The span there, so that rules can look past either end."""
    return spans[index] if 0 <= index < len(spans) else NOTHING


def joined(spans: list[Span], senses: Senses) -> Span:
    return Span(spans[0].start, spans[-1].end, " ".join(span.words for span in spans), senses, spans[0].gap)
