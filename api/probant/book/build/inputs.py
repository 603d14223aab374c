"""Everything that the book of one date rests on. A date is rebuilt only when this changes."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path

from probant.book.build.entered_deals import entered_in
from probant.book.build.own.own_code import OwnCode
from probant.book.build.placements import Assignment, Placement, assign, place
from probant.book.build.rates import Rate, loaded_rates, rates_for
from probant.book.build.total_lines import with_decisions
from probant.book.catalog import Catalog, Delivery
from probant.book.field_places import places_of_fields
from probant.book.project import DBT_PROJECT
from probant.model.folding import fold
from probant.model.policy import Policy
from probant.store.corrections import Correction
from probant.store.workspace import Workspace

ROWS_PER_RUN = 3_000_000


@dataclass(frozen=True)
class BookInputs:
    date: date
    deliveries: list[Delivery]
    reference: Delivery | None
    ledger: Delivery | None
    rates: list[Rate]
    assignments: list[Assignment]  # The corrections to its deliveries' rows.
    decisions: list[Correction]  # Those about no one row. All but the deals entered hold at every date.
    policy: Policy
    workspace: Workspace
    lists: list[Delivery]  # Every list of counterparties, by which a decision on a name follows its counterparty.
    own: OwnCode | None = None

    @property
    def own_rules(self) -> str:
        """A digest of the bank's rules. Empty if none is in force."""
        return self.own.rules_digest if self.own else ""

    @property
    def corrections(self) -> list[Correction]:
        return sorted([*(one.correction for one in self.assignments), *self.decisions], key=lambda one: one.id)

    @cached_property
    def placements(self) -> list[Placement]:
        return place(self.workspace, self.policy, self.assignments)

    def rows_of(self, delivery: Delivery) -> Path:
        return self.workspace.rows_of(delivery.id)

    @property
    def rows(self) -> int:
        return sum(delivery.rows for delivery in self.deliveries)

    @cached_property
    def name_decisions(self) -> dict[int, str]:
        return {one.id: "|".join(_marks(one)) for one in self.decisions if one.name}

    @cached_property
    def sources_with(self) -> dict[str, list[str]]:
        """By field, the sources whose files have a column for it."""
        found: dict[str, dict[str, None]] = {}
        for delivery in self.deliveries:
            for part in delivery.parts:
                for name in places_of_fields(delivery, part, self.policy.all_fields):
                    found.setdefault(name, {})[delivery.source] = None
        return {name: list(sources) for name, sources in found.items()}

    @cached_property
    def listed_places(self) -> dict[int, dict[str, int]]:
        """By part of the list of counterparties, the position of each field that it gives."""
        fields, reference = self.policy.all_fields, self.reference
        if not reference:
            return {}
        return {
            part.part_no: {
                name: place
                for name, place in places_of_fields(reference, part, fields).items()
                if fields[name].may_be_listed
            }
            for part in reference.parts
        }

    @cached_property
    def fingerprint(self) -> str:
        policy, sources = self.policy, [delivery.source for delivery in self.deliveries]
        fields = policy.all_fields
        facts = (
            rules_digest(),
            self.own_rules,
            self.date,
            [(one.id, one.source, one.date, one.rows_sha256, one.parts, one.remarks) for one in self.deliveries],
            self.reference and self.reference.rows_sha256,
            self.ledger and self.ledger.id,
            # Only the order among loaded rates matters, so a load for another month changes nothing here.
            [(*rate[:3], rate.load_order > 0) for rate in self.rates],
            [(one.correction.id, one.home.id, one.delivery.id) for one in self.assignments],
            [one.id for one in self.decisions if not one.name and one.source in (None, *sources)],
            (policy.reporting_currency, policy.cleaning),
            [(one.name, one.type, one.claims, one.dimension, one.order, one.spellings) for one in fields.values()],
            self.reference and self.reference.parts,
            (policy.limits.tier1_at(self.date), policy.limits.model_dump(exclude={"rules", "tier1"}), policy.ledger),
            [(policy.duplicate_key_of(source), policy.sla_days_of(source)) for source in sources],
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def gather_inputs(
    workspace: Workspace, catalog: Catalog, corrections: list[Correction], policy: Policy
) -> list[BookInputs]:
    books = catalog.books()
    loaded = loaded_rates(workspace, catalog, {one.date or day for day in books for one in books[day]})
    assignments, own = assign(catalog, corrections), OwnCode.read(workspace)
    return [
        BookInputs(
            date=day,
            deliveries=[with_decisions(one, corrections) for one in deliveries],
            reference=catalog.counterparties_at(day),
            ledger=catalog.ledger_at(day),
            rates=rates_for({one.date or day for one in deliveries}, loaded),
            assignments=[one for one in assignments if one.delivery.id in {held.id for held in deliveries}],
            decisions=[
                one
                for one in corrections
                if not one.row_id and (not one.cells or any(entered_in(held, [one]) for held in deliveries))
            ],
            policy=policy,
            workspace=workspace,
            lists=[one for one in catalog.deliveries if one.kind == "counterparties" and one.state != "withdrawn"],
            own=own,
        )
        for day, deliveries in books.items()
    ]


def batches_of(books: list[BookInputs], target: str | None = None) -> list[list[BookInputs]]:
    """Small dates share a run, which takes seconds to start. A large one goes alone, and so needs no more memory."""
    batches: list[list[BookInputs]] = []
    rows = 0
    for book in books:
        rows += book.rows
        if not batches or (rows > ROWS_PER_RUN and target != "spark"):
            batches.append([])
            rows = book.rows
        batches[-1].append(book)
    return batches


def _marks(decision: Correction) -> list[str]:
    """What a book must hold for a decision on a name to change it: the name, or an id of its bearer."""
    ids = (decision.bearer.lei, decision.bearer.client_id) if decision.bearer else ()
    return [fold(mark).replace(" ", "") for mark in (decision.name, *ids) if mark]


_MODULES_WITH_RULES = (
    *("sources", "field_sources", "decision_sources", "limits", "ledger", "entered_deals", "placements", "same_rows"),
    *("party", "parties", "names", "name_decisions", "stray_names", "respellings", "candidates", "similar"),
)


@cache
def rules_digest() -> str:
    """Changes with any rule, so that an upgrade rebuilds what it would compute differently."""
    here = Path(__file__).parent
    rules = [
        here.parents[1] / "model" / "folding.py",
        here.parents[1] / "model" / "fields.toml",
        here.parent / "field_places.py",
        *(here / f"{name}.py" for name in _MODULES_WITH_RULES),
    ]
    for folder, pattern in (("models", "*.sql"), ("macros", "*.sql"), ("seeds", "*.csv")):
        rules += sorted((DBT_PROJECT / folder).rglob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in rules)).hexdigest()
