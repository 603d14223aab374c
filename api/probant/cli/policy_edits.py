"""Saying where an edit of the policy stands."""

from probant.cli.printing import say
from probant.workflows.policy.edits import Edit


def say_outcome(edit: Edit) -> None:
    if edit.state == "awaiting_approval":
        say(f"Edit {edit.id} waits: another person must run `probant policy approve {edit.id}`.")
    elif edit.state == "rejected":
        say(f"Edit {edit.id} is turned down.")
    else:
        say(f"Edit {edit.id} is in the policy." + " Run `probant build` to put it into effect." * edit.needs_build)
