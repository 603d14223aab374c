"""What was kept, what was left out, and why."""

from collections import Counter
from collections.abc import Iterable

from probant.engine.compiler.queries import run
from probant.engine.figures import count_figure, ratio
from probant.engine.intent import Check, Findings, Intent, Trail
from probant.engine.request import Request
from probant.model.answer import Figure

_STATUSES = ("kept", "rejected", "duplicate")


class DataQuality(Intent):
    is_about_the_data = True

    def retrieve(self, request: Request) -> Findings:
        fates, reasons = Counter[str](), Counter[str]()
        for row in run(request.book, "data_quality", scope=request.scope):
            fates[row["status"]] += row["row_count"]
            reasons.update(dict.fromkeys(filter(None, row["reasons"].split(",")), row["row_count"]))
        overall = request.total()
        figures = [count_figure("rows_loaded", fates.total(), "rows")]
        figures += [count_figure(f"rows_{status}", fates[status], "rows") for status in _STATUSES]
        if overall.rows_kept:
            figures.append(
                Figure(name="score", subject=None, value=ratio(overall.score_sum, overall.rows_kept), unit="ratio")
            )
        ranked = sorted(reasons, key=lambda reason: (-reasons[reason], reason))
        return Findings(figures + [count_figure("reason", reasons[code], "rows", code) for code in ranked], overall)

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        yield findings.named("rows_kept")[0].value, findings.overall.rows_kept
        if not request.scope.filters:
            landed = sum(delivery.rows for delivery in request.book.entry.deliveries)
            yield findings.figures[0].value, landed

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words = request.words
        yield words.say("data_quality.rows", **{one.name: words.number(one.value) for one in findings.figures[:4]})
        for score in findings.named("score"):
            yield words.say("data_quality.score", score=words.number(score.value, 2))
        if reasons := findings.named("reason"):
            counts = (f"{words.say(f'reason.{one.subject}')} ({words.number(one.value)})" for one in reasons)
            yield words.say("data_quality.reasons", reasons=words.listed(counts))

    def trail(self, request: Request, figure: Figure) -> Trail:
        status = "kept" if figure.name == "score" else figure.name.removeprefix("rows_")
        arguments = {"status": status if status in _STATUSES else None, "reason": figure.subject}
        return Trail(request.scope, arguments={**arguments}, has_doubts=False)
