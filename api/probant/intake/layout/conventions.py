"""Settling a table's decimal mark from all of its rows, or asking for it."""

import re
from typing import Any

from probant.book.macros import render
from probant.intake.formats.grid import Record
from probant.intake.layout.landed import Landed
from probant.intake.layout.values import DecimalMark, marks_shown
from probant.intake.options import LoadOptions
from probant.intake.questions import Answer, ask

# Spares the grammar most rows. Every amount that has two readings is among these.
_MAY_BE_OPEN = r"^\PN*\pN{1,3}[.,．，]\pN{3}\PN*$"
_THREE_DECIMALS = r"^\PN*(0|[0-9]{4,})[.,][0-9]{3}\PN*$"  # Among mixed styles, it shows that 1.250 may be no thousand.
_MARKS = {",": "[,，]", ".": "[.．]"}


def decimal_mark(landed: Landed, given: LoadOptions, remembered: LoadOptions) -> DecimalMark:
    """The mark that the table's amounts show, else the file's. It matters only to amounts such as 1,234."""
    if given.decimal:
        return given.decimal
    database, part_no = landed.database, landed.part_no
    columns = [landed.cell(name) for name in (*landed.columns.money, "credit") if name in landed.columns.found]
    cells = " union all ".join(f"select part_no, line, {name} as cell from landed" for name in columns)
    shown = render("decimal_mark_shown", "cell")

    def first(condition: str, where: str = f"part_no = {part_no}") -> Any:
        return database.execute(f"select line, cell from ({cells}) where {where} and {condition} limit 1").fetchone()

    is_open = f"case when regexp_matches(cell, '{_MAY_BE_OPEN}') then {shown} = 'open' end"
    if not (doubtful := first(is_open)):
        return "mixed"
    for where in (f"part_no = {part_no}", "true"):
        marks: list[DecimalMark] = [mark for mark in (".", ",") if first(f"{shown} = '{mark}'", where)]  # type: ignore[misc]
        if len(marks) == 1:
            return marks[0]
        if marks and not first(f"regexp_matches(cell, '{_THREE_DECIMALS}')", where):
            return "mixed"
        if marks:
            return remembered.decimal or _ask_mark(*doubtful)
    if remembered.decimal:
        return remembered.decimal
    if first(f"not regexp_matches(cell, '{_MARKS[_mark_in(doubtful[1])]}') and {is_open}"):
        return "mixed"
    return _ask_mark(*doubtful)


def mark_of(rows: list[Record], cells: list[str]) -> DecimalMark:
    """The same, for one column of reference data."""
    shown = marks_shown(cells)
    if "open" in shown and "." not in shown and "," not in shown:
        return _ask_mark(rows[shown.index("open")].line, cells[shown.index("open")])
    return "mixed" if ("." in shown) == ("," in shown) else "." if "." in shown else ","


def _mark_in(cell: str) -> str:
    return "," if re.search(_MARKS[","], cell) else "."


def _ask_mark(line: int, cell: str) -> DecimalMark:
    mark, other = (",", ".") if _mark_in(cell) == "," else (".", ",")
    answers = Answer("groups", "--decimal", other), Answer("decimals", "--decimal", mark)
    ask("decimal_mark", *answers, line=line, cell=cell.strip(), mark=mark)
    return "mixed"
