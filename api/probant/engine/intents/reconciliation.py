"""Each line of the ledger against the rows that it stands for, and what neither they nor their doubts explain."""

from collections.abc import Iterable
from dataclasses import replace

from probant.book.release.release import Row
from probant.engine.breaks import Balance, breaks_of, conditions_of, may_meet, outside_ledger
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Outside, Scope
from probant.engine.compiler.totals import total_of
from probant.engine.figures import money_figure, ranged
from probant.engine.intent import STATED_ITEMS, Check, Findings, Intent, Trail
from probant.engine.notices import notice
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.model.analysis import All, AnyOf, In, Not, all_of
from probant.model.answer import Figure
from probant.model.fields import PARTIES
from probant.model.plan import Plan

_MOST_LINES = 1000
_RECOUNTED = 3
_LEFT_OUT = ("rejected", "duplicate", "excluded")


class Reconciliation(Intent):
    def retrieve(self, request: Request) -> Findings:
        lines = _lines(request)
        figures = [figure for line in lines[:_MOST_LINES] for figure in _figures(request, *line)]
        findings = Findings(figures, request.total(), len(lines) > _MOST_LINES)
        if not conditions_of(request.plan) and (outside := outside_ledger(request.book)):
            findings.warnings.append(
                notice(request, "outside_ledger", amount=request.words.money(outside, request.currency))
            )
        return findings

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        for line, row in _lines(request)[:_RECOUNTED]:
            entries = run(request.book, "evidence_ledger", line_no=line.line_no, limit=None)
            yield line.expected, sum(entry["value"] for entry in entries)
            yield line.book, row["delivered"] - sum(row[step] for step in _LEFT_OUT)
            if line.rows_kept:
                yield line.book, total_of(request.book, _scope(request, line)).value

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        lines = _lines(request)
        yield _outcome(request, [line for line, _ in lines])
        for (line, row), book in zip(lines[:STATED_ITEMS], findings.named("book"), strict=False):
            yield " ".join(_walk(request, line, row, book))
        if len(lines) > STATED_ITEMS:
            yield request.words.say("list.more")

    def spellings(self, request: Request, findings: Findings) -> Iterable[str]:
        yield request.words.number(request.book.policy.ledger.tolerance, 2)
        yield request.words.number(_break_count(request, [line for line, _ in _lines(request)]))

    def trails(self, request: Request, figure: Figure, index: int) -> list[Trail]:
        line, _ = _lines(request)[index // 3]
        if figure.name == "ledger":
            return [Trail(Scope(), "evidence_ledger", {"line_no": line.line_no}, has_doubts=False)]
        try:
            return [Trail(_scope(request, line))]
        except Refused:  # Its keys name what the book does not have.
            return []


def _every_line(request: Request) -> list[tuple[Balance, Row]]:
    return [(Balance.of(request.book, row), row) for row in run(request.book, "ledger_lines", kind="ledger")]


def _lines(request: Request) -> list[tuple[Balance, Row]]:
    """Those in scope, breaks first. A balance cannot be split, so a filter may only pick whole lines."""
    words, fields, lines = request.words, request.book.policy.all_fields, _every_line(request)
    if not lines:
        raise Refused("no_data", words.say("reconciliation.no_ledger", date=words.day(request.book.date)))
    keyed = [name for name in max(lines, key=lambda one: len(one[0].keys))[0].keys if name not in PARTIES]
    keyed = [name for name in keyed if all(name in line.keys for line, _ in lines)]
    for part in (part for condition in conditions_of(request.plan) for part in condition.walk()):
        if not isinstance(part, All | AnyOf | Not) and not (
            isinstance(part, In) and request.field_name(part.field) in keyed
        ):
            known = words.listed(fields[name].wording[words.language].label for name in keyed)
            raise Refused(
                "unsupported", words.say("reconciliation.not_a_key", fields=known or words.say("reconciliation.no_key"))
            )
    picked = [(line, row) for line, row in lines if may_meet(request.plan, line.keys, fields)]
    if currency := next((line.unconverted for line, _ in picked if line.unconverted), None):
        raise Refused("no_data", words.say("reconciliation.no_rate", currency=currency))
    return picked


def _figures(request: Request, line: Balance, row: Row) -> Iterable[Figure]:
    subject, keys = line.label(request.words) or None, dict[str, str | None](line.keys)
    walk = {step: row[step] for step in ("delivered", *_LEFT_OUT, "corrected")}
    gap = {"ledger": line.expected, "book": line.book, "in_doubt": line.expected - line.book - line.unexplained}
    yield money_figure(request, "ledger", subject, (line.expected,) * 3, keys=keys)
    yield money_figure(request, "book", subject, (line.book, row["low"], row["high"]), keys=keys, steps=walk)
    yield money_figure(request, "unexplained", subject, (line.unexplained,) * 3, keys=keys, steps=gap)


def _scope(request: Request, line: Balance) -> Scope:
    """The rows that meet its keys, less those that a line with more of them takes."""

    def meeting(one: Balance) -> Scope:
        where = all_of(*(In(field=name, in_=[value]) for name, value in one.keys.items()))
        return replace(request, plan=Plan(intent="portfolio_total", date=request.book.date, where=where)).scope

    rivals = [
        other
        for other, _ in _every_line(request)
        if other.rows_kept
        and (-len(other.keys), other.line_no) < (-len(line.keys), line.line_no)
        and all(other.keys.get(name, value) == value for name, value in line.keys.items())
    ]
    return meeting(line).narrowed(*(Outside(meeting(other)) for other in rivals))


def _break_count(request: Request, lines: list[Balance]) -> int:
    of_the_whole = [one for one in breaks_of(request.book) if one.kind == "ledger_total"]
    return sum(line.is_break for line in lines) + (0 if conditions_of(request.plan) else len(of_the_whole))


def _outcome(request: Request, lines: list[Balance]) -> str:
    words, tolerance = request.words, request.book.policy.ledger.tolerance
    if count := _break_count(request, lines):
        return words.counted("reconciliation.breaks", count)
    if not lines:
        return words.say("reconciliation.no_line")
    if any(abs(line.expected - line.book) > tolerance for line in lines):
        return words.say("reconciliation.agrees_in_range")
    key = "agrees_in_part" if conditions_of(request.plan) or outside_ledger(request.book) else "agrees"
    return words.say(f"reconciliation.{key}", tolerance=words.money(tolerance, request.currency))


def _walk(request: Request, line: Balance, row: Row, book: Figure) -> Iterable[str]:
    """From the ledger to the book, and from the book back to what was delivered."""
    words = request.words

    def said(amounts: Row) -> str:
        named = ((step, words.money(amount, request.currency)) for step, amount in amounts.items() if amount)
        return words.listed(words.say(f"reconciliation.{step}", amount=amount) for step, amount in named)

    gaps = said({"in_doubt": line.expected - line.book - line.unexplained, "unexplained": line.unexplained})
    slots = {"ledger": line.heading(words), "expected": words.money(line.expected, request.currency)}
    gaps = gaps and words.say("reconciliation.gaps", gaps=gaps)
    yield words.say("reconciliation.line", book=ranged(request, book), gaps=gaps, **slots)
    if not line.rows_kept:
        yield words.say("reconciliation.no_rows")
    if left_out := said({step: row[step] for step in _LEFT_OUT}):
        yield words.say(
            "reconciliation.walk", delivered=words.money(row["delivered"], request.currency), left_out=left_out
        )
    if row["corrected"]:
        yield said({"corrected": row["corrected"]})
