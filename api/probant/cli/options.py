"""What commands share: the workspace, common options, and the name of whoever runs them."""

import functools
import getpass
import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from probant.book.release.sql_file import refresh_sql_file
from probant.store.workspace import DEFAULT_HOME, Workspace

Command = TypeVar("Command", bound=Callable[..., None])


class _IsoDate(click.DateTime):
    """A `date`, where click's own type gives a `datetime`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(value, param, ctx).date()


ISO_DATE = _IsoDate(["%Y-%m-%d"])

date_option = click.option(
    "--date", "day", type=ISO_DATE, metavar="DATE", help="A reporting date.  [default: the latest]"
)
release_option = click.option("--release", metavar="ID", help="[default: the current one]")
language_option = click.option("--language", type=click.Choice(["en", "fr"]), default="en", show_default=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _remember_home(context: click.Context, _: click.Parameter, home: str | None) -> None:
    if home is not None:
        context.meta["probant.home"] = home


home_option = click.option(
    "--home",
    metavar="DIR",
    expose_value=False,
    callback=_remember_home,
    help=f"The workspace.  [default: $PROBANT_HOME, else {DEFAULT_HOME}]",
)


def with_workspace(function: Callable[..., None]) -> Callable[..., None]:
    """Pass the workspace as the first argument. `--home` may stand before or after the command's name."""

    @functools.wraps(function)
    def run(**options: Any) -> None:
        workspace = Workspace.locate(click.get_current_context().meta.get("probant.home"))
        refresh_sql_file(workspace)  # The workspace may have moved, or a build been killed.
        function(workspace, **options)

    return home_option(run)


def local_user() -> str:
    """Who the audit log names for a command."""
    try:
        return os.environ.get("PROBANT_USER") or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


author_option = click.option("--author", default=local_user, help="[default: $PROBANT_USER, else your login]")


def signed(function: Command) -> Command:
    return author_option(click.option("--reason", required=True, help="Why. The ledger keeps it.")(function))
