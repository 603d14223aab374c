"""`probant state`."""

import click

from probant.cli.options import local_user, with_workspace
from probant.store.workspace import Workspace


@click.group()
def command() -> None:
    """Move a workspace's state to PostgreSQL."""


@command.command()
@with_workspace
def copy(workspace: Workspace) -> None:
    """Copy the audit log, corrections, tokens and all other state from SQLite to the empty database at DATABASE_URL.

    Stop the servers first: what they write to SQLite afterwards is not copied.

    \b
        DATABASE_URL=postgresql://probant@db/probant probant state copy
    """
    from probant.store.state_copy import copy_state

    counts, head = copy_state(workspace, user=local_user())
    for table, count in counts.items():
        if count:
            click.echo(f"{count:>11,}  {table}")
    click.echo(f"The audit chain is intact in PostgreSQL, and holds SQLite's head: {head}")
    click.echo("From now on, set DATABASE_URL for every command and server. The SQLite file is left as it was.")
