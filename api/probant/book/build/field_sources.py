"""The prepared sources about fields: which the books have, where their cells are, and the values that are known."""

import json
from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from probant.book.build.inputs import BookInputs
from probant.book.build.parties import Records
from probant.book.catalog import CREDIT_FIELDS, EXPOSURE_FIELDS, Delivery, Part
from probant.book.duck import literal, parquet
from probant.book.field_places import landed_columns, other_keys, places_of_fields
from probant.book.release.gold import optional_columns
from probant.model.fields import CODED, Fields, built_in_fields, value_key
from probant.model.headers import fraction_unit

_DECIDED, _DECLARED, _SEEN = 1, 2, 3  # Whose word on a value counts first.


class FieldSources:
    """For the books of one run, which share their columns."""

    def __init__(self, books: list[BookInputs]) -> None:
        self._books, self._fields = books, books[0].policy.all_fields
        corrected = {one.field for book in books for one in book.corrections if one.row_id}
        corrected |= {name for book in books for one in book.decisions for name in one.cells or ()}
        self._in_rows = [
            field
            for field in self._fields.cells()
            if field.name in corrected or any(book.sources_with.get(field.name) for book in books)
        ]
        self._in_list = {name for book in books for places in book.listed_places.values() for name in places}
        self._added = [field for field in self._in_rows if field.column not in EXPOSURE_FIELDS]

    def fields(self) -> Records:
        gold = optional_columns(self._fields)
        every = [*(self._fields[name] for name in CODED), *gold]
        own = [one for one in every if self._fields.get(one.name) is one]
        in_rows = {*CODED, *(one.column for one in self._in_rows)}
        in_list = {"country", "sector", *(self._fields[name].column for name in self._in_list)}
        in_rows |= {one.column for one in own if one.of and self._fields[one.of].column in in_rows | in_list}
        dimensions = {one.column for one in own if one.dimension}
        landed = {*EXPOSURE_FIELDS, *(one.column for one in self._added)}
        records: Records = []
        for one in every:
            held = (one.column in group for group in (landed, in_rows, in_list, dimensions))
            is_closed = one.type == "ordered" and not one.dimension  # An entry of `dimensions` takes any value.
            kind = (one.type, one.sql_type, one.origin)
            records.append((one.column, *kind, gold.get(one), *held, is_closed, one.is_probability))
        for name in EXPOSURE_FIELDS:
            if name not in {one.column for one in every}:
                type = "category" if name == "exempt" else "text"
                records.append((name, type, "string", "core", None, True, True, False, False, True, False))
        return [(number, *record) for number, record in enumerate(records, 1)]

    def values(self, seen: Mapping[str, list[str]]) -> Records:
        """`seen` has the values at the dates that are already built, whose spelling these dates follow."""
        records: Records = []
        for field in self._fields.values():
            if field.is_read_as_category:
                declared = {value: value for value in (*field.order, *field.codes, *field.spellings)}
                declared |= {text: value for value, texts in field.spellings.items() for text in texts}
                records += [(field.column, *pair, True, _DECLARED) for pair in declared.items()]
                records += [(field.column, text, None, True, _DECLARED) for text in field.blanks]
                records += [(field.column, value, value, False, _SEEN) for value in seen.get(field.name, ())]
        decisions = (one for one in self._books[0].decisions if one.kind == "map_value")
        latest = {(one.field, value_key(one.text or "")): one for one in decisions}
        for one in latest.values():
            if mapped := self._fields.get(one.field or ""):
                records.append((mapped.column, one.text, one.value, True, _DECIDED))
        return records

    def fraction_units(self, delivery: Delivery, feed_no: int) -> Records:
        return [
            (feed_no, part.part_no, self._fields[name].column, unit)
            for part in delivery.parts
            for name, place in places_of_fields(delivery, part, self._fields).items()
            if (unit := fraction_unit(part.headers[place]))
        ]

    def lay_out(self, connection: DuckDBPyConnection, delivery: Delivery, rows: Path, copy: Path) -> bool:
        """Write the rows with a text column for each field, unless they are right as they were landed."""
        cells = {part.part_no: _Cells(delivery, part, self._fields) for part in delivery.parts}
        keys = sorted({key for one in cells.values() for key in one.keys.values() if key not in one.apart})
        spare = [name for name in connection.sql(f"from {parquet([rows])}").columns if name in CREDIT_FIELDS]

        def by_part(expressions: Mapping[int, str]) -> str:
            if len(distinct := set(expressions.values())) == 1:
                return distinct.pop()
            return f"case part_no {' '.join(f'when {n} then {one}' for n, one in expressions.items())} end"

        names = dict.fromkeys([*CODED, *(one.name for one in built_in_fields().cells() if one.name in EXPOSURE_FIELDS)])
        moved = {
            name: by_part({n: one.sql(name, keys) for n, one in cells.items()})
            for name in names
            if any(one.has_moved(name) for one in cells.values())
        }
        columns = {one.name: one.column for one in self._added}
        if not moved and set(columns.values()) <= set(spare) and all(one.is_in(columns) for one in cells.values()):
            return False
        moved["other"] = by_part({n: one.rest() for n, one in cells.items()})
        added = {one.column: by_part({n: own.sql(one.name, keys) for n, own in cells.items()}) for one in self._added}
        members = f"json_extract_string(other, [{', '.join(literal(f'/{key}') for key in keys)}])" if keys else "null"
        connection.execute(f"""
            copy (
                select * exclude (members, {", ".join([*moved, *spare])}),
                    {", ".join(f"cast({sql} as varchar) as {name}" for name, sql in (moved | added).items())}
                from (select *, {members} as members from {parquet([rows])})
            ) to {literal(str(copy))} (format parquet, compression lz4_raw, write_bloom_filter false)
        """)
        return True

    def listed(self, connection: DuckDBPyConnection, book: BookInputs, path: Path) -> dict[str, Records]:
        """The cells of the list that feed a field. Each book's list is a part of feed 0."""
        assert book.reference
        part_no, rows = self._books.index(book) + 1, connection.sql(f"from {parquet([path])}")
        cells: dict[tuple[int, str], str] = {}
        units = {}
        for part in book.reference.parts:
            landed = landed_columns(book.reference, part)
            keys = other_keys(part.headers, landed) if "other" in rows.columns else {}
            for name, place in book.listed_places[part.part_no].items():
                column = self._fields[name].column
                cell = f"json_extract_string(other, {literal(f'/{keys[place]}')})" if place in keys else "null"
                found = rows.select(f"line, {landed.get(place, cell)}").fetchall()
                cells |= {(line, column): text for line, text in found if text is not None}
                units[column] = fraction_unit(part.headers[place])
        listed = [(book.date, part_no, *place, text) for place, text in cells.items()]
        return {"listed_cells": listed, "fraction_units": [(0, part_no, *one) for one in units.items() if one[1]]}


