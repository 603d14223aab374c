import html
import io
import re
import tomllib
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook
from tests.steward_book import probant
from tests.workflows.reporting.conftest import MANY, MARKUP

from probant.model.plan import Plan
from probant.service import Service
from probant.store.signoffs import all_signoffs
from probant.web.app import create_app
from probant.web.gate import CALLER, Caller
from probant.workflows import reporting
from probant.workflows.browsing.limits import limit_use


@pytest.fixture
def report(tmp_path):
    def write(service, *options):
        probant(service.workspace.home, "report", "--out", tmp_path / "packs", *options)
        (page,), (workbook,) = (list((tmp_path / "packs").glob(f"*.{ending}")) for ending in ("html", "xlsx"))
        return page.read_text("utf-8"), workbook.read_bytes()

    return write


def rows_of(workbook, sheet):
    header, *rows = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).get_sheet_by_name(sheet).to_python()[3:]
    return [dict(zip(header, row, strict=True)) for row in rows]


def own_limits(workbook):
    return [row for row in rows_of(workbook, "Limits") if row["Rule"] == "Counterparty limit"]


def test_lists_are_whole_and_steps_add_up(restated, report):
    page, workbook = report(restated)
    groups = {row["Group"]: row for row in rows_of(workbook, "C 28")}
    assert len(groups) == MANY + 4
    assert all(html.escape(name) in page for name in groups)
    orme = groups["Orme Holding"]
    assert [orme[title] for title in ("Gross", "Less collateral", "Net", "Limit")] == [1300, 50, 1250, 1000]
    assert (orme["Net, % of Tier 1"], orme["Verdict"]) == (0.3125, "Breach")
    members = {row["Counterparty"]: row["Net"] for row in rows_of(workbook, "C 29") if row["Net"]}
    assert members == {"Orme Bail": 650, "Orme Foncier": 600}
    assert [(row["Group"], row["Net: high"]) for row in rows_of(workbook, "Groups to watch")] == [
        ("Tilleul SA", "unbounded")
    ]
    assert [(row["Line"], row["Verdict"]) for row in own_limits(workbook)] == [
        ("Saule Mills", "Breach"),
        ("Tilleul SA", "Undetermined"),
        (MARKUP, "Near limit"),
        ("Orme Bail", "Within"),  # One of the three most used.
    ]


def test_the_pack_agrees_with_answers(demo_workspace, report):
    service = Service(demo_workspace)
    page, workbook = report(service)
    matrix = re.search(r"against the date before · Exposure</h3>.*?<tbody>(.*?)</tbody>", page, re.DOTALL)[1]
    drawn = [re.findall(r'<td class="\w+">([^<]*)', line) for line in matrix.split("<tr>")[1:]]
    places = [line[0] for line in drawn]
    for before, now, value, *_ in (list(row.values()) for row in rows_of(workbook, "Stage moves")):
        assert drawn[places.index(before)][1 + places.index(now)].strip() == f"{value:,.2f}"
    groups, members = rows_of(workbook, "C 28, net"), rows_of(workbook, "C 29, net")
    assert [(row["Group"], row["Before mitigation"], row["Net"]) for row in groups] == [
        (one.subject, float(one.value), float(one.net))
        for one in service.preview(Plan(intent="large_exposures")).figures
    ]
    for group in {row["Group"] for row in members}:
        net = sum(row["Net"] for row in members if row["Group"] == group)
        assert net == pytest.approx(next(row["Net"] for row in groups if row["Group"] == group), abs=0.01)
    first, *steps, last = rows_of(workbook, "Bridge")
    assert first["Exposure"] + sum(row["Difference"] for row in steps) == pytest.approx(last["Exposure"], abs=0.01)
    moved = sum(row["Difference"] for row in rows_of(workbook, "Moves"))
    assert moved == pytest.approx(last["Difference"], abs=0.01)


def test_names_stay_text_and_the_page_stands_alone(restated, report):
    page, workbook = report(restated)
    assert not re.search(r"<img|<script|url\(|https?://", page)
    with zipfile.ZipFile(io.BytesIO(workbook)) as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist())
    assert "=1+1" in [row["Group"] for row in rows_of(workbook, "C 28")]


def test_it_names_its_corrections_and_a_head_that_verifies(restated, report):
    page, workbook = report(restated)
    assert [(row["Correction"], row["By"], row["Approved by"]) for row in rows_of(workbook, "Corrections")] == [
        ("2026-03-31.csv, line 2: amount set to 1050", "ana", "bea")
    ]
    assert "1 correction or withdrawal awaits a second person" in page
    probant(restated.workspace.home, "audit", "verify", "--head", re.search(r"\d+:[0-9a-f]{64}", page)[0])


def test_a_restatement_is_shown_from_either_side(restated, report):
    page, _ = report(restated)
    assert all(text in page for text in ("Not signed", "differ from those that Cy Signer signed", "(EUR +100.00)"))
    page, _ = report(restated, "--release", all_signoffs(restated.store)[0].release)
    assert all(text in page for text in ("Signed by Cy Signer", "restates these figures"))
    probant(restated.workspace.home, "signoff", "--author", "Di")
    assert "signed since, restates" in report(restated)[0]


def test_a_first_date_with_no_tier1_says_what_is_missing(desk, report):
    page, _ = report(desk, "--language", "fr")
    assert all(text in page for text in ('lang="fr"', "Tier 1 non renseigné", "Utilisation de chaque limite"))
    assert "C 28" not in page


def test_bad_options_write_nothing(home, tmp_path):
    for options in (("--out", tmp_path / "pack.pdf"), ("--out", tmp_path / "packs", "--date", "2020-01-31")):
        probant(home, "report", *options, status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_reader_gets_both_by_route(desk):
    client = create_app(desk).test_client()
    client.environ_base["asgi.scope"] = {CALLER: Caller("cy", "reader")}
    assert "default-src 'none'" in client.get("/api/report").headers["Content-Security-Policy"]
    assert rows_of(client.get("/api/report?format=xlsx").data, "Sources")[0]["Rows loaded"] == 9
    assert client.get("/api/check").json["passed"] is False


def test_both_languages_have_the_same_words():
    def slots(language):
        tables = tomllib.loads((Path(reporting.__file__).parent / "wording" / f"{language}.toml").read_text("utf-8"))
        return {(name, key): set(re.findall(r"{\w+}", text)) for name in tables for key, text in tables[name].items()}

    assert slots("en") == slots("fr")


def test_the_pack_warns_of_those_whom_the_overview_warns_of(demo_copy, report):
    service, share = Service(demo_copy), Decimal("0.5")
    with demo_copy.policy_file.open("a") as policy:
        policy.write(f"[monitoring]\nearly_warning = {share}\n")
    warned = limit_use(service.release().book(), "counterparty", share, standing="warning")
    assert any(one["used"] < share for one in warned)  # Only the top of its range is there.
    listed = own_limits(report(service)[1])
    assert {row["Line"] for row in listed if row["Verdict"] == "Near limit"} == {one["name"] for one in warned}
