"""Where a correction goes when its delivery is replaced or withdrawn. It takes no build."""

import pytest
from tests.steward_book import load, probant

from probant.book.build.placements import assign, place
from probant.book.catalog import read_catalog
from probant.store.corrections import active_corrections
from probant.store.database import Store
from probant.store.workspace import Workspace


class Month:
    def __init__(self, home):
        self.home, self.workspace = home, Workspace(home)

    def load(self, rows, *options, day="2026-03-31"):
        text = "\n".join(["exposure_id,counterparty,amount", *rows.split(), ""])
        load(self.home, "a.csv", text, "--currency", "EUR", "--date", day, *options)

    def correct(self, decision):
        probant(self.home, "correct", *decision.split(), "--reason", "Checked", "--author", "ana")

    def placed(self):
        store = Store(self.workspace)
        assignments = assign(read_catalog(self.workspace), active_corrections(store))
        store.close()
        found = place(self.workspace, self.workspace.policy(), assignments)
        return [("lapsed" if one.is_lapsed else "applied", [line.line for line in one.lines]) for one in found]


@pytest.fixture
def month(tmp_path):
    return Month(tmp_path / "home")


@pytest.mark.parametrize(
    ("sent", "decision", "sent_again", "wanted"),
    [
        ("A,Oak,5 A,Oak,5", "exclude a.csv:2", "B,Elm,1 A,Oak,5 A,Oak,5 A,Oak,5", ("applied", [3, 4, 5])),
        ("A,Oak,5 A,Oak,5", "set a.csv:3 exposure_id B", "C,Elm,1 A,Oak,5 A,Oak,5", ("applied", [4])),
        # Equal rows with no id are told apart by their rank, while there are as many.
        ("C,Elm,1 ,Oak,5 ,Oak,5", "exclude a.csv:4", ",Oak,5 ,Oak,5 C,Elm,1", ("applied", [3])),
        ("C,Elm,1 ,Oak,5 ,Oak,5", "exclude a.csv:3", "C,Elm,1 ,Oak,5", ("lapsed", [3])),
        # A changed row is found by its id, else its name, else its amount.
        ("A,Oak,5 B,Oak,6", "set a.csv:2 amount 9", "B,Oak,7 A,Oak,8", ("lapsed", [3])),
        ("A,Oak,5 B,Oak,6", "set a.csv:2 amount 9", "B,Oak,7 Z,Oak,8", ("lapsed", [3])),
        ("A,Oak,5 B,Elm,6", "set a.csv:2 amount 9", "B,Elm,6 Z,Yew,5", ("lapsed", [3])),
        ("A,Oak,5 B,Elm,6", "set a.csv:2 amount 9", "B,Elm,6", ("lapsed", [])),
    ],
)
def test_a_correction_follows_its_row_or_lapses(month, sent, decision, sent_again, wanted):
    month.load(sent)
    month.correct(decision)
    month.load(sent_again)
    assert month.placed() == [wanted]


def test_correcting_the_new_row_settles_a_lapse(month):
    month.load("A,Oak,5 B,Elm,6")
    month.correct("set a.csv:2 amount 9")
    month.load("B,Elm,6 A,Oak,8")
    month.correct("set a.csv:3 amount 8")
    assert month.placed() == [("applied", [3])]


@pytest.mark.parametrize(("day", "state"), [("2026-03-31", "applied"), ("2026-02-28", "lapsed")])
def test_a_file_that_is_withdrawn_and_loaded_rightly_keeps_its_corrections_for_the_same_date(month, day, state):
    month.load("A,Oak,5 B,Elm,6", "--source", "wrong")
    month.correct("set a.csv:2 amount 9")
    probant(month.home, "deliveries", "withdraw", read_catalog(month.workspace).deliveries[0].id)
    assert month.placed() == []
    month.load("A,Oak,5 B,Elm,6", "--source", "right", day=day)
    assert month.placed() == [(state, [2])]
