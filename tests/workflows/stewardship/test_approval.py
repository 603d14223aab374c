import pytest
from tests.steward_book import POLICY, probant

from probant.book.build.run import pending_dates
from probant.web.app import create_app
from probant.web.gate import CALLER, Caller
from probant.workflows.stewardship.ledger import read_ledger
from probant.workflows.stewardship.status import read_status

EXCLUDE = ("correct", "exclude", "march.csv:2", "--reason", "A test deal")


@pytest.fixture(autouse=True)
def _second_approver(desk):
    desk.workspace.policy_file.write_text(f"{POLICY}[access]\nsecond_approver = true\n")


def standing(desk):
    """The first correction's state, and whether a build would take it up."""
    return read_ledger(desk)[0].state, bool(pending_dates(desk.workspace))


def test_a_correction_reaches_no_build_until_another_person_approves(desk, home):
    assert "probant correct approve 1" in probant(home, *EXCLUDE)
    assert standing(desk) == ("awaiting_approval", False)
    assert (read_status(desk).pending.awaiting_approval, read_status(desk).needs_build) == ([1], False)
    assert "Nothing changed" in probant(home, "build")
    assert "cannot also approve" in probant(home, "correct", "approve", 1, "--author", " ANA ", status=2)
    probant(home, "correct", "approve", 1, "--author", "bea")
    assert standing(desk) == ("pending", True)
    assert read_ledger(desk)[0].approval.author == "bea"
    assert "awaits no approval" in probant(home, "correct", "approve", 1, "--author", "cy", status=2)


def test_easing_the_policy_approves_nothing(desk, home):
    probant(home, *EXCLUDE)
    desk.workspace.policy_file.write_text(POLICY)
    assert standing(desk) == ("awaiting_approval", False)


def test_a_withdrawal_needs_a_second_person_too(desk, home):
    probant(home, *EXCLUDE)
    probant(home, "correct", "approve", 1, "--author", "bea")
    for decision, outcome in ((("reject", "--reason", "No"), ("pending", True)), (("approve",), ("withdrawn", False))):
        probant(home, "correct", "withdraw", 1, "--reason", "Wrong row", "--author", "bea")
        assert standing(desk) == ("awaiting_approval", True)
        probant(home, "correct", "approve", "--withdrawal", 1, "--author", "bea", status=2)
        assert "request to withdraw" in probant(home, "correct", *decision, 1, status=2)
        probant(home, "correct", *decision, "--withdrawal", 1)
        assert standing(desk) == outcome


def test_several_are_approved_all_or_none_by_the_tokens_holder(desk, home):
    probant(home, *EXCLUDE)
    probant(home, "correct", "exclude", "march.csv:3", "--reason", "Likewise", "--author", "bea")
    client = create_app(desk).test_client()
    client.environ_base["asgi.scope"] = {CALLER: Caller("bea", "steward")}
    assert client.post("/api/corrections/approval", json={"corrections": [1, 2]}).status_code == 400
    assert client.post("/api/corrections/approval", json={"corrections": [2], "author": "cy"}).status_code == 403
    assert read_status(desk).pending.awaiting_approval == [1, 2]
    client.post("/api/corrections/approval", json={"corrections": [1]})
    client.post("/api/corrections/rejection", json={"corrections": [2], "reason": "My mistake"})
    assert [one.state for one in read_ledger(desk)] == ["pending", "withdrawn"]
