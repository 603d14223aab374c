"""`probant correct`."""

import click

from probant.cli.commands.correct import every_date, ledger, rows


@click.group(commands=[*rows.COMMANDS, *every_date.COMMANDS, *ledger.COMMANDS])
def command() -> None:
    """Put the book right, on the record. Raw data never changes, and each correction can be withdrawn.

    ROW is an id from `probant review`, or FILE:LINE. Corrections take effect at the next build.

    \b
        probant correct set march.csv:42 amount 1250000 --reason "Per the loan agreement"
        probant correct confirm "Delta Marnie" "Delta Marine" --reason "A typo"
    """
