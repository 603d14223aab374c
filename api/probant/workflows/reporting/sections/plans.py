"""The sections that are stored plans: those of plans.toml, then the policy's own."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from probant.engine.analysis_form import Arranged
from probant.engine.analysis_table import Table as Lines
from probant.engine.compiler.totals import EXPOSURE
from probant.model.analysis import Analysis, Share
from probant.model.answer import Answer
from probant.model.errors import InputError
from probant.workflows.exploring.offers import is_loaded
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Column, Ranged, Section, Table
from probant.workflows.reporting.sections import remarks_of

_LINES_PRINTED, _MOST_COLUMNS = 25, 7
_YEAR = timedelta(360)  # Twelve month-ends, and not a thirteenth.
_WARNINGS = ("field_missing", "lines_in_doubt", "sources_differ")


def plan_sections(basis: Basis) -> Iterator[Section]:
    built_in = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    for key, plans in built_in.items():
        section = Section(key, basis.say(f"section.{key}"), [])
        for name, given in plans.items():
            if plan := _as_far_as_loaded(basis, Analysis.model_validate(given)):
                _add(basis, section, plan, basis.say(f"table.{name}"), basis.say(f"tab.{name}"))
        if section.tables or section.remarks:
            yield section
    for number, own in enumerate(basis.release.policy.pack.sections, 1):
        section = Section(f"own-{number}", own.name, [])
        _add(basis, section, own.plan, "", own.name)
        yield section


def _as_far_as_loaded(basis: Basis, plan: Analysis) -> Analysis | None:
    loaded = [one for one in plan.measures if is_loaded(basis.book, plan.model_copy(update={"measures": [one]}))]
    is_led = plan.measures[0] in loaded or (loaded and plan.by in ([], ["date"]))
    return plan.model_copy(update={"measures": loaded}) if is_led else None


def _add(basis: Basis, section: Section, plan: Analysis, title: str, tab: str) -> None:
    given = plan.as_json()
    if "date" in plan.by:
        given["since"] = min(day for day in basis.release.dates if day >= basis.book.date - _YEAR)
    try:
        answer = basis.answer("analysis", **given)
    except InputError as error:
        section.remarks.append(Badge(error.cause, "warn"))
        return
    section.remarks += [one for one in remarks_of(answer, *_WARNINGS) if one not in section.remarks]
    if not answer.refusal:
        listed = lines_table(basis, answer, title or answer.reading, tab, told=section.tables)
        section.tables += crossed(basis, answer, listed)


def lines_table(basis: Basis, answer: Answer, title: str, tab: str, told: list[Table]) -> Table:
    lines = Lines(answer, basis.words)
    arranged = Arranged(lines, basis.release.policy.all_fields)
    assert answer.headings
    columns = [Column(one, "text") for one in lines.key_headings]
    for measure, name in zip(lines.plan.measures, lines.measure_headings, strict=True):
        is_share = measure == Share(share=EXPOSURE)
        columns.append(
            Column(basis.say("column.share") if is_share else name.removesuffix(f", {basis.currency}"), "range")
        )
    rows: list[list[Cell]] = [
        [*labels, *(Ranged.of(cell.figure) if cell else None for cell in cells)] for labels, cells in arranged.lines
    ]
    notes = [one for one in answer.headings.definitions if not any(one in table.note for table in told)]
    notes += [basis.say("remark.truncated")] * answer.truncated
    made = Table(tab, title, columns, rows, " ".join(notes), basis.say("remark.no_line"), _LINES_PRINTED)
    return replace(made, barred=len(lines.key_headings) if len(rows) > 1 else None)


def crossed(basis: Basis, answer: Answer, listed: Table) -> list[Table]:
    """By two keys, the page has a matrix for each measure, if it fits. The workbook keeps the list, to pivot."""
    lines = Lines(answer, basis.words)
    if len(lines.plan.keys) != 2 or not answer.figures:
        return [listed]
    grid = Arranged(lines, basis.release.policy.all_fields)
    (down, across), headings = grid.sides, [lines.key_headings[at] for at in grid.axes]
    if grid.form == "table" or len(across) > _MOST_COLUMNS or len(down) > (listed.printed or 0):
        return [listed]
    columns = [Column("{} ↓ {} →".format(*headings), "text"), *(Column(one.label, "range") for one in across)]
    matrices = []
    for at, measure in enumerate(listed.columns[2:]):
        cells = ((row.label, [grid.cell(row, one, at) for one in across]) for row in down)
        rows: list[list[Cell]] = [
            [label, *(Ranged.of(one.figure) if one else None for one in line)] for label, line in cells
        ]
        matrices.append(Table("", f"{listed.title} · {measure.title}", columns, rows, "" if at else listed.note))
    return [*matrices, replace(listed, printed=0)]
