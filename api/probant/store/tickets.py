"""The helpdesk events that were acknowledged, until each one's note is written. Drafts are in the audit chain."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Column, Float, Index, Integer, Table, Text, and_, insert, select, update

from probant.store.database import Store
from probant.store.tables import metadata

_SAME_MESSAGE_S = 600

events = Table(
    "helpdesk_events",
    metadata,
    Column("source", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("thread", "title", "text", "state")),
    Column("received", Float, nullable=False),  # Times are in seconds since 1970.
    Column("due", Float),  # Null once it is done or has failed for good.
    Column("attempts", Integer, nullable=False),
    Column("ticket_id", Text),
    Column("error", Text),
    Index("helpdesk_events_by_due", "due"),
    Index("helpdesk_events_by_thread", "source", "thread"),
)


class Event(NamedTuple):
    source: str
    id: str
    thread: str  # The helpdesk's ticket or conversation.
    title: str
    text: str
    state: str = "waiting"  # Then done or failed. A message that came twice is repeated.
    received: float = 0
    due: float | None = None
    attempts: int = 0
    ticket_id: str | None = None
    error: str | None = None


def add_event(store: Store, event: Event) -> bool:
    """False for one that is known. Zendesk tells of a first message twice, as a ticket and as a comment."""
    now = time.time()
    is_same_message = and_(
        events.c.thread == event.thread, events.c.text == event.text, events.c.received > now - _SAME_MESSAGE_S
    )
    known = select(events.c.id).where(events.c.source == event.source)
    with store.write() as connection:
        if connection.execute(known.where(events.c.id == event.id)).first():
            return False
        is_new = not connection.execute(known.where(is_same_message)).first()
        state = {"state": "waiting", "due": now} if is_new else {"state": "repeated", "due": None}
        connection.execute(insert(events), event._asdict() | state | {"received": now})
    return is_new


def claim_event(store: Store, sources: list[str], lease_s: float) -> Event | None:
    """The next one that is due. If its taker dies, it falls due again when the lease ends."""
    due = select(events).where(events.c.source.in_(sources), events.c.due <= time.time()).order_by(events.c.due)
    with store.read() as connection:
        if not connection.execute(due.limit(1)).first():
            return None
    with store.write() as connection:
        if (row := connection.execute(due.limit(1)).first()) is None:
            return None
        event = Event(**row._mapping)
        connection.execute(_change(event).values(due=time.time() + lease_s, attempts=event.attempts + 1))
    return event._replace(attempts=event.attempts + 1)


def change_event(store: Store, event: Event, **values: Any) -> bool:
    """False if another has taken it over since."""
    with store.write() as connection:
        return connection.execute(_change(event).values(**values)).rowcount == 1


def retry_failed(store: Store) -> int:
    again = update(events).where(events.c.state == "failed").values(state="waiting", due=time.time())
    with store.write() as connection:
        return connection.execute(again).rowcount


def latest_events(store: Store, count: int) -> list[Event]:
    query = select(events).order_by(events.c.received.desc()).limit(count)
    with store.read() as connection:
        return [Event(**row._mapping) for row in connection.execute(query)]


def _change(event: Event) -> Any:
    return update(events).where(
        events.c.source == event.source, events.c.id == event.id, events.c.attempts == event.attempts
    )
