"""`probant signoff`."""

from datetime import date

import click
from pydantic_core import to_jsonable_python

from probant.cli.options import date_option, json_option, local_user, release_option, with_workspace
from probant.cli.printing import grouped, print_json, print_table, say
from probant.cli.signoffs import print_restatement
from probant.engine.restatements.restatement import restatements
from probant.service import Service
from probant.store.signoffs import all_signoffs, standing_signoffs
from probant.store.workspace import Workspace
from probant.workflows.stewardship.signoff import sign_off


@click.command()
@date_option
@release_option
@click.option("--author", "--by", default=local_user, help="Who signs.  [default: $PROBANT_USER, else your login]")
@click.option(
    "--note", "--reason", default="", help="Kept with the signature, and shown in the report. A break needs one."
)
@click.option("--list", "only_list", is_flag=True, help="Sign nothing: show the sign-offs and any restatement.")
@json_option
@with_workspace
def command(
    workspace: Workspace,
    day: date | None,
    release: str | None,
    author: str,
    note: str,
    only_list: bool,
    as_json: bool,
) -> None:
    """Sign the figures of one date in one release, in the audit log.

    A later release that moves them is shown as a restatement until someone signs it in turn.

    \b
        probant signoff --date 2026-03-31 --note "Risk committee of 14 April"
        probant signoff --list
    """
    service = Service(workspace)
    if only_list:
        return _list(service, day, release, as_json)
    signed = sign_off(service, author, day=day, release_id=release, note=note)
    if as_json:
        return print_json(signed.model_dump(mode="json"))
    say(f"{signed.author} signed {signed.date} in release {signed.release}: {signed.currency} {grouped(signed.total)}.")
    return say(f"It is audit entry {signed.entry:,}. `probant report --date {signed.date}` writes the pack.")


def _list(service: Service, day: date | None, release_id: str | None, as_json: bool) -> None:
    signoffs = all_signoffs(service.store, day)
    release = service.release(release_id) if release_id else service.release_if_any()
    standing = [one for one in standing_signoffs(service.store).values() if one in signoffs]
    restated = restatements(release, standing) if release else []
    if as_json:
        lists = {"signoffs": signoffs, "restatements": restated}
        return print_json(to_jsonable_python(lists))
    if not signoffs:
        return say("Nothing is signed.")
    rows = [
        (one.date, one.release, one.author, f"{one.made_at:%Y-%m-%d}", grouped(one.total), one.note) for one in signoffs
    ]
    print_table(("Date", "Release", "By", "On", "Total", "Note"), rows, right={4})
    for restatement in restated:
        say()
        print_restatement(restatement)
    return None
