"""`probant review`."""

import shlex
from datetime import date
from pathlib import Path
from typing import get_args

import click

from probant.cli.options import date_option, json_option, with_workspace
from probant.cli.output import format_of, writing
from probant.cli.printing import grouped, print_json, print_table, say
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.stewardship.doubts.doubt import KINDS, Kind
from probant.workflows.stewardship.review import Item, Queue, review_queue

_SHOWN = 25
_LONGEST_CELL = 40


@click.command()
@date_option
@click.option("--kind", type=click.Choice(KINDS), help="Only items of this kind.")
@click.option("--limit", type=click.IntRange(1, 10**6), help=f"How many.  [default: {_SHOWN}; in a sheet, 20,000]")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write a sheet to fill in: xlsx or csv.")
@json_option
@with_workspace
def command(
    workspace: Workspace, day: date | None, kind: Kind | None, limit: int | None, out: Path | None, as_json: bool
) -> None:
    """List what is in doubt, by the verdicts and the money that hang on it.

    \b
        probant review
        probant review --out review.xlsx    # fill it in, then:
        probant correct load review.xlsx
    """
    if out:
        from probant.workflows.stewardship.sheet import MOST_ITEMS, SheetFormat, write_sheet

        format, limit = format_of(out, None, get_args(SheetFormat)), limit or MOST_ITEMS
    queue = review_queue(Service(workspace), day, kind, limit=limit or _SHOWN)
    total = queue.count_of(kind)
    if out:
        with writing(out) as file:
            write_sheet(queue, format, file)
        click.echo(f"Wrote {len(queue.items):,} of {total:,} items to {out}.", err=True)
        click.echo(f"Fill in action, value and reason, then run `probant correct load {out}`.", err=True)
    if as_json:
        print_json(queue.model_dump(mode="json"))
    elif not out:
        _print_queue(queue, total)


def _print_queue(queue: Queue, total: int) -> None:
    say(f"To review at {queue.date}: {queue.tally('en') or 'nothing'}.", bold=True)
    if not queue.items:
        return
    say()
    headers = ("#", "Verdicts", f"At stake ({queue.currency})", "Name", "Row or key", "Problem", "Details")
    print_table(headers, [line for item in queue.items for line in _lines(item)], right={0, 1, 2})
    say()
    for advice in dict.fromkeys(item.advice for item in queue.items if item.advice):
        say(advice)
    if len(queue.items) < total:
        say(f"These are the first {len(queue.items):,} of {total:,}; --limit shows more.")
    for item in (one for one in queue.items if one.kind == "overlap" or "legs" in one.actions):
        say(f"#{item.rank}: {_commands(item)}")
    say("Decide with `probant correct`, or fill in `probant review --out review.xlsx`.")


def _lines(item: Item) -> list[tuple[object, ...]]:
    stake = "unbounded" if item.at_stake is None else grouped(item.at_stake)
    problem = "decided; awaits a build" if item.is_decided else ", ".join([*item.problems, *item.findings])
    start = (item.rank, item.verdicts, stake, item.name and _short(item.name))
    if item.kind not in ("rejected", "conflict", "doubtful", "name"):
        return [(*start, item.rows[0].row if item.rows else None, problem, item.text)]
    if not item.rows:
        return [(*start, item.decision["name"] if item.decision["name"] != item.name else None, problem, item.text)]
    details = [
        f"{row.file}:{row.line}  "
        + " | ".join(_short(row.typed[field]) for field in ("amount", "currency", "as_of") if field in row.typed)
        for row in item.rows
    ]
    others = [(*[None] * 4, row.row, "another version", text) for row, text in zip(item.rows, details, strict=True)]
    return [(*start, item.rows[0].row, problem, details[0]), *others[1:]]


def _commands(item: Item) -> str:
    """The rulings that would settle it, as they are typed."""
    sources = [item.decision[name] for name in ("source", "other_source") if name in item.decision]
    deal = ["--deal", item.decision["deal"]] if "deal" in item.decision else []
    words = (["repeats", *sources[::-1]] if one == "prevails" else [one, *sources] for one in item.actions)
    return " or ".join(f"`probant correct {shlex.join([*one, *deal])}`" for one in words)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"
