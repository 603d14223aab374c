"""A release with models of the bank's, made without running dbt."""

import secrets

import duckdb

from probant.book.release.manifest import OwnModel, OwnProject, Stamp
from probant.book.release.registry import current_id, read_manifest, set_current, write_manifest
from probant.store import audit
from probant.store.database import Store


def add_own_models(workspace, **queries):
    folder = workspace.releases / "books" / f"own-{secrets.token_hex(4)}"
    folder.mkdir()
    for name, query in queries.items():
        duckdb.sql(query).to_parquet(str(folder / f"{name}.parquet"))
    models = {name: OwnModel(description="Theirs.", columns={"name": "Who's"}) for name in queries}
    files = {path.name: Stamp.of(path) for path in folder.iterdir()}
    own = OwnProject(digest="0", folder=folder.name, files=files, models=models, rules={})
    last = read_manifest(workspace, current_id(workspace))
    manifest = last.model_copy(update={"id": last.id[:-4] + secrets.token_hex(2), "own": own})
    write_manifest(workspace, manifest)
    audit.record(store := Store(workspace), "build", "tests", {"release": manifest.id}, ref=manifest.id)
    store.close()
    set_current(workspace, manifest.id)
