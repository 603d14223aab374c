import sys

import pytest
from click.testing import CliRunner

from probant.cli.main import main
from probant_eval.agent.tasks import read_suite


def test_every_shipped_task_is_solvable_and_strictly_verified(tmp_path):
    result = CliRunner().invoke(main, ["eval", "agent", "--dry-run", "--home", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    tasks = read_suite().tasks
    assert result.stdout.count("\nok ") == len(tasks) >= 24
    assert {task.dimension for task in tasks} == {"past", "lookup", "workflow", "robustness", "analysis"}


def test_without_its_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jmespath", None)
    result = CliRunner().invoke(main, ["eval", "agent", "--dry-run", "--home", str(tmp_path)], catch_exceptions=False)
    assert (result.exit_code, "`agent-eval` extra" in result.stderr) == (2, True)


def test_another_server_and_its_tasks_pass(agent):
    assert agent("--dry-run").exit_code == 0


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (('["add"]', '["add", "sum"]'), "has no tool sum"),
        (("a = 200", "a = 201"), "gives 1201 for 1200"),
        (("a = 200", 'a = "x"'), "call 1 (add) failed"),
        (('"result"', '"total"'), "gives nothing at total"),
        (("keep.sum", 'check = "result == `0`", keep.sum'), "does not meet"),
        (("Add two", "Is it 1,200? Add two"), "accepts the question itself"),
        (("tools =", 'wrong = ["1.20k"]\ntools ='), "accepts the wrong answer"),
        (("tools =", "expect.allow = [7654321.09]\ntools ="), "accepts a made-up figure"),
    ],
)
def test_a_task_that_proves_nothing_fails(agent, edit, words):
    result = agent("--dry-run", edit=edit)
    assert (result.exit_code, words in result.output) == (1, True), result.output


def test_a_lax_verifier_fails(agent, monkeypatch):
    monkeypatch.setattr("probant_eval.agent.dry_run.fault_in", lambda reply, task: None)
    output = agent("--dry-run").output
    assert all(f"accepts {kind}" in output for kind in ("an empty answer", "the question", "the wrong figure 1201"))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("prompt", "promt"), "tasks.one.prompt"),
        (("[1200]", "[]"), "needs numbers or texts"),
        (("[1200]", '["1,200"]'), "Write each number plainly"),
        (("[1200]", '["${sum}"]'), "truth has no sum"),
        (('"${sum}"', '"1200"'), "must use a kept value"),
        (('"result"', '"result[["'), "tasks.one.calls.0.keep.sum"),
        (("tools =", "tools"), "not valid TOML"),
        (("tools =", 'truth.x = { counterparty = "Nobody", field = "lei" }\ntools ='), "no true value for x"),
    ],
)
def test_a_bad_task_file_names_the_place(agent, edit, words):
    result = agent("--dry-run", edit=edit)
    assert (result.exit_code, words in result.output) == (2, True), result.output


def test_an_endpoint_that_does_not_answer_is_explained(agent, toy, tmp_path):
    for endpoint in (f"{toy}/nothing?key=secret", "http://[", tmp_path / "no-such-program"):
        result = agent("--dry-run", endpoint=endpoint)
        assert (result.exit_code, "No MCP server answers" in result.output) == (2, True), result.output
        assert "secret" not in result.output
