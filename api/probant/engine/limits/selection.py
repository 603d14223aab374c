"""Which lines a plan asks for. A filter only picks who is listed: a verdict always rests on the whole line."""

from collections.abc import Iterator
from itertools import product

from probant.book.release.release import Book
from probant.engine.limits.line import Ids, LimitLine
from probant.engine.limits.parties import party_lines, relatives
from probant.engine.limits.rules import Rule, rules_in_force
from probant.engine.limits.wording import rule_name
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.model.analysis import Analysis, Condition, Count, In, all_of
from probant.model.fields import PARTIES
from probant.model.folding import fold
from probant.model.policy.limit_rules import BUILT_IN_RULES, LEGAL


def lines_asked(request: Request, book: Book, most: int) -> list[list[LimitLine]]:
    """For each limit, the worst first. Of a built-in one there are at most `most`."""
    _check_names(request)
    rules = [rule for rule in rules_in_force(request, book) if _is_asked(request, rule)]
    built_in = [_party_lines(request, book, name, most) for name in _built_in_asked(request)]
    return [*built_in, *(picked_lines(request, rule, request.about(*request.subjects)) for rule in rules)]


def picked_lines(request: Request, rule: Rule, condition: Condition | None) -> list[LimitLine]:
    """Those whose keys meet the condition and, where keys cannot tell, those with a kept row that does."""
    if not (condition and rule.result):
        return rule.lines
    test = request.binder.filter(condition, rule.book)
    plan = rule.own.plan
    rows = Analysis(
        measures=[Count(count="deal")], where=all_of(plan.where, condition), by=plan.by, date=rule.book.date
    )
    met = {tuple(one.keys) for one in request.result_of(rows).lines if (count := one.ends(0)) and count.value}
    named = [ids for ids in _named(rule, condition) if rule.may_have(ids) and rule.row_on(ids).meets(test)]
    lines = [one for one in rule.lines if one.fault or one.ids in met or one.ids in named]
    listed = {one.ids for one in lines}
    lines += filter(None, (rule.line(ids) for ids in named if ids not in listed))
    return sorted(lines, key=lambda one: one.rank)


def _named(rule: Rule, condition: Condition) -> Iterator[Ids]:
    """The lines that a condition spells out, which may have no row yet."""
    fields = rule.book.policy.all_fields
    tests = [one for one in condition.walk() if isinstance(one, In)]
    values = [
        {
            one
            for test in tests
            if fields.get(test.field) is key
            for text in test.in_
            for one in rule.ids_meant(key, text)
        }
        for key in rule.query.keys
        if key.name != "deal"
    ]
    return product(*map(sorted, values)) if values and len(values) == len(rule.query.keys) else iter(())


def _check_names(request: Request) -> None:
    known, words = [*BUILT_IN_RULES, *(one.name for one in request.release.policy.limits.rules)], request.words
    for name in request.plan.rules:
        if fold(name) not in map(fold, known):
            raise Refused("no_data", words.say("limits.unknown", name=name, known=words.listed(known)))


def _is_named(request: Request, name: str) -> bool:
    names = {fold(name), fold(rule_name(request.words, name))}
    return not request.plan.rules or not names.isdisjoint(map(fold, request.plan.rules))


def _is_asked(request: Request, rule: Rule) -> bool:
    plan, own = request.plan, rule.own.plan
    if not _is_named(request, rule.own.name) or not all(request.field_name(one) in rule.fields for one in plan.keys):
        return False
    if plan.measures and not any(part in plan.measures for part in own.measures[0].walk()):
        return False
    if plan.rules or plan.keys or plan.measures:
        return True
    # A limit on the whole book is no limit on Poland, nor on one client.
    filtered = {name for one in request.binder.fields_of([request.where]) for name in (one.name, one.of)}
    is_about_the_filter = not filtered or not rule.fields.isdisjoint(filtered) or not rule.result
    return is_about_the_filter and (not plan.subjects or bool(own.by or own.where))


def _built_in_asked(request: Request) -> list[str]:
    plan = request.plan
    by = (
        request.field_name(plan.keys[0])
        if plan.keys
        else "group"
        if plan.level == "group" and not plan.subjects
        else None
    )
    names = BUILT_IN_RULES if by is None else {"counterparty": ("counterparty",), "group": ("group", LEGAL)}.get(by, ())
    is_on_exposure = all(one.as_json() == {"sum": "exposure"} for one in plan.measures)
    return [name for name in names if is_on_exposure and _is_named(request, name)]


def _party_lines(request: Request, book: Book, name: str, most: int) -> list[LimitLine]:
    plan, numbers = request.plan, None
    if plan.subjects:
        subjects = (request.subject(one, book, request.level) for one in plan.subjects)
        kin = relatives(book, request.level, (one.number for one in subjects if one.number is not None))
        numbers = kin[name if name in PARTIES else "group"]
    is_alone = "counterparty" not in _built_in_asked(request)
    return party_lines(book, name, most=most, scope=request.scope_in(book), numbers=numbers, with_lone_groups=is_alone)
