"""The largest counterparties or groups."""

from collections.abc import Iterable

from probant.engine.compiler.totals import EXPOSURE
from probant.engine.intent import Findings, Intent, listed_subjects, stated_list
from probant.engine.request import LIST_LENGTH, Request
from probant.model.plan import DEFAULT_N


class TopCounterparties(Intent):
    def retrieve(self, request: Request) -> Findings:
        # With `n`, the analysis would also work out who may be among them, which this does not tell.
        wanted, plan = request.plan.n or DEFAULT_N, {"by": [request.level]}
        result = request.analyse(EXPOSURE, where=request.where, plan=plan, most=min(wanted, LIST_LENGTH))
        listed, is_cut = listed_subjects(request, result.lines), wanted > LIST_LENGTH and result.is_truncated
        return Findings(list(listed.values()), result.tally, is_cut, listed=listed)

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        yield request.words.say("top_counterparties.lead" if findings.figures else "list.empty")
        yield from stated_list(request, findings.figures)
