"""The generator's dirty credit book: written once, then loaded and built against a bare load of the same files."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.meter import Cost, note, run, summed_up

from probant_generator import Generated, generate
from probant_generator.files import LAYOUTS

PROBANT = str(Path(sys.executable).with_name("probant"))
_MOST_COUNTERPARTIES = 50_000
_FLOOR = """
import duckdb, sys
database = duckdb.connect(sys.argv[1])
for number, file in enumerate(sys.argv[2:]):  # Each is its separator, then its path.
    database.execute(
        f"create table book_{number} as from read_csv(?, all_varchar = true, skip = 3, header = true, "
        "delim = ?, quote = '\\"', null_padding = true, strict_mode = false, ignore_errors = true)",
        [file[1:], file[0]],
    )
"""


class Built(NamedTuple):
    load: Cost
    build: Cost
    peak: float


def generated(books: Path, rows: int, months: int) -> Generated:
    """Generating takes longer than all that is measured, so the files are kept."""
    folder = books / f"{rows}-{months}"
    try:
        return Generated.open(folder)
    except (OSError, ValueError):
        print(f"Generating {rows:,} rows in {folder}", file=sys.stderr)
        names = min(_MOST_COUNTERPARTIES, rows // 10)
        return generate(folder, rows=rows, seed=1, months=months, counterparties=names, with_truth=False)


def floor_of(files: Generated) -> Cost:
    named = [f"{LAYOUTS[source].separator}{path}" for (_, source), path in files.exposures.items()]
    with tempfile.TemporaryDirectory() as scratch:
        cost, _ = run(sys.executable, "-c", _FLOOR, Path(scratch, "floor.duckdb"), *named)
    note("the floor", cost)
    return cost


def load_and_build(files: Generated, home: Path) -> Built:
    """The floor reads only the exposures, so the list and the rates are loaded outside the clock."""
    home.mkdir()
    shutil.copy(files.policy, home)
    probant = (PROBANT, "--home", home)
    run(*probant, "load", files.counterparties, "--kind", "counterparties")
    run(*probant, "load", files.rates, "--kind", "rates")
    loads = [
        run(*probant, "load", path, "--source", source, "--date", day)
        for (day, source), path in files.exposures.items()
    ]
    load, (build, peak) = summed_up(sum, (cost for cost, _ in loads)), run(*probant, "build")
    note(f"load {files.rows:,} rows", load)
    note(f"build them, in {peak:.2f} GB", build)
    return Built(load, build, max(peak, *(gigabytes for _, gigabytes in loads)))
