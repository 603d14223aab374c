"""`probant eval assessments`."""

import tempfile
from contextlib import closing
from pathlib import Path

import click

from probant.cli.options import with_workspace
from probant.cli.printing import print_table, say
from probant.model.errors import CheckFailedError
from probant.store.workspace import Workspace


@click.command("assessments")
@click.option("--held-out", "cases", flag_value="held_out", help="Measure the contracts from which nothing is learned.")
@click.option("--misses", is_flag=True, help="List the verdicts that differ from their labels.")
@with_workspace
def command(workspace: Workspace, cases: str | None, misses: bool) -> None:
    """Score labelled documents with this workspace's models.

    Exit 1 under 85 % in range, on an essential criterion that is wrongly met, or on an unfaithful note.

    \b
    probant eval assessments --misses
    """
    from probant.assistant.embeddings import embedder_for
    from probant.store.database import Store
    from probant.workflows.demo import keep_state_local
    from probant_eval.assessments import TARGET, cases_of, measure, shares

    keep_state_local()
    embedder, settings = embedder_for(workspace), workspace.policy().llm
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Workspace(Path(scratch)))) as store:
        results = [measure(case, embedder, store, settings) for case in cases_of(cases or "tuning")]
    measured = shares(results)
    say(f"Embedder: {embedder.name}. Language models: {', '.join(one.name for one in settings.providers) or 'none'}.")
    print_table(("Measure", "Count", "Of"), [(name, *pair) for name, pair in measured.items() if pair[1]], right={1, 2})
    for one in results:
        faults = [*(one.wrong_verdicts if misses else []), *(one.note_faults or []), *(one.judge_faults or [])]
        if faults:
            say(f"{one.case} scores {one.score}–{one.score_high}, for {one.range}: {'; '.join(faults)}")
    if measured["in range"][0] < TARGET * len(results):
        raise CheckFailedError(f"Under {TARGET:.0%} of the scores are in range.", "--misses shows where.")
    if any(one.false_essential for one in results):
        raise CheckFailedError("An essential criterion is taken as met, and is not.", "--misses shows where.")
    if any(one.note_faults for one in results):
        raise CheckFailedError("A note holds what neither text does.", "It is listed above.")
