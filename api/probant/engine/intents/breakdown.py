"""The book, or some subjects, by a category or a dimension."""

from collections.abc import Iterable

from probant.engine.compiler.scope import IsBlank, Values
from probant.engine.compiler.totals import EXPOSURE
from probant.engine.figures import ranged, share_figure
from probant.engine.intent import STATED_ITEMS, Findings, Intent, Trail
from probant.engine.quantities import upper_first
from probant.engine.request import LIST_LENGTH, Request
from probant.model.answer import Figure


class Breakdown(Intent):
    def retrieve(self, request: Request) -> Findings:
        plan, where = {"by": [_field(request)], "order": "desc"}, request.about(*request.subjects)
        result = request.analyse(EXPOSURE, where=where, plan=plan, most=LIST_LENGTH, lists_doubtful_lines=True)
        figures = [
            share_figure(request, "exposure", one.keys[0], ends) for one in result.lines if (ends := one.ends(0))
        ]
        return Findings(figures, result.tally, result.is_truncated)

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words, field = request.words, request.plan.keys[0]
        yield words.say("breakdown.lead", field=words.field(field)) if findings.figures else words.say("list.empty")
        for figure in findings.figures[:STATED_ITEMS]:
            key = "breakdown.item" if figure.share else "list.item"
            share = words.percent(figure.share) if figure.share else ""
            label = words.label(field, figure.subject)
            label = upper_first(label) if label != figure.subject else label
            yield words.say(key, subject=label, value=ranged(request, figure), share=share)
        if len(findings.figures) > STATED_ITEMS:
            yield words.say("list.more")

    def trail(self, request: Request, figure: Figure) -> Trail:
        field = request.binder.field(_field(request))
        line = IsBlank(field) if figure.subject is None else Values(field, (figure.subject,), is_line=True)
        return Trail(request.subjects_scope.narrowed(line))


def _field(request: Request) -> str:
    return request.field_name(request.plan.keys[0])
