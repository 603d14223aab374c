"""A row that the book does not hold: a deal that is proposed, or money that a break says is missing."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from probant.engine.compiler.scope import Bound, Either, Filter, IsBlank, Members, Outside, People, Values
from probant.model.fields import Field

FAR = Decimal("Infinity")
ZERO = Decimal(0)
Maybe = bool | None  # None where what is known does not settle it.
_TESTS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class Span(NamedTuple):
    """A number and its range, whose ends may be infinite."""

    value: Decimal | None
    low: Decimal
    high: Decimal

    @classmethod
    def exactly(cls, number: Decimal) -> "Span":
        return cls(number, number, number)


@dataclass(frozen=True)
class ExtraRow:
    """A field that is in none of these is unknown."""

    categories: Mapping[str, frozenset[str | None]] = field(default_factory=dict)  # It has one of these values.
    numbers: Mapping[str, Span] = field(default_factory=dict)
    dates: Mapping[str, date] = field(default_factory=dict)
    people: frozenset[int] | None = None  # It is with one of them. None may be anyone, and empty is a newcomer.
    is_newcomer: bool = False  # With `people`, it joins their group.
    may_join_lists: bool = False  # Whether it may bring its value into the lines of an `among`.

    def span(self, of: Field) -> Span:
        if of.name in self.numbers:
            return self.numbers[of.name]
        low = ZERO if of.is_built_in and of.name != "interest_rate" else -FAR
        return Span(None, ZERO if of.type == "money" else low, Decimal(1) if of.is_probability else FAR)

    def is_in(self, name: str, values: Iterable[str | None]) -> Maybe:
        """Whether it is on a line with one of these values, of which a blank may be one."""
        return agreed(one in values for one in self.categories[name]) if name in self.categories else None

    def meets(self, test: Filter) -> Maybe:
        match test:
            case Values():
                is_blank = None in self.categories.get(test.field.name, ())
                return None if is_blank else self.is_in(test.field.name, test.values)
            case IsBlank():
                is_given = test.field.name in self.numbers or test.field.name in self.dates
                return False if is_given else self.is_in(test.field.name, [None])
            case Bound():
                ends = [self.dates[test.field.name]] if test.field.name in self.dates else []
                known = ends if test.field.type == "date" else self.span(test.field)[1:]
                return agreed(_TESTS[test.op](end, test.value) for end in known)
            case People():
                return self._is_with(test)
            case Members():
                if self.meets(test.sure):
                    return True
                return False if self.meets(test.possible) is False and not self.may_join_lists else None
            case Outside():
                return None if (inside := self.meets(test.inside)) is None else not inside
            case Either():
                found = set(map(self.meets, test.filters))
                return True if True in found else None if None in found else False
        return every(map(self.meets, test.filters))

    def _is_with(self, test: People) -> Maybe:
        if self.people is None:
            return None
        if self.people.isdisjoint(test.own | test.lookalikes):
            return False
        # A test on a group of one cannot be told from a test on its only member.
        return (self.people <= test.own and not (self.is_newcomer and len(self.people) == 1)) or None


def agreed(answers: Iterable[bool]) -> Maybe:
    found = set(answers)
    return found.pop() if len(found) == 1 else None


def every(answers: Iterable[Maybe]) -> Maybe:
    found = set(answers)
    return False if False in found else None if None in found else True
