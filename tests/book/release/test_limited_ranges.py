"""A limited person's figures are those of a build on their rows alone, and no range is narrower than that build's."""

import random

import pytest
from tests.steward_book import load, probant

from probant.model.clearance import Clearance
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.service import Service

HEADERS = "exposure_id,counterparty,counterparty_id,amount,currency,entity,as_of,product\n"
DAYS = {"2026-02-28": ("Milan",), "2026-03-31": ("Milan", "Paris")}


def lines():
    """Deals whose versions are spread over two entities, and a crowd of namesakes in both."""
    chance = random.Random(1)
    for deal in range(300):
        for _ in range(chance.randint(2, 4)):
            amount, day = chance.choice([10, 10, 25, 70, -5]), chance.choice(["01-31", "02-27", "02-27", "13-45"])
            cells = (chance.choice(["Milan", "Paris"]), f"2026-{day}", chance.choice(["loan", "loan", "bond"]))
            yield f"D{deal},Client {deal:03},,{amount},EUR,{','.join(cells)}\n"
    for amount, entity, day in ((70, "Milan", "02-27"), (60, "Milan", "13-45"), (-5, "Paris", "02-28")):
        yield f"S1,Swapper,,{amount},EUR,{entity},2026-{day},loan\n"
    for number in range(40):
        yield f"M{number},Martin,M{number},30,EUR,{'Milan' if number % 10 == 3 else 'Paris'},2026-02-27,loan\n"


def make(workspace):
    workspace.policy_file.write_text("today = 2026-04-01\nconfidence_floor = 0\n")
    for day, entities in DAYS.items():
        rows = "".join(line for line in lines() if line.split(",")[5] in entities)
        load(workspace.home, f"{day}.csv", HEADERS + rows, "--date", day)
    load(workspace.home, "january.csv", "counterparty,amount,currency\nOak,5,EUR\n", "--date", "2026-01-31")
    probant(workspace.home, "build")


@pytest.fixture(scope="module")
def milan(built_once):
    return Service(built_once("rivals", make)).seen_by("mia", "reader", Clearance.of({"entity": ["Milan"]}))


def test_versions_in_another_entity_move_no_value_and_narrow_no_range(milan):
    query = "select name, value, low, high from fct_subject_totals where level = 'counterparty' and name != 'Martin'"
    alone, among = ({row["name"]: row for row in book.fetch(query)} for book in books(milan))
    assert len(alone) > 200
    faults = [
        (one, among[name])
        for name, one in alone.items()
        if one["value"] != among[name]["value"] or among[name]["low"] > one["low"] or among[name]["high"] < one["high"]
    ]
    assert faults == []


def books(service):
    return [service.release().book(day) for day in service.release().dates]


@pytest.mark.parametrize("day", DAYS)
@pytest.mark.parametrize("subject", ["M3", "M23"])
@pytest.mark.parametrize("level", ["counterparty", "group"])
def test_namesakes_stay_each_others_candidates(milan, day, subject, level):
    answer = milan.preview(Plan(intent="counterparty_exposure", subjects=[subject], date=day, level=level))
    assert [(one.value, one.low, one.high) for one in answer.figures[:1]] == [(30, 30, 120)], answer.text


def test_a_date_whose_files_name_no_entity_is_not_taken_for_nothing(milan):
    assert milan.preview(Plan(intent="portfolio_total", date="2026-01-31")).refusal.code == "no_data"
    series = milan.preview(Plan(intent="analysis", measures=[{"sum": "exposure"}], by=["date"]))
    assert [one.keys["date"] for one in series.figures] == list(DAYS)


@pytest.mark.parametrize("field", ["rating", "a_field_that_was_dropped"])
def test_nor_is_a_latest_book_that_lacks_the_field(milan, field):
    with pytest.raises(InputError, match=f"limited by {field}, which the latest files"):
        milan.seen_by("mia", "reader", Clearance.of({field: ["A"]})).release()
