"""The exposure to named counterparties or groups, against their limits."""

from collections.abc import Iterable

from probant.engine.figures import amount_figures, ranged, share_figure, subject_figure
from probant.engine.intent import Check, Findings
from probant.engine.intents.portfolio_total import PortfolioTotal, stated_amounts
from probant.engine.notices import weak_subjects
from probant.engine.request import Request
from probant.engine.verdicts import verdict_words


class CounterpartyExposure(PortfolioTotal):
    def retrieve(self, request: Request) -> Findings:
        findings = Findings([], request.total(*request.subjects))
        totals = {subject: request.total(subject) for subject in request.subjects}
        for subject, total in totals.items():
            ends = (total.value, total.low, total.high)
            if subject.row:
                figure = findings.listed[subject.row["subject_no"]] = subject_figure(request, subject.row, ends)
            else:
                figure = share_figure(request, "exposure", subject.name, ends, status=None, limit=None, key=subject.key)
            findings.figures += [
                figure,
                *amount_figures(request, request.scope.narrowed(subject.people), subject.name, key=subject.key),
            ]
        findings.warnings += weak_subjects(request, totals)
        return findings

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        for subject, figure in zip(request.subjects, findings.named("exposure"), strict=True):
            if not request.where:
                yield from ((figure.value, subject.value), (figure.low, subject.low), (figure.high, subject.high))

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words = request.words
        for figure in findings.named("exposure"):
            verdict = verdict_words(words, figure)
            key = "plain" if not verdict else "whole" if request.scope.filters else "verdict"
            value = ranged(request, figure)
            if figure.share:
                value = words.say("counterparty_exposure.share", value=value, share=words.percent(figure.share))
            subject = words.say(f"subject.{request.level}", name=figure.subject)
            yield words.say(f"counterparty_exposure.{key}", subject=subject, value=value, verdict=verdict)
        if len(request.subjects) == 1:
            yield from stated_amounts(request, findings.named("amount"))
