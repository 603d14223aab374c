import json
from decimal import Decimal

import pytest
from tests.assistant.providers.stand_in import HANG, TRICKLE, Said, Status, calls

from probant.assistant.providers.admission import obstacle
from probant.assistant.providers.models import Deadline, Models, ModelsUnavailable, Tool
from probant.book.release.directory import Counterparty, Directory
from probant.model.errors import InputError
from probant.model.policy import read_policy
from probant.model.policy.llm import KNOWN_ADDRESSES, Llm, Provider
from probant.store import calls as log

HELLO = [{"role": "user", "content": "Hello"}]
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"], "additionalProperties": False}
TOOL = Tool("count", "Counts.", SCHEMA)
PRICE = {"input": 2, "cached": 1, "output": 10}


@pytest.mark.parametrize("vendor", [*KNOWN_ADDRESSES, "local"])
def test_every_vendor_gives_text_json_and_tool_calls(server, store, vendor):
    models = Models(server.settings(vendor), store)
    server.reply("Hi", '```json\n{"n": 3}\n```', calls(("count", {"n": 1}), ("count", "{oops")), "Done")
    assert models.complete("test", HELLO).text == "Hi"
    assert models.complete("test", HELLO, schema=SCHEMA).data == {"n": 3}
    turn = models.complete("test", HELLO, tools=[TOOL])
    assert [call.arguments for call in turn.tool_calls] == [{"n": 1}, None]
    history = [*HELLO, turn.message, *(call.result("1") for call in turn.tool_calls)]
    assert models.complete("test", history, tools=[TOOL]).text == "Done"


def raw(message, **usage):
    return Status(200, json.dumps({"choices": [{"message": message}], "usage": usage}).encode())


def calls_with_ids(*ids):
    function = {"name": "count", "arguments": "{}"}
    return raw({"tool_calls": [{"id": one, "type": "function", "function": function} for one in ids]})


@pytest.mark.parametrize(
    ("first", "reply", "second"),
    [
        ("gemini", calls(("count", {"n": 1})), "mistral"),
        ("openai", calls_with_ids("call_with_a_long_id"), "mistral"),
        ("mistral", calls(("count", {"n": 1})), "gemini"),
    ],
)
def test_a_conversation_goes_on_with_another_vendor(server, store, first, reply, second):
    models = Models(server.settings(first, second), store)
    server.reply(reply, Status(400), "Done")
    turn = models.complete("test", HELLO, tools=[TOOL])
    assert models.complete("test", [*HELLO, turn.message, turn.tool_calls[0].result("1")]).provider == second


def test_tool_calls_with_no_id_are_told_apart(server, store):
    server.reply(calls_with_ids("", "", None))
    turn = Models(server.settings(), store).complete("test", HELLO, tools=[TOOL])
    ids = [call.id for call in turn.tool_calls]
    assert len(set(ids)) == 3
    assert ids == [call["id"] for call in turn.message["tool_calls"]]


@pytest.mark.parametrize(("kind", "choices"), [("integer", [1, 2]), ("string", ["above", ""])])
def test_gemini_is_told_the_choices_that_it_refuses_as_an_enum_and_is_held_to_them(server, store, kind, choices):
    schema = SCHEMA | {"properties": {"n": {"type": kind, "enum": choices}}}
    models = Models(server.settings("gemini"), store)
    server.reply({"n": choices[1]}, "Hi", {"n": choices[0] * 3})
    assert models.complete("test", HELLO, schema=schema).data == {"n": choices[1]}
    sent = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert json.dumps(choices) in sent["properties"]["n"]["description"]
    assert models.complete("test", HELLO, tools=[Tool("count", "Counts.", schema)]).text == "Hi"
    with pytest.raises(ModelsUnavailable, match="off_schema"):
        models.complete("test", HELLO, schema=schema)


@pytest.mark.parametrize("vendor", KNOWN_ADDRESSES)
def test_every_vendor_takes_a_value_that_may_be_null(server, store, vendor):
    schema = SCHEMA | {"properties": {"n": {"type": ["integer", "null"]}}}
    server.reply({"n": None})
    assert Models(server.settings(vendor), store).complete("test", HELLO, schema=schema).data == {"n": None}


@pytest.mark.parametrize("vendor", ["anthropic", "groq"])
def test_a_vendor_that_takes_no_schema_gets_it_in_the_prompt(server, store, vendor):
    server.reply({"n": 3})
    Models(server.settings(vendor), store).complete("test", HELLO, schema=SCHEMA)
    assert json.dumps(SCHEMA) in server.requests[0].text


def test_thoughts_that_only_the_total_counts_are_paid_as_output(server, store):
    server.reply(raw({"content": "Hi"}, prompt_tokens=100, completion_tokens=20, total_tokens=600))
    models = Models(Llm(providers=[server.provider("gemini", price=PRICE)]), store)
    models.complete("test", HELLO)
    assert (models.calls[0].output_tokens, models.cost) == (500, Decimal("0.0052"))


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (HANG, "timeout"),
        (TRICKLE, "timeout"),
        (Status(429, headers={"Retry-After": "60"}), "http_429"),
        (Status(307, headers={"Location": "/elsewhere"}), "http_307"),
        (Status(200, b"<html>"), "garbage"),
        (Status(200, b'{"choices": [{"message": {"content": 7}}], "usage": []}'), "garbage"),
        (Said(None), "empty"),
        (Said('{"n": 1}', finish_reason="length"), "cut_short"),
        ({"n": "three"}, "off_schema"),
    ],
)
def test_the_next_provider_takes_over_and_both_calls_are_logged(server, store, reply, outcome):
    server.reply(reply, {"n": 3})
    models = Models(server.settings("first", "second", timeout_s=2 if outcome == "timeout" else 30), store)
    assert models.complete("test", HELLO, schema=SCHEMA).provider == "second"
    assert [(call.provider, call.outcome) for call in log.latest(store, 5)] == [("second", "ok"), ("first", outcome)]


