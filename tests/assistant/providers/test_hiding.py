import pytest
from tests.assistant.providers.stand_in import Status

from probant.assistant.providers.asking import as_data
from probant.assistant.providers.hiding import Mask
from probant.assistant.providers.models import Models
from probant.book.release.directory import Counterparty, Directory
from probant.model.policy.llm import Llm, Provider

BOOK = Directory([Counterparty("k", "Ostrava Zinkwerke SA", ["ostrava zinkwerke sa"], [], None, True)])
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
        ("exposure to zinkwerke", "zinkwerke"),
        ("exposure to zinkwreke", "zinkwreke"),
        ("Ask Mrs Oyelaran about it", "Oyelaran"),
        ("what do we owe oyelaran holdings", "oyelaran"),
        ("combien prête-t-on à dupré et fils", "dupré"),
        ("write to j.oyelaran@example.org", "oyelaran"),
        ("exposure to 3ivx", "ivx"),
        ("exposure to 三菱", "三菱"),
        ("the deal ln00471 is late", "ln00471"),
        ("a limit of thirty-five million", "five"),
        ("une limite de quatre cents millions", "quatre"),
        ("a limit of 25 percent", "25"),
        ("a limit of 45 mrd", "45"),
        ("a limit of 30m", "30"),
        ("a limit of EUR30000000", "30"),
    ],
)
def test_each_provider_in_a_chain_sees_only_what_it_may(server, store, text, secret):
    providers = [server.provider("near"), server.provider("far", model="large:cloud")]
    server.reply(Status(400))
    server.respond = lambda request: request.text
    reply = Models(Llm(providers=providers, timeout_s=120), store, BOOK).complete(
        "test", [{"role": "user", "content": text}]
    )
    assert [secret in request.text for request in server.requests] == [True, False]
    assert reply.text == text


def test_the_products_own_words_and_fields_still_go():
    message = as_data(well_rated="What is our total exposure to oyelaran in France on 30 June, and why did it rise?")
    sent = Mask(["names"], lambda text: False).hide_in(message)
    assert sent["content"] == message["content"].replace("oyelaran", "NAME_1")
