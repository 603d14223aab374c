"""`probant restore`."""

from pathlib import Path

import click

from probant.book.release.sql_file import refresh_sql_file
from probant.cli.options import with_workspace
from probant.store.workspace import Workspace
from probant.workflows.upkeep.backup import restore


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@with_workspace
def command(workspace: Workspace, file: Path) -> None:
    """Make a new workspace from a backup, checking every file against its hash.

    \b
    probant restore /backups/probant-2026-03.tar --home restored
    """
    label = restore(file, workspace)
    refresh_sql_file(workspace)
    click.echo(f"Restored {workspace.home} as it was at {label.taken_at:%Y-%m-%d %H:%M} UTC.")
    if not label.has_state:
        click.echo("Its state was in PostgreSQL: restore that dump too, and set DATABASE_URL.")
