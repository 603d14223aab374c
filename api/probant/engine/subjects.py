"""From the names in a plan to the counterparties and groups of one book."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from probant.book.release.directory import Counterparty, Directory
from probant.book.release.release import Book, Row
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import People
from probant.engine.compiler.totals import NOTHING
from probant.model.answer import Status

NOBODY = People(frozenset(), frozenset())


@dataclass(frozen=True)
class Subject:
    """A counterparty or a group in one book, with its whole exposure."""

    key: str
    name: str
    number: int | None = None  # None where only other dates know it.
    people: People = NOBODY
    value: Decimal = NOTHING
    low: Decimal = NOTHING
    high: Decimal | None = NOTHING
    limit: Decimal | None = None
    status: Status | None = None
    member_count: int = 1
    row: Row | None = field(default=None, compare=False)  # Of fct_subject_totals.


def subject_in(book: Book, directory: Directory, counterparty: Counterparty, level: str) -> Subject:
    """Under its key or a former one. At group level, the group that it belongs to at this date."""
    keys = (counterparty.key, *directory.former_keys.get(counterparty.key, []))
    if not (entries := run(book, "counterparty", keys=keys)):
        return Subject(counterparty.key, counterparty.name)
    entry = min(entries, key=lambda row: keys.index(row["counterparty_key"]))
    (row,) = run(book, "subject", level=level, number=entry["group_no" if level == "group" else "counterparty_no"])
    whole = (row[name] for name in ("value", "low", "high", "limit_amount", "status", "member_count"))
    subject = Subject(row["counterparty_key"], row["name"], row["subject_no"], People.of(row["members"]), *whole)
    return replace(subject, row=row)
