"""From a correction or a policy edit to the new answer, in a running server, against a cold build."""

import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.books import PROBANT
from benchmarks.meter import Cost, median, note, run, summed_up
from benchmarks.server import Server, serving

from probant.book.build.background import latest_job
from probant.store.workspace import Workspace
from probant_generator import Generated
from probant_generator.files import FIRST_LINE

_ROUNDS = 3
_SIGNED = {"author": "benchmark", "reason": "Benchmark"}
_PLAN = {"intent": "limit_breaches"}


def edits(files: Generated, home: Path) -> Cost:
    """The slower of the two. A cold build is `build --full`, which runs dbt."""
    loans = files.exposures[files.dates[-1], "loans"].name

    def correct(server: Server, turn: int) -> None:
        decision = {"action": "exclude", "row": f"{loans}:{FIRST_LINE + 2 + turn}", "reason": _SIGNED["reason"]}
        server.call("/api/corrections", {"decisions": [decision], "author": _SIGNED["author"]})
        server.call("/data/build", {})

    def edit_policy(server: Server, turn: int) -> None:
        server.call(
            "/api/policy/edits", {"settings": [{"key": ["limits", "tier1"], "value": f"42{turn}_000_000"}], **_SIGNED}
        )

    def until_answered(server: Server, change: Callable[[Server, int], None], turn: int) -> Cost:
        before, started, cpu = server.answer(_PLAN)["release"], time.perf_counter(), server.cpu()
        change(server, turn)
        while (job := latest_job(Workspace(home))) and job.is_under_way:
            time.sleep(0.05)
        if server.answer(_PLAN)["release"] == before:
            raise SystemExit(f"No new release was built: {job}")
        wall = time.perf_counter() - started
        while server.has_children():  # The build's CPU time is the server's once its process has ended.
            time.sleep(0.05)
        return Cost(wall, server.cpu() - cpu)

    costs: dict[str, list[Cost]] = {"a correction": [], "a policy edit": []}
    colds = []
    with serving(home) as server:
        for turn in range(_ROUNDS):
            colds.append(run(PROBANT, "--home", home, "build", "--full")[0])
            for some, change in zip(costs.values(), (correct, edit_policy), strict=True):
                some.append(until_answered(server, change, turn))
    note("a cold build", median(colds))
    for title, some in costs.items():
        note(title, median(some), median(colds))
    return summed_up(max, map(median, costs.values())).over(median(colds))
