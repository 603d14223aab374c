"""Questions in which every word is known, and whose nearest plan would give a wrong figure. Model-labelled."""

import json
from pathlib import Path

import pytest
from tests.language.books import BOOK, CREDIT, plan_of, reading

from probant.language.rendering import reading_of

# For each kind of fault: questions to refuse, and their neighbours, which must be answered or offered.
KINDS = {
    "the age of somebody": (
        ["How old is Olmeda?", "Quel âge a Olmeda ?", "Recent loans to Olmeda", "Any update on Olmeda?"],
        [
            "How old are the Olmeda figures?",
            "Is Olmeda up to date?",
        ],
    ),
    "the quality of somebody": (
        ["Is Olmeda reliable?", "Which banks failed?", "Quelle est la qualité du portefeuille de prêts ?"],
        ["Is the Olmeda figure reliable?", "Combien de prêts ont été rejetés ?", "Quality score for Olmeda"],
    ),
    "a name made of harmless words": (
        ["exposure to hello bank", "key bank exposure", "top 5 hors hello bank", "exposure to sure insurance"],
        ["hello, bank exposure please", "Our key bank counterparties", "Exposure to the bank sector"],
    ),
    "deals done in a period": (
        ["Loans granted in February", "Combien a-t-on prêté en janvier ?", "Guarantees issued last month"],
        ["How much had we lent to Norhaven at the end of February?", "Loans to Olmeda in February"],
    ),
    "what we owe": (
        ["Loans from banks", "How much has Olmeda lent us?", "Garanties reçues de Vorde Bank"],
        ["What is due from Olmeda?", "Can Olmeda borrow 5m from us?"],
    ),
    "somebody else's book": (
        ["What is Olmeda's exposure to Norhaven?", "Les prêts de Norhaven à Olmeda", "Exposure of Olmeda to banks"],
        ["Olmeda exposure vs Norhaven exposure", "Exposure of Olmeda against Norhaven"],
    ),
    "a negated verb": (
        [
            "On n'a pas de dérivés avec Olmeda ?",
            "Are we not exposed to Spain?",
            "Qui n'est plus en dépassement ?",
        ],
        ["Exposure not in euros", "Encours qui ne sont pas en euros"],
    ),
    "only or as well": (
        ["Total avec les dérivés", "Total exposure, even derivatives", "Exposure with a guarantee"],
        ["Total avec les banques", "Top 5 clients with derivatives", "Total including banks"],
    ),
    "a share of a part": (
        [],
        ["What share of our exposure is in dollars?", "Quelle est la part d'Olmeda dans le total ?"],
    ),
    "some of a class": (
        [
            "Exposure to listed banks",
            "Exposition sur certains clients",
            "Exposure to that country",
            "Banks like Olmeda",
        ],
        ["Do we have some loans in Spain?", "Are some banks over the limit?"],
    ),
    "an attribute of a name": (
        [
            "Exposure to Olmeda's sector",
            "Exposition sur le pays d'Olmeda",
            "What is Olmeda's LEI?",
            "Is Olmeda a bank?",
        ],
        ["Olmeda's currency exposure", "In which currency is our Olmeda exposure?", "Counterparty: Olmeda"],
    ),
    "a list": (
        ["Clients sans dérivés"],
        ["List our clients above 10 million", "Where do we stand on French clients?"],
    ),
    "a bound that no plan holds": (
        ["Large exposures above 50m", "Can we lend up to 5m to Olmeda?", "Is our exposure to Spain over 100m?"],
        ["Is there any exposure above 5m?", "Existe-t-il un encours supérieur à 10 M€ ?"],
    ),
    "an amount that is no new deal": (
        ["Marge sur Olmeda si on retire 5 M€", "Can we take 5m out of Olmeda?", "Can we go to 50m on Olmeda?"],
        ["Peut-on prêter 5 M€ à Olmeda sans dépasser ?", "Would a 3m loan to Olmeda put us over the limit?"],
    ),
    "a limit on a category": (
        [],
        ["Is any French bank over its limit?"],
    ),
    "a language, a unit or a rate": (
        ["Show the total in English", "Olmeda in millions of dollars", "Le yen a-t-il bougé depuis janvier ?"],
        ["Exposure in French banks", "Total in thousands of euros", "How has dollar exposure moved since January?"],
    ),
    "a method or an order": (
        [
            "How is the HHI calculated?",
            "Comment calculez-vous le total ?",
            "Refresh the data",
            "Baisse l'encours total",
        ],
        [
            "How concentrated are we, measured by HHI?",
        ],
    ),
    "a message for somebody": (
        ["Tell Olmeda they are over the limit", "Dis à Olmeda qu'elle dépasse sa limite"],
        ["Show Olmeda", "Tell me Olmeda's exposure"],
    ),
    "the size or the standing of a firm": (
        ["What is Olmeda worth?", "Quelle est la taille d'Olmeda ?", "Olmeda est-elle un bon client ?"],
        ["What is Olmeda worth to us?", "How big is our Olmeda position?", "Olmeda value at end of February"],
    ),
    "what a firm does": (
        ["How much does Olmeda make?", "How much is Olmeda owed?", "Combien Olmeda a-t-elle prêté ?"],
        ["How much has been lent to Olmeda?", "How much does Olmeda owe?"],
    ),
    "a bank named in lower case": (
        ["exposure to bank one", "top 5 excluding bank one", "exposure to one of the banks"],
        ["exposure to swiss banks", "swiss bank exposure", "exposure to french bank loans"],
    ),
    "a count of deals": (
        ["Combien de prêts a Olmeda ?", "Combien d'obligations Norhaven avons-nous ?"],
        ["Combien de prêts a Olmeda, en montant ?", "Combien de dérivés sur Olmeda ?"],
    ),
    "one deal": (
        ["Olmeda's latest loan", "Combien vaut une obligation Olmeda ?"],
        ["Latest loan exposure to Olmeda", "How much can we add with a new loan to Olmeda?"],
    ),
    "a deal that is ordered or done": (
        ["Add 5m to Olmeda", "Did we add 5m to Olmeda?", "A-t-on ajouté 5 M€ sur Olmeda ?"],
        ["Add 5m to Olmeda: still within the limit?", "Can we add 5m to Olmeda?"],
    ),
    "two things at once": (
        ["Exposure to Olmeda and how old is the data?"],
        ["How much on Olmeda and how much on Norhaven?"],
    ),
    "a split by what is no field": (
        ["Exposure to Olmeda by analyst", "Exposure by sector and by status"],
        ["Exposure to Olmeda by email", "Top 5 clients by gross exposure", "Encours sur Olmeda, par exemple"],
    ),
    "a date that is only a likeness": (
        ["Comme la dernière fois, l'encours sur Olmeda", "Like last month, give me the top 5 clients"],
        ["What did the book look like last month?", "How has Olmeda changed since last time?"],
    ),
    "a history": (
        [
            "Has Olmeda been in breach before?",
            "Olmeda a-t-elle déjà dépassé sa limite ?",
            "When was the last time Olmeda was over its limit?",
        ],
        ["All exposure at end February", "Was Olmeda in breach in February?"],
    ),
    "another record than the book": (
        ["Exposure to Olmeda in the raw data", "Encours du fichier trésorerie", "Total according to the ledger"],
        ["Total exposure in the latest file", "How many rows are in the raw data?"],
    ),
    "a slip of one letter, or a word in another sense": (
        ["Get the feel of the book", "Is the portfolio ok?", "VaR today", "Loan-to-deposit ratio", "Change Olmeda"],
        ["Has the book fallen?", "Total exposure, ok?"],
    ),
    "a place, a wish or the future": (
        ["Où sont nos risques ?", "How much does Olmeda want?", "Exposure to Olmeda going forward"],
        ["Où en sont nos encours ?", "Where do we stand on Olmeda?", "Olmeda wants another 5m, can we lend it?"],
    ),
}
OLMEDA = {"intent": "counterparty_exposure", "subjects": ["Olmeda"]}


