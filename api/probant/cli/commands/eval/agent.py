"""`probant eval agent`: measure how well a model uses an MCP server."""

from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from probant.cli.options import with_workspace
from probant.cli.printing import say
from probant.model.errors import CheckFailedError, InputError
from probant.store.workspace import Workspace

if TYPE_CHECKING:
    from probant_eval.agent.connection import Endpoint
    from probant_eval.agent.results import Results
    from probant_eval.agent.run import Run
    from probant_eval.agent.tasks import Suite, Task

_FOLDER = click.Path(file_okay=False, path_type=Path)
_SECONDS = click.FloatRange(0, 3600, min_open=True)
_LAST_RUN = "last"


@click.command("agent")
@click.option("--tasks", type=click.Path(exists=True, path_type=Path), help="A TOML file of tasks, or a folder.")
@click.option("--only", multiple=True, metavar="TEXT", help="Keep the tasks whose name or dimension holds this.")
@click.option("--endpoint", metavar="URL|COMMAND", help="Any MCP server.  [default: start one on the demo's book]")
@click.option("--token", envvar="PROBANT_MCP_TOKEN", help="For --endpoint.  [default: $PROBANT_MCP_TOKEN]")
@click.option("--book", type=_FOLDER, help="The generated folder that --endpoint loaded.  [default: the demo's book]")
@click.option("--model", metavar="VENDOR/MODEL", help="Or a provider of the policy.  [default: its first]")
@click.option("--base-url", metavar="URL", help="A server that needs no key, where --model is the model's name.")
@click.option("--repeat", type=click.IntRange(1), default=1, show_default=True, help="Attempts at each task.")
@click.option("--max-turns", type=click.IntRange(1), default=10, show_default=True, help="Replies in an attempt.")
@click.option("--timeout", type=_SECONDS, default=120, show_default=True, help="Seconds for a reply or a tool call.")
@click.option("--out", type=_FOLDER, help="Where results.json goes.  [default: eval/results, else ./eval-results]")
@click.option("--compare", is_flag=False, flag_value=_LAST_RUN, metavar="[RESULTS]", help="Show changes since a run.")
@click.option("--dry-run", is_flag=True, help="Call no model: prove each task solvable and its verifier strict.")
@with_workspace
def command(
    workspace: Workspace,
    tasks: Path | None,
    only: tuple[str, ...],
    endpoint: str | None,
    token: str | None,
    book: Path | None,
    model: str | None,
    base_url: str | None,
    repeat: int,
    max_turns: int,
    timeout: float,
    out: Path | None,
    compare: str | None,
    dry_run: bool,
) -> None:
    """Let a model solve tasks with the tools of an MCP server, and verify its answers.

    \b
    Examples:
      probant eval agent --dry-run
      probant eval agent --model ollama/qwen3 --repeat 3 --compare
      probant eval agent --tasks mine.toml --endpoint http://127.0.0.1:9000/mcp
    """
    if not find_spec("jmespath"):
        raise InputError("The agent eval is not installed.", "Install Probant with its `agent-eval` extra.")
    from probant.assistant.providers.models import Models
    from probant.book.release.registry import current_id
    from probant.book.release.release import Release
    from probant.store.database import Store
    from probant.workflows.demo import keep_state_local
    from probant_eval.agent import results, stage
    from probant_eval.agent.model import settings_for
    from probant_eval.agent.run import Run
    from probant_eval.dataset import RESULTS

    if dry_run and compare:
        raise InputError("A dry run has no results to compare.", "Leave out --compare or --dry-run.")
    suite, out = _suite(tasks, only), out or RESULTS
    settings = None if dry_run else settings_for(workspace.policy().llm, model, base_url, timeout)
    if endpoint and settings and settings.hides_by_default(settings.providers[0]):
        raise InputError(
            "An agent's transcript holds names, and this provider is not on this machine.",
            'Set `hide = ["names", "amounts"]` under [llm] to mask those of the book, or `hide = []`.',
        )
    earlier = results.read_results(out if compare == _LAST_RUN else Path(compare)) if compare else None
    keep_state_local()
    with ExitStack() as stack:
        chosen, server = _prepare(stack, suite, book, endpoint, token, timeout)
        if settings is None:
            _dry_run(chosen, server)
            return
        # Only the workspace's own release knows the names that its policy hides. The demo's are invented.
        has_names = endpoint and current_id(workspace) and "names" in settings.hidden_from(settings.providers[0])
        names = Release.open(workspace).contents.directory if has_names else None
        unmasked = [one.model_copy(update={"hide": []}) for one in settings.providers]
        terms = settings if endpoint else settings.model_copy(update={"providers": unmasked})
        store = stack.enter_context(closing(Store(Workspace(stage.scratch_folder(stack)))))
        _measure(Run(chosen, server, lambda: Models(terms, store, names), repeat, max_turns), out, earlier)


