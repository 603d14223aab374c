"""`probant prune`."""

import sys

import click
from rich.filesize import decimal

from probant.book.release.retention import Pruning, prune
from probant.cli.options import local_user, with_workspace
from probant.cli.printing import print_json, say
from probant.model.errors import InputError
from probant.store.database import Store
from probant.store.workspace import Workspace

_ANSWERS_SHOWN = 10


@click.command()
@click.option("--keep-releases", type=click.IntRange(1), help="Keep this many of the newest.  [default: the policy's]")
@click.option(
    "--keep-days",
    type=click.IntRange(0, 100_000),
    help="Keep those built or answered from in this many days.  [default: the policy's]",
)
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@click.option("--yes", is_flag=True, help="Go on even if some answers will no longer replay.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the id of every such answer.")
@with_workspace
def command(workspace: Workspace, dry_run: bool, yes: bool, as_json: bool, **overrides: int | None) -> None:
    """Remove old releases, and say which answers will no longer replay.

    The current release and signed ones always stay, as do the deliveries and the audit log.

    \b
        probant prune --dry-run
        probant prune --keep-releases 3 --keep-days 30 --yes
    """
    given = {name: value for name, value in overrides.items() if value is not None}
    rule = workspace.policy().retention.model_copy(update=given)

    def approve(pruning: Pruning) -> bool:
        if as_json:
            print_json({"kept": pruning.kept, "removed": pruning.removed, "bytes": pruning.size, "dry_run": dry_run})
        else:
            _describe(pruning)
        return not dry_run and (yes or not any(pruning.removed.values()) or _confirm())

    done = prune(workspace, Store(workspace), rule, user=local_user(), approve=approve)
    click.echo(f"Removed {len(done.removed):,} of the releases." if done else "Nothing was removed.", err=as_json)


def _describe(pruning: Pruning) -> None:
    for release, answers in pruning.removed.items():
        say(f"remove  {release}  {_loss(answers)}")
    for release, why in pruning.kept.items():
        say(f"keep    {release}  {why}")
    if pruning.removed:
        say(f"That frees {decimal(pruning.size)}.")


def _loss(answers: list[str]) -> str:
    if not answers:
        return "no answer rests on it"
    more = len(answers) - _ANSWERS_SHOWN
    rest = f" and {more:,} more, which --json lists" if more > 0 else ""
    return f"will no longer replay: {', '.join(answers[:_ANSWERS_SHOWN])}{rest}"


def _confirm() -> bool:
    if not sys.stdin.isatty():
        raise InputError("Some answers would no longer replay, so nothing was removed.", "Add --yes to accept that.")
    return click.confirm("Those answers will lose their evidence for good. Go on?", err=True)
