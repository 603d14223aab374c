"""A second opinion from the other side: each part of a finished query must have words that call for it.

A field or a measure that only stands in the sentence is a weak call. It will do for a simple query, and makes an
intricate one only likely, as misreadings tend to give queries that nobody asks.
"""

from collections.abc import Iterator
from itertools import pairwise

from probant.language.query import EXPOSURE, PARTIES, kind_of, parts_of
from probant.language.questions.composing.nouns import UNITS, things_of
from probant.language.questions.composing.sentence import ARTICLES, SHARES, VERBS, Item, Sentence
from probant.language.rendering import unit_of

_OF_ONE_ROW = ("median", "min", "max")


def check_warrants(sentence: Sentence) -> None:
    is_spelled_out = any(one.kind in ("scope", "assumption") or one.tagged("closed") for one in sentence.said)
    if sentence.query.intent == "analysis" and not is_spelled_out:
        sentence.doubt(
            *_weak_lines(sentence), *_weak_measures(sentence), *_weak_conditions(sentence), *_lost_amounts(sentence)
        )
        sentence.doubt(
            *sentence.said, when=_is_idle(sentence) or _loses_the_lines(sentence) or _loses_the_part(sentence)
        )


def _weak_lines(sentence: Sentence) -> Iterator[Item]:
    query, has, spans = sentence.query, sentence.has, sentence.context.scan.spans
    called = {name for one in sentence.said if one.kind == "by" for name in one.value}
    called |= set(sentence.earlier.by if sentence.earlier else ())
    for before, item in pairwise([Item("nothing"), *sentence.said]):
        if item.kind != "DIM" or item.value not in query.by or item.value in called:
            continue
        is_asked = (item.index == 0 and sentence.after(item).kind == "by") or before.kind in (
            "WHICH",
            "WHAT",
            "WHO",
            "LIST",
            "TOP",
            "QUANTITY",
            "SPLIT",
            "TOO",
            "APART",
        )
        is_shown = item.follows("WITH", "ITS", "AND") or has("SPLIT", "MIGRATION", "TOP")
        is_one_of_many = len({*query.by} - {"date"}) > 1 and item.value not in UNITS
        is_a_predicate = item.follows(*VERBS) and not item.follows(*ARTICLES) and before.kind in ("BOOK", "measure")
        is_of_the_occasion = item.follows("COURTESY") and (
            item.follows("OF") or spans[item.first - 1].may_be("OCCASION")
        )
        if is_of_the_occasion or (
            not is_asked and ((is_one_of_many and not is_shown) or query.assume or is_a_predicate)
        ):
            yield item


def _weak_measures(sentence: Sentence) -> Iterator[Item]:
    for first, second in pairwise(sentence.said):
        are_measures = first.kind == second.kind == "measure" and not second.lead
        if are_measures and EXPOSURE not in (*first.value, *second.value) and not second.tagged("field", "aggregate"):
            yield second  # "Interest cover" is one thing, which the book does not have.
        if second.kind == "SIZE" and second.lead == {"TO"} and things_of(first):
            yield second  # "Loan to value".


def _lost_amounts(sentence: Sentence) -> list[Item]:
    """ "With their amounts" must give one."""
    units = {unit_of(one, sentence.context.contents) for one in sentence.query.measures}
    asked = [one for one in sentence.said if one.kind == "SIZE" and one.tagged("money")]
    asked = [] if sentence.has("INSTEAD_OF") else asked
    return asked if units.isdisjoint(["money", "fraction"]) and not sentence.query.says("exposure") else []


def _weak_conditions(sentence: Sentence) -> Iterator[Item]:
    """ "In Luxembourg, by country" would have one line."""
    split = [name for one in sentence.said if one.kind == "by" for name in one.value]
    for item in sentence.said if not sentence.is_follow_up else []:
        if item.subject in split and item.value in sentence.query.where and len(item.value.get("in", ())) == 1:
            yield item


def _is_idle(sentence: Sentence) -> bool:
    """Whether it can be run, and would tell nothing."""
    query, context, is_follow_up = sentence.query, sentence.context, sentence.is_follow_up
    parts = [one for part in parts_of(query.measures) for one in part.get("ratio", [])[:1] if isinstance(one, dict)]
    is_dated = any(context.family_of(one) in ("maturity_date", "start_date") for one in query.where)
    is_a_schedule = any(one.get("field") == "maturity_date" for one in query.where)
    was_a_series = sentence.earlier and "date" in sentence.earlier.by
    return bool(
        any(one.get("where") in query.where for one in parts)  # A share of itself.
        or any(one.get("count") in query.by for one in parts_of(query.measures))  # One on each line.
        or any(
            len({unit_of(one, context.contents) for one in part.get("ratio", [])} & {"fraction", "money"}) > 1
            for part in parts_of(query.measures)
        )
        or ("date" in query.by and len(context.contents.dates) == 1)
        or (query.by == ["date"] and any("share" in one for one in query.measures))
        or ("deal" in query.by and not query.n and any(kind_of(one) in _OF_ONE_ROW for one in query.measures))
        or (
            is_dated and "date" in query.by and (is_follow_up or sentence.has("by", value=["date"]) or is_a_schedule)
        )  # Months of maturity are no field.
        or (query.assume and query.looks_back and is_follow_up)
        or (was_a_series and [one.kind for one in sentence.said] == ["AGGREGATE"])  # It would be over time.
    )


def _loses_the_lines(sentence: Sentence) -> bool:
    """Only a word that asks for one figure turns a table into one."""
    earlier, kinds = sentence.earlier, {one.kind for one in sentence.said}
    is_lost = earlier and earlier.by and not sentence.query.by and set(earlier.by) - {*PARTIES}
    return bool(is_lost) and kinds.isdisjoint(
        ["TOTAL", "COMBINED", "HOW_MUCH", "HOW_MANY", "NUMBER_OF", "BOOK", *SHARES]
    )


def _loses_the_part(sentence: Sentence) -> bool:
    """A follow-up changes what it names. The part of an earlier share must not go with its measure."""
    earlier, context = sentence.earlier, sentence.context
    parts = [one["where"] for one in parts_of(earlier.measures) if "where" in one] if earlier else []
    held = context.fields_in(sentence.query.as_analysis())
    is_named = any(one.kind in ("condition", "exclusion", "BOOK") for one in sentence.said)
    return not is_named and any(held.isdisjoint({context.family_of(one), *context.fields_in(one)}) for one in parts)