def _suite(path: Path | None, only: tuple[str, ...]) -> "Suite":
    from probant_eval.agent.tasks import TASKS, read_suite

    suite = read_suite(path or TASKS)
    picked = {text: [task for task in suite.tasks if text in task.name or text in task.dimension] for text in only}
    if unknown := [text for text, tasks in picked.items() if not tasks]:
        raise InputError(f"No task matches {unknown[0]!r}.", f"Give a part of a name, such as {suite.tasks[0].name}.")
    return suite._replace(tasks=[one for one in suite.tasks if not only or any(one in picked[text] for text in only)])


def _prepare(
    stack: ExitStack, suite: "Suite", book: Path | None, address: str | None, token: str | None, timeout: float
) -> tuple[list["Task"], "Endpoint"]:
    from probant.cli.progress import showing_progress
    from probant_eval.agent import stage
    from probant_eval.agent.connection import Endpoint
    from probant_eval.dataset import open_book

    if book and not address:
        raise InputError("--book says what --endpoint holds.", "Give it with --endpoint.")
    tasks = stage.true_tasks(suite, open_book(book) if book else None, stack)
    if address:
        return tasks, Endpoint(address, token, timeout)
    with showing_progress() as progress:
        return tasks, Endpoint(stage.own_server(suite, stack, progress), None, timeout)


def _dry_run(tasks: list["Task"], endpoint: "Endpoint") -> None:
    import asyncio

    from probant_eval.agent.dry_run import faults_of
    from probant_eval.agent.run import tools_at

    say(f"{endpoint} offers {', '.join(tool.name for tool in tools_at(endpoint))}")
    failed = 0
    for task in tasks:
        faults = asyncio.run(faults_of(task, endpoint))
        say(f"FAIL  {task.name}: {'; '.join(faults)}" if faults else f"ok    {task.name}")
        failed += bool(faults)
    if failed:
        raise CheckFailedError(f"{failed} of {len(tasks)} tasks failed the dry run.", "They are listed above.")
    say(
        f"Tasks checked: {len(tasks)}. Each is solvable, and its verifier turns down wrong answers. No token was spent."
    )


def _measure(run: "Run", out: Path, earlier: "Results | None") -> None:
    from probant_eval.agent import report
    from probant_eval.agent.results import FILE_NAME
    from probant_eval.agent.run import tools_at

    results = run.begin(tools_at(run.endpoint))
    click.echo(f"Saving to {out / FILE_NAME} after each attempt, of {results.planned}", err=True)
    for attempt in run.attempts(results, out):
        say(report.line_of(attempt))
    for line in ["", *report.describe(results), *(["", *report.compare(earlier, results)] if earlier else [])]:
        say(line)
    if faults := sum(attempt.is_fault for attempt in results.attempts):
        cause = f"{faults} of {results.planned} attempts ended in a fault of the provider or the connection."
        raise CheckFailedError(cause, f"They count as failures, and {out / FILE_NAME} holds every attempt.")
