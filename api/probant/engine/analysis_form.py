"""The form that an analysis takes: a figure, bars, lines over time, a two-way table or a migration matrix."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from probant.engine.analysis_table import Cell, Table
from probant.model.fields import PARTIES, Field
from probant.model.units import is_year

Form = Literal["figure", "bars", "line", "two_way", "migration", "table"]
Line = tuple[list[str], list[Cell | None]]
_MOST_COLUMNS, _MOST_SERIES = 24, 6


class Side(NamedTuple):
    """A row or a column."""

    value: str | None
    label: str
    party: str | None = None  # Tells namesakes apart.


@dataclass
class Arranged:
    table: Table
    fields: Mapping[str, Field]

    @cached_property
    def form(self) -> Form:
        plan, keys = self.table.plan, self.table.plan.keys
        is_whole = not (plan.n or plan.having or self.table.answer.truncated)  # Else a gap would pass for nothing.
        if len(keys) < 2:
            is_series = keys == ["date"] and is_whole and len(self.table.lines) > 1
            return "line" if is_series else "bars" if keys else "figure"
        if len(keys) > 2 or not is_whole or "deal" in keys or set(keys) == set(PARTIES):
            return "table"
        if self._earlier:
            return "migration"
        if "date" in keys and len(self.sides[0]) <= _MOST_SERIES and len(self.sides[1]) > 1:
            return "line"
        return "two_way" if len(self.sides[1]) <= _MOST_COLUMNS else "table"

    @cached_property
    def lines(self) -> list[Line]:
        """People read the best rating first."""
        plan, lines = self.table.plan, self.table.lines
        if len(plan.keys) != 1 or plan.order or plan.n:
            return lines
        places = {side: at for at, side in enumerate(self._sorted(0, (self._side(one, 0) for one in lines)))}
        return sorted(lines, key=lambda one: places[self._side(one, 0)]) if self._order(0) else lines

    @cached_property
    def axes(self) -> tuple[int, int]:
        """The keys of the rows and of the columns."""
        keys = self.table.plan.keys
        counts = [len({self._side(one, at) for one in self.table.lines}) for at in (0, 1)]
        if self._earlier:
            return (0, 1) if keys[0] == self._earlier else (1, 0)
        is_turned = keys[0] == "date" or (keys[1] != "date" and counts[1] > max(counts[0], _MOST_COLUMNS // 3))
        return (1, 0) if is_turned else (0, 1)

    @cached_property
    def sides(self) -> tuple[list[Side], list[Side]]:
        rows, columns = ([self._side(one, at) for one in self.table.lines] for at in self.axes)
        if self._earlier:  # Square, so that what stayed lies on the diagonal.
            return (both := self._sorted(self.axes[1], [*rows, *columns])), both
        return self._sorted(self.axes[0], rows), self._sorted(self.axes[1], columns)

    def cell(self, row: Side, column: Side, measure: int) -> Cell | None:
        return cells[measure] if (cells := self._crossed.get((row, column))) else None

    @cached_property
    def _earlier(self) -> str | None:
        """The key that is the other one at the date before."""
        keys = self.table.plan.keys
        return next((one for one in keys if one.endswith("_before") and one.removesuffix("_before") in keys), None)

    @cached_property
    def _crossed(self) -> dict[tuple[Hashable, ...], list[Cell | None]]:
        return {tuple(self._side(one, at) for at in self.axes): one[1] for one in self.table.lines}

    def _side(self, line: Line, at: int) -> Side:
        (labels, (first, *_)), name = line, self.table.plan.keys[at]
        assert first and first.figure.keys
        return Side(first.figure.keys[name], labels[at], first.figure.key if name in PARTIES else None)

    def _order(self, at: int) -> tuple[str, ...]:
        field = self.fields.get(self.table.plan.keys[at])
        return () if not field else field.order[::-1] if field.name.startswith("rating") else field.order

    def _sorted(self, at: int, sides: Iterable[Side]) -> list[Side]:
        """On their scale if they have one, else as they came. Blanks are last."""
        order, field = self._order(at), self.fields.get(name := self.table.plan.keys[at])
        is_timed = name == "date" or (field and is_year(field))

        def place(side: Side) -> tuple[bool, int, str]:
            on_scale = order.index(side.value) if side.value in order else len(order)
            return side.value is None, on_scale, side.value or "" if is_timed else ""

        return sorted(dict.fromkeys(sides), key=place)
