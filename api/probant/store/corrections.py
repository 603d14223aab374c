"""The ledger of corrections. Like answers, they live in the audit chain and nowhere else."""

import datetime
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from probant.model.errors import ConflictError, InputError, NotFoundError
from probant.model.folding import fold
from probant.store import audit
from probant.store.database import Store, Transaction

MADE, WITHDRAWN = "correction", "correction_withdrawn"
APPROVED, WITHDRAWAL_ASKED, WITHDRAWAL_REJECTED = "correction_approved", "withdrawal_asked", "withdrawal_rejected"
_KINDS = (MADE, WITHDRAWN, APPROVED, WITHDRAWAL_ASKED, WITHDRAWAL_REJECTED)
Kind = Literal[
    "set",
    "add",
    "exclude",
    "confirm_name",
    "deny_name",
    "is_total",
    "is_company",
    "repeats",
    "distinct",
    "legs",
    "versions",
    "map_value",
]
RULINGS = ("repeats", "distinct", "legs", "versions")


class Bearer(BaseModel):
    """How a counterparty was known when a decision was made, so that it is found again under a new name or number."""

    name: str | None = None
    lei: str | None = None
    client_id: str | None = None
    source: str | None = Field(default=None, description="Whose number it is. Null where the list gives it.")
    is_listed: bool = False
    has_namesakes: bool = Field(default=False, description="If so, its name alone does not tell it.")
    shares_id: bool = Field(default=False, description="If so, its id alone does not tell it.")


class Change(BaseModel):
    """What a steward decided, checked and in its normal form."""

    kind: Kind
    row_id: str | None = Field(default=None, description="For `set` and `exclude`.")
    delivery: str | None = Field(default=None, description="The one that held the row.")
    copies: list[str] | None = Field(default=None, description="The row's exact copies, by their ids.")
    field: str | None = None
    value: str | None = Field(default=None, description="Null blanks the cell. Amounts are unscaled, dates ISO.")
    text: str | None = Field(default=None, description="For `map_value`: what files write for `value`.")
    name: str | None = Field(default=None, description="The unresolved name, as typed.")
    counterparty: str | None = Field(default=None, description="The key of the counterparty that it is, or is not.")
    bearer: Bearer | None = Field(default=None, description="Who bore the name. Null for all who do.")
    target: Bearer | None = Field(default=None, description="Who had that key.")
    source: str | None = None
    other_source: str | None = None
    deal: str | None = Field(default=None, description="An exposure_id. Null for all the deals of the source.")
    label: str | None = Field(default=None, description="The name on a source's lines that may be totals.")
    cells: dict[str, str] | None = Field(default=None, description="For `add`: the deal, by field.")
    date: datetime.date | None = Field(default=None, description="For `add`: that of the delivery that left it out.")
    rows_sha256: str | None = Field(default=None, description="For `add`: of that delivery's rows.")
    reason: str


class Approval(BaseModel):
    author: str
    made_at: datetime.datetime


class Withdrawal(BaseModel):
    author: str
    reason: str
    made_at: datetime.datetime


class Correction(Change):
    id: int
    author: str
    made_at: datetime.datetime
    withdrawal: Withdrawal | None = None
    needs_approval: bool = Field(default=False, description="Whether the policy then asked for a second person.")
    approval: Approval | None = None
    withdrawal_asked: Withdrawal | None = Field(default=None, description="It counts once a second person approves.")

    @property
    def is_active(self) -> bool:
        """Whether a build takes it up."""
        return self.withdrawal is None and (self.approval is not None or not self.needs_approval)

    @property
    def proposer(self) -> str | None:
        """Who waits for a second person to approve it, or its withdrawal."""
        if self.withdrawal:
            return None
        return self.withdrawal_asked.author if self.withdrawal_asked else None if self.is_active else self.author

    def can_be_approved_by(self, person: str) -> bool:
        return self.proposer is not None and not is_same_person(person, self.proposer)


def is_same_person(one: str, other: str) -> bool:
    return (fold(one) or one) == (fold(other) or other)


def add_corrections(store: Store, changes: Sequence[Change], author: str) -> list[Correction]:
    """Record all of them, or none."""
    held = {"needs_approval": True} if _needs_second_person(store) else {}
    with store.write() as connection:
        first = _last(audit.find(connection, MADE)) + 1
        return [
            _correction(audit.append(connection, MADE, author, one.model_dump(exclude_none=True) | held, str(number)))
            for number, one in enumerate(changes, first)
        ]


def withdraw_correction(store: Store, correction_id: int, author: str, reason: str) -> Correction:
    """Undoing a correction moves figures as much as making it, so it needs the second person too."""
    needs_approval = _needs_second_person(store)
    with store.write() as connection:
        found = _one(connection, correction_id)
        if found.withdrawal:
            raise InputError(f"Correction {correction_id} was already withdrawn, by {found.withdrawal.author}.")
        if needs_approval and (asked := found.withdrawal_asked):
            raise InputError(f"{asked.author} already asked to withdraw correction {correction_id}.", "Approve that.")
        kind = WITHDRAWAL_ASKED if needs_approval and found.is_active else WITHDRAWN
        audit.append(connection, kind, author, {"reason": reason}, ref=str(correction_id))
        return _one(connection, correction_id)


