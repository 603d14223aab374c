"""Each doubt from file to decision: the range holds both readings, the queue has it, and one decision settles it.

Every case has counterparties of its own, in one workspace that is built before the decisions and after them.
"""

import csv
import datetime
import json

import pytest
from tests.steward_book import load, probant

from probant.book.catalog import read_catalog
from probant.engine.restatements.differences import moves
from probant.model.plan import Plan
from probant.service import Service
from probant.store.corrections import Change, add_corrections
from probant.store.database import Store
from probant.workflows.stewardship.ledger import lapsing, read_ledger
from probant.workflows.stewardship.review import review_queue

OCTOBER, NOVEMBER, DECEMBER = (datetime.date(2025, *day) for day in ((10, 31), (11, 30), (12, 31)))
WHY = ("--reason", "Checked", "--author", "ana")
HEADER = "exposure_id,counterparty,counterparty_id,amount,note"
LOANS = f"""{HEADER}
A1,Acacia,17,600,
B1,Beech,99,600,
C1,Cedar,99,500,
D1,Dogwood,,600,first tranche
D1,Dogwood,,600,second tranche
E1,Elder,,600,
F1,Fig,,700,
NULL,Gorse,NULL,600,one
NULL,Gorse,NULL,600,two
H1,Hazel,,600,
H1,HAZEL,,600.00,
,Ivy,,300,
,Ivy,,300,
J1,Juniper,,100,
J1,Juniper,,100,
Z1,Zelkova,5,1,
"""
BONDS = f"{HEADER}\nA2,Acacia,T-4,600,\nE1,Elder,,600,\nF1,Fig,,600,\nY1,Yucca,5,2,\n"
UNDATED = "counterparty,amount\nKauri,100\nLarch,200\n"
SENT = """exposure_id,counterparty,amount
M1,Maple,500
N1,Nutmeg,500
O1,Olive,500
P1,Pine,500
Q1,Quince,500
R1,Rowan,500
T1,Teak,5
"""
SENT_AGAIN = """exposure_id,counterparty,amount
S1,Spruce,7
M1,Maple,500
N1,Nutmeg,510
O1,Olive,510
P1,Pine,510
R1,Rowan,900
T1,Teak,5
"""


def deliver(home, source, text, day):
    return load(home, f"{source}.csv", text, "--source", source, "--date", day, "--currency", "EUR")


def doubted(workspace):
    home = workspace.home
    workspace.policy_file.write_text("today = 2026-01-01\nconfidence_floor = 0\n[limits]\nconcentration = 1000\n")
    for day in (OCTOBER, NOVEMBER):
        deliver(home, "undated", UNDATED, day)
    for source, text in (("loans", LOANS), ("bonds", BONDS), ("sent", SENT)):
        deliver(home, source, text, NOVEMBER)
    probant(home, "correct", "set", "undated.csv:2", "amount", "150", *WHY)
    for line in (2, 3, 6, 7):
        probant(home, "correct", "set", f"sent.csv:{line}", "amount", "900", *WHY)
    probant(home, "correct", "exclude", "sent.csv:4", *WHY)
    probant(home, "correct", "set", "sent.csv:5", "counterparty", "Spruce", *WHY)
    # As an earlier Probant wrote them, with no delivery.
    store = Store(workspace)
    prefixes = {one.summary.split(".")[0]: one.row_id[:-1] for one in read_ledger(Service(workspace))}
    rows = (f"{prefixes['undated']}3", f"{prefixes['sent']}8")
    add_corrections(
        store, [Change(kind="set", row_id=row, field="amount", value="250", reason="So") for row in rows], "bo"
    )
    store.close()
    deliver(home, "sent", SENT_AGAIN, NOVEMBER)
    probant(home, "build")


@pytest.fixture(scope="module")
def before(built_once):
    service = Service(built_once("doubted", doubted))
    yield service
    service.store.close()


@pytest.fixture(scope="module")
def after(built_once):
    workspace = built_once("doubted", doubted)
    home, sheet = workspace.home, workspace.home.parent / "review.csv"
    probant(home, "review", "--out", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    chosen = {"id:17@loans": "confirm", "Beech": "deny", "Dogwood": "legs", "Fig": "distinct"}
    for line in lines:
        action = "repeats" if line["problem"] == "shared_deals" else chosen.get(line["name"])
        line.update({"action": action, "reason": "Checked"} if action else {})
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, lines[0].keys())
        writer.writeheader()
        writer.writerows(lines)
    probant(home, "correct", "load", sheet)
    for decision in (
        "exclude loans.csv:11",
        "exclude loans.csv:14",
        "set loans.csv:16 counterparty Zelkova",
        "set sent.csv:4 amount 950",
        *(f"withdraw {number}" for number in (4, 6, 7, 9)),
    ):
        probant(home, "correct", *decision.split(), *WHY)
    deliver(home, "loans", LOANS.replace("Z1,Zelkova,5,1,", "").replace("Acacia,17", "Acacia,18"), DECEMBER)
    deliver(home, "bonds", BONDS, DECEMBER)
    probant(home, "build")
    service = Service(workspace)
    yield service
    service.store.close()


def ends(service, subject, day=NOVEMBER):
    answer = service.query(Plan(intent="counterparty_exposure", subjects=[subject], date=day), user="ana")
    assert answer.figures, answer.refusal
    return answer.figures[0].value, answer.figures[0].low, answer.figures[0].high


