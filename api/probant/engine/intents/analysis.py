"""Any analysis: its figures, its warnings and the rows behind each figure."""

from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal

from probant.engine.analysis_text import headings_of, spellings, statement
from probant.engine.compiler.lines import Line, Result
from probant.engine.compiler.relations import EXPOSURE
from probant.engine.compiler.scope import Either, Filter, IsBlank, Scope
from probant.engine.figures import trimmed
from probant.engine.intent import Findings, Intent, Trail
from probant.engine.notices import notice
from probant.engine.request import Request
from probant.language.rendering import field_name
from probant.model.analysis import Measure, Metric, Sum
from probant.model.answer import Figure, Notice
from probant.model.fields import PARTIES
from probant.model.units import unit_of

MOST_LINES = 1000


class Analysis(Intent):
    def retrieve(self, request: Request) -> Findings:
        result = result_of(request)
        figures = list(figures_of(request, result.lines))
        warnings = list(warnings_of(request, result))
        return Findings(figures, result.tally, result.is_truncated, warnings, headings_of(request, figures))

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        return statement(request, result_of(request).query, findings)

    def spellings(self, request: Request, findings: Findings) -> Iterable[str]:
        return spellings(request, findings)

    def trails(self, request: Request, figure: Figure, index: int) -> list[Trail]:
        result = result_of(request)
        measures = range(len(result.query.measures))
        return trails_of(request, *[(one, at) for one in result.lines for at in measures if one.ends(at)][index])


def trails_of(request: Request, line: Line, measure: int) -> list[Trail]:
    """One for each date that the figure reads. Where it is a sum or a change in one, their values add up to it."""
    query, terms = line.query, line.query.terms
    term, read = (
        terms[query.measures[measure]],
        [one for one in terms.below(query.measures[measure]) if not one.is_wide],
    )
    is_change = term.op == "minus" and len(read) == 2 and len({(one.op, one.fields, one.wheres) for one in read}) == 1
    added = read[0].fields if read and read[0].op == "sum" and (term.op == "sum" or is_change) else (EXPOSURE,)
    wheres = [terms.wheres[at] for one in read for at in one.wheres]
    used = [*(field for one in read for field in one.fields), *query.keys]
    used += request.binder.fields_of([query.analysis.where, *wheres])
    trails: list[Trail] = []
    for frame in dict.fromkeys(one.frame for one in read):
        slot = query.slots[query.reach[line.slot, frame]]
        keys: list[Filter] = [
            IsBlank(key) if value is None else request.binder.line_of(key, [value], slot.book, is_line=True)
            for key, value in zip(query.keys, line.keys, strict=True)
        ]
        parts = (Scope(tuple(slot.wheres[at] for at in one.wheres)) for one in read if one.frame == frame)
        arguments: dict[str, Hashable] = {
            "added": added,
            "used": tuple(dict.fromkeys(used)),
            "sign": -1 if is_change and trails else 1,
        }
        trails.append(Trail(slot.scope.narrowed(*keys, Either(tuple(parts))), arguments=arguments, book=slot.book))
    return trails


def result_of(request: Request) -> Result:
    return request.result_of(request.plan.analysis, most=MOST_LINES)


def figures_of(request: Request, lines: Iterable[Line]) -> Iterator[Figure]:
    plan = request.plan
    units = [unit_of(measure, request.release.policy) for measure in plan.measures]
    for line in lines:
        labels = line.labels
        parties = [value for key, value in zip(line.query.keys, line.keys, strict=True) if key.name in PARTIES]
        for index, (measure, unit) in enumerate(zip(plan.measures, units, strict=True)):
            if not (ends := line.ends(index)):
                continue
            numbers: dict[str, Decimal | None] = ends._asdict()
            numbers |= {
                what: line.beside(what, index) for what in ("actual", "covered") if (what, index) in line.query.beside
            }
            for what, number in numbers.items():
                numbers[what] = (
                    None if number is None else trimmed(number, 2 if unit == "money" and what != "covered" else 0)
                )
            yield Figure(
                name=_name_of(measure),
                subject=labels[0] if len(labels) == 1 else None,
                measure=index,
                keys=dict(zip(plan.keys, labels, strict=True)),
                unit=request.currency if unit == "money" else unit,
                **numbers,
                **({"key": parties[0]} if len(parties) == 1 else {}),
            )


def _name_of(measure: Measure) -> str:
    if isinstance(measure, Metric):
        return measure.metric
    if isinstance(measure, Sum):
        return "_".join(measure.factors)
    if isinstance(measure.of, tuple):
        return measure.kind
    return f"{measure.kind}_{measure.of if isinstance(measure.of, str) else _name_of(measure.of)}"


def warnings_of(request: Request, result: Result) -> Iterable[Notice]:
    words, entry = request.words, request.book.entry
    exposures = dict(result.summary.get("by_source") or [])
    without: dict[tuple[str, ...], list[str]] = {}
    for field in result.fields:
        if lacking := tuple(source for source in exposures if source not in entry.fields.get(field.name, exposures)):
            without.setdefault(tuple(sorted(lacking)), []).append(
                field_name(field.name, request.release.contents, words.language)
            )
    for sources, names in without.items():
        whole = sum(map(abs, exposures.values()))
        share = words.percent(sum(abs(exposures[one]) for one in sources) / whole if whole else Decimal(0))
        yield notice(
            request,
            "field_missing",
            len(sources),
            sources=words.listed(sources),
            fields=words.listed(names, "or"),
            share=share,
        )
    if result.dates_left_out:
        text = words.say("analysis.dates_left_out", dates=words.listed(map(words.day, result.dates_left_out)))
        yield Notice(code="field_missing", text=text)
    if _is_in_doubt(result):
        yield notice(request, "lines_in_doubt")
    books = [slot.book.entry for slot in result.query.slots]
    if partial := sorted(
        {one for book in books for one in book.sources if any(one not in other.sources for other in books)}
    ):
        yield Notice(code="sources_differ", text=words.say("analysis.sources_vary", names=words.listed(partial)))
    for book in {
        slot.book.date: slot.book for slot in result.query.slots[:-1] if slot.book.date != request.book.date
    }.values():
        # A source that has a field now and lacked it then would pass for a rise.
        then, late = book.entry, (one for one in result.fields if one.name in entry.fields)
        if gained := [
            one for one in late if set(entry.fields[one.name]) & set(then.sources) - set(then.fields.get(one.name, ()))
        ]:
            names = [field_name(one.name, request.release.contents, words.language) for one in gained]
            text = words.say("analysis.field_was_missing", date=words.day(book.date), fields=words.listed(names, "or"))
            yield Notice(code="field_missing", text=text)
            break


def _is_in_doubt(result: Result) -> bool:
    return result.is_in_doubt or any(map(_is_in_doubt, result.inner))
