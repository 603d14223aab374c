"""The audit chain's tables, for queries that are put together, and the `metadata` that every other table joins."""

import datetime

from sqlalchemy import BigInteger, Column, ColumnElement, Index, Integer, MetaData, Table, Text, func

metadata = MetaData()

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


def between(first: datetime.date | None, last: datetime.date | None) -> list[ColumnElement[bool]]:
    """The conditions for an entry to be of these days, in UTC."""
    day = func.substr(entries.c.at, 1, 10)
    return [*([day >= str(first)] if first else []), *([day <= str(last)] if last else [])]
