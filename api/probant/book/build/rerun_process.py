"""What runs in place of dbt: its recorded SQL. It runs in the build's folder, and tells its progress as dbt does."""

import sys
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb

from probant.book.build.recording import FILE, STEPS_AT_ONCE, Recording, Statement, digest_of_answer


def main() -> bool:
    """Whether every answer was as recorded. The marts whose folders are there already are not made again."""
    recording = Recording.read(Path(FILE))
    steps = recording.needed(made={folder.name for folder in Path("marts").iterdir()})
    order = TopologicalSorter({name: step.reads for name, step in steps.items()})
    order.prepare()
    with duckdb.connect(config=recording.settings) as connection, ThreadPoolExecutor(STEPS_AT_ONCE) as threads:
        if not _run(connection.cursor(), recording.opening):
            return False
        ready: set[str] = set()
        running: dict[Future[bool], str] = {}
        started = 0
        while order.is_active():
            ready.update(order.get_ready())
            for name in [name for name in steps if name in ready][: STEPS_AT_ONCE - len(running)]:
                ready.remove(name)
                print(f"{(started := started + 1)} of {len(steps)} START {name} .", flush=True)
                running[threads.submit(_run, connection.cursor(), steps[name].statements)] = name
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if not future.result():
                    return False
                order.done(running.pop(future))
    print("Done, with the SQL that dbt compiled earlier. `probant build --full` runs dbt itself.")
    return True


def _run(cursor: duckdb.DuckDBPyConnection, statements: list[Statement]) -> bool:
    with cursor:
        cursor.execute("set enable_progress_bar = false")
        for sql, parameters, answer in statements:
            cursor.execute(sql, parameters)
            if answer and digest_of_answer(cursor.description, cursor.fetchall()) != answer:
                return False
    return True


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
