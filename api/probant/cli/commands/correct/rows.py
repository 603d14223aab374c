"""Corrections to one row."""

from datetime import date
from typing import Any

import click

from probant.cli.commands.correct.record import record
from probant.cli.options import Command, date_option, signed, with_workspace
from probant.model.errors import InputError
from probant.store.workspace import Workspace
from probant.workflows.stewardship.decisions import Decision

# So that a negative amount is not taken for an option.
_NEGATIVES: dict[str, Any] = {"ignore_unknown_options": True}


def placed(function: Command) -> Command:
    return date_option(click.option("--source", help="The row's source, where several hold its file.")(function))


def _where(day: date | None, source: str | None) -> dict[str, str | None]:
    return {"date": day.isoformat() if day else None, "source": source}


@click.command("set", context_settings=_NEGATIVES)
@click.argument("row")
@click.argument("field")
@click.argument("value")
@placed
@signed
@with_workspace
def set_cell(
    workspace: Workspace,
    row: str,
    field: str,
    value: str,
    day: date | None,
    source: str | None,
    author: str,
    reason: str,
) -> None:
    """Give a field of a row a new value. An empty VALUE blanks it.

    An amount is in units of the row's currency, whatever the file's scale.

    \b
        probant correct set march.csv:42 currency USD --reason "Booked in New York"
    """
    if value.startswith("--"):
        raise click.UsageError(f"No such option: {value}")
    action = "set" if value.strip() else "blank"
    decision = Decision.of(action=action, row=row, field=field, value=value, reason=reason, **_where(day, source))
    record(workspace, {"": decision}, author)


@click.command()
@click.argument("cells", nargs=-1, required=True, metavar="FIELD=VALUE...")
@date_option
@click.option("--source", metavar="NAME", help="The source that left it out. Needed only if there are several.")
@signed
@with_workspace
def add(
    workspace: Workspace, cells: tuple[str, ...], day: date | None, source: str | None, author: str, reason: str
) -> None:
    """Enter a deal that a file left out. Its amount is in units of its currency.

    \b
        probant correct add counterparty="Delta Marine" amount=250000 currency=EUR --reason "Booked late"
    """
    given: dict[str, str] = {}
    for name, sign, text in (cell.partition("=") for cell in cells):
        if not sign or name in given:
            raise InputError(
                f"{name!r} {'is given twice' if sign else 'has no value'}.", "Give each field once, as FIELD=VALUE."
            )
        given[name] = text
    record(workspace, {"": Decision.of(given, action="add", reason=reason, **_where(day, source))}, author)


@click.command()
@click.argument("row")
@placed
@signed
@with_workspace
def exclude(workspace: Workspace, row: str, day: date | None, source: str | None, author: str, reason: str) -> None:
    """Take a row and its exact copies out of the book and of every range.

    \b
        probant correct exclude march.csv:57 --reason "A test deal"
    """
    record(workspace, {"": Decision.of(action="exclude", row=row, reason=reason, **_where(day, source))}, author)


COMMANDS = [set_cell, add, exclude]
