"""The share of a median answer that goes on reading its question, over the blind batches. On Linux.

    python -m benchmarks.reading --home .probant-demo

It works on a copy of the workspace. A plan is asked once, since a second answer would be remembered.
"""

import json
import shutil
import tempfile
from functools import partial
from pathlib import Path

import click
from benchmarks.meter import Cost, median, note, timed
from benchmarks.server import serving

from probant.book.release.release import Release
from probant.language.questions import read_question
from probant.store.workspace import Workspace
from probant.workflows.demo import keep_state_local

_BATCHES = Path(__file__).parents[1] / "eval/cases/credit/batches"
_MOST = 1 / 3


@click.command(help=__doc__)
@click.option("--home", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(home: Path) -> None:
    keep_state_local()
    lines = [line for batch in sorted(_BATCHES.glob("*.jsonl")) for line in batch.read_text("utf-8").splitlines()]
    questions = [case["q"] for case in map(json.loads, lines) if "after" not in case]
    readings: list[Cost] = []
    answers: list[Cost] = []
    plans: set[str] = set()
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(copy := shutil.copytree(home, Path(folder, "home"))) as server,
    ):
        contents = Release.open(Workspace(copy)).contents

        def note_plan(question: str) -> None:
            if plan := read_question(question, contents).plan:
                plans.add(repr(plan))

        for question in questions:
            reading = timed(partial(note_plan, question))
            if len(plans) > len(answers):
                readings.append(reading)
                answers.append(timed(partial(server.call, "/api/ask", {"question": question}), server.cpu))
    note(f"the median of {len(answers)} answers", median(answers))
    note("the median reading", median(readings), median(answers))
    if median(readings).over(median(answers)).cpu > _MOST:
        raise click.ClickException("Reading may take a third of an answer.")


if __name__ == "__main__":
    main()
