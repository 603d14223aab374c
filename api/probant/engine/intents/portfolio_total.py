"""The total of the book, or of a part of it."""

from collections.abc import Iterable
from dataclasses import replace

from probant.engine.compiler.scope import Values
from probant.engine.figures import amount_figures, ranged, share_figure
from probant.engine.intent import Check, Findings, Intent, Trail
from probant.engine.request import Request
from probant.model.answer import Figure


class PortfolioTotal(Intent):
    def retrieve(self, request: Request) -> Findings:
        total = request.total()
        figure = share_figure(request, "total", None, (total.value, total.low, total.high))
        return Findings([figure, *amount_figures(request, request.scope, None)], total)

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        if not request.where:
            yield findings.figures[0].value, request.book_value

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words, total = request.words, findings.figures[0]
        if request.where and total.share is not None:
            yield words.say("portfolio_total.part", value=ranged(request, total), share=words.percent(total.share))
        else:
            yield words.say("portfolio_total.whole", value=ranged(request, total))
        yield from stated_amounts(request, findings.named("amount"))

    def trail(self, request: Request, figure: Figure) -> Trail:
        trail = super().trail(request, figure)
        if figure.name != "amount":
            return trail
        return replace(trail, scope=trail.scope.narrowed(Values(request.binder.field("currency"), (figure.unit,))))


def stated_amounts(request: Request, amounts: list[Figure]) -> Iterable[str]:
    if any(figure.unit != request.currency for figure in amounts):
        listed = request.words.listed(request.words.money(figure.value, figure.unit) for figure in amounts)
        yield request.words.say("portfolio_total.amounts", amounts=listed)
