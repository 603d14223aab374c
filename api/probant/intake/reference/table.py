"""Reading a file of reference data: one small table, held in memory."""

import functools
import json
from collections import defaultdict
from dataclasses import dataclass, field

from probant.book.catalog import Part
from probant.book.field_places import other_keys
from probant.book.placeholders import is_error
from probant.intake.deliveries.drafts import Original
from probant.intake.formats.grid import Block, Record, Sheet
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import ColumnError, Columns, places_of
from probant.intake.layout.lines import Kind
from probant.intake.layout.optional_fields import declined, take_claimed, take_usual
from probant.intake.layout.spills import spills_of
from probant.intake.layout.tables import likeliest_header
from probant.intake.options import FIELDS, LoadOptions
from probant.intake.questions import put
from probant.intake.report import FileReport, SkippedLines
from probant.model.errors import InputError

_LONGEST_NAME_IN_WORDS = 30


@dataclass
class Listing:
    original: Original
    sheet: Sheet
    columns: Columns
    rows: list[Record] = field(default_factory=list)
    skipped: defaultdict[str, SkippedLines] = field(default_factory=lambda: defaultdict(SkippedLines))
    notes: list[str] = field(default_factory=list)
    footers: list[Record] = field(default_factory=list)

    @classmethod
    def read(cls, original: Original, sheet: Sheet, columns: Columns) -> "Listing":
        put(*columns.questions)
        listing = cls(original, sheet, columns)
        for record in sheet.records():
            if record.line != columns.header.line:
                _check_no_error(record, columns)
                kind = _kind(record, columns.header)
                listing.rows.append(record) if kind is Kind.ROW else listing.skipped[kind].add(record)
                listing.footers += [record] * (kind is Kind.NOTE)
        if not listing.rows:
            raise InputError("it has a header and no rows.", "Check that the export finished, and load it again.")
        for spill in spills_of(columns, sheet.separator, ("limit", "rate", "amount", "debit", "credit")):
            spill.watch(Block.of(listing.rows))
            spill.ask()
        return listing

    def cells(self, name: str) -> list[str]:
        return [row.cell(self.columns.found.get(name)) for row in self.rows]

    @functools.cached_property
    def unused(self) -> list[int]:
        """The columns that hold something, and that no field takes."""
        return [index for index in self.columns.free if any(row.cell(index) for row in self.rows)]

    def others(self) -> list[str | None]:
        """Each row's cells in the columns that have none of their own, as a JSON object by folded header."""
        own = [place for name, place in self.columns.found.items() if name in FIELDS["counterparties"]]
        keys = {key: n for n, key in other_keys(self.columns.headers, own).items() if n not in self.columns.ignored}
        found = ({key: cell for key, index in keys.items() if (cell := row.cell(index))} for row in self.rows)
        return [json.dumps(cells, ensure_ascii=False) if cells else None for cells in found]

    def part(self, part_no: int, rows: int) -> Part:
        file = {"file": self.original.name, "sha256": self.original.sha256, "sheet": self.sheet.name}
        layout = {"headers": self.columns.headers, "columns": self.columns.by_field()}
        passed = [self.columns.headers[place] for place in sorted({*self.columns.ignored, *declined(self.columns)})]
        return Part.model_validate({"part_no": part_no, "rows": rows, "declined": passed} | file | layout)

    @property
    def report(self) -> FileReport:
        return FileReport(
            file=self.original.name,
            format=self.sheet.format,
            sheets=[self.sheet.name] if self.sheet.name else [],
            rows=len(self.rows),
            columns=self.columns.by_field(),
            skipped={str(kind): lines for kind, lines in self.skipped.items()},
            notes=self.notes,
        )


def find_columns(sheet: Sheet, options: LoadOptions, required: tuple[str, ...]) -> Columns:
    """The header is the line that names the most fields, the required ones among them."""

    def fields_named(position: int) -> int:
        named = {name for name in FIELDS[options.kind] if _names(sheet.sample[position], name, options)}
        return len(named) if named.issuperset(required) else 0

    best = max(range(len(sheet.sample[:30])), key=fields_named, default=None)
    position = best if best is not None and fields_named(best) else likeliest_header(sheet.sample)
    columns = Columns(sheet.sample[position], sheet.sample[position + 1 :])
    columns.take_named(options, must_exist=True)
    listed = [one for one in options.fields.values() if one.may_be_listed and options.kind == "counterparties"]
    take_claimed(columns, listed)
    for name in FIELDS[options.kind]:
        scores = columns.ranked(f"{options.kind}.{name}")
        scores |= {index: vocabulary.BEST + 1 for index in scores if columns.headers[index].lower() == name}
        columns.take_best(name, scores, ask=name not in ("country", "sector"))
    take_usual(columns, [one for one in listed if one.origin == "cell"])
    for name in required:
        if name not in columns.found:
            raise columns.missing(name)
    return columns


def only_sheet(chosen: list[tuple[Sheet, Columns]]) -> tuple[Sheet, Columns]:
    if len(chosen) > 1:
        raise ColumnError("rates are read from one sheet at a time.", "Pass --sheet once.")
    return chosen[0]


def _names(record: Record, name: str, options: LoadOptions) -> bool:
    if (header := options.columns.get(name)) and not header.startswith("#"):
        return bool(places_of(header, record.cells))
    return any(vocabulary.score(f"{options.kind}.{name}", cell) for cell in record.filled)


def _check_no_error(record: Record, columns: Columns) -> None:
    """In an id, an error is blank. Anywhere else it hides a value that the figures rest on."""
    for name, index in columns.found.items():
        if (
            record.line > columns.header.line
            and is_error(record.cell(index))
            and name not in ("lei", "counterparty_id")
        ):
            raise InputError(
                f"line {record.line} has the error {record.cell(index)} in column {columns.title_of(name)!r}.",
                "Mend the cell, or open the workbook and save it so that its formulas are calculated.",
            )


def _kind(record: Record, header: Record) -> Kind:
    filled = record.filled
    if not filled:
        return Kind.BLANK
    if record.line < header.line:
        return Kind.TITLE
    if filled == header.filled:
        return Kind.HEADER
    if len(filled) > 1 and vocabulary.known_headers(filled) == len(filled) and set(filled) & set(header.filled):
        raise InputError(f"line {record.line} heads a second table.", "Give each table a sheet or a file of its own.")
    is_prose = filled[0].count(" ") > _LONGEST_NAME_IN_WORDS
    if (
        len(filled) == 1
        and len(record.cells) <= len(header.cells)
        and (is_prose or vocabulary.is_label(filled[0], "footer", "unit_note"))
    ):
        return Kind.NOTE
    if any(record.cells[len(header.cells) :]):
        raise InputError(
            f"line {record.line} has more fields than the header.", "Put quotes around a cell that holds the separator."
        )
    return Kind.ROW
