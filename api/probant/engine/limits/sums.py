"""A line's measure with extra rows in it. The arithmetic is that of sql/terms.sql, on the sums that it gave."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from typing import Self

from probant.book.release.release import Row
from probant.engine.compiler.layout import Layout
from probant.engine.compiler.measures import Term
from probant.engine.limits.extra_row import FAR, ZERO, ExtraRow, Maybe, Span, every

_ONE = Span.exactly(Decimal(1))
_OPEN = Span(None, -FAR, FAR)
# Of no rows. Any row then takes the place of each end.
_EMPTY = {"min": Span(None, FAR, FAR), "max": Span(None, -FAR, -FAR), "median": Span(None, FAR, -FAR)}


@dataclass(frozen=True)
class Sums:
    """The aggregates of one line, by their places among the terms."""

    query: Layout
    spans: dict[int, Span]
    signed: frozenset[int]  # Those from which some row takes away.

    @classmethod
    def of(cls, query: Layout, own: Row | None, sibling: Row | None = None) -> Self:
        """A line with no row yet takes the whole of a share from a sibling."""
        spans, signed = {}, set()
        for at, term in enumerate(query.terms):
            row = own or (sibling if term.is_wide else None)
            if term.is_aggregate:
                spans[at] = _span(term, row, f"m{at}")
                signed |= {at} if row and row.get(f"m{at}_takes_away") else set()
        return cls(query, spans, frozenset(signed))

    def with_row(self, row: ExtraRow, in_line: Maybe, in_whole: Maybe) -> Self:
        wheres, spans = self.query.slots[self.query.lines[-1]].wheres, dict(self.spans)
        signed = set(self.signed)
        for at, span in self.spans.items():
            term = self.query.terms[at]
            is_in = every([in_whole if term.is_wide else in_line, *(row.meets(wheres[one]) for one in term.wheres)])
            if is_in is not False and not term.frame.lag:
                grown = _grown(term, span, row)
                spans[at] = grown if is_in else hull([span, grown])
                signed |= {at} if term.op == "sum" and grown.low < span.low else set()
        return replace(self, spans=spans, signed=frozenset(signed))

    def with_some_of(self, other: Self) -> Self:
        """Any of another line's rows may belong here. The whole of a share holds them already."""
        spans = dict(self.spans)
        for at, theirs in other.spans.items():
            term = self.query.terms[at]
            if term.op in _EMPTY and not term.is_wide:
                spans[at] = hull([spans[at], theirs])
            elif not term.is_wide:
                spans[at] = _plus(spans[at], _OPEN if at in other.signed else Span(ZERO, ZERO, theirs.high))
                spans[at] = spans[at]._replace(value=self.spans[at].value)
        return replace(self, spans=spans, signed=self.signed | other.signed)

    @property
    def measure(self) -> Span:
        return self._term(self.query.measures[0])

    def _term(self, at: int) -> Span:
        term = self.query.terms[at]
        if term.is_aggregate:
            return self.spans[at]
        if not term.operands:
            amounts = list(self.query.tier1(term).values()) if term.op == "tier1" else [Decimal(1)]
            return Span.exactly(amounts[-1]) if amounts else _OPEN
        first, *others = map(self._term, term.operands)
        match term.op:
            case "plus":
                return _plus(first, others[0])
            case "minus":
                return _plus(first, _negated(others[0]))
            case "abs":
                size = None if first.value is None else abs(first.value)
                return Span(size, max(first.low, -first.high, ZERO), max(-first.low, first.high))
            case "clamp" if self.signed.isdisjoint(term.guards):
                return Span(first.value, max(first.low, others[0].low), min(first.high, others[1].high))
            case "clamp":
                return first
        return _divided(first, others[0], is_count=self.query.terms[term.operands[1]].op in ("rows", "distinct"))


def hull(spans: Iterable[Span]) -> Span:
    """A range that holds them all, with the value of the first."""
    values, lows, highs = zip(*spans, strict=True)
    return Span(values[0], min(lows), max(highs))


def _span(term: Term, row: Row | None, name: str) -> Span:
    if not row or not row[f"{name}_has"] or (term.op not in _EMPTY and row[name] is None):
        return _EMPTY.get(term.op, Span.exactly(ZERO))
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    span = Span(row[name], -FAR if low is None else low, FAR if high is None else high)
    return hull([span, _EMPTY[term.op]]) if term.op in _EMPTY and row[f"{name}_has"] < 2 else span


def _grown(term: Term, span: Span, row: ExtraRow) -> Span:
    if term.op == "sum":
        added = reduce(_times, map(row.span, term.fields))
        return _plus(span, added._replace(value=added.value or ZERO))
    # Unless it is one deal of a known size, it may be any number of them.
    is_one = row.numbers.get("exposure", _OPEN).value is not None
    if term.op == "rows":
        return _plus(span, _ONE if is_one else Span(ZERO, ZERO, FAR))
    if term.op == "distinct":
        is_new = row.is_newcomer and term.fields[0].name == "counterparty"
        return _plus(span, _ONE if is_new else Span(ZERO, ZERO, Decimal(1) if is_one else FAR))
    own = row.span(term.fields[0])
    values = [one for one in (span.value, own.value) if one is not None]
    if term.op == "median":
        return hull([span, own])._replace(value=next(iter(values), None))
    pick = min if term.op == "min" else max
    return Span(pick(values, default=None), pick(span.low, own.low), pick(span.high, own.high))


def _negated(span: Span) -> Span:
    return Span(None if span.value is None else -span.value, -span.high, -span.low)


def _plus(a: Span, b: Span) -> Span:
    value = None if a.value is None or b.value is None else a.value + b.value
    return Span(
        value, -FAR if -FAR in (a.low, b.low) else a.low + b.low, FAR if FAR in (a.high, b.high) else a.high + b.high
    )


def _times(a: Span, b: Span) -> Span:
    corners = [one * other if one and other else ZERO for one in (a.low, a.high) for other in (b.low, b.high)]
    return Span(None if a.value is None or b.value is None else a.value * b.value, min(corners), max(corners))


def _divided(top: Span, bottom: Span, *, is_count: bool) -> Span:
    if bottom.low < 0 >= bottom.high:
        top, bottom = _negated(top), _negated(bottom)
    value = top.value / bottom.value if top.value is not None and bottom.value else None
    nearest = max(bottom.low, Decimal(1)) if is_count else bottom.low
    if nearest < 0 or not bottom.high:
        return _OPEN._replace(value=value)

    def end(part: Decimal, is_outward: bool) -> Decimal:
        whole = nearest if is_outward else bottom.high
        return part if not part or part.is_infinite() else part / whole if whole else FAR.copy_sign(part)

    return Span(value, end(top.low, top.low < 0), end(top.high, top.high > 0))
