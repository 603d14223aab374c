"""`probant publish`."""

import click

from probant.cli.options import local_user, release_option, with_workspace
from probant.cli.printing import say
from probant.model.errors import InputError
from probant.store.workspace import Workspace


# click would quote a stray argument, which here is likely a URL with its password.
@click.command(context_settings={"allow_extra_args": True})
@click.option("--to", "address", envvar="PROBANT_TO", metavar="URL", help="The database.  [default: $PROBANT_TO]")
@click.option("--schema", metavar="NAME", help="A schema that exists there.  [default: the user's]")
@click.option("--replace", is_flag=True, help="Replace what another workspace published there.")
@release_option
@with_workspace
def command(workspace: Workspace, address: str | None, schema: str | None, replace: bool, release: str | None) -> None:
    """Copy the tables of book.duckdb into a warehouse, in one transaction.

    It changes no table but those that it made. If it fails, the last ones stand.

    \b
    probant publish --to postgresql://writer@dwh/risk --schema probant
    probant publish --to sqlite:///book.sqlite
    """
    from probant.book.release.release import Release
    from probant.cli.progress import showing_progress
    from probant.store.warehouse import Warehouse
    from probant.workflows.warehouse_copy import publish

    if not address or click.get_current_context().args:
        raise InputError("The database's URL follows --to, or is in PROBANT_TO.", "See `probant publish --help`.")
    warehouse, opened = Warehouse(address), Release.open(workspace, release)
    with showing_progress() as progress:
        counts = publish(opened, warehouse, user=local_user(), schema=schema, replace=replace, progress=progress)
    say(f"Published release {opened.id} to {warehouse.place}.")
    for name, count in counts.items():
        say(f"{count:>12,}  {name}")
