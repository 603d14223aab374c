"""Listing releases, and going back to one on the record."""

import datetime
from decimal import Decimal

from pydantic import BaseModel, Field

from probant.book.release.manifest import Manifest
from probant.book.release.registry import NoReleaseError, current_id, list_releases, read_manifest, set_current
from probant.book.release.sql_file import refresh_sql_file
from probant.model.answer import Number
from probant.model.errors import InputError
from probant.service import Service
from probant.store import audit
from probant.store.workspace import Workspace


class ReleaseSummary(BaseModel):
    """A release. Its counts and its total are those of its latest date."""

    id: str
    is_current: bool
    built_at: datetime.datetime
    built_by: str
    dates: list[datetime.date]
    rows_kept: int
    rows_rejected: int
    rows_duplicate: int
    total: Number = Field(description="Of the kept rows.")
    currency: str
    corrections: int


def summarise(manifest: Manifest, current: str | None) -> ReleaseSummary:
    sources = manifest.books[max(manifest.books)].sources.values()
    return ReleaseSummary(
        id=manifest.id,
        is_current=manifest.id == current,
        built_at=manifest.built_at,
        built_by=manifest.built_by,
        dates=list(manifest.books),
        rows_kept=sum(source.rows_kept for source in sources),
        rows_rejected=sum(source.rows_rejected for source in sources),
        rows_duplicate=sum(source.rows_duplicate for source in sources),
        total=sum((source.value_kept for source in sources), Decimal(0)),
        currency=manifest.policy.get("reporting_currency", "EUR"),
        corrections=len(manifest.corrections),
    )


def release_summaries(workspace: Workspace) -> list[ReleaseSummary]:
    """Newest first."""
    current = current_id(workspace)
    return [summarise(manifest, current) for manifest in reversed(list_releases(workspace))]


def roll_back(service: Service, release_id: str | None, user: str, reason: str = "") -> ReleaseSummary:
    """Serve this release, or else the one that the current one replaced. No delivery or correction changes."""
    workspace = service.workspace
    if not workspace.releases.is_dir():
        raise NoReleaseError(workspace)
    with workspace.lock("build"):
        current = current_id(workspace)
        target = read_manifest(workspace, release_id or _before(service, current))
        if target.id != current:
            with service.store.write() as connection:
                change = {"from": current, "to": target.id, "reason": reason}
                audit.append(connection, "rollback", user, change, ref=target.id)
                set_current(workspace, target.id)
    refresh_sql_file(workspace)
    return summarise(target, target.id)


def _before(service: Service, current: str | None) -> str:
    """What was being served when the current release was built. The audit log knows; clocks and files do not."""
    previous = served = None
    for entry in audit.entries_of(service.store, "build", "rollback"):
        if entry.kind == "build" and entry.ref == current:
            previous = entry.content().get("previous", served)  # Entries of earlier versions do not say.
        served = entry.ref
    if previous is None:
        raise InputError("There is no earlier release.", "Name one of those that `probant releases list` shows.")
    return str(previous)
