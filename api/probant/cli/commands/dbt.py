"""`probant dbt`."""

import shlex

import click

from probant.book.build.own.init import init_project
from probant.cli.options import with_workspace
from probant.store.workspace import Workspace


@click.group("dbt")
def command() -> None:
    """Add dbt models, tests and cleaning rules of your own."""


@command.command()
@with_workspace
def init(workspace: Workspace) -> None:
    """Make WORKSPACE/dbt, your dbt project, with Probant's as a package and an example of each thing.

    Run it again after an upgrade or a restore. It then renews the package, and changes none of your files.
    """
    if not init_project(workspace):
        click.echo(f"Renewed Probant's package in {workspace.own_project}. Your files are as they were.")
        return
    click.echo(
        "Made your dbt project. Plain dbt runs there on the workspace's data:\n\n"
        f"    cd {shlex.quote(str(workspace.own_project))} && dbt build\n\n"
        "  models/        your models, which are published with each release\n"
        "  models/rules/  rules that reject or flag rows. The two examples are off: see dbt_project.yml\n"
        "  tests/         your tests. If one fails, `probant build` publishes nothing"
    )
