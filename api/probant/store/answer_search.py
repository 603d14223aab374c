"""Finding past answers by their words, whatever the case or the accents."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Select, select

from probant.model.answer import Answer
from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.model.folding import fold
from probant.store.answers import KIND
from probant.store.audit import Entry
from probant.store.database import Store
from probant.store.tables import between, entries

_MOST_WORDS = 12


class Asked(NamedTuple):
    id: str
    release: str | None
    at: datetime


def answers_given(store: Store) -> Iterator[Asked]:
    """Every answer and refusal, oldest first, read a few at a time."""
    query = select(entries).where(entries.c.kind == KIND).order_by(entries.c.seq)
    with store.read() as connection, connection.execute(query.execution_options(yield_per=500)) as rows:
        for entry in map(Entry._make, rows):
            yield Asked(str(entry.ref), entry.content()["release"], datetime.fromisoformat(entry.at))


class Found(NamedTuple):
    seq: int
    asked_by: str
    answer: Answer


def search_answers(
    store: Store,
    text: str = "",
    *,
    clearance: Clearance = WHOLE_BOOK,
    user: str | None = None,
    decision: str = "",
    days: tuple[date | None, date | None] = (None, None),
    before: int = 0,
    limit: int = 50,
) -> list[Found]:
    """Newest first, from before the entry `before`. Each word must be in the id, question, reading or text."""
    if not store.exists:
        return []
    words = fold(text).split()[:_MOST_WORDS]
    query = _narrowed(words, user, decision, before).where(*between(*days)).execution_options(yield_per=limit)
    with store.read() as connection, connection.execute(query) as rows:
        found = _matching(map(Entry._make, rows), words)
        return list(islice((one for one in found if clearance.covers(one.answer.clearance)), limit))


def _narrowed(words: list[str], user: str | None, decision: str, before: int) -> Select[tuple[object, ...]]:
    # Joined to an empty text, the kind is not looked up in its index, which would mean sorting the whole log.
    query = select(entries).where(entries.c.kind + "" == KIND).order_by(entries.c.seq.desc())
    for word in words:
        # SQL knows no accents, so there a letter that may bear one stands for any.
        query = query.where(entries.c.payload.ilike(f"%{re.sub('[^0-9bdfghjkmpqrtvwx]', '_', word)}%"))
    if user:
        query = query.where(entries.c.actor == user.replace("\0", ""))
    if decision in ("answered", "refused"):
        query = query.where(entries.c.payload.contains(f'"decision":"{decision}"'))
    return query.where(entries.c.seq < before) if before else query


def _matching(candidates: Iterator[Entry], words: list[str]) -> Iterator[Found]:
    for entry in candidates:
        answer = Answer.model_validate_json(entry.payload)  # An altered one is listed; opening it says so.
        said = fold(f"{answer.id} {answer.question or ''} {answer.reading} {answer.text}") if words else ""
        if all(word in said for word in words):
            yield Found(entry.seq, entry.actor, answer)
