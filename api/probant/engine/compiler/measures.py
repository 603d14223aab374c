"""Measures as a list of terms: aggregates of rows, then arithmetic on earlier terms."""

from dataclasses import dataclass, replace

from probant.engine.compiler.relations import EXPOSURE, Source, Span
from probant.engine.compiler.truth import every, some
from probant.model.analysis import Blank, Condition, Count, Mean, Measure, Metric, Sum
from probant.model.fields import Field
from probant.model.policy import Policy

_WIDEST_SCALE = 28  # Of a product. With 38 digits, ten are then left for whole units.


@dataclass(frozen=True)
class Frame:
    """Which rows a line looks at: those of `lag` dates before its own, maybe with nothing assumed."""

    lag: int = 0
    is_actual: bool = False


@dataclass(frozen=True)
class Term:
    """An aggregate has fields, a frame and conditions, by their places in `Terms.wheres`. Arithmetic has operands."""

    op: str  # sum, rows, distinct, min, max or median; 1 or tier1; ratio, plus, minus, abs or clamp.
    operands: tuple[int, ...] = ()
    fields: tuple[Field, ...] = ()
    wheres: tuple[int, ...] = ()
    frame: Frame = Frame()
    is_wide: bool = False  # Over all the lines with the same `per` keys.
    guards: tuple[int, ...] = ()  # A clamp holds only while these sums have no negative row.

    @property
    def is_aggregate(self) -> bool:
        return not self.operands and self.op not in ("tier1", "1")


class Terms(list[Term]):
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.wheres: list[Condition] = []

    def measure(self, measure: Measure | str, at: Term) -> int:
        """Add a measure, and give its term. `at` holds the frame and the conditions that it inherits."""
        if isinstance(measure, str):
            return self._add(Term("tier1", frame=at.frame))
        at = self._under(at, measure.where)
        match measure:
            case Metric():
                return self.measure(self._policy.definitions.metrics[measure.metric].measure, at)
            case Sum():
                return self._sum(at, *map(self._field, measure.factors))
            case Count():
                field = self._field(measure.count)
                return self._add(
                    replace(at, op="rows") if field.name == "deal" else replace(at, op="distinct", fields=(field,))
                )
        if isinstance(measure.of, str):
            return self._statistic(measure, self._field(measure.of), at)
        if isinstance(measure.of, tuple):
            first, second = (self.measure(one, at) for one in measure.of)
            return self._ratio(first, second) if measure.kind == "ratio" else self._op(measure.kind, first, second)
        own = self.measure(measure.of, at)
        if measure.kind == "abs":
            return self._op("abs", own)
        if measure.kind == "share":
            return self._ratio(own, self.measure(measure.of, replace(at, is_wide=True)))
        before = self.measure(measure.of, replace(at, frame=Frame(at.frame.lag + 1)))
        if measure.kind == "change":
            return self._op("minus", own, before)
        return self._op("minus", self._op("ratio", own, before), self._add(Term("1")))

    def covered(self, measure: Measure, at: Term) -> int | None:
        """The share of exposure that has the field of a mean, a min, a max or a median."""
        at = self._under(at, measure.where)
        if isinstance(measure, Metric):
            return self.covered(self._policy.definitions.metrics[measure.metric].measure, at)
        if measure.kind not in ("mean", "min", "max", "median"):
            return None
        return self._op("ratio", self._sum(self._given(at, self._field(measure.of)), EXPOSURE), self._sum(at, EXPOSURE))

    def below(self, index: int) -> list[Term]:
        """The aggregates from which a term is made."""
        term = self[index]
        return [term] * term.is_aggregate + [one for operand in term.operands for one in self.below(operand)]

    def layers(self) -> list[list[int]]:
        """The terms that are no aggregates, each in a later layer than its operands."""
        heights: list[int] = []
        for term in self:
            heights.append(0 if term.is_aggregate else 1 + max((heights[one] for one in term.operands), default=0))
        return [[at for at, one in enumerate(heights) if one == height] for height in range(1, max(heights) + 1)]

    def _statistic(self, measure: Measure, field: Field, at: Term) -> int:
        at = self._given(at, field)
        if measure.kind in ("min", "max"):
            return self._add(replace(at, op=measure.kind, fields=(field,)))
        guards: tuple[int, ...] = ()
        if not isinstance(measure, Mean):
            middle = self._add(replace(at, op="median", fields=(field,)))
        elif measure.weighted and field.type != "money":
            guards = (self._sum(at, EXPOSURE),)
            middle = self._op("ratio", self._sum(at, EXPOSURE, field), *guards)
        else:
            middle = self._op("ratio", self._sum(at, field), self._add(replace(at, op="rows")))
        ends = (self._add(replace(at, op=op, fields=(field,))) for op in ("min", "max"))
        return self._add(Term("clamp", (middle, *ends), guards=guards))

    def _ratio(self, top: int, bottom: int) -> int:
        """A part of a whole stays within 1, however much both may grow."""
        ratio, wholes = self._op("ratio", top, bottom), self._addends(bottom)
        part = self[top]
        if part.op in ("sum", "rows", "distinct") and all(self[one].op == part.op for one in wholes):
            for whole in map(self.__getitem__, wholes):
                is_same = (whole.fields, whole.frame) == (part.fields, part.frame) and whole.is_wide >= part.is_wide
                if is_same and set(whole.wheres) <= set(part.wheres):
                    guards = tuple(one for one in wholes if self[one].op == "sum")
                    return self._add(Term("clamp", (ratio, ratio, self._add(Term("1"))), guards=guards))
        return ratio

    def _addends(self, index: int) -> list[int]:
        term = self[index]
        return [one for side in term.operands for one in self._addends(side)] if term.op == "plus" else [index]

    def _given(self, at: Term, field: Field) -> Term:
        return at if field.column == "value" else self._under(at, Blank(field=field.name, blank=False))

    def _under(self, at: Term, where: Condition | None) -> Term:
        if where is None:
            return at
        if where not in self.wheres:
            self.wheres.append(where)
        return replace(at, wheres=tuple(sorted({*at.wheres, self.wheres.index(where)})))

    def _sum(self, at: Term, *fields: Field) -> int:
        fields = tuple(self._field(one.name) for one in sorted(fields, key=lambda field: field.type != "money"))
        return self._add(replace(at, op="sum", fields=fields))

    def _field(self, name: str) -> Field:
        return self._policy.all_fields[name]

    def _op(self, op: str, *operands: int) -> int:
        return self._add(Term(op, operands))

    def _add(self, term: Term) -> int:
        if term not in self:
            self.append(term)
        return self.index(term)


