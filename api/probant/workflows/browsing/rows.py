"""What cleaning did to the rows: in numbers, and row by row beside the cells as they were typed."""

from decimal import Decimal
from typing import NamedTuple

from probant.book.build.entered_deals import entered_in
from probant.book.catalog import ENTERED, split_row_id
from probant.book.release.release import Book, Release, Row
from probant.book.release.rows import select_rows
from probant.model.errors import NotFoundError
from probant.model.folding import fold
from probant.store.corrections import Correction
from probant.store.workspace import Workspace
from probant.workflows.stewardship.raw_rows import RawRow, RawRows

_SCORES = """
    select floor(score * 10) / 10 as band, sum(row_count) as count from fct_quality
    where status = 'kept' group by 1 order by 1 desc
"""
_CONDITIONS = {
    "status": "status = ?",
    "reason": "list_contains(string_split(reasons || ',' || flags, ','), ?)",
    "band": "status = 'kept' and floor(score * 10) = ?::int",
    "name": "counterparty_no in (select counterparty_no from dim_counterparties where contains(spellings, ?))",
}


class Pair(NamedTuple):
    raw: RawRow
    clean: Row


def score_bands(book: Book) -> dict[int, int]:
    """How many kept rows score in each tenth. Band 9 is from 0.9 to under 1."""
    return {int(Decimal(str(row["band"])) * 10): row["count"] for row in book.recall(_SCORES)}


def list_rows(workspace: Workspace, book: Book, filters: dict[str, str], offset: int, limit: int) -> list[Pair]:
    """In the files' order. `filters` may hold a status, a reason or flag, a score band, and part of a name."""
    given = {name: fold(text) if name == "name" else text for name, text in filters.items() if text}
    where = " and ".join(_CONDITIONS[name] for name in given) or "true"
    # Sorting whole rows would read every column of the book.
    places = f"select source, part_no, line from fct_rows where {where} order by all limit ? offset ?"
    page = f"(from fct_rows semi join ({places}) using (source, part_no, line))"
    query = f"{select_rows(book.policy, page)} order by r.source, r.part_no, r.line"
    return _paired(workspace, book, book.recall(query, (*given.values(), limit, offset)))


def book_holding(release: Release, row_id: str) -> Book:
    """The latest one that has the row's file."""
    applied = [Correction.model_validate(one) for one in release.manifest.corrections if one.get("cells")]
    for day, entry in reversed(release.manifest.books.items()):
        if any(
            f"{ENTERED.row_prefix}{one.id}" == row_id for held in entry.deliveries for one in entered_in(held, applied)
        ):
            return release.book(day)
        if any(row_id.startswith(part.row_prefix) for delivery in entry.deliveries for part in delivery.parts):
            return release.book(day)
    return release.book()


def find_row(workspace: Workspace, book: Book, row_id: str) -> Pair:
    try:
        prefix, line = split_row_id(row_id)
    except ValueError:
        prefix, line = "", 0
    query = f"{select_rows(book.policy, '(from fct_rows where line = ?)')} where files.row_prefix = ?"
    if not 0 < line < 2**31 or not (rows := book.recall(query, (line, prefix))):
        raise NotFoundError(f"The book of {book.date} has no row {row_id[:80]!r}.", "Its file may have been replaced.")
    return _paired(workspace, book, rows[:1])[0]


def _paired(workspace: Workspace, book: Book, rows: list[Row]) -> list[Pair]:
    raw = RawRows(workspace, book.entry.deliveries, (row["row"] for row in rows), book.policy.all_fields)
    return [Pair(raw.find(row["row"], row["source"]), row) for row in rows]
