"""Checking a steward's decisions against the book, and entering them in the ledger."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property

from pydantic import BaseModel, Field

from probant.book.build import placements
from probant.book.catalog import ENTERED, read_catalog
from probant.model.errors import InputError
from probant.service import Service
from probant.store import corrections
from probant.store.corrections import Change, Correction, last_rulings
from probant.store.database import Store
from probant.workflows.stewardship import rulings
from probant.workflows.stewardship.cells import CellReader, field_named
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.doubts import fields, totals
from probant.workflows.stewardship.entries import entry_for
from probant.workflows.stewardship.names import NameDecisions, name_key, sides_of
from probant.workflows.stewardship.raw_rows import RawRow
from probant.workflows.stewardship.row_choice import RowChoice
from probant.workflows.stewardship.topics import marks_of, topic_of

_MOST_FAULTS = 20


class Outcome(BaseModel):
    made: list[Correction] = Field(description="They take effect at the next build, once approved if need be.")
    unchanged: int = Field(description="Decisions that the ledger already held.")
    notes: list[str] = Field(description="Effects that the author may not expect.")


def correct(service: Service, decisions: Mapping[str, Decision | InputError], author: str) -> Outcome:
    """Record all the decisions, or none. Each is keyed by its place, such as "line 4", which its fault will name."""
    author = _required(author, "author")
    batch = _Batch(service, [one for one in decisions.values() if isinstance(one, Decision)])
    faults: dict[str, InputError] = {}
    for place, decision in decisions.items():
        try:
            if isinstance(decision, InputError):
                raise decision
            batch.add(decision)
        except InputError as error:
            faults[place] = error
    if faults:
        raise _gathered(faults)
    made = corrections.add_corrections(service.store, batch.changes, author) if batch.changes else []
    return Outcome(made=made, unchanged=batch.unchanged, notes=batch.notes)


def withdraw(service: Service, correction_id: int, author: str, reason: str) -> Correction:
    signature = _required(author, "author"), _required(reason, "reason")
    return corrections.withdraw_correction(_store(service), correction_id, *signature)


def approve(service: Service, ids: Sequence[int], approver: str, *, withdrawal: bool = False) -> list[Correction]:
    """Be the second person for these corrections, or for their withdrawal."""
    return corrections.approve_corrections(_store(service), ids, _required(approver, "author"), withdrawal)


def reject(
    service: Service, ids: Sequence[int], author: str, reason: str, *, withdrawal: bool = False
) -> list[Correction]:
    signature = _required(author, "author"), _required(reason, "reason")
    return corrections.reject_corrections(_store(service), ids, *signature, withdrawal)


def _store(service: Service) -> Store:
    if not service.store.exists:
        raise InputError(f"{service.workspace.home} has no corrections.", "Check --home or PROBANT_HOME.")
    return service.store


def _required(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"The {what} is blank.", "The ledger keeps an author and a reason for every entry.")
    return text.strip()


def _gathered(faults: dict[str, InputError]) -> InputError:
    if "" in faults:
        return faults[""]
    lines = [f"  {place}: {error}" for place, error in list(faults.items())[:_MOST_FAULTS]]
    more = [f"  and {len(faults) - _MOST_FAULTS} more"] if len(faults) > _MOST_FAULTS else []
    heading = f"{len(faults)} {'decision' if len(faults) == 1 else 'decisions'} cannot be used, so none was recorded."
    return InputError("\n".join([heading, *lines, *more]), "Mend them, and give the whole again.")


class _Batch:
    def __init__(self, service: Service, decisions: list[Decision]) -> None:
        self.service = service
        self.catalog = read_catalog(service.workspace)
        self.fields = service.workspace.policy().all_fields
        self.rows = RowChoice(service, self.catalog, decisions)
        self.reader = CellReader((one.value for one in decisions if one.value), self.fields)
        self.changes: list[Change] = []
        self.notes: list[str] = []
        self.unchanged = 0
        self._standing: dict[Hashable, Change] = {}
        self._cells: dict[tuple[str, str], dict[str, str | None]] = defaultdict(dict)
        self._confirmed: dict[Hashable, Change] = {}
        self._decided_names: set[str] = set()
        self._in_batch: set[Hashable] = set()
        ledger = corrections.all_corrections(service.store)
        standing = [one for one in ledger if not one.withdrawal]
        self._by_mark: dict[Hashable, list[Correction]] = defaultdict(list)
        for correction in ledger:
            for mark in marks_of(correction):
                self._by_mark[mark].append(correction)
        for correction in (one for one in standing if not one.row_id):
            self._apply(correction)
        assignments = [
            one for one in placements.assign(self.catalog, standing) if one.delivery.id in self.rows.deliveries
        ]
        for correction, delivery, lines, is_lapsed in placements.place(
            service.workspace, service.workspace.policy(), assignments
        ):
            for line in [] if is_lapsed else lines:
                self._apply(correction.model_copy(update={"delivery": delivery.id, "row_id": line.row_id}))

    @cached_property
    def _names(self) -> NameDecisions:
        return NameDecisions(self.service.release(), self._decided_names)

    def _changes_for(self, decision: Decision) -> list[Change]:
        if decision.text:
            return [fields.change_for(decision, self.fields)]
        if decision.cells:
            return [entry_for(self.service, self.catalog, decision, self.notes)]
        if decision.label:
            return [totals.change_for(decision, self.catalog.current("exposures"))]
        if decision.row:
            return self._on_row(decision, self.rows.meant_by(decision, self.notes))
        if decision.action in rulings.ACTIONS:
            return [rulings.ruling(decision, self.catalog, last_rulings(self._standing.values()))]
        return self._on_name(decision)

    def add(self, decision: Decision) -> None:
        for change in self._changes_for(decision):
            topic = topic_of(change)
            earlier = self._standing.get(topic)
            if earlier and all(getattr(earlier, one) == getattr(change, one) for one in ("kind", "value", "source")):
                self.unchanged += 1
            elif topic in self._in_batch:
                raise InputError("It contradicts an earlier decision given with it.", "Keep one of the two.")
            else:
                self._check_not_overtaken(change, decision.seen)
                self.changes.append(change)
                self._apply(change)
            self._in_batch.add(topic)

    def _check_not_overtaken(self, change: Change, seen: int | None) -> None:
        """The last decision wins, so one from an old form must not follow a newer one, even a withdrawn one."""
        related = (one for mark in marks_of(change) for one in self._by_mark[mark])
        for one in sorted(related, key=lambda one: -one.id) if seen is not None else ():
            if one.id > (seen or 0) and (one.field == change.field or not (one.field and change.field)):
                raise InputError(
                    f"Correction {one.id}, by {one.author}, was recorded after this form or sheet was made.",
                    "See it among the corrections. If you still mean to, decide again from a new one.",
                )

    def _apply(self, change: Change) -> None:
        self._standing[topic_of(change)] = change
        if change.row_id and change.field:
            self._cells[change.delivery or "", change.row_id][change.field] = change.value
        if change.name:
            bearer, other = sides_of(change)
            self._decided_names.add(name_key(change.name))
            if change.kind == "confirm_name":
                self._confirmed[bearer] = change
            elif bearer in self._confirmed and sides_of(self._confirmed[bearer])[1] == other:
                del self._confirmed[bearer]

    def _on_row(self, decision: Decision, row: RawRow) -> list[Change]:
        if row.part is ENTERED:
            raise InputError(
                f"{row.id} was entered by a steward.", f"Withdraw correction {row.line}, and add it again."
            )
        field = decision.field and field_named(decision.field, row, self.fields)
        copies = None if field == "exposure_id" else self.rows.copies_of(row) or None
        if copies:
            self.notes.append(f"{row.place}: this also applies to its exact copies, {len(copies):,} in all.")
        change = Change(kind="exclude", row_id=row.id, delivery=row.delivery.id, copies=copies, reason=decision.reason)
        if not field:
            return [change]
        cells = row.cells | self._cells[row.delivery.id, row.id]
        if field == "amount" and decision.value is None:
            raise InputError("A row with no amount would be rejected.", "Exclude the row instead, or set it to 0.")
        value = decision.value and self.reader.normalise(field, decision.value, row, cells)
        if note := self._note(row, field, cells | {field: value}):
            self.notes.append(f"{row.place}: {note}")
        return [change.model_copy(update={"kind": "set", "field": field, "value": value})]

    def _note(self, row: RawRow, field: str, cells: dict[str, str | None]) -> str | None:
        value = cells[field]
        if (row.delivery.id, row.id, None) in self._standing:
            return "the row is excluded, so this has no effect until the exclusion is withdrawn."
        if self.reader.is_money(field) and value and row.part.scale != 1:
            return f"{value} is taken in units; the file's scale of {row.part.scale.normalize():,f} does not apply."
        if row.is_malformed and field == "amount":
            return "the line had too many fields, and setting its amount vouches for its other cells."
        if row.is_malformed and "amount" not in self._cells[row.delivery.id, row.id]:
            return "the line has too many fields, and stays rejected until its amount is set."
        if field == "counterparty" and (cells["lei"] or cells["counterparty_id"]):
            return "the row also has an LEI or a client number, which counts before its name."
        if field in ("counterparty", "guarantor") and value:
            release = self.service.release_if_any()
            if release and not release.contents.directory.find(value):
                return f"{value!r} is not in the book yet, so it will be a new counterparty."
        return None

    def _on_name(self, decision: Decision) -> list[Change]:
        name = decision.name or ""
        if decision.action == "deny":
            return self._names.deny(name, decision.counterparty, decision.reason)
        change = self._names.confirm(name, decision.counterparty, decision.reason)
        (bearer, other), is_namesake = sides_of(change), change.target and change.target.name == change.name
        earlier = self._confirmed.get(bearer)
        if (
            earlier
            and not is_namesake
            and other != sides_of(earlier)[1]
            and earlier.counterparty != change.counterparty
        ):
            undo = f"Withdraw correction {earlier.id} first." if isinstance(earlier, Correction) else "Keep one."
            raise InputError(f"{name!r} is already confirmed as another counterparty.", undo)
        if not change.bearer:
            self.notes.append(f"This holds for every counterparty called {change.name!r}, whatever its client number.")
        return [change]
