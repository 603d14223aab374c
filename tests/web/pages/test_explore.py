import html
import json
import re
from decimal import Decimal
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from probant.model.plan import Plan
from probant.store.verification import verify
from probant.workflows.exploring.drill_down import drill, split
from probant.workflows.exploring.plan_edits import settled

EXPOSURE = {"sum": "exposure"}
FRANCE = {"field": "country", "in": ["FR"]}


def analysis(**parts):
    return {"intent": "analysis", "measures": [EXPOSURE], **parts}


def at(plan, path="", **more):
    return f"/explore{path}?" + urlencode({"plan": json.dumps(plan), **more}, doseq=True)


def plan_in(address):
    return json.loads(parse_qs(urlsplit(address).query)["plan"][0])


def link(visitor, text):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>(<span[^/]*/span>)?{re.escape(text)}</a>', visitor.html)[1])


@pytest.mark.parametrize(
    ("parts", "mark"),
    [
        ({}, 'class="amount"'),
        ({"by": ["country"]}, 'class="whisker"'),
        ({"by": ["date", "stage"]}, 'class="band"'),
        ({"by": ["sector", "product"]}, "crossed two_way"),
        ({"by": ["stage_before", "stage"]}, 'class="num worse'),
        # In a grid, a line that was ranked out would pass for nothing.
        ({"by": ["sector", "product"], "n": 3}, 'class="analysis"'),
    ],
)
def test_an_answer_picks_its_form(demo, visit, parts, mark):
    visitor = visit(demo, language="fr")
    visitor.get(at(analysis(**parts)))
    assert mark in visitor.html
    assert ("crossed" in visitor.html) == ("crossed" in mark or "worse" in mark)


def test_a_migration_has_each_figure_where_its_keys_meet(demo, visit):
    plan, visitor = analysis(by=["stage", "stage_before"]), visit(demo)
    visitor.get(at(plan))
    figures = demo.preview(Plan.model_validate(plan)).figures
    rows = re.findall(r'<th scope="row">(\d)</th>(.*?)</tr>', visitor.html.partition("</table>")[0], re.S)
    assert [before for before, _ in rows] == ["1", "2", "3"]
    for before, row in rows:
        for now, cell in zip("123", row.split("<td")[1:], strict=False):
            found = [figures[int(index)].keys for index in re.findall(r'data-figure="(\d+)"', cell)]
            assert found == [one.keys for one in figures if one.keys == {"stage": now, "stage_before": before}]
            assert not found or ("worse" if now > before else "better" if now < before else "stayed") in cell


@pytest.mark.parametrize(
    ("plan", "form", "wanted"),
    [
        ({}, {"field": "country", "value": ["FR"], "negated": "yes"}, {"where": {"not": FRANCE}}),
        ({}, {"field": "pd", "op": ">", "value": "2.5"}, {"where": {"field": "pd", "op": ">", "value": "0.025"}}),
        (
            {"by": ["group"]},
            {"part": "having", "field": 0, "op": "between", "value": "1.5", "to": "3", "scale": 10**6},
            {"having": [{"measure": 0, "op": "between", "value": "1500000", "to": "3000000"}]},
        ),
        ({"by": ["group"]}, {"part": "rank", "n": 3, "order": "asc"}, {"n": 3, "order": "asc"}),
        ({}, {"part": "assume", "value": "-10", "mode": "times"}, {"assume": [{"times": "0.9"}]}),
        (
            {},
            {"part": "measures", "at": 0, "joint": "narrow", "field": "country", "value": "FR"},
            {"measures": [EXPOSURE | {"where": FRANCE}]},
        ),
    ],
)
def test_a_form_changes_its_part_alone(demo, visit, plan, form, wanted):
    response = visit(demo).client.get(at(analysis(**plan), "/change", **{"part": "where"} | form))
    assert plan_in(response.location) == analysis(**plan, **wanted)


