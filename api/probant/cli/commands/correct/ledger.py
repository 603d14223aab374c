"""The ledger of corrections: filling it from a sheet, listing, approving and withdrawing."""

from pathlib import Path

import click

from probant.cli.commands.correct.record import NEXT_STEP, SECOND_PERSON, record
from probant.cli.options import author_option, json_option, signed, with_workspace
from probant.cli.printing import print_json, print_table, say
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.stewardship import correcting
from probant.workflows.stewardship.ledger import read_ledger

_withdrawal_option = click.option("--withdrawal", is_flag=True, help="Decide on the request to withdraw them.")


@click.command()
@click.argument("sheet", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@author_option
@with_workspace
def load(workspace: Workspace, sheet: Path, author: str) -> None:
    """Record the decisions in a filled-in review sheet: all of them, or none.

    \b
        probant correct load review.xlsx
    """
    from probant.workflows.stewardship.sheet import read_sheet

    record(workspace, read_sheet(sheet, sheet.name), author)


@click.command()
@click.argument("number", type=click.IntRange(1))
@signed
@with_workspace
def withdraw(workspace: Workspace, number: int, author: str, reason: str) -> None:
    """Undo a correction. It stays in the ledger, marked as withdrawn.

    \b
        probant correct withdraw 3 --reason "The wrong row"
    """
    if correcting.withdraw(Service(workspace), number, author, reason).withdrawal:
        say(f"Correction {number} is withdrawn. {NEXT_STEP}")
    else:
        say(f"Correction {number} stands until its withdrawal is approved. {SECOND_PERSON} --withdrawal {number}`.")


@click.command()
@click.argument("numbers", type=click.IntRange(1), nargs=-1, required=True)
@_withdrawal_option
@author_option
@with_workspace
def approve(workspace: Workspace, numbers: tuple[int, ...], withdrawal: bool, author: str) -> None:
    """Approve another person's corrections or withdrawals, where the policy asks for a second approver.

    \b
        probant correct approve 3 4
    """
    for one in correcting.approve(Service(workspace), numbers, author, withdrawal=withdrawal):
        say(f"Correction {one.id} is {'withdrawn' if one.withdrawal else 'approved'}.")
    say(NEXT_STEP)


@click.command()
@click.argument("numbers", type=click.IntRange(1), nargs=-1, required=True)
@_withdrawal_option
@signed
@with_workspace
def reject(workspace: Workspace, numbers: tuple[int, ...], withdrawal: bool, author: str, reason: str) -> None:
    """Turn down corrections or withdrawals that await approval.

    \b
        probant correct reject 5 --reason "The agreement says otherwise"
    """
    for one in correcting.reject(Service(workspace), numbers, author, reason, withdrawal=withdrawal):
        say(f"Correction {one.id} {'is withdrawn' if one.withdrawal else 'stands'}.")


@click.command("list")
@json_option
@with_workspace
def list_corrections(workspace: Workspace, as_json: bool) -> None:
    """Show the ledger: who decided what and why, and where each decision stands."""
    ledger = read_ledger(Service(workspace))
    if as_json:
        return print_json({"corrections": [entry.model_dump(mode="json") for entry in ledger]})
    if not ledger:
        return say("There are no corrections. `probant review` shows what needs one.")
    rows = [
        (
            *(one.id, "overridden" if one.overridden_by else one.state, one.summary),
            *(one.author, f"{one.made_at:%Y-%m-%d}", one.reason),
            one.approval and one.approval.author,
            (undone := one.withdrawal or one.withdrawal_asked) and f"{undone.author}: {undone.reason}",
        )
        for one in ledger
    ]
    headers = ("#", "State", "Correction", "By", "On", "Reason", "Approved by", "Withdrawn by")
    return print_table(headers, rows, right={0})


COMMANDS = [load, withdraw, approve, reject, list_corrections]
