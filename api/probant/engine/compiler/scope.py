"""Conditions as they stand in one book: names are its numbers, and values its spellings."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from probant.book.seeds import code_of
from probant.engine.compiler.truth import Truth, every, negated, some
from probant.model.fields import Field

if TYPE_CHECKING:
    from probant.book.release.release import Book
    from probant.engine.compiler.relations import Source

_LISTED_AT_MOST = 100  # A longer list travels as one parameter.


@dataclass(frozen=True)
class Values:
    """A category has one of these values. On a line of an answer, a blank is a value like any other."""

    field: Field
    values: tuple[str, ...]
    is_line: bool = False

    def tests(self, rows: "Source") -> Truth:
        column = rows.column(self.field)
        if len(self.values) > _LISTED_AT_MOST:
            listed = f"({column} in (select unnest(from_json({rows.bind(json.dumps(self.values))}, '[\"varchar\"]'))))"
        else:
            listed = f"({column} in ({', '.join(map(rows.bind, self.values))}))" if self.values else "false"
        blank = rows.blank(self.field)
        counted, unsure = every(listed, negated(blank)), rows.unsure(self.field)
        may_be_one = rows.unmapped(self.field) if any(is_code(self.field, one) for one in self.values) else "false"
        possible = counted if self.is_line else some(listed, blank)
        return Truth(counted, every(counted, negated(unsure)), some(possible, unsure, may_be_one))


@dataclass(frozen=True)
class Bound:
    """A number or a date against a bound. A blank sum of money is 0; any other blank is unknown."""

    field: Field
    op: str
    value: Decimal | date

    def tests(self, rows: "Source") -> Truth:
        column, blank, test = rows.column(self.field), rows.blank(self.field), f"{self.op} {rows.bind(self.value)}"
        if self.field.type != "money":
            counted, unsure = every(f"({column} {test})", negated(blank)), rows.unsure(self.field)
            return Truth(counted, every(counted, negated(unsure)), some(f"({column} {test})", blank, unsure))
        span, counted = rows.span(self.field), f"({column if blank == 'false' else f'coalesce({column}, 0)'} {test})"
        if span.is_exact:
            return Truth(counted, counted, counted)
        worst, best = (span.low, span.high) if ">" in self.op else (span.high, span.low)
        return Truth(counted, f"coalesce({worst} {test}, false)", f"coalesce({best} {test}, true)")


@dataclass(frozen=True)
class IsBlank:
    field: Field

    def tests(self, rows: "Source") -> Truth:
        return Truth.unless(rows.blank(self.field), rows.unsure(self.field))


@dataclass(frozen=True)
class People:
    """Counterparties, by their numbers in one book. A row with no name is nobody's."""

    own: frozenset[int]
    lookalikes: frozenset[int]  # Other names that may be theirs.

    @classmethod
    def of(cls, members: list[tuple[int, bool]]) -> "People":
        """From each one's number, and whether it is certain."""
        own = frozenset(number for number, is_certain in members if is_certain)
        return cls(own, frozenset(number for number, _ in members) - own)

    def tests(self, rows: "Source") -> Truth:
        own = _numbered(self.own, rows)
        return Truth(own, own, _numbered(self.own | self.lookalikes, rows))


@dataclass(frozen=True)
class Members:
    """The lines of another analysis: as they are, those that no doubt takes out, and those that some doubt lets in."""

    counted: Values | People
    sure: Values | People
    possible: Values | People

    def tests(self, rows: "Source") -> Truth:
        return Truth(self.counted.tests(rows).counted, self.sure.tests(rows).sure, self.possible.tests(rows).possible)


@dataclass(frozen=True)
class Outside:
    inside: "Filter"

    def tests(self, rows: "Source") -> Truth:
        return ~self.inside.tests(rows)


@dataclass(frozen=True)
class Either:
    filters: tuple["Filter", ...]

    def tests(self, rows: "Source") -> Truth:
        return ~Truth.of_all(~one.tests(rows) for one in self.filters)


@dataclass(frozen=True)
class Change:
    """An assumption of a what-if."""

    scope: "Scope"
    fields: tuple[Field, ...]
    times: Decimal
    plus: Decimal


@dataclass(frozen=True)
class Scope:
    """The rows that pass every filter, once `changes` are made. A row finds its rating before in `earlier`."""

    filters: tuple["Filter", ...] = ()
    earlier: "Book | None" = None
    changes: tuple[Change, ...] = ()

    def narrowed(self, *more: "Filter") -> "Scope":
        return replace(self, filters=self.filters + more)

    def tests(self, rows: "Source") -> Truth:
        return Truth.of_all(one.tests(rows) for one in self.filters)


Filter = Values | Bound | IsBlank | People | Members | Outside | Either | Scope


def columns_of(one: Filter) -> Iterator[str]:
    """The columns that a filter reads."""
    match one:
        case Scope(changes=[first, *others]):
            yield "line"
            yield from columns_of(Scope((*one.filters, *(change.scope for change in (first, *others)))))
        case Scope() | Either():
            for part in one.filters:
                yield from columns_of(part)
        case Outside():
            yield from columns_of(one.inside)
        case Members():
            yield from columns_of(one.counted)
        case People():
            yield "counterparty_no"
        case Bound() | IsBlank() if one.field.type == "money":
            yield from (one.field.column, "line")  # It is about single rows, which no rollup has.
        case _:
            yield one.field.column


def is_code(field: Field, value: str) -> bool:
    return value in field.codes or code_of(field.name, value) == value


def _numbered(numbers: frozenset[int], rows: "Source") -> str:
    # These are the book's own integers, not a user's text. The bounds let DuckDB skip most of a sorted mart.
    if not numbers:
        return "false"
    listed = ", ".join(f"{number:d}" for number in sorted(numbers))
    if len(numbers) > _LISTED_AT_MOST:
        listed = f"select unnest(from_json({rows.bind(f'[{listed}]')}, '[\"int\"]'))"
    within = f"t.counterparty_no between {min(numbers):d} and {max(numbers):d}"
    return f"(t.counterparty_no is not null and {within} and t.counterparty_no in ({listed}))"
