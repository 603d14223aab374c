"""Made-up books for reading questions, which needs no build."""

import csv
import tomllib
from datetime import date

from probant.book.release.contents import Contents
from probant.book.release.directory import Counterparty, Directory
from probant.language.questions import read_question
from probant.model.folding import fold
from probant.model.policy import Policy

CORE = {"exposure", "counterparty", "group", "deal", "source", "currency", "country", "sector", "product", "region"}
ODD_NAMES = ["3M", "Total", "Next plc", "Target", "USD CASH", "Client 12", "BANK OF AMERICA CORP MTN", "ACME INC/THE"]
CREDIT_POLICY = """
[fields.industry]
words = ["secteur d'activité"]
values = { "Real estate" = ["immobilier"], Energy = ["énergie"], Retail = ["distribution"] }

[fields.ltv]
type = "fraction"
words = ["loan to value"]

[fields.restructured]

[segments.watchlist]
where = { field = "stage", in = ["2", "3"] }
words = ["watch list", "sous surveillance"]

[metrics.utilisation]
measure = { ratio = [{ sum = "exposure" }, { plus = [{ sum = "exposure" }, { sum = "undrawn" }] }] }
words = ["taux d'utilisation"]
"""


def party(name, *aliases, parent=None, ids=()):
    spellings = [fold(one) for one in (name, *aliases) if one]
    return Counterparty(f"key:{name}", name, spellings, list(ids), f"key:{parent}" if parent else None, True)


PARTIES = [
    party("Vorde Bank"),
    party("Vorde Leasing", parent="Vorde Bank"),
    party("Norhaven Shipping", "Norhaven"),
    party("Olmeda", ids=["C-1042"]),
    party("Lusiane Assurances"),
    *map(party, ODD_NAMES),
]
VALUES = {
    "currency": ["EUR", "USD"],
    "country": ["ES", "FR", "NL", "US"],
    "sector": ["bank", "corporate", "insurer"],
    "product": ["loan", "bond", "derivative"],
    "rating": ["A", "BBB", "BBB-"],
}
QUARTER = [date(2026, 1, 31), date(2026, 2, 28), date(2026, 3, 31)]
# Exposures and ratings alone.
BOOK = Contents(
    Policy(dimensions=["rating"], lexicon={"ead": "exposure"}),
    QUARTER,
    Directory(PARTIES),
    VALUES,
    ["Olmeda"],
    frozenset(CORE | {"rating", "rating_before", "rating_move"}),
)
_POLICY = Policy.model_validate(tomllib.loads(CREDIT_POLICY))
CREDIT = Contents(
    _POLICY,
    [date(2025, 10, 31), date(2025, 11, 30), date(2025, 12, 31), *QUARTER],
    Directory([*PARTIES, party("Acme Group plc"), party("Acme Retail Ltd", parent="Acme Group plc")]),
    VALUES
    | {
        "country": ["DE", "ES", "FR", "IT", "LU", "MA", "NL", "US"],
        "entity": ["Luxembourg", "Milan", "Paris"],
        "source": ["loans", "treasury"],
        "industry": ["Energy", "Public", "Real estate", "Retail"],
        "restructured": ["N", "Y"],
    },
    ["Olmeda"],
    frozenset(_POLICY.all_fields),
)

_RETAIL_POLICY = Policy.model_validate(
    tomllib.loads("""
[fields]
purpose = {}
home_ownership = {}
loan_status = {}
district = {}
gender = {}
grade = { order = ["E", "D", "C", "B", "A"] }
annual_income = { type = "money", words = ["income"] }
monthly_payment = { type = "money", words = ["instalment"] }
age = { type = "number" }
duration = { type = "number", words = ["term"] }
credit_score = { type = "number" }
dti = { type = "fraction", words = ["debt to income"] }
verified = {}
""")
)
# Another bank's columns.
RETAIL = Contents(
    _RETAIL_POLICY,
    QUARTER[-1:],
    Directory([party("Client 12"), party("Client 13")]),
    {
        "currency": ["EUR"],
        "purpose": ["car", "debt_consolidation", "education", "home improvement", "small business"],
        "home_ownership": ["MORTGAGE", "OWN", "RENT"],
        "loan_status": ["Charged Off", "Current", "Fully Paid"],
        "district": ["Brno", "Prague"],
        "gender": ["female", "male"],
        "verified": ["no", "yes"],
    },
    ["Client 12"],
    frozenset({"exposure", "counterparty", "group", "deal", "source", "currency", "interest_rate", "start_date"})
    | {"start_year", *_RETAIL_POLICY.fields},
)


def demo_contents(generated):
    policy = Policy.model_validate(tomllib.loads(generated.policy.read_text("utf-8")))
    with generated.counterparties.open(encoding="utf-8", newline="") as file:
        listed = list(csv.DictReader(file))
    parties = [party(one["name"], *one["aliases"].split("|"), parent=one["parent"]) for one in listed]
    values = {name: sorted({one[name] for one in listed} - {""}) for name in ("country", "sector", "industry")}
    values |= {
        "currency": ["CHF", "EUR", "GBP", "JPY", "MAD", "PLN", "SEK", "USD"],
        "source": ["loans", "treasury"],
        "entity": ["Luxembourg", "Madrid", "Paris"],
    }
    fields = frozenset(policy.all_fields) - {"netting_set", "collateral_type"}
    return Contents(policy, list(generated.dates), Directory(parties), values, [parties[0].name], fields)


def reading(question, *earlier, book=BOOK):
    """After these questions, each of which must be answered."""
    follows = None
    for one in earlier:
        follows = read_question(one, book, follows=follows).plan
        assert follows, one
    return read_question(question, book, follows=follows)


def plan_of(question, *earlier, book=BOOK):
    plan = reading(question, *earlier, book=book).plan
    return plan and plan.as_json()
