"""No answer about somebody's limit is silent on another limit that they are over."""

from collections.abc import Iterator

from probant.engine.intent import STATED_ITEMS, Findings, subject_of
from probant.engine.limits.line import LimitLine
from probant.engine.limits.parties import in_breach, party_lines, relatives
from probant.engine.limits.rules import rules_in_force
from probant.engine.limits.selection import picked_lines
from probant.engine.limits.wording import sentence, title
from probant.engine.notices import notice
from probant.engine.request import LIST_LENGTH, Request
from probant.model.analysis import In
from probant.model.answer import Notice
from probant.model.fields import PARTIES
from probant.model.policy.limit_rules import BUILT_IN_RULES, LEGAL

_RULES_OF_ROOMS = {"group_headroom": "group", "crr_headroom": LEGAL}


def mark_excesses(request: Request, findings: Findings) -> None:
    """On the figures of counterparties and groups that are not within their own limit."""
    over = {number: one for number, one in findings.listed.items() if one.status not in (None, "within")}
    over = {number: one for number, one in over.items() if one.name == "exposure" and one.net is None}
    if over and request.oversight.excesses:
        for line in party_lines(request.book, request.level, numbers=over, with_lone_groups=True):
            if line.number in over and (mark := line.excess(request)):
                over[line.number].excess = mark


def find(request: Request, findings: Findings) -> list[LimitLine]:
    """Of those whom the answer judges. Asked who is over the limit, of the whole book, open verdicts on rules too."""
    is_of_all = request.plan.intent == "limit_breaches"
    if not (is_of_all or (request.plan.intent == "limits" and request.subjects) or _judged(request, findings)):
        return []
    lines = _of_all(request) if is_of_all else _of_subjects(request, findings)
    told = set(_told(request, findings))
    left = [one for one in lines if (one.rule, one.party if not one.own else tuple(one.keys.items())) not in told]
    return sorted(left, key=lambda one: one.rank)


def notices_on(request: Request, others: list[LimitLine]) -> list[Notice]:
    over, words = [one for one in others if one.status == "breach"], request.words
    names = [title(words, one.figure(request)) for one in over[:LIST_LENGTH]]
    names += [words.say("format.others")] * (len(over) > LIST_LENGTH)
    return [notice(request, "other_breach", len(over), names=words.say("analysis.joint").join(names))] if over else []


def sentences_on(request: Request, others: list[LimitLine]) -> Iterator[str]:
    """A ranking leaves them to its warning."""
    if request.subjects or request.plan.intent == "limit_breaches":
        for status in ("breach", "undetermined"):
            if found := [one for one in others if one.status == status]:
                yield request.words.counted(f"limits.other_{status}", len(found))
                yield from (sentence(request.words, one.figure(request)) for one in found[:STATED_ITEMS])
                yield from [request.words.say("limits.see_all")] * (len(found) > STATED_ITEMS)


def _judged(request: Request, findings: Findings) -> set[int]:
    """The numbers of its subjects, where it gives any verdict or they are asked for by name."""
    is_on_limits = request.plan.intent in ("counterparty_exposure", "headroom", "limits")
    numbers = {one.number for one in request.subjects if is_on_limits and one.number is not None}
    return numbers | {number for number, figure in findings.listed.items() if figure.status}


def _of_all(request: Request) -> Iterator[LimitLine]:
    book = request.book
    for name in BUILT_IN_RULES:
        if name != request.level:
            lines = party_lines(book, name, scope=request.scope, listed="breach")
            if name == "counterparty":  # A group of one was told as a group.
                groups = {one.number for one in party_lines(book, "group", listed="breach", with_lone_groups=True)}
                groups -= {one.number for one in party_lines(book, "group", listed="breach")}
                lines = [one for one in lines if one.number not in groups]
            yield from lines
    for rule in rules_in_force(request):
        yield from (one for one in picked_lines(request, rule, request.where) if one.status != "within")


def _of_subjects(request: Request, findings: Findings) -> Iterator[LimitLine]:
    book, judged = request.book, _judged(request, findings)
    kin = relatives(book, request.level, judged)
    is_own_told = request.level == "group" and request.plan.intent != "large_exposures"
    for name in BUILT_IN_RULES:
        numbers = kin[name if name in PARTIES else "group"]
        if name == "counterparty" and is_own_told:
            numbers = numbers - {one.number for one in request.subjects if one.member_count == 1}
        if numbers := numbers & in_breach(book, name):
            yield from party_lines(book, name, numbers=numbers, listed="breach")
    keys = [one.key for one in request.subjects if one.number is not None]
    keys = keys or [one.key for one in findings.listed.values() if one.key]
    for rule in rules_in_force(request):
        # The cap on their country is not theirs to be over. A limit by counterparty, or on them by name, is.
        if keys and rule.is_about_parties and any(one.status == "breach" for one in rule.lines):
            lines = picked_lines(request, rule, In(field=request.level, in_=keys))
            yield from (one for one in lines if one.status == "breach")


def _told(request: Request, findings: Findings) -> Iterator[tuple[str, object]]:
    for figure in findings.figures:
        if figure.rule and figure.rule not in BUILT_IN_RULES:
            yield figure.rule, tuple((name, value) for name, value in (figure.keys or {}).items() if name != "date")
        elif figure.status and figure.key:
            rule = figure.rule or _RULES_OF_ROOMS.get(figure.name) or (request.level if figure.net is None else LEGAL)
            subject = subject_of(request, figure, "group") if figure.name in _RULES_OF_ROOMS else None
            yield rule, request.directory.bearer_of(subject.key if subject else figure.key).key
