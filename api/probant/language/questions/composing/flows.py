"""Deals that begin, end, come or go in a period."""

import json
from datetime import date
from decimal import Decimal

from probant.language.query import PARTIES
from probant.language.questions.composing.nouns import UNITS, Head, things_of
from probant.language.questions.composing.periods import times_of
from probant.language.questions.composing.sentence import MOVES, Item, Sentence, UnreadableError
from probant.language.questions.dates import TIMES
from probant.language.questions.phrases.context import Time
from probant.language.questions.phrases.times import also_within, within

_DAYS_A_MONTH = 30.44
_OWN_DATES = ("maturity_date", "start_date")


def read_calendar(sentence: Sentence) -> None:
    """ "In which year does most mature?", "when does it mature?"."""
    words, loaded = sentence.find("DATE_VERB", "DATE_FIELD"), sentence.context.vocabulary.loaded
    if (
        not words
        and "maturity_date" not in loaded
        and "start_date" in loaded
        and len(sentence.context.contents.dates) < 2
    ):
        for cue in sentence.find("BY_YEAR"):  # The book has no other years.
            cue.become("by", ["start_year"])
    if len(words) != 1 or times_of(sentence) or words[0].value not in _OWN_DATES:
        return
    stem = words[0].value.removesuffix("_date")
    for cue in sentence.find("YEAR"):
        sentence.use(*words)
        cue.become("DIM", f"{stem}_year")
    for cue in sentence.take("AGE", tag="when") if words[0].kind == "DATE_VERB" else []:
        if not sentence.has("BY_YEAR", "by"):
            is_banded = stem == "maturity" and sentence.either(cue)
            words[0].become("by", ["maturity_band" if is_banded else f"{stem}_year"])


def read_own_dates(sentence: Sentence, head: Head | None) -> None:
    """A word such as "maturing" or "new" that stands apart from its time."""
    context = sentence.context
    for cue in sentence.find("NEW"):
        _read_newcomers(sentence, cue, head)
    for cue in sentence.find("NEW", "DATE_VERB", "DATE_FIELD"):
        name = "start_date" if cue.kind == "NEW" else cue.value
        is_dated = any(context.family_of(one.value) == name for one in sentence.find("condition", tag="dated"))
        is_a_series = sentence.has("TREND") or sentence.says("date")
        if (not is_dated and _date_with(sentence, name)) or is_dated or (cue.tagged("given") and not is_a_series):
            sentence.use(cue)  # With no time, "guarantees issued" are all of them.
        elif cue.kind == "NEW" and sentence.says("start_year"):
            sentence.use(cue)
        elif cue.kind == "NEW" and not is_a_series and not sentence.has("BY_YEAR"):
            cue.become("condition", within(context, name, Time("in", TIMES["this_month"])))
            sentence.doubt(cue)
    for cue in sentence.find("LEND"):  # "Lent in January" may be what began then.
        is_timed = any(within(context, "start_date", one.value) for one in times_of(sentence))
        sentence.doubt(cue, when=is_timed)
        if is_timed and not sentence.either(cue):
            _date_with(sentence, "start_date")
    earlier = [name for name in map(context.family_of, sentence.query.where) if name in _OWN_DATES]
    if earlier and not sentence.has("TREND", *MOVES):  # After "maturing in 2026", "and in 2027?"
        _date_with(sentence, earlier[0])


def _date_with(sentence: Sentence, name: str) -> bool:
    for item in times_of(sentence):
        if condition := within(sentence.context, name, item.value):
            options = [condition, *also_within(sentence.context, name, item.value)]
            item.become("condition", options[sentence.either(item, len(options))], "dated")
            return True
    return False


def _read_newcomers(sentence: Sentence, cue: Item, head: Head | None) -> None:
    """New counterparties, and new deals in a book with no start dates, are those that the earlier date lacks."""
    after = sentence.after(cue)
    if (
        after.kind == "condition"
        and (not after.lead or (after.lead <= {"ON", "IN", "DET", "TO"} and sentence.after(after).kind != "DIM"))
        and sentence.context.family_of(after.value) in ("stage", "days_past_due")
    ):
        after.kind, cue.is_used = "entered", True
        return
    nouns = [
        things_of(after),
        things_of(sentence.before(cue)),
        head.field if head and head.item.index < cue.index else None,
    ]
    field = next((name for name in nouns if name in UNITS), "deal")
    if field != "deal" or "start_date" not in sentence.context.vocabulary.loaded:
        cue.become("flow", field)


def roll_terms(sentence: Sentence) -> None:
    """Over several dates, "within a year" runs from each of them."""
    query, anchor = sentence.query, sentence.context.anchor

    def years_to(day: str) -> str:
        return f"{round(Decimal(round((date.fromisoformat(day) - anchor).days / _DAYS_A_MONTH)) / 12, 6).normalize():f}"

    terms = [one.value for one in sentence.every("condition", tag="rolling") if one.subject == "maturity_date"]
    for test in terms if "date" in query.by or query.says("change", "growth") else []:
        ends = {key: years_to(test[key]) for key in ("value", "to") if key in test}
        rolling = json.dumps({**test, **ends, "field": "residual_years"})
        query.where, query.measures = json.loads(
            json.dumps([query.where, query.measures]).replace(json.dumps(test), rolling)
        )


def read_flows(sentence: Sentence) -> None:
    """Once the dates are known: what came is absent at the earlier one, and what went is read at it."""
    query, dates = sentence.query, sentence.context.contents.dates
    for flow in sentence.take("flow", "GONE"):
        last = query.date or dates[-1]
        since = query.since or max((day for day in dates if day < last), default=None)
        if not since or query.looks_back or "date" in query.by:
            raise UnreadableError("which_period", flow)
        if flow.kind == "GONE" and any(name.startswith("maturity") for name in query.by):
            raise UnreadableError("misplaced", flow)  # A run-off by maturity is still to come.
        nouns = [*map(things_of, sentence.items[: flow.index]), *(one.get("count") for one in query.measures)]
        field = flow.value if flow.kind == "flow" else next((name for name in nouns if name in PARTIES), "deal")
        sentence.doubt(
            flow, when=flow.tagged("repaid") and not sentence.has_link("OR")
        )  # A deal may be repaid in part.
        sentence.doubt(
            flow, when=flow.kind == "GONE" and sentence.after(flow).follows("OF") and sentence.says("segment")
        )
        sentence.doubt(flow, when=sentence.after(flow).kind == "TOP")  # "New in the top 10".
        present = {"measures": [{"count": "deal"}], "date": str(since if flow.kind == "flow" else last)}
        query.where = [*query.where, {"not": {"field": field, "among": present}}]
        query.date, query.since = query.date if flow.kind == "flow" else since, None
        sentence.take("flow", "GONE")
        return
