"""A scripted model over HTTP. It proves the loop's wiring, and nothing about any model."""

import json

import pytest
from tests.assistant.providers.stand_in import StandIn, Status, calls

ADD = calls(("add", {"a": 200, "b": 1000}))
RIGHT = "It is 1,200.\nANSWER: 1,200"


@pytest.fixture
def model(tmp_path):
    with StandIn() as model:
        (tmp_path / "probant.toml").write_text(model.policy() + "price = { input = 10, output = 100, cached = 1 }\n")
        yield model


@pytest.fixture
def attempts(tmp_path):
    return lambda: json.loads((tmp_path / "results.json").read_text("utf-8"))["attempts"]


def test_an_attempt_is_recorded_whole(agent, model, attempts):
    model.reply(calls(("add", {"a": "x"})), calls(("add", "{broken")), ADD, RIGHT)
    assert agent().exit_code == 0
    (one,) = attempts()
    assert (one["success"], one["turns"], one["tool_calls"], one["tool_errors"]) == (True, 4, 3, 2)
    assert (one["tokens"], float(one["cost_usd"])) == ({"input": 400, "cached": 160, "output": 80}, 0.01056)
    assert [message["role"] for message in one["transcript"]] == [
        "system",
        "user",
        *["assistant", "tool"] * 3,
        "assistant",
    ]
    assert [tool["function"]["name"] for tool in model.requests[0].body["tools"]] == ["add", "flood", "meet"]


def test_parallel_calls_run_together_and_each_gets_its_own_result(agent, model):
    model.reply(calls(("meet", {"name": "first"}), ("meet", {"name": "second"})), RIGHT)
    agent()
    asked, *results = model.requests[1].body["messages"][-3:]
    ids = [call["id"] for call in asked["tool_calls"]]
    assert [(one["tool_call_id"], one["content"]) for one in results] == [(ids[0], "first"), (ids[1], "second")]


def test_a_long_result_is_cut_and_the_model_is_told(agent, model, attempts):
    model.reply(calls(("flood", {})), RIGHT)
    agent()
    shown, notice = model.requests[1].body["messages"][-1]["content"].split("\n")
    assert (shown, "30,000 of 40,000" in notice) == ("x" * 30_000, True)
    assert attempts()[0]["calls"][0]["characters"] == 40_000


def test_the_turn_limit_a_wrong_figure_and_a_guess_each_fail(agent, model, attempts):
    model.reply(ADD, ADD, ADD, "ANSWER: 1,201", RIGHT)
    assert agent("--max-turns", 2, tasks=("endless", "wrong", "guess")).exit_code == 0
    reasons = ["no answer after 2 turns", "it gives 1,201 for 1200", "it got no result from add"]
    assert [(one["success"], one["reason"]) for one in attempts()] == [(False, reason) for reason in reasons]


def test_a_fault_fails_its_task_alone(agent, model, attempts):
    model.reply(calls(("drop", {})), *[Status(400)] * 4, ADD, RIGHT)
    assert agent(tasks="abcdef").exit_code == 1
    assert [one["ending"] for one in attempts()] == ["connection_fault", *["provider_fault"] * 4, "answered"]
    assert attempts()[0]["tokens"]["input"] == 100
    assert attempts()[-1]["success"]


def test_results_are_on_disk_before_the_next_task(agent, model, attempts):
    model.reply(ADD, RIGHT)
    model.respond = lambda request: f"ANSWER: {len(attempts())} saved"
    agent(tasks="ab")
    assert attempts()[1]["answer"] == "1 saved"


def test_repeats_are_compared_with_the_last_run_which_is_kept(agent, model, tmp_path):
    model.reply(ADD, RIGHT, ADD, RIGHT, "ANSWER: NONE")
    agent()
    output = agent("--repeat", 2, "--compare").output
    assert "worse   toy/one: 100% -> 50%" in output
    assert len(list(tmp_path.glob("results*.json"))) == 2


def test_a_model_of_unknown_price_has_no_cost(agent, model, attempts):
    model.reply(ADD, RIGHT)
    agent("--model", "tiny/v1", "--base-url", model.address())
    assert (model.requests[0].body["model"], attempts()[0]["cost_usd"]) == ("tiny/v1", None)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "No model is named"),
        (["--model", "tiny"], "names no provider"),
        (["--model", "mistral/any"], "MISTRAL_API_KEY is not set"),
        (["--model", "tiny", "--base-url", "nowhere"], "base_url"),
        (["--dry-run", "--only", "nothing"], "No task matches"),
    ],
)
def test_a_mistake_stops_the_run_before_it_spends(agent, monkeypatch, options, words):
    monkeypatch.delenv("MISTRAL_API_KEY", raising=False)
    result = agent(*options)
    assert (result.exit_code, words in result.output) == (2, True), result.output


def test_a_remote_provider_gets_no_transcript_of_a_users_server_by_default(agent, model):
    result = agent("--model", "large:cloud", "--base-url", model.address("far"))
    assert (result.exit_code != 0, "hide" in result.output, model.requests) == (True, True, [])
