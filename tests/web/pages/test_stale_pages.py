"""No page passes an old, partial or missing verdict for a present one."""

import csv
import io
import re
from datetime import date
from decimal import Decimal

import pytest
from tests.steward_book import load, probant

from probant.model.plan import Plan
from probant.service import Service
from probant.store.answer_search import answers_given
from probant.store.answers import save_answer

HEADERS = "counterparty,amount,currency,as_of\n"
JANUARY = "Alder,100,EUR,2026-01-31\nBirch,100,EUR,2025-01-31\n"
MARCH = "Alder,900,EUR,2026-03-31\nBirch,5,EUR,2026-03-31\nBirch,7,EUR,2026-03-31\n,200,EUR,2026-03-31\n"
MARCH += "Cedar,1,EUR,2026-03-31\n" + "".join(f"Cedar,{n},EUR,2026-03-31\n" for n in range(2, 9))
MARCH += "Cedar,50,EUR,2026-13-45\n"


def limited_later(workspace):
    """The first release has no limit."""
    workspace.policy_file.write_text("today = 2026-04-01\n")
    for day, rows in (("2026-01-31", JANUARY), ("2026-03-31", MARCH)):
        load(workspace.home, f"{day}.csv", HEADERS + rows, "--date", day)
    probant(workspace.home, "build")
    probant(workspace.home, "ask", "Top 2 counterparties")
    workspace.policy_file.write_text("today = 2026-04-01\n[limits]\nconcentration = 1000\n")
    probant(workspace.home, "build")


@pytest.fixture(scope="module")
def service(built_once):
    service = Service(built_once("limited-later", limited_later))
    yield service
    service.store.close()


@pytest.fixture(scope="module")
def first_release(service):
    return next(answers_given(service.store)).release


def test_an_old_answer_says_so_and_leads_to_the_current_release(service, first_release, visit):
    visitor = visit(service)
    for question in ("Top 2 counterparties", "Exposure to Alder"):
        old = service.ask(question, user="local", release=first_release)
        text = visitor.get(f"/answers/{old.id}")
        assert "no longer in use" in text and "Fresh" not in text
        links = visitor.links("/counterparty?") + visitor.links("/run?")
        assert len(links) > 1 and not any("release=" in link for link in links)
    text = visitor.post(visitor.links("/run?")[0])
    assert "Undetermined" in text and "Fresh" in text and "no longer in use" not in text
    assert "no longer in use" in visitor.get(f"/counterparties?release={first_release}")


def test_the_menu_keeps_a_picked_date(service, visit):
    visitor = visit(service)
    visitor.get("/counterparties?date=2026-01-31")
    assert visitor.links("/overview") == ["/overview?date=2026-01-31"]
    assert "/data" in visitor.links("/data")
    visitor.ask("Total exposure at 31 January 2026")
    assert visitor.links("/overview") == ["/overview?date=2026-01-31"]


def test_with_no_limit_nobody_is_counted_against_one(service, first_release, visit):
    assert "Over their limit – No limit" in visit(service).get(f"/overview?level=counterparty&release={first_release}")
    assert "Over their limit 0" in visit(service).get("/overview?level=counterparty")


def test_a_stale_name_is_not_listed_as_within(service, visit):
    listed = {name: visit(service).get(f"/counterparties?date=2026-01-31&q={name}") for name in ("Alder", "Birch")}
    assert listed["Alder"].endswith("Within the limit") and listed["Birch"].endswith("Undetermined Stale data")
    assert service.preview(Plan(intent="counterparty_exposure", subjects=["Birch"], date="2026-01-31")).refusal


def test_nor_is_it_in_a_list_of_limits_or_in_the_pack(service, visit):
    visitor, day = visit(service), "2026-01-31"
    for intent in ("limits", "top_counterparties"):
        text = visitor.get(f'/explore?plan={{"intent":"{intent}","date":"{day}"}}')
        rows = [
            re.search(f"{name} (EUR )?100.00 exact.*?(Within|Undetermined Stale)", text)[2]
            for name in ("Alder", "Birch")
        ]
        assert rows == ["Within", "Undetermined Stale"]
    pack = visitor.client.get(f"/api/report?date={day}").text
    verdicts = {name: set(re.findall(f'{name}</td>.*class="badge \\w+">(\\w+)', pack)) for name in ("Alder", "Birch")}
    assert verdicts == {"Alder": {"Within"}, "Birch": {"Stale"}}


def test_a_replay_has_an_address(service, visit):
    answer = service.ask("Exposure to Alder", user="local")
    assert "The replay matches." in visit(service).get(f"/answers/{answer.id}/replay")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_refusal_leads_to_a_page_and_names_no_command(service, visit, language):
    visitor = visit(service, language=language)
    for open_it, address in ((visitor.get, "/explore"), (visitor.post, "/run")):
        assert "`probant" not in open_it(address + '?plan={"intent":"reconciliation"}')
        assert re.search('class="button" href="[^"]*ledger', visitor.html)


def test_an_open_verdict_does_not_say_that_nothing_is_in_doubt(service, visit):
    text = visit(service).ask("Exposure to Alder")
    assert "Undetermined" in text and "rows with no name" in text and "no row is in doubt" not in text
    assert "no row is in doubt" in visit(service).ask("Exposure to Birch")
    for address in ("/counterparties?q=Alder", '/explore?plan={"intent":"limits"}'):
        assert "Undetermined Amounts outside it may count" in visit(service).get(address)


def test_an_answer_of_another_day_does_not_pass_for_fresh_today(service, visit):
    answer = service.ask("Exposure to Alder", user="local")
    assert "Fresh: 1 day" in visit(service).get(f"/answers/{answer.id}")
    save_answer(service.store, answer.model_copy(update={"id": "old", "today": date(2026, 3, 31)}), "local")
    assert "Fresh when it was asked" in visit(service).get("/answers/old")


def test_evidence_has_its_rows_in_doubt_its_count_and_its_total(service, visit):
    visitor, answer = visit(service), service.ask("Exposure to Cedar", user="local")
    assert "8 rows count, for a total of 36.00. 1 row is in doubt." in visitor.get(f"/answers/{answer.id}/evidence")
    *rows, last = csv.DictReader(io.StringIO(visitor.client.get(f"/answers/{answer.id}/evidence.csv").text))
    assert [Decimal(row["high"]) for row in rows if row["listed_as"] == "in_doubt"] == [50]
    assert sum(Decimal(row["value"] or 0) for row in rows) == Decimal(last["total"]) == 36
    assert last["row_count"] == "8"


@pytest.mark.parametrize("intent", ["change", "data_quality", "portfolio_total", "concentration", "freshness"])
def test_the_size_of_evidence_is_that_of_its_pages(service, intent):
    answer = service.query(Plan(intent=intent), user="local")
    assert answer.figures
    for index in range(len(answer.figures)):
        page = service.evidence(answer.id, index)
        total = sum(Decimal(row["value"] or 0) for row in page.rows)
        assert service.evidence_size(answer.id, index) == (len(page.rows), total, len(page.left_out))
