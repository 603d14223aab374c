"""Opening DuckDB, and naming files to it."""

import glob
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from probant.model.errors import InputError

FULL_DISK = re.compile("No space left|Disk quota exceeded|File too large")


def connect(file: Path | None = None, /, **settings: str | bool | int) -> duckdb.DuckDBPyConnection:
    """A database, in memory unless a file is named, that never fetches an extension."""
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(file or ":memory:", config={**offline, **settings})
    connection.execute("set enable_progress_bar = false")
    return connection


@contextmanager
def naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if not FULL_DISK.search(str(error)):
            raise
        raise InputError("The disk is full.", "Free some space and build again. The last release stands.") from None


def literal(text: str) -> str:
    """A quoted string, for the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def parquet(paths: Iterable[Path]) -> str:
    """SQL that reads these very files: DuckDB would take `[1]` in a path for a pattern, and `k=v` for a column."""
    names = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{names}], hive_partitioning = false, union_by_name = true)"
