"""Exchange rates, in units per euro: a user's own table, or the ECB's CSV and XML."""

import datetime
import functools
import itertools
from dataclasses import dataclass
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from probant.intake.deliveries.drafts import Draft, Original, Pending
from probant.intake.formats import open_sheets
from probant.intake.formats.grid import Record, Sheet, in_blocks
from probant.intake.layout.columns import Columns, is_blank
from probant.intake.layout.conventions import mark_of
from probant.intake.layout.dates import ask_order, readings_of, shown_order
from probant.intake.layout.sheets import choose_sheets
from probant.intake.layout.units import currency_code, split_unit
from probant.intake.layout.values import read_amounts
from probant.intake.options import LoadOptions
from probant.intake.reference.quotes import Quote, per_euro
from probant.intake.reference.table import Listing, find_columns, only_sheet
from probant.intake.report import FileReport
from probant.model.errors import InputError
from probant.store.workspace import ROWS

_SCHEMA = pa.schema([("date", pa.date32()), ("currency", pa.string()), ("rate", pa.decimal128(16, 9))])
_HEADER = ["date", "currency", "rate"]
_HIGHEST = 10**7
_A_LINE = "A line gives a date, a currency, and its units for one euro."
_THOUSAND = Decimal(1000)  # Amounts are read to six decimals, and rates have nine.


@dataclass
class Rates:
    listing: Listing
    values: dict[tuple[datetime.date, str], Decimal]

    @property
    def report(self) -> FileReport:
        days = [day for day, _ in self.values]
        return self.listing.report.model_copy(update={"rows": len(days), "dates": sorted({min(days), max(days)})})


def read_rates(original: Original, options: LoadOptions) -> Rates:
    sheets = [
        _one_rate_per_line(one)
        for one in open_sheets(original.path, original.scratch, options.encoding, options.separator)
    ]
    required = ("currency", "rate") if options.date else ("date", "currency", "rate")
    chosen = choose_sheets(sheets, options.sheets, lambda sheet: find_columns(sheet, options, required))
    listing = Listing.read(original, *only_sheet(chosen))
    quoted = zip(listing.rows, listing.cells("rate"), strict=True)
    for row in [row for row, rate in quoted if is_blank(rate)]:
        listing.skipped["line with no rate"].add(row)
    listing.rows = [row for row in listing.rows if not is_blank(row.cell(listing.columns.found["rate"]))]
    if not listing.rows:
        raise InputError("it holds no rate.", "Check that it is the right file.")
    return Rates(listing, _values(listing, options))


def land_rates(rates: Rates, draft: Draft) -> Pending:
    pending = Pending(None, draft.new_folder(), [rates.listing.part(1, len(rates.values))])
    rows = sorted((day, code, rate) for (day, code), rate in rates.values.items())
    pq.write_table(pa.table(list(zip(*rows, strict=True)), schema=_SCHEMA), pending.folder / ROWS)
    pending.keep(rates.listing.original)
    return pending


def check_files_agree(files: list[Rates]) -> None:
    """Of two loads the later wins, but one load has no order that the user chose."""
    for one, other in itertools.combinations(files, 2):
        for (day, code), rate in one.values.items():
            if other.values.get((day, code), rate) != rate:
                names = f"{one.listing.original.name} and {other.listing.original.name}"
                raise InputError(f"{names} give two rates for {code} on {day}.", "Load the one that should win last.")


