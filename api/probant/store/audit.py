"""The audit log: an append-only chain in which each entry's hash covers the one before it."""

import datetime
import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    Table,
    Text,
    func,
    insert,
    select,
    update,
)

from probant.model.errors import CheckFailedError
from probant.store.database import Store, metadata

FORMAT = 1
ORIGIN = "0" * 64
RESTORE = "Run `probant audit verify`, and restore the store from a backup."

entries = Table(
    "audit_entries",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("format", Integer, nullable=False),
    Column("at", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("ref", Text),
    Column("previous", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Index("audit_entries_by_ref", "kind", "ref"),
)
# One row. New entries follow it, not the last entry, so that a cut tail leaves a gap that stays.
head = Table("audit_head", metadata, Column("seq", BigInteger, nullable=False), Column("hash", Text, nullable=False))
_READ_HEAD, _ADD_ENTRY, _MOVE_HEAD = select(head), insert(entries), update(head)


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


def record(store: Store, kind: str, user: str, payload: Mapping[str, Any], ref: str | None = None) -> Entry:
    """Add an entry. It is on disk when this returns. Dates and decimals in the payload become text."""
    with store.write() as connection:
        return append(connection, kind, user, payload, ref)


def append(connection: Connection, kind: str, user: str, payload: Mapping[str, Any], ref: str | None = None) -> Entry:
    """Add an entry inside a `Store.write` block, so that it stands or falls with the block's other changes."""
    last = connection.execute(_READ_HEAD).first()
    if last is None:
        raise CheckFailedError("The audit chain has lost its head.", RESTORE)
    entry = Entry(
        seq=last.seq + 1,
        format=FORMAT,
        at=datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds"),
        kind=kind,
        actor=_storable(user),
        ref=None if ref is None else _storable(ref),
        previous=last.hash,
        hash="",
        payload=_storable(json.dumps(payload, ensure_ascii=False, separators=(",", ":"), default=str)),
    )
    entry = entry._replace(hash=entry.digest())
    connection.execute(_ADD_ENTRY, entry._asdict())
    connection.execute(_MOVE_HEAD, {"seq": entry.seq, "hash": entry.hash})
    return entry


def find(connection: Connection, *kinds: str, ref: str | None = None) -> list[Entry]:
    """The entries of these kinds, oldest first."""
    query = select(entries).where(entries.c.kind.in_(kinds))
    if ref is not None:
        query = query.where(entries.c.ref == _storable(ref))
    # Sorted here: asked to order by seq, SQLite may prefer a scan of the whole log to the index.
    return sorted(Entry._make(row) for row in connection.execute(query))


def between(first: datetime.date | None, last: datetime.date | None) -> list[ColumnElement[bool]]:
    """The conditions for an entry to be of these days, in UTC."""
    day = func.substr(entries.c.at, 1, 10)
    return [*([day >= str(first)] if first else []), *([day <= str(last)] if last else [])]


def _storable(text: str) -> str:
    """Neither database takes a lone surrogate, and PostgreSQL takes no NUL. Both become JSON escapes."""
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", "\\u0000")
