"""Removing old releases under the retention rule."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from probant.book.release.manifest import Manifest
from probant.book.release.registry import NoReleaseError, current_id, list_releases, read_manifest
from probant.model.errors import CheckFailedError
from probant.model.policy.retention import Retention
from probant.store import audit
from probant.store.answer_search import Asked, answers_given
from probant.store.database import Store
from probant.store.signoffs import all_signoffs
from probant.store.workspace import Workspace


@dataclass(frozen=True)
class Pruning:
    kept: dict[str, str]  # Each release, with why it stays.
    removed: dict[str, list[str]]  # Each release, with the answers that replay only from it.
    folders: list[Path]  # Those that no kept release shares.
    size: int


def prune(
    workspace: Workspace, store: Store, rule: Retention, *, user: str, approve: Callable[[Pruning], bool]
) -> Pruning | None:
    """Show `approve` what would go, and remove just that if it agrees. No build or rollback can come between."""
    if current_id(workspace) is None:
        raise NoReleaseError(workspace)
    with workspace.lock("build"):
        pruning = _plan(workspace, store, rule)
        if not approve(pruning) or not pruning.removed:
            return None
        if any(one.release in pruning.removed for one in all_signoffs(store)):
            raise CheckFailedError("One of these releases was signed meanwhile.", "Nothing was removed. Prune again.")
        lost = {release: len(answers) for release, answers in pruning.removed.items()}
        audit.record(store, "prune", user, {"rule": rule.model_dump(), "answers_lost": lost})
        # Manifests go first. If this stops halfway, the next build sweeps the folders that none names.
        for release in pruning.removed:
            (workspace.releases / f"{release}.json").unlink()
        for folder in pruning.folders:
            shutil.rmtree(folder)
    return pruning


def _plan(workspace: Workspace, store: Store, rule: Retention) -> Pruning:
    manifests = _sound_manifests(workspace)
    answers: dict[str | None, list[Asked]] = defaultdict(list)
    for asked in answers_given(store):
        answers[asked.release].append(asked)
    since = datetime.now(UTC) - timedelta(days=rule.keep_days)
    kept = {one.id: "used lately" for one in manifests if any(asked.at > since for asked in answers[one.id])}
    kept |= {one.id: "built lately" for one in manifests if one.built_at > since}
    kept |= {one.id: "among the newest" for one in manifests[-rule.keep_releases :]}
    kept |= {one.release: "signed" for one in all_signoffs(store)}
    kept[str(current_id(workspace))] = "current"
    going = [one for one in manifests if one.id not in kept]
    unshared = _folders(going) - _folders([one for one in manifests if one.id in kept])
    folders = sorted(folder for folder in workspace.releases.glob("books/*") if folder.name in unshared)
    return Pruning(
        kept={one.id: kept[one.id] for one in manifests if one.id in kept},
        removed={one.id: [asked.id for asked in answers[one.id]] for one in going},
        folders=folders,
        size=sum(path.stat().st_size for folder in folders for path in folder.rglob("*.parquet")),
    )


def _sound_manifests(workspace: Workspace) -> list[Manifest]:
    """A damaged or missing one may name any folder, so it stops the pruning."""
    manifests = list_releases(workspace)
    expected = {str(current_id(workspace)), *(path.stem for path in workspace.releases.glob("*.json"))}
    for release in expected - {one.id for one in manifests}:
        try:
            read_manifest(workspace, release)
        except CheckFailedError as error:
            raise CheckFailedError(error.cause, "Restore it from a backup or delete it, then prune again.") from None
    return manifests


def _folders(manifests: list[Manifest]) -> set[str]:
    return {part.folder for manifest in manifests for part in manifest.parts}
