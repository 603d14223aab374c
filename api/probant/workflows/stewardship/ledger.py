"""The ledger as a steward reads it: each correction in words, and whether it is in force."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from probant.book.build.placements import assign, place
from probant.book.catalog import Catalog, Delivery, read_catalog, split_row_id
from probant.model.errors import ProbantError
from probant.store.corrections import RULINGS, Correction, all_corrections, standing_corrections
from probant.store.database import Store
from probant.store.workspace import Workspace
from probant.workflows.stewardship.entries import holds
from probant.workflows.stewardship.raw_rows import RawRow, RawRows
from probant.workflows.stewardship.summaries import other_side, ruling_text
from probant.workflows.stewardship.topics import topic_of

if TYPE_CHECKING:  # `load` comes here, and starts sooner without it.
    from probant.service import Service

State = Literal["applied", "pending", "awaiting_approval", "withdrawn", "lapsed"]


class LedgerEntry(Correction):
    state: State = Field(description="`pending` awaits a build. `lapsed`: its row is no longer in any book.")
    summary: str
    overridden_by: int | None = Field(default=None, description="A later one on the same cell or deals, which wins.")


def read_ledger(service: "Service") -> list[LedgerEntry]:
    """Oldest first."""
    corrections, catalog = all_corrections(service.store), read_catalog(service.workspace)
    release = service.release_if_any() if corrections else None
    built = {one["id"] for one in release.manifest.corrections} if release else set()
    has_names = any(one.name for one in corrections)
    names = {key: one.name for key, one in release.contents.directory.by_key.items()} if release and has_names else {}
    files, dates = _files(catalog.deliveries), {one.id: one.date for one in catalog.deliveries}
    live = _applying(service.workspace, catalog, [one for one in corrections if not one.withdrawal])

    def state(one: Correction) -> State:
        if one.withdrawal:
            return "withdrawn"
        if (one.row_id or one.cells) and one.id not in live:
            return "lapsed"
        if one.proposer:
            return "awaiting_approval"
        return "applied" if one.id in built else "pending"

    topics = {one.id: topic_of(one) for one in corrections if state(one) in ("applied", "pending")}
    last = {topic: number for number, topic in topics.items()}
    overrides = {number: last[topic] for number, topic in topics.items() if last[topic] != number}

    def summary(one: Correction) -> str:
        day = f" (delivery of {dates[one.delivery]})" if one.delivery in dates and len(catalog.books()) > 1 else ""
        later = f", overridden by {overrides[one.id]}" if one.id in overrides else ""
        return f"{_summary(one, files, names)}{day}{later}"

    return [
        LedgerEntry(**dict(one), state=state(one), summary=summary(one), overridden_by=overrides.get(one.id))
        for one in corrections
    ]


def rows_as_delivered(workspace: Workspace, corrections: Sequence[Correction]) -> dict[int, RawRow]:
    """By correction, the row that it was made on."""
    rows: dict[int, RawRow] = {}
    for delivery in read_catalog(workspace).deliveries:
        if own := {one.id: one.row_id for one in corrections if one.row_id and one.delivery == delivery.id}:
            with suppress(ProbantError):  # The ledger outlives a file that is damaged.
                raw = RawRows(workspace, [delivery], own.values())
                rows |= {number: raw.find(row) for number, row in own.items()}
    return rows


def deliveries_in_use(catalog: Catalog) -> list[Delivery]:
    """Those of every book."""
    return [delivery for deliveries in catalog.books().values() for delivery in deliveries]


@dataclass(frozen=True)
class Lapse:
    correction: Correction
    files: dict[str, str]  # By the prefix of their rows' ids.

    def __str__(self) -> str:
        one = self.correction
        return f"Correction {one.id}, by {one.author}, lapses: {_summary(one, self.files, {})}"


def lapsing(store: Store, before: Catalog, after: Catalog) -> list[Lapse]:
    """Each correction that this change to the deliveries lapses. `after` need not be written yet."""
    standing = [one for one in standing_corrections(store) if one.row_id or one.cells] if before.deliveries else []
    lapsed = _applying(store.workspace, before, standing) - _applying(store.workspace, after, standing)
    files = _files(before.deliveries)
    return [Lapse(one, files) for one in standing if one.id in lapsed]


def lapsed_with(store: Store, gone: list[Delivery]) -> list[Lapse]:
    """The same, for deliveries that have just been withdrawn."""
    after = read_catalog(store.workspace)
    before, ids, restored = (
        after.model_copy(deep=True),
        {one.id for one in gone},
        {id for one in gone for id in one.replaces},
    )
    for one in before.deliveries:
        one.state = "current" if one.id in ids else "replaced" if one.id in restored else one.state
    return lapsing(store, before, after) if gone else []


def _applying(workspace: Workspace, catalog: Catalog, corrections: list[Correction]) -> set[int]:
    """The corrections that have a row in some book. Rows are read only where a file has changed."""
    in_use = {one.id for one in deliveries_in_use(catalog)}
    assignments = [one for one in assign(catalog, corrections) if one.delivery.id in in_use]
    moved = [one for one in assignments if one.home is not one.delivery]
    carried = [one for one in place(workspace, workspace.policy(), moved) if not one.is_lapsed] if moved else []
    entries = {one.id for one in corrections if one.cells and holds(one, deliveries_in_use(catalog))}
    return (
        entries
        | {one.correction.id for one in carried}
        | {one.correction.id for one in assignments if one.home is one.delivery}
    )


def _files(deliveries: Iterable[Delivery]) -> dict[str, str]:
    return {part.row_prefix: part.file for one in deliveries if one.kind == "exposures" for part in one.parts}


def _summary(one: Correction, files: dict[str, str], names: dict[str, str]) -> str:
    if one.label:
        return f"“{one.label}” in source {one.source} is {'no row' if one.kind == 'is_total' else 'a counterparty'}"
    if one.kind in RULINGS or one.text or one.cells:
        return ruling_text(one, "en")
    if not one.row_id:
        verb = "is" if one.kind == "confirm_name" else "is not"
        return f"“{one.name}” {verb} {other_side(one, names.get(one.counterparty or ''), 'en')}"
    prefix, line = split_row_id(one.row_id)
    place = f"{files[prefix]}, line {line}" if prefix in files else one.row_id
    if one.kind == "exclude":
        return f"{place}: excluded"
    return f"{place}: {one.field} {'blanked' if one.value is None else f'set to {one.value}'}"
