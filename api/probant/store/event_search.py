"""Finding the audit log's entries other than answers."""

from collections.abc import Collection
from datetime import date

from sqlalchemy import select

from probant.store.answers import KIND
from probant.store.audit import Entry
from probant.store.database import Store
from probant.store.tables import between, entries


def search_events(
    store: Store,
    kinds: Collection[str] = (),
    *,
    user: str = "",
    days: tuple[date | None, date | None] = (None, None),
    before: int = 0,
    limit: int | None = None,
) -> list[Entry]:
    """Newest first, from before the entry `before`."""
    if not store.exists:
        return []
    query = select(entries).where(entries.c.kind.in_(kinds) if kinds else entries.c.kind != KIND, *between(*days))
    if user:
        query = query.where(entries.c.actor == user.replace("\0", ""))
    if before:
        query = query.where(entries.c.seq < before)
    with store.read() as connection:
        return [*map(Entry._make, connection.execute(query.order_by(entries.c.seq.desc()).limit(limit)))]
