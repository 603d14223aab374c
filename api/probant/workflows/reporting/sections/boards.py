"""A section for each board that a steward put in the pack."""

from collections.abc import Iterator
from dataclasses import replace

from probant.language.query import query_of
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.store.boards import Board, Pin, all_boards
from probant.workflows.boards import plan_at
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Column, Section, Table
from probant.workflows.reporting.sections.plans import lines_table


def board_sections(basis: Basis) -> Iterator[Section]:
    for board in all_boards(basis.service.store):
        if board.is_in_pack and board.pins:
            section = Section(f"board-{board.id}", board.name, [])
            for number, pin in enumerate(board.pins, 1):
                _add(basis, section, board, pin, number)
            yield section


def _add(basis: Basis, section: Section, board: Board, pin: Pin, number: int) -> None:
    try:
        plan = plan_at(pin, basis.book.date)
        if (query := query_of(plan)).intent == "analysis":
            plan = Plan.model_validate({"intent": "analysis", **query.as_analysis()})
        answer = basis.service.preview(plan, language=basis.words.language, release=basis.release.id)
    except (ValueError, InputError):
        section.remarks.append(Badge(basis.say("remark.pin_unfit", title=pin.title or number), "warn"))
        return
    title, tab = pin.title or answer.reading, pin.title or f"{board.name[:27]} {number}"
    if answer.headings:
        made = lines_table(basis, answer, title, tab, told=section.tables)
    else:  # Verdicts and refusals stand in their checked words.
        made = Table(
            tab, title, [Column(basis.say("column.answer"), "text")], [[one] for one in answer.statement.split("\n")]
        )
    notes = [f"{answer.reading}." * bool(pin.title), made.note, *(one.text for one in answer.warnings)]
    section.tables.append(replace(made, note=" ".join(filter(None, notes))))
