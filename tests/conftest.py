"""A build takes seconds, so tests share built workspaces. One that changes a workspace works on a copy."""

import os
import shutil

import pytest
from filelock import FileLock

from probant.store.workspace import Workspace

LONGEST = {"test_spark.py", "test_manual_commands.py"}


def pytest_collection_modifyitems(items):
    """A file runs in one process. A long one that came last would leave the other core idle."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture(scope="session", autouse=True)
def _no_outside_state(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PROBANT_HOME", "DATABASE_URL"):
            patch.delenv(name, raising=False)
        patch.setenv("PROBANT_EMBEDDING_MODEL", "none")  # A test that wants the model names it in its policy.
        patch.setenv("PROBANT_COMPILED_SQL", str(_shared(tmp_path_factory) / "compiled-sql"))
        yield


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(name, make)` runs `make(workspace)` once for all test processes, and gives each a copy of its own."""
    shared = _shared(tmp_path_factory)

    def provide(name, make):
        original = shared / f"built-{name}"
        with FileLock(shared / f"{name}.lock"):
            if not original.with_suffix(".done").exists():
                shutil.rmtree(original, ignore_errors=True)
                original.mkdir()
                make(Workspace(original))
                original.with_suffix(".done").touch()
            return Workspace(shutil.copytree(original, tmp_path_factory.mktemp(name) / "home"))

    return provide


@pytest.fixture(scope="session")
def demo_workspace(built_once):
    """The demo's last three month-ends, built. Tests may ask it questions, and must not load or build in it."""
    return built_once("demo", _prepare_demo)


@pytest.fixture
def demo_copy(built_once):
    """The same, for one test to change."""
    return built_once("demo", _prepare_demo)


def _shared(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


def _prepare_demo(workspace):
    from probant.workflows.demo import prepare_demo

    prepare_demo(workspace, rows=3_000, months=3)
