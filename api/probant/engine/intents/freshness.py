"""How old the rows are."""

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from typing import Any

from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.figures import count_figure, ratio
from probant.engine.intent import Check, Findings, Intent
from probant.engine.quantities import upper_first
from probant.engine.request import Request
from probant.model.answer import Figure


class Freshness(Intent):
    is_about_the_data = True

    def retrieve(self, request: Request) -> Findings:
        parts = [
            (request.scope.narrowed(one.people), {"subject": one.name, "key": one.key}) for one in request.subjects
        ]
        figures = [one for scope, whose in parts or [(request.scope, {})] for one in _measure(request, scope, **whose)]
        return Findings(figures, request.total(*request.subjects))

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        newest = findings.overall.newest_as_of
        ages = [figure.value for figure in findings.named("age_days")]
        yield min(ages, default=None), (request.reference_day - newest).days if newest else None

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words = request.words
        for age, stale in zip(findings.named("age_days"), findings.named("stale_share"), strict=True):
            slots = {
                "date": words.day(request.reference_day - timedelta(int(age.value))),
                "stale": words.percent(stale.value),
            }
            sentence = words.counted("freshness.age", age.value, **slots)
            yield (
                words.say("freshness.of", subject=age.subject, sentence=sentence)
                if age.subject
                else upper_first(sentence)
            )
        measured = {figure.key for figure in findings.figures}
        yield from (
            words.say("freshness.no_rows", subject=one.name) for one in request.subjects if one.key not in measured
        )
        if not findings.figures and not request.subjects:
            yield words.say("list.empty")


def _measure(request: Request, scope: Scope, subject: str | None = None, **more: Any) -> list[Figure]:
    (row,) = run(request.book, "freshness", scope=scope, today=request.reference_day)
    if row["newest_as_of"] is None:
        return []
    share = ratio(row["stale_value"], row["value"]) if row["value"] else Decimal(0)
    return [
        count_figure("age_days", (request.reference_day - row["newest_as_of"]).days, "days", subject, **more),
        Figure(name="stale_share", subject=subject, value=share, unit="ratio", **more),
    ]
