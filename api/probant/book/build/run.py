"""From deliveries to a published release."""

import shutil
from datetime import date
from typing import Any

from probant.book.build.bridges import bridges_of
from probant.book.build.dates import Progress, build_dates, manifest_of
from probant.book.build.declared_columns import require_declared_columns
from probant.book.build.inputs import BookInputs, batches_of, gather_inputs
from probant.book.build.own.own_code import OwnCode
from probant.book.build.own.results import reusable_results, run_own_models
from probant.book.build.reuse import is_up_to_date, reusable_entry
from probant.book.catalog import read_catalog
from probant.book.duck import naming_a_full_disk
from probant.book.release.manifest import Manifest
from probant.book.release.registry import clear_current, current_id, list_releases, set_current, write_manifest
from probant.book.release.release import Release
from probant.book.release.sql_file import refresh_sql_file
from probant.model.errors import InputError
from probant.store import audit
from probant.store.corrections import active_corrections
from probant.store.database import Store
from probant.store.workspace import Workspace


class BookEmptied(InputError):
    """All exposures were withdrawn, so the build took the release out of service. That is its work, not a fault."""


def build(
    workspace: Workspace,
    *,
    user: str,
    progress: Progress = lambda _: None,
    target: str | None = None,
    full: bool = False,
) -> Release:
    """Build the dates whose inputs changed, or all with `full`, and publish if every test passed."""
    if not current_id(workspace):
        require_exposures(workspace)
    store = Store(workspace)
    with workspace.lock("build"), naming_a_full_disk():
        _stop_serving_if_emptied(workspace, store, user)
        require_exposures(workspace)
        books, earlier = current_inputs(workspace, store), list_releases(workspace)
        if books:
            require_declared_columns(books)
        _sweep(workspace, earlier)
        found = {} if full or target else {book.date: reusable_entry(workspace, book, earlier) for book in books}
        entries = {day: entry for day, entry in found.items() if entry}
        for batch in batches_of([book for book in books if book.date not in entries], target):
            entries |= build_dates(workspace, batch, entries, earlier, progress, target, full)
        manifest = manifest_of(books, entries, user)
        if code := books[0].own:
            manifest.own = reusable_results(workspace, code, manifest, earlier)
            manifest.own = manifest.own or run_own_models(workspace, code, books, manifest, progress)
        current = next((one for one in earlier if one.id == current_id(workspace)), None)
        if current and _substance(current) == _substance(manifest):
            return Release(workspace, current)
        manifest.bridges = bridges_of(Release(workspace, manifest), earlier)
        write_manifest(workspace, manifest)
        files = {str(day): {name: stamp.sha256 for name, stamp in entries[day].files.items()} for day in entries}
        if manifest.own:
            files["own"] = {name: stamp.sha256 for name, stamp in manifest.own.files.items()}
        told = {"release": manifest.id, "previous": current_id(workspace), "files": files}
        audit.record(store, "build", user, told, ref=manifest.id)
        set_current(workspace, manifest.id)
    refresh_sql_file(workspace)
    return Release(workspace, manifest)


def pending_dates(workspace: Workspace) -> list[date]:
    """The reporting dates that the next build would add, change or take away."""
    current = next((one for one in list_releases(workspace) if one.id == current_id(workspace)), None)
    built = current.books if current else {}
    wanted = {book.date: book for book in current_inputs(workspace, Store(workspace))}
    changed = {day for day in built.keys() & wanted.keys() if not is_up_to_date(workspace, built[day], wanted[day])}
    return sorted(changed | (built.keys() ^ wanted.keys()))


def has_own_project_changed(workspace: Workspace, manifest: Manifest) -> bool:
    code = OwnCode.read(workspace)
    return (code and code.digest) != (manifest.own and manifest.own.digest)


def require_exposures(workspace: Workspace) -> None:
    workspace.policy()
    if not read_catalog(workspace).books():
        raise InputError(f"No exposures are loaded in {workspace.home}.", "Run `probant load FILE` first.")


def _stop_serving_if_emptied(workspace: Workspace, store: Store, user: str) -> None:
    catalog, served = read_catalog(workspace), current_id(workspace)
    if served and catalog.deliveries and not catalog.books():
        audit.record(store, "build", user, {"release": None, "previous": served})
        clear_current(workspace)
        refresh_sql_file(workspace)
        raise BookEmptied(
            f"No exposures are left, so release {served} is no longer served. Past answers still replay.",
            "Run `probant load FILE`, then `probant build`.",
        )


def current_inputs(workspace: Workspace, store: Store) -> list[BookInputs]:
    catalog = read_catalog(workspace)
    return gather_inputs(workspace, catalog, active_corrections(store) if catalog.books() else [], workspace.policy())


def _sweep(workspace: Workspace, manifests: list[Manifest]) -> None:
    """Remove what a killed build left. A damaged manifest may name any folder, so then all of them stay."""
    leftovers = list(workspace.home.glob("build-*"))
    if len(manifests) == len(list(workspace.releases.glob("*.json"))):
        named = {part.folder for manifest in manifests for part in manifest.parts}
        leftovers += [folder for folder in workspace.releases.glob("books/*") if folder.name not in named]
    for folder in leftovers:
        shutil.rmtree(folder, ignore_errors=True)


def _substance(manifest: Manifest) -> tuple[Any, ...]:
    folders = {day: entry.folder for day, entry in manifest.books.items()}
    return manifest.policy, [one["id"] for one in manifest.corrections], folders, manifest.own and manifest.own.folder
