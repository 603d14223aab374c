"""Drawing an analysis in its form: shades, scales and series."""

from decimal import Decimal
from functools import cached_property, partial

from probant.engine.analysis_form import Arranged, Line, Side
from probant.engine.analysis_table import Cell
from probant.engine.analysis_text import measured
from probant.engine.quantities import is_money, range_cell
from probant.web.ui import formats
from probant.web.ui.charts import Point, Scale, Series, scale_of

_MOST_DRAWN, _SHADES = 4, 4


class Grid(Arranged):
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

    def _side(self, line: Line, at: int) -> Side:
        side = super()._side(line, at)
        return side._replace(label=formats.day(side.value)) if self.table.plan.keys[at] == "date" else side

    def _named(self, row: Side) -> str:
        """A bare grade or a blank goes with its field's name."""
        if row.label and (row.value is None or len(row.label) < 4):
            return f"{self.table.key_headings[self.axes[0]]} · {row.label}"
        return row.label


def _point(cell: Cell) -> Point:
    return Point(cell.figure.value, cell.figure.low, cell.figure.high, cell)
