"""Entering a deal that a file left out."""

from typing import TYPE_CHECKING

from probant.book.build.entered_deals import has_lapsed
from probant.book.catalog import ENTERED, Catalog, Delivery
from probant.book.duck import connect, parquet
from probant.model.errors import InputError, NotFoundError
from probant.store.corrections import Change
from probant.workflows.stewardship.cells import CellReader, field_named
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.raw_rows import RawRow, blank_cells

if TYPE_CHECKING:  # `load` comes here, and starts sooner without it.
    from probant.service import Service

_NAMES = ("counterparty", "lei", "counterparty_id")
_NEEDED = {
    _NAMES: ("A deal needs its counterparty.", "Give its name, LEI or client number."),
    ("amount",): ("A deal needs its amount.", "Give it in units of its currency."),
    ("currency",): ("A deal needs its currency.", "Give its code, such as EUR."),
}


def entry_for(service: "Service", catalog: Catalog, decision: Decision, notes: list[str]) -> Change:
    """Its cells are checked as those of any correction are."""
    delivery, fields = _delivery(catalog, decision), service.workspace.policy().all_fields
    blank = blank_cells(fields)
    row = RawRow(delivery, ENTERED, 0, blank, is_malformed=False)
    typed = {field_named(name, row, fields): text for name, text in (decision.cells or {}).items()}
    if len(typed) < len(decision.cells or {}):
        raise InputError("A field is given twice.", "Keep one of its values.")
    if "currency" not in typed and (currency := _sole_currency(delivery)):
        typed["currency"] = currency
    for needed, fault in _NEEDED.items():
        if typed.keys().isdisjoint(needed):
            raise InputError(*fault)
    reader = CellReader(typed.values(), fields)
    cells = {name: reader.normalise(name, text, row, blank | typed) for name, text in sorted(typed.items())}
    if "exposure_id" in cells and _has_deal(service, delivery, cells["exposure_id"]):
        raise InputError(
            f"Source {delivery.source} already has a deal {cells['exposure_id']} at {delivery.date}.",
            "Correct its row, or give this one another id.",
        )
    release = service.release_if_any()
    if release and (name := cells.get("counterparty")) and not release.contents.directory.find(name):
        notes.append(f"{name!r} is not in the book yet, so it will be a new counterparty.")
    place = {"source": delivery.source, "date": delivery.date, "rows_sha256": delivery.rows_sha256}
    return Change.model_validate({"kind": "add", "cells": cells, "reason": decision.reason, **place})


def holds(entry: Change, deliveries: list[Delivery]) -> bool:
    """Whether the file that left it out is still one of these."""
    return any(
        (one.source, one.date) == (entry.source, entry.date) and not has_lapsed(entry, one) for one in deliveries
    )


def _delivery(catalog: Catalog, decision: Decision) -> Delivery:
    books = catalog.books()
    if not (deliveries := books.get(decision.date) if decision.date else next(reversed(books.values()), None)):
        known = ", ".join(map(str, list(books)[-12:])) or "none"
        raise NotFoundError(
            f"No delivery is dated {decision.date or 'yet'}.", f"The latest reporting dates are {known}."
        )
    found = [one for one in deliveries if decision.source in (None, one.source)]
    if len(found) != 1:
        cause = "Several sources could have left it out." if found else f"The book has no source {decision.source!r}."
        raise InputError(cause, f"Give its source (--source): {', '.join(one.source for one in deliveries)}.")
    return found[0]


def _sole_currency(delivery: Delivery) -> str | None:
    """That of a delivery whose rows name none."""
    currencies = {None if "currency" in part.columns else part.currency for part in delivery.parts}
    return currencies.pop() if len(currencies) == 1 else None


def _has_deal(service: "Service", delivery: Delivery, deal: str) -> bool:
    rows = parquet([service.workspace.rows_of(delivery.id)])
    with connect() as connection:
        return bool(connection.execute(f"from {rows} where trim(exposure_id) = ? limit 1", [deal]).fetchall())
