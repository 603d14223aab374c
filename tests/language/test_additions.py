"""A question that goes on to ask for more keeps what it had asked. Model-labelled."""

import pytest
from tests.language.books import CREDIT, plan_of, reading

EXPOSURE, RWA, PROVISION = ({"sum": name} for name in ("exposure", "rwa", "provision"))
STAGE_3 = {"field": "stage", "in": ["3"]}
IN_STAGE_3 = {**EXPOSURE, "where": STAGE_3}
# After the main question, the words that are added, and the measures that they add.
ADDED = [
    ("Top 10 clients by RWA", ", with their provisions", [PROVISION]),
    ("Top 10 clients by RWA", ", and what share of the total is that?", [{"share": RWA}]),
    ("RWA by country", ", with the stage 3 share of exposure", [{"ratio": [IN_STAGE_3, EXPOSURE]}]),
    ("RWA by country", ", with the change since December", [{"change": RWA}]),
    ("RWA of French banks", ", and what is that as a percentage of their exposure?", [{"ratio": [RWA, EXPOSURE]}]),
    ("RWA of French banks", ", and how much of it is in stage 3?", [{**RWA, "where": STAGE_3}]),
    ("NPL ratio by entity", ", with the stage 3 amount next to it", [IN_STAGE_3]),
    ("Which client has the highest PD", ", and what do we have with them?", [EXPOSURE]),
    ("Provisions and RWA by stage", ", with the difference", [{"minus": [PROVISION, RWA]}]),
    ("RWA par entité", ", avec provisions et sûretés", [PROVISION, {"sum": "collateral"}]),
    ("RWA en France", ", dont stage 3", [{**RWA, "where": STAGE_3}]),
    ("Nombre de clients par pays", " et pour quel montant ?", [EXPOSURE]),
]


@pytest.mark.parametrize(("main", "addition", "measures"), ADDED)
def test_an_addition_gives_more_measures_and_changes_nothing_else(main, addition, measures):
    first, whole = plan_of(main, book=CREDIT), plan_of(main + addition, book=CREDIT)
    whole.pop("since", None)
    assert whole == {**first, "measures": [*first["measures"], *measures]}


def test_a_trait_of_the_ranked_lines_does_not_change_which_they_are():
    plan = plan_of("Top 5 clients by RWA, with their rating", book=CREDIT)
    assert plan["by"] == ["counterparty", "rating"]
    assert plan["where"] == {"field": "counterparty", "among": {"measures": [RWA], "n": 5}}
    assert "n" not in plan


def test_what_is_set_off_after_an_addition_holds_for_the_whole():
    plan = plan_of("RWA by country with their provisions, in stage 3", book=CREDIT)
    assert (plan["measures"], plan["where"]) == ([RWA, PROVISION], STAGE_3)


def test_with_a_bare_field_picks_the_rows():
    plan = plan_of("Average LGD of loans with collateral", book=CREDIT)
    assert plan["measures"] == [{"mean": "lgd"}]
    assert {"field": "collateral", "op": ">", "value": "0"} in plan["where"]["all"]


def test_two_asks_that_one_answer_cannot_hold_are_each_offered():
    found = reading("How many clients are in stage 3, and how many were there in December?", book=CREDIT)
    assert found.refusal.code == "ambiguous"
    assert {choice.plan.get("date") for choice in found.refusal.choices} == {None, "2025-12-31"}


def test_a_follow_up_picks_among_the_clients_and_not_among_their_traits():
    plan = plan_of("Which of those are French?", "List the banks with their rating", book=CREDIT)
    assert plan["by"][0] == "counterparty"
