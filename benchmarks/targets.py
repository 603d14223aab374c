"""Each target of docs/performance.md, as a ratio within one run. The table goes to stdout, and its parts to stderr."""

import argparse
import os
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.answers import analyses, pages, plain_intents
from benchmarks.books import floor_of, generated, load_and_build
from benchmarks.edits import edits
from benchmarks.meter import Cost, summed_up
from benchmarks.server import serving

from probant.workflows.demo import keep_state_local

_SMALL, _EDITED = 10_000, 100_000


def measure(rows: int, books: Path, scratch: Path) -> Iterator[tuple[str, float, Cost | float]]:
    """Each title, its target and its figure."""
    files, large, small, edited = generated(books, rows, 2), scratch / "large", scratch / "small", scratch / "edited"
    load_and_build(generated(books, _SMALL, 2), small)  # First, so that dbt has parsed the project once.
    before, built, after = floor_of(files), load_and_build(files, large), floor_of(files)
    floor = summed_up(statistics.fmean, (before, after))
    yield "load and build / the floor", 3, summed_up(sum, (built.load, built.build)).over(floor)
    yield "their peak memory, GB", 2, built.peak
    with serving(large) as server:
        with serving(small) as other:
            plain = plain_intents(server, other)
        ratios, by_hand = analyses(server, large, scratch)
        yield "the slowest new analysis / SQL by hand", 3, summed_up(max, ratios)
        yield f"p95 of the plain intents / that at {_SMALL:,} rows", 3, plain
        yield "the slowest part of a page / median SQL by hand", 3, pages(server, by_hand)
        yield "the server's peak memory, GB", 2, server.peak()
    load_and_build(files := generated(books, _EDITED, 1), edited)
    yield f"an edit to its answer / a cold build, at {_EDITED:,} rows", 1 / 3, edits(files, edited)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=10_000_000, help="Over two month-ends.")
    parser.add_argument("--books", type=Path, default=Path(".probant-bench"), help="Where generated books are kept.")
    given = parser.parse_args()
    keep_state_local()
    os.environ.pop("PROBANT_COMPILED_SQL", None)  # A first build must run dbt.
    lines = [f"| {given.rows:,} rows | target | measured | in CPU time | |", "|---|---|---|---|---|"]
    with tempfile.TemporaryDirectory(prefix="probant-bench-") as scratch:
        for title, target, figure in measure(given.rows, given.books.resolve(), Path(scratch)):
            wall, cpu = (figure.wall, f"{figure.cpu:.2f}") if isinstance(figure, Cost) else (figure, "")
            lines.append(f"| {title} | {target:.2g} | {wall:.2f} | {cpu} | {'met' if wall <= target else 'missed'} |")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
