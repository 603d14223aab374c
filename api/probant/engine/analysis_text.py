"""An analysis in sentences."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from probant.engine.compiler.layout import Layout
from probant.engine.intent import STATED_ITEMS, Findings
from probant.engine.quantities import is_money, quantity, upper_first, within
from probant.engine.request import Request
from probant.language.rendering import condition_text, field_name, measure_name, value_label
from probant.language.words import Words
from probant.model.analysis import Measure, Metric, Segment
from probant.model.answer import Figure, Headings
from probant.model.fields import PARTIES
from probant.model.plan import Plan

_TOLD_WHOLE = 13  # A year of month-ends.


def headings_of(request: Request, figures: list[Figure]) -> Headings:
    plan, contents, language = request.plan, request.release.contents, request.words.language

    def label(name: str, value: str | None) -> str:
        is_name = value and contents.policy.all_fields[name].name in (*PARTIES, "deal")
        text = value if value and is_name else value_label(name, value, contents, language)
        return text if text == value else upper_first(text)

    return Headings(
        keys=[field_name(name, contents, language) for name in plan.keys],
        measures=[measure_name(measure, contents, language) for measure in plan.measures],
        lines=[[label(*key) for key in (one.keys or {}).items()] for one in figures if one.measure == 0],
        definitions=list(_definitions(request)),
    )


def statement(request: Request, query: Layout, findings: Findings) -> Iterator[str]:
    """Where there are lines, the first sentence leads into them, and definitions come after them."""
    words, plan, headings = request.words, request.plan, findings.headings
    assert headings
    if not findings.figures:
        is_empty = plan.keys and not findings.overall.rows_kept
        yield words.say("list.empty" if is_empty else "analysis.no_line" if plan.having else "analysis.no_figure")
    elif plan.keys:
        yield from _lines(request, query, findings.figures, headings)
    else:
        given = {figure.measure: figure for figure in findings.figures}
        for index, name in enumerate(headings.measures):
            key = (
                "none_for"
                if index not in given
                else "one_if"
                if plan.assume
                else "one_in_scope"
                if plan.where
                else "one"
            )
            value = _stated(request, given[index]) if index in given else ""
            yield upper_first(
                words.say(f"analysis.{key}", measure=name, date=words.day(request.book.date), value=value)
            )
    yield from headings.definitions


def spellings(request: Request, findings: Findings) -> Iterator[str]:
    """Every text of a statement that may hold a number."""
    words, headings = request.words, findings.headings
    assert headings
    yield from (words.day(request.book.date), *headings.keys, *headings.measures, *headings.definitions)
    yield from (label for line in headings.lines[:_TOLD_WHOLE] for label in line)
    for figure in findings.figures:
        numbers = (figure.value, figure.low, figure.high, figure.actual)
        yield from (measured(one, figure, request.plan, words) for one in numbers if one is not None)
        yield words.percent(figure.covered or Decimal(0))


def _lines(request: Request, query: Layout, figures: list[Figure], headings: Headings) -> Iterator[str]:
    words, plan = request.words, request.plan
    order = "own" if query.runs_in_own_order or plan.per else plan.order or "desc"
    lead = words.say(f"analysis.lead_{order}", measures=words.listed(headings.measures), by=words.listed(headings.keys))
    yield words.say("analysis.lead_if", lead=lead) if plan.assume else upper_first(lead)
    told = len(headings.lines) if len(headings.lines) <= _TOLD_WHOLE else STATED_ITEMS
    for labels, line in zip(headings.lines[:told], lines_of(figures), strict=False):
        # Among several keys, a bare grade or a blank goes with its field's name.
        keys = zip(query.by, headings.keys, labels, (line[0].keys or {}).values(), strict=True)
        named = [
            f"{name} {value or label.lower()}" if len(labels) > 1 and (key.order or not value) else label
            for key, name, label, value in keys
        ]
        values = [
            f"{headings.measures[one.measure or 0]} " * (len(headings.measures) > 1) + _stated(request, one)
            for one in line
        ]
        subject = ", ".join(named) if named[0] == labels[0] else upper_first(", ".join(named))
        yield words.say("list.item", subject=subject, value=words.say("analysis.joint").join(values))
    if len(headings.lines) > told:
        yield words.say("list.more")


def lines_of(figures: Iterable[Figure]) -> Iterator[list[Figure]]:
    """Every line opens with its first measure."""
    count = 0

    def line_number(figure: Figure) -> int:
        nonlocal count
        count += figure.measure == 0
        return count

    return (list(line) for _, line in groupby(figures, line_number))


def measured(number: Decimal, figure: Figure, plan: Plan, words: Words, *, with_currency: bool = True) -> str:
    """A number of one of its figures. A move has its sign."""
    measure = plan.measures[figure.measure or 0]
    unit = "number" if measure.kind == "count" and is_money(figure.unit) else figure.unit
    signed = measure.kind in ("change", "growth")
    if is_money(unit) and not with_currency:
        return "+" * (signed and number > 0) + words.number(number, 2)
    return quantity(words, number, unit, is_gap=_is_a_change(measure), signed=signed)


def _is_a_change(measure: Measure) -> bool:
    return _is_a_change(measure.of) if measure.kind == "abs" else measure.kind == "change"


def _stated(request: Request, figure: Figure) -> str:
    words = request.words

    def said(number: Decimal) -> str:
        return measured(number, figure, request.plan, words)

    text = within(words, said, figure.value, figure.low, figure.high)
    if figure.actual is not None:
        text = words.say("analysis.actual", value=text, actual=said(figure.actual))
    if figure.covered is not None and figure.covered != 1:
        text = words.say("analysis.covered", value=text, share=words.percent(figure.covered))
    return text


def _definitions(request: Request) -> Iterator[str]:
    words, contents, known = request.words, request.release.contents, request.release.policy.definitions
    for part in {part.model_dump_json(include={part.kind}): part for part in request.definitions}.values():
        if isinstance(part, Metric):
            name = upper_first(measure_name(Metric(metric=part.metric), contents, words.language))
            definition = measure_name(known.metrics[part.metric].measure, contents, words.language)
            yield words.say("analysis.metric", name=name, definition=definition)
        elif isinstance(part, Segment):
            segment = known.segments[part.segment]
            condition = segment.at(request.book.date)
            slots = {
                "name": upper_first(next(iter(segment.words_in(words.language)), part.segment)),
                "date": words.day(request.book.date),
            }
            if segment.members:
                yield words.say("analysis.members", members=", ".join(condition.as_json()["in"]), **slots)
            else:
                yield words.say(
                    "analysis.segment", definition=condition_text(condition, contents, words.language), **slots
                )
