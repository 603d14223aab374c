"""`probant corep`."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from probant.cli.options import date_option, language_option, local_user, release_option, with_workspace
from probant.cli.output import format_of, writing
from probant.cli.printing import say
from probant.model.plan import Language
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.corep.papers import Filer
from probant.workflows.reporting.corep.workbook import issue_papers

_NAMED_AT_MOST = 5


@click.command()
@date_option
@release_option
@click.option(
    "--level", type=click.Choice(["individual", "consolidated"]), help="Consolidated adds Article 394's lists."
)
@click.option("--framework", type=click.Choice(["ifrs", "gaap"]), help="The accounting framework.")
@click.option("--irb", is_flag=True, help="On internal ratings: consolidated, add the 20 largest that are not exempt.")
@language_option
@click.option("--out", type=click.Path(path_type=Path), help="A file ending in .xlsx.  [default: corep-DATE.xlsx]")
@with_workspace
def command(
    workspace: Workspace, day: date | None, release: str | None, language: Language, out: Path | None, **filer: Any
) -> None:
    """Write working papers on large exposures, in the layout of COREP C 26 to C 29. They are no filed return.

    Each amount links to its rows. The EBA's validation rules are run on them, and the workbook says which columns the
    data could not fill.

    \b
        probant corep --date 2026-03-31 --level consolidated --framework ifrs
    """
    basis = Basis(Service(workspace), day, release, language)
    path = out or Path(f"corep-{basis.book.date}.xlsx")
    format_of(path, None, ["xlsx"])
    content, outcomes = issue_papers(basis, Filer(**filer), local_user())
    with writing(path) as file:
        file.write(content)
    failed = [one for one in outcomes if one.failing]
    say(f"Wrote {path}. {len(outcomes) - len(failed)} of the EBA's {len(outcomes)} validation rules pass.")
    for one in failed:
        more = ", ..." * (len(one.failing) > _NAMED_AT_MOST)
        say(f"  {one.rule} ({one.template}) fails for {', '.join(one.failing[:_NAMED_AT_MOST])}{more}", fg="yellow")
    if failed:
        say("Its sheet of what could not be filled says why.")
