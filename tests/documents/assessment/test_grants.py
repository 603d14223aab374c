import re
from pathlib import Path

import pytest

from probant.documents.assessment.evidence import evidence_by_rules
from probant.documents.assessment.examples import examples_of
from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.documents.assessment.recogniser import recogniser_for
from probant.documents.assessment.scoring import finding_of
from probant.documents.assessment.statements import statements_in
from probant.documents.model import Section
from probant.documents.reading import read_text

DORA = read_profile(SHIPPED / "dora-article-30.toml")
BOILERPLATE = Path(__file__).with_name("boilerplate.md").read_text("utf-8")


def verdicts(sections):
    found = evidence_by_rules(DORA, statements_in(sections), recogniser_for(DORA))
    return {one.id: finding_of(DORA, one, found[one.id], "en").verdict for one in DORA.criteria}


def verdict(criterion, text, heading="Terms"):
    return verdicts([Section(heading=heading, text=text)])[criterion]


def met_in(text):
    return [name for name, one in verdicts(read_text(text).sections).items() if one in ("met", "partial")]


def test_boilerplate_meets_nothing():
    assert met_in(BOILERPLATE) == []


def test_a_grant_is_found_among_boilerplate():
    clause = (
        "Without prejudice, the Client, its auditors and each Regulatory Body shall be entitled, at any"
        " time during the term, to enter Quillfeather's premises and to inspect and audit its systems and records."
    )
    assert met_in(f"{BOILERPLATE}\n## 14. Oversight\n\n14.1 {clause}") == ["audit"]


@pytest.mark.parametrize(
    ("criterion", "text"),
    [
        ("audit", "Each party may disclose confidential information to its auditors."),
        ("audit", "The Provider may audit the Customer's use of the software."),
        ("audit", "The Customer shall allow the Provider to audit its systems."),
        ("audit", "The Provider shall allow its own auditors to inspect its premises and audit its systems."),
        ("audit", "The Customer used to have the right to audit the Provider."),
        ("authorities", "The Provider shall comply with all requirements of the competent authorities."),
        ("exit", "The Provider shall continue the migration from the old supplier for up to twelve months."),
        ("data_return", "The Provider shall comply with export laws when it exports data."),
        ("audit", "The Provider shall permit the tax authority to audit its books and records."),
        ("audit", "The Provider shall inspect and audit the Customer's branches."),
        ("audit", "Les locaux du Client sont ouverts à toute inspection et à tout audit du Prestataire."),
        ("authorities", "Cooperation with the competent and resolution authorities."),
        ("services", 'Between Acme Hosting Ltd (the "Provider") and Elm Bank plc (the "Customer").'),
        ("audit", "Either side may show this contract to the firm that audits its accounts."),
        ("audit", "We are entitled to inspect your installations and audit how many seats you use."),
        ("audit", "Chaque partie est libre de transmettre ces informations à ses auditeurs externes."),
        ("exit", "The Provider shall run a six-month transition period to take over from the current vendor."),
        ("exit", "Le Prestataire assiste le Client dans la migration depuis son fournisseur actuel."),
        ("data_return", "The Customer must obtain a licence before it exports data to an embargoed country."),
        ("subcontracting", "« Intervenants » : les salariés, mandataires et sous-traitants agréés par le Client."),
        ("subcontracting", "Supplier Personnel includes all subcontractors approved by the Customer."),
        ("reporting", "The Customer will let the Provider know at once if its bank account changes."),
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


FEW = 4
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
    opening = r"(The Provider shall|The Customer may|Le Prestataire s'engage à) [^;:]*"
    plain = [one for one in examples_of(DORA) if re.fullmatch(opening, one.text)]
    for criterion in (one.id for one in DORA.criteria):
        texts = [one.text for one in plain if one.stances.get(criterion) == "for"][-FEW:]
        assert texts
        assert [text for text in map(SPOILT[kind], texts) if verdict(criterion, text) == "met"] == []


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


def test_a_lead_in_ends_with_its_list():
    text = (
        "1. The Provider shall:\n(a) host the tool;\n(b) send invoices.\n\n2. The Bank shall test its continuity plan."
    )
    assert verdict("continuity", text) != "met"
    assert verdict("audit", f"{text}\n\n3. The Bank may audit the Provider.") == "met"


def test_a_preamble_is_no_lead_in():
    text = 'Oak BV ("Oak") agrees with Elm Bank AG ("the Client"):\n\n(1) Oak shall cooperate with the regulator.'
    assert verdict("authorities", text) == "met"


@pytest.mark.parametrize(
    "text",
    [
        "Our uptime over the last 12 months: 99.99%.",
        "The platform has been available 99.95% of the time.",
        "Monthly availability averaged 99.9% and P1 tickets were fixed within four hours.",
        "Service availability in 2025: 99.98% per month.",
        "The Provider achieved monthly availability of at least 99.9%.",
        "La disponibilité mensuelle était de 99,9 %.",
        "Disponibilité constatée : 99,95 % par mois.",
        "Le service a affiché un taux de disponibilité de 99,9 %.",
    ],
)
def test_past_availability_is_no_service_level(text):
    assert verdict("service_levels", text, heading="Service levels") != "met"


@pytest.mark.parametrize(
    ("criterion", "grant", "rest"),
    [
        ("audit", "The Customer may audit the Provider.", "Such audits are limited to one day every three years."),
        ("audit", "The Customer may audit the Provider.", "Final position: rejected."),
        ("continuity", "The Provider keeps a disaster recovery plan.", "It has no duty to test that plan."),
        ("penetration_tests", "Le Prestataire participe aux tests d'intrusion du Client.", "Réponse : NON."),
    ],
)
def test_the_next_sentence_may_take_a_grant_back(criterion, grant, rest):
    assert verdict(criterion, grant) == "met"
    assert verdict(criterion, f"{grant} {rest}") != "met"
