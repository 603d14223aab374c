"""The pack as a workbook: a sheet for the summary, then one for each table, with numbers as numbers."""

import io
import itertools
import re
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import xlsxwriter

from probant.book.spreadsheets import write_cell
from probant.engine.figures import cents
from probant.engine.quantities import is_money
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Column, Kind, Pack, Quantity, Ranged, Table

_MONEY = "#,##0.00"
_NUMBER_FORMATS = {"money": _MONEY, "range": _MONEY, "change": f"+{_MONEY};-{_MONEY};0.00", "count": "#,##0"}
_NUMBER_FORMATS |= {"ratio": "0.00%", "share": "0.0%", "use": "0.0%", "date": "yyyy-mm-dd"}
_INKS = {"within": "#17603F", "warn": "#7D4E00", "breach": "#9E231C", "undetermined": "#553A99", "plain": "#16202E"}
_HEADER_ROW = 3
_WIDEST = 70
_ENDS = ("low", "high")


def render_workbook(pack: Pack, basis: Basis) -> bytes:
    out = io.BytesIO()
    with (
        tempfile.TemporaryDirectory(prefix="probant-") as scratch,
        xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": scratch}) as workbook,
    ):
        workbook.set_properties({"title": pack.title})
        writer = _Writer(workbook, basis, f"{pack.title}. {pack.subtitle}")
        writer.add_summary(pack)
        for section in pack.sections:
            for table in section.tables:
                if table.tab:
                    writer.add_table(table)
    return out.getvalue()


class _Writer:
    def __init__(self, workbook: Any, basis: Basis, caption: str) -> None:
        self.workbook, self.basis, self.caption = workbook, basis, caption
        style = workbook.add_format
        self.numbers = {kind: style({"num_format": pattern}) for kind, pattern in _NUMBER_FORMATS.items()}
        self.tones = {tone: style({"font_color": ink, "bold": tone != "plain"}) for tone, ink in _INKS.items()}
        self.title, self.muted = style({"bold": True, "font_size": 14}), style({"font_color": "#566274"})
        self.header = style({"bold": True, "font_color": "white", "bg_color": "#111D31", "text_wrap": True})
        self.label, self.prose = style({"bold": True, "valign": "top"}), style({"text_wrap": True, "valign": "top"})

    def add_summary(self, pack: Pack) -> None:
        sheet = self._sheet(pack.sections[0].title, pack.title, pack.subtitle)
        sheet.set_column(0, 0, 36)
        sheet.set_column(1, 1, 120)
        write_cell(sheet, 2, 0, pack.signature.text, self.tones[pack.signature.tone])
        lines = [(one.label, f"{one.value} ({one.detail})" if one.detail else one.value) for one in pack.headlines]
        remarks = {remark.text: section.title for section in pack.sections for remark in section.remarks}
        for row, (label, text) in enumerate([*lines, *((title, text) for text, title in remarks.items())], 4):
            write_cell(sheet, row, 0, label, self.label)
            write_cell(sheet, row, 1, text, self.prose)

    def add_table(self, table: Table) -> None:
        sheet = self._sheet(table.tab, table.title, self.caption)
        write_cell(sheet, 2, 0, table.note if table.rows else table.if_empty, self.muted)
        columns = list(self._columns(table))
        rows = [list(self._cells(row, table)) for row in table.rows]
        sheet.set_row(_HEADER_ROW, 32)
        for place, column in enumerate(columns):
            longest = max((len(row[place]) for row in rows if isinstance(row[place], str)), default=0)
            sheet.set_column(place, place, min(max(longest + 3, 19), _WIDEST))
            write_cell(sheet, _HEADER_ROW, place, column.title, self.header)
        for number, row in enumerate(rows, _HEADER_ROW + 1):
            for place, cell in enumerate(row):
                self._write(sheet, number, place, cell, columns[place].kind)
        sheet.freeze_panes(_HEADER_ROW + 1, 1)
        sheet.repeat_rows(_HEADER_ROW)
        sheet.autofilter(_HEADER_ROW, 0, _HEADER_ROW + len(rows), len(columns) - 1)

    def _sheet(self, tab: str, title: str, caption: str) -> Any:
        sheet = self.workbook.add_worksheet(self._free_name(tab))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        write_cell(sheet, 0, 0, title, self.title)
        write_cell(sheet, 1, 0, caption, self.muted)
        return sheet

    def _free_name(self, tab: str) -> str:
        """A bank names its own sections, and Excel has rules."""
        taken = {"history", *(sheet.name.lower() for sheet in self.workbook.worksheets())}
        stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", tab)[:31].strip("' ") or "_"
        names = itertools.chain([stem], (f"{stem[:27]} {number}" for number in itertools.count(2)))
        return next(name for name in names if name.lower() not in taken)

    def _columns(self, table: Table) -> Iterator[Column]:
        for column in table.columns:
            yield column
            if column.kind == "range":
                yield from (Column(self.basis.say(f"range.{end}_of", title=column.title), "money") for end in _ENDS)

    def _cells(self, row: list[Cell], table: Table) -> Iterator[Any]:
        for cell, column in zip(row, table.columns, strict=True):
            if isinstance(cell, Ranged):
                ends = (None if end is None else Quantity(end, cell.unit) for end in (cell.value, cell.low, cell.high))
                yield from (self.basis.say("range.open") if end is None else end for end in ends)
            else:
                yield from [cell] * (3 if column.kind == "range" else 1)

    def _write(self, sheet: Any, row: int, place: int, cell: Cell, kind: Kind) -> None:
        if isinstance(cell, Badge):
            write_cell(sheet, row, place, cell.text, self.tones[cell.tone])
        elif isinstance(cell, Quantity) and cell.unit and not is_money(cell.unit):
            style = self.numbers["ratio"] if cell.unit == "ratio" else None
            write_cell(sheet, row, place, round(cell.value, 9), style)
        elif isinstance(cell, Quantity):
            write_cell(sheet, row, place, cents(cell.value), self.numbers["money"])
        elif cell is not None:
            if isinstance(cell, Decimal):
                cell = round(cell, 6) if kind in ("share", "use") else cents(cell)
            write_cell(sheet, row, place, cell, self.numbers.get(kind))
