"""Sign-offs: a named person vouches for one date of one release. They live in the audit chain and nowhere else."""

import datetime

from pydantic import BaseModel, Field

from probant.model.answer import Number
from probant.store import audit
from probant.store.database import Store

KIND = "signoff"


class Signed(BaseModel):
    """What is signed."""

    release: str
    date: datetime.date
    total: Number = Field(description="Of the kept rows at that date.")
    currency: str
    note: str = ""
    breaks: int = Field(default=0, description="How many breaks the book had. With any, the note is the reason.")


class Signoff(Signed):
    author: str
    made_at: datetime.datetime
    entry: int = Field(description="Its number in the audit chain.")


def add_signoff(store: Store, signed: Signed, author: str) -> Signoff:
    return _signoff(audit.record(store, KIND, author, signed.model_dump(mode="json"), ref=str(signed.date)))


def all_signoffs(store: Store, day: datetime.date | None = None) -> list[Signoff]:
    """Oldest first."""
    return [_signoff(entry) for entry in audit.entries_of(store, KIND, ref=str(day) if day else None)]


def standing_signoffs(store: Store) -> dict[datetime.date, Signoff]:
    """The latest one of each date, which is what later figures are held against."""
    return dict(sorted({one.date: one for one in all_signoffs(store)}.items()))


def _signoff(entry: audit.Entry) -> Signoff:
    return Signoff.model_validate(entry.signed() | {"entry": entry.seq})
