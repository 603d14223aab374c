"""The SQL that dbt ran, kept to be run again without it. Most of a small build goes to starting dbt and compiling.

What dbt sends depends on the project, the environment, and what its queries answer. The first two name the file. It
holds a hash of each answer, and a rerun stops at the first that differs, as a failing test's does. dbt then runs.
"""

import hashlib
import os
from importlib.metadata import version
from pathlib import Path

from probant.book.project import DBT_PROJECT, digest_of_files, package_files, variables_read_by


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
