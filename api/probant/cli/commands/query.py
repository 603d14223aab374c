"""`probant query`."""

import json
import sys
from decimal import Decimal
from pathlib import Path

import click
from pydantic import ValidationError

from probant.cli.answers import print_answer
from probant.cli.commands.ask import REFUSED
from probant.cli.options import local_user, release_option, with_workspace
from probant.cli.output import format_of, write_figures
from probant.cli.printing import print_json
from probant.model.analysis import place_of
from probant.model.decoding import decode
from probant.model.errors import InputError
from probant.model.plan import Language, Plan
from probant.service import Service
from probant.store.workspace import Workspace


@click.command()
@click.argument("given", metavar="PLAN")
@click.option("--json", "as_json", is_flag=True, help="Print the answer object.")
@click.option("--language", type=click.Choice(["en", "fr"]), default="en", show_default=True, help="Of the answer.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Also write every line, as .csv or .xlsx.")
@release_option
@with_workspace
def command(
    workspace: Workspace, given: str, as_json: bool, language: Language, out: Path | None, release: str | None
) -> None:
    """Answer a plan: JSON, a file that holds it, or - for standard input. A refusal exits with 3.

    A plan with `measures` needs no `intent`. `probant catalog` lists what it may name.

    \b
        probant query '{"measures": [{"sum": "exposure"}], "by": ["country"]}'
        probant query plan.json --out lines.xlsx
    """
    format_of(out, None, ("csv", "xlsx"))
    service = Service(workspace)
    answer = service.query(_plan(given), user=local_user(), language=language, release=release)
    if as_json:
        print_json(answer.as_json())
    else:
        print_answer(answer)
    if answer.refusal:
        sys.exit(REFUSED)
    if out:
        write_figures(service, answer, out, None)


def _plan(given: str) -> Plan:
    is_inline = given.lstrip().startswith(("{", "["))
    text = given if is_inline else decode(sys.stdin.buffer.read() if given == "-" else Path(given).read_bytes())
    try:
        content = json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, ValueError) else "it is too deep"
        raise InputError(f"The plan cannot be read as JSON: {cause}.", "`probant query --help` shows one.") from None
    if isinstance(content, dict) and "measures" in content:
        content = {"intent": "analysis", **content}
    try:
        return Plan.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, (place_of(fault["loc"]), fault["msg"].removeprefix("Value error, "))))
        raise InputError(f"The plan is malformed. {cause}.", "docs/api.md describes each key.") from None
