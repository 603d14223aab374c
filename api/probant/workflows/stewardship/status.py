"""Where a workspace stands: what is loaded, what is served, and what awaits a build."""

import datetime

from pydantic import BaseModel, Field

from probant.book.build.placements import assign
from probant.book.build.run import has_own_project_changed, pending_dates
from probant.book.catalog import Catalog, Delivery, read_catalog
from probant.book.release.manifest import Manifest
from probant.engine.restatements.restatement import Restatement, restatements
from probant.model.policy import Policy
from probant.service import Service
from probant.store.corrections import all_corrections
from probant.store.signoffs import Signoff, standing_signoffs
from probant.workflows.policy.edits import all_edits
from probant.workflows.stewardship.ledger import deliveries_in_use
from probant.workflows.stewardship.releases import ReleaseSummary, summarise


class SourceStatus(BaseModel):
    """A source, by its latest delivery."""

    source: str
    date: datetime.date
    delivery: str
    files: list[str]
    rows: int
    dates: list[datetime.date] = Field(description="Of all its current deliveries.")
    age_days: int
    is_late: bool = Field(description="Whether another source has a later date.")
    is_stale: bool = Field(description="Whether it is older than its freshness SLA.")
    retired_from: datetime.date | None


class Pending(BaseModel):
    """What the next build would take up."""

    dates: list[datetime.date] = Field(description="The books that it would add, change or take away.")
    deliveries: list[str] = Field(description="Ids of the deliveries of exposures that no book of the release holds.")
    corrections: list[int] = Field(description="Those made or withdrawn since the release.")
    awaiting_approval: list[int] = Field(description="Corrections that it would leave, for want of a second person.")
    policy_edits: list[int] = Field(description="Edits of the policy that await a second person.")
    policy: bool = Field(description="Whether the policy differs from the release's.")
    own_project: bool = Field(description="Whether the bank's dbt project differs from the release's.")


class Status(BaseModel):
    home: str
    release: ReleaseSummary | None
    dates: list[datetime.date] = Field(description="The reporting dates that are loaded.")
    sources: list[SourceStatus]
    counterparties: list[str] = Field(description="The files of the lists in use.")
    rates: list[str] = Field(description="The files of loaded rates.")
    needs_build: bool
    pending: Pending
    signoffs: list[Signoff] = Field(description="The latest one of each date.")
    restatements: list[Restatement] = Field(description="Signed dates whose figures differ in the release in use.")


def read_status(service: Service) -> Status:
    catalog, policy, release = read_catalog(service.workspace), service.workspace.policy(), service.release_if_any()
    manifest = release.manifest if release else None
    pending, signed = _pending(service, catalog, policy, manifest), standing_signoffs(service.store)
    return Status(
        home=str(service.workspace.home),
        release=summarise(manifest, manifest.id) if manifest else None,
        dates=list(catalog.books()),
        sources=[
            _source(name, catalog, policy) for name in sorted({one.source for one in catalog.current("exposures")})
        ],
        counterparties=_files(catalog.current("counterparties")),
        rates=_files(catalog.current("rates")),
        needs_build=bool(pending.dates) or pending.policy or pending.own_project,
        pending=pending,
        signoffs=list(signed.values()),
        restatements=restatements(release, signed.values()) if release else [],
    )


def _source(name: str, catalog: Catalog, policy: Policy) -> SourceStatus:
    dated = {one.date: one for one in catalog.current("exposures") if one.source == name and one.date}
    day, retired = max(dated), catalog.retired.get(name)
    age = (policy.current_day() - day).days
    return SourceStatus(
        source=name,
        date=day,
        delivery=dated[day].id,
        files=_files([dated[day]]),
        rows=dated[day].rows,
        dates=sorted(dated),
        age_days=age,
        is_late=not retired and day < max(catalog.books(), default=day),
        is_stale=not retired and age > policy.sla_days_of(name),
        retired_from=retired,
    )


def _pending(service: Service, catalog: Catalog, policy: Policy, manifest: Manifest | None) -> Pending:
    loaded = deliveries_in_use(catalog)
    held = {one.id for entry in manifest.books.values() for one in entry.deliveries} if manifest else set()
    applied = {one["id"] for one in manifest.corrections} if manifest else set()
    ledger, in_use = all_corrections(service.store), {one.id for one in loaded}
    assigned = {one.correction.id for one in assign(catalog, ledger) if one.delivery.id in in_use}
    live = [one for one in ledger if not one.row_id or one.id in assigned]
    return Pending(
        dates=pending_dates(service.workspace),
        deliveries=list(dict.fromkeys(one.id for one in loaded if one.id not in held)),
        corrections=[one.id for one in live if (one.id in applied) != one.is_active],
        awaiting_approval=[one.id for one in live if one.proposer],
        policy_edits=[one.id for one in all_edits(service.store) if one.state == "awaiting_approval"],
        policy=manifest is not None and manifest.policy != policy.for_release(),
        own_project=manifest is not None and has_own_project_changed(service.workspace, manifest),
    )


def _files(deliveries: list[Delivery]) -> list[str]:
    return list(dict.fromkeys(part.file for one in deliveries for part in one.parts))
