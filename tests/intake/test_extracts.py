"""`probant load --from`, on SQLite and on PostgreSQL."""

import json
import signal
import subprocess
import sys
import tracemalloc
from decimal import Decimal
from urllib.parse import quote

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.databases import PASSWORD, bank, postgres_url
from tests.serving import command

from probant.cli.main import main
from probant.intake import extracts

__all__ = ["bank", "postgres_url"]

GIVEN = ("--currency", "EUR", "--date", "2026-03-31")
COUNTING = "with recursive n(i) as (select 1 union all select i + 1 from n where i < {rows}) "
MANY = COUNTING + "select i as exposure_id, 'Client ' || i as counterparty, {amount} as amount from n"
IN_URL = quote(PASSWORD, safe="")


def load(desk, *arguments, status=0):
    result = CliRunner().invoke(main, ["load", "--home", str(desk.workspace.home), *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    assert "s3cr" not in result.output
    return result.output


def files_of(desk):
    return {path: path.read_bytes() for path in desk.workspace.home.rglob("*") if path.is_file()}


@pytest.fixture
def loans(bank):
    bank.run(
        'create table "Loan book" (exposure_id bigint, counterparty text, amount numeric(18, 3), maturity_date date)',
        """insert into "Loan book" values
            (9007199254740993, 'Chêne, "SA"', 1.234, '2030-02-01'), (2, 'Elm', -1500, null), (3, null, null, null)""",
    )
    return bank


def test_a_table_lands_as_a_file_would_and_leaves_no_password(desk, loans):
    load(desk, "--from", loans.url, "--table", "Loan book", *GIVEN)
    assert desk.select("line, exposure_id, counterparty") == [
        (1, "9007199254740993", 'Chêne, "SA"'),
        (2, "2", "Elm"),
        (3, "3", None),
    ]
    assert desk.amounts()[:2] == [Decimal("1.234"), -1500]  # A typed number is never taken for thousands.
    (kept,) = desk.workspace.deliveries.glob("*/original-*")
    assert pq.read_metadata(kept).metadata[b"table"] == b"Loan book"
    assert [path for path, content in files_of(desk).items() if b"s3cr" in content] == []


def test_the_same_rows_change_nothing_and_new_ones_replace_them(desk, loans, monkeypatch):
    def outcome():
        return json.loads(load(desk, "--table", "Loan book", "--json", *GIVEN))["deliveries"][0]["outcome"]

    monkeypatch.setenv("PROBANT_FROM", loans.url)
    assert [outcome(), outcome()] == ["new", "unchanged"]
    loans.run('update "Loan book" set amount = -1600 where exposure_id = 2')
    assert outcome() == "replaces"


def test_a_query_runs_as_typed_and_may_give_any_kind(desk, loans):
    query = """-- March
        select counterparty as name, 'a:b 5%' as aliases from "Loan book" where counterparty like 'E%';"""
    load(desk, "--from", loans.url, "--query", query, "--kind", "counterparties")
    assert (desk.last.kind, desk.last.rows) == ("counterparties", 1)


def test_a_dry_run_makes_nothing(desk, loans):
    assert "3" in load(desk, "--from", loans.url, "--table", "Loan book", "--dry-run", *GIVEN)
    assert not desk.workspace.home.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--table", "loan_book"], "Did you mean Loan book?"),
        (["--table", 'Loan book; drop table "Loan book"'], "has no table or view"),
        (["--table", "nowhere.loans"], "nowhere"),
        (["--query", 'select nothing_such from "Loan book"'], "nothing_such"),
        (["--query", 'select * from "Loan book" where 1 = 0'], "No row came"),
        (["--query", 'delete from "Loan book"'], "is not a SELECT"),
        (["--query", 'with one as (select 1) delete from "Loan book" returning *'], "Nothing was loaded"),
        (["--query", 'select 1; commit; delete from "Loan book"; commit'], "Nothing was loaded"),
        ([], "either --table or --query"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(desk, loans, arguments, cause):
    assert cause in load(desk, "--from", loans.url, *arguments, *GIVEN, status=2)
    assert not desk.workspace.home.exists()
    assert loans.run('select count(*) from "Loan book"') == [(3,)]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (f"postgresql://ana:{IN_URL}@/risk?host=FOLDER", "Cannot connect to postgresql:///risk"),
        (f"postgresql://ana@/risk?host=FOLDER&password={IN_URL}&no_such_option=1", "no_such_option"),
        ("postgresql://ana:s3cr@s3cr@/risk?host=FOLDER", "%40"),
        ("postgresql://ana:s3cr/risk?host=FOLDER", "cannot be read"),
        (f"nosuchbase://ana:{IN_URL}@/risk", "No driver for nosuchbase"),
        ("sqlite:///FOLDER/absent.db", "does not exist"),
        ("sqlite://", "names no file"),
    ],
)
def test_a_bad_url_is_named_without_its_password(desk, url, cause):
    assert cause in load(desk, "--from", url.replace("FOLDER", str(desk.folder)), "--table", "loans", status=2)
    assert list(desk.folder.iterdir()) == []


def test_a_missing_driver_names_its_extra_and_a_url_is_no_file(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    url = f"postgresql://ana:{IN_URL}@/risk?host={desk.folder}"
    assert "`postgres` extra" in load(desk, "--from", url, "--table", "loans", status=2)
    assert "follows --from" in load(desk, url, status=2)


def test_a_query_that_fails_halfway_changes_nothing(desk, loans):
    load(desk, "--from", loans.url, "--table", "Loan book", *GIVEN)
    before = files_of(desk)
    overflow = "case when i < 25000 then i else abs(i - i - 9223372036854775807 - 1) end"
    told = load(desk, "--from", loans.url, "--query", MANY.format(rows=30_000, amount=overflow), *GIVEN, status=2)
    assert "Nothing was loaded" in told and ("overflow" in told or "out of range" in told)
    assert files_of(desk) == before


NUMBERS = st.integers() | st.floats() | st.integers(-(10**7), 10**7).map(lambda number: number / 1000)
KINDS = [NUMBERS, st.integers(), st.decimals(), st.dates(), st.datetimes(), NUMBERS | st.text() | st.binary()]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.one_of([st.lists(st.none() | kind, max_size=4) for kind in KINDS]))
def test_the_short_cuts_write_each_value_as_the_long_way_does(values):
    assert extracts._as_texts(values).to_pylist() == [extracts._as_text(value) for value in values]


KILLED = """
import itertools, os, pyarrow.parquet as pq
write, calls = pq.ParquetWriter.write_batch, itertools.count()
pq.ParquetWriter.write_batch = lambda *given: os.kill(os.getpid(), 9) if next(calls) else write(*given)
"""
CRAMPED = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"


def test_a_kill_or_a_full_disk_halfway_changes_nothing(desk, loans):
    load(desk, "--from", loans.url, "--table", "Loan book", *GIVEN)
    before = files_of(desk)
    line = ["load", "--home", desk.workspace.home, "--from", loans.url, "--query", MANY.format(rows=30_000, amount="i")]
    assert subprocess.run(command(*line, *GIVEN, prelude=KILLED)).returncode == -signal.SIGKILL
    assert before.items() < files_of(desk).items()  # Its draft stays until the next load.
    full = subprocess.run(command(*line, *GIVEN, prelude=CRAMPED), capture_output=True, text=True)
    assert (full.returncode, "free space" in full.stderr, "Traceback" in full.stderr) == (2, True, False), full.stderr
    assert files_of(desk) == before


def test_memory_does_not_grow_with_the_rows(desk, loans, monkeypatch):
    def peak(rows):
        tracemalloc.start()
        try:
            with extracts.extracting(desk.workspace, loans.url, None, MANY.format(rows=rows, amount="i"), True, print):
                return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    monkeypatch.setattr(extracts, "ROWS_AT_ONCE", 500)
    small, large = peak(2_000), peak(20_000)
    assert large < 2 * small


@pytest.mark.parametrize("bank", ["postgresql"], indirect=True)
def test_postgresql_is_read_through_a_cursor_that_cannot_write(desk, bank):
    """Without one, the driver would hold every row, where Python's count of memory does not see them."""
    state = "select count(*) as cursors, current_setting('transaction_read_only') as locked from pg_cursors"
    with extracts.extracting(desk.workspace, bank.url, None, state, True, print) as path:
        assert pq.read_table(path).to_pylist() == [{"cursors": "1", "locked": "on"}]


@pytest.mark.parametrize("bank", ["postgresql"], indirect=True)
def test_the_dollar_sign_of_postgresqls_money_is_never_taken_for_a_currency(desk, bank):
    query = "select 'Oak' as counterparty, 12.5::money as amount"
    assert "amount::numeric" in load(desk, "--from", bank.url, "--query", query, "--date", "2026-03-31", status=2)
