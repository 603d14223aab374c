"""Changing one part of a plan, and whatever must follow for the rest to hold."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

from probant.book.release.contents import Contents
from probant.language.query import EXPOSURE, Json, Query, joined, narrowed, plan_of
from probant.model.analysis import Analysis, Change, Growth, Metric
from probant.model.plan import Plan
from probant.model.units import Checker

LISTS = ("measures", "by", "where", "having", "assume")
Joint = Literal["ratio", "plus", "minus", "or", "narrow"]


class Place(NamedTuple):
    part: str
    at: int | None = None  # In one of LISTS. None is a new piece.
    joint: Joint | None = None  # How a piece joins the one that is there. None replaces it.

    def piece_of(self, query: Query) -> Any:
        return None if self.at is None else getattr(query, self.part)[self.at]


def put(query: Query, place: Place, piece: Any) -> Query:
    if place.part == "measures" and query.intent != "analysis":
        return Query(measures=[piece], where=query.where, date=query.date, since=query.since)
    pieces, old = list(getattr(query, place.part)), place.piece_of(query)
    if place.joint == "narrow":
        piece = narrowed(old, piece)
    elif place.joint:
        piece = joined("any", [old, piece]) if place.joint == "or" else {place.joint: [old, piece]}
    if place.at is None:
        pieces += [piece] * (piece not in pieces or place.part == "assume")
    else:
        pieces[place.at] = piece
    if place.part == "measures" and place.joint != "narrow":  # A threshold was in the unit of what it tested.
        query = replace(query, having=[one for one in query.having if one["measure"] != place.at])
    return _with(query, place.part, pieces)


def without(query: Query, place: Place) -> Query:
    if place.part == "measures" and place.at is not None:
        kept = (one for one in query.having if one["measure"] != place.at)
        query = replace(query, having=[one | {"measure": one["measure"] - (one["measure"] > place.at)} for one in kept])
    return _with(query, place.part, [one for at, one in enumerate(getattr(query, place.part)) if at != place.at])


def leading_with(query: Query, at: int) -> Query:
    """Lines are ranked and drawn by the first measure."""
    order = [at, *(one for one in range(len(query.measures)) if one != at)]
    having = [one | {"measure": order.index(one["measure"])} for one in query.having]
    return replace(query, measures=[query.measures[one] for one in order], having=having)


def within_its_lines(query: Query) -> Query:
    """The rows of the lines that a ranking or a threshold kept, as a filter to go on from."""
    (name,), inner = query.by, {key: one for key, one in query.as_analysis().items() if key not in ("by", "date")}
    inner = {key: str(one) if key == "since" else one for key, one in inner.items()}
    return Query(measures=[EXPOSURE], where=[*query.where, {"field": name, "among": inner}], date=query.date)


def settled(query: Query, contents: Contents) -> Plan:
    """Without the parts that no longer bear on anything. Raises ValueError or InputError where it is no plan."""
    if query.since and query.since >= (query.date or contents.dates[-1]):
        query = replace(query, since=None)
    if query.intent != "analysis":
        return plan_of(query, contents)
    by = list(dict.fromkeys(query.by))
    query = replace(query, by=by, per=[one for one in query.per if one in by and len(by) > 1])
    if not by:
        query = replace(query, n=None, order=None, having=[])
    if not spans_dates(query, contents):
        query = replace(query, since=None)
    return Plan.model_validate({"intent": "analysis", **query.as_analysis()})


def spans_dates(query: Query, contents: Contents) -> bool:
    """Whether an earlier date means anything to it, the definitions of its metrics and segments included."""
    if query.intent != "analysis":
        return query.intent == "limits"
    checker, metrics = Checker(contents.policy), contents.policy.definitions.metrics
    checker.analysis(Analysis.model_validate(replace(query, since=None).as_analysis()))
    defined = (part for one in checker.names if isinstance(one, Metric) for part in metrics[one.metric].measure.walk())
    is_defined_so = any(isinstance(part, Change | Growth) for part in defined)
    return (
        "date" in query.by
        or query.looks_back
        or is_defined_so
        or any(one.origin == "earlier" for one in checker.fields)
    )


def _with(query: Query, part: str, pieces: list[Json]) -> Query:
    changes: dict[str, Any] = {part: pieces}
    return replace(query, **changes)
