"""`probant policy`."""

import click

from probant.cli.options import author_option, json_option, signed, with_workspace
from probant.cli.policy_edits import say_outcome
from probant.cli.printing import print_json, print_table, say
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.policy.draft import ChangedSetting, Setting, draft_policy
from probant.workflows.policy.edits import all_edits, approve_edit, edit_policy, reject_edit
from probant.workflows.policy.effect import effect_of


@click.group()
def command() -> None:
    """Edit limits, stated facts and fields on the record. The file keeps its comments."""


@command.command("set")
@click.argument("key")
@click.argument("value")
@click.option("--dry-run", is_flag=True, help="Show which verdicts it would change, and store nothing.")
@signed
@with_workspace
def set_key(workspace: Workspace, key: str, value: str, dry_run: bool, author: str, reason: str) -> None:
    """Set KEY to VALUE, as TOML writes it. An empty one takes the key out.

    \b
        probant policy set limits.tier1 400_000_000 --reason "Audited accounts"
    """
    service = Service(workspace)
    settings = [Setting(key=key.split(".", 2 if key.startswith("limits.") else 1), value=value.strip() or None)]
    if not dry_run:
        return say_outcome(edit_policy(service, settings, author, reason))
    draft = draft_policy(service, settings)
    effect = effect_of(service, draft, at_any_cost=True)
    say(f"{_said(draft.changes)}. Lines of limits that it bears on: {effect.line_count:,}.", bold=True)
    for one in effect.lines:
        say(f"  {one.before or 'no verdict'} -> {one.after or 'no verdict'}: {one.text}")
    return None


@command.command("list")
@json_option
@with_workspace
def list_edits(workspace: Workspace, as_json: bool) -> None:
    """List the edits: who changed what and why, and which await a second person."""
    edits = all_edits(Service(workspace).store)
    if as_json:
        return print_json({"edits": [one.model_dump(mode="json") for one in edits]})
    if not edits:
        return say("No edit of the policy is on the record.")
    rows = [(one.id, one.state, _said(one.changes), one.author, f"{one.made_at:%Y-%m-%d}", one.reason) for one in edits]
    return print_table(("#", "State", "Edit", "By", "On", "Reason"), rows, right={0})


@command.command()
@click.argument("number", type=click.IntRange(1))
@author_option
@with_workspace
def approve(workspace: Workspace, number: int, author: str) -> None:
    """Approve another person's edit, where the policy asks for a second approver."""
    say_outcome(approve_edit(Service(workspace), number, author))


@command.command()
@click.argument("number", type=click.IntRange(1))
@signed
@with_workspace
def reject(workspace: Workspace, number: int, author: str, reason: str) -> None:
    """Turn down an edit that awaits approval."""
    say_outcome(reject_edit(Service(workspace), number, author, reason))


def _said(changes: list[ChangedSetting]) -> str:
    return "; ".join(f"{'.'.join(one.key)}: {one.before or 'unset'} -> {one.value or 'unset'}" for one in changes)
