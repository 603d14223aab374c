"""HHI, the share of the N largest, and Gini, over the totals above 0."""

from collections.abc import Iterable
from decimal import Decimal

from probant.book.release.release import Row
from probant.engine.compiler.totals import EXPOSURE, nameless_rows
from probant.engine.figures import ratio
from probant.engine.intent import Findings, Intent
from probant.engine.notices import notice
from probant.engine.request import Request
from probant.model.answer import Figure
from probant.model.plan import DEFAULT_N

_ANYTHING = (Decimal(0), Decimal(1))


class Concentration(Intent):
    def retrieve(self, request: Request) -> Findings:
        result = request.analyse(EXPOSURE, where=request.where, plan={"by": [request.level]}, template="concentration")
        findings, row, n = Findings([], result.tally), result.summary, request.plan.n or DEFAULT_N
        if sizes := row["sizes"]:
            values, ends = _measures(sizes, sum(sizes), n), _ranges(request, row, n)
            findings.figures = [
                Figure(name=name, subject=None, value=value, unit="ratio", low=ends[name][0], high=ends[name][1])
                for name, value in values.items()
            ]
        if row["dropped"]:
            findings.warnings.append(notice(request, "totals_dropped", row["dropped"]))
        return findings

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        words = request.words
        if not findings.figures:
            yield words.say("list.empty")
            return
        hhi, top_share, gini = (figure.value for figure in findings.figures)
        yield words.counted(
            f"concentration.{request.level}", request.plan.n or DEFAULT_N, share=words.percent(top_share)
        )
        yield words.say("concentration.indices", hhi=words.number(hhi, 4), gini=words.number(gini, 4))


def _measures(sizes: list[int], whole: int, n: int) -> dict[str, Decimal]:
    """From cents in rising order. Each measure rises with any size and falls with `whole`, which gives its bounds."""
    count = len(sizes)
    weighted = sum(rank * size for rank, size in enumerate(sizes, 1))
    return {
        "hhi": ratio(sum(size * size for size in sizes), whole * whole),
        "top_share": ratio(sum(sizes[-n:]), whole),
        "gini": ratio(2 * weighted - (count + 1) * whole, count * whole),
    }


def _ranges(request: Request, row: Row, n: int) -> dict[str, tuple[Decimal, Decimal]]:
    """Bounds that hold for every reading. They are not the tightest."""
    nameless = nameless_rows(request.book)
    lows, highs = row["lows"], list(row["highs"])
    if None in highs or nameless.rows_unbounded or not sum(lows):
        return dict.fromkeys(("hhi", "top_share", "gini"), _ANYTHING)
    highs[-1] += int(nameless.bounded_high * 100)
    least, most = _measures(lows, sum(highs), n), _measures(highs, sum(lows), n)
    ends = {name: (max(least[name], _ANYTHING[0]), min(most[name], _ANYTHING[1])) for name in least}
    # Gini also moves with the number of totals above 0.
    is_count_sure = lows[0] > 0 and not nameless.bounded_high
    return ends if is_count_sure else ends | {"gini": _ANYTHING}
