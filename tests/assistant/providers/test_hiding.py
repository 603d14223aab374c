import pytest
from tests.assistant.providers.stand_in import Status

from probant.assistant.providers.asking import as_data
from probant.assistant.providers.models import Models, ModelsUnavailable
from probant.model.policy.llm import Llm, Provider

FAR = {"name": "groq", "model": "any"}
NEAR = {"name": "ollama", "model": "any"}


@pytest.mark.parametrize(
    ("provider", "hide", "hidden"),
    [
        (FAR, None, ["names", "amounts"]),
        (NEAR, None, []),
        (NEAR | {"model": "large:120b-cloud"}, None, ["names", "amounts"]),
        (NEAR | {"base_url": "http://localhost.example/v1"}, None, ["names", "amounts"]),
        (NEAR, ["names"], ["names"]),
        (FAR, [], []),
        (FAR | {"hide": []}, ["names"], []),
    ],
)
def test_what_leaves_the_machine_is_hidden_unless_the_policy_says_otherwise(provider, hide, hidden):
    settings = Llm(providers=[Provider(**provider)], hide=hide)
    assert settings.hidden_from(settings.providers[0]) == hidden
    assert bool(settings.for_documents().providers) == (not hidden)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("a limit of thirty-five million", "five"),
        ("une limite de quatre cents millions", "quatre"),
        ("a limit of 25 percent", "25"),
        ("a limit of 45 mrd", "45"),
        ("a limit of 30m", "30"),
        ("a limit of EUR30000000", "30"),
    ],
)
def test_each_provider_in_a_chain_sees_only_what_it_may(server, store, text, secret):
    providers = [server.provider("near"), server.provider("far", hide=["amounts"])]
    server.reply(Status(400))
    server.respond = lambda request: request.text
    reply = Models(Llm(providers=providers, timeout_s=120), store).complete("test", [{"role": "user", "content": text}])
    assert [secret in request.text for request in server.requests] == [True, False]
    assert reply.text == text


def test_a_remote_provider_is_passed_over_unless_a_step_has_a_prompt_with_no_users_words(server, store):
    models = Models(Llm(providers=[server.provider("far", model="large:cloud")]), store)
    with pytest.raises(ModelsUnavailable):
        models.complete("test", [as_data(question="exposure to total")])
    assert not server.requests
    assert models.failures == ["test, far: not asked, since `hide` keeps names from it"]
