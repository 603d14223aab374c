"""The binary workbooks of Excel 97 to 2003."""

import io
import struct
from bisect import bisect
from collections.abc import Iterator
from typing import IO, Any

import xlrd

from probant.intake.formats.archives import Room
from probant.intake.formats.cells import UNCALCULATED
from probant.intake.formats.worksheet import Worksheet

_LAST_DAY = 2_958_465  # 31 December 9999.
_FORMULA, _CALCULATED_BY = 0x0006, 0x01C1  # Two kinds of record.


def read_xls(file: IO[bytes], room: Room) -> Iterator[Worksheet]:
    book = xlrd.open_workbook(
        file_contents=file.read(), logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    )
    formats = [getattr(book.format_map.get(style.format_key), "format_str", None) or "" for style in book.xf_list]
    uncalculated = _uncalculated(book)
    for number in range(book.nsheets):
        cells = book.sheet_by_index(number)
        sheet = Worksheet(cells.name, room, bool(cells.visibility), bool(book.datemode))
        for line, row in enumerate(cells.get_rows(), 1):
            filled = ((column, cell) for column, cell in enumerate(row) if cell.value != "")
            sheet.add(line, ((column, _value(cell, book.datemode), formats[cell.xf_index]) for column, cell in filled))
        for _, line, column in (place for place in uncalculated if place[0] == number):
            sheet.add(line, [(column, UNCALCULATED, "")])
        sheet.merges = [(above + 1, bottom, column) for above, bottom, column, _ in cells.merged_cells]
        book.unload_sheet(number)
        yield sheet


def _uncalculated(book: Any) -> list[tuple[int, int, int]]:
    """The sheet, line and column of each formula, if no spreadsheet saved the file and they all store "" or 0.

    xlrd does not tell a formula from its value, so this walks the file's records.
    """
    found, place, starts = [], book.base, sorted((start, number) for number, start in enumerate(book._sh_abs_posn))
    while place + 4 <= min(book.base + book.stream_len, len(book.mem)) and book.biff_version >= 50:
        kind, size = struct.unpack_from("<HH", book.mem, place)
        if kind == _CALCULATED_BY:
            return []
        if kind == _FORMULA:
            row, column, _, stored = struct.unpack_from("<HHH8s", book.mem, place + 4)
            if any(stored) and (stored[0], stored[6:]) != (3, b"\xff\xff"):
                return []
            found.append((starts[bisect(starts, (place, 0)) - 1][1], row + 1, column))
        place += 4 + size
    return found


def _value(cell: Any, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value <= _LAST_DAY:
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
