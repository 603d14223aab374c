"""Rows saved twice with no id, a crowd of namesakes, and names that only a number carries: from file to decision."""

import pytest
from tests.steward_book import load, probant

from probant.model.plan import Plan
from probant.service import Service
from probant.workflows.stewardship.review import review_queue

GIVEN = ("--date", "2026-03-31", "--currency", "EUR")
SOURCES = {
    "first": "name,amount\nAlder,600\nBirch,40\nBirch,40\n",
    "again": "Montant;Contrepartie\n40,00;BIRCH\n600,00;Alder\n7,00;Cedar\n",
    "loans": "deal id,name,amount\nL1,Elm,500\nL2,Fir,123.45\nL3,Gum,1\nL4,Gum,2\nL5,Gum,3\n",
    "bonds": "name,amount\nElm,500\nFir,123.45\nHolly,1\nHolly,2\nHolly,4\n",
    "retail": "name,client id,amount\n" + "".join(f"Martin,M{number},30\n" for number in range(40)),
    "numbered": "name,client id,amount\nOak,1,700\nPoplar,1,400\nYew,2,50\nTaxus,2,60\n",
}


def prepare(workspace):
    home = workspace.home
    workspace.policy_file.write_text(
        "today = 2026-04-01\nconfidence_floor = 0\n[limits]\nconcentration = 1000\ntier1 = 4000\n"
    )
    load(home, "names.csv", "name,counterparty_id\nOak,1\nYew,2\n", "--kind", "counterparties")
    for source, text in SOURCES.items():
        load(home, f"{source}.csv", text, "--source", source, *GIVEN)
    (home.parent / "twin.csv").write_text("name;amount\nIvy;80,00\n")
    load(home, "twins.csv", "name,amount\nIvy,80\n", home.parent / "twin.csv", "--source", "twins", *GIVEN)
    probant(home, "build")


@pytest.fixture(scope="module")
def before(built_once):
    service = Service(built_once("lookalikes", prepare))
    yield service
    service.store.close()


@pytest.fixture(scope="module")
def after(built_once):
    workspace = built_once("lookalikes", prepare)
    rulings = ("repeats again first", "distinct loans bonds", "distinct twins")
    for decision in (*rulings, "deny Martin", "deny Poplar Oak", "confirm Taxus Yew"):
        probant(workspace.home, "correct", *decision.split(), "--reason", "Checked", "--author", "ana")
    probant(workspace.home, "build")
    service = Service(workspace)
    yield service
    service.store.close()


def figures(service, **plan):
    answer = service.query(Plan(**plan), user="ana")
    assert answer.figures, answer.refusal
    return answer.figures


def ends(service, subject, **more):
    first = figures(service, intent="counterparty_exposure", subjects=[subject], **more)[0]
    return first.value, first.low, first.high


@pytest.mark.parametrize(
    ("subject", "doubted", "settled"),
    [
        ("Alder", (1200, 600, 1200), (600, 600, 600)),
        ("Birch", (120, 40, 120), (80, 40, 80)),  # Its own two rows may still be one.
        ("Cedar", (7, 7, 7), (7, 7, 7)),
        ("Elm", (1000, 1000, 1000), (1000, 1000, 1000)),  # One round sum in two files is chance.
        ("Fir", (246.9, 123.45, 246.9), (246.9, 246.9, 246.9)),
        ("Ivy", (160, 80, 160), (160, 160, 160)),
        ("M7", (30, 30, 1200), (30, 30, 30)),
        ("Oak", (1100, 700, 1100), (700, 700, 700)),
        ("Poplar", (0, 0, 1100), (400, 400, 400)),
        ("Yew", (110, 50, 110), (110, 110, 110)),
    ],
)
def test_the_range_holds_both_readings_until_one_decision(before, after, subject, doubted, settled):
    assert [tuple(map(float, ends(book, subject))) for book in (before, after)] == [doubted, settled]


@pytest.mark.parametrize("level", ["counterparty", "group"])
@pytest.mark.parametrize("only", [{}, {"currency": ["EUR"]}])
def test_each_bearer_of_a_crowd_may_have_it_all(before, level, only):
    assert ends(before, "M7", level=level, only=only) == (30, 30, 1200)
    listed = figures(before, intent="top_counterparties", n=100, level=level, only=only)
    highs = [one.high for one in listed if one.value == 30]
    assert len(highs) == 40 and all(1200 <= high <= 1230 for high in highs)


def test_the_queue_and_the_verdicts_have_them(before):
    problems = {problem for item in review_queue(before).items for problem in item.problems}
    assert {"shared_deals", "possible_duplicate", "crowd", "shared_id"} <= problems
    book = before.release().book(before.release().dates[-1])
    for mart, value in (("fct_subject_totals", "value"), ("fct_large_exposures", "exposure")):
        assert book.fetch(f"select distinct status from {mart} where {value} = 30") == [{"status": "undetermined"}]
