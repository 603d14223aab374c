"""What users stored with each released format opens whole. A new format adds a backup here; none is ever rewritten."""

import json
import zipfile
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
from tests.databases import postgres_url

from probant.book.build.run import build, pending_dates
from probant.engine.restatements.restatement import restatements
from probant.model.clearance import Clearance
from probant.model.plan import Plan
from probant.service import Service
from probant.store import audit
from probant.store.boards import all_boards
from probant.store.corrections import active_corrections
from probant.store.signoffs import standing_signoffs
from probant.store.state_copy import copy_state
from probant.store.tokens import all_tokens
from probant.store.workspace import Workspace
from probant.workflows.limits.excesses import register
from probant.workflows.policy.edits import all_edits
from probant.workflows.reporting.audit_file import write_audit_file
from probant.workflows.upkeep.backup import restore
from probant.workflows.upkeep.doctor import examine

__all__ = ["postgres_url"]


def restored(name, folder):
    workspace = Workspace(folder / "home")
    restore(Path(__file__).with_name(f"{name}.tar.xz"), workspace)
    return Service(workspace)


def stored_answers(service):
    with service.store.read() as connection:
        return [service.answer(entry.ref) for entry in audit.find(connection, "answer")]


def shapes(book):
    marts = {name.partition("/")[0] for name in book.entry.files}
    return {mart: {row["column_name"]: row["column_type"] for row in book.fetch(f"describe {mart}")} for mart in marts}


def faults(service):
    return [finding for finding in examine(service.workspace) if not finding.is_sound]


def test_a_small_workspace_opens_answers_and_replays(tmp_path):
    service = restored("workspace-1", tmp_path)
    assert faults(service) == []
    assert [service.replay(answer.id).differences for answer in stored_answers(service)] == [[]] * 4
    assert [correction.value for correction in active_corrections(service.store)] == ["25"]
    assert [document.name for document in service.library.documents()] == ["rules"]
    assert service.ask("Exposure to Oak", user="tests").figures[0].value == 125
    assert set(pending_dates(service.workspace)) <= set(service.release().dates)


@pytest.fixture(scope="module")
def month_end(tmp_path_factory):
    """Two releases of two sources, with each kind of doubt, and answers whose rules or reader have since changed."""
    service = restored("workspace-1-month-end", tmp_path_factory.mktemp("format-1"))
    return service, stored_answers(service)


def test_every_stored_answer_and_refusal_replays(month_end):
    service, answers = month_end
    assert len(answers) == 58
    assert len({answer.plan["intent"] for answer in answers if answer.figures or answer.passages}) == 13
    replays = [(answer.question or answer.plan, service.replay(answer.id).differences) for answer in answers]
    assert [replay for replay in replays if replay[1]] == []
    assert faults(service) == []


def test_with_its_state_in_postgresql_it_is_upgraded_and_replays(tmp_path, postgres_url, monkeypatch):
    workspace = restored("workspace-1", tmp_path).workspace
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    copy_state(workspace, user="tests")
    (workspace.home / "state.sqlite").unlink()
    with closing((service := Service(workspace)).store):
        assert [service.replay(answer.id).differences for answer in stored_answers(service)] == [[]] * 4
        assert faults(service) == []


def test_stored_figures_still_lead_to_their_rows(month_end):
    service, answers = month_end
    for answer in answers:
        for index, figure in enumerate(answer.figures):
            rows = service.evidence(answer.id, index).rows
            if figure.name in ("exposure", "total"):
                assert sum(Decimal(row["value"]) for row in rows) == figure.value, answer.plan


def test_a_stored_lesson_and_the_banks_own_words_are_still_understood(month_end):
    service, _ = month_end
    for question, name in [("Give me the skinny on Birchwood", "Birchwood"), ("ead on Vault", "Vault Bank")]:
        assert service.ask(question, user="tests").figures[0].subject == name


def test_an_audit_file_holds_the_release_as_its_build_recorded_it(month_end, tmp_path):
    service, answers = month_end
    with (tmp_path / "answer.zip").open("wb") as out:
        write_audit_file(service, answers[0].id, out, "tests")
    with zipfile.ZipFile(tmp_path / "answer.zip") as zipped:
        books, entries = (json.loads(zipped.read(name)) for name in ("release.json", "audit.json"))
    (built,) = (json.loads(entry["payload"]) for entry in entries["entries"] if entry["kind"] == "build")
    for day, book in books["books"].items():
        assert {name: stamp["sha256"] for name, stamp in book["files"].items()} == built["files"][day]


