"""Which column of a file feeds each optional field. A build asks again, so a field may be declared after the load."""

import functools
import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from probant.book.catalog import EXPOSURE_FIELDS, Delivery, Part
from probant.model.fields import CODED, Field, Fields, built_in_fields
from probant.model.folding import fold
from probant.model.headers import BRACKETS, header_words, phrases, without_brackets, without_fraction_unit

Cells = dict[str, str | None]


def places_of_fields(delivery: Delivery, part: Part, fields: Fields) -> dict[str, int]:
    """By field's name, its column's position: from `--column`, else the policy, else the load, else a usual header."""
    given = {fold(name): header for name, header in delivery.options.get("columns", {}).items()}
    given |= {fold(name): value for name, value in delivery.options.get("constants", {}).items()}
    loaded = {fold(name): place for name, place in _places_at_load(delivery, part).items()}
    wanted = [*(fields[name] for name in CODED), *fields.cells()]
    places = {one.name: loaded[fold(one.name)] for one in wanted if fold(one.name) in given.keys() & loaded.keys()}
    wanted = [one for one in wanted if one.name not in places and given.get(fold(one.name)) != ""]
    places |= {one.name: found[0] for one in wanted if (found := claimed_by(one, part.headers))}
    declined = {place for place, header in enumerate(part.headers) if header in part.declined}
    for one in (one for one in wanted if one.is_built_in and one.name not in places):
        if fold(one.name) in loaded:
            found = [place for place in [loaded[fold(one.name)]] if place not in places.values()]
        else:
            is_as_at_load = one.order == built_in_fields()[one.name].order
            taken = {*loaded.values(), *places.values(), *(declined if is_as_at_load else ())}
            found = [] if one.name in EXPOSURE_FIELDS else usual_places(one, part.headers, taken)
        if len(found) == 1:
            places[one.name] = found[0]
    return places


def other_cells(part: Part, row: Mapping[str, Any]) -> Cells:
    """By key, the cells of a row of rows.parquet that are in none of EXPOSURE_FIELDS."""
    return {**json.loads(row["other"] or "{}"), **{key: row[column] for key, column in part.apart.items()}}


def cell_reader(delivery: Delivery, part: Part, fields: Fields) -> Callable[[Mapping[str, Any]], Cells]:
    """What gives a raw row's cells by field's name, from its columns in rows.parquet."""
    own, places = landed_columns(delivery, part), places_of_fields(delivery, part, fields)
    keys, blank = other_keys(part.headers, own), dict.fromkeys([*CODED, *(one.name for one in fields.cells())])

    def read(row: Mapping[str, Any]) -> Cells:
        landed, members = {name: row[name] for name in EXPOSURE_FIELDS}, other_cells(part, row)
        found = {
            name: landed[own[place]] if place in own else members.get(keys[place]) for name, place in places.items()
        }
        return landed | blank | found

    return read


def claimed_by(field: Field, headers: Sequence[str]) -> list[int]:
    """The columns that the policy gives a field, compared ever more loosely: "LTV (%)" is an `ltv`."""
    for form in (str.strip, fold, lambda text: _bare(field, text)) if field.claims else ():
        if (wanted := form(field.claims or "")) and (
            found := [n for n, one in enumerate(headers) if form(one) == wanted]
        ):
            return found
    return []


def usual_places(field: Field, headers: Sequence[str], taken: Collection[int] = ()) -> list[int]:
    """The free columns whose header is best for a built-in field."""
    free = {place: _bare(field, header) for place, header in enumerate(headers) if place not in taken}
    for names in field.headers.get("names", ()):
        if found := [place for place, header in free.items() if header in _usual(names)]:
            return found
    return []


def landed_columns(delivery: Delivery, part: Part) -> dict[int, str]:
    """By position, the columns that have a column of their own in rows.parquet."""
    return {place: name for name, place in _places_at_load(delivery, part).items() if name in EXPOSURE_FIELDS}


def other_keys(headers: Sequence[str], landed: Collection[int]) -> dict[int, str]:
    """By position, the key in `other` of each of the rest."""
    keys: dict[int, str] = {}
    for place, header in enumerate(headers):
        if place not in landed:
            key = fold(header)
            keys[place] = key if key and key not in keys.values() else f"{key or 'column'} #{place + 1}"
    return keys


def _places_at_load(delivery: Delivery, part: Part) -> dict[str, int]:
    """Where headers repeat, only `--column NAME=#3` says which was meant."""
    given: Mapping[str, str] = delivery.options.get("columns", {})
    places = {name: part.headers.index(header) for name, header in part.columns.items() if header in part.headers}
    for name in places:
        if (number := re.fullmatch(r"#([0-9]+)", given.get(name, ""))) and given[name] not in part.headers:
            meant = int(number[1]) - 1
            places[name] = meant if part.headers[meant : meant + 1] == [part.columns[name]] else places[name]
    return places


@functools.cache
def _usual(names: str) -> frozenset[str]:
    return frozenset(name.replace(" ", "") for name in phrases(names))


@functools.lru_cache(8192)
def _bare(field: Field, header: str) -> str:
    """What brackets say of money is its unit, which may not be the amount's."""
    if field.type != "money":
        header = without_brackets(header)
    elif BRACKETS.search(header) or "%" in header:
        return ""
    words = without_fraction_unit(header) if field.type == "fraction" else header.replace("%", " pct ")
    return (header_words(words) if field.is_built_in else fold(words)).replace(" ", "")
