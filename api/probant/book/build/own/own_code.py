"""The files of the bank's project, read once, so that what a build records is what it ran."""

import hashlib
import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from probant.book.project import package_files, variables_read_by
from probant.model.errors import InputError
from probant.store.workspace import Workspace

PACKAGE = Path("dbt_packages", "probant")
_PROJECT_FILE = "dbt_project.yml"
_NODES = re.compile(r"(models|tests)/.*\.(sql|py|ya?ml)")
_OUTSIDE_FILE = re.compile(r"""['"]((?:/|~/|[A-Za-z]:[/\\])\w[^'"\n]*\.\w+)['"]""")


@dataclass(frozen=True)
class OwnCode:
    folder: Path
    files: dict[str, bytes]

    @classmethod
    def read(cls, workspace: Workspace) -> "OwnCode | None":
        folder = workspace.own_project
        # A profile may hold passwords, and a build does not use it.
        names = sorted({path.relative_to(folder).as_posix() for path in own_files(folder)} - {"profiles.yml"})
        if _PROJECT_FILE in names:
            return cls(folder, {name: (folder / name).read_bytes() for name in names})
        if any(name.endswith(".sql") for name in names):
            raise InputError(f"{folder} has SQL files, but no {_PROJECT_FILE}.", "Run `probant dbt init`.")
        return None

    @classmethod
    def unzip(cls, archive: Path) -> "OwnCode":
        with zipfile.ZipFile(archive) as opened:
            return cls(archive, {name: opened.read(name) for name in opened.namelist()})

    @cached_property
    def digest(self) -> str:
        return _digest(self.files)

    @cached_property
    def rules_digest(self) -> str:
        """Of all that may bear on the rules, so that an edit to any other model cleans no row again. Empty if none."""
        rules = self._rules_in_force()
        tests = (content for name, content in self.files.items() if name.startswith("tests/"))
        if not rules and not any(b"rows_to_check" in test for test in tests):  # Such a test runs with the rules.
            return ""
        marks = re.compile("|".join(map(re.escape, ["rows_to_check", *rules])).encode())
        return _digest(
            {
                name: content
                for name, content in self.files.items()
                if not _NODES.fullmatch(name) or marks.search(name.encode() + content)
            }
        )

    @property
    def has_sources(self) -> bool:
        """They may change while the code does not."""
        return any(re.search(rb"\bsource\s*\(", content) for content in self.files.values())

    def lay_out(self, folder: Path) -> Path:
        """A copy that dbt can run, with the package of this Probant."""
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        copy_package(folder / PACKAGE)
        return folder

    def zip(self, archive: Path) -> None:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
            for name, content in self.files.items():
                opened.writestr(name, content)

    def _rules_in_force(self) -> list[str]:
        import yaml

        try:
            variables: Any = yaml.safe_load(self.files[_PROJECT_FILE]).get("vars") or {}
            scopes = (variables, variables.get("probant") or {})
            rules = [rule for scope in scopes for rule in (scope.get("probant_rules") or {}).items()]
        except (yaml.YAMLError, AttributeError):
            return [_PROJECT_FILE]  # So dbt reads it, and says what is wrong.
        return [str(name) for name, action in rules if action not in (False, "off")]


def own_files(folder: Path) -> Iterator[Path]:
    """All but what is hidden, and what dbt, Python and `probant dbt init` make."""
    made = {folder / "target", folder / "logs", folder / PACKAGE}
    for place, folders, names in os.walk(folder, followlinks=True):
        here = Path(place)
        folders[:] = [
            name
            for name in folders
            if not (name.startswith((".", "__")) or here / name in made or (here / name / "pyvenv.cfg").exists())
        ]
        yield from (here / name for name in names if not name.startswith(".") and ".duckdb" not in name)


def copy_package(folder: Path) -> None:
    if folder.is_symlink():  # As `dbt deps` leaves it.
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)
    for name, path in package_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


def _digest(files: dict[str, bytes]) -> str:
    hashes = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
    texts = {name: content.decode(errors="replace") for name, content in files.items()}
    facts = (hashes, variables_read_by(texts.values()), *_outside_files(texts))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def _outside_files(texts: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Those that the code names by a whole path, as in read_csv('/data/cancelled.csv'), each with its size and time."""
    code = (text for name, text in texts.items() if name.endswith((".sql", ".py", _PROJECT_FILE)))
    for pattern in sorted({found for text in code for found in _OUTSIDE_FILE.findall(text)}):
        whole = Path(pattern).expanduser()
        with suppress(OSError, ValueError):  # Not a path after all, or one that dbt will complain of.
            for path in sorted(Path(whole.anchor).glob(str(whole.relative_to(whole.anchor)))):
                yield str(path), f"{path.stat().st_size} {path.stat().st_mtime_ns}"
