"""An answered analysis as a table, for the terminal and the page. It needs only the answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from probant.engine.analysis_text import lines_of, measured
from probant.engine.quantities import range_cell, upper_first
from probant.language.words import Words
from probant.model.answer import Answer, Figure
from probant.model.plan import Plan


@dataclass(frozen=True)
class Cell:
    index: int  # The figure's place in the answer.
    figure: Figure
    plan: Plan
    words: Words

    @property
    def value(self) -> str:
        return self._said(self.figure.value)

    @property
    def range(self) -> str:
        """Blank where nothing is in doubt."""
        low, high = self.figure.low, self.figure.high
        return "" if low == high == self.figure.value else range_cell(self.words, self._said, low, high)

    @property
    def actual(self) -> str:
        return "" if self.figure.actual is None else self._said(self.figure.actual)

    @property
    def covered(self) -> str:
        return "" if self.figure.covered in (None, 1) else self.words.percent(self.figure.covered or Decimal(0))

    def _said(self, number: Decimal) -> str:
        return measured(number, self.figure, self.plan, self.words, with_currency=False)


@dataclass(frozen=True)
class Table:
    answer: Answer
    words: Words

    @cached_property
    def plan(self) -> Plan:
        return Plan.model_validate(self.answer.plan)

    @property
    def key_headings(self) -> list[str]:
        return list(map(upper_first, self.answer.headings.keys)) if self.answer.headings else []

    @property
    def measure_headings(self) -> list[str]:
        """Each with its currency, which the cells leave out."""
        units = {figure.measure: figure.unit for figure in self.answer.figures}
        names = enumerate(self.answer.headings.measures if self.answer.headings else [])
        return [upper_first(name) + (f", {units[at]}" if units.get(at, "").isupper() else "") for at, name in names]

    @cached_property
    def lines(self) -> list[tuple[list[str], list[Cell | None]]]:
        """Each line's labels, and its cell for each measure."""
        return list(zip(self.answer.headings.lines, self._cells(), strict=True)) if self.answer.headings else []

    def _cells(self) -> Iterator[list[Cell | None]]:
        index = 0
        for line in lines_of(self.answer.figures):
            cells = {one.measure: Cell(at, one, self.plan, self.words) for at, one in enumerate(line, index)}
            yield [cells.get(measure) for measure in range(len(self.plan.measures))]
            index += len(line)
