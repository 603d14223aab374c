"""Signing decisions, and putting them in the ledger."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import click

from probant.cli.options import local_user
from probant.cli.printing import say
from probant.model.errors import InputError
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.stewardship import correcting
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.ledger import read_ledger

Command = TypeVar("Command", bound=Callable[..., None])
NEXT_STEP = "Run `probant build` to publish."
SECOND_PERSON = "Another person must run `probant correct approve"

author_option = click.option("--author", default=local_user, help="[default: $PROBANT_USER, else your login]")


def signed(function: Command) -> Command:
    return author_option(click.option("--reason", required=True, help="Why. The ledger keeps it.")(function))


def record(workspace: Workspace, decisions: Mapping[str, Decision | InputError], author: str) -> None:
    service = Service(workspace)
    outcome = correcting.correct(service, decisions, author)
    made = {one.id for one in outcome.made}
    for entry in read_ledger(service):
        if entry.id in made:
            say(f"Correction {entry.id}: {entry.summary}")
    for note in outcome.notes:
        say(f"Note: {note}", fg="yellow")
    if outcome.unchanged:
        say(f"Already in the ledger, and left as is: {outcome.unchanged:,}.")
    if held := " ".join(str(one.id) for one in outcome.made if one.needs_approval):
        say(f"{SECOND_PERSON} {held}` before a build takes this up.")
    else:
        say(NEXT_STEP if made else "Nothing was recorded.")
