"""Looking at all the landed rows of one table. Its sample holds only the first."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from probant.book.catalog import EXPOSURE_FIELDS
from probant.intake.layout.columns import Columns
from probant.intake.options import code_key
from probant.model.folding import fold

_MOST_VALUES = 5_000


@dataclass
class Landed:
    database: DuckDBPyConnection
    columns: Columns
    part_no: int
    keys: dict[int, str]  # Of columns, in `other`.
    apart: dict[str, str]  # See Part.
    may_be_totals: list[int]  # Lines.
    codes: dict[str, dict[str, str]]  # What --map gives.

    def cell(self, name: str) -> str:
        """SQL for a field's cell."""
        if name in EXPOSURE_FIELDS:
            return name
        header = self.columns.by_field().get(name)
        return "null::varchar" if header is None else self.other(self.key(name))

    def other(self, key: str) -> str:
        """SQL for a cell that is in none of EXPOSURE_FIELDS."""
        return self.apart.get(key) or other_cell(key)

    def key(self, name: str) -> str:
        """That of a field's cell in `other`."""
        return (
            self.keys[self.columns.found[name]] if name in self.columns.found else fold(self.columns.by_field()[name])
        )

    @property
    def rows(self) -> str:
        lines = f" and line not in (select unnest({self.may_be_totals}))" if self.may_be_totals else ""
        return f"(from landed where part_no = {self.part_no}{lines})"

    def select(self, query: str) -> list[Any]:
        return self.database.execute(query).fetchall()

    def values(self, name: str, where: str = "true") -> dict[str, int]:
        """Each cell of a field as typed, a blank as "", with its first line."""
        query = f"select coalesce({self.cell(name)}, ''), min(line) from {self.rows} where {where} group by 1"
        return dict(self.select(f"{query} order by 2 limit {_MOST_VALUES}"))

    def meant(self, name: str, cell: str) -> str:
        return self.codes.get(name, {}).get(code_key(cell), cell)


def other_cell(key: str) -> str:
    return f"(other ->> {_quoted(f'/{key}')})"


def is_among(key: str, cells: Iterable[str]) -> str:
    return f"coalesce({other_cell(key)}, '') in ({', '.join(map(_quoted, cells))})"


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
