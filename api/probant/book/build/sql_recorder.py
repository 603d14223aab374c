"""A plugin of dbt-duckdb that leaves, in the run's folder, each statement that dbt sent and what it learnt from it.

It also lets dbt start while names are being matched: a statement that needs them waits for the end of stdin.
"""

import atexit
import re
import sys
import threading
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin

from probant.book.build.recording import FILE, LATE_SOURCES, SOURCE, STEPS_AT_ONCE, digest_of_answer, save

_NEEDLESS = re.compile(r"(/\*.*?\*/)?\s*(BEGIN$|COMMIT$|DESCRIBE )", re.IGNORECASE)
_STATEMENTS: list[list[Any]] = []
_READING, _RUNNING = threading.Lock(), threading.Semaphore(STEPS_AT_ONCE)


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        assert self.creds
        atexit.register(save, Path(FILE).resolve(), self.creds.config_options or {}, _STATEMENTS)

    def modify_cursor(self, cursor: Any) -> Any:
        return _Cursor(cursor)


class _Cursor:
    """It has no other way to read an answer, so dbt can learn nothing that is not recorded."""

    def __init__(self, cursor: Any) -> None:
        self._cursor, self.close, self.interrupt = cursor, cursor.close, cursor.interrupt
        self._last: list[Any] = []

    @property
    def description(self) -> Any:
        return self._cursor.description

    def execute(self, sql: str, parameters: Any = None) -> "_Cursor":
        if not LATE_SOURCES.isdisjoint(SOURCE.findall(sql)):
            with _READING:
                sys.stdin.read()
        with _RUNNING:
            self._cursor.execute(sql, parameters)
        self._last = [sql, parameters, None]
        # A contract that held is not checked again: the same SQL on the same sources gives the same columns.
        if not _NEEDLESS.match(sql):
            _STATEMENTS.append(self._last)
        return self

    def fetchall(self) -> Any:
        rows = self._cursor.fetchall()
        if [column[0] for column in self.description] != ["Count"]:  # Of the rows written: dbt only logs it.
            self._last[2] = digest_of_answer(self.description, rows)
        return rows
