"""The limits in a list of counterparties. They are never converted, so their unit must be sure."""

import re
from decimal import Decimal

from probant.intake.formats.grid import Record
from probant.intake.layout.columns import is_blank
from probant.intake.layout.conventions import mark_of
from probant.intake.layout.number_formats import Shown, scale_shown
from probant.intake.layout.scales import ask_scale
from probant.intake.layout.titles import scale_hints, title_units
from probant.intake.layout.units import Unit, currency_code, header_unit, is_dollar, split_unit
from probant.intake.layout.values import read_amounts, read_symbols
from probant.intake.layout.vocabulary import is_label
from probant.intake.options import LoadOptions
from probant.intake.reference.table import Listing
from probant.model.errors import InputError

_A_POWER = re.compile("1(000){0,3}")


def read_limits(listing: Listing, options: LoadOptions) -> list[Decimal | None]:
    cells = _cells(listing)
    if not any(cells):
        return [None] * len(cells)
    stated = next((unit.scale for unit in _stated_units(listing) if unit.scale), None)
    texts = [Record(listing.columns.header.line, [listing.columns.title_of("limit")]), *_lines_around(listing)]
    for record, hinted in [] if stated or options.scale else scale_hints(texts)[:1]:
        ask_scale("possible_scale", hinted, Decimal(1), line=record.line, text=" ".join(record.filled)[:120])
    by_line = listing.sheet.scaled.get(listing.columns.found["limit"], {})
    formats = {by_line.get(row.line, Shown()) for row, cell in zip(listing.rows, cells, strict=True) if cell}
    scale = options.scale or scale_shown(formats, stated, listing.columns.title_of("limit")) or Decimal(1)
    mark, scales = options.decimal or mark_of(listing.rows, cells), _own_scales(listing, cells, options)
    read = {one: read_amounts(cells, mark, one or scale) for one in set(scales)}
    return [read[one][place] for place, one in enumerate(scales)]


def _own_scales(listing: Listing, cells: list[str], options: LoadOptions) -> list[Decimal | None]:
    """What a `Unit` column says of each limit: "kEUR", "millions" or 1000."""
    index = None if options.scale else next(iter(listing.columns.ranked("other.scale")), None)
    texts = [row.cell(index) if cell else "" for row, cell in zip(listing.rows, cells, strict=True)]
    scales = {text: _scale_in(text) for text in set(texts)}
    return [scales[text] for text in texts]


def _scale_in(cell: str) -> Decimal | None:
    digits = re.sub(r"[\s,.'’]", "", cell)
    return Decimal(digits) if _A_POWER.fullmatch(digits) else split_unit(f"in {cell}")[0].scale


def check_currency(listing: Listing, options: LoadOptions, reporting: str) -> None:
    """Turn away limits that the file, or `--currency`, gives in another currency than the book's."""
    cells = _cells(listing)
    if not any(cells):
        return
    header = split_unit(listing.columns.title_of("limit"))[0]
    default = Unit(options.currency) if options.currency and not header.currency else None
    default = default or next((unit for unit in _stated_units(listing) if unit.currency), Unit())
    columns = [] if options.currency or header.currency else listing.columns.ranked("other.limit_currency")
    for row, cell, symbol in zip(listing.rows, cells, read_symbols(cells), strict=True):
        named = symbol or next(filter(None, map(row.cell, columns)), "")
        unit = Unit(currency_code(named), None, named == "$") if named else default
        if cell and unit.currency not in (None, reporting) and not (unit.is_bare_dollar and is_dollar(reporting)):
            raise InputError(
                f"the limit on line {row.line} is in {unit.currency}, and limits are "
                f"compared in the reporting currency, {reporting}.",
                f"Convert the limits to {reporting}, or pass --column limit= to leave them out."
                + f" If they are in {reporting} already, pass --currency {reporting}."
                * (not (symbol or header.currency or options.currency)),
            )


def _cells(listing: Listing) -> list[str]:
    return ["" if is_blank(cell) or is_label(cell, "nothing", "null") else cell for cell in listing.cells("limit")]


def _stated_units(listing: Listing) -> list[Unit]:
    return [header_unit(listing.columns.title_of("limit")), *title_units(_lines_around(listing))]


def _lines_around(listing: Listing) -> list[Record]:
    return [record for record in listing.sheet.sample if record.line < listing.columns.header.line] + listing.footers
