"""Finding rows in the deliveries, as they were typed. It needs no release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import duckdb

from probant.book.build.entered_deals import entered_in
from probant.book.catalog import ENTERED, EXPOSURE_FIELDS, Delivery, Part
from probant.book.duck import connect, parquet
from probant.book.field_places import cell_reader
from probant.model.errors import CheckFailedError, InputError, NotFoundError
from probant.model.fields import Fields
from probant.store.corrections import all_corrections
from probant.store.database import Store
from probant.store.workspace import Workspace

_REFERENCE = re.compile(r"(.+):([0-9]{1,9})", re.DOTALL)
_WHERE_TO_LOOK = "`probant review` and `probant export rows` give each row's id."


@dataclass(frozen=True)
class RawRow:
    delivery: Delivery
    part: Part
    line: int
    cells: dict[str, str | None]
    is_malformed: bool

    @property
    def id(self) -> str:
        return f"{self.part.row_prefix}{self.line}"

    @property
    def place(self) -> str:
        return f"{self.part.file}, line {self.line}"


class RawRows:
    """The rows that some references name: each a row's id, or FILE:LINE. A delivery is read once for all of them."""

    def __init__(
        self, workspace: Workspace, deliveries: list[Delivery], references: Iterable[str], fields: Fields | None = None
    ) -> None:
        references = list(references)
        self._holders: dict[str, list[tuple[Delivery, Part]]] = defaultdict(list)
        for delivery in deliveries:
            for part in delivery.parts:
                for name in {part.row_prefix[:-1], part.file, f"{part.file}:{part.sheet}"}:
                    self._holders[name].append((delivery, part))
        lines: dict[str, set[int]] = defaultdict(set)
        for found in filter(None, map(_REFERENCE.fullmatch, references)):
            for delivery, _ in self._holders.get(found[1], []):
                lines[delivery.id].add(int(found[2]))
        self.deliveries = set(lines)
        fields = fields or workspace.policy().all_fields
        self._rows = {
            (delivery.id, row.part.part_no, row.line): row
            for delivery in deliveries
            if delivery.id in lines
            for row in _read(workspace, delivery, lines[delivery.id], fields)
        }
        if any(one.startswith(ENTERED.row_prefix) for one in references):
            entered = list(_entered(workspace, deliveries, fields))
            self._holders[ENTERED.row_prefix[:-1]] += {
                row.delivery.id: (row.delivery, ENTERED) for row in entered
            }.values()
            self._rows |= {(row.delivery.id, ENTERED.part_no, row.line): row for row in entered}

    def find(self, reference: str, source: str | None = None) -> RawRow:
        """Where one file was delivered for several dates, the row of the latest."""
        rows = [row for row in self.find_all(reference) if source in (None, row.delivery.source)]
        if not rows:
            raise NotFoundError(f"The source {source!r} has no row {reference!r}.", _WHERE_TO_LOOK)
        latest = max(rows, key=lambda row: str(row.delivery.date))
        if any(row.id != latest.id or row.delivery.source != latest.delivery.source for row in rows):
            choices = "; ".join(f"{row.id} ({row.delivery.source}, {row.delivery.date})" for row in rows)
            raise InputError(f"{reference!r} fits {len(rows)} rows.", f"Give its id, --date or --source: {choices}.")
        return latest

    def find_all(self, reference: str) -> list[RawRow]:
        if not (found := _REFERENCE.fullmatch(reference)):
            raise InputError(f"{reference!r} is neither a row's id nor FILE:LINE.", _WHERE_TO_LOOK)
        if not (holders := self._holders.get(found[1])):
            raise NotFoundError(
                f"No current delivery holds the row {reference!r}: it is mistyped, or its file was replaced.",
                _WHERE_TO_LOOK,
            )
        places = ((delivery.id, part.part_no, int(found[2])) for delivery, part in holders)
        rows = [row for row in map(self._rows.get, places) if row]
        if not rows:
            raise NotFoundError(f"Line {found[2]} of {holders[0][1].file} is not a row of data.", _WHERE_TO_LOOK)
        return rows


def blank_cells(fields: Fields) -> dict[str, str | None]:
    return dict.fromkeys([*EXPOSURE_FIELDS, *(one.name for one in fields.cells())])


def _entered(workspace: Workspace, deliveries: list[Delivery], fields: Fields) -> Iterator[RawRow]:
    with closing(Store(workspace)) as store:
        corrections = all_corrections(store)
    for delivery in deliveries:
        for one in entered_in(delivery, corrections):
            yield RawRow(delivery, ENTERED, one.id, {**blank_cells(fields), **(one.cells or {})}, is_malformed=False)


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """It holds nothing. Opening one takes longer than reading a few rows."""
    return connect(enable_external_file_cache=False)


def _read(workspace: Workspace, delivery: Delivery, lines: set[int], fields: Fields) -> list[RawRow]:
    path, parts = workspace.rows_of(delivery.id), {part.part_no: part for part in delivery.parts}
    query = f"from {parquet([path])} where line in (select unnest(?::json::int[]))"
    try:
        with _database().cursor() as cursor:
            result = cursor.execute(f"set enable_progress_bar = false; {query}", [str(sorted(lines))])
            names = [column[0] for column in result.description]
            found = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    except (duckdb.IOException, duckdb.InvalidInputException):
        raise CheckFailedError(f"{path} is missing or damaged.", "Restore it from a backup.") from None
    readers = {number: cell_reader(delivery, part, fields) for number, part in parts.items()}
    return [
        RawRow(delivery, parts[row["part_no"]], row["line"], readers[row["part_no"]](row), row["is_malformed"])
        for row in found
    ]
