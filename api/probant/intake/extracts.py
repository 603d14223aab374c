"""An extract: the rows of a database's table or query, saved as a Parquet file of text that loads as any other."""

import csv
import datetime
import difflib
import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import sqlalchemy as sa

from probant.intake.deliveries.drafts import drafting
from probant.intake.formats import bounds
from probant.intake.formats.cells import LIKE_THOUSANDS, as_text
from probant.intake.report import Progress
from probant.model.errors import InputError
from probant.store.warehouse import Warehouse
from probant.store.workspace import Workspace

ROWS_AT_ONCE = 10_000
_ROWS_BETWEEN_REPORTS = 1_000_000
_POSTGRESQL_MONEY = 790
_QUERY = re.compile(r"(\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with|values|table)\b", re.IGNORECASE | re.DOTALL)
_NOT_YET_PLAIN = rf"[eE]|[0-9]{{16}}|{LIKE_THOUSANDS}"  # Where a number's usual text may differ from `as_text`.


@contextmanager
def extracting(
    workspace: Workspace, address: str, table: str | None, query: str | None, dry_run: bool, progress: Progress
) -> Iterator[Path]:
    """The extract of `table`, or else of `query`. It lies in a draft, so the next load sweeps it after a kill."""
    warehouse = Warehouse(address)
    if not table and not _QUERY.match(query or ""):
        raise InputError("--query is not a SELECT.", "Give one statement that only reads.")
    what = f"the table {table}" if table else "the query"
    failure = f"Reading {what} from {warehouse.place} failed"
    next_step = f"Nothing was loaded. Check {what}, and that this user may read it. The connection is read-only."
    origin = {"database": warehouse.place, **({"table": table} if table else {"query": str(query)})}
    origin = {key: warehouse.without_secrets(text) for key, text in origin.items()}
    with drafting(workspace, dry_run) as draft:
        path = draft.new_folder() / _file_name(table, [warehouse.place, table or str(query)])
        with warehouse.reading(failure, next_step) as connection:
            streamed: dict[str, Any] = {"stream_results": True, "max_row_buffer": ROWS_AT_ONCE}
            if table:
                result = connection.execute(_select_all(connection, table, warehouse), execution_options=streamed)
            else:  # As typed: neither a colon nor a percent sign marks a parameter.
                result = connection.exec_driver_sql(str(query), execution_options=streamed | {"no_parameters": True})
            with result:
                if warehouse.kind == "postgresql" and result.returns_rows:
                    _check_no_money(result)
                if not result.returns_rows or not _save(result, path, origin, progress):
                    raise InputError(f"No row came from {what} of {warehouse.place}.", "Check that it has been filled.")
        yield path


def _file_name(table: str | None, origin: list[str]) -> str:
    """Only a file of the same name replaces a delivery unasked, so each origin has its own.

    The mark is made of letters that spell no date, currency or unit, since a file's name may state those.
    """
    mark = "".join("bcdfghjlnpqrstvz"[byte % 16] for byte in hashlib.sha256(repr(origin).encode()).digest()[:6])
    stem = re.sub(r"[^\w.-]+", "_", table or "query").strip("_.")[:60]
    return f"{stem}-{mark}.parquet"


def _select_all(connection: sa.Connection, table: str, warehouse: Warehouse) -> sa.Select[Any]:
    *path, name = next(csv.reader([" ".join(table.splitlines())], delimiter="."))
    schema, inspector = ".".join(path) or None, sa.inspect(connection)
    if not inspector.has_table(name, schema):
        known = {one.lower(): one for one in (*inspector.get_table_names(schema), *inspector.get_view_names(schema))}
        near = "".join(f" Did you mean {known[one]}?" for one in difflib.get_close_matches(name.lower(), known, 1))
        raise InputError(
            f"{warehouse.place} has no table or view {table}.{near}", "Name one as TABLE or SCHEMA.TABLE, in its case."
        )
    return sa.select(sa.text("*")).select_from(sa.table(name, schema=schema))


def _check_no_money(result: sa.CursorResult[Any]) -> None:
    """PostgreSQL prints that type with the symbol of its locale, which would pass for the row's currency."""
    for name, kind, *_ in result.cursor.description:
        if kind == _POSTGRESQL_MONEY:
            raise InputError(
                f"The column {name} has the type money, which shows the server's currency and not the row's.",
                f"Read it through --query or a view, as {name}::numeric.",
            )


def _save(result: sa.CursorResult[Any], path: Path, origin: dict[str, str], progress: Progress) -> int:
    schema, count = pa.schema([(name, pa.string()) for name in result.keys()]), 0  # noqa: SIM118
    with pq.ParquetWriter(path, schema, use_dictionary=False, write_statistics=False, store_schema=False) as writer:
        writer.add_key_value_metadata(origin)
        for rows in result.partitions(ROWS_AT_ONCE):
            writer.write_batch(pa.record_batch([_as_texts(column) for column in zip(*rows, strict=True)], schema))
            if path.stat().st_size > bounds.MAX_FILE_BYTES:
                raise bounds.too_large("The extract", bounds.MAX_FILE_BYTES)
            if (count := count + len(rows)) % _ROWS_BETWEEN_REPORTS == 0:
                progress(f"Fetched {count:,} rows")
    return count


def _as_texts(values: Sequence[Any]) -> pa.Array:
    """`as_text` of each value, which gives a typed number or date one reading. Arrow writes the usual ones faster."""
    kind = type(next((value for value in values if value is not None), ""))
    with suppress(pa.ArrowException, OverflowError):  # In SQLite, a column may mix its types.
        if kind is Decimal:
            return _mended(pa.array([None if value is None else str(value) for value in values]), values)
        if kind in (str, int, float, datetime.date) and (typed := pa.array(values)).type != pa.binary():
            texts = typed.cast(pa.string())
            return _mended(texts, values) if typed.type == pa.float64() else texts
    return pa.array([_as_text(value) for value in values], pa.string())


def _mended(texts: pa.Array, numbers: Sequence[Any]) -> pa.Array:
    is_odd = pc.match_substring_regex(texts, _NOT_YET_PLAIN).fill_null(False)
    mended = [as_text(numbers[place]) for place in pc.indices_nonzero(is_odd).to_pylist()]
    return pc.replace_with_mask(texts, is_odd, pa.array(mended, pa.string()))


def _as_text(value: Any) -> str | None:
    return None if value is None else value.hex() if isinstance(value, bytes | memoryview) else as_text(value)