class _Cells:
    """Where rows.parquet holds the cells of one part's fields."""

    def __init__(self, delivery: Delivery, part: Part, fields: Fields) -> None:
        self._landed = landed_columns(delivery, part)
        self._places = places_of_fields(delivery, part, fields)
        self._others = other_keys(part.headers, self._landed)
        self.apart = part.apart
        self.keys = {name: self._others[place] for name, place in self._places.items() if place in self._others}

    def sql(self, name: str, keys: list[str]) -> str:
        if name in self.keys:
            return self.apart.get(self.keys[name]) or f"members[{keys.index(self.keys[name]) + 1}]"
        if name in self._places:
            return self._landed[self._places[name]]
        return name if name in EXPOSURE_FIELDS and not self.has_moved(name) else "null"

    def is_in(self, columns: Mapping[str, str]) -> bool:
        """Whether the columns that were written apart are these fields' own, and none is left in `other`."""
        return self.apart == {key: columns.get(name) for name, key in self.keys.items()}

    def has_moved(self, name: str) -> bool:
        return self._places.get(name) != next((place for place, one in self._landed.items() if one == name), None)

    def rest(self) -> str:
        """The cells that are still no field's."""
        freed = [f"{literal(key)}, {column}" for key, column in self.apart.items() if key not in self.keys.values()]
        if not freed:
            return self._left()
        both = f"json_merge_patch(coalesce({self._left()}, '{{}}'), json_object({', '.join(freed)}))"
        return f"nullif({both}::varchar, '{{}}')"

    def _left(self) -> str:
        if not self.keys:
            return "other"
        if not (left := [key for key in self._others.values() if key not in self.keys.values()]):
            return "null"
        taken = literal(json.dumps(dict.fromkeys(self.keys.values()), ensure_ascii=False))
        # Parsing is slow, and what is left is often a column of remarks that few rows fill.
        has_any = " or ".join(f"contains(other, {literal(json.dumps(key, ensure_ascii=False))})" for key in left)
        return f"case when {has_any} then nullif(json_merge_patch(other, {taken})::varchar, '{{}}') end"
