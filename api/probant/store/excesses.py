"""Excesses: leave to stand beyond a limit, for a time. They live in the audit chain and nowhere else."""

import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from probant.model.answer import Number
from probant.model.errors import InputError, NotFoundError
from probant.store import audit
from probant.store.corrections import Approval, Withdrawal, is_same_person
from probant.store.database import Store, Transaction

MADE, APPROVED, WITHDRAWN = "excess", "excess_approved", "excess_withdrawn"
_KINDS = (MADE, APPROVED, WITHDRAWN)


class Terms(BaseModel):
    """What is allowed, on one line of one limit."""

    rule: str
    plan: dict[str, Any] | None = Field(default=None, description="The rule's. Under another plan the excess lapses.")
    ids: list[str | None] = Field(description="The line's keys, as the release tells them apart.")
    keys: dict[str, str | None]
    unit: str
    limit: Number = Field(description="As it stood.")
    bound: Literal["max", "min"]
    amount: Number = Field(description="How far beyond the limit the line may stand.")
    since: datetime.date = Field(description="The first reporting date that it covers.")
    until: datetime.date = Field(description="Its last day.")
    owner: str = Field(description="Who answers for bringing the line back.")
    reason: str


class Excess(Terms):
    id: int
    author: str
    made_at: datetime.datetime
    needs_approval: bool = Field(default=False, description="Whether the policy then asked for a second person.")
    approval: Approval | None = None
    withdrawal: Withdrawal | None = None

    @property
    def is_awaiting(self) -> bool:
        return self.needs_approval and not (self.approval or self.withdrawal)


def add_excess(store: Store, terms: Terms, author: str) -> Excess:
    _require(author, "The author's name")
    held = {"needs_approval": store.workspace.policy().access.second_approver}
    with store.write() as connection:
        number = len(audit.find(connection, MADE)) + 1
        audit.append(connection, MADE, author, terms.model_dump(mode="json") | held, str(number))
        return _one(connection, number)


def approve_excess(store: Store, number: int, approver: str) -> Excess:
    _require(approver, "The approver's name")
    with store.write() as connection:
        found = _one(connection, number)
        if not found.is_awaiting:
            raise InputError(f"Excess {number} awaits no approval.", "`probant excess list` shows those that do.")
        if is_same_person(approver, found.author):
            raise InputError(
                f"{found.author} asked for excess {number}, and cannot also approve it.",
                "Have another steward approve it.",
            )
        audit.append(connection, APPROVED, approver, {"proposer": found.author}, str(number))
        return _one(connection, number)


def withdraw_excess(store: Store, number: int, author: str, reason: str) -> Excess:
    """That only tightens a control, so it needs no second person."""
    _require(author, "The author's name")
    _require(reason, "The reason")
    with store.write() as connection:
        if earlier := _one(connection, number).withdrawal:
            raise InputError(f"Excess {number} was already withdrawn, by {earlier.author}.")
        audit.append(connection, WITHDRAWN, author, {"reason": reason}, str(number))
        return _one(connection, number)


def all_excesses(store: Store) -> list[Excess]:
    """Oldest first, withdrawn ones included."""
    return _register(audit.entries_of(store, *_KINDS))


def _require(text: str, what: str) -> None:
    if not text.strip():
        raise InputError(f"{what} is blank.", "The record keeps it.")


def _one(connection: Transaction, number: int) -> Excess:
    for found in _register(audit.find(connection, *_KINDS, ref=str(number))):
        return found
    raise NotFoundError(f"There is no excess {number}.", "`probant excess list` shows them.")


def _register(entries: list[audit.Entry]) -> list[Excess]:
    made: dict[str | None, Excess] = {}
    for entry in entries:
        signed = entry.signed()
        if entry.kind == MADE:
            made[entry.ref] = Excess.model_validate(signed | {"id": entry.ref})
        elif entry.kind == APPROVED:
            made[entry.ref].approval = Approval.model_validate(signed)
        else:
            made[entry.ref].withdrawal = Withdrawal.model_validate(signed)
    return list(made.values())
