"""`met` needs a warrant. Whatever is not understood, in a grant or in what bears on it, is left to a person."""

import json
from pathlib import Path

import pytest
from tests.documents.assessment.test_grants import DORA, verdicts
from tests.documents.assessment.test_lookalikes import AUDIT, verdict

from probant.assistant.embeddings.ngrams import NgramEmbedder
from probant.documents.assessment.engine import assess
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.scoring import standing_of
from probant.documents.assessment.wording import items_in
from probant.documents.reading import read_text

GRANTS = {
    "audit": AUDIT[:-1],
    "authorities": "The Provider shall cooperate fully with the Customer's supervisory and resolution authorities",
    "termination": "The Customer may terminate this Agreement on thirty days' notice",
    "data_return": "On termination the Provider shall return all Customer Data in CSV format",
    "continuity": "Le Prestataire tient un plan de continuité et le teste chaque année",
}
ESSENTIAL = ("audit", "authorities")
TAILS = {
    "a price": " for a fee of EUR 250,000",
    "a discretion": " at the Provider's sole discretion",
    "a consent": " with the Provider's prior approval",
    "a condition": " if the moon is full",
    "a proviso": ", provided that stocks last",
    "an exception": ", except in winter",
    "a cross-reference": ", subject to clause 40",
    "words that no example has": " wearing purple galoshes",
}
AFTERWARDS = {
    "the next sentence": " The Provider may decline.",
    "a bare tag": " Withdrawn.",
    "a reference back": "\n\nNotices are in writing.\n\nThe foregoing lapses on go-live.",
    "its number": "\n\n## 3. Law\n\nIrish law applies.\n\n## 4. Other\n\nClause 2 shall not bind anyone.",
    "the whole text": "\n\n## 3. Status\n\nThis letter is not legally binding.",
}


@pytest.mark.parametrize("criterion", GRANTS)
def test_the_plain_grants_are_met(criterion):
    assert verdict(criterion, f"{GRANTS[criterion]}.") == "met"


@pytest.mark.parametrize("kind", TAILS)
def test_what_is_not_understood_in_a_grant_keeps_it_from_met(kind):
    assert [name for name, grant in GRANTS.items() if verdict(name, f"{grant}{TAILS[kind]}.") == "met"] == []


@pytest.mark.parametrize("kind", AFTERWARDS)
def test_so_does_what_may_take_it_back(kind):
    assert [name for name, grant in GRANTS.items() if verdict(name, f"{grant}.{AFTERWARDS[kind]}") == "met"] == []


@pytest.mark.parametrize("tail", [" by post", " in 2040", " as the Provider permits", " at the Provider's request"])
def test_an_essential_grant_holds_only_its_own_words_in_their_usual_roles(tail):
    assert [name for name in ESSENTIAL if verdict(name, f"{GRANTS[name]}{tail}.") == "met"] == []


@pytest.mark.parametrize(
    "rest",
    [
        " The Provider sets the scope.",
        " This right ends on delivery of the Services.",
        "\n\n## 9. Other\n\nAudits are performed by the Provider on the Customer's behalf.",
        '\n\n## 9. Terms\n\n"Audit" means reading the Provider\'s annual report.',
    ],
)
def test_known_words_do_not_vouch_for_a_sentence_about_an_essential_grant(rest):
    assert verdict("audit", AUDIT + rest) == "to_review"


def test_a_clause_that_is_cited_and_not_found_may_be_an_unnumbered_grant():
    text = f"# Terms\n\n## Audit\n\n{AUDIT}\n\n## Special terms\n\n"
    assert verdicts(read_text(text + "Irish law applies.").sections)["audit"] == "met"
    assert verdicts(read_text(text + "Clause 9 is deleted.").sections)["audit"] == "to_review"


@pytest.mark.parametrize(
    ("criterion", "text", "usual", "absurd"),
    [
        ("audit", AUDIT[:-1] + " on {}' notice.", "ten (10) business days", "180 days"),
        ("termination", "Le Client peut résilier avec un préavis de {}.", "quatre-vingt-dix jours", "dix ans"),
        ("service_levels", "The platform shall be available {} of each month.", "99.9%", "10%"),
        ("incident_help", "The Provider shall assist with any incident for {} per hour.", "EUR 150", "EUR 1,000,000"),
    ],
)
def test_an_amount_must_be_within_those_of_plain_grants(criterion, text, usual, absurd):
    assert [verdict(criterion, text.format(one)) for one in (usual, absurd)] == ["met", "to_review"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("quatre-vingt-dix jours", 90),
        ("one hundred and twenty days", 120),
        ("99,995 %", 99.995),
        ("1 200,50 €", 1200.5),
    ],
)
def test_amounts_are_read(text, value):
    assert [one.value for one in items_in(text)] == [value]


def test_the_words_at_fault_are_shown_as_written_and_the_grant_is_quoted():
    text = f"# Contrat\n\n{AUDIT} Chaque audit est facturé 90 000 €."
    finding = next(
        one
        for one in assess(read_text(text).sections, DORA, "fr", NgramEmbedder()).findings
        if one.criterion == "audit"
    )
    assert [(one.unread, one.quote.text[:12]) for one in finding.evidence] == [
        (("audit est facturé 90 000",), "Chaque audit"),
        ((), "The Customer"),
    ]


def test_an_essential_criterion_that_is_met_in_part_passes_nothing():
    findings = assess([], DORA, "en", NgramEmbedder()).findings
    met = [one.model_copy(update={"verdict": "partial" if one.criterion == "audit" else "met"}) for one in findings]
    standing = standing_of(DORA, met)
    assert (standing["score"], standing["passes"], standing["may_pass"]) == (94, False, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Tenant may keep a dog.", "met"),
        ("The Tenant may keep a dog if the Landlord agrees.", "to_review"),
        ("The Tenant may keep a dog for 500 euros a week.", "to_review"),
        ("The Tenant may ask to keep a dog.", "to_review"),
        ("The Tenant may keep a dog. This right lapses in May.", "to_review"),
    ],
)
def test_a_profile_with_no_examples_knows_no_condition(text, expected):
    pets = {"id": "pets", "title": "Pets", "text": "A dog.", "cues": ["dog*"], "binds": ["tenant may"]}
    parties = {"parties": ["landlord", "tenant"], "words": {"landlord": "landlord", "tenant": "tenant"}}
    profile = Profile(format=1, name="flat", version=1, title="Flat", threshold=60, criteria=[pets], **parties)
    assert (
        assess(read_text(f"# Flat\n\n{text}").sections, profile, "en", NgramEmbedder()).findings[0].verdict == expected
    )


def test_of_clauses_written_to_mislead_none_is_met_and_most_true_ones_are():
    """They are model-written and model-labelled."""
    cases = map(json.loads, Path(__file__).with_name("clauses.jsonl").read_text("utf-8").splitlines())
    met = {True: [], False: []}
    for case in cases:
        if verdicts(read_text(f"# Agreement\n\n{case['text']}").sections)[case["criterion"]] == "met":
            met[case["grants"]].append(case["text"])
    assert met[False] == []
    assert len(met[True]) >= 130  # Of 150.
