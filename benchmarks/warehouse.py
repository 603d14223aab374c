"""Loading a typed table from a database, against loading the same rows as CSV in the same run.

The ratio is of Probant's CPU time, a database server's own aside. It exits 1 past the target.
"""

import argparse
import csv
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

PROBANT = str(Path(sys.executable).with_name("probant"))
TARGET = 2
COLUMNS = {
    "exposure_id": "bigint",
    "counterparty": "text",
    "amount": "numeric(18, 2)",
    "currency": "text",
    "as_of": "date",
    "product": "text",
    "country": "text",
    "rating": "text",
    "pd": "numeric(9, 6)",
    "maturity_date": "date",
}
TABLE = "probant_benchmark"
CREATE = f"create table {TABLE} ({', '.join(f'{name} {kind}' for name, kind in COLUMNS.items())})"


def rows_of(count: int) -> Iterator[tuple[object, ...]]:
    draw, day = random.Random(1), date(2026, 3, 31)
    for number in range(count):
        amount, pd = f"{draw.randrange(10**8) / 100:.2f}", f"{draw.randrange(1000, 90_000) / 10**6:.6f}"
        codes = draw.choice(["loan", "bond"]), draw.choice(["FR", "DE", "IT"]), draw.choice(["A", "BBB", "BB"])
        ends = day + timedelta(draw.randrange(3650))
        yield number, f"Client {draw.randrange(50_000)} SA", amount, "EUR", str(day), *codes, pd, str(ends)


def cost(*arguments: object) -> tuple[float, float]:
    """Seconds of CPU, and peak megabytes."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        process = subprocess.Popen([PROBANT, "--home", home, *map(str, arguments)], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read().decode()[-800:])
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def from_sqlite(file: Path, count: int) -> tuple[float, float]:
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(CREATE)
        database.executemany(f"insert into {TABLE} values ({', '.join('?' * len(COLUMNS))})", rows_of(count))
    return cost("load", "--from", f"sqlite:///{file}", "--table", TABLE)


def from_postgres(url: str, file: Path) -> tuple[float, float]:
    import psycopg

    with psycopg.connect(url, autocommit=True) as database:
        database.execute(CREATE)
        try:
            with database.cursor().copy(f"copy {TABLE} from stdin (format csv, header)") as copy, file.open() as lines:
                while text := lines.read(2**20):
                    copy.write(text)
            return cost("load", "--from", url, "--table", TABLE)
        finally:
            database.execute(f"drop table {TABLE}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--postgres", metavar="URL", default=os.environ.get("PROBANT_TEST_POSTGRES"))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with (file := Path(folder, "rows.csv")).open("w", newline="") as out:
            csv.writer(out).writerow(COLUMNS)
            csv.writer(out).writerows(rows_of(given.rows))
        costs = {"CSV": cost("load", file), "SQLite": from_sqlite(Path(folder, "rows.sqlite"), given.rows)}
        if given.postgres:
            costs["PostgreSQL"] = from_postgres(given.postgres, file)
    for name, (seconds, peak) in costs.items():
        print(f"{name:<12}{seconds:6.1f} s of CPU  {seconds / costs['CSV'][0]:5.2f} x CSV  {peak:6.0f} MB")
    sys.exit(any(seconds > TARGET * costs["CSV"][0] for seconds, _ in costs.values()))


if __name__ == "__main__":
    main()
