"""Rows, counterparties or groups above, below or between amounts."""

from collections.abc import Iterable
from decimal import Decimal

from probant.book.catalog import split_row_id
from probant.engine.compiler.lines import Result
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import EXPOSURE
from probant.engine.figures import count_figure, money_figure
from probant.engine.intent import Check, Findings, Intent, Trail, listed_subjects, stated_list
from probant.engine.notices import notice
from probant.engine.request import LIST_LENGTH, Request
from probant.model.analysis import Compare, Count, Having, all_of
from probant.model.answer import Figure


class ExposuresAbove(Intent):
    def retrieve(self, request: Request) -> Findings:
        findings, (matches, low, high) = _rows(request) if request.plan.level == "exposure" else _subjects(request)
        count = count_figure("count", matches, request.plan.level, low=Decimal(low), high=Decimal(high))
        findings.figures.insert(0, count)
        findings.truncated = matches > LIST_LENGTH
        if high > low:
            findings.warnings.append(notice(request, "straddles_bound", high - low))
        return findings

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        yield min(int(findings.figures[0].value or 0), LIST_LENGTH), len(findings.figures) - 1

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words, (count, *matches) = request.words, findings.figures
        key = f"exposures_above.{request.plan.level}"
        yield (
            words.counted(key, count.value, bound=bound_words(request))
            if matches
            else words.say(f"{key}_none", bound=bound_words(request))
        )
        yield from stated_list(request, matches)

    def trail(self, request: Request, figure: Figure) -> Trail:
        if figure.row:
            return Trail(request.scope, arguments={"row": split_row_id(figure.row), "limit": 1}, has_doubts=False)
        if figure.name != "count":
            return super().trail(request, figure)
        if request.plan.level == "exposure":
            return Trail(request.scope.narrowed(request.binder.filter(_row_test(request), request.book)))
        keys = (line.keys[0] or "" for line in _matches(request, most=None).lines)
        return Trail(
            request.scope.narrowed(request.binder.people(keys, request.binder.field(request.level), request.book))
        )


def bound_words(request: Request) -> str:
    plan = request.plan
    low, high = (request.words.money(end or Decimal(0), request.currency) for end in (plan.amount, plan.amount_to))
    return request.words.say(f"bound.{plan.op}", amount=low, amount_to=high)


def _row_test(request: Request) -> Compare:
    ends = {"op": request.plan.op, "value": request.plan.amount, "to": request.plan.amount_to}
    return Compare.model_validate({"field": "exposure", **ends})


def _matches(request: Request, most: int | None) -> Result:
    test = Having.model_validate({"measure": 0, **_row_test(request).model_dump(exclude={"field"})})
    return request.analyse(EXPOSURE, where=request.where, plan={"by": [request.level], "having": [test]}, most=most)


def _subjects(request: Request) -> tuple[Findings, list[int]]:
    result = _matches(request, LIST_LENGTH)
    listed = listed_subjects(request, result.lines)
    counts = [result.count("passing"), result.count("sure"), result.count("possible")]
    return Findings(list(listed.values()), result.tally, listed=listed), counts


def _rows(request: Request) -> tuple[Findings, list[int]]:
    findings, test = Findings([], request.total()), _row_test(request)
    bound = Scope((request.binder.filter(test, request.book),))
    for row in run(request.book, "rows_above", scope=request.scope, bound=bound, n=LIST_LENGTH):
        ends, place = (row["value"], row["low"], row["high"]), {"key": row["counterparty_key"], "row": row["row"]}
        findings.figures.append(money_figure(request, "exposure", row["name"], ends, **place))
    (line,) = request.analyse(Count(count="deal"), where=all_of(request.where, test)).lines
    return findings, [int(end or 0) for end in line.ends(0) or ()]
