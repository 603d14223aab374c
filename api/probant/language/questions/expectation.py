"""A second opinion that shares no rule with the grammar: what questions with these words have usually meant.

Each trait of a plan, such as "has a ranking" or "sums provisions", has a linear model over the question's words. A plan
that has a trait that its words make very unlikely, or lacks one that they make very likely, is offered and not
answered. The models never choose or change a plan. `python -m scripts.learn_expectations` writes their weights.
"""

import gzip
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from probant.language.query import Json, Query, parts_of
from probant.language.questions.lexicon import TEXTS
from probant.language.questions.span import PUNCTUATION, Span
from probant.model.fields import built_in_fields
from probant.model.policy.definitions import built_in

WEIGHTS = TEXTS / "expectations.tsv.gz"
_MARGIN = 0.5  # A model scores 1 or more where it expects a trait, and -1 or less where it does not.
_FEWEST_WORDS = 3  # Fewer can hardly be put together amiss.
_MASKED = ("NAME", "QUANTITY", "DATE")
_WITH_A_VALUE = ("TOP", "DIRECTION", "AGGREGATE", "CHANGE", "DATE_VERB", "RELATION")
_SAME_FIELD = {"maturity_year": "maturity_date", "start_year": "start_date"}


class Said(NamedTuple):
    """The main clause of a question that stands alone, and what the grammar made of it."""

    spans: list[Span]
    query: Query


def is_unexpected(said: Said) -> bool:
    if sum(not span.may_be("LINK", *PUNCTUATION) for span in said.spans) < _FEWEST_WORDS:
        return False
    scores: Counter[str] = Counter()
    for clue in clues_of(said.spans):
        scores.update(_weights(clue))
    traits = traits_of(said.query)
    return any((one if trait in traits else -one) < -_MARGIN for trait, one in scores.items())


def clues_of(spans: list[Span]) -> set[str]:
    """The words and what they may be, alone and in pairs. The bank's own words count only as their kind."""
    words = [_word(span) for span in spans]
    kinds = ["/".join(sorted(span.senses.keys() - {"LINK", "CODE"})) for span in spans]
    senses = [sorted(_senses(span)) for span in spans]
    phrases = ["/".join(one) for one, span in zip(senses, spans, strict=True) if not span.may_be("LINK")]
    return {
        "always",
        *(word for one in words for word in one.split()),
        *(sense for one in senses for sense in one),
        *(f"{kind} {word}" for kind, word in zip(kinds, words, strict=True) if kind == "DIM"),
        *(f"{first}|{second}" for row in (words, kinds) for first, second in pairwise(["^", *row, "$"])),
        *(f"{first}~{second}" for first, second in pairwise(["^", *phrases, "$"])),
    }


def _name(name: str) -> str:
    return name if name in built_in_fields() else "own"


def _word(span: Span) -> str:
    if kind := next((one for one in _MASKED if span.may_be(one)), ""):
        return (
            span.words
            if kind == "DATE" and not any(map(str.isdigit, span.words)) and not span.value(kind).month
            else kind
        )
    if span.may_be("VALUE") and span.value("VALUE")[0] not in ("product", "sector"):
        return "VALUE"
    is_own = any(_name(span.value(kind)) == "own" for kind in ("DIM", "FIELD") if span.may_be(kind))
    return "owns" if is_own and span.words.endswith("s") else "own" if is_own else span.words


def _senses(span: Span) -> Iterator[str]:
    for kind, values in span.senses.items():
        yield kind
        if kind in _WITH_A_VALUE:
            yield f"{kind}:{values[0]}"
        elif kind in ("DIM", "FIELD", "DATE_FIELD", "VALUE"):
            yield f"{kind}:{_name(values[0][0] if kind == 'VALUE' else values[0])}"
        elif kind in ("MEASURE", "CONDITION"):
            yield from (f"{kind}:{one}" for one in _parts(values[0]))


def traits_of(query: Query) -> set[str]:
    keys = {"by": query.by, "keys": query.by[1:], "measures": query.measures[1:], "one": query.n == 1}
    keys |= {"n": query.n, "per": query.per, "having": query.having, "assume": query.assume, "date": query.date}
    return {
        *(key for key, value in keys.items() if value),
        *(["asc"] if query.order == "asc" else []),
        *(f"by:{_name(name)}" for name in query.by),
        *_parts([query.measures, query.where]),
    }


def _parts(whole: object) -> Iterator[str]:
    for part in parts_of(whole):
        yield from _part(part)


def _part(part: Json) -> Iterator[str]:
    for key, value in part.items():
        if key in ("sum", "mean", "count", "field") and isinstance(value, str):
            yield f"{key}:{_name(_SAME_FIELD.get(value, value))}"
        if key in ("metric", "segment"):
            yield f"{key}:{value if value in (*built_in().segments, *built_in().metrics) else 'own'}"
        if key in ("sum", "mean", "count", "change", "growth", "minus", "max", "min", "median", "abs", "among", "not"):
            yield key
        if key in ("ratio", "share"):
            yield "fraction"


def _weights(clue: str) -> dict[str, float]:
    pairs = _lines().get(clue, "").split()
    return dict(zip(pairs[::2], map(float, pairs[1::2]), strict=True))


@cache
def _lines() -> dict[str, str]:
    """One for each clue: a tab, then traits and their weights in turn."""
    return dict(line.split("\t") for line in gzip.decompress(WEIGHTS.read_bytes()).decode().splitlines())