def addend(source: Source, fields: tuple[Field, ...], is_roomy: bool) -> tuple[Span, str]:
    """What a row adds to a sum of these fields multiplied, and a test that every row which takes away passes."""
    spans = [source.span(field) for field in fields]
    first, *others = spans
    is_negative = some(*map(source.negative, fields))
    if source.kind == "readings" and fields[0].type != "money":  # Each leg of a deal brings its own.
        low, high = (
            f"{end} * case when {end} {op} 0 then t.rows_most else 1 end"
            for end, op in zip(first[1:3], "<>", strict=True)
        )
        return first._replace(low=f"({low})", high=f"({high})"), is_negative
    if not others:
        return first, is_negative

    def product(*factors: str) -> str:
        text, scale = f"{factors[0]}::decimal(38, {first.scale})", first.scale
        for factor, span in zip(factors[1:], others, strict=True):
            # Dropping digits costs thirty times the rest, so it is done only where the sum would not fit otherwise.
            if scale + span.scale > (20 if is_roomy else _WIDEST_SCALE):
                scale = 8 if is_roomy else 12
                text = f"({text})::decimal(38, {scale})"
            text, scale = f"{text} * {factor}", scale + span.scale
        return f"({text})"

    value = product(*(span.value for span in spans))
    if all(span.is_exact for span in spans):
        return Span(value, value, value, 0), is_negative
    lows = [f"coalesce({span.value}, 0)" if span.is_exact else span.low for span in spans]
    highs = [f"coalesce({span.value}, 0)" if span.is_exact else span.high for span in spans]
    ends = list(zip(lows, highs, strict=True))
    is_zero = some(*(f"({low} = 0 and {high} = 0)" for low, high in ends))
    has_no_negative_fraction = every(*(f"{low} >= 0" for low in lows[1:]))
    # Adding 0 times each end keeps a missing bound, which `greatest` would pass over.
    size = product(*(f"(greatest(-{low}, {high}) + 0 * {low} + 0 * {high})" for low, high in ends))

    def end(corner: str, otherwise: str) -> str:
        return f"(case when {is_zero} then 0 when {has_no_negative_fraction} then {corner} else {otherwise} end)"

    least = f"case when {lows[0]} >= 0 then {product(*lows)} else {product(lows[0], *highs[1:])} end"
    most = f"case when {highs[0]} < 0 then {product(highs[0], *lows[1:])} else {product(*highs)} end"
    return Span(value, end(least, f"-{size}"), end(most, size), 0), is_negative
