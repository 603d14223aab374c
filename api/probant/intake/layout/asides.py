"""Text that is no part of a table and may still bear on it: a sheet of notes, a comment, a note in the margin."""

import re
from pathlib import PurePath

from probant.intake.formats.grid import Record, Sheet
from probant.intake.layout.columns import Columns, is_figure

_FEWEST_ROWS = 3  # A sheet with as many lines of figures is a table, whose titles are its own.
_MOST_LINES = 60


def asides_of(sheet: Sheet, columns: Columns, unread: list[Sheet], file: str) -> list[Record]:
    texts = [*sheet.asides[:_MOST_LINES], re.sub(r"[_\d\s.-]+", " ", PurePath(file).stem).strip()]
    edge = next((n for n, cell in enumerate(columns.headers) if not cell and n > max(columns.found.values())), None)
    margin = [
        Record(row.line, [cell])
        for row in ([columns.header, *columns.rows[:_MOST_LINES]] if edge else [])
        for cell in row.cells[edge:]
        if " " in cell and (row is not columns.header or not columns.values(row.cells.index(cell)))
    ]
    notes = [
        Record(0, record.cells)
        for other in unread[:_MOST_LINES]
        if sum(any(map(is_figure, record.filled)) for record in other.sample) < _FEWEST_ROWS
        for record in other.sample[:_MOST_LINES]
        if 0 < len(record.filled) <= 2
    ]
    return [*margin, *(Record(0, [text]) for text in texts), *notes]
