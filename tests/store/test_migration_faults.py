"""A migration of the state is killed, or starved of disk. The old state stays whole, and the next command migrates."""

import os
import signal
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from tests.formats.test_formats import restored
from tests.test_faults import CRAMPED, DYING, NEVER, finish, start

from probant.store import audit
from probant.store.database import MIGRATIONS, Store, known_versions
from probant.store.engines import postgres_engine, sqlite_engine
from probant.store.verification import verify

RELEASED = "0006"
# Dies once every table is changed, just before the last version is written.
DYING_LAST = """
import os, signal, sys
import sqlalchemy as sa
from probant.cli.main import main
last = sys.argv.pop(1)
@sa.event.listens_for(sa.Engine, "before_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith("UPDATE probant_version") and last in statement:
        os.killpg(0, signal.SIGKILL)
main()
"""


def layout(engine):
    with engine.connect() as connection:
        tables = sa.inspect(connection).get_multi_columns()
        version = connection.exec_driver_sql("select version_num from probant_version").scalar()
    return version, {name: [one["name"] for one in columns] for name, columns in tables.items()}


@pytest.mark.filterwarnings("ignore:Did not recognize type")
def test_a_killed_migration_changes_nothing_and_two_commands_then_make_it_once(store, monkeypatch):
    monkeypatch.setenv("PROBANT_HOME", str(store.workspace.home))
    url = os.environ.get("DATABASE_URL")
    engine = postgres_engine(url) if url else sqlite_engine(store.file, store.workspace)
    store.workspace.deliveries.mkdir(parents=True)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, RELEASED)
        audit.append(connection, "load", "ana", {"rows": 1})
    before = layout(engine)

    assert finish(start(DYING_LAST, known_versions()[-1], "audit", "verify")) == -signal.SIGKILL
    assert layout(engine) == before
    assert [finish(one) for one in [start(DYING, NEVER, "audit", "verify") for _ in range(2)]] == [0, 0]
    assert layout(engine)[0] == known_versions()[-1]
    with store.read() as connection:
        assert [one.actor for one in audit.find(connection, "load")] == ["ana"]
    engine.dispose()


@pytest.mark.parametrize("room", [1000, 33_000])  # Too little for the journal's index, then for the journal.
def test_a_migration_on_a_full_disk_is_a_clear_error_that_changes_nothing(tmp_path, monkeypatch, room):
    workspace = restored("workspace-1-month-end", tmp_path).workspace
    monkeypatch.setenv("PROBANT_HOME", str(workspace.home))
    with closing(sqlite3.connect(workspace.home / "state.sqlite", isolation_level=None)) as held:
        held.execute("pragma journal_mode = wal")
        if room > 1000:  # A journal that is nearly as long as a file may be.
            for number in range(7):
                held.execute(f"pragma user_version = {number + 1}")
        before = list(held.iterdump())
        if room == 1000:
            held.close()
        cramped = start(CRAMPED, room, "audit", "verify")
        told = cramped.communicate(timeout=300)[1]
    assert ("free space" in told, "Traceback" in told, bool(cramped.returncode)) == (True, False, True), told
    with closing(sqlite3.connect(workspace.home / "state.sqlite")) as after:
        assert list(after.iterdump()) == before
    with closing(Store(workspace)) as store:
        verify(store)
