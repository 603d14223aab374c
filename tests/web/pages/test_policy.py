"""The pages that edit the policy. Their builds are only noted here: tests/browser runs them."""

import html
import re
from datetime import date
from decimal import Decimal

import pytest
from lxml.html import fromstring
from tests.steward_book import POLICY
from werkzeug.datastructures import MultiDict

from probant.store.corrections import active_corrections
from probant.store.excesses import all_excesses
from probant.store.tokens import all_tokens
from probant.web.gate import Caller

FULL = """today = 2026-04-01
[limits]
tier1 = { 2025-12-31 = 3_000.125, 2026-03-31 = 4_000_000_000 }
concentration = 1000
gsii = false
institution = 1_500
equivalent_countries = []
exempt_counterparties = ["Calder Mills"]
[[limits.rules]]
name = "A/b share"
plan = { measures = [{ share = { sum = "exposure" } }], by = ["currency"] }
min = 0.05125
early_warning = 0.8
lines = { EUR = { 2026-01-31 = 0.5 } }
[fields.desk]
words = ["office"]
values = { Paris = ["01", "a=b"], Lyon = [] }
"""


@pytest.fixture(autouse=True)
def builds(monkeypatch):
    started = []
    monkeypatch.setattr("probant.workflows.policy.edits.start_build", lambda _, user: started.append(user))
    return started


def send(visitor, button, status=200, /, **typed):
    """Sends the form that holds the button as a browser would, with some fields changed."""
    (pressed, *_) = fromstring(visitor.html).xpath("//main//button[normalize-space() = $text]", text=button)
    form = next(pressed.iterancestors("form"))
    fields = MultiDict(
        [*form.form_values(), *([(pressed.get("name"), pressed.get("value"))] * ("name" in pressed.attrib))]
    )
    for name, value in typed.items():
        fields.setlist(name, value if isinstance(value, list) else [value])
    return visitor.post(form.action, status, **fields.to_dict(flat=False))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_form_sent_back_as_it_is_changes_nothing(desk, visit, language):
    desk.workspace.policy_file.write_text(FULL)
    visitor = visit(desk, language=language)
    button, said = {"en": ("See the effect", "already says"), "fr": ("Voir l’effet", "le dit déjà")}[language]
    edited = ("/policy/rule?name=A/b share", "/policy/fields/edit?name=desk")
    for address in ("/policy", "/policy/facts", "/data/ledger", "/people", *edited):
        visitor.get(address)
        assert said in send(visitor, button, 400), address


def test_a_limit_is_written_in_words_seen_saved_and_removed(desk, steward, builds):
    steward.get("/policy/rule")
    typed = {"name": "Desks", "words": "exposure by desk", "key": "Paris", "own": "2k"}
    assert "is not an amount" in send(steward, "See the effect", 400, amount="lots", **typed)
    text = send(steward, "See the effect", amount="1.1k")
    assert (
        re.search(r"Desks[^:]*Lyon[^:]*: EUR 1,2[^:]* No verdict (Breach|Undetermined)", text)
        and "Paris ≤ 2,000" in text
    )
    assert desk.workspace.policy_file.read_text() == POLICY
    preview = steward.html
    send(steward, "Change it")
    assert all(f'value="{one}"' in steward.html for one in ("1.1k", *typed.values()))
    steward.html = preview
    send(steward, "Save and apply", reason="Board of 3 May", author="Ana Roy")
    (rule,) = desk.workspace.policy().limits.rules
    assert (rule.max, rule.lines, builds) == (1100, {"Paris": 2000}, ["Ana Roy"])

    steward.html = preview
    assert "has changed since it was shown" in send(steward, "Save and apply", 409, reason="Again")
    assert re.search("Desks.* not set → .* Board of 3 May .* Ana Roy", steward.get("/audit/events?topic=policy"))
    assert "Not in force yet" in steward.get("/policy")
    send(steward, "Remove")
    send(steward, "Save and apply", reason="Lifted")
    assert desk.workspace.policy().limits.rules == []


def test_a_form_left_open_gives_way_to_anothers_edit(desk, steward):
    steward.get("/policy")
    desk.workspace.policy_file.write_text(POLICY.replace("1000", "2000"))
    assert "has changed since" in send(steward, "See the effect", 409, amount="9m")
    assert 'name="concentration" type="text" value="2,000"' in steward.html


def test_one_name_can_have_a_limit_of_its_own(steward):
    steward.get("/policy/rule")
    assert "No verdict Breach" in send(
        steward, "See the effect", name="One", words="exposure to Avenir Bail", amount="10"
    )


