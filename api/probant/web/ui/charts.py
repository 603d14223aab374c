"""The geometry of charts. Places are percentages, so that a chart fits any width while its text keeps its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

Quantity = Decimal | int | float


class Point(NamedTuple):
    value: Quantity
    low: Quantity | None  # None where nothing bounds it.
    high: Quantity | None
    about: Any = None  # What its link is made from.


class Series(NamedTuple):
    name: str
    points: list[Point | None]

    @property
    def is_open(self) -> bool:
        return any(None in (one.low, one.high) for one in self.points if one)

    @property
    def has_range(self) -> bool:
        return self.is_open or any(one.low != one.high for one in self.points if one)

    @property
    def runs(self) -> list[list[tuple[int, Point]]]:
        """Its points with their places. A date that has none breaks the line."""
        stretches = groupby(enumerate(self.points), lambda one: one[1] is not None)
        return [[(at, point) for at, point in run if point] for is_drawn, run in stretches if is_drawn]


@dataclass(frozen=True)
class Scale:
    """From quantities to places between 0 and 100."""

    least: float
    most: float

    def at(self, value: Quantity) -> float:
        return round(min(100.0, max(0.0, (float(value) - self.least) / (self.most - self.least) * 100)), 2)

    def width(self, start: Quantity, end: Quantity) -> float:
        return round(abs(self.at(end) - self.at(start)), 2)

    @property
    def ticks(self) -> list[Decimal]:
        step = _round_step(self.most - self.least)
        return [step * count for count in range(round(self.least / float(step)), round(self.most / float(step)) + 1)]


def scale_of(values: Iterable[Quantity | None], margin: float = 0.0) -> Scale:
    """The scale that holds zero and these values, with a share of room after the greatest."""
    known = [0.0, *(float(value) for value in values if isinstance(value, Quantity))]
    least, most = min(known), max(known)
    return Scale(least, most + (most - least) * margin if most > least else 1.0)


def axis_of(values: Iterable[Quantity | None]) -> Scale:
    """The same, widened to round numbers."""
    tight = scale_of(values)
    step = float(_round_step(tight.most - tight.least))
    wide = Scale(math.floor(tight.least / step) * step, math.ceil(tight.most / step) * step)
    return wide if float(_round_step(wide.most - wide.least)) == step else axis_of([wide.least, wide.most])


def axis_over(lines: list[Series]) -> Scale:
    """One for their values and ranges. A very wide range runs off it, rather than flatten the lines."""
    points = [point for one in lines for point in one.points if point]
    reach = 2 * max((abs(float(one.value)) for one in points), default=0)
    ends = (end for one in points for end in (one.low, one.high) if end is not None and abs(float(end)) <= reach)
    return axis_of([*(one.value for one in points), *ends])


def _round_step(span: float) -> Decimal:
    power = Decimal(10) ** math.floor(math.log10(span / 5))
    return next(power * factor for factor in (1, 2, 5, 10) if span / float(power * factor) <= 5.000001)
