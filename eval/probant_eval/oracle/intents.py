"""The figures that each intent must give."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from probant_eval.oracle.analyses import expect_analysis
from probant_eval.oracle.book import CONFIDENCE_FLOOR, SLA_DAYS, Truth, score_of
from probant_eval.oracle.expected import ZERO, Expectation, Expected, Fact, Span
from probant_eval.oracle.limits import LargeExposures, verdict
from probant_eval.oracle.rules import rule_rooms
from probant_eval.oracle.scope import Scope, Total

Plan = Mapping[str, Any]
_LONGEST_LIST = 100
_EUR = "EUR"
_ROUNDING = Decimal("0.00005")  # The rules do not say to how many places a share or a score is shown.
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def expect(plan: Plan, truth: Truth) -> Expectation:
    """What a right answer to this plan holds. Its names are those of the reference list."""
    if any(_day(plan, key) not in (None, *truth.generated.dates) for key in ("date", "since")):
        return Expectation(refusals=("no_data",))
    if plan["intent"] == "analysis":
        return expect_analysis(plan, truth)
    scope = Scope.of(plan, truth.book(_day(plan, "date")))
    expectation = INTENTS[plan["intent"]](plan, scope)
    code = None if plan["intent"] in ("freshness", "data_quality") else _unfitness(plan, scope)
    is_breach = any(one.facts.get("status") == "breach" for one in expectation.figures)
    return Expectation(refusals=(code,)) if code and not (code == "low_confidence" and is_breach) else expectation


def _unfitness(plan: Plan, scope: Scope) -> str | None:
    kept, rejected = scope.total.kept, scope.total.rejected
    if kept and _age(plan, scope, max(line.as_of for line in kept)) > SLA_DAYS:
        return "stale_data"
    is_poor = sum(map(score_of, kept), ZERO) < CONFIDENCE_FLOOR * (len(kept) + len(rejected))
    return "low_confidence" if is_poor else None


def _vetted(plan: Plan, scope: Scope, subject: str, status: str | None) -> str | None:
    """Nobody is within on rows about which a question is refused."""
    is_unfit = status == "within" and _unfitness(plan, scope.unfiltered().about(subject))
    return "undetermined" if is_unfit else status


def _counterparty_exposure(plan: Plan, scope: Scope) -> Expectation:
    figures = []
    for subject in scope.subjects:
        total = scope.about(subject).total
        figures += [_exposure(plan, scope, subject, total, needs_status=True), *_amounts(subject, total)]
    return Expectation(figures)


def _top_counterparties(plan: Plan, scope: Scope) -> Expectation:
    return _listing([_exposure(plan, scope, *pair) for pair in _ranked(scope)[: plan.get("n", 10)]])


def _portfolio_total(plan: Plan, scope: Scope) -> Expectation:
    return Expectation([Expected("total", None, scope.total.facts(), unit=_EUR), *_amounts(None, scope.total)])


def _limit_breaches(plan: Plan, scope: Scope) -> Expectation:
    figures = [
        replace(_exposure(plan, scope, subject, total, needs_status=True), is_optional=not picked.kept)
        for subject, total in _by_value(scope.unfiltered().by_subject().items())
        if verdict(scope, subject) in ("breach", "undetermined") and _may_pick(picked := scope.about(subject).total)
    ]
    return _listing(figures, _count_of("breach", figures), _count_of("undetermined", figures))


def _count_of(status: str, figures: list[Expected]) -> Expected:
    found = [figure for figure in figures if figure.facts["status"] == status]
    count = Span(Decimal(sum(not figure.is_optional for figure in found)), Decimal(len(found)))
    return Expected("count", status, {"value": count}, is_optional=True)


def _large_exposures(plan: Plan, scope: Scope) -> Expectation:
    regime, figures = LargeExposures(scope.book), []
    for group, position in sorted(regime.large().items(), key=lambda pair: (-pair[1].exposure.value, pair[0])):
        if _may_pick(picked := replace(scope, level="group").about(group).total):
            exposure, net = position.exposure, position.net
            facts: dict[str, Fact] = {"value": exposure.value, "low": exposure.low, "high": exposure.high}
            facts |= {"net": net.value, "net_low": net.low, "net_high": net.high}
            facts["status"] = _vetted(plan, replace(scope, level="group"), group, regime.status(group))
            facts["limit"] = regime.limit(group, position.outside_banks.value)
            figures.append(Expected("exposure", group, facts, unit=_EUR, is_optional=not picked.kept))
    return _listing(figures)


def _headroom(plan: Plan, scope: Scope) -> Expectation:
    truth, deal, regime = scope.book.truth, Decimal(plan.get("amount", 0)), LargeExposures(scope.book)
    figures: list[Expected] = []
    for subject in scope.subjects:
        group = truth.subject(subject, "group")
        figures += rule_rooms(scope, subject, deal)
        if subject in truth.exempt:
            continue
        figures += _room(plan, "headroom", scope, subject, deal)
        if scope.level != "group" and group in truth.parents:
            figures += _room(plan, "group_headroom", replace(scope, level="group"), group, deal)
        figures.append(Expected("crr_headroom", group, {"value": regime.room(subject) - deal}, unit=_EUR))
    return Expectation(figures)


def _room(plan: Plan, name: str, scope: Scope, subject: str, deal: Decimal) -> list[Expected]:
    limit, total = scope.book.truth.limit(subject), scope.unfiltered().about(subject).total
    if limit is None:
        return []
    status = _vetted(plan, scope, subject, verdict(scope, subject, deal))
    facts: dict[str, Fact] = {"value": limit - total.value - deal, "status": status}
    extras: dict[str, Fact] = {"low": limit - total.high - deal, "high": limit - total.low - deal, "limit": limit}
    return [Expected(name, subject, facts, extras, _EUR)]


def _exposures_above(plan: Plan, scope: Scope) -> Expectation:
    def matches(value: Decimal) -> bool:
        if plan["op"] == "between":
            return Decimal(plan["amount"]) <= value <= Decimal(plan["amount_to"])
        return bool(_COMPARISONS[plan["op"]](value, Decimal(plan["amount"])))

    if plan.get("level") == "exposure":
        lines = sorted(scope.total.kept, key=lambda line: (-line.value, line.counterparty))
        found = [
            Expected("exposure", one.counterparty, {"value": one.value}, unit=_EUR)
            for one in lines
            if matches(one.value)
        ]
    else:
        found = [_exposure(plan, scope, subject, total) for subject, total in _ranked(scope) if matches(total.value)]
    return _listing(found, Expected("count", None, {"value": len(found)}))


def _breakdown(plan: Plan, scope: Scope) -> Expectation:
    by = plan["by"]
    codes = {scope.read(line, by) for line in scope.book.lines}
    slices = _by_value((code, replace(scope, category=(by, code)).total) for code in codes)
    return _listing(
        [Expected("exposure", code or None, one.facts(), unit=_EUR, is_optional=not one.kept) for code, one in slices]
    )


def _freshness(plan: Plan, scope: Scope) -> Expectation:
    figures = []
    for subject, total in _totals(scope):
        ages = [(_age(plan, scope, line.as_of), line.value) for line in total.kept]
        if not ages:
            continue
        # The rules do not say how a negative row weighs in a share of value.
        weights: list[Callable[[Decimal], Decimal]] = [operator.pos, operator.abs, ZERO.max]
        shares = [
            sum((weigh(value) for age, value in ages if age > SLA_DAYS), ZERO) / sum(weigh(value) for _, value in ages)
            for weigh in weights
        ]
        figures.append(Expected("age_days", subject, {"value": min(ages)[0]}))
        figures.append(Expected("stale_share", subject, {"value": Span.of(*shares, give_or_take=_ROUNDING)}))
    return Expectation(figures)


def _data_quality(plan: Plan, scope: Scope) -> Expectation:
    lines, kept = scope.book.lines, scope.book.kept.values()
    counts = {"loaded": len(lines), **Counter(line.status for line in lines)}
    reasons = Counter(reason for line in lines for reason in line.reasons)
    score = Span.of(sum(map(score_of, kept), ZERO) / len(kept), give_or_take=_ROUNDING)
    return Expectation(
        [
            *(Expected(f"rows_{status}", None, {"value": count}) for status, count in counts.items()),
            Expected("score", None, {"value": score}),
            *(Expected("reason", reason, {"value": count}) for reason, count in reasons.items()),
        ]
    )


def _change(plan: Plan, scope: Scope) -> Expectation:
    earlier = [day for day in scope.book.truth.generated.dates if day < scope.book.day]
    if not earlier:
        return Expectation(refusals=("no_data",))
    figures = []
    for (subject, now), (_, then) in zip(
        _totals(scope), _totals(scope.at(_day(plan, "since") or earlier[-1])), strict=True
    ):
        low = Span(now.widest_low - then.widest_high, now.low - then.high)
        high = Span(now.high - then.low, now.widest_high - then.widest_low)
        figures.append(Expected("change", subject, {"value": now.value - then.value}, {"low": low, "high": high}, _EUR))
    return Expectation(figures)


def _concentration(plan: Plan, scope: Scope) -> Expectation:
    sizes = sorted(total.value for _, total in _ranked(scope) if total.value > 0)
    whole, count = sum(sizes, ZERO), len(sizes)
    if not sizes:
        return Expectation()
    ratios = {
        "hhi": sum(size**2 for size in sizes) / whole**2,
        "top_share": sum(sizes[-plan.get("n", 10) :]) / whole,
        "gini": (2 * sum(rank * size for rank, size in enumerate(sizes, 1)) - (count + 1) * whole) / (count * whole),
    }
    places = Decimal("0.000001")
    return Expectation(
        [Expected(name, None, {"value": one.quantize(places, ROUND_HALF_UP)}) for name, one in ratios.items()]
    )


def _exposure(plan: Plan, scope: Scope, subject: str, total: Total, *, needs_status: bool = False) -> Expected:
    status: dict[str, Fact] = {"status": _vetted(plan, scope, subject, verdict(scope, subject))}
    share = Span.of(total.value / scope.book.total, give_or_take=_ROUNDING)
    facts = total.facts() | (status if needs_status else {})
    return Expected(
        "exposure", subject, facts, {"limit": scope.book.truth.limit(subject), "share": share, **status}, _EUR
    )


def _amounts(subject: str | None, total: Total) -> list[Expected]:
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for line in total.kept:
        amounts[line.currency] += line.amount
    return [Expected("amount", subject, {"value": amount}, unit=currency) for currency, amount in amounts.items()]


def _listing(items: list[Expected], *others: Expected) -> Expectation:
    return Expectation([*others, *items[:_LONGEST_LIST]], is_ranked=True, is_truncated=len(items) > _LONGEST_LIST)


def _ranked(scope: Scope) -> list[tuple[str, Total]]:
    return _by_value((subject, total) for subject, total in scope.by_subject().items() if total.kept)


def _by_value(totals: Iterable[tuple[str, Total]]) -> list[tuple[str, Total]]:
    return sorted(totals, key=lambda pair: (-pair[1].value, pair[0]))


def _totals(scope: Scope) -> list[tuple[str | None, Total]]:
    """Each subject's, or the book's."""
    return [(subject, scope.about(subject).total) for subject in scope.subjects] or [(None, scope.total)]


def _may_pick(total: Total) -> bool:
    return bool(total.kept or total.widest_low or total.widest_high)


def _age(plan: Plan, scope: Scope, day: date) -> int:
    return ((_day(plan, "date") or scope.book.truth.today) - day).days


def _day(plan: Plan, key: str) -> date | None:
    return date.fromisoformat(str(plan[key])) if key in plan else None


INTENTS: dict[str, Callable[[Plan, Scope], Expectation]] = {
    "counterparty_exposure": _counterparty_exposure,
    "top_counterparties": _top_counterparties,
    "portfolio_total": _portfolio_total,
    "limit_breaches": _limit_breaches,
    "exposures_above": _exposures_above,
    "breakdown": _breakdown,
    "freshness": _freshness,
    "data_quality": _data_quality,
    "large_exposures": _large_exposures,
    "headroom": _headroom,
    "change": _change,
    "concentration": _concentration,
}