def test_a_second_person_sees_the_effect_and_approves(desk, visit, builds):
    desk.workspace.policy_file.write_text(POLICY + "[access]\nsecond_approver = true\n")
    ana, bo = visit(desk, Caller("ana", "steward"), "fr"), visit(desk, Caller("bo", "steward"))
    ana.get("/policy")
    send(ana, "Voir l’effet", start=["", "2026-03-31"], amount=["3 000,50", "4 k"])
    assert "L’examiner" not in send(ana, "Demander l’approbation", reason="Comptes audités")
    assert "ne peut pas aussi l’approuver" in ana.post("/policy/edits/1", 400, action="approve")
    assert "1 edit of the policy awaits" in bo.get("/data") and not builds
    bo.get("/policy/edits")
    assert "not set 3,000.5 4,000 from 31 Mar 2026" in send(bo, "Review it")
    send(bo, "Approve")
    limits = desk.workspace.policy().limits
    assert [limits.tier1_at(date(2026, 3, day)) for day in (30, 31)] == [Decimal("3000.5"), 4000]
    assert builds == ["bo"]


def test_a_code_map_shows_the_values_that_it_would_give(desk, steward):
    assert "Lyon, Paris" in steward.get("/policy/fields")
    steward.get(next(link for link in steward.links("/policy/fields/edit?") if "Desk" in link))
    assert "stands for both" in send(steward, "See the effect", 400, values="Lyon = South\nLyon = East")
    text = send(steward, "See the effect", values="Lyon = France\r\nParis = France")
    assert re.search(r"would have (<r>x</r> )?France (<r>x</r> )?Reason", text)


def test_an_excess_is_recorded_from_its_breach_and_withdrawn(desk, steward):
    steward.get("/policy/excesses")
    steward.get(steward.links("/policy/excesses/new?rule=counterparty")[0])
    terms = {"amount": "5k", "owner": "Cy", "reason": "A bridge loan", "author": "Ana"}
    assert "has passed" in send(steward, "Record it", 400, until="2020-01-01", **terms)
    assert "5,000.00" in send(steward, "Record it", until="2026-06-30")
    assert "Withdrawn by Ana: Repaid" in send(steward, "Confirm", reason="Repaid")
    assert [(one.amount, one.owner) for one in all_excesses(desk.store)] == [(5000, "Cy")]


def test_a_missing_deal_is_entered_once(desk, steward):
    steward.get("/data/ledger/deal")
    deal = {"cell_counterparty": "Calder Mills", "cell_currency": "EUR", "reason": "Left out"}
    assert "Nothing was recorded" in send(steward, "Enter it", 400, cell_amount="some", **deal)
    form = steward.html
    assert "Awaits a build" in send(steward, "Enter it", cell_amount="1 250,50")
    steward.html = form
    assert "nothing new" in send(steward, "Enter it", cell_amount="1 250,50")
    assert [Decimal(one.cells["amount"]) for one in active_corrections(desk.store)] == [Decimal("1250.5")]


def test_tokens_are_made_once_and_the_last_admin_keeps_theirs(desk, steward, visit):
    steward.get("/people")
    send(steward, "Make the token", name="Ana", role="reader")
    ana = visit(desk, Caller("Ana", "admin"))
    ana.get("/people")
    form, only = ana.html, {"name": "Bo", "field": ["Desk", "Desk"], "value": ["Lyon", "Pariss"]}
    assert "Only a reader" in send(ana, "Make the token", 400, role="steward", **only)
    assert "No row of the latest book holds Pariss" in send(ana, "Make the token", role="reader")
    secret, ana.html = re.search("probant_[0-9a-f]+", ana.html)[0], form
    assert "none was made now" in send(ana, "Make the token", 409, **only) and secret not in ana.html
    assert "last admin" in send(ana, "Confirm", 400)
    tokens = {one.name: one for one in all_tokens(desk.store)}
    assert (tokens["Ana"].role, str(tokens["Bo"].clearance)) == ("admin", "Desk = Lyon, Pariss")
    assert "Revoked" in ana.post(f"/people/{tokens['Bo'].id}/revocation")


def test_a_reader_sees_the_policy_and_changes_nothing(desk, visit):
    reader = visit(desk, Caller("bo", "reader"))
    for address in ("/policy", "/policy/facts", "/policy/fields", "/policy/excesses", "/policy/edits", "/data/ledger"):
        reader.get(address)
        assert '<button class="primary"' not in reader.html
    for address in ("/policy", "/policy/edits", "/policy/edits/1", "/policy/excesses/new", "/people"):
        reader.post(address, 403)


@pytest.mark.parametrize("address", ["/data/row?id=nothing", "/overview?release=none", "/answers/none", "/nowhere"])
def test_no_failure_tells_of_a_command(steward, address):
    steward.get(address, 404)
    assert not re.search("`|/docs", html.unescape(steward.html.partition("<main")[2]))
