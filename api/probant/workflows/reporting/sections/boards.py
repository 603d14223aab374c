"""A section for each board that a steward put in the pack."""

from collections.abc import Iterator
from dataclasses import replace

from probant.engine.analysis_table import Table as Lines
from probant.engine.limits.wording import rule_name
from probant.language.query import query_of
from probant.model.answer import Answer, Figure
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.model.policy.limit_rules import LEGAL
from probant.store.boards import Board, Pin, all_boards
from probant.workflows.boards import plan_at
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Column, Kind, Quantity, Ranged, Section, Table
from probant.workflows.reporting.sections import standing
from probant.workflows.reporting.sections.plans import crossed, lines_table

_LINES_PRINTED = 60


def board_sections(basis: Basis) -> Iterator[Section]:
    return (_section(basis, one) for one in all_boards(basis.service.store) if one.is_in_pack and one.pins)


def _section(basis: Basis, board: Board) -> Section:
    """Answers share most of their warnings, so each is said once, under a number."""
    section, warnings = Section(f"board-{board.id}", board.name, []), dict[str, int]()
    for number, pin in enumerate(board.pins, 1):
        if not (answer := _answer(basis, pin)):
            section.remarks.append(Badge(basis.say("remark.pin_unfit", title=pin.title or number), "warn"))
            continue
        made = _table(basis, answer, pin.title or answer.reading, pin.title or f"{board.name[:27]} {number}")
        cited = sorted(warnings.setdefault(one.text, len(warnings) + 1) for one in answer.warnings)
        notes = [f"{answer.reading}." * bool(pin.title), made.note]
        notes += [basis.say("remark.see_notes", numbers=", ".join(f"({one})" for one in cited))] * bool(cited)
        made = replace(made, note=" ".join(filter(None, notes)), printed=_LINES_PRINTED)
        section.tables += crossed(basis, answer, made) if _is_by_keys(answer) else [made]
    if warnings:
        title, rows = basis.say("column.notes"), [list[Cell]([f"({at}) {text}"]) for text, at in warnings.items()]
        section.tables.append(Table(f"{board.name[:24]} {title}", title, [Column(board.name, "text")], rows))
    return section


def _answer(basis: Basis, pin: Pin) -> Answer | None:
    try:
        plan = plan_at(pin, basis.book.date)
        if (query := query_of(plan)).intent == "analysis":
            plan = Plan.model_validate({"intent": "analysis", **query.as_analysis()})
        return basis.service.preview(plan, language=basis.words.language, release=basis.release.id)
    except (ValueError, InputError):
        return None


def _is_by_keys(answer: Answer) -> bool:
    return bool(answer.headings and answer.headings.keys and not (answer.plan or {}).get("assume"))


def _table(basis: Basis, answer: Answer, title: str, tab: str) -> Table:
    def made(columns: dict[str, Kind], rows: list[list[Cell]], note: str = "") -> Table:
        return Table(tab, title, [Column(basis.say(f"column.{name}"), columns[name]) for name in columns], rows, note)

    if _is_by_keys(answer):
        return lines_table(basis, answer, title, tab, told=[])
    if answer.headings and answer.figures and not (answer.plan or {}).get("assume"):
        names = Lines(answer, basis.words).measure_headings
        rows: list[list[Cell]] = [[names[one.measure or 0], Ranged.of(one)] for one in answer.figures]
        return made({"measure": "text", "value": "range"}, rows, " ".join(answer.headings.definitions))
    if (answer.plan or {}).get("intent") in ("limits", "large_exposures") and (rows := list(_verdicts(basis, answer))):
        columns: dict[str, Kind] = {"name": "text", "value": "range", "limit": "money", "verdict": "verdict"}
        return made(columns, rows, basis.say("remark.cut_short") * answer.truncated)
    # Whatever else, a refusal or a what-if included, stands in its checked words.
    return made({"answer": "text"}, [[one] for one in answer.statement.split("\n")])


def _verdicts(basis: Basis, answer: Answer) -> Iterator[list[Cell]]:
    for figure in answer.figures:
        if figure.status and figure.limit is not None:
            names = (rule_name(basis.words, figure.rule or LEGAL), figure.label or figure.subject)
            name = " · ".join(filter(None, (*names, (figure.keys or {}).get("date"), figure.fault)))
            badge = standing(basis, figure)
            yield [name, _against_its_limit(figure), Quantity(figure.limit, figure.unit), badge]


def _against_its_limit(figure: Figure) -> Ranged | None:
    if figure.net is not None:
        return Ranged(figure.net, figure.net_low, figure.net_high, figure.unit)
    return None if figure.fault else Ranged.of(figure)
