import re
import shutil
from datetime import date

import pyarrow.parquet as pq
import pytest
from tests import worked_book

from probant.book.build import sources
from probant.book.build.compiled_sql import place_in
from probant.book.build.run import build, pending_dates
from probant.book.catalog import read_catalog
from probant.book.project import package_files
from probant.book.release.registry import current_id
from probant.book.release.release import Release
from probant.model.errors import CheckFailedError, InputError
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.stewardship.correcting import correct, withdraw
from probant.workflows.stewardship.decisions import Decision

LATEST = date(2026, 5, 20)


@pytest.fixture
def workspace(built_once):
    return built_once("worked", worked_book.make)


def load_latest(workspace):
    worked_book.load(workspace, "latest.csv", "counterparty,amount\nOak,1\nOka,2", date=LATEST, currency="EUR")


def marts(release):
    names = {name.partition("/")[0] for name in release.book().entry.files}
    return {
        (day, name): release.book(day).fetch(f"from {name} order by all") for day in release.dates for name in names
    }


def test_a_build_with_nothing_new_keeps_the_release(workspace):
    before = current_id(workspace)
    assert (pending_dates(workspace), build(workspace, user="tests").id) == ([], before)


def test_a_field_that_the_book_lacks_is_not_written_and_reads_as_blank(workspace):
    book = Release.open(workspace).book()
    files = sorted((workspace.releases / "books" / book.entry.folder / "fct_rows").iterdir())
    assert [("pd" in pq.read_schema(path).names, pq.read_metadata(path).num_rows > 0) for path in files[:2]] == [
        (True, False),
        (False, True),
    ]
    assert book.fetch("select distinct pd, typeof(pd) as type from fct_rows") == [
        {"pd": None, "type": "DECIMAL(18,12)"}
    ]


def test_an_edit_to_the_policy_reaches_only_the_dates_that_it_bears_on(workspace):
    workspace.policy_file.write_text(worked_book.POLICY.replace("1000 }", "1000, 2026-05-13 = 900 }"))
    assert pending_dates(workspace) == [date(2026, 5, 13)]
    assert Release.open(workspace).policy.limits.tier1_at(date(2026, 5, 13)) == 1000


def test_building_one_more_date_shares_the_others_and_equals_a_full_build(workspace, tmp_path):
    # Each of these characters means something to dbt or to DuckDB in a path.
    workspace = Workspace(shutil.copytree(workspace.home, tmp_path / "l'été [1] {a} k=v"))
    first = Release.open(workspace)
    load_latest(workspace)
    added = build(workspace, user="tests")
    assert all(added.manifest.books[day].folder == first.manifest.books[day].folder for day in first.dates)
    full = build(workspace, user="tests", full=True)
    assert full.manifest.books[LATEST].folder != added.manifest.books[LATEST].folder
    assert marts(added) == marts(full)


def test_a_decision_on_a_name_rebuilds_only_the_dates_that_hold_it(workspace):
    desk, first, day = Service(workspace), Release.open(workspace), worked_book.DAYS["lookalike"]
    decision = Decision.of(action="confirm", name="Birchwod", counterparty="Birchwood", reason="A slip")
    (made,) = correct(desk, {"": decision}, "ana").made
    assert pending_dates(workspace) == [day]
    decided = build(workspace, user="tests")
    assert [one for one in first.dates if decided.manifest.books[one].folder != first.manifest.books[one].folder] == [
        day
    ]
    assert marts(decided) == marts(build(workspace, user="tests", full=True)) != marts(first)
    withdraw(desk, made.id, "ana", "Another firm")
    assert pending_dates(workspace) == [day]
    assert marts(build(workspace, user="tests")) == marts(first)


def test_a_large_date_is_built_alone_to_the_same_result(workspace, monkeypatch):
    together, steps = marts(Release.open(workspace)), []
    monkeypatch.setattr("probant.book.build.inputs.ROWS_PER_RUN", 130)
    apart = build(workspace, user="tests", full=True, progress=steps.append)
    assert steps.count("Publishing") == 3  # The date of 130 rows, those before it, and those after.
    assert marts(apart) == together


def test_compiled_sql_gives_what_dbt_gives_until_a_data_test_fails(workspace, monkeypatch):
    log = workspace.home / "dbt.log"
    for day in (LATEST, date(2026, 5, 21)):
        worked_book.load(workspace, f"{day}.csv", f"counterparty,amount\nOak,{day.day}", date=day, currency="EUR")
        before = build(workspace, user="tests")
    assert "compiled earlier" in log.read_text()
    assert before.book().fetch("select max(exposure) as most from fct_exposures") == [{"most": 21}]

    # A limit cleans no row again, and matches no name. A damaged mart is not taken over.
    workspace.policy_file.write_text(worked_book.POLICY.replace("1000 }", "1000, 2026-05-21 = 40 }"))
    (workspace.releases / "books" / before.book().entry.folder / "fct_quality" / "0.parquet").write_bytes(b"gone")
    with monkeypatch.context() as patch:
        patch.setattr(sources, "party_sources", None)
        edited = marts(build(workspace, user="tests"))
    made = set(re.findall(r"START (\w+)", log.read_text()))
    assert made & {"fct_large_exposures", "int_duplicates"} == {"fct_large_exposures"}
    before = build(workspace, user="tests", full=True)
    assert "compiled earlier" not in log.read_text()
    assert marts(before) == edited

    parts_of = sources._parts_of
    monkeypatch.setattr(sources, "_parts_of", lambda *given: [(*one[:8], 9, *one[9:]) for one in parts_of(*given)])
    worked_book.load(workspace, "last.csv", "counterparty,amount\nOak,1", date=date(2026, 5, 19), currency="EUR")
    with pytest.raises(CheckFailedError, match="every_raw_row_ends_exactly_once"):
        build(workspace, user="tests")
    assert (current_id(workspace), list(workspace.home.glob("build-*"))) == (before.id, [])


def test_compiled_sql_is_kept_by_all_that_the_project_can_see(tmp_path, monkeypatch):
    unseen = re.compile(r"run_started_at|invocation_|modules\.|thread_id|\brandom\b|env_var\((?!['\"]\w+['\"][,)])")
    assert [name for name, path in package_files().items() if unseen.search(path.read_text("utf-8"))] == []
    before = place_in(tmp_path)
    monkeypatch.setenv("PROBANT_STORED_FORMAT", "1")
    assert place_in(tmp_path) != before
    monkeypatch.setenv("DBT_PROFILES_DIR", "mine")
    assert place_in(tmp_path) is None


def test_a_damaged_delivery_is_named(workspace):
    load_latest(workspace)
    (workspace.deliveries / read_catalog(workspace).deliveries[-1].id / "rows.parquet").write_bytes(b"gone")
    with pytest.raises(CheckFailedError, match=r"latest\.csv"):
        build(workspace, user="tests")


def test_a_damaged_release_does_not_open(workspace):
    release = Release.open(workspace)
    shutil.rmtree(workspace.releases / "books" / release.manifest.books[release.dates[-1]].folder / "fct_totals")
    with pytest.raises(CheckFailedError, match="fct_totals"):
        release.book()


def test_an_empty_workspace_says_what_to_do_and_stays_empty(tmp_path):
    with pytest.raises(InputError, match="probant load"):
        build(Workspace(tmp_path), user="tests")
    assert list(tmp_path.iterdir()) == []
