"""What runs in dbt's process. It parses while the sources are prepared: a line says when, with any further options."""

import gc
import sys
from typing import Any

_TAG = "probant_runs_now"


def main(part: str, *options: str) -> str | int:
    gc.disable()
    from dbt.cli.main import dbtRunner

    done = dbtRunner().invoke(["parse", *options])
    graph: Any = done.result
    gc.freeze()
    gc.enable()
    if done.success and part == "docs":
        done = dbtRunner(graph).invoke(["docs", "generate", "--static", "--no-compile", *options])
    elif done.success and (line := sys.stdin.readline()):
        # Our unit tests check the models' code, which a user's data cannot change.
        selection = _select(graph, part) if part else ["--exclude-resource-type", "unit_test"]
        done = dbtRunner(graph).invoke(["build", "--fail-fast", *selection, *options, *line.split()])
    return 0 if done.success else str(done.exception or "")


def _select(graph: Any, part: str) -> list[str]:
    """Each node of the bank's falls in one part: "rules", which runs with our models, or "own", on their results."""
    rules = {key for key, node in graph.nodes.items() if node.config.materialized == "rule"}
    early = rules | {"model.probant.rows_to_check"}
    for key, node in (graph.nodes | graph.unit_tests).items():
        if node.resource_type == "seed":
            is_due = True
        elif node.package_name != "probant":
            is_due = (key in rules or not early.isdisjoint(node.depends_on.nodes)) == (part == "rules")
        elif part == "rules":
            is_due = key not in graph.unit_tests
        else:
            is_view = node.resource_type == "model" and node.config.materialized == "view"
            is_due = is_view and node.access == "public" and key not in early
        if is_due and key in graph.unit_tests:
            node.config.tags = [*node.tags, _TAG]
        elif is_due:
            node.tags.append(_TAG)
    return ["--select", f"tag:{_TAG}", "--indirect-selection", "empty"]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
