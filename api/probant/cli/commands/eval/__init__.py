"""`probant eval`: replay your cases on your book, or reference questions against the generator's truth."""

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

import click
from click.core import ParameterSource

from probant.cli.commands.eval import agent, assessments, own, search
from probant.cli.options import with_workspace
from probant.cli.printing import say
from probant.model.errors import CheckFailedError, InputError
from probant.model.policy.llm import Llm
from probant.store.files import write_atomically
from probant.store.workspace import Workspace
from probant_generator import Generated, generate

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_LAST_RUN = "last"


@click.group(invoke_without_command=True)
@click.option("--endpoint", metavar="URL", help="A server that holds a generated book.  [default: start one]")
@click.option("--token", envvar="PROBANT_TOKEN", help="For --endpoint.  [default: $PROBANT_TOKEN]")
@click.option("--book", type=_FOLDER, help="The generated folder that --endpoint loaded.  [default: the demo's book]")
@click.option("--rows", type=click.IntRange(1), help="The size of the book.  [default: the demo's]")
@click.option("--seed", type=int, help="Its seed.  [default: the demo's]")
@click.option(
    "--cases",
    type=click.Path(exists=True, path_type=Path),
    help="JSON Lines for the workspace's book. Or TOML, or a folder of it, for the synthetic one.",
)
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write the results there, for CI.")
@click.option("--plans", is_flag=True, help="Send each case's plan and not its words.")
@click.option("--models", is_flag=True, help="Give the server that is started the workspace's [llm] providers.")
@click.option("--runs", type=click.IntRange(1, 100), default=1, help="Ask everything this many times, as models vary.")
@click.option("--out", type=_FOLDER, help="The folder of logs.  [default: eval/results, else ./eval-results]")
@click.option("--compare", is_flag=False, flag_value=_LAST_RUN, metavar="[LOG]", help="Show changes since a run.")
@with_workspace
def command(
    workspace: Workspace,
    endpoint: str | None,
    token: str | None,
    book: Path | None,
    rows: int | None,
    seed: int | None,
    cases: Path | None,
    junit: Path | None,
    plans: bool,
    models: bool,
    runs: int,
    out: Path | None,
    compare: str | None,
) -> None:
    """Replay your cases on your book, or reference questions on a synthetic one. Exit 1 on a miss.

    \b
    Examples:
      probant eval --cases cases.jsonl --junit eval.xml
      probant eval --compare
      probant eval --endpoint http://127.0.0.1:8000    # where `probant demo` serves
    """
    if click.get_current_context().invoked_subcommand:
        return
    from probant_eval.own.cases import is_own

    if cases and is_own(cases):
        _refuse_synthetic_options(cases)
        own.evaluate(workspace, cases, junit)
        return
    from probant_eval import dataset, report
    from probant_eval.junit import write_junit
    from probant_eval.log import read_log
    from probant_eval.solver import Client
    from probant_eval.task import evaluate

    if book and (not endpoint or rows or seed is not None):
        raise InputError("--book says what --endpoint holds.", "Give it with --endpoint, and without --rows or --seed.")
    llm = workspace.policy().llm if models else None
    if llm and (endpoint or not llm.providers):
        raise InputError("--models needs a provider in the policy, and no --endpoint.", "docs/models.md shows one.")
    samples = dataset.read_samples(cases or dataset.CASES)
    out = out or dataset.RESULTS
    earlier = read_log(_earlier_log(compare, out)) if compare else None
    with ExitStack() as stack:
        generated, address = _stage(stack, endpoint, book, rows, seed, llm)
        client = Client(address, token if endpoint else None, is_local=not endpoint)
        click.echo(f"Asking {address}", err=True)
        log = evaluate(samples, generated, stack.enter_context(closing(client)), "plans" if plans else "words", runs)
    _print(report.describe(log))
    if earlier:
        _print(["", *report.compare(earlier, log)])
    click.echo(f"\nLog: {log.save(out / log.file_name)}")
    if junit:
        write_junit(junit, report.outcomes(log))
    if workspace.home.is_dir():
        log.save(workspace.latest_eval_file)
    if log.has_failed:
        hint = " If nearly all are, the server holds another seed: pass --book." if endpoint else ""
        raise CheckFailedError("The eval failed.", f"The answers at fault are listed above.{hint}")


command.add_command(agent.command)
command.add_command(own.collect)
command.add_command(search.command)
command.add_command(assessments.command)


@command.command("compare")
@click.argument("old", type=_FILE)
@click.argument("new", type=_FILE)
def compare_logs(old: Path, new: Path) -> None:
    """Show what changed between the logs of two runs."""
    from probant_eval import report
    from probant_eval.log import read_log

    _print(report.compare(read_log(old), read_log(new)))


def _refuse_synthetic_options(cases: Path) -> None:
    context = click.get_current_context()
    for name in context.params:
        if name not in ("cases", "junit") and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise InputError(f"--{name} is for the synthetic book, and {cases} for the workspace's.", "Leave it out.")


def _stage(
    stack: ExitStack, endpoint: str | None, book: Path | None, rows: int | None, seed: int | None, llm: Llm | None
) -> tuple[Generated, str]:
    """The truth, and the address of a server that holds its book."""
    from probant.cli.progress import showing_progress
    from probant.workflows.demo import DEMO_ROWS, DEMO_SEED, keep_state_local, prepare_demo
    from probant_eval.dataset import open_book
    from probant_eval.server import serving

    if endpoint and book:
        return open_book(book), endpoint
    rows, seed = rows or DEMO_ROWS, DEMO_SEED if seed is None else seed
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="probant-eval-")))
    if endpoint:
        return generate(scratch, rows=rows, seed=seed), endpoint
    keep_state_local()
    workspace = Workspace.locate(scratch)
    with showing_progress() as progress:
        generated = prepare_demo(workspace, rows=rows, seed=seed, progress=progress)
    if llm:
        write_atomically(workspace.policy_file, workspace.policy_file.read_text("utf-8") + llm.as_toml())
    return generated, stack.enter_context(serving(workspace))


def _earlier_log(name: str, folder: Path) -> Path:
    from probant_eval.log import latest_log

    path = latest_log(folder) if name == _LAST_RUN else Path(name)
    if path is None:
        raise InputError(f"{folder} holds no earlier run.", "Run once without --compare, or name a log.")
    return path


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)
