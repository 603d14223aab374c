import json
from decimal import Decimal
from typing import get_args

import jsonschema
import pytest

from probant.mcp.calls import call_tool
from probant.mcp.tool import Call
from probant.mcp.tools import TOOLS
from probant.model.plan import Intent
from probant.service import Service
from probant.store.workspace import Workspace

TOTAL = {"intent": "portfolio_total"}


@pytest.fixture(scope="module")
def service(workspace):
    service = Service(workspace)
    yield service
    service.store.close()


@pytest.fixture
def use(service):
    """A tool's result for programs, which fits its schema, and for models."""

    def run(name, **arguments):
        result = call_tool(Call(service, "ana"), name, arguments)
        assert not result.is_error, result.content[0].text
        jsonschema.validate(result.structured_content, TOOLS[name].output_schema())
        return result.structured_content, json.loads(result.content[0].text)

    return run


def error_of(service, name, arguments):
    result = call_tool(Call(service, "ana"), name, arguments)
    assert result.is_error
    return result.content[0].text


def test_programs_get_the_stored_answer_and_models_a_digest_with_its_range_and_warnings(use, service):
    whole, read = use("ask", question="Exposure to Tessaro Maritima")
    assert whole == service.answer(whole["id"]).as_json()
    assert (read["figures"][0]["value"], read["figures"][0]["high"]) == (whole["figures"][0]["value"], None)
    assert read["warnings"] == whole["warnings"] != []
    assert "trace" not in read


def test_a_refusal_is_no_error_and_names_the_tool_that_helps(use):
    whole, read = use("query", plan={"intent": "counterparty_exposure", "subjects": ["Nobody Ltd"]})
    assert whole["decision"] == "refused"
    assert "find_counterparty" in read["next_step"]


def test_a_question_about_a_rule_gives_its_passages_to_the_model(use):
    whole, read = use("query", plan={"intent": "rule", "query": "haircut on shares taken as collateral"})
    assert read["passages"] == whole["passages"]
    assert "35 %" in read["passages"][0]["text"]


def test_pages_of_figures_hold_each_once(use):
    whole, page = use("query", plan={"intent": "top_counterparties", "n": 60})
    seen = page["figures"]
    while "next_offset" in page:
        page, _ = use("get_answer", answer_id=whole["id"], offset=page["next_offset"])
        seen += page["figures"]
    assert [(one["index"], one["value"]) for one in seen] == list(enumerate(one["value"] for one in whole["figures"]))


def test_pages_of_evidence_add_up_to_the_figure(use):
    answer, _ = use("query", plan=TOTAL | {"only": {"currency": ["USD"]}})
    offset, rows = 0, []
    while offset is not None:
        page, _ = use("get_evidence", answer_id=answer["id"], offset=offset, limit=40)
        offset, rows = page["next_offset"], rows + page["rows"]
    assert len(rows) > 40
    assert sum(Decimal(row["value"]) for row in rows) == Decimal(answer["figures"][0]["value"])


def test_concise_evidence_keeps_a_missing_bound(use):
    answer, _ = use("ask", question="Exposure to Tessaro Maritima")
    page, _ = use("get_evidence", answer_id=answer["id"])
    assert {row["high"] for row in page["left_out"]} == {None}
    assert {"file", "line", "value"} <= set(page["rows"][0])
    assert "rate" not in page["rows"][0]
    assert "rate" in use("get_evidence", answer_id=answer["id"], detail=True)[0]["rows"][0]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("nhb", [("Northwick Harrow Bank plc", "exact")]),
        ("valdorne ener", [("Valdorne Énergie SA", "partial")]),
        ("Brennmark Stahlwerke GmbH", [("Brennmark Stahlwerke AG", "partial")]),
        ("Brenmark", [("Brennmark Stahlwerke AG", "similar")]),
        ("%' or 1=1 --", []),
        ("???", []),
    ],
)
def test_a_search_says_how_sure_each_match_is(use, text, found):
    page, _ = use("find_counterparty", text=text)
    assert [(one["name"], one["match"]) for one in page["counterparties"]] == found
    assert ("note" in page) == (text != "nhb")


def test_matches_are_paged(use):
    first, _ = use("find_counterparty", text="Valdorne", limit=2)
    last, _ = use("find_counterparty", text="Valdorne", limit=2, offset=first["next_offset"])
    assert len({one["key"] for one in first["counterparties"] + last["counterparties"]}) == first["total"] == 3
    assert last["next_offset"] is None


