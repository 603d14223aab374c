"""Putting decisions in the ledger, and saying what came of them."""

from collections.abc import Mapping

from probant.cli.printing import say
from probant.model.errors import InputError
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.stewardship import correcting
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.ledger import read_ledger

NEXT_STEP = "Run `probant build` to publish."
SECOND_PERSON = "Another person must run `probant correct approve"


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
