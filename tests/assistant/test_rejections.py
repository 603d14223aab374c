import json

import pytest
from tests.assistant.providers.stand_in import Status

from probant.store.workspace import Workspace
from probant.workflows.upkeep.doctor import examine

REASON = "No such model for sk-own-4242"


def providers_of(service, **options):
    return next(one for one in examine(service.workspace, **options) if one.subject == "providers")


@pytest.mark.parametrize("body", [{"error": {"message": REASON}}, [{"error": {"message": REASON}}], {"detail": REASON}])
def test_a_rejected_request_shows_in_the_trace_and_to_the_doctor(server, service_with, monkeypatch, body):
    monkeypatch.setenv("OWN_KEY", "sk-own-4242")
    service = service_with(server.policy() + 'api_key_env = "OWN_KEY"')
    server.respond = lambda request: Status(404, json.dumps(body).encode())
    answer = service.ask("Total exposure", user="ana")
    assert answer.text == answer.statement
    assert service.answer(answer.id).trace[-1].errors == ["wording, local: http_404 (No such model for KEY)"]
    for found in (providers_of(service), providers_of(service, call_providers=True)):
        assert not found.is_sound and "No such model for KEY" in found.text
    server.respond = lambda request: {"word": "OK"}
    assert providers_of(service, call_providers=True).is_sound and providers_of(service).is_sound


@pytest.mark.parametrize(
    ("model", "keys", "told"),
    [
        ("large:cloud", {}, "gets no question, name, amount or document. It can word and judge answers, but cannot"),
        ("large:cloud", {"hide": ["amounts"]}, "with names but no amounts"),
        ("any", {}, "with nothing hidden"),
    ],
)
def test_the_doctor_says_what_a_provider_gets_and_can_do(server, tmp_path, model, keys, told):
    (tmp_path / "probant.toml").write_text(server.policy(**keys).replace('"any"', f'"{model}"'))
    assert told in next(one.text for one in examine(Workspace(tmp_path)) if one.subject == "providers")
