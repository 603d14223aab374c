"""Decisions that hold at every date: on names, deals, totals and codes."""

import click

from probant.cli.commands.correct.record import record
from probant.cli.options import signed, with_workspace
from probant.store.workspace import Workspace
from probant.workflows.stewardship.decisions import Decision, fields_of

_source_option = click.option("--source", metavar="NAME", help="Needed only if several sources have such a line.")


@click.command()
@click.argument("name")
@click.argument("counterparty", required=False)
@signed
@with_workspace
def confirm(workspace: Workspace, name: str, counterparty: str | None, author: str, reason: str) -> None:
    """Say that a name in doubt is this counterparty, at every date. Of namesakes, give the key.

    \b
        probant correct confirm "Delta Marnie" "Delta Marine" --reason "A typo"
    """
    record(workspace, {"": Decision.of(action="confirm", name=name, counterparty=counterparty, reason=reason)}, author)


@click.command()
@click.argument("name")
@click.argument("counterparty", required=False)
@signed
@with_workspace
def deny(workspace: Workspace, name: str, counterparty: str | None, author: str, reason: str) -> None:
    """Say that a name in doubt is not this counterparty, or none of its candidates.

    \b
        probant correct deny "Delta Marina" "Delta Marine" --reason "Another company"
    """
    record(workspace, {"": Decision.of(action="deny", name=name, counterparty=counterparty, reason=reason)}, author)


_RULINGS = {
    "repeats": ("Say that SOURCE repeats the deals that it shares with OTHER_SOURCE, which alone count.", "risk loans"),
    "distinct": (
        "Say that the deals of two sources are distinct, whatever their ids. With one: its equal rows with no id.",
        "loans treasury",
    ),
    "legs": ("Say that the rows of SOURCE that differ under one id are legs or tranches: each counts.", "loans"),
    "versions": ("Say that the rows of SOURCE under one id are versions: they never add up.", "loans --deal D1"),
}


def _ruling(action: str, purpose: str, example: str) -> click.Command:
    @click.option("--deal", help="Only the deal with this exposure_id.  [default: all of them]")
    @signed
    @with_workspace
    def rule(workspace: Workspace, author: str, **fields: str | None) -> None:
        record(workspace, {"": Decision.of(action=action, **fields)}, author)

    arguments: list[click.Parameter] = [click.Argument(["source"])]
    if "other_source" in fields_of(action):
        arguments.append(click.Argument(["other_source"], required=action == "repeats"))
    usage = f'probant correct {action} {example} --reason "Per the back office"'
    return click.command(action, params=arguments, help=f"{purpose} It holds at every date.\n\n\b\n    {usage}")(rule)


@click.command()
@click.argument("label")
@_source_option
@signed
@with_workspace
def total(workspace: Workspace, label: str, source: str | None, author: str, reason: str) -> None:
    """Say that a source's doubtful lines with this label are totals or notes, at every date.

    \b
        probant correct total "Total Group" --reason "The report's last line"
    """
    record(workspace, {"": Decision.of(action="total", label=label, source=source, reason=reason)}, author)


@click.command()
@click.argument("label")
@_source_option
@signed
@with_workspace
def company(workspace: Workspace, label: str, source: str | None, author: str, reason: str) -> None:
    """Say that a source's doubtful lines with this label are a counterparty's rows, at every date.

    \b
        probant correct company "Total SA" --reason "The oil company"
    """
    record(workspace, {"": Decision.of(action="company", label=label, source=source, reason=reason)}, author)


@click.command("map")
@click.argument("field")
@click.argument("text")
@click.argument("value")
@signed
@with_workspace
def map_value(workspace: Workspace, field: str, text: str, value: str, author: str, reason: str) -> None:
    """Say which value of a category a text stands for, in every source and at every date.

    A product, sector or country that is none of the codes is mapped to itself.

    \b
        probant correct map product XQ7 loan --reason "The core system's code for term loans"
    """
    record(workspace, {"": Decision.of(action="map", field=field, text=text, value=value, reason=reason)}, author)


COMMANDS = [confirm, deny, total, company, map_value, *(_ruling(action, *words) for action, words in _RULINGS.items())]
