"""Entering written deliveries in the catalog: what they replace, and what is already there."""

import datetime
import secrets
import shutil
from typing import Any

from probant.book.catalog import Catalog, Delivery, editing_catalog, read_catalog
from probant.intake.deliveries.drafts import Pending
from probant.intake.deliveries.sources import check_replacement
from probant.intake.options import LoadOptions
from probant.intake.questions import stop_if_asked
from probant.intake.report import DeliveryReport
from probant.model.errors import InputError
from probant.store.files import flush, sha256_of
from probant.store.workspace import ROWS, Workspace


def enter(workspace: Workspace, pending: list[Pending], options: LoadOptions, user: str) -> list[DeliveryReport]:
    """All of the deliveries or none of them."""
    deliveries = [_sealed(one, options, user) for one in pending]
    catalog = read_catalog(workspace)
    if options.dry_run:
        return [_add(catalog, one, options).model_copy(update={"id": None}) for one in deliveries]
    try:
        with editing_catalog(workspace) as catalog:
            reports = [_add(catalog, one, options) for one in deliveries]
            for written, delivery, report in zip(pending, deliveries, reports, strict=True):
                if report.outcome != "unchanged":
                    written.folder.rename(workspace.deliveries / delivery.id)
            flush(workspace.deliveries)
            if new := [_audited(one) for one in deliveries if one in catalog.deliveries]:
                audit(workspace, "load", user, {"deliveries": new})
    except BaseException:
        entered = {one.id for one in read_catalog(workspace).deliveries}
        for delivery in deliveries:
            if delivery.id not in entered:
                shutil.rmtree(workspace.deliveries / delivery.id, ignore_errors=True)
        raise
    return reports


def audit(workspace: Workspace, kind: str, user: str, payload: dict[str, Any]) -> None:
    """Called before the catalog is written, so that no change goes unrecorded."""
    from probant.store.audit import record
    from probant.store.database import Store

    store = Store(workspace)
    try:
        record(store, kind, user, payload)
    finally:
        store.close()


def _sealed(pending: Pending, options: LoadOptions, user: str) -> Delivery:
    flush(pending.folder / ROWS)
    flush(pending.folder)
    return Delivery(
        id=secrets.token_hex(6),
        kind=options.kind,
        source=options.source,
        date=pending.date,
        loaded_at=datetime.datetime.now(datetime.UTC),
        loaded_by=user,
        parts=pending.parts,
        rows_sha256=sha256_of(pending.folder / ROWS),
        remarks=pending.remarks,
        options=pending.options,
    )


def _add(catalog: Catalog, delivery: Delivery, options: LoadOptions) -> DeliveryReport:
    _check_not_retired(catalog, delivery)
    rivals = _rivals(catalog, delivery)
    latest = catalog.current("rates")[-1:] if delivery.kind == "rates" else rivals
    if len(latest) == 1 and _content(latest[0]) == _content(delivery):
        return _report(latest[0], "unchanged")
    for rival in rivals:
        if delivery.kind == "exposures":  # Again, since another load may have come in between.
            check_replacement(rival, delivery.parts, options)
            stop_if_asked()
        rival.state = "replaced"
    delivery.replaces = [rival.id for rival in rivals]
    catalog.deliveries.append(delivery)
    return _report(delivery, "replaces" if rivals else "new")


def _rivals(catalog: Catalog, new: Delivery) -> list[Delivery]:
    """Rates accumulate, and a list with no date replaces every list."""
    if new.kind == "exposures":
        return [one for one in catalog.current(new.kind) if (one.source, one.date) == (new.source, new.date)]
    return [one for one in catalog.current(new.kind) if new.kind != "rates" and new.date in (None, one.date)]


def _check_not_retired(catalog: Catalog, delivery: Delivery) -> None:
    since = catalog.retired.get(delivery.source)
    if delivery.kind == "exposures" and since and delivery.date and delivery.date >= since:
        raise InputError(
            f"Source {delivery.source} is retired from {since} on.",
            f"Run `probant deliveries resume {delivery.source}` first, or pass another --source.",
        )


def _content(delivery: Delivery) -> dict[str, Any]:
    return delivery.model_dump(include={"date", "parts", "rows_sha256", "remarks"})


def _audited(delivery: Delivery) -> dict[str, Any]:
    files = {part.sha256: part.file for part in delivery.parts}
    told = delivery.model_dump(mode="json", exclude={"parts", "loaded_at", "loaded_by", "state"})
    return told | {"files": files, "rows": delivery.rows}


def _report(delivery: Delivery, outcome: str) -> DeliveryReport:
    told = delivery.model_dump(include={"id", "source", "date"})
    told["remarks"] = [one for one in delivery.remarks if one.is_open]
    told |= {"rows": delivery.rows, "outcome": outcome}
    return DeliveryReport.model_validate(told | {"replaces": delivery.replaces if outcome == "replaces" else []})
