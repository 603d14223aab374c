"""The second opinion on a plan."""

from dataclasses import replace

import pytest
from tests.language.books import CREDIT, reading

from probant.language.questions import reader
from probant.language.questions.expectation import is_unexpected
from probant.language.questions.lexer import scan_question


def said(question):
    return reader.parsed(scan_question(question, CREDIT), CREDIT, None).said


@pytest.mark.parametrize(
    ("question", "slip"),
    [
        ("Provisions and RWA by country in stage 3", {"measures": [{"sum": "provision"}]}),
        ("Provisions and RWA by country in stage 3", {"by": []}),
        ("Provisions and RWA by country in stage 3", {"where": []}),
        ("Quels sont les cinq plus gros clients en France ?", {"n": None}),
        ("How have the provisions of banks changed since December?", {"measures": [{"sum": "provision"}]}),
        ("What is our exposure to French banks?", {"by": ["deal"]}),
    ],
)
def test_a_plan_that_loses_or_gains_a_part_is_unexpected(question, slip):
    right = said(question)
    assert not is_unexpected(right)
    assert is_unexpected(right._replace(query=replace(right.query, **slip)))


def test_an_unexpected_plan_is_offered_as_it_is(monkeypatch):
    question = "Provisions and RWA by country in stage 3"
    plan = reading(question, book=CREDIT).plan
    monkeypatch.setattr(reader, "is_unexpected", lambda _: True)
    found = reading(question.lower(), book=CREDIT)
    assert (found.plan, found.refusal.code) == (None, "ambiguous")
    assert [choice.plan for choice in found.refusal.choices] == [plan.as_json()]
    assert reading(found.refusal.choices[0].reading, book=CREDIT).plan.measures == plan.measures
