"""Money that is in no line's range, and may yet tip its verdict: that of breaks, and of rows with no counterparty."""

from collections import defaultdict
from decimal import Decimal

from probant.book.release.release import Book
from probant.engine.breaks import Balance, breaks_of
from probant.engine.compiler.totals import nameless_rows
from probant.engine.limits.extra_row import FAR, ZERO, ExtraRow, Span
from probant.model.fields import PARTIES


def rows_of_breaks(book: Book) -> list[ExtraRow]:
    """What the book lacks, and what it has too much. A file's totals and its control figures speak of the same rows."""
    witnesses: dict[str | None, dict[str, list[Balance]]] = defaultdict(lambda: defaultdict(list))
    for one in breaks_of(book):
        witnesses[one.source][one.kind].append(one)
    rows = []
    for kinds in witnesses.values():
        for side, sign in (("missing", 1), ("surplus", -1)):
            gravest = max(kinds.values(), key=lambda found: sum(_size(one, side) for one in found))
            rows += [_row(book, one, sign * _size(one, side)) for one in gravest if _size(one, side)]
    return rows


def row_of_nobody(book: Book) -> list[ExtraRow]:
    most = nameless_rows(book).bounded_high
    return [ExtraRow(numbers={"exposure": Span(None, ZERO, most)})] if most > 0 else []


def _size(one: Balance, side: str) -> Decimal:
    amount: Decimal | None = getattr(one, side)
    return FAR if amount is None else amount


def _row(book: Book, one: Balance, amount: Decimal) -> ExtraRow:
    known = {name: frozenset[str | None]([value]) for name, value in one.keys.items() if name not in PARTIES}
    numbers = {"exposure": Span(None, min(amount, ZERO), max(amount, ZERO))}
    if amount < 0:  # Rows that should not be there take their other amounts with them.
        others = (field.name for field in book.policy.all_fields.values() if field.type == "money")
        numbers = dict.fromkeys(others, Span(None, -FAR, ZERO)) | numbers
    return ExtraRow(known, numbers)
