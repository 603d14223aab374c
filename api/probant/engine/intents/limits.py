"""Every limit, line by line and worst first: those on names and groups, the legal one, and the policy's rules."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import total_of
from probant.engine.intent import STATED_ITEMS, Check, Findings, Intent, Trail, subject_of
from probant.engine.intents.analysis import trails_of, warnings_of
from probant.engine.intents.large_exposures import crr_trail
from probant.engine.limits import wording
from probant.engine.limits.line import LimitLine
from probant.engine.limits.parties import EVERYONE
from probant.engine.limits.rules import Rule, rules_in_force
from probant.engine.limits.selection import lines_asked
from probant.engine.notices import notice, verdict_doubts
from probant.engine.refusal import Refused
from probant.engine.request import LIST_LENGTH, Request
from probant.model.answer import Figure, Notice
from probant.model.policy.limit_rules import BUILT_IN_RULES, LEGAL

_MOST_OF_A_RULE = 1000
_MOST_TRACED = 50
_STATED = 2 * STATED_ITEMS
_TOLD_WHOLE = 5


class Limits(Intent):
    def retrieve(self, request: Request) -> Findings:
        lines, is_truncated = _lines(request)
        if not lines and not (_is_sifted(request) and any(lines_asked(request, request.book, 1))):
            is_picked = set(request.plan.as_json()) - {"intent", "date", "since"}
            raise Refused("no_data", request.words.say("limits.none_fits" if is_picked else "refusal.no_limit"))
        figures = [
            one.figure(request, keys=one.keys | ({"date": str(one.date)} if request.plan.since else {}))
            for one in lines
        ]
        overall = total_of(request.book, request.subjects_scope)
        return Findings(figures, overall, is_truncated, list(_warnings(request, lines)))

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        lines = [one for one in _lines(request)[0] if one.date == request.book.date]
        for rule in BUILT_IN_RULES:
            own = [one for one in lines if one.rule == rule]
            numbers = tuple(one.number for one in own)
            if own and rule == LEGAL:
                (members,) = run(request.book, "crr_members_total", numbers=numbers)
                yield sum(one.ends.value for one in own), members["net"]
            elif own:
                (row,) = run(request.book, "listed_total", level=rule, numbers=numbers)
                yield sum(one.ends.value if one.exposure is None else one.exposure for one in own), row["value"]

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words, today = request.words, str(request.book.date)
        now = [one for one in findings.figures if (one.keys or {}).get("date", today) == today]
        counts = _counts(now)
        if not findings.figures:
            yield words.say("limits.none_undetermined" if request.plan.undetermined else "limits.none_so_used")
        told = [one for one in now if one.status != "within" or one.early_warning or _is_sifted(request)]
        if len(now) > 1:
            key = "limits.lead_cut" if findings.truncated else "limits.lead"
            parts = [words.counted(f"limits.count_{name}", count) for name, count in counts.items() if count]
            yield words.say(key, counts=words.listed(parts))
        told = now if len(now) <= _TOLD_WHOLE else told[:_STATED] or now[:_TOLD_WHOLE]
        for figure in told:
            yield wording.sentence(request.words, figure)
            if request.plan.since:
                yield _history(request, [one for one in findings.figures if _is_same_line(one, figure)])
        if len(told) < len(now):
            yield words.say("list.more")
        if any((one.rule, one.status) == (LEGAL, "breach") for one in now):
            yield words.say("large_exposures.report")

    def spellings(self, request: Request, findings: Findings) -> Iterable[str]:
        yield from wording.spellings(request.words, findings.figures)
        yield from map(request.words.day, request.release.dates)
        yield from map(request.words.number, range(len(findings.figures) + 1))

    def trails(self, request: Request, figure: Figure, index: int) -> list[Trail]:
        line = _lines(request)[0][index]
        if line.own:
            return rule_trails(request, line)
        then = Request(
            request.plan.model_copy(update={"date": line.date}), request.release, request.words, request.today
        )
        subject = subject_of(then, figure, "counterparty" if line.rule == "counterparty" else "group")
        assert subject
        trail = crr_trail(then, figure) if line.rule == LEGAL else Trail(Scope((subject.people,)))
        return [Trail(trail.scope, trail.template, trail.arguments, book=then.book)]


def rule_trails(request: Request, line: LimitLine) -> list[Trail]:
    assert line.own
    rule = Rule(request, line.own, request.book_at(line.date))
    return trails_of(request, rule.found[line.ids], 0) if not line.fault and line.ids in rule.found else []


def rule_warnings(request: Request, lines: Iterable[LimitLine] | None = None) -> Iterator[Notice]:
    """What an analysis would say of each rule among these lines, or of all."""
    names = None if lines is None else {one.rule for one in lines}
    found = [
        one
        for rule in rules_in_force(request)
        if (names is None or rule.own.name in names) and rule.result
        for one in warnings_of(request, rule.result)
    ]
    return iter({one.text: one for one in found}.values())


def _is_sifted(request: Request) -> bool:
    return request.plan.undetermined or request.plan.utilisation is not None


def _passes(request: Request, line: LimitLine) -> bool:
    plan = request.plan
    if plan.undetermined and line.status != "undetermined":
        return False
    if plan.utilisation is None or line.utilisation is None:  # One with no utilisation is listed unless it is clear.
        return plan.utilisation is None or line.status != "within"
    return line.utilisation > plan.utilisation or (plan.op == ">=" and line.utilisation == plan.utilisation)


def _lines(request: Request) -> tuple[list[LimitLine], bool]:
    """Those to give, and whether there are more. With `since`, each comes with its earlier dates, oldest first."""
    kept, is_truncated = [], False
    for every in lines_asked(request, request.book, EVERYONE if _is_sifted(request) else LIST_LENGTH + 1):
        lines = [line for one in every if _passes(request, line := one.vetted(request))]
        most = _MOST_OF_A_RULE if lines and lines[0].own else LIST_LENGTH
        kept += lines[:most]
        is_truncated |= len(lines) > most
    kept.sort(key=lambda one: one.rank)
    if not (since := request.plan.since):
        return kept, is_truncated
    request.book_at(since)
    if since > request.book.date:
        slots = {"since": request.words.day(since), "date": request.words.day(request.book.date)}
        raise Refused("ambiguous", request.words.say("refusal.since_not_earlier", **slots))
    days = [day for day in request.release.dates if since <= day < request.book.date]
    earlier = [
        {(one.rule, one.ids): one for lines in lines_asked(request, request.book_at(day), EVERYONE) for one in lines}
        for day in days
    ]
    traced = [
        line.vetted(request)
        for last in kept[:_MOST_TRACED]
        for line in (*(then.get((last.rule, last.ids)) for then in earlier), last)
        if line
    ]
    return traced, is_truncated or len(kept) > _MOST_TRACED


def _warnings(request: Request, lines: list[LimitLine]) -> Iterator[Notice]:
    now = [one for one in lines if one.date == request.book.date]
    undetermined = [one for one in now if one.status == "undetermined" and one.number is not None]
    levels: dict[str, set[int]] = {}
    for one in undetermined:
        levels.setdefault("counterparty" if one.rule == "counterparty" else "group", set()).add(one.number or 0)
    yield from (one for one in verdict_doubts(request, levels) if one.code == "rows_to_fix")
    yield from rule_warnings(request, now)
    if any(one.rule == LEGAL for one in now):
        yield notice(request, "simplified")
    (coverage,) = run(request.book, "limit_coverage")
    if coverage["unlimited"] and not request.subjects and any(one.rule == "counterparty" for one in now):
        yield notice(request, "no_limit", coverage["unlimited"])


def _counts(figures: list[Figure]) -> dict[str, int]:
    found = Counter("near" if one.early_warning else one.status for one in figures)
    return {name: found[name] for name in ("breach", "undetermined", "near", "within")}


def _is_same_line(one: Figure, other: Figure) -> bool:
    first, second = ({**(figure.keys or {}), "date": figure.key} for figure in (one, other))
    return one.rule == other.rule and (first == second or (len(first) == 2 and bool(one.key) and one.key == other.key))


def _history(request: Request, figures: list[Figure]) -> str:
    words, runs = request.words, []
    for status, found in groupby(figures, lambda one: one.status):
        first, *others = (words.day(date.fromisoformat((one.keys or {})["date"] or "")) for one in found)
        said = words.say(f"limits.was_{status}")
        runs.append(
            words.say("limits.run" if others else "limits.at", status=said, first=first, last=[first, *others][-1])
        )
    return words.say("limits.history", runs=words.say("analysis.joint").join(runs))
