import json
import subprocess
import sys

from tests.assistant.providers.stand_in import HANG

from probant.assistant.learning.critic import rate_next
from probant.assistant.providers.models import Models
from probant.workflows.tickets.drafting import TicketRequest, draft_reply

QUESTION = "Exposure to Brennmark"
GOOD, BAD = "Here is the answer: {1} {2}", "{1} {2} Nobody is over the limit."
LOADED = """
import sys
from probant.service import Service
from probant.store.workspace import Workspace
Service(Workspace.locate(sys.argv[1])).ask("Total exposure", user="ana")
heavy = ("probant.assistant.providers", "probant.assistant.learning", "requests")
print([name for name in sys.modules if name.startswith(heavy)])
"""


def test_a_good_wording_takes_one_call_and_says_what_shaped_it(server, service_with):
    server.reply(GOOD)
    service = service_with(server.policy() + "price = { input = 1, output = 5 }")
    answer = service.ask(QUESTION, user="ana")
    assert answer.text == "Here is the answer: " + answer.statement
    assert (len(server.requests), answer.as_json()["cost"]) == (1, "0.0002")
    assert (answer.shaping.provider, len(answer.shaping.instructions)) == ("local", 3)
    assert service.answer(answer.id) == answer
    assert service.replay(answer.id).matches


def test_a_bad_wording_gets_one_more_try_and_then_the_template(server, service_with):
    server.reply(BAD, GOOD, BAD, BAD, "Unused")
    service = service_with(server.policy())
    second, never = (service.ask(QUESTION, user="ana") for _ in range(2))
    assert "nobody" in server.requests[1].body["messages"][-1]["content"]
    assert (second.shaping.outcome, second.shaping.caught) == ("model", [["added_words"]])
    assert (never.shaping.outcome, never.text, never.cost) == ("rejected", never.statement, None)


def test_the_judge_has_the_last_word_and_silence_is_no(server, service_with):
    no, yes = ({"grounded": verdict, "reason": "So."} for verdict in (False, True))
    server.reply(GOOD, no, GOOD, yes, GOOD, "garbage")
    service = service_with(server.policy(judge=True))
    judged, unjudged = (service.ask(QUESTION, user="ana") for _ in range(2))
    assert (judged.shaping.outcome, judged.shaping.caught) == ("model", [["ungrounded"]])
    assert unjudged.text == unjudged.statement


def test_providers_that_hang_leave_the_statement(server, service_with):
    server.respond = lambda request: HANG
    answer = service_with(server.policy("first", "second", timeout_s=0.5)).ask(QUESTION, user="ana")
    assert (answer.decision, answer.shaping.outcome, answer.text) == ("answered", "unavailable", answer.statement)


def test_hidden_names_and_amounts_reach_no_provider(server, service_with):
    server.reply(GOOD)
    answer = service_with(server.policy(hide=["names", "amounts"])).ask(QUESTION, user="ana")
    sent = server.requests[0].text.lower()
    assert "Brennmark" in answer.text
    assert not [
        secret for secret in ("brennmark", "stahlwerke", "000,000", f"{answer.figures[0].value:,}") if secret in sent
    ]


def test_a_remote_provider_gets_no_word_that_a_user_wrote(server, service_with):
    """No list can tell the company Total from a total, so no word of a request may go, in any step."""
    server.respond = lambda request: BAD if len(server.requests) % 2 else GOOD
    service = service_with(server.policy(judge=True).replace('"any"', '"large:cloud"'))

    def sent_for(name):
        server.requests.clear()
        service.ask(f"Can we shoehorn 2.5 million into {name}?", user="ana")
        text = f"Please call {name} about it. What is our exposure to {name}?"
        draft_reply(service, TicketRequest(title=name, text=text, category="general"), user="ana")
        service.ask(f"{name} exposure", user="ana")
        while rate_next(Models(service.policy.llm, service.store), service.policy.learning):
            pass
        assert server.requests
        return json.dumps([request.body for request in server.requests]).lower()

    for name in ("Total", "total", "Brennmark", "Oyelaran", "France"):
        assert name.lower() not in sent_for(name)


def test_no_model_is_asked_about_an_unknown_name_or_what_no_plan_honours(server, service_with):
    service = service_with(server.policy())
    assert service.ask("Exposure to Foobar", user="ana").decision == "refused"
    assert service.ask("Average exposure, guvnor", user="ana").decision == "refused"
    assert not server.requests


def test_with_no_provider_none_of_this_is_loaded(demo_workspace):
    assert subprocess.check_output([sys.executable, "-c", LOADED, demo_workspace.home], text=True) == "[]\n"
