"""The audit log: an append-only chain in which each entry's hash covers the one before it."""

import datetime
import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from probant.model.errors import CheckFailedError
from probant.store.database import Store, Transaction, run

FORMAT = 1
ORIGIN = "0" * 64
RESTORE = "Run `probant audit verify`, and restore the store from a backup."


class Entry(NamedTuple):
    seq: int
    format: int
    at: str  # ISO, in UTC.
    kind: str
    actor: str
    ref: str | None  # The id of what it is about.
    previous: str
    hash: str
    payload: str  # JSON.

    def digest(self) -> str:
        heading = [self.format, self.seq, self.previous, self.at, self.kind, self.actor, self.ref]
        line = json.dumps(heading, separators=(",", ":"), default=repr)
        return hashlib.sha256(f"{line}\n{self.payload}".encode()).hexdigest()

    def content(self) -> Any:
        """The payload, provided that it is still what was written."""
        if self.digest() != self.hash:
            raise CheckFailedError(f"Audit entry {self.seq} was altered after it was written.", RESTORE)
        return json.loads(self.payload)

    def signed(self) -> dict[str, Any]:
        return {**self.content(), "author": self.actor, "made_at": self.at}


_COLUMNS = ", ".join(Entry._fields)
_ADD_ENTRY = f"insert into audit_entries ({_COLUMNS}) values (:{', :'.join(Entry._fields)})"


def record(store: Store, kind: str, user: str, payload: Mapping[str, Any], ref: str | None = None) -> Entry:
    """Add an entry. It is on disk when this returns. Dates and decimals in the payload become text."""
    with store.plain(to_write=True) as connection:
        return append(connection, kind, user, payload, ref)


def append(connection: Transaction, kind: str, user: str, payload: Mapping[str, Any], ref: str | None = None) -> Entry:
    """Add an entry inside a `Store.write` block, so that it stands or falls with the block's other changes."""
    heads = list(run(connection, "select seq, hash from audit_head", {}))
    if not heads:
        raise CheckFailedError("The audit chain has lost its head.", RESTORE)
    seq, previous = heads[0]
    entry = Entry(
        seq=seq + 1,
        format=FORMAT,
        at=datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds"),
        kind=kind,
        actor=_storable(user),
        ref=None if ref is None else _storable(ref),
        previous=previous,
        hash="",
        payload=_storable(json.dumps(payload, ensure_ascii=False, separators=(",", ":"), default=str)),
    )
    entry = entry._replace(hash=entry.digest())
    run(connection, _ADD_ENTRY, entry._asdict())
    run(connection, "update audit_head set seq = :seq, hash = :hash", {"seq": entry.seq, "hash": entry.hash})
    return entry


def entries_of(store: Store, *kinds: str, ref: str | None = None) -> list[Entry]:
    """The entries of these kinds, oldest first. Asking creates no store."""
    if not store.exists:
        return []
    with store.plain() as connection:
        return find(connection, *kinds, ref=ref)


def find(connection: Transaction, *kinds: str, ref: str | None = None) -> list[Entry]:
    """The same, inside a transaction."""
    values = {f"kind{n}": kind for n, kind in enumerate(kinds)}
    query = f"select {_COLUMNS} from audit_entries where kind in (:{', :'.join(values)})"
    if ref is not None:
        query, values["ref"] = f"{query} and ref = :ref", _storable(ref)
    # Sorted here: asked to order by seq, SQLite may prefer a scan of the whole log to the index.
    return sorted(map(Entry._make, run(connection, query, values)))


def _storable(text: str) -> str:
    """Neither database takes a lone surrogate, and PostgreSQL takes no NUL. Both become JSON escapes."""
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", "\\u0000")
