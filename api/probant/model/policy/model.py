"""The keys of the policy."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator, model_validator

from probant.model.clearance import clearance_in
from probant.model.errors import InputError
from probant.model.fields import Fields, fields_of
from probant.model.folding import fold
from probant.model.policy.access import Access
from probant.model.policy.definitions import Definitions, MetricDefinition, SegmentDefinition, built_in
from probant.model.policy.documents import Documents, Embeddings
from probant.model.policy.fields import Declaration
from probant.model.policy.helpdesk import Helpdesk
from probant.model.policy.learning import Learning
from probant.model.policy.limit_rules import LimitRule, check_names, in_force
from probant.model.policy.llm import Llm
from probant.model.policy.monitoring import Monitoring
from probant.model.policy.pack import Pack
from probant.model.policy.retention import Retention
from probant.model.policy.section import Section

_READ_AT_START = {
    "retention",
    "llm",
    "learning",
    "helpdesk",
    "monitoring",
    "access",
    "documents",
    "embeddings",
    "build",
}
Money = Annotated[Decimal, Field(gt=0, lt=10**16, decimal_places=4)]
Share = Annotated[Decimal, Field(ge=0, le=1, decimal_places=4)]
Days = Annotated[int, Field(ge=0, le=100_000)]
KeyField = Literal["exposure_id", "counterparty", "amount", "currency", "as_of", "product", "country", "sector"]
DuplicateKey = Annotated[list[KeyField], Field(min_length=1)]


class Limits(Section):
    tier1: Money | dict[date, Money] | None = None  # An amount, or a table by date: { 2025-12-31 = 380_000_000 }.
    concentration: Money | None = None  # The limit of a counterparty that has none of its own. Unset, 25 % of Tier 1.
    gsii: bool = False  # Whether the bank is a G-SII.
    exempt_counterparties: list[str] = []  # Names with no such limit, and exempt from the legal one.
    shadow_banking: list[str] = []  # Names, for the lists of Article 394.
    rules: Annotated[list[LimitRule], AfterValidator(check_names)] = []

    # Facts that only the bank can state. While one is unset, a verdict must hold whatever it turns out to be.

    protection: Literal["eligible"] | None = None
    institution: Money | None = None
    equivalent_countries: list[str] | None = None
    undrawn: Literal["count", "drawn_only", "in_amount"] | None = None

    def tier1_at(self, day: date) -> Decimal | None:
        return in_force(self.tier1, day)


class Ledger(Section):
    tolerance: Annotated[Decimal, Field(ge=0, lt=10**16, decimal_places=4)] = Decimal(1)  # A larger gap is a break.


class Penalties(Section):
    name_spacing: Share = Decimal(0)
    name_spelling: Share = Decimal(0)
    amount_format: Share = Decimal(0)
    currency_format: Share = Decimal(0)
    date_format: Share = Decimal(0)
    unreadable_field: Share = Decimal(0)
    currency_inferred: Share = Decimal("0.1")
    date_imprecise: Share = Decimal("0.1")
    negative_amount: Share = Decimal("0.1")
    id_missing: Share = Decimal("0.1")
    unresolved_name: Share = Decimal("0.15")
    possible_duplicate: Share = Decimal("0.2")
    has_conflict: Share = Decimal("0.2")
    currency_doubtful: Share = Decimal("0.2")


class Cleaning(Section):
    duplicate_key: DuplicateKey = ["exposure_id", "counterparty"]
    # Or `trust_column`, which keeps the row as `currency_doubtful`.
    currency_conflict: Literal["reject", "trust_column"] = "reject"
    penalties: Penalties = Field(default_factory=Penalties)


class Source(Section):
    """What one source does differently from the rest."""

    duplicate_key: DuplicateKey | None = None
    freshness_sla_days: Days | None = None


class Build(Section):
    memory_limit_mb: Annotated[int, Field(ge=200)] = 1200  # Beyond it, DuckDB spills to disk.


class Policy(Section):
    reporting_currency: Annotated[str, StringConstraints(to_upper=True, pattern="^[A-Za-z]{3}$")] = "EUR"
    today: date | None = None  # The day from which freshness is measured. Unset, the clock decides.
    freshness_sla_days: Days = 75  # Older data is refused as stale.
    confidence_floor: Share = Decimal("0.55")  # An answer with less confidence is refused.
    dimensions: list[str] = []  # Headers of further columns, each a category.
    fields: dict[str, Declaration] = {}
    limits: Limits = Field(default_factory=Limits)
    ledger: Ledger = Field(default_factory=Ledger)
    pack: Pack = Field(default_factory=Pack)
    cleaning: Cleaning = Field(default_factory=Cleaning)
    sources: dict[str, Source] = {}
    segments: dict[str, SegmentDefinition] = {}
    metrics: dict[str, MetricDefinition] = {}
    # The bank's own words, each with the words that it stands for: "ead" = "exposure".
    lexicon: dict[str, str] = {}
    build: Build = Field(default_factory=Build)
    retention: Retention = Field(default_factory=Retention)
    llm: Llm = Field(default_factory=Llm)
    learning: Learning = Field(default_factory=Learning)
    helpdesk: Helpdesk = Field(default_factory=Helpdesk)
    monitoring: Monitoring = Field(default_factory=Monitoring)
    access: Access = Field(default_factory=Access)
    documents: Documents = Field(default_factory=Documents)
    embeddings: Embeddings = Field(default_factory=Embeddings)

    @field_validator("dimensions")
    @classmethod
    def _are_further_columns(cls, names: list[str]) -> list[str]:
        taken = {"", "currency", "country", "sector", "product", "counterparty", "amount"}
        for name in names:
            if fold(name) in taken:
                raise ValueError(f"{name!r} is empty, built in or listed twice")
            taken.add(fold(name))
        return names

    @cached_property
    def definitions(self) -> Definitions:
        """The segments and metrics that plans may name: built in, redefined or added."""
        return built_in().overridden(self.segments, self.metrics)

    @model_validator(mode="after")
    def _names_resolve(self) -> "Policy":
        if self.segments or self.metrics:
            self.definitions.check()
        return self

    @model_validator(mode="after")
    def _people_are_limited_by_categories(self) -> "Policy":
        for user, only in self.access.proxy.only.items() if self.access.proxy else ():
            try:
                known = clearance_in(only, self.all_fields)
            except InputError as error:
                raise ValueError(f"access.proxy.only, for {user}: {error}") from None
            only.clear()
            only.update(known.as_json())
        return self

    @field_validator("fields")
    @classmethod
    def _can_be_read(cls, declared: dict[str, Declaration], info: ValidationInfo) -> dict[str, Declaration]:
        fields_of(declared, info.data.get("dimensions", ()))
        return declared

    @cached_property
    def all_fields(self) -> Fields:
        """Built in, derived and declared."""
        return fields_of(self.fields, self.dimensions)

    def for_release(self) -> dict[str, Any]:
        """What a release freezes: all that its figures and their reading rest on."""
        return self.model_dump(mode="json", exclude=_READ_AT_START)

    def current_day(self) -> date:
        """The day from which ages are measured."""
        return self.today or date.today()

    def duplicate_key_of(self, source: str) -> list[KeyField]:
        return self.sources.get(source, Source()).duplicate_key or self.cleaning.duplicate_key

    def sla_days_of(self, source: str) -> int:
        own = self.sources[source].freshness_sla_days if source in self.sources else None
        return self.freshness_sla_days if own is None else own
