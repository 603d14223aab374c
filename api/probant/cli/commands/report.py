"""`probant report`."""

from datetime import date
from pathlib import Path

import click

from probant.cli.options import date_option, language_option, local_user, release_option, with_workspace
from probant.cli.output import format_of, writing
from probant.model.errors import InputError
from probant.model.plan import Language
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.pack import RENDERERS, issue_pack


@click.command()
@date_option
@release_option
@language_option
@click.option("--format", "chosen", type=click.Choice(list(RENDERERS)), help="[default: both]")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default=".",
    help="A folder, or one file ending in .html or .xlsx.  [default: this folder]",
)
@with_workspace
def command(
    workspace: Workspace, day: date | None, release: str | None, language: Language, chosen: str | None, out: Path
) -> None:
    """Write the committee pack: a printable HTML file that stands alone, and a workbook.

    It holds limits and excesses, large exposures after COREP (not a filing), stages, ratings, concentrations,
    maturities, trends, changes, the reconciliation, data quality, corrections, and the release that it rests on.

    \b
        probant report --date 2026-03-31 --language fr --out packs/
    """
    basis = Basis(Service(workspace), day, release, language)
    paths = _paths(out, chosen, f"report-{basis.book.date}")
    pack = issue_pack(basis, local_user())
    for format, path in paths.items():
        content = RENDERERS[format](pack, basis)
        with writing(path) as file:
            file.write(content)
        click.echo(f"Wrote {path}.", err=True)


def _paths(out: Path, chosen: str | None, stem: str) -> dict[str, Path]:
    if str(out) == "-" or (out.suffix and not out.is_dir()):
        format = format_of(out, None, list(RENDERERS)) if out.suffix else chosen or "html"
        if chosen not in (None, format):
            raise InputError(f"{out} does not end in .{chosen}.", "Make --out and --format agree.")
        return {format: out}
    out.mkdir(parents=True, exist_ok=True)
    return {format: out / f"{stem}.{format}" for format in RENDERERS if chosen in (None, format)}