@pytest.mark.parametrize(
    ("subject", "wanted"),
    [
        ("17", (600, 600, 1200)),  # One name under two numbers.
        ("T-4", (600, 600, 1200)),
        ("Beech", (600, 600, 1100)),  # Two names under one number.
        ("Zelkova", (1, 1, 1)),  # One number in two systems.
        ("Dogwood", (600, 600, 1200)),  # Tranches.
        ("Elder", (1200, 600, 1200)),  # One deal in two sources.
        ("Fig", (1300, 600, 1300)),
        ("Gorse", (1200, 1200, 1200)),  # Placeholders.
        ("Maple", (900, 900, 900)),  # The same row of a file sent again.
        ("Nutmeg", (510, 510, 900)),  # Lapsed: an amount, an exclusion, a name.
        ("Olive", (510, 0, 510)),
        ("Pine", (510, 0, 510)),
        ("Spruce", (7, 7, 517)),
        ("Rowan", (900, 900, 900)),  # The new file heeds the correction.
        ("Teak", (5, 5, 250)),  # A correction of an earlier Probant is not carried, but is doubted.
    ],
)
def test_the_range_holds_both_readings(before, subject, wanted):
    assert ends(before, subject) == wanted


def test_a_correction_is_for_one_delivery_unless_an_earlier_probant_made_it(before):
    assert [ends(before, name, day)[0] for name in ("Kauri", "Larch") for day in (OCTOBER, NOVEMBER)] == [
        100,
        150,
        250,
        250,
    ]


def test_the_queue_has_each_doubt_and_the_check_fails(before):
    queue = review_queue(before)
    assert queue.tally("en") == "conflicts 1, doubtful rows 3, names 4, sources that overlap 1, lapsed corrections 5"
    (overlap,) = (item for item in queue.items if item.kind == "overlap")
    assert (overlap.verdicts, overlap.at_stake) == (2, 1300)
    check = json.loads(probant(before.workspace.home, "check", "--json", status=1))
    undetermined = [one["name"] for one in check["findings"] if one["kind"] == "undetermined"]
    assert sorted(undetermined, key=str) == ["Acacia", "Acacia", "Beech", "Cedar", "Dogwood", "Elder", "Fig", None]
    assert [text.split(",")[0] for text in queue.failing] == ["Correction 4"]


@pytest.mark.parametrize("day", [NOVEMBER, DECEMBER])
@pytest.mark.parametrize(
    ("subject", "value"),
    [
        ("Acacia", 1200),
        ("Beech", 600),
        ("Dogwood", 1200),
        ("Elder", 600),
        ("Fig", 1300),
        ("Nutmeg", 950),
        ("Spruce", 7),
    ],
)
def test_one_decision_settles_it_for_later_months(after, subject, value, day):
    assert ends(after, subject, day) == (value, value, value)


def test_a_correction_reaches_the_copies_of_its_row_but_no_twin_without_an_id(after):
    assert [ends(after, name)[::2] for name in ("Hazel", "Ivy", "Zelkova")] == [(0, 0), (300, 300), (101, 101)]
    assert ends(after, "Hazel", DECEMBER) == (600, 600, 600)


def test_nothing_is_left_in_doubt(after):
    assert review_queue(after, NOVEMBER).items == []
    probant(after.workspace.home, "report", "--date", NOVEMBER, "--out", after.workspace.home.parent / "pack.html")
    pack = (after.workspace.home.parent / "pack.html").read_text("utf-8")
    assert "loans repeats the deals that it shares with bonds" in pack and "sent.csv, line 3: amount set to 900" in pack


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        ("repeats loans nowhere", "No source is called"),
        ("repeats loans loans", "are the same"),
        ("distinct loans --deal D1", "Name that source"),
        ("exclude undated.csv:2 --date 2025-01-31", "No delivery is dated"),
        ("exclude undated.csv:2 --source loans", "has no row"),
    ],
)
def test_a_decision_that_could_not_apply_is_turned_away(before, decision, cause):
    assert cause in probant(before.workspace.home, "correct", *decision.split(), *WHY, status=2)


def test_sources_cannot_repeat_each_other_in_a_ring(built_once):
    home = built_once("doubted", doubted).home
    for pair in ("loans bonds", "bonds sent"):
        probant(home, "correct", "repeats", *pair.split(), *WHY)
    assert "no copy would count" in probant(home, "correct", "repeats", "sent", "loans", *WHY, status=2)


def test_a_new_number_moves_nothing_between_two_dates(after):
    moved, _ = moves(after.release(), after.release().book(DECEMBER), after.release().book(NOVEMBER).entry)
    assert {one.name.title() for one in moved} == {"Hazel", "Ivy", "Juniper", "Zelkova"}


def test_a_withdrawal_would_lapse_the_corrections_of_its_delivery_alone(before):
    catalog = read_catalog(before.workspace)
    without = catalog.model_copy(deep=True)
    next(one for one in without.deliveries if (one.source, one.date) == ("undated", NOVEMBER)).state = "withdrawn"
    assert list(map(str, lapsing(before.store, catalog, without))) == [
        "Correction 1, by ana, lapses: undated.csv, line 2: amount set to 150"
    ]
