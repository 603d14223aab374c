import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from datetime import date
from pathlib import Path

import duckdb
import pytest
from tests import worked_book

from probant.book.build.own.init import init_project
from probant.book.build.own.own_code import OwnCode
from probant.book.build.own.places import place_of
from probant.book.build.run import build, pending_dates
from probant.book.release.registry import current_id
from probant.model.errors import CheckFailedError
from probant.model.plan import Plan
from probant.service import Service
from probant.store.workspace import Workspace
from probant.web.app import create_app
from probant.web.gate import CALLER, LOCAL_CALLER
from probant.workflows.stewardship.review import review_queue
from probant.workflows.stewardship.status import read_status
from probant.workflows.upkeep.backup import back_up

BOOK = """exposure_id,counterparty,amount,maturity_date,desk
A1,Oak,100,2026-01-31,north
A2,Oak,50,2030-01-31,north
A3,Elm,7,2030-01-31,south"""
# It would list every row if it saw two dates at once.
REPEATED = """select source, row_id, 'twice' as reason from {{ ref('rows_to_check') }}
qualify count(*) over (partition by deal) > 1"""


def load(workspace, day):
    text = f"{BOOK}\nB{day},Ash,{day},,"
    worked_book.load(workspace, f"{day}.csv", text, date=date(2026, 5, day), currency="EUR", source="loans")


def edit(workspace, name, old, new):
    path = workspace.own_project / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def make(workspace):
    workspace.policy_file.write_text('today = 2026-05-21\nconfidence_floor = 0.1\n[fields.desk]\ntype = "category"')
    for day in (1, 2):
        load(workspace, day)
    init_project(workspace)
    edit(workspace, "dbt_project.yml", "cancelled_deal: off", "cancelled_deal: reject\n    repeated: reject")
    edit(workspace, "dbt_project.yml", "matured_deal: off", "matured_deal: flag")
    edit(workspace, "seeds/cancellations.csv", "ticket\n", "ticket\nloans,A3,T1\n")
    (workspace.own_project / "models/rules/repeated.sql").write_text(REPEATED)
    build(workspace, user="tests")


@pytest.fixture
def workspace(built_once):
    return built_once("own", make)


def total(service):
    return service.query(Plan.model_validate({"intent": "portfolio_total"}), user="tests")


