"""Making the bank's project."""

import shutil
from pathlib import Path

from probant.book.build.own.own_code import PACKAGE, copy_package
from probant.store.workspace import Workspace

_STARTER = Path(__file__).with_name("starter")


def init_project(workspace: Workspace) -> bool:
    """Whether it is new. One that exists only gets this Probant's package, and a profile if it has none."""
    folder = workspace.own_project
    is_new = not (folder / "dbt_project.yml").exists()
    for path in _STARTER.rglob("*") if is_new else [_STARTER / "profiles.yml"]:
        copy = folder / (".gitignore" if path.name == "gitignore" else path.relative_to(_STARTER))
        if path.is_file() and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    copy_package(workspace.cache / "dbt-package")  # Where `dbt deps` looks for it.
    copy_package(folder / PACKAGE)
    return is_new
