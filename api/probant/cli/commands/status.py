"""`probant status`."""

import datetime

import click

from probant.cli.options import json_option, with_workspace
from probant.cli.printing import grouped, print_json, print_table, say
from probant.cli.signoffs import print_signoffs
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.stewardship.status import SourceStatus, Status, read_status

_DATES_SHOWN = 6


@click.command()
@json_option
@with_workspace
def command(workspace: Workspace, as_json: bool) -> None:
    """Show the sources, the dates, the release in use, and what awaits a build.

    \b
        probant status
    """
    status = read_status(Service(workspace))
    if as_json:
        return print_json(status.model_dump(mode="json"))
    say(f"Workspace       {status.home}")
    if release := status.release:
        say(f"Release         {release.id}, built by {release.built_by} at {release.built_at:%Y-%m-%d %H:%M} UTC")
        fates = f"{release.rows_kept:,} kept, {release.rows_rejected:,} rejected, {release.rows_duplicate:,} duplicate"
        say(f"Latest book     {release.dates[-1]}: {grouped(release.total)} {release.currency}; rows: {fates}")
    else:
        say("Release         none yet")
    say(f"Dates loaded    {_dates(status.dates) or 'none'}")
    say(f"Counterparties  {', '.join(status.counterparties) or 'no list'}")
    say(f"Rates           {', '.join([*status.rates, 'the bundled ECB history'])}")
    if status.sources:
        say()
        headers = ("Source", "Latest", "Age in days", "Rows", "Files", "Delivery", "Note")
        print_table(headers, [_source_line(source) for source in status.sources], right={2, 3})
    say()
    print_signoffs(status.signoffs, status.restatements)
    if waiting := status.pending.awaiting_approval:
        say(f"Corrections that await a second person: {len(waiting):,}. `probant correct list` shows them.")
    return say(_next_step(status))


def _source_line(one: SourceStatus) -> tuple[object, ...]:
    notes = {
        "late": one.is_late,
        "older than its SLA": one.is_stale,
        f"retired from {one.retired_from}": one.retired_from,
    }
    note = ", ".join(text for text, holds in notes.items() if holds)
    return one.source, one.date, one.age_days, grouped(one.rows), ", ".join(one.files), one.delivery, note


def _dates(dates: list[datetime.date]) -> str:
    if len(dates) > _DATES_SHOWN:
        return f"{len(dates)} dates, from {dates[0]} to {dates[-1]}"
    return ", ".join(map(str, dates))


def _next_step(status: Status) -> str:
    if not status.dates:
        return "No exposures are loaded. Run `probant load FILE`, or try `probant demo`."
    if not status.needs_build:
        return "The release is up to date."
    pending = status.pending
    counts = {"new deliveries": len(pending.deliveries), "corrections made or withdrawn": len(pending.corrections)}
    causes = [f"{what}: {count:,}" for what, count in counts.items() if count] + ["the policy changed"] * pending.policy
    causes += ["your dbt project changed"] * pending.own_project
    books = f" for {_dates(pending.dates)}" if pending.dates else ""
    why = f" ({'; '.join(causes)})" if causes else ""
    return f"A build is due{books}{why}. Run `probant build`."
