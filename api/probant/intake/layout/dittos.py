"""A ditto mark stands for the cell above it, as a merged cell does."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from probant.intake.formats.grid import Block
from probant.intake.layout.columns import Columns

_WORDS = ("idem", "idem.", "id.", "ditto", "do.", "dto.", "same as above", "as above", "wie oben", "s.o.", "siehe oben")
_SIGNS = ('"', '""', "''", "〃", "″", "”", "„", "»", "«", '-"-', '- " -', "-„-", "dito", "Dito")  # DITO is a company.
_MARKS = pa.array({*_SIGNS, *(case(word) for word in _WORDS for case in (str.lower, str.capitalize, str.upper))})


class Dittos:
    """Of one table. A mark under a blank stays as typed, and so names nobody. A sum is never repeated."""

    def __init__(self, columns: Columns) -> None:
        self._above = {index: None for name, index in columns.found.items() if name not in (*columns.money, "credit")}
        self.count = 0

    def filled(self, rows: Block) -> Block:
        columns = list(rows.columns)
        for index in [index for index in self._above if index < len(columns)]:
            is_mark = pc.is_in(columns[index], _MARKS)
            if is_mark.true_count:
                cells = pc.if_else(is_mark, None, columns[index].fill_null(""))
                above = pc.fill_null_forward(cells).fill_null(self._above[index] or "")
                has_meaning = pc.and_(is_mark, pc.not_equal(above, ""))
                columns[index] = pc.if_else(has_meaning, above, columns[index])
                self.count += has_meaning.true_count
            self._above[index] = columns[index][-1].as_py()
        return replace(rows, columns=columns)
