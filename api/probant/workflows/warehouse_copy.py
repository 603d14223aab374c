"""Copying a release's tables into a warehouse, in one transaction.

A table's rows are replaced and the table stays. So readers never wait or see half of it, and its grants, indexes and
views outlive a publish.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from probant.book.release.release import Release
from probant.book.release.tables import REGISTER, Table, check_sound, identifier, tables_of
from probant.model.errors import InputError
from probant.store import audit
from probant.store.database import Store
from probant.store.warehouse import Warehouse

ROWS_AT_ONCE = 5_000
_TYPES: dict[str, sa.types.TypeEngine[Any]] = {
    "boolean": sa.Boolean(),
    "date": sa.Date(),
    "timestamp": sa.DateTime(),
    "timestamp with time zone": sa.DateTime(timezone=True),
    **dict.fromkeys(["float", "double"], sa.Double()),
    **dict.fromkeys(["tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger"], sa.BigInteger()),
}


class _SqliteDecimal(sa.types.UserDefinedType[Decimal]):
    """SQLite has none. A value is a number where a float gives back its digits, and else text.

    The column declares no type, since a numeric one would round that text.
    """

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return ""

    def bind_processor(self, dialect: sa.Dialect) -> Callable[[Decimal | None], float | str | None]:
        def store(value: Decimal | None) -> float | str | None:
            if value is None:
                return None
            return number if Decimal(repr(number := float(value))) == value else f"{value:f}"

        return store


def publish(
    release: Release,
    warehouse: Warehouse,
    *,
    user: str,
    schema: str | None = None,
    replace: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> dict[str, int]:
    """The rows written, by table. With `replace`, they may take the place of another workspace's."""
    check_sound(release, thorough=True)
    tables, metadata, counts = tables_of(release), sa.MetaData(schema=schema), {}
    failure = f"Publishing to {warehouse.place} failed"
    next_step = "Nothing there has changed. Check this user's rights, and the free space there and here."
    told = {"release": release.id, "to": warehouse.place, "schema": schema}
    with (
        closing(Store(release.workspace)) as store,
        warehouse.writing(failure, next_step, also=(duckdb.Error, OSError)) as connection,
        release.connection.cursor() as cursor,
    ):
        register = _Register(connection, metadata)
        if not replace and (stranger := _foreign_release(store, register.releases)):
            raise InputError(
                f"{warehouse.place} holds release {stranger}, which another workspace built.",
                "Publish to another database or --schema, or pass --replace.",
            )
        if taken := [one.name for one in tables if register.is_taken(one.name)]:
            raise InputError(
                f"{warehouse.place} has a table or view {taken[0]} that Probant did not publish.",
                "Nothing there has changed. Publish to another database or --schema, or rename it.",
            )
        # Two databases share no commit. So no row leaves unrecorded, and `publish` is never recorded in vain.
        audit.record(store, "publish_begun", user, told, ref=release.id)
        for table in tables:
            progress(f"Publishing {table.name}")
            rows = cursor.sql(table.query)
            target, types = _target(table, rows, metadata), dict(zip(rows.columns, map(str, rows.types), strict=True))
            register.make_room(target, types)
            counts[table.name] = _fill(connection, target, rows)
            register.enter(table.name, types, release.id, counts[table.name])
        register.drop_all_but(set(counts))
    with closing(store):
        audit.record(store, "publish", user, told | {"rows": counts}, ref=release.id)
    return counts


