"""Running the bank's models and tests on the marts of every date, and keeping what they give."""

import json
import secrets
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import duckdb

from probant.book.build.dbt import Part, finish_dbt, starting_dbt
from probant.book.build.inputs import BookInputs
from probant.book.build.own.own_code import OwnCode
from probant.book.duck import connect, literal, parquet
from probant.book.release.manifest import BookEntry, Manifest, OwnModel, OwnProject, Stamp
from probant.model.errors import CheckFailedError
from probant.store.files import flush
from probant.store.workspace import Workspace

DATABASE = "probant.duckdb"
_FINDINGS = "model.probant.fct_rule_findings"


def reusable_results(
    workspace: Workspace, code: OwnCode, manifest: Manifest, earlier: list[Manifest]
) -> OwnProject | None:
    def folders(one: Manifest) -> list[str]:
        return [entry.folder for entry in one.books.values()]

    same = (one.own for one in reversed(earlier) if one.own and folders(one) == folders(manifest))
    sound = (own for own in same if own.digest == code.digest and not own.damaged_files(workspace.releases))
    return None if code.has_sources else next(sound, None)


def run_own_models(
    workspace: Workspace, code: OwnCode, books: list[BookInputs], manifest: Manifest, progress: Callable[[str], None]
) -> OwnProject:
    """Nothing reads the new folder until a manifest names it."""
    part = Part("own", code.lay_out(workspace.cache / "project"), code.folder)
    with tempfile.TemporaryDirectory(prefix="build-", dir=workspace.home) as name:
        folder, policy = Path(name), books[0].policy
        with starting_dbt(folder, policy, "duckdb", {"PROBANT_DB": DATABASE}, part) as dbt:
            from probant.book.build.sources import prepare_settings  # Heavy, so it loads while dbt does.

            prepare_settings(books, folder / "raw")
            with connect(folder / DATABASE) as connection:
                show_marts(connection, workspace, manifest.books.values())
            finish_dbt(dbt, folder, workspace.home / "dbt.log", progress, "duckdb", part=part)
        own = OwnProject(digest=code.digest, folder=f"own-{secrets.token_hex(5)}", files={}, models={}, rules={})
        place = own.code_in(workspace.releases).parent
        place.mkdir(parents=True)
        code.zip(own.code_in(workspace.releases))
        settings = {"memory_limit": f"{policy.build.memory_limit_mb}MB", "file_search_path": str(part.project)}
        with connect(folder / DATABASE, **settings) as connection:
            _keep_models(connection, folder / "target" / "manifest.json", own, workspace, code)
    for path in sorted(place.iterdir()):
        flush(path)
        own.files[path.name] = Stamp.of(path)
    flush(place)
    flush(place.parent)
    return own


def show_marts(connection: duckdb.DuckDBPyConnection, workspace: Workspace, entries: Iterable[BookEntry]) -> None:
    """A view on each mart's files, under the name that dbt gives it."""
    marts: dict[str, list[Path]] = {}
    for entry in entries:
        for name in entry.files:
            marts.setdefault(name.partition("/")[0], []).append(workspace.releases / "books" / entry.folder / name)
    for mart, paths in marts.items():
        connection.execute(f"create view {mart} as from {parquet(paths)}")


def _keep_models(
    connection: duckdb.DuckDBPyConnection, graph: Path, own: OwnProject, workspace: Workspace, code: OwnCode
) -> None:
    for key, node in json.loads(graph.read_bytes())["nodes"].items():
        is_theirs = node["resource_type"] == "model" and node["package_name"] != "probant"
        if is_theirs and node["config"]["materialized"] == "rule":
            own.rules[node["name"]] = node["description"]
        elif (is_theirs and node["config"]["materialized"] != "ephemeral") or (key == _FINDINGS and code.rules_digest):
            name = node["name"] if node.get("version") is None else node["alias"]
            path = own.path_of(workspace.releases, name)
            try:
                connection.execute(f"copy (from {node['relation_name']}) to {literal(str(path))} (format parquet)")
            except (duckdb.DataError, duckdb.ProgrammingError) as error:  # A view is first read here.
                raise CheckFailedError(
                    f"{code.folder / node['original_file_path']}: {error}",
                    "Nothing was published, and the last release still stands.",
                ) from None
            columns = {one["name"]: one["description"] for one in node["columns"].values() if one["description"]}
            own.models[name] = OwnModel(description=node["description"], columns=columns)
