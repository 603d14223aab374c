"""Connecting to a workspace's SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from probant.store.workspace import Workspace

_PATIENCE_S = 30


def connect_sqlite(file: Path, workspace: Workspace) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=_PATIENCE_S, isolation_level=None, check_same_thread=False)
    # Damaged text must reach the audit check, not stop it.
    connection.text_factory = lambda stored: stored.decode("utf-8", "replace")
    connection.execute("pragma synchronous = full")
    connection.execute("pragma foreign_keys = on")
    if connection.execute("pragma journal_mode").fetchone()[0] != "wal":
        # SQLite fails at once, without waiting, when two processes switch together.
        with workspace.lock("store"), closing(connection.execute("pragma journal_mode = wal")):
            pass
    return connection
