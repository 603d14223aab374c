"""The form that an analysis takes: a figure, bars, lines over time, a two-way table or a migration matrix."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Literal, NamedTuple

from probant.engine.analysis_table import Cell, Table
from probant.engine.analysis_text import measured
from probant.engine.quantities import is_money, range_cell
from probant.language.query import PARTIES
from probant.model.fields import Field
from probant.model.units import is_year
from probant.web.ui import formats
from probant.web.ui.charts import Point, Scale, Series, scale_of

Form = Literal["figure", "bars", "line", "two_way", "migration", "table"]
Line = tuple[list[str], list[Cell | None]]
_MOST_COLUMNS, _MOST_SERIES, _MOST_DRAWN, _SHADES = 24, 6, 4, 4


class Side(NamedTuple):
    """A row or a column."""

    value: str | None
    label: str
    party: str | None = None  # Tells namesakes apart.


@dataclass
class Grid:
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

    @property
    def drawn_measures(self) -> list[int]:
        return sorted({one.measure or 0 for one in self.table.answer.figures})[:_MOST_DRAWN]

    @property
    def has_a_best(self) -> bool:
        """Whether it is a migration in which a move is for the better or the worse."""
        return self._earlier in ("rating_before", "stage_before")

    @property
    def is_in_doubt(self) -> bool:
        return any(cell and cell.range for _, cells in self.table.lines for cell in cells)

    def cell(self, row: Side, column: Side, measure: int) -> Cell | None:
        return cells[measure] if (cells := self._crossed.get((row, column))) else None

    def tone(self, row: Side, column: Side, cell: Cell) -> str:
        """A shade by its size. In a migration, also which way it went."""
        way = "negative" if cell.figure.value < 0 else ""
        if self._earlier and row.value and column.value:
            places = [one.value for one in self.sides[0]]
            step = places.index(column.value) - places.index(row.value)
            way = "stayed" if not step else "moved" if not self.has_a_best else "worse" if step > 0 else "better"
        most = self._largest[cell.figure.measure or 0]
        return f"{way} shade-{round(float(abs(cell.figure.value) / most) ** 0.5 * _SHADES) if most else 0}"

    def series(self, measure: int) -> tuple[list[str], list[Series]]:
        """The dates, and a line for each value of the other key."""
        if len(self.table.plan.keys) == 1:
            found = {self._side(one, 0): one[1][measure] for one in self.table.lines}
            days = self._sorted(0, found)
            rows = {Side(None, ""): [found[day] for day in days]}
        else:
            days = self.sides[1]
            rows = {row: [self.cell(row, day, measure) for day in days] for row in self.sides[0]}
        lines = [
            Series(self._named(row), [_point(one) if one else None for one in cells]) for row, cells in rows.items()
        ]
        return [formats.day(day.value) for day in days], lines

    def brief(self, number: Decimal, measure: int) -> str:
        """Money is rounded for a glance. The list under a chart gives the cents."""
        figure, plan = next(one for one in self.table.answer.figures if one.measure == measure), self.table.plan
        if is_money(figure.unit):
            return formats.compact(number, signed=plan.measures[measure].kind == "change")
        return measured(number, figure, plan, self.table.words)

    def brief_range(self, cell: Cell) -> str:
        brief = partial(self.brief, measure=cell.figure.measure or 0)
        return cell.range and range_cell(self.table.words, brief, cell.figure.low, cell.figure.high)

    @cached_property
    def scale(self) -> Scale:
        """For the bars of the first measure. A very wide range runs off it, rather than dwarf the values."""
        figures = [one for one in self.table.answer.figures if not one.measure]
        reach = Decimal("1.3") * self._largest.get(0, 0)
        ends = (end for one in figures for end in (one.low, one.high) if end is not None and abs(end) <= reach)
        return scale_of([*(one.value for one in figures), *ends], 0.06)

    @cached_property
    def _largest(self) -> dict[int, Decimal]:
        figures = self.table.answer.figures
        measures = {one.measure or 0 for one in figures}
        return {at: max(abs(one.value) for one in figures if one.measure == at) for at in measures}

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
        value = first.figure.keys[name]
        return Side(
            value, formats.day(value) if name == "date" else labels[at], first.figure.key if name in PARTIES else None
        )

    def _named(self, row: Side) -> str:
        """A bare grade or a blank goes with its field's name."""
        if row.label and (row.value is None or len(row.label) < 4):
            return f"{self.table.key_headings[self.axes[0]]} · {row.label}"
        return row.label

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


def _point(cell: Cell) -> Point:
    return Point(cell.figure.value, cell.figure.low, cell.figure.high, cell)