@pytest.fixture(scope="module")
def cover(tmp_path_factory):
    """In dollars, with cover within and between groups, legs, a missed control total, and dimensions as typed."""
    return restored("workspace-1-cover", tmp_path_factory.mktemp("format-1"))


def test_answers_on_cover_and_typed_dimensions_replay(cover):
    replays = [(answer.plan, cover.replay(answer.id).differences) for answer in stored_answers(cover)]
    assert len(replays) == 60
    assert [replay for replay in replays if replay[1]] == []


def test_an_upgraded_release_says_what_it_lacks(cover):
    warnings = {one.code: one.text for one in cover.ask("Total exposure", user="tests").warnings}
    assert "earlier_rules" in warnings
    assert "its control total is 99,999.00" in warnings["control_total"]
    # The files have netting sets and undrawn amounts, which were not read. No stage is typed "3".
    plans = [
        {"intent": "analysis", "measures": [{"sum": "undrawn"}]},
        {"intent": "breakdown", "by": "netting_set"},
        {"intent": "portfolio_total", "only": {"Stage": ["3"]}},
    ]
    assert [cover.query(Plan.model_validate(plan), user="tests").decision for plan in plans] == ["refused"] * 3


def test_a_new_build_keeps_corrections_and_signoffs(tmp_path):
    service = restored("workspace-1-month-end", tmp_path)
    old_answers = stored_answers(service)
    build(service.workspace, user="tests")

    def exposure(name, day):
        plan = Plan.model_validate({"intent": "counterparty_exposure", "subjects": [name], "date": day})
        return service.query(plan, user="tests").figures[0].value

    assert (exposure("Rowan", "2026-03-31"), exposure("Maple", "2026-02-28")) == (25, 75)
    assert len(standing_signoffs(service.store)) == 2
    assert service.replay(old_answers[0].id).matches
    new, old = service.release(), service.release(old_answers[-1].release)
    assert shapes(old.book()) == shapes(new.book())
    # Oak's loan L1 is in two sources in February, which today's range allows for.
    february = min(restatements(new, standing_signoffs(service.store).values()), key=lambda one: one.signoff.date)
    assert (february.is_comparable, february.difference) == (True, 5)
    assert {"Maple", "Oak SA"} <= {move.name for move in february.moves}
    assert faults(service) == []


def test_format_2_opens_replays_and_builds(tmp_path):
    """It has upgraded books, a release of the bank's own rule, and one of each record that format 1 lacked."""
    service = restored("workspace-2", tmp_path)
    answers = stored_answers(service)
    since = [answer for answer in answers if answer.release and not service.release(answer.release).is_upgraded]
    assert (len(since) > 50, sum(bool(answer.only) for answer in since)) == (True, 3)
    assert service.release(since[0].release).manifest.own.rules.keys() >= {"cancelled_deal"}
    by_kind = {(one.release, (one.plan or {}).get("intent"), one.decision, bool(one.only)): one for one in since}
    replays = [(one.plan, service.replay(one.id).differences) for one in (answers[0], *by_kind.values())]
    assert [replay for replay in replays if replay[1]] == []

    build(service.workspace, user="tests")
    (board,), (excess,) = all_boards(service.store), register(service)
    limited = {one.name: one.clearance for one in all_tokens(service.store) if one.clearance.is_limited}
    assert limited == {"lender": Clearance.of({"product": ["loan"]})}
    assert (board.name, board.is_in_pack, [pin.title for pin in board.pins]) == ("Committee", True, ["Deals"])
    assert (excess.keys, excess.state) == ({"counterparty": "Birchwood"}, "approved")
    assert [edit.state for edit in all_edits(service.store)] == ["saved"] * 2
    ledger = [one.value for one in service.preview(Plan(intent="reconciliation")).figures if one.name == "ledger"]
    assert sorted(ledger) == [1305, 2100]
    assert service.ask("Exposure to Rowan", user="tests").figures[0].value == 25 + 3
    assert faults(service) == []
