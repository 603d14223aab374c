"""A retail book whose fields have only their names and a few words. Model-labelled."""

import pytest
from tests.language.books import RETAIL, plan_of, reading

from probant.language.rendering import reading_of

DEALS, EXPOSURE = {"count": "deal"}, {"sum": "exposure"}


def equal(field, *values):
    return {"field": field, "in": list(values)}


def bound(field, op, value):
    return {"field": field, "op": op, "value": value}


MEANT = {
    "Average income of female clients": {"measures": [{"mean": "annual_income"}], "where": equal("gender", "female")},
    "How many loans are charged off?": {"measures": [DEALS], "where": equal("loan_status", "Charged Off")},
    "How many loans are for debt consolidation?": {
        "measures": [DEALS],
        "where": equal("purpose", "debt_consolidation"),
    },
    "Number of loans with a credit score below 600": {"measures": [DEALS], "where": bound("credit_score", "<", "600")},
    "Number of loans with a DTI above 30%": {"measures": [DEALS], "where": bound("dti", ">", "0.3")},
    "How many loans went to people under 30?": {"measures": [DEALS], "where": bound("age", "<", "30")},
    "Number of loans to clients over 60 years old": {"measures": [DEALS], "where": bound("age", ">", "60")},
    "Total amount lent for cars": {"measures": [EXPOSURE], "where": equal("purpose", "car")},
    "Who took out the largest loan?": {"measures": [EXPOSURE], "by": ["deal"], "n": 1},
    "Median age by district": {"measures": [{"median": "age"}], "by": ["district"]},
    "Highest monthly payment": {"measures": [{"sum": "monthly_payment"}], "by": ["deal"], "n": 1},
    "How many loans are verified?": {"measures": [DEALS], "where": equal("verified", "yes")},
    "Exposure by gender and purpose": {"measures": [EXPOSURE], "by": ["gender", "purpose"]},
}


@pytest.mark.parametrize("question", MEANT)
def test_a_field_needs_only_its_name(question):
    assert plan_of(question, book=RETAIL) == {"intent": "analysis", **MEANT[question]}


@pytest.mark.parametrize(
    "question",
    [
        "Average salary of female clients",
        "How many loans were repaid early?",
        "Correlation between age and income",
        "How many young clients are there?",
        "Average income of the spouses",
    ],
)
def test_what_the_columns_do_not_say_is_not_answered(question):
    assert reading(question, book=RETAIL).plan is None


def test_to_earn_is_to_have_an_income_where_there_is_one():
    meant = plan_of("Average credit score of clients with an income below 30,000", book=RETAIL)
    assert plan_of("Average credit score of clients earning less than 30,000", book=RETAIL) == meant
    assert "annual_income" in repr(meant)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_condition_on_an_own_field_reads_back(language):
    plan = reading("Number of loans for education in Brno, at 31 March 2026", book=RETAIL).plan
    assert reading(reading_of(plan, RETAIL, language), book=RETAIL).plan.where == plan.where


def test_a_bound_on_an_own_amount_tests_each_loan_and_no_sum():
    plan = plan_of("Among clients with an annual income below 30000, what is the most common grade?", book=RETAIL)
    assert plan["where"] == {"field": "annual_income", "op": "<", "value": "30000"}
    assert "having" not in plan


@pytest.mark.parametrize(
    ("question", "measure", "by"),
    [
        ("What is the highest credit score among grade C borrowers?", {"max": "credit_score"}, None),
        ("For every grade, return the highest interest rate.", {"max": "interest_rate"}, ["grade"]),
        ("Among clients who own their home, what is the average credit score?", {"mean": "credit_score"}, None),
        ("Find the total amount of loans for each year.", {"sum": "exposure"}, ["start_year"]),
    ],
)
def test_clients_that_only_carry_a_condition_are_not_listed(question, measure, by):
    plan = plan_of(question, book=RETAIL)
    assert (plan["measures"], plan.get("by")) == ([measure], by)


@pytest.mark.parametrize(
    "question", ["Total amount by grade and term", "Which loan duration has the highest average interest rate?"]
)
def test_a_number_that_is_asked_as_a_key_is_not_averaged_in_silence(question):
    assert plan_of(question, book=RETAIL) is None
