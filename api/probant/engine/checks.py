"""What must hold before figures are given out."""

import re
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from functools import cache
from itertools import chain

from probant.engine.fitness import late_delivery
from probant.engine.intent import Check, Findings
from probant.engine.notices import notice
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.engine.verdicts import excess_words
from probant.language.words import Words
from probant.model.answer import Figure, Notice, Quality
from probant.model.plan import DEFAULT_N

_NUMBER = re.compile(r"\d+(?:[,.\u202f]\d+)*")


def quality_of(request: Request, findings: Findings) -> Quality:
    overall = findings.overall
    return Quality(
        score=None if overall.score is None else round(float(overall.score), 4),
        confidence=None if overall.confidence is None else round(float(overall.confidence), 4),
        age_days=(request.reference_day - overall.newest_as_of).days if overall.newest_as_of else None,
        fresh=_staleness(request, findings) is None,
    )


def check_agreement(request: Request, checks: Iterable[Check]) -> None:
    if not request.results and request.where:
        request.total()  # A named analysis has no recount of its own, but its filters can have one.
    if any(one != other for one, other in checks) or not all(result.agrees for result in request.results):
        raise Refused("unverified", request.words.say("refusal.paths_disagree"))


def check_fitness(request: Request, findings: Findings) -> list[Notice]:
    """Refuse stale or doubtful data. Low confidence never hides a breach: it becomes a warning."""
    if reason := _staleness(request, findings):
        raise Refused("stale_data", reason)
    confidence, floor = findings.overall.confidence, request.release.policy.confidence_floor
    if confidence is None or confidence >= floor:
        return []
    slots = {"confidence": request.words.number(confidence, 2), "floor": request.words.number(floor, 2)}
    others = () if request.release.is_upgraded else findings.others  # Its stored refusals did not look at these.
    if "breach" in {*(one.status for one in findings.figures), *(one.status for one in others)}:
        return [notice(request, "low_confidence", **slots)]
    rows = {name: request.words.number(getattr(findings.overall, f"rows_{name}")) for name in ("kept", "rejected")}
    raise Refused("low_confidence", request.words.say("refusal.low_confidence", **slots, **rows))


def check_evidence(request: Request, findings: Findings) -> None:
    """The rows that evidence reads are on disk as they were published, and each range holds its value."""
    if request.book.entry.damaged_files(request.release.workspace.releases, mart="fct_rows"):
        raise Refused("unverified", request.words.say("refusal.evidence_damaged"))
    for figure in findings.figures:
        if (figure.low is not None and figure.value < figure.low) or (
            figure.high is not None and figure.value > figure.high
        ):
            raise Refused("unverified", request.words.say("refusal.paths_disagree"))


def check_numbers(request: Request, findings: Findings, text: str, own: Iterable[str] = ()) -> None:
    """Every number in the text is a computed one, the plan's, part of a name, or the template's own."""
    unexplained = set(_NUMBER.findall(text)) - _template_numbers(request.words)
    for known in chain(own, _spellings(request, findings)):
        if not unexplained:
            return
        unexplained.difference_update(_NUMBER.findall(known))
    if unexplained:
        raise Refused("unverified", request.words.say("refusal.stray_number"))


def _staleness(request: Request, findings: Findings) -> str | None:
    words, day = request.words, request.reference_day
    if (late := late_delivery(request.book, day)) and late.date:
        sla = request.release.policy.sla_days_of(late.source)
        return words.say("refusal.stale_source", source=late.source, date=words.day(late.date), sla=sla)
    newest, fresh_until = findings.overall.newest_as_of, findings.overall.fresh_until
    if newest and fresh_until and fresh_until < day:
        return words.say("refusal.stale_rows", date=words.day(newest), age=words.number((day - newest).days))
    return None


@cache
def _template_numbers(words: Words) -> frozenset[str]:
    return frozenset(_NUMBER.findall(" ".join(words.sentences.values())))


def _spellings(request: Request, findings: Findings) -> Iterable[str]:
    words, plan = request.words, request.plan
    yield words.number(plan.n or DEFAULT_N)
    yield from (words.number(amount, 2) for amount in (plan.amount, plan.amount_to) if amount is not None)
    yield from (*plan.keys, *(subject.name for subject in request.subjects))
    for figure in sorted(findings.figures, key=lambda figure: figure.unit == request.currency):
        yield from _figure_spellings(request, figure)


def _figure_spellings(request: Request, figure: Figure) -> Iterable[str]:
    words = request.words
    yield figure.subject or ""
    yield excess_words(words, figure)
    if figure.unit == "ratio":
        yield from (words.percent(figure.value), words.number(figure.value, 2), words.number(figure.value, 4))
    elif figure.unit.islower():
        yield words.number(figure.value)
        yield words.day(request.reference_day - timedelta(int(figure.value))) if figure.unit == "days" else ""
    else:
        sums: list[Decimal | None] = [figure.value, figure.low, figure.high, figure.limit, figure.net, figure.net_low]
        sums += [figure.net_high, figure.counted, *(figure.steps or {}).values()]
        yield from (words.number(amount, 2) for amount in set(sums) if amount is not None)
        yield words.percent(figure.share) if figure.share is not None else ""
