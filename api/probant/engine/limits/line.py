"""One line of one limit, as it stands at one date."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Any, Self

from probant.engine.compiler.lines import Ends
from probant.engine.figures import trimmed
from probant.engine.fitness import unfit_cause
from probant.engine.quantities import is_money
from probant.engine.request import Request
from probant.engine.verdicts import WORST_FIRST
from probant.language.rendering import field_name, value_label
from probant.model.answer import ExcessMark, ExcessState, Figure, Status
from probant.model.fields import PARTIES
from probant.model.policy.limit_rules import LimitRule
from probant.store.excesses import Excess

Ids = tuple[str | None, ...]
_BEST_FIRST: tuple[ExcessState, ...] = ("approved", "awaiting", "outgrown", "expired")


@dataclass(frozen=True)
class LimitLine:
    rule: str
    date: date
    keys: dict[str, str | None]
    ids: Ids  # Its keys again, such that namesakes differ.
    ends: Ends
    unit: str
    limit: Decimal
    status: Status
    least_room: Decimal | None  # With all that may count, even outside its range. None where nothing bounds it.
    settled_by: list[str] = field(default_factory=list)
    own: LimitRule | None = None  # None for the limits on names, on groups and of the law.
    party: str | None = None  # The key of the counterparty or group that it is about.
    number: int | None = None  # And, for a built-in limit, its number.
    exposure: Decimal | None = None  # Where more than that counts against the limit.
    fault: str = ""  # Why it cannot be measured.

    @property
    def is_floor(self) -> bool:
        return bool(self.own and self.own.is_floor)

    @property
    def utilisation(self) -> Decimal | None:
        """Above 1 beyond the limit, whichever way it runs."""
        part, whole = (self.limit, self.ends.value) if self.is_floor else (self.ends.value, self.limit)
        return None if self.fault or whole <= 0 else (part / whole).quantize(Decimal("1e-9"), ROUND_HALF_UP)

    @cached_property
    def rank(self) -> tuple[int, Decimal]:
        """The worst comes first."""
        return WORST_FIRST.index(self.status), -(self.utilisation or Decimal(0))

    def vetted(self, request: Request) -> Self:
        """Not within, if it is about somebody whose data is unfit to say so."""
        if self.status != "within" or not self.party:
            return self
        level = "counterparty" if "counterparty" in (self.keys if self.own else (self.rule,)) else "group"
        cause = unfit_cause(request, request.book_at(self.date), level, self.party)
        return replace(self, status="undetermined", settled_by=[cause]) if cause else self

    def label(self, request: Request) -> str:
        """Its keys as people say them. Empty for a rule with one line."""
        contents, language, said = request.release.contents, request.words.language, []
        for name, value in self.keys.items():
            known = contents.policy.all_fields[name]
            is_name = known.name in (*PARTIES, "deal")
            label = value if value and is_name else value_label(name, value, contents, language)
            is_bare = value is None or (known.order and label == value)
            said.append(f"{field_name(name, contents, language)} {label}" if is_bare else label)
        return ", ".join(said)

    def is_near(self, request: Request) -> bool:
        """Whether it is within, and the cautious end of its range reaches the early warning."""
        end = self.ends.low if self.is_floor else self.ends.high
        if self.status != "within" or end is None or self.limit <= 0:
            return False
        share = (self.own and self.own.early_warning) or request.oversight.early_warning
        return self.limit >= end * share if self.is_floor else end >= self.limit * share

    def excess(self, request: Request) -> ExcessMark | None:
        """The best that the record has to say for a line that is not within."""
        if self.status == "within" or self.fault:
            return None
        marks = [
            ExcessMark(**one.model_dump(include=set(ExcessMark.model_fields)), state=self.state_of(request, one))
            for one in reversed(request.oversight.excesses)
            if one.since <= self.date and self.is_that_of(request, one)
        ]
        return min(marks, key=lambda mark: _BEST_FIRST.index(mark.state), default=None)

    def is_that_of(self, request: Request, excess: Excess) -> bool:
        plan = self.own.plan.as_json() if self.own else None
        former = request.directory.former_keys
        return (excess.rule, excess.plan, excess.unit) == (self.rule, plan, self.unit) and all(
            then == now or then in former.get(now or "", ()) for then, now in zip(excess.ids, self.ids, strict=True)
        )

    def figure(self, request: Request, name: str = "limit", **more: Any) -> Figure:
        value, low, high = (self.shown(end) for end in self.ends)
        fields = {"value": value, "low": low, "high": high, "utilisation": self.utilisation}
        said = {
            "label": self.label(request),
            "key": self.party,
            "settled_by": self.settled_by,
            "early_warning": self.is_near(request),
            "excess": self.excess(request),
            "fault": self.fault,
            "steps": {"exposure": self.exposure} if self.exposure is not None else None,
        }
        return Figure(
            name=name,
            subject=next(iter(self.keys.values())) if len(self.keys) == 1 else None,
            rule=self.rule,
            unit=self.unit,
            limit=self.shown(self.limit),
            bound="min" if self.is_floor else "max",
            status=self.status,
            **{"keys": self.keys} | fields | {key: one for key, one in said.items() if one} | more,
        )

    def shown(self, number: Decimal | None) -> Decimal | None:
        return None if number is None else trimmed(round(number, 12), 2 if is_money(self.unit) else 0)

    def state_of(self, request: Request, excess: Excess) -> ExcessState:
        is_latest = self.date == request.release.dates[-1]
        if excess.until < (max(request.today, self.date) if is_latest else self.date):
            return "expired"
        if excess.is_awaiting:
            return "awaiting"
        # A limit that was eased since then gives no more than was approved, and one that was cut gives less.
        eased = max(Decimal(0), (excess.limit - self.limit) if self.is_floor else (self.limit - excess.limit))
        return "approved" if self.least_room is not None and eased - self.least_room <= excess.amount else "outgrown"