def approve_corrections(store: Store, ids: Sequence[int], approver: str, withdrawal: bool) -> list[Correction]:
    """Approve them, or their withdrawal: all of them, or none."""
    with store.write() as connection:
        for found in _awaiting(connection, ids, withdrawal):
            if not found.can_be_approved_by(approver):
                raise InputError(
                    f"{found.proposer} asked for this change to correction {found.id}, and cannot also approve it.",
                    "Have another steward approve it.",
                )
            audit.append(connection, APPROVED, approver, {"proposer": found.proposer}, ref=str(found.id))
        return [_one(connection, number) for number in dict.fromkeys(ids)]


def reject_corrections(
    store: Store, ids: Sequence[int], author: str, reason: str, withdrawal: bool
) -> list[Correction]:
    """Turn down what each one awaits. That moves no figure, so its proposer may do it too."""
    with store.write() as connection:
        for found in _awaiting(connection, ids, withdrawal):
            kind = WITHDRAWAL_REJECTED if found.withdrawal_asked else WITHDRAWN
            audit.append(connection, kind, author, {"reason": reason}, ref=str(found.id))
        return [_one(connection, number) for number in dict.fromkeys(ids)]


def all_corrections(store: Store) -> list[Correction]:
    """Oldest first, withdrawn ones included."""
    return _ledger(audit.entries_of(store, *_KINDS))


def last_correction(store: Store) -> int:
    """Its number, or 0."""
    return _last(audit.entries_of(store, MADE))


def standing_corrections(store: Store) -> list[Correction]:
    """Those that are not withdrawn, approved or not. Oldest first."""
    return [correction for correction in all_corrections(store) if correction.withdrawal is None]


def active_corrections(store: Store) -> list[Correction]:
    """Those that a build takes up. Oldest first."""
    return [correction for correction in all_corrections(store) if correction.is_active]


def topic_of_ruling(ruling: Change) -> Hashable:
    """Of the rulings on one topic, the last holds."""
    is_on_twins = ruling.kind == "distinct" and not ruling.other_source
    return frozenset((ruling.source, ruling.other_source)), ruling.deal, is_on_twins


def last_rulings(changes: Iterable[Change]) -> list[Change]:
    """Those on deals that look alike."""
    return list({topic_of_ruling(one): one for one in changes if one.kind in RULINGS}.values())


def _needs_second_person(store: Store) -> bool:
    return store.workspace.policy().access.second_approver


def _last(made: list[audit.Entry]) -> int:
    return max((int(entry.ref or 0) for entry in made), default=0)


def _one(connection: Transaction, correction_id: int) -> Correction:
    for found in _ledger(audit.find(connection, *_KINDS, ref=str(correction_id))):
        return found
    raise NotFoundError(f"There is no correction {correction_id}.", "`probant correct list` shows them.")


def _awaiting(connection: Transaction, ids: Sequence[int], withdrawal: bool) -> list[Correction]:
    """The caller says which they saw, since approving a withdrawal does the opposite of approving a correction."""
    found = [_one(connection, number) for number in dict.fromkeys(ids)]
    for one in found:
        if one.proposer is None:
            raise InputError(f"Correction {one.id} awaits no approval.", "`probant correct list` shows those that do.")
        if withdrawal and not one.withdrawal_asked:
            raise ConflictError(
                f"Nobody asks to withdraw correction {one.id}: it awaits approval itself.",
                "Leave out `--withdrawal`, or `withdrawal` in the API.",
            )
        if one.withdrawal_asked and not withdrawal:
            raise ConflictError(
                f"What awaits approval is {one.proposer}'s request to withdraw correction {one.id}.",
                "To decide on that, say so: `--withdrawal`, or `withdrawal` in the API.",
            )
    return found


def _ledger(entries: list[audit.Entry]) -> list[Correction]:
    made: dict[str | None, Correction] = {}
    for entry in entries:
        if entry.kind == MADE:
            made[entry.ref] = _correction(entry)
        elif entry.ref in made:
            _amend(made[entry.ref], entry)
    return list(made.values())


def _amend(correction: Correction, entry: audit.Entry) -> None:
    signed, asked = entry.signed(), correction.withdrawal_asked
    correction.withdrawal_asked = Withdrawal.model_validate(signed) if entry.kind == WITHDRAWAL_ASKED else None
    if entry.kind == WITHDRAWN:
        correction.withdrawal = Withdrawal.model_validate(signed)
    elif entry.kind == APPROVED and asked:
        correction.withdrawal = asked
    elif entry.kind == APPROVED:
        correction.approval = Approval.model_validate(signed)


def _correction(entry: audit.Entry) -> Correction:
    return Correction.model_validate(entry.signed() | {"id": entry.ref})
