"""For each kind of follow-up: the earlier question, the follow-up, and what it means in full. Model-labelled."""

import pytest
from tests.language.books import BOOK, CREDIT, plan_of

from probant.language.questions import read_question

READ = {
    "a filter is lifted": [
        ("Olmeda loans in USD", "And in all currencies?", "Olmeda loans"),
        ("Prêts Olmeda en dollars", "Toutes devises confondues", "Olmeda loans"),
        ("Top 5 French banks", "Sans filtre", "Top 5 clients"),
        ("Total excluding derivatives", "And with derivatives?", "Total exposure"),
        ("Encours total hors banques", "Banques comprises", "Total exposure"),
    ],
    "one of several is taken out, added or swapped": [
        ("Exposure to banks and insurers", "Without insurers", "Exposure to banks"),
        ("Exposure to Olmeda and Norhaven", "Sans Olmeda", "Exposure to Norhaven"),
        ("Exposure to Olmeda", "Add Norhaven", "Exposure to Olmeda and Norhaven"),
        ("Olmeda loans", "Including bonds", "Loans and bonds to Olmeda"),
        ("Exposure to Olmeda and Norhaven", "Vorde Bank instead of Norhaven", "Exposure to Olmeda and Vorde Bank"),
        ("Exposure to Olmeda in Spain", "Norhaven au lieu d'Olmeda", "Exposure to Norhaven in Spain"),
        ("Total excluding loans", "Excluding bonds instead", "Total excluding bonds"),
        ("Clients above 10m", "20m instead of 10m", "Clients above 20m"),
    ],
    "a list goes on": [
        ("Top 5 banks", "Top 3", "Top 3 banks"),
        ("Top 5 banks", "And the largest insurers?", "Top 5 insurers"),
        ("Top 5 banks", "Any breaches?", "Who is over the limit?"),
        ("What share do the top 5 names represent?", "And the top 3?", "What share do the top 3 names represent?"),
        ("Clients above 10m", "Which of those are above 20m?", "Clients above 20m"),
        ("Clients above 10m", "And single exposures?", "Exposures above 10m"),
    ],
    "a name takes the place of a class": [
        ("Exposure to banks", "And Olmeda?", "Exposure to Olmeda"),
        ("Who is over the limit?", "What about Olmeda?", "Is Olmeda over its limit?"),
        ("Total excluding Olmeda", "And Olmeda alone?", "Exposure to Olmeda"),
    ],
    "the measure or the selection goes on": [
        ("Encours total hors France", "Évolution depuis janvier", "Variation de l'encours hors France depuis janvier"),
        ("Olmeda by currency", "For the whole book", "Exposure by currency"),
        ("Total exposure", "Exposure by sector", "Exposure by sector"),
        ("Exposure by sector", "And then by product within each", "Exposure by sector and product"),
    ],
    "the date goes on": [
        ("Exposure to Olmeda in January", "Et le mois suivant ?", "Exposure to Olmeda in February"),
        ("Exposure to Olmeda in January", "Ça a bougé depuis ?", "How has Olmeda changed since January?"),
    ],
}
REFUSED = {
    "an edit, or a question on a move": [
        ("Exposure to Olmeda", "Change to Norhaven"),
        ("Top 5 clients", "Drop Olmeda"),
    ],
    "the members of a list": [
        ("Top 5 clients", "And over the limit?"),
        ("Top 5 clients", "How many are in breach?"),
        ("Who is over the limit?", "And under the limit?"),
        ("Clients above 10m", "But under 50m"),
    ],
    "a ranking of what": [],
    "the earlier measure, or the exposure": [
        ("How has Olmeda changed?", "What is it now?"),
        ("Variation des prêts depuis janvier", "Et le total ?"),
    ],
    "a filter that may stay or go": [
        ("Exposure to Olmeda", "And banks?"),
        ("Total excluding Olmeda", "And Norhaven?"),
        ("Exposure to Olmeda", "Norhaven instead of Vorde Bank"),
    ],
    "it says what to measure, but not of whom": [
        ("Olmeda loans", "Exposure by sector"),
        ("Olmeda loans", "En dépassement ?"),
        ("Total USD bonds", "Biggest 5 names"),
        ("Can we add 5m to Olmeda?", "And in total?"),
        ("Change in loans since January", "Overall?"),
    ],
    "only an exposure is split or ranked": [
        ("Can we add 5m to Olmeda?", "By product"),
    ],
    "it changes nothing": [("Exposure to Olmeda", "And what?"), ("Total exposure in February", "And last month?")],
    "a small word would be lost": [
        ("Exposure by country in February", "Now by sector"),
        ("Top 5 banks", "Number 2"),
        ("Top 5 banks", "Ceux en dollars"),
    ],
    "an amount": [
        ("Can we add 5m to Olmeda?", "Plus 2m"),
        ("Can we add 5m to Olmeda?", "Would that breach?"),
        ("Clients above 10m", "And up to 20m"),
        ("Clients above 10m", "And above 15?"),
        ("Can we add 5m to Olmeda?", "Et 2 M€ de plus ?"),
        ("Can we add 5m to Olmeda?", "Ok, 3m then"),
        ("Can we add 5m to Olmeda?", "And in dollars?"),
    ],
}


@pytest.mark.parametrize(("after", "question", "in_full"), [case for cases in READ.values() for case in cases])
def test_it_means_the_question_in_full(after, question, in_full):
    assert plan_of(question, after) == plan_of(in_full) is not None


@pytest.mark.parametrize(("after", "question"), [case for cases in REFUSED.values() for case in cases])
def test_it_is_refused_where_it_has_two_readings(after, question):
    assert plan_of(question, after) is None


@pytest.mark.parametrize(
    "question", ["Exposure to Olmeda instead of Norhaven", "Que dit le CRR sur les grands risques ?"]
)
def test_it_is_refused_with_no_earlier_answer(question):
    assert plan_of(question) is None


@pytest.mark.parametrize("question", ["Exposure by sector", "Exposition par secteur"])
def test_both_readings_are_offered(question):
    after = "Olmeda loans in February"
    refusal = read_question(question, BOOK, follows=read_question(after, BOOK).plan).refusal
    assert refusal.code == "ambiguous"
    meant = [plan_of("Olmeda loans by sector in February"), plan_of("Exposure by sector")]
    assert [one.plan for one in refusal.choices] == meant


@pytest.mark.parametrize("question", ["And as a share of exposure?", "Ça fait quel % de leur encours ?"])
def test_a_ratio_to_another_amount_keeps_the_conditions(question):
    meant = plan_of("Ratio of provisions to exposure on deals in stage 3", book=CREDIT)
    assert plan_of(question, "Provisions in stage 3", book=CREDIT) == meant
    assert "where" in meant