READINGS = (Path(__file__).parents[2] / "eval/cases/readings.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, READINGS)), ids=lambda case: case["q"])
def test_it_is_read_as_reviewed_or_not_answered(case):
    plan = reading(case["q"], *filter(None, [case.get("after")])).plan
    assert (plan and reading_of(plan, BOOK, "en").removesuffix(", at 31 March 2026")) == case["reading"]


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_refused_and_its_neighbours_are_not(kind):
    misleading, ordinary = KINDS[kind]
    assert {question: plan for question in misleading if (plan := plan_of(question))} == {}
    assert [question for question in ordinary if not (plan_of(question) or reading(question).refusal.choices)] == []


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("Isn't Olmeda over the limit?", OLMEDA),
        ("More or less how much do we have with Olmeda?", OLMEDA),
        (
            "Is Olmeda more or less than last month?",
            {"intent": "change", "subjects": ["Olmeda"], "since": "2026-02-28"},
        ),
        ("When was the last time the data was updated?", {"intent": "freshness"}),
        ("Haven't we got exposure to Spain?", {"intent": "portfolio_total", "only": {"country": ["ES"]}}),
        ("Aren't banks over the limit?", {"intent": "limit_breaches", "only": {"sector": ["bank"]}}),
        ("Total exposure, doesn't include banks", {"intent": "portfolio_total", "except": {"sector": ["bank"]}}),
        ("Fresh data on Olmeda?", {"intent": "freshness", "subjects": ["Olmeda"]}),
        ("What is our bank exposure?", {"intent": "portfolio_total", "only": {"sector": ["bank"]}}),
        ("How much has our bank lent?", {"intent": "portfolio_total", "only": {"product": ["loan"]}}),
        ("What is the updated exposure to Olmeda?", OLMEDA),
        ("Quel est l'encours actualisé sur Olmeda ?", OLMEDA),
        ("Top 10 borrowers, no banks", {"intent": "top_counterparties", "except": {"sector": ["bank"]}}),
        ("Exposure to Olmeda, no loans?", OLMEDA | {"except": {"product": ["loan"]}}),
        ("Return the exposure to Olmeda", OLMEDA),
        ("Combien en tout ?", {"intent": "portfolio_total"}),
        ("Quelle marge fait-on sur Olmeda ?", None),
        ("By how much did the book fall in March?", {"intent": "change", "date": "2026-03-31"}),
    ],
)
def test_a_word_takes_its_sense_from_its_neighbours(question, plan):
    found = reading(question)
    offered = [one.plan for one in found.refusal.choices] if found.refusal and plan else []
    assert plan in [plan_of(question), *offered]


