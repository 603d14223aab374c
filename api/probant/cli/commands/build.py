"""`probant build`."""

from collections.abc import Iterator

import click

from probant.book.build.run import BookEmptied, build
from probant.book.missing_rates import missing_rates
from probant.book.release.registry import current_id
from probant.book.release.release import Release
from probant.book.seeds import describe_reason
from probant.cli.options import local_user, with_workspace
from probant.cli.printing import say
from probant.cli.progress import showing_progress
from probant.cli.signoffs import print_after_build
from probant.model.counting import counted
from probant.store.workspace import Workspace
from probant.workflows.limits.standing import faults_of

_FOUND_BY_RULES = """
    select rule, action, count(distinct (source, row_id)) as count from fct_rule_findings group by all order by all
"""


@click.command("build")
@click.option("--target", help="The dbt target, from the profile.  [default: duckdb]")
@click.option("--full", is_flag=True, help="Rebuild every date, even those whose inputs have not changed.")
@with_workspace
def command(workspace: Workspace, target: str | None, full: bool) -> None:
    """Run `dbt build` on what was loaded, and publish a release if every test passes.

    A failed build changes nothing, and a running server takes up the new release by itself.
    """
    before = current_id(workspace)
    try:
        with showing_progress() as progress:
            release = build(workspace, user=local_user(), progress=progress, target=target, full=full)
    except BookEmptied as outcome:
        click.echo(f"{outcome.cause}\n{outcome.next_step}")
        return
    click.echo(
        f"Nothing changed since release {before}." if release.id == before else f"Published release {release.id}."
    )
    click.echo("\n".join(_summary(release)))
    print_after_build(release)
    for fault in faults_of(release):
        say(f"Warning: {fault}", fg="yellow")


def _summary(release: Release) -> Iterator[str]:
    books = release.manifest.books
    for day, entry in books.items():
        for source, rows in entry.sources.items():
            yield (
                f"{day}  {source}: {counted(rows.rows_loaded, 'row')}, {rows.rows_kept:,} kept, "
                f"{rows.rows_rejected:,} rejected, {counted(rows.rows_duplicate, 'duplicate')}; "
                f"{release.policy.reporting_currency} {rows.value_kept:,.2f}"
            )
    if own := release.manifest.own:
        yield f"\nFrom your dbt project: {', '.join(own.models) or 'no model'}."
        for found in release.book().fetch(_FOUND_BY_RULES):
            verb = "rejected" if found["action"] == "reject" else "flagged"
            yield f"{found['count']:>9,}  {verb} by {found['rule']} at {release.dates[-1]}"
    if reasons := books[release.dates[-1]].reasons:
        yield f"\nLeft out at {release.dates[-1]}:"
        yield from (f"{count:>9,}  {reason:<21} {describe_reason(reason)}" for reason, count in reasons.items())
        yield from dict.fromkeys(missing_rates(release.book()).values())
        yield "\n`probant review` lists the rows to fix, and `probant export rows` gives every row's fate."