def dbt(workspace, *arguments):
    command = [Path(sys.executable).with_name("dbt"), *arguments]
    environment = os.environ | {"PROBANT_HOME": "another"}
    done = subprocess.run(command, cwd=workspace.own_project, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout


def test_rules_reject_and_flag_with_ranges_and_reach_the_queue(workspace):
    service = Service(workspace)
    assert worked_book.ends(total(service).figures[0]) == (152, 52, 159)
    assert [(item.kind, item.findings) for item in review_queue(service).items] == [
        ("doubtful", ["matured_deal: matured on 2026-01-31"]),
        ("rejected", ["cancelled_deal: cancelled under ticket T1"]),
    ]


def test_the_release_has_their_results_and_their_code(workspace):
    own = Service(workspace).release().manifest.own
    results = duckdb.read_parquet(str(own.path_of(workspace.releases, "sector_mix")))
    assert results.select("day(reporting_date), exposure").order("all").fetchall() == [(1, 151), (2, 152)]
    with zipfile.ZipFile(own.code_in(workspace.releases)) as code:
        assert code.read("models/rules/repeated.sql").decode() == REPEATED
        assert not [name for name in code.namelist() if name.startswith(("profiles", "dbt_packages"))]
    before = current_id(workspace)
    assert build(workspace, user="tests").id == before
    assert own.damaged_files(workspace.releases) == []


def test_only_an_edit_that_may_bear_on_a_rule_cleans_the_dates_again(workspace):
    service = Service(workspace)
    answer = total(service)
    edit(workspace, "models/sector_mix.sql", "as deals", "as deals, max(exposure) as most")
    assert (pending_dates(workspace), read_status(service).needs_build) == ([], True)
    edit(workspace, "seeds/cancellations.csv", "A3", "A2")
    assert len(pending_dates(workspace)) == 2
    assert service.replay(answer.id).matches


@pytest.mark.parametrize("place", ["dbt/models/rules/ended.csv", "elsewhere/ended.csv"])
def test_a_new_version_of_a_file_that_a_rule_reads_cleans_the_dates_again(tmp_path, place):
    workspace, path = Workspace(tmp_path), tmp_path / place
    init_project(workspace)
    named = place.removeprefix("dbt/") if place.startswith("dbt/") else path.with_name("*.csv")
    edit(workspace, "dbt_project.yml", "cancelled_deal: off", "cancelled_deal: reject")
    edit(workspace, "models/rules/cancelled_deal.sql", "{{ ref('cancellations') }}", f"read_csv('{named}')")
    path.parent.mkdir(exist_ok=True)
    digests = []
    for deals in ("", "loans,A3,T1\n"):
        path.write_text(f"source,deal,ticket\n{deals}")
        digests += [OwnCode.read(workspace).rules_digest, OwnCode.read(workspace).rules_digest]
    assert digests[0] == digests[1] != digests[2]


def test_with_no_rule_in_force_only_a_test_on_raw_rows_joins_the_cleaning(tmp_path):
    workspace = Workspace(tmp_path)
    init_project(workspace)
    assert not OwnCode.read(workspace).rules_digest
    (workspace.own_project / "tests/no_blanks.sql").write_text("from {{ ref('rows_to_check') }} where deal is null")
    assert OwnCode.read(workspace).rules_digest


def test_an_error_in_their_model_names_its_line_and_publishes_nothing(workspace):
    before = current_id(workspace)
    edit(workspace, "models/sector_mix.sql", "sum(exposure)", "sum(exposur)")
    with pytest.raises(CheckFailedError) as failure:
        build(workspace, user="tests")
    assert f"{workspace.own_project}/models/sector_mix.sql, line 6" in failure.value.cause
    assert current_id(workspace) == before


def test_their_failing_test_blocks_a_release(workspace):
    before = current_id(workspace)
    (workspace.own_project / "tests/no_oak.sql").write_text(
        "from {{ ref('fct_exposures') }} where counterparty = 'Oak'"
    )
    with pytest.raises(CheckFailedError, match=r"(?s)tests/no_oak\.sql.*Got 4 results"):
        build(workspace, user="tests")
    assert current_id(workspace) == before


def test_plain_dbt_follows_the_workspace_and_reads_no_stale_table(workspace, tmp_path):
    workspace = Workspace(shutil.move(workspace.home, tmp_path / "l'été [1] {a},b"))
    status, output = dbt(workspace, "run", "--select", "+dim_files")
    assert status == 0, output
    load(workspace, 3)
    (workspace.own_project / "models/files.sql").write_text("from {{ ref('dim_files') }}")
    status, output = dbt(workspace, "run", "--select", "files")
    assert status and "again, as it has changed" in output, output
    assert "The workspace has changed since dim_files was built" in output


def test_the_server_shows_the_docs_of_the_code_that_was_released(workspace):
    edit(workspace, "models/sector_mix.yml", "How many rows were kept.", "Not yet built.")
    client = create_app(Service(workspace)).test_client()
    client.environ_base["asgi.scope"] = {CALLER: LOCAL_CALLER}
    assert 'href="/dbt-docs"' in client.get("/method").text
    page = client.get("/dbt-docs")
    assert page.headers["Content-Security-Policy"].startswith("sandbox allow-scripts;")
    found = [text in page.text for text in ("How many rows were kept.", "committee_pack", '"desk"', "Not yet built.")]
    assert found == [True, True, True, False]


def test_init_again_keeps_their_files_and_a_backup_has_only_those(workspace, tmp_path):
    (workspace.own_project / "models/sector_mix.sql").unlink()
    (workspace.own_project / "dev.duckdb").touch()
    before = OwnCode.read(workspace).files
    assert not init_project(workspace)
    assert OwnCode.read(workspace).files == before
    back_up(workspace, tmp_path / "backup.tar")
    with tarfile.open(tmp_path / "backup.tar") as backup:
        assert {name[4:] for name in backup.getnames() if name.startswith("dbt/")} == {*before, "profiles.yml"}


@pytest.mark.parametrize(
    ("error", "line"),
    [
        ("Compilation Error in model a (models/a.sql)\n  unexpected '}'\n    line 3\n      from", 3),
        ("Model 'model.bank.a' (models/a.sql) depends on a node named 'fct_x' which was not found", 3),
        ('Error in model a (models/a.sql)\n  Parser Error: syntax error at or near ","\n  LINE 14:   b,, c\n', 2),
        ("Runtime Error in unit_test t (models/a.yml)\n  Parser Error\n  LINE 20:   b,, c\n", 2),
    ],
)
def test_the_line_of_an_error_is_that_of_the_file(tmp_path, error, line):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/a.yml").write_text("unit_tests:\n  - name: t\n")
    (tmp_path / "models/a.sql").write_text("select a,\n  b,, c\nfrom {{ ref('fct_x') }}\n")
    assert place_of(error, tmp_path) == f"models/a.sql, line {line}"
