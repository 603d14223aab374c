"""The move between two reporting dates, with a bridge that adds up to it."""

from collections.abc import Hashable, Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from probant.book.release.release import Book
from probant.engine.compiler.lines import Result
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import EXPOSURE, total_of
from probant.engine.figures import cents, money_figure, ranged
from probant.engine.intent import Check, Findings, Intent, Trail, subject_of
from probant.engine.notices import notice
from probant.engine.refusal import Refused
from probant.engine.request import Request, everyone_of
from probant.engine.subjects import Subject, subject_in
from probant.model import analysis
from probant.model.answer import Figure


class Change(Intent):
    def retrieve(self, request: Request) -> Findings:
        earlier = request.book_at(since_of(request))
        _scopes(request, earlier, request.subjects)
        changes = [_change(request, earlier, one, subject=one.name, key=one.key) for one in request.subjects]
        bridge = _bridge(request, earlier)
        steps = [
            Figure(name="bridge", subject=step, value=value, unit=request.currency) for step, value in bridge.items()
        ]
        overall = _analysed(request, earlier, *request.subjects).tally
        findings = Findings((changes or [_change(request, earlier)]) + steps, overall)
        if rejected := total_of(earlier, _scopes(request, earlier, request.subjects)[1]).rows_rejected:
            findings.warnings.append(
                notice(request, "rows_left_out_before", rejected, date=request.words.day(earlier.date))
            )
        if moved := sorted(request.book.entry.sources.keys() ^ earlier.entry.sources.keys()):
            findings.warnings.append(notice(request, "sources_differ", names=request.words.listed(moved)))
        return findings

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        """The change comes from the totals, and the bridge from the rows."""
        yield sum(one.value for one in findings.named("change")), sum(one.value for one in findings.named("bridge"))

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words = request.words
        for figure in findings.named("change"):
            ends = {end: words.money(value, request.currency) for end, value in (figure.steps or {}).items()}
            whose = words.say(f"subject.{request.level}", name=figure.subject)
            key = "change.subject" if figure.subject else "change.book"
            yield words.say(key, subject=whose, value=ranged(request, figure, signed=True), **ends)
        steps = {
            one.subject or "": words.money(one.value, request.currency, signed=True) for one in findings.named("bridge")
        }
        yield words.say("change.bridge", **steps)

    def trail(self, request: Request, figure: Figure) -> Trail:
        subject = subject_of(request, figure)
        sides = _sides(request, request.book_at(since_of(request)), [subject] if subject else request.subjects)
        step = figure.subject if figure.name == "bridge" else None
        assert step in (None, "new", "gone", "amount_moved", "exchange_rate")
        return Trail(super().trail(request, figure).scope, "evidence_moves", {**sides, "step": step})


def since_of(request: Request) -> date:
    words, day = request.words, request.book.date
    since = request.plan.since or request.release.date_before(day)
    if since is None:
        raise Refused("no_data", words.say("refusal.no_earlier_date", date=words.day(day)))
    if since >= day:
        raise Refused("ambiguous", words.say("refusal.since_not_earlier", since=words.day(since), date=words.day(day)))
    return since


def _scopes(request: Request, earlier: Book, subjects: list[Subject]) -> tuple[Scope, Scope]:
    """Now and before. A group is what its top parent headed at each date."""
    now, before = request.scope, request.scope_in(earlier)
    if not subjects:
        return now, before
    directory = request.directory
    then = [subject_in(earlier, directory, directory.bearer_of(one.key), request.level) for one in subjects]
    for subject, former in zip(subjects, then, strict=True):
        if directory.bearer_of(former.key) is not directory.bearer_of(subject.key):
            raise Refused("ambiguous", request.words.say("refusal.regrouped", name=subject.name, group=former.name))
    return now.narrowed(everyone_of(subjects)), before.narrowed(everyone_of(then))


def _bridge(request: Request, earlier: Book) -> dict[str, Decimal]:
    """That of the whole of a large book was worked out when it was built. It is a rollup, so a replay pairs anew."""
    stored = None if request.release.is_from_rows else request.release.manifest.bridges.get(request.book.date)
    if stored and stored.since == earlier.date and not (request.where or request.subjects):
        return stored.steps
    return run(request.book, "bridge", are_few=bool(request.subjects), **_sides(request, earlier, request.subjects))[0]


def _sides(request: Request, earlier: Book, subjects: list[Subject]) -> dict[str, Hashable]:
    now, before = _scopes(request, earlier, subjects)
    return {"now": now, "before": before, "earlier": earlier}


def _analysed(request: Request, earlier: Book, *subjects: Subject) -> Result:
    measures, plan = (analysis.Change(change=EXPOSURE), EXPOSURE), {"since": earlier.date}
    return request.analyse(*measures, where=request.about(*subjects), plan=plan)


def _change(request: Request, earlier: Book, *subjects: Subject, subject: str | None = None, **more: Any) -> Figure:
    (line,) = _analysed(request, earlier, *subjects).lines
    change, now = line.ends(0), line.ends(1)
    assert change and now
    steps = {"before": cents(now.value - change.value), "now": cents(now.value)}
    return money_figure(request, "change", subject, change, steps=steps, **more)
