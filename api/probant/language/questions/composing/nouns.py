"""The nouns of a question, and the things that they stand for."""

from itertools import takewhile
from typing import NamedTuple

from probant.language.query import EXPOSURE, PARTIES
from probant.language.questions.composing.sentence import (
    JOINTS,
    MOVES,
    SHARES,
    Item,
    Sentence,
)

UNITS = (*PARTIES, "deal")
# What asks for a figure, and so not for a list.
FIGURES = (
    *(
        "measure",
        "HOW_MUCH",
        "HOW_MANY",
        "NUMBER_OF",
        "SIZE",
        "TOTAL",
        "COMBINED",
        "AGGREGATE",
        "BOOK",
        "by",
        "by_noun",
    ),
    *("SPLIT", "SCHEDULE", "BY_YEAR", "TREND", "VERSUS", "COMPARE", "MIGRATION", "LEND", "LOSS", *SHARES, *MOVES),
)
TESTS = ("threshold", "bound")
_BEFORE_A_NOUN = ("TOP", "QUANTITY", "SINGLE", "NEW", "THOSE", "TOTAL", "ONLY", "ORDER", "LIST", "GONE", "DIRECTION")
_IN_A_NOUN_GROUP = ("DIM", "condition", "measure", "exclusion", "entered", "BOOK", "SIZE", "bound", *_BEFORE_A_NOUN)


class Head(NamedTuple):
    field: str
    item: Item
    is_asked: bool = False  # By "which", "who" or "list".


def things_of(item: Item) -> str | None:
    """The field that a noun's things are the values of: "banks" are counterparties."""
    if item.kind == "DIM":
        return str(item.value)
    return next(iter(item.tags & {"deal", "counterparty"}), None) if item.kind == "condition" else None


def is_exposures(item: Item) -> bool:
    """In the plural, which may be things and not an amount."""
    return item.kind in ("measure", "threshold") and item.value[0] == EXPOSURE and {"field", "plural"} <= item.tags


def noun_from(sentence: Sentence, index: int) -> Item | None:
    """The head of the noun group that starts here: its last noun in English, and its first in French."""
    start = index
    while sentence.at(index).kind in _BEFORE_A_NOUN and not sentence.at(index + 1).follows(*JOINTS):
        index += 1
    if sentence.at(index).follows("BY", *(("ON", "IN", "WITH", "FOR", "TO") if index > start else ())):
        return None
    group = list(takewhile(lambda item: item.kind in _IN_A_NOUN_GROUP, sentence.run_from(index)))
    if sentence.is_french or (group and group[-1].kind == "BOOK" and not group[-1].tagged("adverb")):
        return group[0] if sentence.is_french and group and things_of(group[0]) else None
    nouns = [item for item in reversed(group) if things_of(item)]
    return next((item for item in nouns if item.kind == "DIM" and item.tagged("plural")), nouns[0] if nouns else None)
