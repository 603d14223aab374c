import pytest
from tests.documents.assessment.test_doors import client_of
from tests.shelves import RULES, add

from probant.model.plan import Plan
from probant.service import Service
from probant.store.workspace import Workspace

POLICY = """# Credit policy

## 1. Purpose

It sets how the bank lends.

## 3. Collateral

Property is valued every year by an outside expert.

## 4. Limit breaches

An excess goes to the chief risk officer within one day.
"""
REGULATION = RULES.replace("Payment rules", "Regulation on resilience (DORA)") + "\n## Article 4: Scope\n\nAll firms."
SECTIONS = {
    "What does the policy say about collateral?": "3. Collateral",
    "What is our policy on limit breaches?": "4. Limit breaches",
    "section 4 of the credit policy": "4. Limit breaches",
    "What does section 4 of the credit policy say?": "4. Limit breaches",
    "Does the policy say anything about property?": "3. Collateral",
    "Que dit la politique de crédit sur les sûretés ?": "3. Collateral",
    "Que dit la politique de crédit sur les garanties ?": "3. Collateral",
    "Quelle est notre politique en matière de dépassements de limite ?": "4. Limit breaches",
    "Article 4 of DORA": "Article 4: Scope",
    "What does the regulation say about backups?": "Article 2: Backups",
    "What does the policy say about backups?": None,
    "What does the liquidity policy say about collateral?": None,
    "What does the contract say about collateral?": None,
    "section 9 of the credit policy": None,
}


def test_a_named_document_alone_is_searched_and_a_heading_counts(demo_copy):
    service = Service(demo_copy)
    add(service.library, REGULATION, "dora")
    add(service.library, POLICY, "credit-policy")
    answers = {question: service.ask(question, user="ana") for question in SECTIONS}
    assert {q: next((one.section for one in answer.passages), None) for q, answer in answers.items()} == SECTIONS
    assert not any(answer.figures or len({one.document for one in answer.passages}) > 1 for answer in answers.values())
    assert "(in credit-policy)" in answers["section 4 of the credit policy"].reading
    assert "not loaded" in answers["What does the contract say about collateral?"].text


@pytest.mark.parametrize(("language", "opens"), [("en", "Open"), ("fr", "Ouvrir")])
def test_with_documents_and_no_book_the_home_page_takes_questions(tmp_path, language, opens):
    client = client_of(Service(Workspace(tmp_path)))
    assert f">{opens}</a>" in client.post(f"/documents?lang={language}", data={"text": POLICY}).text
    assert 'name="question"' in client.get("/").text
    assert client.get("/ask/names?q=coll").json["names"] == []
    asked = client.post("/ask", data={"question": "What does the policy say about collateral?"}, follow_redirects=True)
    assert "valued every year" in asked.text


def test_a_section_that_is_too_doubtful_to_quote_is_offered(tmp_path):
    service = Service(Workspace(tmp_path))
    add(service.library, POLICY, "credit-policy")
    (choice,) = service.ask("How often is a property valued for a mortgage?", user="ana").refusal.choices
    for answer in (service.query(Plan(**choice.plan), user="ana"), service.ask(choice.reading, user="ana")):
        assert answer.passages[0].section == "3. Collateral"
