import html
import re
from decimal import Decimal

import pytest

from probant.store.verification import verify
from probant.web.ui.formats import compact, money

NUMBER_LINK = re.compile(r'<td class="num"><a href="(/run\?[^"]*)">([^<]*)</a>')


@pytest.mark.parametrize("address", ["/overview", "/overview?date=2026-02-28", "/group?key=Valdorne Holding SA"])
def test_each_number_is_that_of_the_answer_that_it_links_to(demo, visit, address):
    visitor = visit(demo)
    visitor.get(address)
    numbers = NUMBER_LINK.findall(visitor.html)
    assert len(numbers) > 10
    ways = (money, compact, lambda value: f"{value or 0:.2%}")
    for link, shown in numbers[::2]:
        answer = demo.answer(visitor.client.post(html.unescape(link)).location.split("/")[2])
        if answer.refusal:  # The list gives every name, and such a one's link says what is wrong with its rows.
            assert answer.refusal.code in ("stale_data", "low_confidence") and answer.plan["subjects"]
            continue
        values = [value for one in answer.figures for value in (one.value, one.net)]
        with visitor.client.application.test_request_context():
            assert shown.lstrip("+").removeprefix("EUR ") in {say(value) for value in values for say in ways}, link


def test_looking_writes_nothing_to_the_audit_log(desk, steward):
    head = verify(desk.store)
    steward.get("/")
    steward.get("/overview")
    assert "Get the answer" in steward.get(steward.links("/run?")[0])
    assert verify(desk.store) == head


def test_the_overview_names_the_rows_that_would_settle_a_verdict(steward):
    settling = steward.get("/overview?level=counterparty").partition("What would settle")[2]
    assert "Avenir Bail march.csv line 3 no upper bound" in settling
    assert "The unresolved name “Boréal Energei” 400 at stake" in settling


def test_the_overview_shows_a_legal_breach(demo, visit):
    page = visit(demo).get("/overview")
    assert re.search(r"Legal limit · Castelmar Holding SpA EUR [^·]{0,90} Breach", page)


def test_the_overview_shows_portfolio_limits_and_excesses(demo, visit):
    page = visit(demo).get("/overview")
    assert re.search(r"Country cap · Italy EUR [^·]{0,90} Breach", page)
    assert re.search(r"Counterparty limit · Helvatis Pharma AG EUR [^·]{0,90} Breach Approved until 30 Jun", page)


@pytest.mark.parametrize(("threshold", "is_warned"), [(Decimal("0.65"), True), (Decimal("0.66"), False)])
def test_the_policy_sets_the_early_warning_on_the_top_of_the_range(desk, steward, threshold, is_warned):
    with desk.workspace.policy_file.open("a") as policy:
        policy.write(f"[monitoring]\nearly_warning = {threshold}\n")
    assert ("Calder Mills" in steward.get("/counterparties?standing=warning")) == is_warned  # 150 to 650, of 1,000.
    listed = steward.get(f"/counterparties?q=Calder&standing={'warning' if is_warned else 'unfit'}")
    assert "Undetermined" in listed.partition("Calder Mills")[2]  # Its data is too poor to call it within.
    assert "A build is due" not in steward.get("/data")


def test_counterparties_are_paged_and_searched(demo, visit):
    visitor, names = visit(demo), []
    for offset in (0, 50, 100):
        visitor.get(f"/counterparties?offset={offset}")
        names += visitor.links("/counterparty?")
    assert len(names) == len(set(names)) == len(demo.release().book().fetch("from dim_counterparties"))
    assert "Valdorne Holding SA 4 members" in visitor.get("/counterparties?level=group&q=LUMERIA solare")
    assert "Nobody fits" in visitor.get("/counterparties?q=%25")


def test_a_signed_date_is_listed_under_its_signer(steward):
    assert "Nothing is signed yet" in steward.get("/committee")
    assert steward.client.get(steward.links("/api/report")[0]).status_code == 200
    assert "31 Mar 2026 Ana Roy" in steward.post("/committee", author="Ana Roy", note="April committee")