class _Register:
    def __init__(self, connection: sa.Connection, metadata: sa.MetaData) -> None:
        self._connection, self._schema = connection, metadata.schema
        self._change = Operations(MigrationContext.configure(connection))
        self._table = sa.Table(
            REGISTER,
            metadata,
            sa.Column("name", sa.String(255), primary_key=True),
            sa.Column("release_id", sa.String(64)),
            sa.Column("published_at", sa.DateTime(timezone=True)),
            sa.Column("row_count", sa.BigInteger),
            sa.Column("column_types", sa.Text),
            comment="The tables that `probant publish` wrote here, and may replace.",
        )
        self._table.create(connection, checkfirst=True)
        # This waits for any other publish. Two at once would each delete the old rows and add their own.
        connection.execute(self._table.update().values(published_at=datetime.now(UTC)))
        entries = connection.execute(self._table.select()).all()
        self.releases = {one.release_id for one in entries}
        self._types: dict[str, dict[str, str]] = {one.name: json.loads(one.column_types) for one in entries}

    def _columns_of(self, name: str) -> set[str]:
        inspector = sa.inspect(self._connection)
        exists = inspector.has_table(name, self._schema)
        return {one["name"] for one in inspector.get_columns(name, self._schema)} if exists else set()

    def _is_ours(self, name: str) -> bool:
        """Somebody may have dropped it, and made one of their own."""
        return name in self._types and self._types[name].keys() <= self._columns_of(name)

    def is_taken(self, name: str) -> bool:
        return bool(self._columns_of(name)) and not self._is_ours(name)

    def make_room(self, target: sa.Table, types: dict[str, str]) -> None:
        """Leave an empty table with these columns."""
        if not self._is_ours(target.name):
            target.create(self._connection)
            return
        before = self._types[target.name]
        kept = {name for name in before if before[name] == types.get(name)}
        if not kept:  # No table can be left without a column.
            target.drop(self._connection)
            target.create(self._connection)
            return
        self._connection.execute(target.delete())
        for name in before.keys() - kept:
            self._change.drop_column(target.name, name, schema=self._schema)
        for one in target.columns:
            if one.name not in kept:
                column = sa.Column(one.name, one.type, comment=one.comment)
                self._change.add_column(target.name, column, schema=self._schema)

    def enter(self, name: str, types: dict[str, str], release_id: str, count: int) -> None:
        entry = {"name": name, "release_id": release_id, "row_count": count, "column_types": json.dumps(types)}
        statement = (
            self._table.update().where(self._table.c.name == name) if name in self._types else self._table.insert()
        )
        self._connection.execute(statement.values(**entry, published_at=datetime.now(UTC)))

    def drop_all_but(self, names: set[str]) -> None:
        """Those of models that the release no longer has would go stale."""
        for name in self._types.keys() - names:
            if self._is_ours(name):
                self._change.drop_table(name, schema=self._schema)
            self._connection.execute(self._table.delete().where(self._table.c.name == name))


def _foreign_release(store: Store, releases: set[str]) -> str | None:
    return next(
        (one for one in releases if not audit.entries_of(store, "build", "publish", "publish_begun", ref=one)), None
    )


def _target(table: Table, rows: duckdb.DuckDBPyRelation, metadata: sa.MetaData) -> sa.Table:
    def type_of(kind: Any) -> sa.types.TypeEngine[Any]:
        if kind.id != "decimal":
            return _TYPES.get(kind.id, sa.Text())
        return sa.Numeric(**dict(kind.children)).with_variant(_SqliteDecimal(), "sqlite")

    columns = (
        sa.Column(name, type_of(kind), comment=table.comments.get(name))
        for name, kind in zip(rows.columns, rows.types, strict=True)
    )
    return sa.Table(table.name, metadata, *columns, comment=table.description)


def _fill(connection: sa.Connection, target: sa.Table, rows: duckdb.DuckDBPyRelation) -> int:
    count = 0

    def batches() -> Iterator[pa.RecordBatch]:
        nonlocal count
        # A type that warehouses do not share goes as text, and PostgreSQL's text takes no NUL.
        text = "replace({0}::varchar, chr(0), '\ufffd') as {0}"
        cells = ((text if isinstance(one.type, sa.Text) else "{0}").format(identifier(one.name)) for one in target.c)
        for batch in rows.select(", ".join(cells)).to_arrow_reader(ROWS_AT_ONCE):
            count += len(batch)
            yield batch

    if connection.dialect.driver == "psycopg":
        _copy(connection, target, batches())
    else:
        for batch in filter(len, batches()):
            connection.execute(target.insert(), batch.to_pylist())
    return count


def _copy(connection: sa.Connection, target: sa.Table, batches: Iterator[pa.RecordBatch]) -> None:
    """Many times faster than inserts."""
    name = ".".join(identifier(part) for part in (target.schema, target.name) if part)
    statement = f"copy {name} ({', '.join(identifier(one.name) for one in target.c)}) from stdin (format csv)"
    with closing(connection.connection.cursor()) as cursor, cursor.copy(statement) as copy:
        for batch in batches:
            lines = pa.BufferOutputStream()
            pyarrow.csv.write_csv(batch, lines, pyarrow.csv.WriteOptions(include_header=False))
            copy.write(lines.getvalue().to_pybytes())
