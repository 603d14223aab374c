import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.documents.assessment.evidence import evidence_by_rules
from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.documents.assessment.recogniser import recogniser_for
from probant.documents.assessment.statements import statements_in
from probant.documents.model import Section

DORA = read_profile(SHIPPED / "dora-article-30.toml")


def stances(text, criterion="audit", heading="Terms"):
    found = evidence_by_rules(DORA, statements_in([Section(heading=heading, text=text)]), recogniser_for(DORA))
    return [one.stance for one in found[criterion]]


@pytest.mark.parametrize(
    "text",
    [
        "No audit right is granted.",
        "Audits aren't allowed.",
        "Under no circumstances may the Customer inspect the site.",
        "The Customer waives its right to audit.",
        "The Supplier keeps an SLA and grants no audit rights.",
        "These are excluded:\n\n(a) travel;\n\n(b) audits.",
        "Le Client n'a pas le droit de procéder à un audit.",
        "Le Prestataire ne pourra être audité.",
        "Le Prestataire s'oppose à tout audit.",
        "Le contrat est conclu sans droit d'audit ni garantie.",
    ],
)
def test_a_denial_counts_against(text):
    assert stances(text) == ["against"]


@pytest.mark.parametrize(
    "text",
    [
        "The Supplier shall not obstruct an audit.",
        "If the targets are not met, the Customer may audit.",
        "The Customer may audit at no extra cost.",
        "The Customer may audit, but the fees are not refunded.",
        "The Customer may inspect the premises, including but not limited to offices.",
        "The Supplier grants audit rights, no subcontracting is allowed.",
        "Le Prestataire ne peut refuser un audit.",
    ],
)
def test_a_negation_of_something_else_does_not(text):
    assert stances(text) in (["for"], ["weak"], ["mention"])


@pytest.mark.parametrize(
    "text",
    [
        "Audits are at the Supplier's sole discretion.",
        "Audits shall not disturb the staff.",
        "The Supplier does not permit audits, except where the law demands it.",
        "Les audits ne doivent pas perturber l'activité du Prestataire.",
    ],
)
def test_a_reservation_is_no_grant(text):
    assert "for" not in stances(text)


def test_a_grant_with_a_reservation_counts_for_half():
    assert stances("The Bank may audit the Supplier, with its consent.") == ["weak"]


def test_a_prohibition_can_be_what_is_wanted():
    assert stances("The Supplier shall not subcontract without the Bank's consent.", "subcontracting") == ["for"]
    assert stances("The Supplier may subcontract without the Bank's consent.", "subcontracting") == ["against"]
    assert stances("There is no provision on subcontracting.", "subcontracting") in ([], ["mention"])


def test_a_heading_names_the_subject_and_a_lookalike_does_not():
    assert stances("None.", heading="Audit") == ["against"]
    assert stances("The system keeps an audit trail.") in ([], ["mention"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["No", "audit", ". ", "\n", "\n\n", "- ", ":", "(", "é", "ﬁ", " ", "x" * 700, "İ"])))
def test_quotes_are_verbatim_and_lose_no_letter(parts):
    text = "".join(parts)
    statements = statements_in([Section(heading="Terms", text=text)])
    evidence_by_rules(DORA, statements, recogniser_for(DORA))
    assert all(one.text in text for one in statements)
    assert set(filter(str.isalpha, text)) <= set("".join(one.text for one in statements))
