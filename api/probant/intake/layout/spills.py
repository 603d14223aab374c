"""Where commas part the cells, 1,200 with no quotes is two cells. The line is no wider for it if its last was empty."""

from collections.abc import Collection

import numpy as np
import pyarrow.compute as pc

from probant.intake.formats.grid import Block, Record
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import FIGURE, Columns
from probant.intake.questions import confirm

_THOUSANDS = r"^[^0-9]{0,5}[1-9][0-9]{0,2},[0-9]{3}(\.[0-9]+)?[^0-9%]{0,5}$"
_DECIMALS = r"^[^0-9]{0,5}[0-9][0-9. ']*,[0-9]{1,3}[^0-9%]{0,5}$"
_TAIL = r"^[0-9]{1,3}(\.[0-9]+)?[^0-9%]{0,5}$|,"
_WORDS = r"\pL{4}|^[A-Z]{3}$"
_MANY_BLANKS = 20


class Spill:
    """Watches the column after one of sums, until it shows numbers of its own."""

    def __init__(self, columns: Columns, index: int) -> None:
        self._columns, self._index = columns, index
        self._first: dict[str, Record] = {}  # By pattern, the first row whose two cells make one number.
        self._has_numbers = self._has_words = False
        self._blanks = 0
        self._field = next((name for name, place in columns.found.items() if place == index + 1), None)

    def watch(self, rows: Block) -> None:
        if self._has_numbers:
            return
        sums, beside = rows.column(self._index), rows.column(self._index + 1)
        self._blanks += beside.null_count
        cells = pc.unique(beside).drop_null()
        figures = cells.filter(pc.match_substring_regex(cells, FIGURE))
        self._has_words |= pc.match_substring_regex(cells, _WORDS).true_count > 0
        if self._field == "as_of":  # It is watched to the end, and no whole date is the tail of a number.
            figures = figures.filter(pc.match_substring_regex(figures, _TAIL))
        if not len(figures):
            return
        # A line that is too wide is rejected as it is.
        is_open = pc.and_(pc.is_in(beside, figures), rows.widths <= len(self._columns.header.cells))
        pairs = pc.binary_join_element_wise(sums, beside, ",")
        for pattern in (_THOUSANDS, _DECIMALS):
            fits = pc.and_(is_open, pc.match_substring_regex(pairs, pattern).fill_null(False))
            if fits.true_count and pattern not in self._first:
                self._first[pattern] = rows.take(np.array([pc.index(fits, True).as_py()])).records()[0]
            is_open = pc.and_not(is_open, fits)
        self._has_numbers = is_open.true_count > 0 and self._field != "as_of"

    def ask(self) -> None:
        """Only where the second cell is out of place in its column."""
        header = Record(0, self._columns.headers).cell(self._index + 1)
        is_for_words = not header or self._field == "as_of" or vocabulary.score("other.remark", header) > 0
        is_for_sums = self._field in self._columns.money
        is_unlike = (self._has_words and not is_for_sums) or (self._blanks >= _MANY_BLANKS and not self._field)
        for pattern, row in self._first.items() if not self._has_numbers else ():
            head, tail = row.cell(self._index), row.cell(self._index + 1)
            if pattern == _THOUSANDS:
                is_odd = is_for_words or is_unlike or tail.startswith("000") or (is_for_sums and tail.startswith("0"))
            else:
                is_odd = is_for_words and header.lower() != "note"  # In French, a grade.
            if is_odd:
                confirm("split_amount", header or f"#{self._index + 2}", line=row.line, head=head, tail=tail)


def spills_of(columns: Columns, separator: str, names: Collection[str]) -> list[Spill]:
    places = [columns.found[name] for name in names if name in columns.found and separator == ","]
    return [Spill(columns, index) for index in places if index < len(columns.header.cells) - 1]
