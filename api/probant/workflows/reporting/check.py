"""What should wake someone up: a breach, an undetermined verdict, a break, or a late source."""

import datetime
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field

from probant.book.catalog import Delivery
from probant.engine.breaks import breaks_of, outside_ledger
from probant.engine.intents.limits import rule_warnings
from probant.engine.limits.line import LimitLine
from probant.engine.limits.parties import party_lines
from probant.engine.limits.rules import rules_in_force
from probant.engine.limits.wording import sentence, title
from probant.engine.quantities import upper_first
from probant.engine.verdicts import advice_on, cause_words, excess_words
from probant.model.answer import Answer, ExcessMark, Number
from probant.model.fields import PARTIES
from probant.model.policy.limit_rules import LEGAL
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.doubts import CheckDoubt, doubts_of, tally, told

Scope = Literal["counterparty", "group", "legal", "portfolio", "source", "book"]
_SCOPES: dict[str, Scope] = {"counterparty": "counterparty", "group": "group", LEGAL: "legal"}
_DOUBTS_LISTED = 10
_CAVEATS = {"no_limit", "nameless_rows", "rows_to_fix", "low_confidence", "field_missing", "unfit_subjects"}


class CheckFinding(BaseModel):
    kind: Literal["breach", "undetermined", "break", "late"]
    scope: Scope = Field(description="`legal` is CRR 395(1), and `portfolio` a rule of the policy.")
    name: str | None = None
    rule: str | None = None
    keys: dict[str, str | None] | None = None
    unit: str | None = None
    value: Number | None = None
    low: Number | None = None
    high: Number | None = None
    limit: Number | None = None
    utilisation: Number | None = None
    excess: ExcessMark | None = None
    settled_by: list[str] = Field(default=[], description="What an undetermined verdict awaits, besides doubtful rows.")
    text: str

    @property
    def is_approved(self) -> bool:
        return self.excess is not None and self.excess.state == "approved"


class Check(BaseModel):
    release: str
    date: datetime.date
    passed: bool = Field(description="Whether there is no finding, but for those under an excess that holds.")
    findings: list[CheckFinding] = Field(description="Breaches first, and approved excesses last.")
    doubts: list[CheckDoubt] = Field(description="The top of the review queue. A note counts the whole.")
    notes: list[str] = Field(description="What was not checked, and what would settle a verdict.")


def check_book(basis: Basis) -> Check:
    own, legal = basis.answer("limit_breaches", date=basis.named_day), basis.answer("large_exposures")
    late = list(_late_sources(basis))
    found = [*_breaks(basis), *_verdicts(basis), *_unanswerable(basis, own, legal, has_late_source=bool(late)), *late]
    notes = [one.text for one in own.warnings if one.code in _CAVEATS]
    notes += advice_on(basis.words, (cause for one in found for cause in one.settled_by))
    if own.refusal and own.refusal.code == "no_data":
        notes.append(own.refusal.reason)
    notes += [one.text for one in rule_warnings(basis.request) if one.code in _CAVEATS]
    notes += _unreconciled(basis)
    if basis.tier1 is None:
        notes.append(basis.say("check.no_tier1"))
    if any((one.kind, one.scope) == ("breach", "legal") for one in found):
        notes.append(basis.words.say("large_exposures.report"))
    queue = doubts_of(basis, _DOUBTS_LISTED)
    found += [CheckFinding(kind="undetermined", scope="book", text=text) for text in queue.failing]
    doubts = [told(basis, item) for item in queue.items if not item.fails_check and item.kind != "break"]
    notes += tally(basis, queue)
    found.sort(key=lambda one: (one.is_approved, one.kind != "breach"))
    passed = all(one.is_approved for one in found)
    return Check(
        release=basis.release.id, date=basis.book.date, passed=passed, findings=found, doubts=doubts, notes=notes
    )


def lateness(basis: Basis, delivery: Delivery) -> Literal["stale", "carried"] | None:
    assert delivery.date
    if (basis.today - delivery.date).days > basis.release.policy.sla_days_of(delivery.source):
        return "stale"
    return "carried" if delivery.date < basis.book.date else None


def _verdicts(basis: Basis) -> Iterator[CheckFinding]:
    lines = [one for name in (LEGAL, *PARTIES) for one in party_lines(basis.book, name, listed="open")]
    lines += [one for rule in rules_in_force(basis.request) for one in rule.lines if one.status != "within"]
    return (_verdict(basis, one) for one in lines)


def _verdict(basis: Basis, line: LimitLine) -> CheckFinding:
    figure, words = line.figure(basis.request), basis.words
    scope = _SCOPES.get(line.rule, "portfolio")
    if line.own:
        text = sentence(words, figure)
    else:
        slots = {"value": basis.ranged(*line.ends), "limit": basis.money(line.limit)}
        said = [basis.say(f"check.{scope}", name=figure.label, **slots)]
        if scope != "legal" and line.exposure is not None:
            said.append(basis.say("check.counted", value=basis.money(line.exposure)))
        if line.settled_by:
            said.append(basis.say("check.because", causes=cause_words(words, line.settled_by)))
        text = " ".join(said + [upper_first(excess_words(words, figure)) + "."] * bool(figure.excess))
    shared = {"rule", "keys", "unit", "utilisation", "excess", "settled_by"}
    numbers = set() if line.fault else {"value", "low", "high", "limit"}
    given = figure.model_dump(include=shared | numbers, exclude_none=True)
    name = title(words, figure) if line.own else figure.label
    return CheckFinding(
        kind="breach" if line.status == "breach" else "undetermined", scope=scope, name=name, text=text, **given
    )


def _breaks(basis: Basis) -> Iterator[CheckFinding]:
    for one in breaks_of(basis.book):
        yield CheckFinding(
            kind="break", scope="source" if one.source else "book", name=one.source, text=one.text(basis.words)
        )


def _unreconciled(basis: Basis) -> list[str]:
    """A bank that loads no ledger is not told so at every check."""
    if basis.book.entry.ledger:
        outside = outside_ledger(basis.book)
        return [basis.words.say("warning.outside_ledger", amount=basis.money(outside))] if outside else []
    return [basis.say("check.no_ledger")] if any(one.ledger for one in basis.release.manifest.books.values()) else []


def _unanswerable(basis: Basis, own: Answer, legal: Answer, *, has_late_source: bool) -> Iterator[CheckFinding]:
    """A book on which a question about limits is refused must not pass for want of a breach."""
    if own.refusal and own.refusal.code == "stale_data":
        if not has_late_source:
            yield CheckFinding(kind="late", scope="book", text=own.refusal.reason)
    elif own.refusal and own.refusal.code != "no_data":
        yield CheckFinding(kind="undetermined", scope="book", text=own.refusal.reason)
    if basis.tier1 and legal.refusal and legal.refusal.code in ("no_data", "unverified"):
        yield CheckFinding(kind="undetermined", scope="legal", text=legal.refusal.reason)


def _late_sources(basis: Basis) -> Iterator[CheckFinding]:
    for one in basis.book.entry.deliveries:
        if one.date and (how := lateness(basis, one)):
            ages = {"age": (basis.today - one.date).days, "sla": basis.release.policy.sla_days_of(one.source)}
            text = basis.say(f"check.{how}", source=one.source, date=basis.words.day(one.date), **ages)
            yield CheckFinding(kind="late", scope="source", name=one.source, text=text)
