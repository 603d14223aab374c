import pytest

from probant.assistant.grounding import objection
from probant.language.questions import scan_question
from probant.model.plan import Plan
from probant.service import Service

BRENNMARK = {"intent": "counterparty_exposure", "subjects": ["Brennmark"]}
TOP = {"intent": "top_counterparties", "n": 3}
DEAL = {"intent": "headroom", "subjects": ["Brennmark"], "amount": 5_000_000}


@pytest.fixture(scope="module")
def objection_to(demo_workspace):
    contents = Service(demo_workspace).release().contents
    return lambda question, plan: objection(Plan.model_validate(plan), scan_question(question, contents), contents)


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("What's the kerfuffle with Brennmark?", BRENNMARK),
        ("Quelle est la douloureuse de Brennmark hors dérivés ?", BRENNMARK | {"except": {"product": ["derivative"]}}),
        ("What was the kerfuffle with Brennmark last month?", BRENNMARK | {"date": "2026-02-28"}),
        ("Who are our 3 leviathans?", TOP),
        ("Top 3 zaibatsus", TOP | {"level": "group"}),
        ("Can we shoehorn 5 million into Brennmark?", DEAL),
    ],
)
def test_a_plan_that_accounts_for_every_word_stands(objection_to, question, plan):
    assert objection_to(question, plan) is None


@pytest.mark.parametrize(
    ("question", "plan", "reason"),
    [
        ("What's the kerfuffle with Brennmark?", BRENNMARK | {"subjects": ["Helvatis"]}, "names"),
        ("What's the kerfuffle with Brennmark and Helvatis?", BRENNMARK, "names"),
        ("What's the kerfuffle with Brennmark?", BRENNMARK | {"only": {"country": ["DE"]}}, "filters"),
        ("Kerfuffle with Brennmark excluding bonds", BRENNMARK, "filters"),
        ("Kerfuffle with Brennmark excluding bonds", BRENNMARK | {"only": {"product": ["bond"]}}, "filters"),
        ("Who are our 3 leviathans?", TOP | {"n": 4}, "numbers"),
        ("Can we shoehorn 5 million into Brennmark?", DEAL | {"amount": 5}, "numbers"),
        ("Can we shoehorn 5 million dollars into Brennmark?", DEAL, "numbers"),
        ("What was the kerfuffle with Brennmark last month?", BRENNMARK, "dates"),
        ("What's the kerfuffle with the Brennmark group?", BRENNMARK, "a known word"),
        ("Who are our 3 leviathans in Xanadu?", TOP | {"level": "group"}, "a name"),
    ],
)
def test_a_plan_that_adds_or_drops_anything_is_turned_down(objection_to, question, plan, reason):
    assert reason in objection_to(question, plan)


def test_a_model_s_reading_is_offered_and_never_answered(server, service_with):
    server.reply(DEAL | {"subjects": ["Brennmark"], "amount": "NUMBER_1 million", "only": [], "n": None, "op": ""})
    policy = server.policy(wording=False, hide=["amounts"])
    answer = service_with(policy).ask("Can we shoehorn 2.5 million into Brennmark?", user="ana")
    assert (answer.decision, "shoehorn" in answer.refusal.reason) == ("refused", True)
    assert answer.refusal.choices[0].plan == {
        "intent": "headroom",
        "subjects": ["Brennmark Stahlwerke AG"],
        "amount": "2500000",
    }
    assert [step.step for step in answer.trace].count("plan") == 1


def test_a_wrong_reply_leaves_the_refusal_of_the_rules(server, service_with):
    replies = [
        {"intent": "none"},
        BRENNMARK | {"subjects": ["Siemens"]},
        BRENNMARK | {"subjects": 7},
        {"only": [1]},
        "?",
    ]
    server.reply(*replies)
    question = "What's the kerfuffle with Brennmark?"
    expected, service = service_with().ask(question, user="ana").refusal, service_with(server.policy())
    assert [service.ask(question, user="ana").refusal for _ in replies] == [expected] * len(replies)
    assert len(server.requests) == len(replies)
