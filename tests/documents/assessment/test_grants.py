import re

import pytest
from tests.documents.assessment.clauses import DECOYS, GRANTS

from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.documents.assessment.rules import evidence_by_rules
from probant.documents.assessment.scoring import finding_of
from probant.documents.assessment.statements import statements_in
from probant.documents.model import Section

DORA = read_profile(SHIPPED / "dora-article-30.toml")


def verdict(criterion, text, heading="Terms"):
    found = evidence_by_rules(DORA, statements_in([Section(heading=heading, text=text)]))
    return finding_of(next(one for one in DORA.criteria if one.id == criterion), found[criterion], "en").verdict


@pytest.mark.parametrize(
    ("criterion", "text"),
    [
        ("audit", "Each party may disclose confidential information to its auditors."),
        ("audit", "The Provider may audit the Customer's use of the software."),
        ("audit", "The Customer shall allow the Provider to audit its systems."),
        ("audit", 'Made by Bank Tools Ltd ("Tools") and a client. The Customer shall pay. Tools may audit it.'),
        ("continuity", "Le Prestataire facture. Il appartient à chacun de tester son plan de secours."),
        ("audit", "The Customer shall bear the cost of any audit."),
        ("audit", "The Customer may ask to audit the Provider."),
        ("audit", "The Customer may audit the Provider's invoices."),
        ("audit", "Le Prestataire peut auditer les systèmes du Client."),
        ("audit", "Le Client autorise le Prestataire à auditer ses installations."),
        ("authorities", "The Customer shall cooperate with the Provider's regulators."),
        ("authorities", "The Provider shall cooperate with the tax authorities."),
        ("authorities", "The Provider may cooperate with the supervisory authority."),
        ("authorities", "The Provider shall cooperate with the supervisory authority under the GDPR."),
        ("exit", "The Provider shall support the transition from the previous supplier until the end of May."),
        ("data_return", "The Customer shall comply with export control laws when it uploads data."),
        ("data_return", "On termination the Customer shall return all data to the Provider."),
        ("subcontracting", "“Personnel” means the employees, agents and subcontractors of a party."),
        ("reporting", "The Customer shall report any change that could affect its billing details."),
        ("continuity", "The Customer shall maintain a business continuity plan."),
        ("termination", "The Provider may terminate on 30 days' notice."),
    ],
)
def test_a_mention_or_the_wrong_party_earns_nothing(criterion, text):
    assert verdict(criterion, text) in ("to_review", "missing")


@pytest.mark.parametrize(
    ("criterion", "text"),
    [
        ("audit", "The Bank, its auditors and its supervisor may, at any time, audit the Supplier."),
        ("audit", "The Provider shall allow the Customer to audit its systems."),
        ("audit", "Le Client pourra procéder à des audits sur site."),
        ("authorities", "Le Prestataire s'engage à coopérer avec les autorités compétentes."),
        ("authorities", "The Provider shall:\n\n(a) keep records;\n\n(b) cooperate with the competent authorities."),
        ("authorities", "Nimbus shall invoice. The Bank shall pay. Nimbus shall cooperate with the regulator."),
        ("audit", 'Between Oak Ltd ("Party B") and Elm Bank ("Party A"). Party A may audit Party B.'),
        ("authorities", "Le Client audite le Prestataire. Celui-ci coopère avec les autorités de contrôle."),
        ("continuity", "The Provider runs the service. It tests its contingency plan each year."),
    ],
)
def test_a_grant_to_the_right_party_is_met(criterion, text):
    assert verdict(criterion, text) == "met"


@pytest.mark.parametrize("text", ["Intentionally omitted.", "[Reserved]", "Not used.", "(Réservé)"])
def test_a_heading_over_a_placeholder_is_nothing(text):
    assert verdict("exit", text, heading="Exit") == "missing"


def test_a_thing_that_is_called_a_breach_is_denied():
    assert verdict("penetration_tests", "Any penetration test by the Customer is a material breach.") == "contradicted"


def test_an_essential_right_that_another_clause_undoes_is_for_a_person():
    assert verdict("audit", "The Bank may audit the Supplier. On-site audits are not allowed.") == "to_review"


