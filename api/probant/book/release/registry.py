"""The releases of a workspace, and the pointer to the one in use."""

import json
import re
from pathlib import Path

from probant.book.release.manifest import FORMAT, BookEntry, Manifest
from probant.model.errors import CheckFailedError, InputError, NotFoundError
from probant.store.files import flush, write_atomically
from probant.store.workspace import Workspace

# Within a book of an earlier format: the folder of its marts in today's, and the file there that describes them.
UPGRADED, UPGRADED_ENTRY = f"format-{FORMAT}", "book.json"


class NoReleaseError(InputError):
    http_status = 409

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            f"The workspace {workspace.home} has no release yet, or none in service.",
            "Run `probant load FILE`, then `probant build`. Or try `probant demo`.",
        )


def current_id(workspace: Workspace) -> str | None:
    try:
        return (workspace.releases / "CURRENT").read_text("utf-8").strip()
    except FileNotFoundError:
        return None


def require_release(workspace: Workspace, release_id: str) -> None:
    if not re.fullmatch(r"[\w-]{1,64}", release_id) or not _manifest_file(workspace, release_id).is_file():
        raise NotFoundError(
            f"There is no release {release_id!r}.",
            "`probant releases list` shows those that exist. One that was pruned comes back only from a backup.",
        )


def read_manifest(workspace: Workspace, release_id: str) -> Manifest:
    require_release(workspace, release_id)
    path = _manifest_file(workspace, release_id)
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"The release {release_id} was built by a later Probant.", "Upgrade Probant to open it.")
        return Manifest.model_validate(stored)
    except (ValueError, KeyError, TypeError):
        raise CheckFailedError(f"{path} is damaged.", "Run `probant build`, or restore it from a backup.") from None


def upgraded_entry(workspace: Workspace, entry: BookEntry) -> BookEntry | None:
    """What a book of an earlier format became, if it has been upgraded."""
    folder = workspace.releases / "books" / entry.folder / UPGRADED
    if not folder.is_dir():
        return None
    try:
        return BookEntry.model_validate_json((folder / UPGRADED_ENTRY).read_bytes())
    except (FileNotFoundError, ValueError):
        raise CheckFailedError(f"{folder} is damaged.", "Delete that folder, and it will be made again.") from None


def opens_as_it_is(workspace: Workspace, release_id: str) -> bool:
    """Whether none of its books awaits an upgrade."""
    manifest = read_manifest(workspace, release_id)
    return manifest.format == FORMAT or all(upgraded_entry(workspace, one) for one in manifest.books.values())


def list_releases(workspace: Workspace) -> list[Manifest]:
    """Oldest first. One whose manifest is damaged is passed over; opening it says so."""
    manifests = []
    for path in workspace.releases.glob("*.json"):
        try:
            manifests.append(read_manifest(workspace, path.stem))
        except CheckFailedError:
            continue
    return sorted(manifests, key=lambda manifest: manifest.built_at)


def write_manifest(workspace: Workspace, manifest: Manifest) -> None:
    write_atomically(_manifest_file(workspace, manifest.id), manifest.model_dump_json())


def set_current(workspace: Workspace, release_id: str) -> None:
    """Make every reader use this release from its next question on."""
    for entry in read_manifest(workspace, release_id).parts:
        if damaged := entry.damaged_files(workspace.releases):
            raise CheckFailedError(f"The release {release_id} is damaged: {damaged[0]}.", "Choose another, or build.")
    write_atomically(workspace.releases / "CURRENT", release_id + "\n")


def clear_current(workspace: Workspace) -> None:
    (workspace.releases / "CURRENT").unlink()
    flush(workspace.releases)


def _manifest_file(workspace: Workspace, release_id: str) -> Path:
    return workspace.releases / f"{release_id}.json"
