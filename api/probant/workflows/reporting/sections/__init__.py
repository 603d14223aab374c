"""The sections of the pack, and what they share."""

from decimal import Decimal

from probant.book.release.release import Row
from probant.engine.fitness import vetted_row
from probant.model.answer import Answer, ExcessMark, Figure, Status
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Column, Kind, Table


def table(basis: Basis, key: str, columns: dict[str, Kind], rows: list[list[Cell]], **slots: object) -> Table:
    """The wording gives its title, and may give a note and what to say if it is empty."""

    def optional(suffix: str) -> str:
        return basis.words.sentences.get(f"pack_table.{key}_{suffix}", "").format(**slots)

    headers = [Column(basis.say(f"column.{name}"), kind) for name, kind in columns.items()]
    title = basis.say(f"table.{key}", **slots)
    return Table(basis.say(f"tab.{key}"), title, headers, rows, optional("note"), optional("empty"))


def verdict(basis: Basis, status: Status | None) -> Badge | None:
    return Badge(basis.say(f"status.{status}"), status) if status else None


def verdict_on(basis: Basis, row: Row, level: str) -> Badge | None:
    """From a row of the marts."""
    status = vetted_row(basis.request, row, level)["status"]
    return verdict(basis, status) if status == row["status"] else _unfit(basis)


def _unfit(basis: Basis) -> Badge:
    return Badge(basis.say("status.unfit"), "undetermined")


def standing(basis: Basis, figure: Figure) -> Badge | None:
    if figure.is_unfit:
        return _unfit(basis)
    return (
        Badge(basis.say("status.near"), "warn") if figure.early_warning else marked(basis, figure.status, figure.excess)
    )


def marked(basis: Basis, status: Status | None, excess: ExcessMark | None) -> Badge | None:
    """A verdict, with the excess that is on the record for it."""
    if not excess:
        return verdict(basis, status)
    slots = {"status": basis.say(f"status.{status}"), "until": basis.words.day(excess.until)}
    return Badge(
        basis.say(f"status.excess_{excess.state}", **slots), "warn" if excess.state == "approved" else status or "plain"
    )


def share(part: Decimal, whole: Decimal | None) -> Decimal | None:
    return part / whole if whole else None


def remarks_of(answer: Answer, *codes: str) -> list[Badge]:
    """Why it was refused, or else its warnings of these kinds."""
    if answer.refusal:
        return [Badge(answer.refusal.reason, "warn")]
    return [Badge(one.text) for one in answer.warnings if one.code in codes]
