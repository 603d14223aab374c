"""Connecting to SQLite and to PostgreSQL."""

from functools import partial
from pathlib import Path

from sqlalchemy import Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from probant.model.errors import InputError
from probant.store.sqlite_file import connect_sqlite
from probant.store.workspace import Workspace

_POOL = {"pool_size": 4, "max_overflow": 28, "pool_use_lifo": True}
_EXAMPLE = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, or unset it to keep the state in the workspace."


def sqlite_engine(file: Path, workspace: Workspace) -> Engine:
    file.parent.mkdir(parents=True, exist_ok=True)
    connect = partial(connect_sqlite, file, workspace)
    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True, **_POOL)


def postgres_engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError("DATABASE_URL cannot be read.", _EXAMPLE) from None
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(f"DATABASE_URL names {url.get_backend_name()}, not PostgreSQL.", _EXAMPLE)
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    try:
        return create_engine(url, pool_pre_ping=True, hide_parameters=True, isolation_level="READ COMMITTED", **_POOL)
    except ImportError:
        raise InputError(
            "DATABASE_URL is set, but the PostgreSQL driver is not installed.",
            "Install Probant with its `postgres` extra, or unset DATABASE_URL.",
        ) from None
