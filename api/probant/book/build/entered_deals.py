"""Deals that a file left out, and that a steward entered. They join their delivery's rows, as a part of their own."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from probant.book.catalog import ENTERED, Delivery, Part
from probant.book.duck import literal, parquet
from probant.model.fields import Fields
from probant.store.corrections import Change, Correction


def entered_in(delivery: Delivery, corrections: Iterable[Correction]) -> list[Correction]:
    return [one for one in corrections if one.cells and (one.source, one.date) == (delivery.source, delivery.date)]


def has_lapsed(entry: Change, delivery: Delivery) -> bool:
    """A file that came since may have the deal."""
    return entry.rows_sha256 != delivery.rows_sha256


def part_of(entries: list[Correction]) -> list[Part]:
    has_ids = all("exposure_id" in (one.cells or {}) for one in entries)
    columns = {"exposure_id": "exposure_id"} if has_ids else {}
    return [ENTERED.model_copy(update={"rows": len(entries), "columns": columns})] if entries else []


def marks_of_entries(entries: list[Correction], delivery: Delivery, *, lapsed: bool) -> list[tuple[Any, ...]]:
    """For dbt: each is a corrected row, and one that has lapsed may not be there."""
    if lapsed:
        return [(ENTERED.part_no, one.id, one.id, None, None) for one in entries if has_lapsed(one, delivery)]
    return [(ENTERED.part_no, one.id, one.id, "amount", (one.cells or {})["amount"]) for one in entries]


def append_entries(connection: DuckDBPyConnection, rows: Path, entries: list[Correction], fields: Fields) -> None:
    """`rows` may be a link to a delivery's own file, so it is replaced and never written to."""
    import pyarrow as pa  # Heavy, and most who import this module build nothing.

    columns = {field.name: field.column for field in fields.cells()}
    cells = [{columns.get(name, name): text for name, text in (one.cells or {}).items()} for one in entries]
    texts = {name: [one.get(name) for one in cells] for name in connection.sql(f"from {parquet([rows])}").columns}
    table = pa.table({name: pa.array(column, pa.string()) for name, column in texts.items() if any(column)})
    connection.register("entries", table.append_column("line", pa.array([one.id for one in entries], pa.int32())))
    entered = f"select *, {ENTERED.part_no} as part_no, false as is_malformed from entries"
    both = rows.with_suffix(".both")
    connection.execute(
        f"copy (from {parquet([rows])} union all by name {entered}) to {literal(str(both))} (format parquet)"
    )
    both.replace(rows)
