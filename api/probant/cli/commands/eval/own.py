"""`probant eval --cases FILE.jsonl` and `probant eval collect`: the eval on the workspace's own book."""

from contextlib import closing
from pathlib import Path

import click

from probant.cli.options import with_workspace
from probant.cli.printing import say
from probant.model.errors import CheckFailedError, InputError
from probant.store.files import write_atomically
from probant.store.workspace import Workspace


def evaluate(workspace: Workspace, path: Path, junit: Path | None) -> None:
    from probant_eval.junit import Outcome, write_junit
    from probant_eval.own.cases import read_cases
    from probant_eval.own.judging import miss_of
    from probant_eval.own.rehearsal import Rehearsal

    if not (cases := read_cases(path)):
        raise InputError(f"{path} holds no case.", "Write some, or run `probant eval collect` on it.")
    rehearsal, outcomes = Rehearsal(workspace), []
    with closing(rehearsal.store):
        for line, case in cases.items():
            if miss := miss_of(case, rehearsal):
                say(f"MISS  {path}:{line}: {case.q}")
                for text in miss.split("\n"):
                    say(f"    {text}")
            outcomes.append(Outcome(path.stem, f"{line}: {case.q}", miss))
    if junit:
        write_junit(junit, outcomes)
    missed = sum(bool(one.failure) for one in outcomes)
    say(f"Passed on release {rehearsal.release().id}: {len(cases) - missed} of {len(cases)}.")
    if missed:
        raise CheckFailedError("The eval failed.", "The cases that missed are listed above.")


@click.command("collect")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--values", is_flag=True, help="Keep each answer's first figure too, and not only its plan.")
@with_workspace
def collect(workspace: Workspace, file: Path, values: bool) -> None:
    """Add to a file of cases the answers that were rated 4 or 5, and the plans that stewards gave.

    A question that the file has already is left as it is.

    \b
    probant eval collect cases.jsonl
    probant eval --cases cases.jsonl --junit eval.xml
    """
    from probant.store.database import Store
    from probant_eval.own.cases import read_cases, text_of
    from probant_eval.own.rated import rated_cases

    known = {case.conversation for case in read_cases(file).values()} if file.exists() else set()
    with closing(Store(workspace)) as store:
        new = [one.as_line() for one in rated_cases(store, with_values=values) if one.conversation not in known]
    if not new:
        say(f"No well-rated answer is missing from {file}. People rate answers on their page, or through the API.")
        return
    kept = [text_of(file).rstrip().replace("\r\n", "\n")] if known else []
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file.resolve(), "\n".join([*kept, *new, ""]))
    say(f"Cases added to {file}: {len(new)}. They name counterparties, so keep the file as private as the book.")
