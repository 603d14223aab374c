"""`probant load`."""

import os
import re
import shlex
import sys
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from probant.cli.lapses import telling_lapses
from probant.cli.options import ISO_DATE, json_option, local_user, with_workspace
from probant.cli.printing import inert, print_json
from probant.model.errors import InputError
from probant.store.workspace import Workspace

if TYPE_CHECKING:
    from probant.intake.load import LoadOptions, LoadReport


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--from", "address", metavar="URL", help="A database, in place of files.  [default: $PROBANT_FROM]")
@click.option("--table", metavar="NAME", help="The table or view to read from it, as NAME or SCHEMA.NAME.")
@click.option("--query", metavar="SQL", help="Or a SELECT to run there.")
@click.option(
    "--kind",
    type=click.Choice(["exposures", "counterparties", "rates", "ledger"]),
    default="exposures",
    show_default=True,
)
@click.option("--source", metavar="NAME", help="The system that the files come from.  [default: main]")
@click.option("--date", type=ISO_DATE, metavar="YYYY-MM-DD", help="The reporting date; for a list, its first day.")
@click.option("--split-by-date", is_flag=True, help="The file stacks snapshots: make one delivery per date.")
@click.option(
    "--replace", is_flag=True, help="Replace this source and date's delivery, though its files or columns differ."
)
@click.option("--currency", metavar="CODE", help="The currency of rows that name none.")
@click.option("--scale", metavar="N", help="Multiply amounts by N, in place of any scale that the file states.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    help="Repeatable. No HEADER: no such column. FIELD may also be sign, unit, debit or credit.",
)
@click.option("--set", "constants", metavar="FIELD=VALUE", multiple=True, help="Repeatable. The value of every row.")
@click.option(
    "--map",
    "codes",
    metavar="FIELD:THEIRS=OURS",
    multiple=True,
    help="Repeatable. What a code of the source means. FIELD:@FILE reads a table of two columns, theirs and ours.",
)
@click.option("--ignore", metavar="HEADER", multiple=True, help="Repeatable. A column that counts for nothing.")
@click.option("--skip", metavar="HEADER=VALUE", multiple=True, help="Repeatable. Rows with this cell are left out.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, which settles 1,234.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="Settles 03/04/2026.")
@click.option(
    "--sheet",
    "--rows-at",
    "sheets",
    metavar="NAME",
    multiple=True,
    help="A sheet, a file in a zip, or a path in JSON such as data.positions. Repeatable; * is all.",
)
@click.option("--encoding", metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
@click.option("--separator", metavar="SIGN", help="For text not separated by commas, semicolons, tabs or bars.")
@click.option("--control-total", metavar="AMOUNT", help="What the amounts should add up to, scaled but unconverted.")
@click.option("--control-rows", type=int, metavar="N", help="How many rows there should be.")
@click.option("--invert", metavar="CODE", multiple=True, help="Its rates are euros per unit. Repeatable; * is all.")
@click.option("--base", metavar="CODE", help="The rates are against this currency, and include the euro's.")
@click.option("--accept", metavar="WHAT", multiple=True, help="Repeatable. Says yes to the question that names it.")
@click.option("--forget", is_flag=True, help="Drop the options that the source remembers.")
@click.option("--dry-run", is_flag=True, help="Show how the files are read, and load nothing.")
@json_option
@with_workspace
def command(
    workspace: Workspace,
    files: tuple[Path, ...],
    address: str | None,
    table: str | None,
    query: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Land exposures, counterparties, rates or ledger balances, from files as they were saved or from a database.

    Reads CSV, TSV, xlsx, xls, ods, Parquet and JSON Lines, also in gzip or zip. It finds the columns, the currency and
    the date where the file says enough, and otherwise asks: on a terminal one question after another, elsewhere all at
    once, with the option for each answer. The source remembers the answers.

    \b
    probant load march.xlsx --dry-run
    probant load loans.csv --source loans --date 2026-03-31 --column "amount=Encours brut"
    probant load core.csv --source core --column sign=Sens --set product=loan --map sector:40=bank
    probant load names.csv --kind counterparties
    probant load balances.csv --kind ledger
    probant load --from postgresql://reader@dwh/risk --table core.loans --source loans
    """
    from probant.intake.report_text import describe, describe_remark

    address, options = _database(files, address, table, query), _options(given)
    with telling_lapses(workspace), ExitStack() as stack:
        if address:
            from probant.intake.extracts import extracting

            files = (stack.enter_context(extracting(workspace, address, table, query, options.dry_run, _tell)),)
        report = _load(workspace, files, options, as_json)
    if as_json:
        print_json(report.model_dump(mode="json"))
    else:
        click.echo(describe(report))
    for warning in dict.fromkeys(describe_remark(remark) for one in report.deliveries for remark in one.remarks):
        click.echo(f"Warning: {inert(warning)} Answers on this delivery will say so.", err=True)


def _database(files: tuple[Path, ...], address: str | None, table: str | None, query: str | None) -> str | None:
    """Its URL, if the rows come from one."""
    example = "As in `probant load --from URL --table NAME`."
    if any(re.match(r"[\w+]{2,}:/", str(path)) and not path.exists() for path in files):
        raise InputError("A URL is no file. That of a database follows --from.", example)  # It may hold a password.
    if (address, table, query) == (None, None, None):
        if not files:
            raise InputError("No file was given.", "Name at least one, or a database with --from.")
        return None
    if files:
        raise InputError("A load reads either files or a database.", "Run one load for each.")
    if bool(table) == bool(query):
        raise InputError("Give either --table or --query.", example)
    if not (address := os.environ.get("PROBANT_FROM") if address is None else address):
        raise InputError("Neither --from nor PROBANT_FROM names the database.", example)
    return address


def _tell(text: str) -> None:
    click.echo(inert(text), err=True)


def _load(workspace: Workspace, files: tuple[Path, ...], options: "LoadOptions", as_json: bool) -> "LoadReport":
    from probant.cli.questions import answer
    from probant.intake.load import load_files
    from probant.intake.questions import Unanswered

    # A pipe cannot be read a second time.
    can_ask = sys.stdin.isatty() and sys.stderr.isatty() and not as_json and all(map(Path.is_file, files))
    answers: list[str] = []
    while True:
        try:
            report = load_files(workspace, files, options, user=local_user(), progress=_tell)
        except Unanswered as stop:
            if as_json:
                print_json({"files": [], "questions": [one.as_json() for one in stop.questions]})
            if not can_ask:
                raise
            options, words = answer(stop.questions, options)
            answers += words
        else:
            if answers:
                click.echo(f"\nYour answers, as options: {inert(shlex.join(answers))}\n", err=True)
            return report


def _options(given: dict[str, Any]) -> "LoadOptions":
    from probant.intake.code_files import read_codes
    from probant.intake.options import LoadOptions, with_flags

    codes = [pair for text in given.pop("codes") for pair in read_codes(text)]
    pairs = {"--column": given.pop("columns"), "--set": given.pop("constants"), "--map": codes}
    for flag in ("--column", "--set"):
        names = [text.partition("=")[0].strip().lower() for text in set(pairs[flag])]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"{flag} gives {twice} twice.", "Keep one of them.")
    given["control_total"] = _amount(given["control_total"], given["decimal"])
    words = [word for flag, texts in pairs.items() for text in texts for word in (flag, text)]
    return LoadOptions.checked(**with_flags({name: one for name, one in given.items() if one is not None}, words))


def _amount(text: str | None, decimal: Any) -> Decimal | None:
    from probant.intake.layout.values import typed_amount

    return None if text is None else typed_amount(text, decimal)
