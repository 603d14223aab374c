"""A database of the bank's, named by a SQLAlchemy URL. No message shows its password."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError

from probant.model.errors import InputError

_FORM = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, or sqlite:///FILE."
_SECRET_OPTION = re.compile("pass|pwd|secret|token|key|credential|odbc_connect", re.IGNORECASE)
_READ_ONLY_BY_STANDARD = ("postgresql", "mysql", "mariadb", "oracle")
_PATIENCE_S = 60  # For a lock that another session holds.
_Errors = tuple[type[Exception], ...]


class Warehouse:
    def __init__(self, address: str) -> None:
        # The rest of such a password would be taken for the host, then shown and looked up.
        if re.match(r"[^/]*//[^:/]*:[^@]*@.*@", address):
            raise InputError("The database's URL has an @ after the one that ends the password.", "Write it as %40.")
        try:
            url = make_url(address.strip())
        except (ArgumentError, ValueError):
            raise InputError("The database's URL cannot be read.", _FORM) from None
        if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
        self._url, self.kind = url, url.get_backend_name()
        options = url.normalized_query
        hidden = [url.password, *(one for name in options if _SECRET_OPTION.search(name) for one in options[name])]
        self._secrets = [form for one in hidden if one for form in (one, quote(one, safe=""))]
        if self.kind == "sqlite":
            if url.database in (None, "", ":memory:") or url.host:
                raise InputError("The SQLite URL names no file.", "Write it as sqlite:///FILE, with three slashes.")
            self._file = Path(str(url.database)).expanduser().resolve()
            self.place = str(self._file)
        else:
            port = f":{url.port}" if url.port else ""
            self.place = f"{self.kind}://{url.host or ''}{port}/{url.database or ''}"

    @contextmanager
    def reading(self, failure: str, next_step: str) -> Iterator[Connection]:
        """A transaction that cannot write, where the database has such a thing, and that is never committed."""
        if self.kind == "sqlite" and not self._file.is_file():
            raise InputError(f"{self.place} does not exist.", "Check the path. One from the root follows four slashes.")
        with self._connected("ro", failure, next_step) as connection:
            if self.kind in _READ_ONLY_BY_STANDARD:
                connection.exec_driver_sql("set transaction read only")
            yield connection

    @contextmanager
    def writing(self, failure: str, next_step: str, also: _Errors = ()) -> Iterator[Connection]:
        """One transaction, committed at the end of the block. The errors of `also` are told as the database's are."""
        with self._connected("rwc", failure, next_step, also) as connection, connection.begin():
            if self.kind == "postgresql":
                connection.exec_driver_sql(f"set local lock_timeout = '{_PATIENCE_S}s'")
            yield connection

    @contextmanager
    def _connected(self, mode: str, failure: str, next_step: str, also: _Errors = ()) -> Iterator[Connection]:
        try:
            engine = self._engine(mode)
            connection = engine.connect()
        except (ImportError, NoSuchModuleError) as error:
            is_ours = self._url.drivername == "postgresql+psycopg"
            raise InputError(
                f"No driver for {self._url.drivername} is installed: {self._cause(error)}.",
                "Install Probant with its `postgres` extra."
                if is_ours
                else "Install that database's SQLAlchemy driver beside Probant, and name it as in mysql+pymysql://.",
            ) from None
        except Exception as error:  # A driver raises what it likes at an option that it does not know.
            raise InputError(
                f"Cannot connect to {self.place}: {self._cause(error)}.",
                "Check the address, the user and the password, and that the database is up.",
            ) from None
        failures: _Errors = (SQLAlchemyError, engine.dialect.loaded_dbapi.Error, UnicodeError, *also)
        try:
            with connection:
                yield connection
        except failures as error:
            raise InputError(f"{failure}: {self._cause(error)}.", next_step) from None

    def _engine(self, mode: str) -> Engine:
        if self.kind != "sqlite":
            return create_engine(self._url, poolclass=NullPool, hide_parameters=True)

        def connect() -> sqlite3.Connection:
            return sqlite3.connect(f"{self._file.as_uri()}?mode={mode}", _PATIENCE_S, isolation_level=None, uri=True)

        engine = create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)
        # Left to itself, the driver would create tables outside the transaction.
        event.listen(engine, "begin", lambda one: one.exec_driver_sql("begin" if mode == "ro" else "begin immediate"))
        return engine

    def _cause(self, error: BaseException) -> str:
        """The driver's first line. The next ones quote the statement."""
        return self.without_secrets(str(getattr(error, "orig", None) or error)).strip().partition("\n")[0].rstrip(".")

    def without_secrets(self, text: str) -> str:
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text
