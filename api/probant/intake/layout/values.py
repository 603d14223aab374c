"""Amounts and dates, read by the dbt project's own macros."""

import datetime
import json
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from probant.book.duck import connect
from probant.book.macros import render
from probant.model.errors import InputError

__all__ = ["read_amounts", "read_dates", "read_symbols"]

DecimalMark = Literal[".", ",", "mixed"]
DateOrder = Literal["dmy", "mdy"]
Texts = Sequence[str | None]


def read_amounts(
    texts: Texts, decimal_mark: DecimalMark = "mixed", scale: Decimal = Decimal(1)
) -> list[Decimal | None]:
    """Each amount times `scale`, to six decimals, or None where it is unreadable."""
    return _each(texts, render("read_amount", "text", f"'{decimal_mark}'", f"cast('{scale:f}' as decimal(18, 6))"))


def typed_amount(text: str, decimal_mark: DecimalMark | None = None) -> Decimal:
    """One that a person gives as an option. A comma that may be either mark is not guessed."""
    (amount,) = read_amounts([text], decimal_mark or ".")
    if amount is None or (not decimal_mark and "," in text and marks_shown([text]) == ["open"]):
        raise InputError(f"“{text[:80]}” is not clearly an amount.", "Write it like 77000000.00 or 77 000 000,00.")
    return amount


def read_symbols(texts: Texts) -> list[str | None]:
    """The currency written in each amount, in lower case."""
    return _each(texts, render("amount_symbol", "text"))


def marks_shown(texts: Texts) -> list[str | None]:
    """What each amount says of the decimal mark: '.', ',', 'open' or nothing."""
    return _each(texts, render("decimal_mark_shown", "text"))


def read_dates(texts: Texts, date_order: DateOrder = "dmy") -> list[datetime.date | None]:
    """Each date, or None where it is unreadable. A bare month is its first day."""
    return _each(texts, render("read_date", "text", f"'{date_order}'"))


def read_dates_both_ways(texts: Texts) -> list[tuple[datetime.date | None, datetime.date | None]]:
    """Each date with the day first, and with the month first."""
    if not texts:
        return []
    orders = "(values ('dmy'), ('mdy')) as orders(date_order)"
    expression = render("read_date", "text", "date_order")
    found = _query(texts, f"select {expression} from texts, {orders} order by position, date_order")
    return list(zip(found[::2], found[1::2], strict=True))


def read_period_ends(texts: Texts) -> list[datetime.date | None]:
    """The last day of each bare month, quarter or year, and None for any other text."""
    return _each(texts, render("read_period_end", "text"))


def _each(texts: Texts, expression: str) -> list[Any]:
    return _query(texts, f"select {expression} from texts order by position") if texts else []


def _query(texts: Texts, query: str) -> list[Any]:
    """The texts travel as one JSON value, which binds far faster than a list."""
    source = """select unnest(cells) as text, generate_subscripts(cells, 1) as position
        from (select from_json(?, '["varchar"]') as cells)"""
    with connect() as database:
        database.execute(f"create table texts as {source}", [json.dumps(list(texts))])
        return [value for (value,) in database.execute(query).fetchall()]
