"""`probant publish`, on SQLite and on PostgreSQL."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal

import pytest
import sqlalchemy as sa
from click.testing import CliRunner
from tests import worked_book
from tests.databases import bank, postgres_url
from tests.own_models import add_own_models
from tests.serving import command

from probant.book.release.release import Release
from probant.cli.main import main
from probant.store import audit
from probant.store.database import Store
from probant.store.warehouse import Warehouse
from probant.workflows.warehouse_copy import publish

__all__ = ["bank", "postgres_url"]

OURS = {"exposures", "rejected_rows", "duplicate_rows", "counterparties", "reporting_dates", "probant_tables"}
KILLED = """
import itertools, os
from probant.workflows import warehouse_copy
fill, calls = warehouse_copy._fill, itertools.count()
warehouse_copy._fill = lambda *given: os.kill(os.getpid(), 9) if next(calls) == 3 else fill(*given)
"""
postgres_only = pytest.mark.parametrize("bank", ["postgresql"], indirect=True)


@pytest.fixture
def workspace(built_once):
    return built_once("worked", worked_book.make)


def run(workspace, *arguments, status=0):
    result = CliRunner().invoke(main, ["publish", "--home", str(workspace.home), *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    assert "s3cr" not in result.output
    return result.output


def contents(bank):
    names = sa.inspect(bank.engine).get_table_names()
    return {name: sorted(map(repr, bank.run(f'select * from "{name}"'))) for name in names}


def test_the_tables_hold_the_release_once_and_keep_the_banks_views(workspace, bank):
    run(workspace, "--to", bank.url)
    bank.run("create view totals as select reporting_date, sum(exposure) as total from exposures group by 1")
    run(workspace, "--to", bank.url)
    books = Release.open(workspace).manifest.books
    assert [(str(day), total) for day, total in bank.run("select * from totals order by 1")] == [
        (str(day), entry.total) for day, entry in books.items()
    ]
    assert bank.run("select line, reasons from rejected_rows where file = 'cover.csv'") == [(5, "invalid_date")]
    assert set(contents(bank)) == OURS
    assert not any(b"s3cr" in path.read_bytes() for path in workspace.home.rglob("*") if path.is_file())


def test_the_banks_models_come_change_and_go_with_their_values_whole(workspace, bank):
    odd = """select 'a,"b"\n\\.' as name, '' as empty, null::varchar as blank, [1, 2] as list,
        1234567890123456.78::decimal(38, 2) as large"""
    add_own_models(workspace, watchlist=odd)
    run(workspace, "--to", bank.url)
    ((*texts, large),) = bank.run("select * from watchlist")
    assert (texts, Decimal(large)) == (['a,"b"\n\\.', "", None, "[1, 2]"], Decimal("1234567890123456.78"))
    add_own_models(workspace, watchlist="select 'Oak' as name, 3 as empty")
    run(workspace, "--to", bank.url)
    assert bank.run("select * from watchlist") == [("Oak", 3)]
    add_own_models(workspace)
    run(workspace, "--to", bank.url)
    assert set(contents(bank)) == OURS


def test_a_table_of_the_banks_is_never_replaced(workspace, bank):
    bank.run("create table counterparties (name text)", "insert into counterparties values ('Theirs')")
    assert "counterparties that Probant did not publish" in run(workspace, "--to", bank.url, "--replace", status=2)
    assert contents(bank) == {"counterparties": ["('Theirs',)"]}


def test_a_publish_is_on_the_record_only_once_committed(workspace, bank):
    def refuse(connection):
        if connection.engine.url.get_backend_name() == bank.kind and sa.inspect(connection).has_table("exposures"):
            raise sa.exc.SQLAlchemyError("no commit")

    def recorded():
        with closing(Store(workspace)) as store:
            return [one.kind for one in audit.entries_of(store, "publish_begun", "publish")]

    sa.event.listen(sa.Engine, "commit", refuse)
    try:
        assert "no commit" in run(workspace, "--to", bank.url, status=2)
    finally:
        sa.event.remove(sa.Engine, "commit", refuse)
    assert recorded() == ["publish_begun"]
    run(workspace, "--to", bank.url)
    assert recorded() == ["publish_begun", "publish_begun", "publish"]


def test_another_workspaces_tables_are_replaced_only_on_demand(workspace, demo_copy, bank):
    run(workspace, "--to", bank.url)
    assert "another workspace" in run(demo_copy, "--to", bank.url, status=2)
    run(demo_copy, "--to", bank.url, "--replace")
    assert bank.run("select distinct release_id from probant_tables") == [(Release.open(demo_copy).id,)]


def test_a_kill_or_a_full_disk_halfway_changes_nothing(workspace, demo_copy, bank):
    run(workspace, "--to", bank.url)
    before, line = contents(bank), ["publish", "--home", demo_copy.home, "--to", bank.url, "--replace"]
    assert subprocess.run(command(*line, prelude=KILLED), capture_output=True).returncode == -signal.SIGKILL
    assert contents(bank) == before
    cramped = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))"
    if bank.kind == "postgresql":  # The server's disk is not ours to fill, so a trigger gives its error.
        cramped = ""
        bank.run(
            "create function fail() returns trigger language plpgsql as 'begin raise disk_full; end'",
            "create trigger fail before insert on counterparties execute function fail()",
        )
    full = subprocess.run(command(*line, prelude=cramped), capture_output=True, text=True)
    assert (full.returncode, "Nothing there has changed" in full.stderr) == (2, True), full.stderr
    assert contents(bank) == before


@postgres_only
def test_readers_see_the_old_rows_until_the_end_and_two_publishes_take_turns(workspace, bank):
    def copy(progress=lambda _: None):
        return publish(Release.open(workspace), Warehouse(bank.url), user="tests", schema="Risk", progress=progress)

    bank.run('create schema "Risk"')
    count, seen = copy()["exposures"], []
    with ThreadPoolExecutor() as pool:
        rival = pool.submit(copy)
        copy(lambda _: seen.extend(bank.run('select count(*) from "Risk".exposures')))
        rival.result()
    assert {*seen, *bank.run('select count(*) from "Risk".exposures')} == {(count,)}
    columns = {one["name"]: one for one in sa.inspect(bank.engine).get_columns("exposures", "Risk")}
    assert (columns["exposure"]["type"].scale, all(one["comment"] for one in columns.values())) == (2, True)


@postgres_only
def test_bad_input_is_named_without_the_password(workspace, bank, tmp_path):
    assert '"absent" does not exist' in run(workspace, "--to", bank.url, "--schema", "absent", status=2)
    assert "Cannot connect" in run(workspace, "--to", f"postgresql://ana:s3cr@/risk?host={tmp_path}", status=2)
    assert "follows --to" in run(workspace, bank.url, status=2)
    next(workspace.releases.glob("books/*/fct_rows/*")).write_bytes(b"")
    assert "damaged" in run(workspace, "--to", bank.url, status=1)
    assert contents(bank) == {}
