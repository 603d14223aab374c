"""From one figure of an answer to the plan of that figure alone."""

import json
from dataclasses import replace
from datetime import date

from probant.language.query import PARTIES, Json, Query, kind_of, narrowed, one_of, query_of
from probant.model.answer import Answer, Figure
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.service import Service
from probant.workflows.exploring.plan_edits import settled

_PLAIN_LISTS = ("breakdown", "top_counterparties", "exposures_above", "counterparty_exposure", "portfolio_total")


def can_drill(answer: Answer, figure: Figure) -> bool:
    """A single deal has nothing below it but its row, and a verdict is no sum of rows."""
    if answer.headings:
        return "deal" not in (figure.keys or {})
    is_plain = (answer.plan or {}).get("intent") in _PLAIN_LISTS
    return is_plain and figure.name in ("exposure", "total") and not figure.row


def drill(service: Service, answer: Answer, index: int) -> Query | None:
    """That figure alone. None where it would give another figure."""
    figure, contents = answer.figures[index], service.release(answer.release).contents
    if not can_drill(answer, figure):
        return None
    cell = _cell(query_of(Plan.model_validate(answer.plan)), figure, answer.date)
    try:
        alone = service.preview(settled(cell, contents), release=answer.release)
    except (ValueError, InputError):  # Its keys take it past the size of a plan.
        return None
    return cell if alone.refusal or [one.value for one in alone.figures] == [figure.value] else None


def split(cell: Query, by: str) -> Query:
    return replace(cell, by=[by], since=None if by == "date" else cell.since)


def _cell(query: Query, figure: Figure, day: date | None) -> Query:
    keys = dict(figure.keys or dict.fromkeys(query.by, figure.subject))
    if then := keys.pop("date", None):
        query = replace(query, since=None)  # Each line of a series looks to the date before its own.
        if then != str(day):
            query = _moved(query, day, date.fromisoformat(then))
    tests = {
        name: {"field": name, "blank": True}
        if value is None
        else one_of(name, [figure.key or value if name in PARTIES else value])
        for name, value in keys.items()
    }
    measure, own = query.measures[figure.measure or 0], []
    if "'share':" in repr(measure):  # Its whole lies outside the cell, so only its part is narrowed.
        own = [tests.pop(name) for name in list(tests) if name not in query.per]
    where = [*query.where, *(one for one in tests.values() if one not in query.where)]
    return Query(measures=[_within(measure, own)], where=where, date=query.date, since=query.since, assume=query.assume)


def _within(measure: Json, tests: list[Json]) -> Json:
    kind = kind_of(measure)
    of = measure[kind]
    if not tests or "'share':" not in repr(measure):
        return narrowed(measure, *tests)
    if kind == "share":
        return {key: one for key, one in measure.items() if key != kind} | {"ratio": [narrowed(of, *tests), of]}
    if isinstance(of, dict):
        return measure | {kind: _within(of, tests)}
    return measure | {kind: [one if one == "tier1" else _within(one, tests) for one in of]}


def _moved(query: Query, day: date | None, then: date) -> Query:
    """A what-if changes the last date of a series only, and an `among` is taken at that date."""

    def held(part: Json) -> Json:
        return part | {"among": {"date": str(day)} | part["among"]} if "among" in part else part

    measures, where = json.loads(json.dumps([query.measures, query.where]), object_hook=held)
    return replace(query, measures=measures, where=where, date=then, assume=[])