def met_among(clauses):
    return [
        (criterion, text) for criterion, texts in clauses.items() for text in texts if verdict(criterion, text) == "met"
    ]


def test_each_criterion_has_grants_that_meet_it():
    assert list(GRANTS) == [one.id for one in DORA.criteria]
    assert met_among(GRANTS) == [(criterion, text) for criterion, texts in GRANTS.items() for text in texts]


def test_no_decoy_is_met():
    assert list(DECOYS) == list(GRANTS)
    assert met_among(DECOYS) == []


SWAPPED = {"Provider": "Customer", "Customer": "Provider", "Prestataire": "Client", "Client": "Prestataire"}
SPOILT = {
    "wrong party": lambda text: re.sub("|".join(SWAPPED), lambda found: SWAPPED[found[0]], text),
    "released": lambda text: re.sub("shall|may", "is not required to", text).replace("s'engage à", "n'est pas tenu de"),
    "wished": lambda text: re.sub("shall|may", "intends to", text).replace("s'engage à", "envisage de"),
    "defined": lambda text: f"“Term” means the clause by which {text}",
    "optional": lambda text: f"As a paid option, {text}",
    "past": lambda text: re.sub("shall|may", "had to", text).replace("s'engage à", "avait promis de"),
}


@pytest.mark.parametrize("kind", SPOILT)
def test_a_grant_that_is_spoilt_is_not_met(kind):
    spoilt = {criterion: {SPOILT[kind](text) for text in texts[:2]} - set(texts) for criterion, texts in GRANTS.items()}
    assert all(spoilt.values())
    assert met_among(spoilt) == []


def test_a_title_that_runs_into_its_paragraph_grants_nothing():
    assert verdict("continuity", "9. Business continuity plan. Reserved.\n\n10. Fees. The Bank pays.") == "missing"
    assert verdict("service_levels", "4. Performance. Faults are cleared within four hours.") == "met"


def test_in_a_buyers_own_terms_we_is_the_customer():
    opening = 'These terms bind Elm Bank plc ("we") and Oak Ltd ("you"). '
    assert verdict("audit", opening + "We may audit your premises.") == "met"
    assert verdict("audit", opening + "You may audit our premises.") != "met"


@pytest.mark.parametrize(
    ("opening", "bank", "firm"),
    [
        (
            'Oak Systems SE (the "Service Company") and Elm Kreditbank AG (the "Principal").',
            "Principal",
            "Service Company",
        ),
        ('Oak Ltd, a company (no. 123) in Leeds (the "Host"), and Elm Bank plc ("EB").', "EB", "Host"),
        ("Hirer: Elm Bank Limited\nOwner: Oak Limited", "Hirer", "Owner"),
        ("Orme SA, le Producteur, et Comptoir Bancaire du Nord SA, l'Usager.", "Usager", "Producteur"),
        ("ENTRE : ORME SAS (« ORME ») ET : BANQUE DU NORD (« BDN »).", "BDN", "ORME"),
    ],
)
def test_the_opening_tells_the_roles_whatever_the_names(opening, bank, firm):
    assert verdict("audit", f"{opening}\n\nThe {bank} may audit the {firm}.") == "met"
    assert verdict("audit", f"{opening}\n\nThe {firm} may audit the {bank}.") != "met"


def test_a_party_with_no_role_is_no_thing():
    opening = 'Oak Ltd ("Oak") and Elm Ltd ("Elm") sign.\n\n'
    assert verdict("locations", opening + "The data is stored in Spain.") == "met"
    assert verdict("locations", opening + "Elm stores the data in Spain.") != "met"


def test_a_term_for_a_thing_is_no_party():
    text = 'Oak Ltd serves Elm Bank plc through a portal (the "Hub"). The Hub may audit the Supplier.'
    assert verdict("audit", text) != "met"


def test_a_preamble_is_no_lead_in():
    text = 'Oak BV ("Oak") agrees with Elm Bank AG ("the Client"):\n\n(1) Oak shall cooperate with the regulator.'
    assert verdict("authorities", text) == "met"


def test_enough_signs_meet_a_criterion_and_fewer_do_not():
    assert verdict("service_levels", "Severity one faults are cleared in ninety minutes.") == "met"
    assert verdict("service_levels", "The room is cleared in ninety minutes.") != "met"
