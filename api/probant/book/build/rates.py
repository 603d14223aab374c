"""The exchange rates that a book may use: the loaded ones, the ECB's history, and those fixed to the euro."""

import csv
import zipfile
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from currency_converter import CURRENCY_FILE

from probant.book.catalog import Catalog
from probant.book.duck import connect, parquet
from probant.store.workspace import Workspace

MAX_AGE_DAYS = 7
FETCHED = "ecb"  # The source of `rates update`. Like the bundled history, it yields to the bank's own rates.
_STILL_A_GUIDE = timedelta(366)


class Rate(NamedTuple):
    rate_date: date
    currency: str
    rate: Decimal
    load_order: int  # 0 for an official rate.


def loaded_rates(workspace: Workspace, catalog: Catalog, days: Iterable[date]) -> list[Rate]:
    wanted = sorted(_weeks_up_to(days))
    rates = []
    with connect() as connection:
        for order, delivery in enumerate(catalog.current("rates"), 1):
            table = parquet([workspace.rows_of(delivery.id)])
            query = f"select date, currency, rate from {table} where date in (select unnest(?)) order by all"
            rows = connection.execute(query, [wanted]).fetchall()
            rates += [Rate(*row, 0 if delivery.source == FETCHED else order) for row in rows]  # type: ignore[call-arg]
    return rates


def rates_for(days: Iterable[date], loaded: list[Rate]) -> list[Rate]:
    """Every rate of the week up to each of these days."""
    wanted = _weeks_up_to(days)
    official = [Rate(day, *quote, 0) for day in sorted(wanted) for quote in _official_on(day).items()]
    return list(dict.fromkeys(official + [rate for rate in loaded if rate.rate_date in wanted]))


def rates_at(workspace: Workspace, catalog: Catalog, day: date) -> dict[str, Decimal]:
    """The rates that stg_rates will choose for a delivery of this day."""
    return chosen_rates(day, loaded_rates(workspace, catalog, [day]))


def chosen_rates(day: date, offered: list[Rate]) -> dict[str, Decimal]:
    rates = sorted(rates_for([day], offered), key=lambda one: (one.load_order > 0, one.rate_date, one.load_order))
    return {one.currency: one.rate for one in rates} | {"EUR": Decimal(1)}


def official_rate(currency: str, day: date) -> Decimal | None:
    """To check another rate by, and never to convert. Up to a year past the history, its last one will do."""
    end = history_ends()
    start = end if end < day <= end + _STILL_A_GUIDE else day
    quotes = (_official_on(start - timedelta(age)) for age in range(MAX_AGE_DAYS + 1))
    code = "CNY" if currency == "CNH" else currency
    return next((one[code] for one in quotes if code in one), None)


def can_be_fetched(currency: str, day: date) -> bool:
    """Whether the ECB still quoted it when the bundled history ended, and has published more since."""
    return day > history_ends() and currency in _official_on(history_ends())


@cache
def history_ends() -> date:
    return date.fromisoformat(max(_history().keys() - {"Date"}))


def _weeks_up_to(days: Iterable[date]) -> set[date]:
    return {day - timedelta(age) for day in days for age in range(MAX_AGE_DAYS + 1)}


@lru_cache(64)
def _official_on(day: date) -> dict[str, Decimal]:
    history = _history()
    cells = zip(history["Date"].split(","), history.get(day.isoformat(), "").split(","), strict=False)
    quoted = {currency: Decimal(cell) for currency, cell in cells if cell not in ("", "N/A")}
    return quoted | {one.currency: one.rate for one in _fixed() if one.rate_date <= day}


@cache
def _fixed() -> list[Rate]:
    """Pegs, and the currencies that the euro replaced. Each starts where the ECB's quotes of it end."""
    with Path(__file__).with_name("fixed_rates.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [Rate(date.fromisoformat(row["since"]), row["currency"], Decimal(row["rate"]), 0) for row in rows]


@cache
def _history() -> dict[str, str]:
    """The ECB's lines by their first cell. The package's own conversion uses floats and fills gaps from later days."""
    with zipfile.ZipFile(CURRENCY_FILE) as archive:
        lines = archive.read(archive.namelist()[0]).decode().splitlines()
    return {first: rest for first, _, rest in (line.partition(",") for line in lines)}
