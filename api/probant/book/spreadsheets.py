"""Writing cells for a spreadsheet. Text stays text there, however much it looks like a formula."""

import datetime
import itertools
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, BinaryIO

FORMULA_START = re.compile(r"^(\s*[-+=@]|[\t\r])")
# A semicolon or a tab separates cells in some locales.
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header.
_EXACT_DIGITS = 15  # What Excel keeps of a number.


def csv_line(cells: Iterable[object]) -> str:
    return ",".join(map(_csv_cell, cells)) + "\n"


def unguarded(text: str) -> str:
    """A cell of `csv_line` as it was before an apostrophe was put in front of it."""
    return text[1:] if text.startswith("'") and FORMULA_START.match(text[1:]) else text


def _csv_cell(cell: object) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:f}" if isinstance(cell, Decimal) else str(cell)
    guard = "'" if FORMULA_START.match(cell) else ""
    return '"' + guard + cell.replace('"', '""') + '"' if guard or NEEDS_QUOTES.search(cell) else cell


def write_workbook(
    out: BinaryIO,
    title: str,
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    inputs: Mapping[str, Sequence[str]] | None = None,
    notes: Sequence[str] = (),
) -> None:
    """Rows past Excel's limit go on further sheets. `inputs` names the columns to fill in, with their choices.

    `notes` go on a last sheet, which the first of them names.
    """
    import xlsxwriter

    with tempfile.TemporaryDirectory(prefix="probant-") as scratch:
        workbook = xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        remaining = iter(rows)
        first = list(itertools.islice(remaining, 1))
        for number in itertools.count(1):
            sheet = _Sheet(workbook, title if number == 1 else f"{title} ({number})", headers, inputs or {})
            sheet.fill(itertools.chain(first, itertools.islice(remaining, ROWS_PER_SHEET - 1)))
            if not (first := list(itertools.islice(remaining, 1))):
                break
        if notes:
            last = workbook.add_worksheet(notes[0])
            last.set_column(0, 0, 120, workbook.add_format({"text_wrap": True, "valign": "top"}))
            for row, note in enumerate(notes):
                last.write_string(row, 0, note)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.


class _Sheet:
    def __init__(self, workbook: Any, title: str, headers: Sequence[str], inputs: Mapping[str, Sequence[str]]) -> None:
        self.sheet, self.width = workbook.add_worksheet(title), len(headers)
        day, number = (workbook.add_format({"num_format": shape}) for shape in ("yyyy-mm-dd", "#,##0.00#######"))
        self.styles: dict[type, Any] = {datetime.date: day, datetime.datetime: day, Decimal: number}
        # Formatted as text, or Excel would turn the id 007 into 7.
        to_fill, bold = (
            workbook.add_format(style) for style in ({"num_format": "@", "bg_color": "#FFF8DC"}, {"bold": 1})
        )
        for column, header in enumerate(headers):
            self.sheet.set_column(column, column, 19, to_fill if header in inputs else None)
            self.sheet.write_string(0, column, header, bold)
            if choices := inputs.get(header):
                self.sheet.data_validation(
                    1, column, ROWS_PER_SHEET, column, {"validate": "list", "source": [*choices]}
                )
        self.sheet.freeze_panes(1, 0)

    def fill(self, rows: Iterable[Sequence[object]]) -> None:
        last = 0
        for last, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if cell is not None and cell != "":
                    write_cell(self.sheet, last, column, cell, self.styles.get(type(cell)))
        self.sheet.autofilter(0, 0, last, self.width - 1)


def write_cell(sheet: Any, row: int, column: int, cell: object, style: Any = None) -> None:
    match cell:
        case str() if cell.startswith("<r>"):
            # XlsxWriter takes such a string for its own markup, and would not escape it.
            sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
        case bool():
            sheet.write_boolean(row, column, cell)
        case int():
            sheet.write_number(row, column, cell, style)
        case Decimal() if len(cell.normalize().as_tuple().digits) <= _EXACT_DIGITS:
            sheet.write_number(row, column, float(cell), style)
        case datetime.date() if cell.year > 1900:
            sheet.write_datetime(row, column, cell, style)
        case _:
            sheet.write_string(row, column, str(cell), style)
