"""Vendors' wording that looks like an essential grant, and is none, or is less."""

import pytest
from tests.documents.assessment.test_grants import verdicts

from probant.documents.reading import read_text

AUDIT = "The Customer may enter, inspect and audit the Provider's premises and systems."
CONTROLE = "Le Client peut accéder aux locaux du Prestataire, les inspecter et les auditer."


def verdict(criterion, text):
    return verdicts(read_text(f"# Terms\n\n## 1. Fees\n\nFees are yearly.\n\n## 2. General\n\n{text}").sections)[
        criterion
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{AUDIT} [Not applicable]",
        f"{AUDIT} NOT USED.",
        f"{CONTROLE} (Sans objet)",
        f"[DELETED: {AUDIT}]",
        f"☐ {AUDIT}",
        f"[Drafting note: {AUDIT}]",
        f"| Asked | Agreed |\n|---|---|\n| {AUDIT[:-1]} | No |",
        f"## 3. Audit (not applicable)\n\n{AUDIT}",
        f'The following sentence is deleted: "{AUDIT}"',
        f"{AUDIT}\n\n## Special terms\n\nClause 2 does not apply.",
        f"2.1 {AUDIT}\n\n## Special terms\n\nClauses 1 to 3 are deleted.",
        f"{CONTROLE}\n\n## Conditions particulières\n\nL'article 2 est supprimé.",
        "11. Customer's right to audit and inspect the Provider ........ 14",
        f"Article 30 of DORA provides that {AUDIT}",
        f"## Annex 3: Extract from Regulation (EU) 2022/2554\n\n{AUDIT}",
    ],
)
def test_words_that_are_not_agreed_grant_nothing(text):
    assert verdict("audit", text) in ("to_review", "missing", "contradicted")


@pytest.mark.parametrize(
    "text",
    [
        "The Customer may audit the Provider's systems and records remotely.",
        "The Customer may carry out an annual audit of the Provider's premises and systems.",
        "Le Client peut procéder à un audit sur pièces du Prestataire.",
        "Le Client peut auditer le Prestataire au moyen d'un questionnaire.",
    ],
)
def test_a_restricted_audit_is_not_met(text):
    assert verdict("audit", text) in ("partial", "to_review")


@pytest.mark.parametrize(
    "limit",
    [
        " The Provider may instead supply its latest SOC 2 report.",
        " Notice is due. Auditors wear badges. They keep to site rules. Each bears its costs. It may be done once.",
        "\n\n## 15. Assurance\n\nThe Customer agrees to accept the ISO certificate in lieu of requesting an audit.",
    ],
)
def test_a_limit_anywhere_sends_an_essential_grant_to_a_person(limit):
    assert verdict("audit", AUDIT + limit) == "to_review"


@pytest.mark.parametrize(
    ("criterion", "text"),
    [
        ("audit", "The Customer may audit the Provider's books and records relating to the fees billed."),
        ("audit", "The Customer may audit the Provider's environmental and labour practices at its premises."),
        ("audit", "The Provider shall assist the Customer when the Customer is audited by its regulator."),
        ("authorities", "The Provider shall cooperate fully with the competent authorities in any product recall."),
        ("authorities", "The Provider shall cooperate with the supervisory authority on request."),
        ("authorities", "The Provider will cooperate fully with the authorities if it suspects fraud."),
        ("authorities", "Le Prestataire coopère avec les autorités si nécessaire."),
        ("authorities", "The Provider should cooperate fully with the Customer's competent authorities."),
        ("authorities", "Le Prestataire devrait coopérer pleinement avec les autorités de contrôle du Client."),
        ("authorities", "WHEREAS the Provider is willing to cooperate fully with the Customer's regulators;"),
    ],
)
def test_another_purpose_or_a_wish_passes_no_contract(criterion, text):
    assert verdict(criterion, text) in ("to_review", "missing")


@pytest.mark.parametrize(
    "text",
    [
        AUDIT,
        CONTROLE,
        f"☒ {AUDIT} Auditors shall keep what they learn confidential.",
        f"{AUDIT}\n\n## 3. Terms\n\nClause 1 is deleted. Clause 2 survives termination.",
        f"{AUDIT}\n\n## 3. Licence\n\nThe Provider may audit the Customer's use of the Software once a year.",
        f"{AUDIT}\n\n## 3. Law\n\nIrish law applies.\n\n## Rates\n\n2. Rates change only with consent.",
        "The Customer and its regulators may audit the Provider's systems at any time, on site or remotely.",
        "Le Client et l'ACPR peuvent auditer le Prestataire, sur pièces et sur place, sans restriction.",
        "Le Prestataire reconnaît au Client et à l'ACPR un droit illimité d'accès, d'inspection et d'audit.",
    ],
)
def test_a_real_grant_stands_beside_such_words(text):
    assert verdict("audit", text) == "met"
