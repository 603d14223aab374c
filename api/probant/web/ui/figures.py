"""How an answer's figures are laid out: which are drawn large, listed, charted or merely counted."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from probant.engine.analysis_table import Table
from probant.engine.limits.wording import rule_name
from probant.engine.quantities import is_money, quantity, upper_first
from probant.engine.verdicts import WORST_FIRST
from probant.model.answer import Answer, Figure
from probant.model.errors import ProbantError
from probant.model.fields import Fields, built_in_fields
from probant.model.plan import Plan
from probant.web.ui import formats
from probant.web.ui.grids import Grid
from probant.web.ui.labels import code_label
from probant.web.ui.texts import t, words
from probant.web.views import service

_RANGED = ("exposure", "total", "change", "headroom", "group_headroom", "crr_headroom")
_LISTS = ("top_counterparties", "limit_breaches", "exposures_above", "large_exposures")
_WHOLE_EXPOSURES = ("limit_breaches", "large_exposures", "headroom")  # A filter only picks who is listed.
_MOST_LARGE = 3


class Drawn(NamedTuple):
    value: Decimal
    low: Decimal | None
    high: Decimal | None
    limit: Decimal | None


@dataclass(frozen=True)
class Shown:
    index: int
    figure: Figure
    label: str
    drawn: Drawn | None
    said: str = ""

    @property
    def tone(self) -> str:
        return "warn" if self.figure.early_warning else self.figure.status or ""

    def short(self, number: Decimal) -> str:
        """Another number of its figure."""
        return formats.compact(number) if is_money(self.figure.unit) else quantity(words(), number, self.figure.unit)

    @property
    def number(self) -> str:
        value = self.figure.value
        if self.said:
            return self.said
        if self.figure.unit != "ratio":
            return formats.number(value, 0 if value == int(value) else 2)
        return formats.percent(value) if self.figure.name.endswith("share") else formats.number(value, 4)


@dataclass
class Layout:
    is_part: bool = False  # The figures are filtered, while a verdict is that of a whole exposure.
    large: list[Shown] = field(default_factory=list)
    listed: list[Shown] = field(default_factory=list)
    counts: list[Shown] = field(default_factory=list)
    charts: dict[str, list[Shown]] = field(default_factory=dict)
    balances: list[Shown] = field(default_factory=list)  # Three for each line of the ledger.
    amounts: list[Shown] = field(default_factory=list)
    every: list[Shown] = field(default_factory=list)
    limits: list[Shown] = field(default_factory=list)  # The lines of limits, each in its own unit.
    grid: Grid | None = None  # Of an analysis.

    @property
    def is_wide(self) -> bool:
        """Whether it needs a board's whole width."""
        if not (grid := self.grid):
            return bool(self.listed or self.limits or self.balances)
        is_long = len(grid.table.plan.measures) > (2 if grid.form == "figure" else 1) and grid.form != "line"
        return is_long or grid.form == "table" or (grid.form in ("two_way", "migration") and len(grid.sides[1]) > 4)


def layout_of(answer: Answer) -> Layout:
    if not answer.figures:
        return Layout()
    plan = Plan.model_validate(answer.plan)
    if answer.headings:
        table = Table(answer, words())
        cells = ((labels, at, cell) for labels, line in table.lines for at, cell in enumerate(line) if cell)
        names = table.measure_headings
        every = [
            Shown(one.index, one.figure, " · ".join([*labels, names[at]]), None, one.value) for labels, at, one in cells
        ]
        return Layout(every=every, grid=Grid(table, _fields()))
    if any(figure.rule for figure in answer.figures):
        lines = [_limit_line(at, one) for at, one in enumerate(answer.figures)]
        return Layout(every=lines, limits=sorted(lines, key=_urgency) if plan.intent == "headroom" else lines)
    layout = Layout(is_part=bool(plan.where or plan.only or plan.except_) and plan.intent not in _WHOLE_EXPOSURES)
    is_list = plan.intent in (*_LISTS, "breakdown") or sum(one.name in _RANGED for one in answer.figures) > _MOST_LARGE
    for index, figure in enumerate(answer.figures):
        shown = Shown(index, figure, _label(figure, plan), _drawn(figure, layout.is_part))
        layout.every.append(shown)
        if figure.name in _RANGED:
            (layout.listed if is_list else layout.large).append(shown)
        elif plan.intent == "reconciliation":
            layout.balances.append(shown)
        elif figure.name in ("bridge", "reason"):
            layout.charts.setdefault(figure.name, []).append(shown)
        else:
            (layout.amounts if figure.name == "amount" else layout.counts).append(shown)
    if plan.intent == "headroom":  # The limit that binds comes first.
        layout.large.sort(key=_urgency)
    return layout


def _fields() -> Fields:
    try:
        return service().release().policy.all_fields
    except ProbantError:  # The answer outlives the last release.
        return built_in_fields()


def _urgency(shown: Shown) -> tuple[bool, int, Decimal]:
    figure = shown.figure
    size = figure.value if not figure.rule and figure.fits is None else figure.fits
    return not figure.binds, WORST_FIRST.index(figure.status or "within"), Decimal("Infinity") if size is None else size


def _limit_line(index: int, figure: Figure) -> Shown:
    name = rule_name(words(), figure.rule) or t(f"answer.{figure.name}")
    is_drawn = figure.limit and figure.limit > 0 and not figure.fault and figure.bound != "min"
    drawn = _drawn(figure, False) or Drawn(figure.value, figure.low, figure.high, figure.limit)
    line = figure.label if figure.rule else figure.subject
    label = " · ".join(filter(None, (name, line, (figure.keys or {}).get("date"))))
    return Shown(
        index,
        figure,
        label,
        drawn if is_drawn else None,
        "–" if figure.fault else quantity(words(), figure.value, figure.unit),
    )


def _label(figure: Figure, plan: Plan) -> str:
    name, subject = t(f"answer.{figure.name}", default=figure.name), figure.subject
    if plan.keys:
        return upper_first(words().label(plan.keys[0], subject))
    if figure.name == "reason":
        return code_label(subject or "")
    if figure.name in ("bridge", "count") and subject:
        return t(f"answer.{figure.name}_{subject}", default=subject)
    if figure.name == "amount":
        return f"{figure.unit} · {subject}" if len(plan.subjects) > 1 else figure.unit
    if figure.name == "exposure":
        return subject or upper_first(words().label("", None))
    return f"{name} · {subject}" if subject else name


def _drawn(figure: Figure, is_part: bool) -> Drawn | None:
    """What the limit bears on: a large exposure's net, and for a headroom the exposure after the deal."""
    limit = None if is_part else figure.limit
    if figure.name.endswith("headroom") and limit is not None:
        low, high = (None if end is None else limit - end for end in (figure.high, figure.low))
        return Drawn(limit - figure.value, low, high, limit)
    if figure.net is not None:
        return Drawn(figure.net, figure.net_low, figure.net_high, limit)
    if figure.counted is not None and limit is not None:
        low, high = (None if end is None else end + figure.counted - figure.value for end in (figure.low, figure.high))
        return Drawn(figure.counted, low, high, limit)
    return Drawn(figure.value, figure.low, figure.high, limit) if figure.name in ("exposure", "total") else None
