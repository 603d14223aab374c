"""Settling how the cells of one landed table are to be read."""

from decimal import Decimal
from typing import Any

from probant.intake.deliveries.remembered_options import Memory
from probant.intake.formats.grid import Record, Sheet
from probant.intake.layout import conventions
from probant.intake.layout.columns import Columns
from probant.intake.layout.currencies import check_asides, default_currency, units_of_cells
from probant.intake.layout.landed import Landed
from probant.intake.layout.number_formats import check_currencies, formats_in, scale_shown
from probant.intake.layout.scales import ONE, ask_scale, row_scales, stated_scale, written
from probant.intake.layout.signs import settle_signs
from probant.intake.layout.titles import title_units
from probant.intake.layout.units import header_unit
from probant.intake.options import LoadOptions


def settle_money(
    landed: Landed,
    sheet: Sheet,
    file: str,
    around: list[list[Record]],
    asides: list[Record],
    given: LoadOptions,
    memory: Memory,
) -> dict[str, Any]:
    """The fields of its Part that bear on money. `around` holds the lines that may give a unit, nearest first."""
    columns, remembered = landed.columns, memory.options
    in_cells = units_of_cells(landed)
    factors = {
        "sign": settle_signs(landed, "sign" in given.columns or "sign" in columns.constants),
        "unit": {} if given.scale else row_scales(landed),
        "currency": {cell: unit.scale for cell, unit in in_cells.items() if unit.scale},
    }
    is_settled = bool(given.scale or remembered.scale or factors["unit"])
    stated = stated_scale(columns, around, asides, [sheet.name, file], is_settled)
    if len(scales := set(factors["unit"].values())) == 1 and stated in (None, *scales):
        stated, factors["unit"] = scales.pop(), {}
    scaled = {landed.cell(name): sheet.scaled.get(n, {}) for name, n in columns.found.items() if name in columns.money}
    formats = formats_in(landed.database, landed.part_no, scaled)
    shown = scale_shown(formats, stated, columns.title_of("amount"), bool(given.scale or remembered.scale))
    memory.seen["stated_scale"] = shown and written(shown)
    scale = given.scale or memory.scale(shown)
    for name in ("unit", "currency"):
        if scale != 1 and factors[name]:
            _check_scaled_once(landed, name, factors, scale, is_chosen=bool(given.scale or remembered.scale))
    # A sheet's name gives a currency only beside a scale: "USD" may be a fund's.
    named = [Record(0, [sheet.name])] if any(unit.scale for unit in title_units([Record(0, [sheet.name])])) else []
    currency = default_currency(landed, [*around, named], given, remembered)
    check_asides(columns, asides, currency)
    if in_formats := sheet.currencies.get(columns.found["amount"]):
        marked = [row for row in columns.rows if row.cell(columns.found["amount"]).endswith(tuple(in_formats))]
        cells = [row.cell(columns.found["currency"]) for row in marked if "currency" in columns.found]
        check_currencies(in_formats, columns.title_of("amount"), currency, cells)
    codes = given.codes | {"currency": {cell: unit.currency or cell for cell, unit in in_cells.items()}}
    return {
        "decimal_mark": conventions.decimal_mark(landed, given, remembered),
        "scale": scale,
        "currency": currency,
        "factors": {name: kept for name, cells in factors.items() if (kept := _other_than_one(cells))},
        "header_scales": _header_scales(columns, stated, scale),
        "codes": {name: pairs for name, pairs in codes.items() if pairs and name not in ("sign", "unit")},
        "keys": {name: landed.key(name) for name in ("sign", "unit", "credit") if name in columns.by_field()},
    }


def _header_scales(columns: Columns, stated: Decimal | None, scale: Decimal) -> dict[str, Decimal]:
    """Beside "Exposure (kEUR)", "Provision (EUR)" is in units. Under a title in thousands, it is not."""
    units = {header: header_unit(header) for header in columns.headers}
    is_headed = header_unit(columns.title_of("amount")).scale
    scales = {header: unit.scale or (ONE if unit.currency and is_headed else None) for header, unit in units.items()}
    return {header: own for header, own in scales.items() if own and own not in (stated, scale)}


def _check_scaled_once(
    landed: Landed, name: str, factors: dict[str, dict[str, Decimal]], scale: Decimal, is_chosen: bool
) -> None:
    """A title and a column that give the same scale give it once."""
    if set(factors[name].values()) == {scale} and factors[name].keys() >= landed.values(name).keys():
        factors[name] = {}
    elif name == "unit" or not is_chosen:
        scales = (scale, *factors[name].values()) if name == "unit" else (ONE, scale)
        ask_scale(
            "scaled_twice", *scales, line=landed.columns.header.line, header=landed.columns.title_of(name), stated=scale
        )


def _other_than_one(factors: dict[str, Decimal]) -> dict[str, Decimal]:
    return {key: factor for key, factor in factors.items() if factor != 1}