@pytest.mark.parametrize(
    ("form", "fault"),
    [
        ({"field": "country"}, "Cochez ou saisissez"),
        ({"field": "pd", "op": "between", "value": "3", "to": "1"}, "est inférieure"),
        ({"field": "pd", "op": ">", "value": "abc"}, "Indiquez un nombre"),
        ({"field": "pd", "op": ">", "value": "1", "at": 4}, "existe plus"),
    ],
)
def test_a_form_that_cannot_be_used_says_why(demo, visit, form, fault):
    assert fault in visit(demo, language="fr").get(at(analysis(), "/change", part="where", **form), 400)


def test_chips_lead_from_a_question_to_a_plan_and_looking_writes_nothing(demo, visit):
    visitor = visit(demo)
    visitor.ask("Top 3 groups in France")
    head = verify(demo.store)
    for text in ("Measure", "NPL ratio"):
        visitor.get(address := link(visitor, text))
    assert plan_in(address) == analysis(measures=[EXPOSURE, {"metric": "npl_ratio"}], where=FRANCE, by=["group"], n=3)
    removal = html.unescape(re.search(r'href="([^"]*)" aria-label="Remove: Group"', visitor.html)[1])
    assert plan_in(removal) == analysis(measures=[EXPOSURE, {"metric": "npl_ratio"}], where=FRANCE)
    assert verify(demo.store) == head


@pytest.mark.parametrize(
    "plan",
    [
        {"intent": "breakdown", "by": "country", "date": "2026-02-28"},
        {"intent": "top_counterparties", "level": "group", "n": 2},
        analysis(by=["date", "stage"], where=FRANCE),
        analysis(by=["rating_before", "rating"]),
    ],
)
def test_the_split_of_a_cell_adds_up_to_it(demo, plan):
    answer = demo.preview(Plan.model_validate(plan))
    for index in (0, len(answer.figures) - 1):
        parts = demo.preview(settled(split(drill(demo, answer, index), "product"), demo.release().contents))
        assert sum(one.value for one in parts.figures) == answer.figures[index].value


def test_a_share_keeps_its_whole_when_it_is_drilled_into(demo):
    answer = demo.preview(Plan.model_validate(analysis(measures=[{"share": EXPOSURE}], by=["country"])))
    alone = demo.preview(settled(drill(demo, answer, 1), demo.release().contents))
    assert alone.figures[0].value == answer.figures[1].value < Decimal("0.5")


def test_a_cell_leads_to_its_rows_on_the_record(demo, visit):
    plan, visitor = analysis(by=["sector"]), visit(demo)
    value = demo.preview(Plan.model_validate(plan)).figures[2].value
    rows = re.search(r'data-rows href="([^"]*)"', visitor.client.get(at(plan, "/splits", figure=2)).text)[1]
    assert f"for a total of {value:,.2f}" in visitor.post(html.unescape(rows))


@pytest.mark.parametrize(
    ("language", "typed", "name", "hint"),
    [
        ("en", "Exposure by matur", "maturity band", "field"),
        ("en", "Exposure in ital", "Italy", "country"),
        ("fr", "Exposition en ital", "Italie", "pays"),
        ("en", "Exposure to valdorne hol", "Valdorne Holding SA", "counterparty"),
    ],
)
def test_the_box_completes_words_that_the_reader_knows(demo, visit, language, typed, name, hint):
    found = visit(demo, language=language).client.get("/ask/names", query_string={"q": typed}).json
    assert (name, hint) in [(one["name"], one["hint"]) for one in found["names"]]
    assert demo.ask(typed.removesuffix(found["typed"]) + name, user="ana").figures


def test_the_overview_and_a_name_show_the_credit_fields(demo, visit):
    where = {"field": "group", "in": ["Valdorne Holding SA"]}
    for address, scope in (("/overview", {}), ("/group?key=Valdorne Holding SA", {"where": where})):
        ratio = demo.preview(Plan.model_validate(analysis(measures=[{"metric": "npl_ratio"}], **scope))).figures[0]
        assert re.search(f"NPL ratio {ratio.value:.2%}.* By stage .* By rating", visit(demo).get(address))
