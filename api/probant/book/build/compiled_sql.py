"""The SQL that dbt ran, kept to be run again without it. Most of a small build goes to starting dbt and compiling.

What dbt sends depends on the project, the environment, and what its queries answer. The first two name the file. It
holds a hash of each answer, and a rerun stops at the first that differs, as a failing test's does. dbt then runs.
"""

import gzip
import hashlib
import json
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb

from probant.book.project import DBT_PROJECT, digest_of_files, package_files, variables_read_by

COMPILED = "compiled.json.gz"
_NODE = re.compile(r'"node_id": "\w+\.\w+\.(\w+)')


def place_in(cache: Path, *facts: object) -> Path | None:
    """`facts` tell apart the runs that would not get the same answers. None if dbt is configured from outside."""
    if any(name.startswith("DBT_") for name in os.environ):
        return None
    files = package_files()
    variables = variables_read_by(path.read_text("utf-8") for path in files.values())
    versions = [version(name) for name in ("dbt-core", "dbt-common", "dbt-adapters", "dbt-duckdb", "duckdb")]
    key = repr((DBT_PROJECT, digest_of_files(files), variables, versions, facts))
    folder = Path(os.environ.get("PROBANT_COMPILED_SQL") or cache / "compiled-sql").resolve()
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.gz"


def digest_of_answer(description: list[Any], rows: list[Any]) -> str:
    return hashlib.sha256(repr(([column[0] for column in description], rows)).encode()).hexdigest()[:16]


def save(path: Path, settings: dict[str, Any], statements: list[list[Any]]) -> None:
    """Each statement is its SQL, its parameters, and the digest of its answer if it is a question."""
    path.write_bytes(gzip.compress(json.dumps([settings, statements]).encode(), compresslevel=1))


def _rerun(path: Path) -> bool:
    """Whether every answer was as recorded. It runs in the build's folder, and tells its progress as dbt does."""
    settings, statements = json.loads(gzip.decompress(path.read_bytes()))
    names = [found[1] if (found := _NODE.search(sql)) else None for sql, *_ in statements]
    waiting = dict.fromkeys(filter(None, names))
    count = len(waiting)
    with duckdb.connect(config=settings) as connection:
        connection.execute("set enable_progress_bar = false")
        for name, (sql, parameters, answer) in zip(names, statements, strict=True):
            if name in waiting:
                del waiting[name]
                print(f"{count - len(waiting)} of {count} START {name} .", flush=True)
            connection.execute(sql, parameters)
            if answer and digest_of_answer(connection.description, connection.fetchall()) != answer:
                return False
    print("Done, with the SQL that dbt compiled earlier. `probant build --full` runs dbt itself.")
    return True


if __name__ == "__main__":
    sys.exit(0 if _rerun(Path(sys.argv[1])) else 1)
