"""Where the dbt project is, and what it holds."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package once installed; at the root of a checkout.
DBT_PROJECT = _PACKAGE / "dbt_project" if (_PACKAGE / "dbt_project").is_dir() else _PACKAGE.parents[1] / "dbt_project"


def package_files(project: Path = DBT_PROJECT) -> dict[str, Path]:
    """What dbt reads of the project, by its path there."""
    folders = (path for name in ("models", "macros", "seeds", "data_tests") for path in (project / name).rglob("*.*"))
    return {path.relative_to(project).as_posix(): path for path in sorted([*project.glob("[!.]*.yml"), *folders])}


def variables_read_by(texts: Iterable[str]) -> list[tuple[str, str | None]]:
    """The environment variables that a project's files name, with their values."""
    names = {name for text in texts for name in re.findall(r"env_var\(\W*(\w+)", text)}
    return [(name, os.environ.get(name)) for name in sorted(names)]


def digest_of_files(files: Mapping[str, Path]) -> str:
    hashes = [(name, hashlib.sha256(files[name].read_bytes()).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()[:20]
