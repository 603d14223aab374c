import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest
from tests.steward_book import POLICY, probant

from probant.model.errors import InputError
from probant.service import Service
from probant.store import audit
from probant.store.verification import verify
from probant.store.workspace import Workspace
from probant.web.app import create_app
from probant.web.gate import CALLER, Caller
from probant.workflows.policy.draft import setting
from probant.workflows.policy.edits import all_edits, edit_policy

TEXT = "# Ours\n[limits]\ntier1 = 1 # Audited\n"
TIER1 = [setting("limits", "tier1", to=2)]
KILLED = """
import os, pathlib, signal, sys
from probant.store import audit, database, policy_file, workspace
setattr(eval(sys.argv[2]), sys.argv[3], lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
store = database.Store(workspace.Workspace(pathlib.Path(sys.argv[1])))
text, told = policy_file.policy_text(store.workspace), {"state": "saved", "changes": [], "reason": "Why"}
with store.workspace.lock("policy"):
    seen = policy_file.version_of(text)
    policy_file.save_policy(store, text.replace("= 1", "= 2"), seen, "policy_edit", "ana", told, "1")
"""


@pytest.fixture
def bare(tmp_path):
    service = Service(Workspace(tmp_path))
    service.workspace.policy_file.write_text(TEXT)
    service.workspace.policy_file.chmod(0o640)
    yield service
    service.store.close()


def standing(service):
    tier1 = service.workspace.policy().limits.tier1
    assert service.workspace.policy_file.read_text() == TEXT.replace("= 1", f"= {tier1}")
    assert service.workspace.policy_file.stat().st_mode & 0o777 == 0o640
    assert service.workspace.staged_policies() == []
    return tier1, [one.state for one in all_edits(service.store)]


@pytest.mark.parametrize(
    ("step", "by_hand", "outcome"),
    [
        ("audit record", 1, (1, [])),
        ("pathlib.Path replace", 1, (2, ["saved"])),
        ("pathlib.Path replace", 3, (3, ["rejected"])),
    ],
)
def test_after_a_kill_the_policy_is_whole_and_the_log_true(bare, step, by_hand, outcome):
    assert subprocess.run([sys.executable, "-c", KILLED, bare.workspace.home, *step.split()]).returncode == -9
    assert bare.workspace.policy_file.read_text() == TEXT
    bare.workspace.policy_file.write_text(TEXT.replace("= 1", f"= {by_hand}"))
    assert standing(bare) == outcome
    verify(bare.store)


@pytest.mark.parametrize(
    ("owner", "name", "states"), [(Path, "write_text", []), (audit, "append", []), (Path, "replace", ["rejected"])]
)
def test_a_full_disk_changes_nothing_and_the_edit_can_be_made_again(bare, monkeypatch, owner, name, states):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):
        patch.setattr(owner, name, full)
        edit_policy(bare, TIER1, "ana", "Why")
    assert standing(bare) == (1, states)
    edit_policy(bare, TIER1, "ana", "Why")
    assert standing(bare) == (2, [*states, "saved"])


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("limits.tier1", "-1", "tier1"),
        ("limits.concentration", "1000", "already says that"),
        ("limits.exempt_counterparties", '["Nobody"]', "Nobody in the book"),
        ("limits.equivalent_countries", '["Atlantis"]', "no country"),
        ("fields.branch", '{ type = "category" }', "no source has a column"),
        ("limits.rules.Cap", '{ plan = { measures = [{ sum = "nothing" }] }, max = 1 }', "nothing"),
        ("reporting_currency", '"QQQ"', "no currency"),
        ("llm.providers", "[]", "not a key that can be edited"),
    ],
)
def test_a_faulty_edit_says_why_and_leaves_no_trace(desk, home, key, value, cause):
    assert cause in probant(home, "policy", "set", "--reason", "Why", "--", key, value, status=2)
    assert (desk.workspace.policy_file.read_text(), all_edits(desk.store)) == (POLICY, [])


def test_a_second_person_approves_what_the_first_saw(desk, home):
    def ask(key, value):
        return probant(home, "policy", "set", key, value, "--reason", "Why")

    assert "is in the policy" in ask("access.second_approver", "true")
    for key, value in (("limits.tier1", 5000), ("limits.tier1", 6000), ("access.second_approver", "false")):
        assert "another person" in ask(key, value)
    assert "another person" in probant(home, "limits", "add", "exposure by desk", "--max", "1k", "--name", "Desks")
    assert "cannot also approve" in probant(home, "policy", "approve", 2, "--author", "ANA", status=2)
    probant(home, "policy", "approve", 2, "--author", "bo")
    assert "has changed since" in probant(home, "policy", "approve", 3, "--author", "bo", status=2)
    probant(home, "policy", "reject", 4, "--reason", "No")
    assert "No edit 4 awaits" in probant(home, "policy", "approve", 4, "--author", "bo", status=2)
    policy = desk.workspace.policy()
    assert (policy.limits.tier1, policy.limits.rules, policy.access.second_approver) == (5000, [], True)
    states = [one["state"] for one in json.loads(probant(home, "policy", "list", "--json"))["edits"]]
    assert states == ["saved", "saved", "awaiting_approval", "rejected", "awaiting_approval"]


def test_the_effect_is_that_of_the_build_and_publishes_nothing(desk, home):
    client = create_app(desk).test_client()
    client.environ_base["asgi.scope"] = {CALLER: Caller("bo", "steward")}
    settings, before = [{"key": ["limits", "concentration"], "value": "800"}], sorted(home.glob("releases/**/*"))
    effect = client.post("/api/policy/trial", json={"settings": settings}).json
    assert sorted(home.glob("releases/**/*")) == before
    assert effect["lines"] and effect["after"] != effect["before"]

    assert (
        client.post("/api/policy/edits", json={"settings": settings, "reason": "x", "seen": "old"}).status_code == 409
    )
    lifting = {"settings": [{"key": ["access", "second_approver"], "value": "false"}], "reason": "x"}
    assert client.post("/api/policy/edits", json=lifting).status_code == 403
    probant(home, "policy", "set", "limits.concentration", 800, "--reason", "Why")
    probant(home, "build")
    built = client.post("/api/query", json={"plan": {"intent": "limits"}}).json["figures"]
    verdicts = {(one["rule"], one["subject"]): one["status"] for one in built}
    assert all(verdicts[one["figure"]["rule"], one["figure"]["subject"]] == one["after"] for one in effect["lines"])
