"""Checking the audit chain from its first entry to its head."""

import re
from typing import NamedTuple, Self

from sqlalchemy import select

from probant.model.errors import CheckFailedError, InputError
from probant.store.audit import ORIGIN, Entry
from probant.store.database import Store
from probant.store.tables import entries, head

_NEXT_STEP = "Keep a copy of the store as it is, and compare it with a backup."


class Head(NamedTuple):
    """An entry's number and hash, which vouch for it and for all before it."""

    seq: int
    hash: str

    def __str__(self) -> str:
        return f"{self.seq}:{self.hash}"

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip().lower())):
            raise InputError(f"{text!r} is not a head.", "Give it as `probant audit verify` printed it: NUMBER:HASH.")
        return cls(int(match[1]), match[2])


def verify(store: Store, kept: Head | None = None) -> Head:
    """Return the head, or name the first entry that is altered or missing. `kept` is a head noted earlier."""
    reached = Head(0, ORIGIN)
    with store.read() as connection:
        heads = [Head._make(row) for row in connection.execute(select(head))]
        with connection.execute(select(entries).order_by(entries.c.seq).execution_options(yield_per=500)) as rows:
            for row in rows:
                reached = _follow(reached, Entry._make(row), kept)
    if len(heads) != 1:
        raise CheckFailedError(f"The audit chain's head is missing, after entry {reached.seq}.", _NEXT_STEP)
    if (last := max(heads[0].seq, kept.seq if kept else 0)) > reached.seq:
        raise _missing(reached.seq + 1, last)
    if heads[0] != reached:
        raise CheckFailedError(f"Audit entry {reached.seq} is not the head that was recorded.", _NEXT_STEP)
    return reached


def _follow(reached: Head, entry: Entry, kept: Head | None) -> Head:
    if entry.seq > reached.seq + 1:
        raise _missing(reached.seq + 1, entry.seq - 1)
    if entry.digest() != entry.hash:
        about = " ".join(str(part) for part in (entry.kind, entry.ref) if part)
        raise CheckFailedError(f"Audit entry {entry.seq} ({about!r}) was altered.", _NEXT_STEP)
    if entry.previous != reached.hash:
        raise CheckFailedError(
            f"Audit entry {max(reached.seq, 1)} was rewritten: the chain breaks on reaching entry {entry.seq}.",
            _NEXT_STEP,
        )
    if kept and kept.seq == entry.seq and kept.hash != entry.hash:
        raise CheckFailedError(
            f"Audit entry {entry.seq} does not have the hash that you kept: the chain was rewritten at or before it.",
            _NEXT_STEP,
        )
    return Head(entry.seq, entry.hash)


def _missing(first: int, last: int) -> CheckFailedError:
    which = f"entry {first} is" if first == last else f"entries {first} to {last} are"
    return CheckFailedError(f"Audit {which} missing.", _NEXT_STEP)
