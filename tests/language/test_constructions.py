"""Wordings that were once read as another question, each with a plainer one that means the same. Model-labelled."""

import pytest
from tests.language.books import CREDIT, plan_of, reading

SAME = {
    "Which countries have a total loan amount over 100m?": "Countries with an exposure above 100m, on loans",
    "Which clients have a combined loan exposure above 20m?": "Clients above 20m on loans",
    "Total and average provision by stage": "Provisions and average provision by stage",
    "Give me the deal id, amount and rate of bonds in Spain": "Exposure and rate of bonds in Spain, by deal",
    "List the deal id and exposure of all stage 3 deals, sorted by exposure": "Rank the stage 3 deals",
    "Who has the largest loan?": "Top 1 loans",
    "Top 5 clients whose loans are in stage 3": "Top 5 clients on loans in stage 3",
    "Industries whose average PD is higher than 3%": "Industries with an average PD above 3%",
    "Deals in stage 1 and more than 30 days past due": "Stage 1 deals with days past due above 30",
    "What is the difference in provisions between stage 2 and stage 3?": "Provisions in stage 2 versus stage 3",
    "Quelle est la notation du prêt ayant la plus grosse provision ?": "Rating of the loan with the highest provision",
    "Qui de Paris ou de Milan a le plus de RWA ?": "Entre Paris et Milan, qui a le plus de RWA ?",
    "Quelles sont les devises utilisées pour les dépôts ?": "Deposits by currency",
    "Que pèsent les banques dans le portefeuille, en montant ?": "Exposure to banks",
    "What part of each industry's exposure is rated BB or worse?": "Share of exposure rated BB or worse, by industry",
    "Le poids de chaque produit dans l'exposition de chaque entité": "Share of exposure by product for each entity",
    "How many groups per sector have a total exposure above 20m?": "Number of groups above 20m, by sector",
    "Per entity, count the clients whose total RWA is above 10m": "Number of clients with RWA above 10m, by entity",
    "Combien y a-t-il, par notation, d'opérations en stage 1 ?": "Number of deals in stage 1 by rating",
    "Among stage 3 deals, which five have the highest provisions?": "Top 5 deals in stage 3 by provisions",
    "For the countries above 500m, give the RWA": "For each country with an exposure above 500m, what is the RWA?",
    "Clients provisioned at over 40% of their exposure": "Clients with a ratio of provisions to exposure above 40%",
    "Le pays du client dont la provision est la plus élevée": "Country of the client with the highest provision",
    "Bonds make up what part of each sector's exposure?": "What part of each sector's exposure is in bonds?",
    "Des clients français, combien dépassent 10 M€ par secteur ?": "Of French clients, how many exceed 10m by sector?",
    "Que pèsent les dix premiers groupes dans les RWA totaux ?": "What share of the RWA do the top 10 groups have?",
    "The largest client belongs to which group?": "To which group does the largest client belong?",
    "Which clients have cut their exposure by more than 2m?": "Which clients' exposure fell by more than 2m?",
    "List the loans that end this year": "List the loans that mature this year",
    "How much remains after collateral and guarantees?": "Exposure net of collateral and guarantees",
    "Two largest industries in each of France and Spain": "Top 2 industries in each country, in France and Spain",
    "Les 5 plus gros encours en stage 3 de chaque entité": "Top 5 clients in stage 3 in each entity",
    "Stage 3 clients where provision is less than 30% of the exposure": (
        "Stage 3 clients with a ratio of provisions to exposure below 30%"
    ),
    "Prêts à plus de 6 % de PD : combien et quel encours ?": "Number of deals and exposure on loans with a PD above 6%",
    "Le taux de NPL s'est-il dégradé ?": "Le taux de NPL a-t-il bougé ?",
    "What is the highest PD among French clients?": "Maximum PD in France",
    "Who was downgraded? Biggest exposures first.": "Rank the clients that were downgraded",
}
UNANSWERED = [
    "For the groups above 150m, give the RWA and the collateral",
    "Across ratings, how does the RWA density differ?",
    "Clients with exposure over 10m and no collateral",
    "Compare deals started before 2024 with those started since",
    "Clients with an exposure above the average exposure",
    "Sort the bonds by maturity date",
    "Display each client along with its group and sector",
    "Headroom on Olmeda in a stress scenario",
    "For each country, list its id and how many clients it has",
    "Would a new 5m loan to Olmeda breach the limit rated BBB?",
    "Can we lend Olmeda another 5m under a stress scenario?",
    "Qui dépasse sa limite pour la succursale de Singapour ?",
    "Is the data up to date per client?",
    "Which clients lost at least two notches?",
    "Quel est le taux de passage du stage 2 au stage 3 ?",
    "Which deals have an interest rate higher than the average?",
    "If PDs rise by 50%, which five clients increase the most in expected loss?",
    "Which clients were current in February and are past due in March?",
]


@pytest.mark.parametrize("question", SAME)
def test_it_means_the_plainer_question(question):
    assert plan_of(question, book=CREDIT) == plan_of(SAME[question], book=CREDIT) is not None


@pytest.mark.parametrize("question", UNANSWERED)
def test_it_is_not_answered_as_another_question(question):
    assert plan_of(question, book=CREDIT) is None


def test_the_group_of_the_largest_client_is_not_the_largest_group():
    plan = plan_of("To which group does the largest client belong?", book=CREDIT)
    assert (plan["by"], plan["n"]) == (["counterparty", "group"], 1)


def test_both_is_of_each_client_that_is_counted():
    plan = plan_of("How many clients in each sector hold both a loan and a derivative?", book=CREDIT)
    assert [one["among"]["where"]["in"] for one in plan["where"]["all"]] == [["loan"], ["derivative"]]


def test_the_third_largest_is_the_largest_but_for_two():
    plan = plan_of("Which country has the third highest RWA?", book=CREDIT)
    assert (plan["by"], plan["n"]) == (["country"], 1)
    assert plan["where"] == {"not": {"field": "country", "among": {"measures": [{"sum": "rwa"}], "n": 2}}}


def test_a_name_beside_the_word_groups_is_its_group():
    plan = plan_of("RWA des groupes Vorde Bank et Acme Group plc", book=CREDIT)
    assert plan["where"]["field"] == "group"


def test_shares_by_month_add_up_within_each_month():
    plan = plan_of("Poids de chaque devise dans l'encours, mois par mois", book=CREDIT)
    assert (plan["by"], plan.get("per")) == (["currency", "date"], None)


def test_a_deal_that_a_large_client_holds_does_not_narrow_its_total():
    plan = plan_of("Which clients above 50m have a deal in stage 3?", book=CREDIT)
    assert plan["where"]["among"]["where"] == {"field": "stage", "in": ["3"]}


def test_a_new_deal_cannot_have_a_field_that_the_book_lacks():
    assert plan_of("Can we lend Olmeda another 5m in stage 2?", book=CREDIT)["deal"]["stage"] == "2"
    assert reading("Can we lend Olmeda another 5m in stage 2?").refusal.code == "unsupported"
