import csv
import io
import re

import pytest
from tests.workflows.stewardship.test_doubts import doubted

from probant.service import Service
from probant.store.corrections import active_corrections
from probant.web.gate import Caller


def test_a_refused_correction_keeps_what_was_typed(desk, steward):
    form = {"action": "set", "row": "march.csv:3", "field": "amount", "reason": "As the contract says"}
    assert "is not an amount" in steward.post("/data/review", 400, value="two hundred", **form)
    assert 'value="two hundred"' in steward.html and 'value="As the contract says"' in steward.html
    assert active_corrections(desk.store) == []

    text = steward.post("/data/review", value="200", **form)
    assert "Amount set to 200" in text and "Decided" in text and "do not yet reflect 1 correction" in text


def test_a_name_is_confirmed_then_withdrawn(desk, steward):
    form = {"name": "Boréal Energei", "counterparty": "Boréal Énergie", "reason": "A typo"}
    assert "“Boréal Energei” is Boréal Énergie" in steward.post("/data/review", action="confirm", **form)
    assert "Withdrawn by local: Unsure" in steward.post("/data/corrections", action="withdraw", id=1, reason="Unsure")
    assert active_corrections(desk.store) == []


def test_a_second_person_approves(desk, visit):
    with desk.workspace.policy_file.open("a") as policy:
        policy.write("[access]\nsecond_approver = true\n")
    ana, bo = (visit(desk, Caller(name, "steward")) for name in ("ana", "bo"))
    assert "awaits a second person" in ana.post("/data/review", action="exclude", row="march.csv:3", reason="A test")
    assert "cannot also approve" in ana.post("/data/corrections", 400, action="approve", id=1)
    assert "approved by bo" in bo.post("/data/corrections", action="approve", id=1)


def test_a_sheet_that_cannot_be_read_records_nothing(steward):
    assert "Nothing was recorded." in steward.post("/data/review", 400, sheet=(io.BytesIO(b"a,b\n1,2\n"), "x.csv"))


@pytest.mark.parametrize(
    ("filters", "lines"),
    [("status=rejected", 2), ("reason=invalid_date", 1), ("name=CALDER", 3), ("band=7", 1), ("reason=none", 0)],
)
def test_raw_rows_stand_beside_clean_ones(steward, filters, lines):
    text = steward.get(f"/data/quality?{filters}")
    assert "as delivered 9" in text and "in the figures 6" in text
    assert len(steward.links("/data/row?")) == lines


def test_two_sources_are_settled_by_the_form_that_the_queue_draws(built_once, visit):
    service = Service(built_once("doubted", doubted))
    steward = visit(service, Caller("ana", "steward"))
    assert "Count it in bonds only" in steward.get("/data/review?kind=overlap")
    form = {"action": "prevails", "source": "loans", "other_source": "bonds", "reason": "Checked"}
    said = steward.post("/data/review?kind=overlap", **form)
    assert "bonds repeats the deals that it shares with loans" in said and "Decided" in said
    for language in ("en", "fr"):
        text = steward.get(f"/data/review?lang={language}")
        assert "Acacia (loans 17)" in text and "`probant" not in text
    assert 'name="name" value="id:17@loans"' in steward.html and 'name="date" value="2025-11-30"' in steward.html
    service.store.close()


def test_a_reloaded_form_does_not_undo_a_newer_correction(desk, steward):
    steward.get("/data/review")
    assert 'name="seen" value="0"' in steward.html
    form = {"action": "set", "field": "amount", "reason": "As the contract says"}
    form["row"] = re.search('name="row" value="([^"]*:3)"', steward.html)[1]
    steward.post("/data/review", value="200", seen=0, **form)
    assert 'name="seen" value="1"' in steward.html
    steward.post("/data/review", value="250", seen=1, **form)
    assert "Correction 2, by local" in steward.post("/data/review", 400, value="200", seen=0, **form)
    assert [one.id for one in active_corrections(desk.store)] == [1, 2]
    assert "Overridden by 2" in steward.get("/data/corrections")
    steward.post("/data/review", action="exclude", row=form["row"][:-1] + "8", reason="Another row", seen=0)


def test_approve_on_a_page_left_open_approves_no_withdrawal(desk, visit):
    with desk.workspace.policy_file.open("a") as policy:
        policy.write("[access]\nsecond_approver = true\n")
    ana, bo, cy = (visit(desk, Caller(name, "steward")) for name in ("ana", "bo", "cy"))
    ana.post("/data/review", action="exclude", row="march.csv:3", reason="A test")
    cy.post("/data/corrections", action="approve", id=1, asked="")
    ana.post("/data/corrections", action="withdraw", id=1, asked="", reason="It is real")
    text = bo.post("/data/corrections", 400, action="approve", id=1, asked="")
    assert "has changed since" in text and "Approve the withdrawal" in text and active_corrections(desk.store)
    bo.post("/data/corrections", action="approve", id=1, asked=re.search('name="asked" value="([^"]*)"', bo.html)[1])
    assert active_corrections(desk.store) == []


def test_an_old_sheet_undoes_no_newer_correction(desk, steward):
    def sent(sheet, value, status=200):
        lines = [*csv.DictReader(io.StringIO(sheet))]
        next(one for one in lines if one["typed"] == "about 200").update(value=value, reason="Checked")
        writer = csv.DictWriter(filled := io.StringIO(), lines[0])
        writer.writeheader(), writer.writerows(lines)
        return steward.post("/data/review", status, sheet=(io.BytesIO(filled.getvalue().encode()), "review.csv"))

    old = steward.client.get("/api/review/sheet?format=csv").text
    assert "was recorded" in sent(old, "200") and "nothing new" in sent(old, "200")
    sent(steward.client.get("/api/review/sheet?format=csv").text, "250")
    assert "Correction 2, by local" in sent(old, "200", 400)
    assert [one.value for one in active_corrections(desk.store)] == ["200", "250"]
