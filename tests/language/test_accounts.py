"""A phrase must leave its mark on the plan, and a known word may have another sense. Model-labelled."""

import pytest
from tests.language.books import CREDIT, RETAIL, plan_of, reading

from probant.language.rendering import reading_of


def read_as(question, *earlier, book=CREDIT):
    plan = reading(question, *earlier, book=book).plan
    return plan and reading_of(plan, book, "en").removesuffix(", at 31 March 2026")


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("Show me all of Olmeda's deals", "Exposure to Olmeda by deal"),
        ("Encours moyen par client et par secteur", "Average exposure per counterparty by sector"),
        ("What is the minimum and maximum PD?", "Minimum PD and maximum PD"),
        ("How many deals and clients are in stage 3?", "Number of deals and number of clients in stage 3"),
        ("Combien avons-nous de clients en tout ?", "Number of clients"),
        ("What do we have on Olmeda and how much of it is undrawn?", "Exposure and undrawn amount for Olmeda"),
        ("Encours total, dont stage 3", "Exposure and exposure (counting only deals in stage 3)"),
        ("Provisions for each defaulted obligor", "Provisions on defaulted deals by counterparty"),
        ("How much did the largest client grow?", "The largest client and its change"),
        ("Exposure to the Vorde group", "Exposure to the Vorde Bank group"),
        ("We would be most grateful to receive the RWA by stage", "RWA by stage"),
        ("Ahead of the offsite, RWA by stage", "RWA by stage"),
        ("I'm seeing Olmeda tomorrow. What are their provisions?", "Provisions for Olmeda"),
        ("What rate are we earning on Olmeda?", "Average interest rate for Olmeda"),
        ("What do we hold on Olmeda?", "Exposure to Olmeda"),
    ],
)
def test_every_part_is_answered(question, meant):
    assert plan_of(question, book=CREDIT) == plan_of(meant, book=CREDIT) is not None


def test_a_trait_of_the_largest_client_is_not_what_is_ranked():
    plan = plan_of("What rating does our largest client have?", book=CREDIT)
    assert (plan["by"], plan["where"]["among"]["n"]) == (["counterparty", "rating"], 1)


@pytest.mark.parametrize(
    "question",
    [
        "Show me Olmeda's loans",
        "Which clients are at risk?",
        "Exposure to individual clients",
        "Exposure to major banks",
        "How much was drawn in March?",
        "What is an NPL?",
        "What is the rating of Spain?",
        "What would you do about the retail book?",
        "What is Olmeda earning?",
        "Who dropped out of the top 10?",
        "Countries where exposure fell but provisions rose",
        "Exposure by country, and the total",
        "Exposure to Spain minus Italy",
        "RWA if exposure grows by 5%",
        "Aucun impayé chez Olmeda ?",
        "Quel est le niveau de nos réserves obligatoires ?",
        "Ahead of a 10% haircut, what is our collateral?",
    ],
)
def test_a_near_miss_is_not_answered(question):
    assert read_as(question) is None


@pytest.mark.parametrize(
    ("after", "question"),
    [
        ("Loans maturing in 2027", "By month"),
        ("Top 5 banks", "And the rest?"),
        ("Exposure to Italy", "Avec l'Espagne"),
        ("Expected loss if PDs double", "What's the difference?"),
    ],
)
def test_a_follow_up_with_two_senses_is_not_answered(after, question):
    assert read_as(question, after) is None


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("What is the average loan amount?", "Average exposure"),
        ("What is the most common purpose?", "Number of deals by purpose, top 1"),
        ("How many borrowers are older than 40?", "Number of counterparties on deals with age above 40"),
        ("What is the purpose of the largest loan?", "Exposure by deal and purpose, top 1"),
        ("Median income for each home ownership type", "Median annual income by home ownership"),
    ],
)
def test_another_bank_s_columns_are_read(question, meant):
    assert read_as(question, book=RETAIL) == meant