def test_nothing_is_sent_once_the_deadline_has_passed(server, store):
    with pytest.raises(ModelsUnavailable, match="no time left"):
        Models(server.settings(), store).complete("test", HELLO, Deadline.after(0))
    assert not server.requests


def test_a_passing_fault_is_tried_once_more(server, store):
    server.reply(Status(529), "Hi", Status(503), Status(503), "Unused")
    models = Models(server.settings(), store)
    assert models.complete("test", HELLO).text == "Hi"
    with pytest.raises(ModelsUnavailable, match="local: http_503"):
        models.complete("test", HELLO)


@pytest.mark.parametrize("replies", [[Status(401)] * 3, [Status(429, headers={"Retry-After": "600"})]])
def test_a_provider_that_keeps_failing_or_asks_for_it_is_paused(server, store, replies):
    server.reply(*replies)
    for _ in range(len(replies) + 1):
        with pytest.raises(ModelsUnavailable) as raised:
            Models(server.settings(), store).complete("test", HELLO)
    assert "paused until" in str(raised.value)
    assert len(server.requests) == len(replies)


def test_costs_are_logged_and_an_unknown_price_stays_unknown(server, store):
    server.respond = lambda request: "Hi"
    costs = []
    for provider in (server.provider(price=PRICE), server.provider("openai", model="gpt-4o-mini"), server.provider()):
        models = Models(Llm(providers=[provider]), store)
        models.complete("test", HELLO)
        costs.append(models.cost)
    assert (costs[0], costs[2]) == (Decimal("0.00036"), None)
    assert 0 < costs[1] < costs[0]
    (usage,) = log.usage_by(store, "step")
    assert (usage.cost_usd, usage.unpriced, usage.cached_tokens) == (costs[0] + costs[1], 1, 120)


def test_the_daily_cap_stops_calls(server, store):
    server.respond = lambda request: "Hi"
    models = Models(Llm(providers=[server.provider(price=PRICE)], daily_cap_usd=Decimal("0.0005")), store)
    models.complete("test", HELLO)
    models.complete("test", HELLO)
    with pytest.raises(ModelsUnavailable, match="daily_cap_usd"):
        models.complete("test", HELLO)
    unpriced = Provider(name="far", model="any", base_url="https://models.invalid/v1")
    assert "price" in obstacle(store, models.settings, unpriced)


def test_a_key_goes_only_where_it_is_meant_and_is_never_kept(server, store, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-vendor")
    monkeypatch.setenv("OWN_KEY", "sk-own-4242")
    server.reply(Status(401), Status(401, b'{"error": "Incorrect key sk-own-4242"}'))
    settings = Llm(providers=[server.provider("openai"), server.provider(api_key_env="OWN_KEY")])
    with pytest.raises(ModelsUnavailable) as raised:
        Models(settings, store).complete("test", HELLO)
    assert [request.headers.get("Authorization") for request in server.requests] == [None, "Bearer sk-own-4242"]
    assert "sk-own" not in f"{raised.value} {caplog.text} {log.latest(store, 5)}"
    assert Provider(name="openai", model="any").key_variable == "OPENAI_API_KEY"


def test_names_and_amounts_are_hidden_and_put_back(server, store):
    directory = Directory([Counterparty("k", "Crédit Vörde SA", ["credit vorde sa"], ["C-77"], None, True)])
    models = Models(server.settings(hide=["names", "amounts"]), store, directory)
    server.reply(calls(("count", {"who": "NAME_1", "over": "NUMBER_3 M€"})))
    question = "Top 5 at 31 March 2026: is CREDIT VORDE (c-77) over 30 M€ or 1 250 000,50?"
    stored = json.dumps({"subject": "Crédit Vörde SA", "value": 4500})
    messages = [{"role": "user", "content": text} for text in (question, stored)]
    turn = models.complete("test", messages, tools=[TOOL], blind=messages)
    assert server.requests[0].text.splitlines() == [
        "Top 5 at 31 March 2026: is NAME_1 (NAME_2) over NUMBER_3 M€ or NUMBER_4?",
        '{"subject": "NAME_5", "value": "NUMBER_6"}',
    ]
    assert turn.tool_calls[0].arguments == {"who": "CREDIT VORDE", "over": "30 M€"}


def test_embeddings_come_in_order(server, store):
    first, second, third = Models(Llm(), store).embed("test", ["a b", "c", "b a"], server.provider())
    assert first == third != second


@pytest.mark.parametrize(
    ("entry", "told"),
    [('name = "mine"\nmodel = "m"', "base_url"), ('name = "groq"', "model"), ('name = "groq"\nmodle = "m"', "model")],
)
def test_a_wrong_provider_is_explained(tmp_path, entry, told):
    (tmp_path / "probant.toml").write_text(f"[[llm.providers]]\n{entry}\n")
    with pytest.raises(InputError, match=told):
        read_policy(tmp_path / "probant.toml")


def test_the_settings_can_be_written_into_another_policy(server, tmp_path):
    settings = Llm(
        providers=[server.provider(model='é "1"', price=PRICE)], hide=["names"], daily_cap_usd=Decimal("0.5")
    )
    (tmp_path / "probant.toml").write_text(settings.as_toml(), "utf-8")
    assert read_policy(tmp_path / "probant.toml").llm == settings