@pytest.mark.parametrize(
    ("after", "question"),
    [
        ("Who is over the limit?", "What is their total?"),
        ("Exposure to Olmeda", "Without Olmeda?"),
        ("Who is over the limit?", "And the biggest?"),
        ("Who is over the limit?", "And by sector?"),
        ("Exposure to Olmeda", "What is that in dollars?"),
        ("Exposure to Olmeda", "C'est hors dérivés ?"),
    ],
)
def test_a_follow_up_that_would_lose_its_selection_is_refused(after, question):
    assert plan_of(question, after) is None


def test_a_pronoun_keeps_the_earlier_names():
    assert plan_of("And its total?", "Exposure to Olmeda") == OLMEDA
    assert plan_of("Is that reliable?", "Exposure to Olmeda")["only"] == {"counterparty": ["Olmeda"]}


@pytest.mark.parametrize(
    ("after", "question", "in_full"),
    [
        ("Exposure to Vorde Bank", "And the whole group?", "Exposure to the Vorde Bank group"),
        ("Exposure to Vorde Bank", "Et le total du groupe ?", "Exposure to the Vorde Bank group"),
        ("Exposure to Olmeda", "Break it down by country", "Olmeda by country"),
        ("Exposure to Olmeda", "Dont combien en dollars ?", "USD exposure to Olmeda"),
        ("Exposure to Olmeda", "How much of that is loans?", "Loans to Olmeda"),
        ("Exposure to Olmeda", "Est-il en dépassement ?", "Is Olmeda in breach?"),
        ("Exposure to Olmeda", "Can we add 5m?", "Can we add 5m to Olmeda?"),
        ("Exposure to Olmeda", "What changed?", "How has Olmeda changed?"),
        ("Exposure to Olmeda", "And Norhaven too", "Exposure to Olmeda and Norhaven"),
        ("Exposure to Olmeda", "No, Norhaven", "Exposure to Norhaven"),
        ("Exposure to Olmeda in February", "And now?", "Exposure to Olmeda"),
        ("Olmeda by currency", "Et sur tout le portefeuille ?", "Exposure by currency"),
        ("Exposure to Olmeda", "Quel est son encours en dollars ?", "USD exposure to Olmeda"),
        ("Exposure to Spain", "Who are the top 3 there?", "Top 3 in Spain"),
        ("Top 5 clients", "Same thing but for Spain", "Top 5 in Spain"),
        ("Loans by country", "Et le total ?", "Total loans"),
        ("Top 5 banks", "Make it twenty", "Top 20 banks"),
        ("Top 5 banks", "Just the top 3", "Top 3 banks"),
        ("Clients above 10m", "Plutôt 20 millions", "Clients above 20m"),
        ("Clients above 10m", "What about over 20m?", "Clients above 20m"),
    ],
)
def test_a_follow_up_means_the_question_in_full(after, question, in_full):
    assert plan_of(question, after) == plan_of(in_full) is not None


@pytest.mark.parametrize(
    "question",
    [
        "Y a-t-il des dépassements ?",
        "C'est quoi les dépassements ?",
        "Une banque dépasse-t-elle sa limite ?",
        "Show breaches that are in Spain",
        "Break down loans by country",
        "How much do we have in dollars?",
    ],
)
def test_a_whole_question_keeps_nothing_of_the_earlier_one(question):
    assert plan_of(question, "Exposure to Olmeda") == plan_of(question) is not None


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("What share of exposure is in stage 3 in Spain?", "In Spain, what share of exposure is in stage 3?"),
        ("Longest loans", "Top 10 loans by residual maturity"),
        ("Least provisioned clients", "Bottom 10 clients by provision rate"),
    ],
)
def test_a_word_that_may_change_the_measure_gives_a_choice(question, meant):
    assert plan_of(meant, book=CREDIT) in [one.plan for one in reading(question, book=CREDIT).refusal.choices]


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("Most overdue clients", "Top 10 clients by maximum days past due"),
        ("Quelle part de l'encours est provisionnée ?", "Ratio of provisions to exposure"),
        ("L'encours est-il plus élevé qu'en février ?", "Change in exposure since February"),
        ("How much RWA do the bonds use?", "RWA on bonds"),
        ("Clients with exposure in dollars", "Exposure in dollars by client"),
        ("Rate of stage 2 by country", "Stage 2 ratio by country"),
        ("What proportion of our borrowers are unrated?", "Share of the number of clients that are unrated"),
    ],
)
def test_no_word_is_read_for_nothing(question, meant):
    assert plan_of(question, book=CREDIT) == plan_of(meant, book=CREDIT) is not None
