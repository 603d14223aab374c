"""Saving an edit of the policy, or holding it for a second person. Edits live in the audit chain and nowhere else."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from pydantic import BaseModel, Field

from probant.book.build.background import start_build
from probant.book.catalog import read_catalog
from probant.model.errors import ConflictError, InputError
from probant.model.plan import Language
from probant.service import Service
from probant.store import audit
from probant.store.corrections import Approval, Withdrawal, is_same_person
from probant.store.database import Store
from probant.store.policy_file import APPROVED, MADE, REJECTED, save_policy
from probant.workflows.policy.draft import ChangedSetting, Draft, Setting, draft_policy, needs_build


class Edit(BaseModel):
    id: int
    state: Literal["saved", "awaiting_approval", "rejected"] = Field(description="`saved`: it is in the policy's file.")
    changes: list[ChangedSetting]
    reason: str
    author: str
    made_at: datetime.datetime
    approval: Approval | None = None
    rejection: Withdrawal | None = None

    @property
    def needs_build(self) -> bool:
        return self.state == "saved" and needs_build(self.changes)


def edit_policy(
    service: Service,
    settings: Sequence[Setting],
    author: str,
    reason: str,
    *,
    seen: str | None = None,
    language: Language = "en",
) -> Edit:
    """All of the settings, or none. The rule on a second approver is the one in force before the edit."""
    _require(author)
    with _turn(service):
        draft, edits = draft_policy(service, settings, seen, language), all_edits(service.store)
        for one in edits:  # The form was sent again.
            if one.state == "awaiting_approval" and one.changes == draft.changes:
                return one
        is_held, number = service.workspace.policy().access.second_approver, len(edits) + 1
        told = {
            "state": "awaiting_approval" if is_held else "saved",
            "changes": [one.model_dump() for one in draft.changes],
            "reason": reason.strip(),
        }
        return _record(service.store, MADE, author, told, number, None if is_held else draft)


def approve_edit(service: Service, number: int, approver: str) -> Edit:
    """It is saved only if each of its keys still has the value that its author saw."""
    _require(approver)
    with _turn(service):
        edit = awaiting_edit(service.store, number)
        if is_same_person(edit.author, approver):
            raise InputError(
                f"{edit.author} asked for edit {number}, and cannot also approve it.",
                "Have another steward approve it.",
            )
        draft = draft_policy(service, edit.changes)
        return _record(service.store, APPROVED, approver, {"proposer": edit.author}, number, draft)


def reject_edit(service: Service, number: int, author: str, reason: str) -> Edit:
    """That changes nothing, so its own author may do it too."""
    _require(author, reason)
    with _turn(service):
        awaiting_edit(service.store, number)
        return _record(service.store, REJECTED, author, {"reason": reason.strip()}, number, None)


def build_for(service: Service, edit: Edit, user: str) -> bool:
    """Start the build that an edit needs, if it needs one and there is anything to build."""
    if is_due := edit.needs_build and bool(read_catalog(service.workspace).books()):
        start_build(service.workspace, user)
    return is_due


def all_edits(store: Store) -> list[Edit]:
    """Oldest first."""
    edits: dict[str | None, Edit] = {}
    for entry in audit.entries_of(store, MADE, APPROVED, REJECTED):
        signed = entry.signed()
        if entry.kind == MADE:
            edits[entry.ref] = Edit.model_validate(signed | {"id": entry.ref})
        elif entry.kind == APPROVED:
            edits[entry.ref].state, edits[entry.ref].approval = "saved", Approval.model_validate(signed)
        else:
            edits[entry.ref].state, edits[entry.ref].rejection = "rejected", Withdrawal.model_validate(signed)
    return list(edits.values())


def awaiting_edit(store: Store, number: int) -> Edit:
    for one in all_edits(store):
        if (one.id, one.state) == (number, "awaiting_approval"):
            return one
    raise ConflictError(f"No edit {number} awaits approval.", "It may have been settled since.")


@contextmanager
def _turn(service: Service) -> Iterator[None]:
    service.workspace.policy()  # It finishes an edit that was killed, which it cannot do under the lock.
    with service.workspace.lock("policy"):
        yield


def _require(*texts: str) -> None:
    if not all(text.strip() for text in texts):
        raise InputError("The name or the reason is blank.", "The record keeps both.")


def _record(store: Store, kind: str, user: str, told: Mapping[str, object], number: int, draft: Draft | None) -> Edit:
    if draft:
        save_policy(store, draft.text, draft.seen, kind, user.strip(), told, str(number))
    else:
        audit.record(store, kind, user.strip(), told, str(number))
    return all_edits(store)[number - 1]
