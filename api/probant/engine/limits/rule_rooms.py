"""A deal against the policy's rules: each line after it, and the largest deal that the line takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import product

from probant.engine.compiler.lines import Result
from probant.engine.compiler.totals import EXPOSURE
from probant.engine.limits.deal import NEW, Deal
from probant.engine.limits.extra_row import FAR, ZERO, ExtraRow, Span
from probant.engine.limits.line import Ids, LimitLine
from probant.engine.limits.rules import Rule
from probant.engine.limits.sums import Sums, hull
from probant.model.analysis import Ratio
from probant.model.answer import Status
from probant.model.fields import PARTIES

_LARGEST_CENTS = 10**17
_OF_TIER1 = Ratio(ratio=(EXPOSURE, "tier1"))


@dataclass(frozen=True)
class Room:
    """A line after a deal. The sizes are in the reporting currency, and infinite where the line takes any."""

    after: LimitLine
    before: Decimal | None
    fits: Decimal  # Surely.
    may_fit: Decimal
    is_sure: bool = True  # Whether the deal surely falls in it.

    @property
    def outcome(self) -> Status:
        """For the deal: it does not surely breach a line that it may not be in."""
        return "undetermined" if self.after.status == "breach" and not self.is_sure else self.after.status


def rule_rooms(rule: Rule, deal: Deal) -> Iterator[Room]:
    """For each line that the deal falls in or may, and each that it would tip by thinning its share."""
    if rule.result:
        trial = _Trial(rule, deal)
        ids = dict.fromkeys([*trial.own_lines(), *(one.ids for one in rule.lines if not one.fault)])
        yield from filter(None, map(trial.room, ids))
        if not trial.may_be_in_scope:
            return
    yield from (Room(fault, None, ZERO, FAR, False) for fault in rule.faults)


@dataclass
class _Trial:
    rule: Rule
    deal: Deal

    def own_lines(self) -> Iterator[Ids]:
        """Those that it may open. For an unknown key, a line under the general threshold stands for any new one."""
        rule, known = self.rule, self.deal.row(ZERO).categories
        is_stood_for = len(rule.query.keys) == 1 and any(one.limit == rule.threshold(()) for one in rule.lines)
        other = [] if is_stood_for else [NEW + rule.request.words.say("limits.any_other")]
        return product(*(sorted(known.get(key.name, other), key=str) for key in rule.query.keys))

    @property
    def may_be_in_scope(self) -> bool:
        return self._row(self._probe).meets(self.rule.query.slots[self.rule.query.lines[-1]].scope) is not False

    def room(self, ids: Ids) -> Room | None:
        rule, amount = self.rule, self.deal.amount
        in_line, in_whole = rule.place_of(self._row(self._probe), ids)
        if in_line is False and (in_whole is False or not rule.own.is_floor):
            return None
        before = rule.line(ids)
        after = self._after(ids, amount) if amount else before or self._after(ids, self._probe)
        if not after:
            return None
        with_deal = cache(lambda cents: self._after(ids, Decimal(cents) / 100))  # Both searches try the same sizes.
        fits, may_fit = (self._largest(with_deal, before, is_sure=is_sure) for is_sure in (True, False))
        if in_line is False and ((after.status == "within" and amount) or fits.is_infinite()):
            return None
        return Room(after, before.ends.value if before else None, fits, max(fits, may_fit), in_line is not None)

    @property
    def _probe(self) -> Decimal | None:
        """With no amount, the deal may be of any size."""
        return self.deal.amount or None

    def _row(self, amount: Decimal | None) -> ExtraRow:
        row = self.deal.row(amount or ZERO)
        if amount is None:
            row = replace(row, numbers={**row.numbers, "exposure": Span(ZERO, ZERO, FAR)})
        assert self.rule.result
        return replace(row, may_join_lists=any(self._moves(one, row) for one in self.rule.result.inner))

    def _after(self, ids: Ids, amount: Decimal | None) -> LimitLine | None:
        rule, row = self.rule, self._row(amount or ZERO)
        in_line, in_whole = rule.place_of(row, ids)
        if in_line and (rule.own.plan.n or rule.own.plan.having) and ids not in rule.found:
            return rule.unmeasured(rule.request.words.say("headroom.lines_move"), ids)
        sums = rule.sums(ids)
        places = {(True, True): in_line is not False, (False, True): not in_line and in_whole is not False}
        cases = [sums.with_row(row, *place) for place, may_be in places.items() if may_be]
        cases += [sums] * (not in_whole)
        if row.may_join_lists and not self._only_adds(sums):
            return rule.unmeasured(rule.request.words.say("headroom.lines_move"), ids)
        cases = [one for one in cases if one is not sums or one.measure.value is not None] or cases
        if hull(one.measure for one in cases).value is None:
            return rule.unmeasured(rule.request.words.say("headroom.no_figure"), ids) if in_line is not False else None
        return rule.line(ids, cases)

    def _largest(
        self, with_deal: Callable[[int], LimitLine | None], before: LimitLine | None, *, is_sure: bool
    ) -> Decimal:
        """A line that is not within already takes any deal that leaves it no worse."""

        def room(line: LimitLine | None) -> Decimal:
            if line is None:
                return FAR
            if is_sure:
                return -FAR if line.least_room is None else line.least_room
            end = line.ends.high if line.is_floor else line.ends.low
            return FAR if end is None else end - line.limit if line.is_floor else line.limit - end

        least = min(room(before), ZERO)
        if least.is_infinite():
            return ZERO
        # The first path's quotients have twelve decimals.
        slack = Decimal("1e-12") if least else ZERO
        return _last(lambda cents: room(with_deal(cents)) >= least - slack) / 100

    def _moves(self, inner: Result, row: ExtraRow) -> bool:
        """Whether the deal may change the lines of an `among`. Only lists of the largest names are looked into."""
        plan, deal = inner.query.analysis, self.deal
        if (plan.date and plan.date != self.rule.book.date) or row.meets(inner.query.slots[-1].scope) is False:
            return False
        if not _is_by_size(inner):
            return True
        level, (_, sure, possible) = plan.by[0], inner.members()
        own = row.categories[level]
        if own <= set(sure):
            return False
        party = deal.group if level == "group" else deal.subject
        held = ZERO if party is None else FAR if party.high is None else party.high
        scale = self.rule.book.policy.limits.tier1_at(self.rule.book.date) if plan.measures[0] == _OF_TIER1 else 1
        lows = [ends.low for one in inner.lines if one.row["is_passing"] and (ends := one.ends(0)) and ends.low]
        bars = [test.value for test in plan.having] + ([min(lows)] if plan.n and len(lows) == plan.n else [])
        size = (held + row.numbers["exposure"].high) / (scale or 1)
        return not own.isdisjoint(possible) or size >= max(bars, default=-FAR)

    def _only_adds(self, sums: Sums) -> bool:
        """A name that enters the n largest adds no more than the deal to their sum, as another one leaves."""
        assert self.rule.result
        plans = [one.query.analysis for one in self.rule.result.inner if _is_by_size(one)]
        own, terms = self.rule.own.plan, [sums.query.terms[at] for at in sums.spans]
        return (
            len(plans) == len(self.rule.result.inner) == 1
            and not (plans[0].having or plans[0].where or own.by or self.rule.fields - {"exposure", *PARTIES})
            and all(term.op == "sum" for term in terms)
            and "'not'" not in repr(own.as_json())
        )


def _is_by_size(inner: Result) -> bool:
    plan = inner.query.analysis
    is_rising = plan.order != "asc" and all(test.op in (">", ">=") for test in plan.having)
    return plan.measures in ([EXPOSURE], [_OF_TIER1]) and is_rising and plan.by[0] in PARTIES


def _last(holds: Callable[[int], bool]) -> Decimal:
    """The last whole number before the first that fails, or infinity."""
    low, high = 0, 1
    while holds(high):
        if high > _LARGEST_CENTS:
            return FAR
        low, high = high, high * 8
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return Decimal(low)
