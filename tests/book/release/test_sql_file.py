"""book.duckdb, as a client in another process sees it."""

import shutil
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest
from click.testing import CliRunner
from tests import worked_book
from tests.own_models import add_own_models

from probant.book.build.run import build
from probant.book.release.registry import current_id
from probant.book.release.release import Release
from probant.cli.main import main
from probant.service import Service

HOLDING = """
import duckdb, sys
book = duckdb.connect(sys.argv[1], read_only=True)
for _ in sys.stdin:
    print(*book.execute("select release_id, (select count(*) from exposures) from reporting_dates").fetchone())
"""


def probant(home, *arguments):
    result = CliRunner().invoke(main, ["--home", str(home), *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def select(home, query):
    with closing(duckdb.connect(home / "book.duckdb", read_only=True)) as book:
        return book.execute(query).fetchall()


@pytest.fixture
def workspace(built_once):
    return built_once("worked", worked_book.make)


def test_it_holds_each_row_once_and_describes_every_column(demo_copy):
    home, release = demo_copy.home, Release.open(demo_copy)
    probant(home, "releases", "list")
    totals = [(day, entry.total) for day, entry in release.manifest.books.items()]
    assert select(home, "select reporting_date, sum(exposure) from exposures group by 1 order by 1") == totals
    for table, fate in [("exposures", "kept"), ("rejected_rows", "rejected"), ("duplicate_rows", "duplicate")]:
        counted = select(home, f"select reporting_date, count(*) from {table} group by 1 order by 1")
        assert counted == select(home, f"select reporting_date, rows_{fate} from reporting_dates order by 1")
    asked = worked_book.query(
        Service(demo_copy), None, "counterparty_exposure", subjects=["Valdorne Holding SA"], level="group"
    ).figures[0]
    latest = "reporting_date = (select reporting_date from reporting_dates where is_latest)"
    assert select(home, f"select sum(exposure) from exposures where {latest} and group_name like 'Valdorne Hol%'") == [
        (asked.value,)
    ]
    columns = "select table_name, column_name from duckdb_columns() where not internal"
    assert select(home, f"{columns} and (coalesce(comment, '') = '' or comment like '%{{{{%')") == []
    types = "select typeof(pd)[:7], typeof(maturity_date), typeof(file) from rejected_rows limit 1"
    assert select(home, types) == [("DECIMAL", "DATE", "VARCHAR")]


def test_any_command_rewrites_it_after_a_move_and_only_then(workspace, tmp_path):
    probant(workspace.home, "releases", "list")
    before = select(workspace.home, "select count(*) from exposures")
    home = workspace.home.rename(tmp_path / "l'été [1] k=v")
    probant(home, "deliveries")
    written = (home / "book.duckdb").stat()
    assert select(home, "select count(*) from exposures") == before
    probant(home, "deliveries")
    assert (home / "book.duckdb").stat().st_mtime_ns == written.st_mtime_ns


def test_a_client_that_holds_it_blocks_neither_a_build_nor_a_rollback(workspace):
    def seen():
        print(file=client.stdin, flush=True)
        return client.stdout.readline()

    def shown():
        return select(workspace.home, "select distinct release_id from reporting_dates")

    probant(workspace.home, "releases", "list")
    old, line = current_id(workspace), [sys.executable, "-uc", HOLDING, workspace.home / "book.duckdb"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as client:
        first = seen()
        workspace.policy_file.write_text(worked_book.POLICY.replace("0.3", "0.2"))
        new = build(workspace, user="tests").id
        assert (new != old, shown(), seen(), first.split()[0]) == (True, [(new,)], first, old)
        probant(workspace.home, "releases", "rollback", old)
        assert shown() == [(old,)]


def test_the_banks_models_are_there_too(workspace):
    add_own_models(workspace, watchlist="select 'Oak' as name", Exposures="select 7 as mine")
    probant(workspace.home, "releases", "list")
    assert select(workspace.home, "from watchlist, own_exposures") == [("Oak", 7)]
    assert select(workspace.home, "select comment from duckdb_columns() where table_name = 'watchlist'") == [("Who's",)]


def test_it_goes_rather_than_show_another_workspaces_files(workspace, tmp_path):
    probant(workspace.home, "releases", "list")
    copy = shutil.copytree(workspace.home, tmp_path / "copy")
    next(copy.glob("releases/books/*/fct_rows/*")).unlink()
    probant(copy, "releases", "list")
    assert not (copy / "book.duckdb").exists()
