"""The database that holds a workspace's state: an SQLite file in it, or PostgreSQL through `DATABASE_URL`.

Importing SQLAlchemy takes a sixth of a cold `ask`, so it waits for the first `read` or `write`.
"""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from probant.model.errors import InputError, ProbantError
from probant.store.sqlite_file import connect_sqlite
from probant.store.workspace import Workspace

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

Transaction: TypeAlias = "Connection | sqlite3.Connection"
MIGRATIONS = Path(__file__).with_name("migrations")
_WRITERS_LOCK = 0x70726F62616E74  # "probant", as the key of a PostgreSQL advisory lock.
_migrating = threading.Lock()  # Alembic keeps its context in module globals.


class StoreError(ProbantError):
    """The database cannot be reached, read or written."""

    http_status = 503


class Store:
    """Opens on first use, and may be shared between threads. `url` stands in for DATABASE_URL."""

    def __init__(self, workspace: Workspace, url: str | None = None) -> None:
        self.workspace = workspace
        self.file = workspace.home / "state.sqlite"
        self._url = os.environ.get("DATABASE_URL", "").strip() if url is None else url
        self._engine: Engine | None = None
        self._driver: sqlite3.Connection | None = None
        self._opening, self._driving = threading.Lock(), threading.Lock()
        # Threads queue here, which wakes them sooner than SQLite's own polling.
        self._writing = threading.Lock()

    @property
    def is_postgres(self) -> bool:
        return bool(self._url)

    @property
    def exists(self) -> bool:
        """Whether there can be anything to read. Asking creates nothing."""
        return bool(self._url) or self.file.exists()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A transaction that sees one moment's state, and never waits for a writer."""
        with self._explaining_failures(), self._open().begin() as connection:
            connection.exec_driver_sql("set transaction isolation level repeatable read" if self._url else "begin")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """The only writing transaction, across threads, processes and servers. It is on disk when the block ends."""
        with self._explaining_failures(), self._writing, self._alone(self._open()) as connection:
            yield connection

    @contextmanager
    def plain(self, *, to_write: bool = False) -> Iterator[Transaction]:
        """`read` or `write`, for `run` alone. Until one of those is called, SQLite's own driver will do."""
        if not (self._url or self._engine) and self.file.exists():
            try:
                with self._driving:
                    driver = self._driver = self._driver or connect_sqlite(self.file, self.workspace)
                    if _is_current(driver):
                        with driver:
                            driver.execute("begin immediate" if to_write else "begin")
                            yield driver
                        return
            except sqlite3.Error as error:
                raise self._unusable(error) from error
        with self.write() if to_write else self.read() as connection:
            yield connection

    def close(self) -> None:
        with self._opening, self._driving:
            if self._driver is not None:
                self._driver.close()
                self._driver = None
            if self._engine is not None:
                self._engine.dispose()
                self._engine = None

    def _open(self) -> Engine:
        from probant.store.engines import postgres_engine, sqlite_engine

        with self._opening:
            if self._engine is None:
                engine = postgres_engine(self._url) if self._url else sqlite_engine(self.file, self.workspace)
                try:
                    self._bring_up_to_date(engine)
                except BaseException:
                    engine.dispose()
                    raise
                self._engine = engine
            return self._engine

    @contextmanager
    def _alone(self, engine: Engine) -> Iterator[Connection]:
        with engine.begin() as connection:
            lock = f"select pg_advisory_xact_lock({_WRITERS_LOCK})" if self._url else "begin immediate"
            connection.exec_driver_sql(lock)
            yield connection

    def _bring_up_to_date(self, engine: Engine) -> None:
        with engine.connect() as connection:
            stored = _stored_version(connection)
        known = known_versions()
        if stored is not None and stored not in known:
            raise InputError(
                f"{self._name} was written by a later Probant: its version is {stored}, and ours {known[-1]}.",
                "Upgrade Probant to open it.",
            )
        if stored != known[-1]:
            with _migrating, self._alone(engine) as connection:
                _migrate(connection)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        from sqlalchemy.exc import DBAPIError, IntegrityError

        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            raise self._unusable(error.orig) from error

    def _unusable(self, error: BaseException | None) -> StoreError:
        cause = str(error).strip().partition("\n")[0]
        check = "that it runs, and DATABASE_URL" if self._url else "its rights and free space, or restore a backup"
        return StoreError(f"{self._name} cannot be used: {cause}.", f"Check {check}.")

    @property
    def _name(self) -> str:
        return "The PostgreSQL database" if self._url else str(self.file)


def run(connection: Transaction, statement: str, values: Mapping[str, Any]) -> Iterable[Any]:
    """SQL that both databases take, with `:name` for each value."""
    if isinstance(connection, sqlite3.Connection):
        return connection.execute(statement, values)
    from sqlalchemy import text

    return connection.execute(text(statement), values)


@cache
def known_versions() -> list[str]:
    """Oldest first. A migration's file starts with its revision, so that Alembic need not be imported to list them."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _is_current(driver: sqlite3.Connection) -> bool:
    with suppress(sqlite3.OperationalError):  # It has no tables yet.
        return driver.execute("select version_num from probant_version").fetchall() == [(known_versions()[-1],)]
    return False


def _stored_version(connection: Connection) -> str | None:
    from sqlalchemy import inspect

    if not inspect(connection).has_table("probant_version"):
        return None
    return connection.exec_driver_sql("select version_num from probant_version").scalar()


def _migrate(connection: Connection) -> None:
    """Alembic reads the version again, so whoever waited for the lock finds nothing left to do."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
