"""`probant excess`."""

from datetime import date

import click
from pydantic import ValidationError

from probant.cli.options import ISO_DATE, author_option, json_option, with_workspace
from probant.cli.printing import print_json, print_table, say
from probant.engine.quantities import quantity
from probant.language.words import words_in
from probant.model.errors import InputError
from probant.service import Service
from probant.store.excesses import approve_excess, withdraw_excess
from probant.store.workspace import Workspace
from probant.workflows.limits.excesses import Asked, Entry, record_excess, register


@click.group()
def command() -> None:
    """Allow a line to stand beyond its limit for a time. It stays a breach, and `probant check` passes it."""


@command.command()
@click.argument("rule")
@click.argument("keys", nargs=-1)
@click.option("--amount", required=True, help="How far BEYOND the limit it may stand, such as 20m or 0.5%.")
@click.option("--until", required=True, type=ISO_DATE, metavar="DATE", help="Its last day.")
@click.option("--owner", required=True, help="Who answers for bringing it back.")
@click.option("--reason", required=True)
@author_option
@with_workspace
def add(workspace: Workspace, author: str, **given: str | date | tuple[str, ...]) -> None:
    """Record an excess on one line of a limit. RULE is its name, or `counterparty` or `group`.

    \b
        probant excess add "Country cap" Italy --amount 20m --until 2026-06-30 --owner Treasury --reason "Runs off"
        probant excess add counterparty Acme --amount 2m --until 2026-04-30 --owner Corporates --reason "Bridge loan"
    """
    try:
        asked = Asked.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}.") from None
    entry = record_excess(Service(workspace), asked, author)
    amount, reach, overrun = _amounts(entry)
    say(f"Excess {entry.id}: {entry.name} may stand {amount} beyond its limit, so at {reach}, until {entry.until}.")
    if entry.overrun is None:
        say("Nothing bounds that line as it stands, so `probant check` still fails on it. See `probant review`.")
    elif entry.overrun > entry.amount:
        say(f"It may already be {overrun} beyond it, so `probant check` still fails on it.")
    if entry.is_awaiting:
        say(f"Another person must run `probant excess approve {entry.id}`.")


@command.command()
@click.argument("number", type=click.IntRange(1))
@author_option
@with_workspace
def approve(workspace: Workspace, number: int, author: str) -> None:
    """Approve another person's excess, where the policy asks for a second approver."""
    say(f"Excess {number} is approved until {approve_excess(Service(workspace).store, number, author).until}.")


@command.command()
@click.argument("number", type=click.IntRange(1))
@click.option("--reason", required=True)
@author_option
@with_workspace
def withdraw(workspace: Workspace, number: int, reason: str, author: str) -> None:
    """End an excess, or turn down one that awaits approval."""
    withdraw_excess(Service(workspace).store, number, author, reason)
    say(f"Excess {number} is withdrawn.")


@command.command("list")
@json_option
@with_workspace
def list_excesses(workspace: Workspace, as_json: bool) -> None:
    """List every excess, with whether it holds at the latest date."""
    entries = register(Service(workspace))
    if as_json:
        return print_json({"excesses": [one.model_dump(mode="json") for one in entries]})
    if not entries:
        return say("No excess is on the record.")
    rows = [
        (
            one.id,
            one.name,
            one.state,
            *_amounts(one)[::2],
            one.until,
            one.owner,
            one.approval and one.approval.author,
            one.reason,
        )
        for one in entries
    ]
    headers = ("No.", "Limit", "State", "Allowed", "Beyond it by", "Until", "Owner", "Approved by", "Reason")
    return print_table(headers, rows, right={0, 3, 4})


def _amounts(entry: Entry) -> tuple[str, ...]:
    """What is allowed, the level that this reaches, and how far beyond its limit the line may be."""
    reach = entry.limit - entry.amount if entry.bound == "min" else entry.limit + entry.amount
    amounts = (entry.amount, reach, entry.overrun)
    return tuple("" if one is None else quantity(words_in("en"), one, entry.unit) for one in amounts)