def test_the_overview_names_what_can_be_asked(use):
    overview, _ = use("describe_book")
    assert overview["dates"] == ["2026-01-31", "2026-02-28", "2026-03-31"]
    assert overview["documents"]["Credit policy"] == ["2025-01-01", "2026-02-01"]
    assert "BBB" in overview["values"]["rating"]


def test_a_snippet_leads_to_the_full_text_of_its_version(use, monkeypatch):
    hit = use("search_documents", query="temporary waiver", on="2025-06-01")[0]["results"][0]
    section, _ = use("get_section", section_id=hit["section_id"])
    assert (section["version"], section["is_current"]) == (1, False)
    assert hit["snippet"].endswith("[…]")
    monkeypatch.setattr("probant.mcp.tools.documents.SECTION_CHARACTERS", 400)
    first, _ = use("get_section", section_id=hit["section_id"])
    last, _ = use("get_section", section_id=hit["section_id"], offset=first["next_offset"])
    assert (first["text"] + last["text"], last["next_offset"]) == (section["text"], None)


def test_an_empty_search_says_why(use):
    assert "in force" in use("search_documents", query="waiver", on="2001-01-01")[0]["note"]
    assert "do not say" in use("search_documents", query='"zzyzx AND')[0]["note"]


def test_null_stands_for_a_field_left_out_and_a_plan_may_come_as_text(use):
    assert use("query", plan=json.dumps(TOTAL))[0]["plan"] == TOTAL
    assert use("query", plan=TOTAL | {"subjects": None, "level": None}, language=None)[0]["plan"] == TOTAL


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("ask", {"query": "Total"}, ["question: Field required", "query: no such field"]),
        ("ask", {"question": "Total exposure", "date": "2026-01-31"}, ["date: no such field"]),
        ("ask", {"question": " "}, ["question:"]),
        ("ask", {"question": "Total exposure", "follows": "x"}, ["follows:"]),
        ("ask", {"question": "Total exposure", "release": "x"}, ["release:"]),
        ("query", {"plan": TOTAL | {"dat": "2026-01-31"}}, ["plan.dat", "did you mean date"]),
        ("query", {"plan": TOTAL | {"n": 3}}, ["plan:", "does not take n"]),
        ("query", {"plan": TOTAL | {"only": {"currency": None}}}, ["plan.only.currency"]),
        ("data_quality", {"date": "2026-02-30"}, ["date:", "YYYY-MM-DD"]),
        ("get_evidence", {"answer_id": "x"}, ["answer_id:", "`ask`"]),
        ("get_evidence", {"answer_id": "x", "limit": 5000}, ["limit:", "100"]),
        ("get_section", {"section_id": "x"}, ["section_id:", "search_documents"]),
        ("search_documents", {"query": "x", "document": "x"}, ["document:", "describe_book"]),
    ],
)
def test_an_error_names_the_field_and_the_way_out(service, name, arguments, words):
    message = error_of(service, name, arguments)
    assert [word for word in words if word not in message] == [], message


def test_a_figure_out_of_range_gives_the_range(use, service):
    answer, _ = use("query", plan={"intent": "top_counterparties", "n": 3})
    assert "0 to 2" in error_of(service, "get_evidence", {"answer_id": answer["id"], "figure": 3})


def test_a_fault_is_neither_a_refusal_nor_a_leak(service, monkeypatch):
    monkeypatch.setattr(service, "query", lambda *_, **__: {}["secret"])
    message = error_of(service, "query", {"plan": TOTAL})
    assert "fault" in message
    assert "secret" not in message


def test_an_empty_workspace_says_what_to_do_and_stays_empty(tmp_path):
    service = Service(Workspace(tmp_path / "home"))
    assert "probant" in error_of(service, "ask", {"question": "Total exposure"})
    assert "No document" in call_tool(Call(service, "ana"), "search_documents", {"query": "x"}).content[0].text
    assert not (tmp_path / "home").exists()


def test_every_intent_is_described():
    assert [intent for intent in get_args(Intent) if f"- {intent}" not in TOOLS["query"].description] == []


def test_input_schemas_hold_nothing_that_providers_refuse():
    schemas = json.dumps([tool.input_schema() for tool in TOOLS.values()])
    assert [word for word in ("$ref", "anyOf", "pattern") if word in schemas] == []
