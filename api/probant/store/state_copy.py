"""Copying a workspace's state from its SQLite file into an empty PostgreSQL database."""

import importlib
import pkgutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, delete, func, insert, inspect, select

from probant.model.errors import CheckFailedError, InputError
from probant.store import audit
from probant.store.database import Store
from probant.store.tables import metadata
from probant.store.vector_type import Vector
from probant.store.vectors import ensure_index
from probant.store.verification import Head, verify
from probant.store.workspace import Workspace

_BATCH = 500
_SEEDED = {"audit_head", "signing_key"}  # Migrations give these a row, which the copy replaces.


def copy_state(workspace: Workspace, *, user: str) -> tuple[dict[str, int], Head]:
    """Copy all or nothing to `DATABASE_URL`. Return each table's rows, and the head that both chains share."""
    with closing(Store(workspace, url="")) as source, closing(Store(workspace)) as target:
        _require_both(source, target)
        with source.write() as holding:  # Writers wait, so every table is copied as of one moment.
            head, tables = verify(source), _tables(holding)
            with target.write() as connection:
                _require_empty(connection, tables)
                counts = {table.name: _copy(source, connection, table) for table in tables}
                audit.append(connection, "state_copied", user, {"head": str(head), "rows": counts})
        verify(target, head)
    return counts, head


def _require_both(source: Store, target: Store) -> None:
    if not target.is_postgres:
        raise InputError("DATABASE_URL is not set.", "Set it to the PostgreSQL database that is to take the state.")
    if not source.exists:
        raise InputError(f"There is no {source.file} to copy.", "Check --home or PROBANT_HOME.")


def _tables(source: Connection) -> list[Table]:
    """Parents first. A table is on the metadata once its module is imported."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"{__package__}.{module.name}")
    stored = set(inspect(source).get_table_names()) - {"probant_version"}
    if unknown := sorted(stored - metadata.tables.keys()):
        raise CheckFailedError(
            f"The SQLite file has a table that is not Probant's: {unknown[0]}.", "Move it out first."
        )
    return [table for table in metadata.sorted_tables if table.name in stored]


def _require_empty(target: Connection, tables: list[Table]) -> None:
    for table in tables:
        if table.name in _SEEDED:
            target.execute(delete(table))
        elif target.scalar(select(func.count()).select_from(table)):
            raise InputError(
                f"The PostgreSQL database already holds state, in {table.name}. Two audit chains cannot be merged.",
                "Point DATABASE_URL at an empty database. Nothing was changed.",
            )


def _copy(source: Store, target: Connection, table: Table) -> int:
    vectors = [column.name for column in table.columns if isinstance(column.type, Vector)]
    count, widths = 0, set()
    for rows in _batches(source, table):
        for row, name in ((row, name) for row in rows for name in vectors if row[name] is not None):
            row[name] = np.frombuffer(row[name], "<f4")
            widths.add(len(row[name]))
        target.execute(insert(table), rows)
        count += len(rows)
    for width in widths:
        ensure_index(target, width)
    if (column := table.autoincrement_column) is not None:
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column))))
    return count


def _batches(source: Store, table: Table) -> Iterator[list[dict[str, Any]]]:
    with source.read() as connection:
        for rows in connection.execute(select(table)).mappings().partitions(_BATCH):
            yield [dict(row) for row in rows]
