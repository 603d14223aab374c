"""Finding a row of one delivery in another: the same row, its copies, or the rows that may have taken its place."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from functools import cached_property

import duckdb

from probant.book.catalog import EXPOSURE_FIELDS, Delivery, Part, split_row_id
from probant.book.duck import connect, parquet
from probant.book.field_places import Cells, other_cells
from probant.book.placeholders import is_placeholder_id
from probant.store.workspace import Workspace

# What may lead to a changed row, surest first.
_CLUES = {
    "deal": "trim(exposure_id)",
    "name": "lower(trim(counterparty))",
    "number": "trim(coalesce(counterparty_id, lei))",
    "amount": "coalesce(amount, '')",
}
_AT_LINES = "line in (select unnest(?::json::int[]))"
_NEVER_BLANK = ("counterparty", "amount", "currency", "as_of")


@dataclass(eq=False)
class Line:
    part: Part
    line: int
    cells: dict[str, object]
    others: Cells
    clues: dict[str, str] = field(repr=False)

    @property
    def row_id(self) -> str:
        return f"{self.part.row_prefix}{self.line}"

    @cached_property
    def content(self) -> frozenset[tuple[str, object]]:
        """Every cell that is not blank, whatever the order of the columns."""
        cells = {**self.cells, **{f"other {header}": text for header, text in self.others.items()}}
        return frozenset((name, cell) for name, cell in cells.items() if cell)

    def has_key(self, key: Iterable[str]) -> bool:
        """Equal rows are copies only if they have a key. Otherwise they may be so many deals."""
        return all(
            "deal" in self.clues if name == "exposure_id" else name in _NEVER_BLANK or self.cells.get(name)
            for name in key
        )


def says(line: Line, name: str, value: str | None) -> bool:
    """Whether a cell plainly has this value."""
    if name not in line.cells:  # An optional field, among the other cells.
        return False
    cell = str(line.cells[name] or "").strip()
    try:
        if not name.endswith("_id") and line.part.decimal_mark != ",":
            return len(cell.partition(".")[2]) != 3 and Decimal(cell) * line.part.scale == Decimal(value or "")
    except InvalidOperation:
        pass
    return cell.casefold() == (value or "").casefold() and (line.part.scale == 1 or not cell[:1].isdigit())


class Lines:
    """Some rows of `home`, and those of `delivery` that are anything like them."""

    def __init__(self, workspace: Workspace, home: Delivery, delivery: Delivery, row_ids: Collection[str]) -> None:
        numbers = json.dumps([split_row_id(one)[1] for one in row_ids])
        own = _read(workspace, home, _AT_LINES, [numbers])
        self._own = {line.row_id: line for line in own if line.row_id in row_ids}
        # Within one delivery only equal rows are sought, and those have equal amounts.
        clues = ["amount"] if delivery is home else list(_CLUES)
        where = " or ".join(f"{_CLUES[clue]} in (select unnest(?::json::text[]))" for clue in clues)
        texts = [json.dumps([one.clues[clue] for one in self._own.values() if clue in one.clues]) for clue in clues]
        before = _read(workspace, home, where, texts)
        now = before if delivery is home else _read(workspace, delivery, where, texts)
        # The same file may have been read again with other columns, so that no clue leads to its line.
        again = own if delivery is home else _read(workspace, delivery, _AT_LINES, [numbers])
        self._by_id = {line.row_id: line for line in (*again, *now)}
        self._before, self._now = _by_content(before), _by_content(now)
        self._by_clue: dict[tuple[str, str], list[Line]] = defaultdict(list)
        for line in now:
            for clue in line.clues.items():
                self._by_clue[clue].append(line)

    def at_home(self, row_ids: Iterable[str]) -> list[Line]:
        return [self._own[one] for one in row_ids if one in self._own]

    def equal_to(self, own: Line) -> list[Line]:
        return self._now.get(own.content, [])

    def same_as(self, own: Line) -> list[Line]:
        """The very line of the same file, or else the row with the same cells: of several, the one of the same rank."""
        if own.row_id in self._by_id:
            return [self._by_id[own.row_id]]
        before, now = self._before[own.content], self.equal_to(own)
        if len(before) != len(now):
            return []
        return [new for old, new in zip(before, now, strict=True) if old.row_id == own.row_id]

    def heirs_of(self, own: Line) -> list[Line]:
        if twins := self.equal_to(own):
            return twins
        for clue, text in own.clues.items():
            alike = self._by_clue.get((clue, text), [])
            changed = [line for line in alike if line.content not in self._before]
            if changed and clue == "deal":
                return alike  # Which version wins may rest on the correction too.
            # A row under an id that the old file also had is another deal.
            if changed := [line for line in changed if line.clues.get("deal") not in self._deals_before]:
                return changed
        return []

    @cached_property
    def _deals_before(self) -> set[str]:
        return {line.clues["deal"] for lines in self._before.values() for line in lines if "deal" in line.clues}


def _by_content(lines: list[Line]) -> dict[frozenset[tuple[str, object]], list[Line]]:
    equal = defaultdict(list)
    for line in lines:
        equal[line.content].append(line)
    return dict(equal)


def _read(workspace: Workspace, delivery: Delivery, where: str, params: list[str]) -> list[Line]:
    """A damaged delivery has no rows here. A build stops on one that is in a book."""
    table, parts = (
        parquet([workspace.rows_of(delivery.id)]),
        {p.part_no: p for p in delivery.parts},
    )
    query = f"select part_no, line, [{', '.join(_CLUES.values())}], * exclude (part_no, line) from {table}"
    try:
        with connect() as connection:
            result = connection.execute(f"{query} where {where} order by part_no, line", params)
            names, found = [column[0] for column in result.description[3:]], result.fetchall()
    except (duckdb.IOException, duckdb.InvalidInputException):
        return []
    lines = []
    for part_no, line, clues, *cells in found:
        row = dict(zip(names, cells, strict=True))
        own = {name: row[name] for name in (*EXPOSURE_FIELDS, "is_malformed")}
        lines.append(Line(parts[part_no], line, own, other_cells(parts[part_no], row), _clues(clues)))
    return lines


def _clues(texts: list[str | None]) -> dict[str, str]:
    found = {clue: text for clue, text in zip(_CLUES, texts, strict=True) if text is not None}
    return {clue: text for clue, text in found.items() if clue in ("name", "amount") or not is_placeholder_id(text)}
