"""Telling, while loading, which rows will find no rate and which rates take the place of others."""

from datetime import date

from probant.book.build.rates import FETCHED, loaded_rates, rates_at
from probant.book.catalog import read_catalog
from probant.book.duck import connect, parquet
from probant.book.macros import render
from probant.book.missing_rates import advice_on
from probant.intake.deliveries.drafts import Pending
from probant.intake.layout.units import currency_code
from probant.intake.reference.rates import Rates
from probant.store.workspace import ROWS, Workspace


def rates_lacking(workspace: Workspace, pending: list[Pending], reporting: str) -> list[str]:
    """Advice on each currency, at the last date that lacks its rate."""
    catalog = read_catalog(workspace)
    lacking: dict[str, date] = {}
    for one in pending:
        if one.date and (foreign := _currencies(one) - {reporting}):
            lacking |= dict.fromkeys((foreign | {reporting}) - rates_at(workspace, catalog, one.date).keys(), one.date)
    return [
        f"{advice_on(code, day)} Until then, rows that need it are left out." for code, day in sorted(lacking.items())
    ]


def rates_replaced(workspace: Workspace, files: list[Rates], source: str) -> list[str]:
    if source == FETCHED:
        return []
    new = {key: rate for file in files for key, rate in file.values.items()}
    loaded = loaded_rates(workspace, read_catalog(workspace), {day for day, _ in new})
    old = {(one.rate_date, one.currency): one.rate for one in loaded if one.load_order}
    changes = [
        f"{code} on {day} goes from {float(rate):g} to {float(new[day, code]):g}"
        for (day, code), rate in old.items()
        if new.get((day, code), rate) != rate
    ]
    more = f", and {len(changes) - 5:,} more" * (len(changes) > 5)
    return [f"It changes rates that were loaded before: {', '.join(changes[:5])}{more}."] * bool(changes)


def _currencies(delivery: Pending) -> set[str]:
    """Symbols are slow to read, so they count only where nothing else gives a currency."""
    defaults = {part.part_no: part.currency for part in delivery.parts}
    rows, bare = parquet([delivery.folder / ROWS]), [number for number, code in defaults.items() if not code]
    symbols = f"""select distinct {render("amount_symbol", "text")} from (
        select distinct regexp_replace(amount, '[0-9]+', '1', 'g') as text from {rows}
        where currency is null and list_contains(?, part_no))"""
    with connect() as database:
        cells = database.execute(f"select distinct part_no, currency from {rows}").fetchall()
        texts = [cell or defaults[number] for number, cell in cells]
        texts += [symbol for (symbol,) in database.execute(symbols, [bare]).fetchall()] if None in texts else []
    return {code for text in texts if text and (code := currency_code(text))}
