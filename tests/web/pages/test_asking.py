import csv
import html
import io
import json
import re
from decimal import Decimal
from urllib.parse import urlencode

import pytest
from python_calamine import CalamineWorkbook
from tests.steward_book import FORMULA

from probant.language.advice import for_pages
from probant.model.passage import Passage
from probant.model.plan import Plan
from probant.store.answers import save_answer
from probant.store.feedback import list_feedback
from probant.web.gate import Caller
from probant.web.ui.figures import layout_of

PLANS = [
    {"intent": "counterparty_exposure", "subjects": ["Aérolane Industries SA", "Tessaro Marítima SL"]},
    {"intent": "top_counterparties", "level": "group", "only": {"product": ["loan"]}},
    {"intent": "portfolio_total"},
    {"intent": "limit_breaches"},
    {"intent": "exposures_above", "level": "exposure", "op": "<", "amount": "0"},
    {"intent": "exposures_above", "op": ">", "amount": "1e15"},
    {"intent": "breakdown", "by": "rating"},
    {"intent": "freshness"},
    {"intent": "data_quality"},
    {"intent": "large_exposures"},
    {"intent": "headroom", "subjects": ["Valdorne Holding SA", "Tessaro Marítima SL"], "amount": "5e6"},
    {"intent": "change"},
    {"intent": "concentration"},
]


def run(visitor, **plan):
    return visitor.post(f"/run?{urlencode({'plan': json.dumps(plan)})}")


@pytest.fixture(scope="module")
def french(demo, visit):
    return visit(demo, language="fr")


@pytest.fixture
def laid_out(demo, french):
    with french.app.test_request_context():
        yield lambda plan: layout_of(demo.preview(plan))


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan["intent"])
def test_every_figure_of_an_answer_is_shown_with_a_link_to_its_evidence(demo, french, plan):
    text = run(french, **plan)
    address, answer = french.path, demo.answer(french.path.rpartition("/")[2])
    assert answer.decision == "answered"
    for said in (answer.reading, *(for_pages(one.text, "fr") for one in answer.warnings)):
        assert " ".join(said.split()) in text
    links = french.links(f"{address}/evidence?")
    assert {int(link.rpartition("=")[2]) for link in links} == set(range(len(answer.figures)))
    assert "Lignes à l’origine du chiffre" in french.get(links[-1])


def test_an_answer_leads_to_the_line_as_it_was_typed(steward):
    assert "2,145.87 EUR" in steward.ask("Total exposure")
    assert "Unreadable amount" in steward.get(steward.links(f"{steward.path}/evidence?")[0])
    assert "A2,Avenir Bail,about 200,EUR,2026-03-31,,Paris" in steward.get(steward.links("/data/row?")[0])


def test_a_follow_up_keeps_the_subject_of_the_answer_before(steward):
    steward.ask("Exposure to Avenir Bail")
    assert "Exposure to Calder Mills" in steward.ask("and Calder Mills?", follows=steward.path.rpartition("/")[2])


def test_a_refusal_gives_its_reason_and_suggestions_and_no_figure(desk, steward):
    text = steward.ask("Exposure to Avenir Bail next year")
    refusal = desk.answer(steward.path.rpartition("/")[2]).refusal
    assert refusal.reason in text and "900" not in text
    assert steward.html.count('<button class="chip" name="question"') == len(refusal.suggestions) > 0


def test_the_steps_show_the_sql_and_replay(steward):
    steward.ask("Total exposure")
    address = steward.path
    assert "from fct_" in steward.get(f"{address}/steps")
    assert "The replay matches." in steward.post(f"{address}/replay")


def test_a_filtered_figure_is_not_drawn_against_the_limit_of_the_whole(laid_out):
    plan = Plan(intent="counterparty_exposure", subjects=["Brennmark Stahlwerke AG"], only={"product": ["loan"]})
    (shown,) = laid_out(plan).large
    assert (shown.figure.status, shown.drawn.limit) == ("breach", None)


def test_the_headroom_that_binds_comes_first(laid_out):
    first, *others = laid_out(Plan(intent="headroom", subjects=["Valdorne Holding SA"])).limits
    assert (first.figure.name, first.figure.status) == ("group_headroom", "breach")
    assert {one.figure.status for one in others if not one.figure.rule} == {"within"}


def test_names_are_completed_from_the_end_of_a_question(steward):
    found = steward.client.get("/ask/names?q=exposure to calder m").json
    assert (found["typed"], [one["name"] for one in found["names"]]) == ("calder m", ["Calder Mills"])
    assert steward.client.get("/ask/names?q=sur l'ENERG").json["names"][0]["name"] == "Boréal Énergie"
    assert steward.client.get("/ask/names?q=total %25").json["names"] == []


def test_exports_hold_the_figures_and_keep_a_formula_as_text(steward):
    run(steward, intent="counterparty_exposure", subjects=[FORMULA])
    lines = csv.DictReader(io.StringIO(steward.client.get(f"{steward.path}/figures.csv").data.decode("utf-8-sig")))
    assert next(lines)["subject"] == f"'{FORMULA}"
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(steward.client.get(f"{steward.path}/figures.xlsx").data))
    assert workbook.get_sheet_by_index(0).to_python()[1][:3] == ["exposure", FORMULA, -5.13]


def test_exported_evidence_adds_up_to_its_figure_over_several_pages(demo, french, monkeypatch):
    monkeypatch.setattr("probant.service._ROWS_AT_ONCE", 400)
    answer = demo.query(Plan(intent="portfolio_total"), user="ana")
    rows = csv.DictReader(io.StringIO(french.client.get(f"/answers/{answer.id}/evidence.csv?figure=0").text))
    assert sum(Decimal(row["value"] or 0) for row in rows) == answer.figures[0].value


def test_a_reader_rates_and_only_a_steward_says_what_was_meant(desk, steward, visit):
    address = f"/answers/{desk.ask('How big is the pile?', user='bo').id}"
    reader = visit(desk, Caller("bo", "reader"))
    assert "Thank you." in reader.post(f"{address}/rating", rating="2")
    reader.post(f"{address}/meaning", 403, reading="Total exposure")
    assert "it is read as" in steward.post(f"{address}/meaning", reading="Total exposure")
    given = [(one.author, one.rating, one.plan) for one in list_feedback(desk.store)]
    assert given == [("bo", 2, None), ("local", None, {"intent": "portfolio_total"})]


def test_passages_and_a_models_wording_are_shown_for_what_they_are(desk, steward):
    plain = desk.preview(Plan(intent="portfolio_total"))
    place = {"document": "Policy", "version": 2, "section": "Article 4", "section_id": "s4", "page": 7, "score": 1}
    more = {"figures": [], "passages": [Passage(text="No deal over <b>10</b>.", **place)], "text": "In other words."}
    save_answer(desk.store, plain.model_copy(update=more), "ana")
    text = steward.get(f"/answers/{plain.id}")
    assert "Article 4 Policy v2, p. 7 The whole section No deal over <b>10</b>." in text
    assert "reworded this. Show the checked statement Total exposure is" in text


def test_a_choice_runs_with_a_click(steward):
    assert "Exposure to Calder Mills" in steward.ask("Exposure to Calder")
    address = html.unescape(re.findall('action="(/run[^"]*)"', steward.html)[0])
    assert "Exposure to Calder Mills" in steward.post(address) and "What it rests on" in steward.html