def _values(listing: Listing, options: LoadOptions) -> dict[tuple[datetime.date, str], Decimal]:
    units = _other_column(listing, "other.rate_units")
    counts = read_amounts([row.cell(units) or "1" for row in listing.rows]) if units is not None else None
    cells = zip(
        listing.rows,
        _days(listing, options),
        _rates(listing, options),
        counts or itertools.repeat(Decimal(1)),
        strict=False,
    )
    base = options.base or _stated_base(listing)
    quotes = [_checked(listing.columns, base, *one) for one in cells]
    first: dict[tuple[datetime.date, str], Quote] = {}
    for one in per_euro(quotes, base, units is not None, options):
        one = one._replace(rate=round(one.rate, 9))
        if not 0 < one.rate < _HIGHEST:
            raise InputError(f"on line {one.line}, the rate per euro is not between 0 and {_HIGHEST:,}.", _A_LINE)
        if (other := first.setdefault((one.day, one.currency), one)).rate != one.rate:
            cause = f"lines {other.line} and {one.line} give two rates for {one.currency} on {one.day}."
            raise InputError(cause, "Keep one of them.")
    return {key: one.rate for key, one in first.items()}


def _other_column(listing: Listing, term: str) -> int | None:
    return next((index for index in listing.columns.ranked(term) if listing.columns.values(index)), None)


def _stated_base(listing: Listing) -> str | None:
    """From a column, or from the rate's header: "Rate per USD"."""
    index = _other_column(listing, "other.rate_base")
    named = {currency_code(cell) for cell in listing.columns.values(index)} if index is not None else set()
    if len(named - {None}) > 1:
        raise InputError(f"column {listing.columns.listed([index or 0])} gives several base currencies.", _A_LINE)
    return next(filter(None, named), None) or split_unit(listing.columns.title_of("rate"))[0].currency


def _checked(
    columns: Columns,
    base: str | None,
    row: Record,
    day: datetime.date | None,
    rate: Decimal | None,
    units: Decimal | None,
) -> Quote:
    cells = {name: row.cell(columns.found.get(name)) for name in _HEADER}
    code = currency_code(cells["currency"].upper().removeprefix(f"{base or 'EUR'}/"))
    if not day:
        fault = f"the date {cells['date']!r} is unreadable"
    elif not code:
        fault = f"{cells['currency']!r} is not a currency"
    elif rate is None or not 0 < rate < _HIGHEST:
        fault = f"the rate {cells['rate']!r} is not a number above 0 and below {_HIGHEST:,}"
    elif units is None or units <= 0:
        fault = "the units are not a number above 0"
    else:
        return Quote(row.line, day, code, rate, units)
    raise InputError(f"on line {row.line}, {fault}.", _A_LINE)


def _days(listing: Listing, options: LoadOptions) -> list[datetime.date | None]:
    texts = listing.cells("date")
    readings = readings_of(sorted(set(texts) - {""}))
    order = options.date_order or shown_order(readings) or ask_order(readings, or_date=False)
    return [readings[text][order == "mdy"] if text in readings else None if text else options.date for text in texts]


def _rates(listing: Listing, options: LoadOptions) -> list[Decimal | None]:
    """Rates often have three decimals, so a point alone is a decimal point."""
    texts = listing.cells("rate")
    mark = options.decimal or (mark_of(listing.rows, texts) if any("," in text for text in texts) else ".")
    distinct = list(set(texts))
    read = dict(zip(distinct, read_amounts(distinct, "." if mark == "mixed" else mark, _THOUSAND), strict=True))
    return [None if (rate := read[text]) is None else rate / _THOUSAND for text in texts]


def _one_rate_per_line(sheet: Sheet) -> Sheet:
    """The ECB's CSV has a column per currency."""
    for header in sheet.sample[:30]:
        codes = [cell for cell in header.filled[1:] if cell.isupper() and currency_code(cell)]
        if codes and len(codes) == len(header.filled) - 1 and not any(map(str.isdigit, header.filled[0])):
            records = [Record(0, _HEADER), *_from_columns(sheet, header)]
            return Sheet(sheet.name, sheet.format, functools.partial(in_blocks, records))
    return sheet


def _from_columns(sheet: Sheet, header: Record) -> list[Record]:
    first, *others = [index for index, cell in enumerate(header.cells) if cell]
    return [
        Record(record.line, [record.cell(first), header.cells[index], record.cell(index)])
        for record in sheet.records()
        if record.line > header.line
        for index in others
        if not is_blank(record.cell(index))
    ]
