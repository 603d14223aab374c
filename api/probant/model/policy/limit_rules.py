"""The bank's limits on anything: an analysis of one measure, with a threshold."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, StringConstraints, field_serializer, field_validator, model_validator

from probant.model.analysis import Amount, Analysis, Text
from probant.model.policy.section import Section

LEGAL = "large_exposure"
BUILT_IN_RULES = ("counterparty", "group", LEGAL)
Threshold = Amount | dict[date, Amount]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]


class StoredPlan(Section):
    """An analysis that is run at every reporting date."""

    name: Name
    plan: Analysis

    @field_validator("plan", mode="before")
    @classmethod
    def _may_be_an_answer_s(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("intent") == "analysis":
            return {key: value for key, value in given.items() if key != "intent"}
        return given

    @field_validator("plan")
    @classmethod
    def _has_no_dates(cls, plan: Analysis) -> Analysis:
        if plan.date or plan.since:
            raise ValueError("it is run at every reporting date, so it takes neither `date` nor `since`")
        return plan

    @field_serializer("plan")
    def _as_written(self, plan: Analysis) -> dict[str, Any]:
        return plan.as_json()


Stored = TypeVar("Stored", bound=StoredPlan)


class LimitRule(StoredPlan):
    max: Threshold | None = None  # Or `min`. Either may be a table by date.
    min: Threshold | None = None
    lines: dict[Text, Threshold] = {}  # Thresholds of their own, by the first key.
    early_warning: Annotated[Decimal, Field(gt=0, le=1, decimal_places=4)] | None = None

    @model_validator(mode="after")
    def _is_one_limit(self) -> Self:
        if (self.max is None) == (self.min is None):
            raise ValueError("a limit takes `max` or `min`, and not both")
        if len(self.plan.measures) > 1:
            raise ValueError("a limit is on one measure")
        if self.plan.assume or "date" in map(str.lower, self.plan.by):
            raise ValueError("a limit is on the book as it stands, so it takes no `assume`, and no `date` in `by`")
        if self.lines and not self.plan.by:
            raise ValueError("`lines` go by the first field of `by`, and the plan has none")
        if self.name.lower() in BUILT_IN_RULES:
            raise ValueError(f"the name {self.name} is that of a built-in limit")
        return self

    @property
    def is_floor(self) -> bool:
        return self.min is not None

    def threshold_at(self, day: date) -> Decimal | None:
        """None before the first date of its table."""
        return in_force(self.min if self.is_floor else self.max, day)


def in_force(amounts: Decimal | dict[date, Decimal] | None, day: date) -> Decimal | None:
    """From a table by date, the last entry on or before the day."""
    if not isinstance(amounts, dict):
        return amounts
    latest = max((start for start in amounts if start <= day), default=None)
    return amounts[latest] if latest else None


def check_names(stored: list[Stored]) -> list[Stored]:
    names = [one.name.casefold() for one in stored]
    if twice := next((one.name for one in stored if names.count(one.name.casefold()) > 1), None):
        raise ValueError(f"two of them are named {twice!r}")
    return stored
