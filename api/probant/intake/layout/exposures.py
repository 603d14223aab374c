"""Reading one file of exposures: its sheets, its tables, and how their cells are to be read."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from probant.book.catalog import EXPOSURE_FIELDS, Part, Remark
from probant.book.duck import connect, parquet
from probant.intake.deliveries.drafts import Original
from probant.intake.deliveries.remembered_options import Memory
from probant.intake.deliveries.row_writer import RowWriter, columns_apart, other_columns
from probant.intake.formats import open_sheets
from probant.intake.formats.grid import Sheet
from probant.intake.layout import vocabulary
from probant.intake.layout.asides import asides_of
from probant.intake.layout.columns import ColumnError, Columns, Missing
from probant.intake.layout.dates import Dating, only_date, order_of_date_fields, settle_dates
from probant.intake.layout.extra_rows import check_joined_rows, check_pasted_twice, check_void_rows
from probant.intake.layout.fields import judge_again, passed_over
from probant.intake.layout.landed import Landed, is_among
from probant.intake.layout.lines import Kind
from probant.intake.layout.odd_amounts import check_amounts, check_not_all_zeros
from probant.intake.layout.optional_fields import declined
from probant.intake.layout.parts import settle_money
from probant.intake.layout.periods import check_dated_tables, check_periods
from probant.intake.layout.sheet_pass import Scan, Scanner
from probant.intake.layout.sheets import choose_sheets
from probant.intake.layout.spans import Rates
from probant.intake.layout.tables import Table, first_table
from probant.intake.layout.totals import Verdict, check_totals
from probant.intake.options import LoadOptions
from probant.intake.questions import put
from probant.intake.report import FileReport, Progress
from probant.model.errors import InputError
from probant.store.files import flush

_NO_ROWS = ("it has a header and no rows.", "Check that the export finished, and load it again.")


@dataclass
class ReadFile:
    """One file, landed on its own. Its rows are then dealt out to deliveries."""

    original: Original
    rows: Path
    parts: list[Part]
    datings: dict[int, Dating]  # By part.
    dropped: list[int]  # The positions in `rows` of lines that proved to be totals or headings.
    remarks: list[Remark]
    remembers: dict[str, Any]
    report: FileReport
    ends_in_a_total: bool  # Or in a count of its rows.
    notice: str | None  # Its own word that more rows were to follow.


def read_exposures(
    original: Original,
    given: LoadOptions,
    memory: Memory,
    progress: Progress,
    rates: Callable[[date], dict[str, Decimal]],
) -> ReadFile:
    sheets = open_sheets(original.path, original.scratch, given.encoding, given.separator)
    chosen, guessed = _choose(sheets, given, memory)
    options = memory.applied(guessed, chosen[0][0])
    _check_named(chosen[0][1].columns, given, options.skip)
    notes = memory.compare(chosen[0][1].columns, guessed, options)
    others = [sheet for sheet in sheets if all(sheet.name != one.name for one, _ in chosen)]
    unread = [sheet.name for sheet in others]
    notes += [f"Not read: {', '.join(map(repr, unread[:30]))} (--sheet picks others)."] * bool(unread)
    notes += passed_over(chosen[0][1].columns)
    path = original.scratch / "rows.parquet"
    with RowWriter(path) as writer:
        scanner = Scanner(writer, options, progress)
        for sheet, table in chosen:
            scanner.read(sheet, table)
    scan = scanner.scan
    with connect() as database, ThreadPoolExecutor(1) as beside:
        flushed = beside.submit(flush, path)  # The disk works meanwhile, and not at the end.
        database.execute("set temp_directory = ?; ", [str(original.scratch)])
        database.execute(f"create view landed as select *, file_row_number from {parquet([path])}")
        parts, datings = _settle(database, scan, original, options, memory, others)
        days = [day for dating in datings.values() for day in dating.dates]
        verdict = _check_totals(database, scan, parts, path, lambda: rates(max(days)) if days else {})
        flushed.result()
    parts = [part.model_copy(update={"unread_sheets": unread}) for part in _without_dropped(scan, parts, verdict)]
    report = _report(scan, parts, datings, notes + verdict.notes)
    dropped = sorted(claim.position for _, claim in verdict.dropped)
    totals = [one.position for one in scan.claims if not one.is_landed] + [position + 1 for position in dropped]
    ending = scan.rows in totals, vocabulary.notice_of_more(scan.last_words)
    return ReadFile(original, path, parts, datings, dropped, verdict.remarks, memory.merged(given), report, *ending)


def _choose(sheets: list[Sheet], given: LoadOptions, memory: Memory) -> tuple[list[tuple[Sheet, Table]], LoadOptions]:
    """The sheets to read, and the options with a guess for each column that is in question."""
    wanted = given.sheets or memory.sheets(sheets)
    declined = memory.last.parts[0].unread_sheets if memory.last and not given.sheets else None
    try:
        return choose_sheets(sheets, wanted, lambda one: _first_table(one, given, memory), declined), given
    except Missing as fault:
        if fault.guess.items() <= given.columns.items():
            raise
        put(*fault.questions)
        return _choose(sheets, given.model_copy(update={"columns": given.columns | fault.guess}), memory)


def _check_named(columns: Columns, given: LoadOptions, skips: list[str]) -> None:
    for header in (one for one, _, _ in (skip.partition("=") for skip in skips) if not columns.places(one)):
        step = "Correct --skip. If the source remembers it, pass --forget."
        raise InputError(f"no column is headed {header!r}, among {columns.listed()}.", step)
    for header in given.ignore:
        if not columns.places(header):
            raise InputError(f"no column is headed {header!r}, among {columns.listed()}.", "Correct --ignore.")
    for name in (given.codes.keys() & {*EXPOSURE_FIELDS, "sign", "unit"}) - columns.by_field().keys():
        raise InputError(f"--map has codes for `{name}`, which no column holds.", f"Pass --column {name}=HEADER too.")


def _first_table(sheet: Sheet, given: LoadOptions, memory: Memory) -> Table:
    table = first_table(sheet.sample, memory.applied(given, sheet))
    if not any(record.filled for record in sheet.sample if record.line > table.columns.header.line):
        raise ColumnError(*_NO_ROWS)
    return table


def _settle(
    database: DuckDBPyConnection,
    scan: Scan,
    original: Original,
    given: LoadOptions,
    memory: Memory,
    unread: list[Sheet],
) -> tuple[list[Part], dict[int, Dating]]:
    parts, datings = list[Part](), dict[int, Dating]()
    for part_no, (sheet, table) in enumerate(scan.tables, 1):
        if not table.rows:
            continue
        columns, keys = table.columns, other_columns(table)
        apart = columns_apart(table, keys)
        judge_again(columns, table.late_values.rows)
        put(*columns.questions)
        claimed = [claim.record.line for claim in scan.claims if claim.part_no == part_no]
        landed = Landed(database, columns, part_no, keys, apart, claimed, given.codes)
        above = [other.titles for within, other in scan.tables[: part_no - 1] if within is sheet]
        if not (given.split_by_date and "as_of" in columns.found):
            check_periods(landed)
            check_joined_rows(landed)
            check_pasted_twice(landed, table.rows, original.sha256[:8])
        check_void_rows(landed)
        check_amounts(landed, sheet, original.sha256[:8])
        if not parts:
            check_not_all_zeros(landed, original.sha256[:8])
        datings[part_no] = settle_dates(database, table, part_no, [*above[::-1], scan.footers], given, memory.options)
        order = order_of_date_fields(landed, datings[part_no], given.date_order or memory.options.date_order)
        around = [table.titles, *above[:1], scan.footers]
        asides = asides_of(sheet, columns, unread, original.name)
        part = Part(
            part_no=part_no,
            file=original.name,
            sha256=original.sha256,
            sheet=sheet.name,
            rows=table.rows,
            headers=[*columns.headers, *columns.set_headers.values()],
            columns=columns.by_field(),
            declined=[columns.headers[index] for index in sorted({*columns.ignored, *declined(columns)})],
            date_order=order,
            apart=apart,
            encoding=given.encoding,
            separator=given.separator,
            **settle_money(landed, sheet, original.name, around, asides, given, memory),
        )
        parts.append(part)
    if not parts and Kind.SKIPPED in scan.skipped:
        raise InputError("--skip leaves out every row.", "Correct it. If the source remembers it, pass --forget.")
    if not parts:
        raise ColumnError(*_NO_ROWS)
    if given.date:
        check_dated_tables(database, [table for _, table in scan.tables])
    if not given.split_by_date and (days := {day for dating in datings.values() for day in dating.dates}):
        only_date(days)
    return parts, datings


def _check_totals(database: DuckDBPyConnection, scan: Scan, parts: list[Part], path: Path, rates: Rates) -> Verdict:
    """Under a column of signs, a total may be that of the amounts as they are written, or net."""
    as_written = check_totals(database, scan, parts, rates)
    turned = [
        f"(part_no = {part.part_no} and {is_among(part.keys['sign'], part.factors['sign'])})"
        for part in parts
        if "sign" in part.factors
    ]
    if not turned or not scan.claims:
        return as_written
    amount = f"case when {' or '.join(turned)} then regexp_replace('-' || amount, '^--', '') else amount end"
    rows = f"select * replace ({amount} as amount), file_row_number from {parquet([path])}"
    database.execute(f"create or replace view landed as {rows}")
    return min(
        as_written, check_totals(database, scan, parts, rates), key=lambda one: (-len(one.dropped), len(one.remarks))
    )


def _without_dropped(scan: Scan, parts: list[Part], verdict: Verdict) -> list[Part]:
    for kind, claim in verdict.dropped:
        scan.skipped[kind].add(claim.record)
    dropped = Counter(claim.part_no for _, claim in verdict.dropped)
    return [part.model_copy(update={"rows": part.rows - dropped[part.part_no]}) for part in parts]


def _report(scan: Scan, parts: list[Part], datings: dict[int, Dating], notes: list[str]) -> FileReport:
    first = parts[0]
    notes = notes + [note for _, table in scan.tables for note in table.notes]
    if dittos := sum(table.dittos.count for _, table in scan.tables):
        notes.append(f"Ditto marks stand for the cell above them ({dittos:,}).")
    for part in parts[1:]:
        differences = [f"{name} from {one!r}" for name, one in part.columns.items() if first.columns.get(name) != one]
        differences += [f"currency {part.currency}"] * (part.currency != first.currency)
        differences += [f"scale {part.scale}"] * (part.scale != first.scale)
        if differences:
            line = scan.tables[part.part_no - 1][1].columns.header.line
            notes.append(f"The table at line {line} is read with {', '.join(differences)}.")
    return FileReport(
        file=first.file,
        format=scan.tables[0][0].format,
        sheets=list(dict.fromkeys(part.sheet for part in parts if part.sheet)),
        rows=sum(part.rows for part in parts),
        tables=len(parts),
        columns=first.columns,
        currency=None if "currency" in first.columns else first.currency,
        scale=first.scale,
        decimal_mark=None if first.decimal_mark == "mixed" else first.decimal_mark,
        date_order=first.date_order if "as_of" in first.columns else None,
        dates=sorted({day for dating in datings.values() for day in dating.dates}),
        skipped={str(kind): lines for kind, lines in scan.skipped.items()},
        notes=list(dict.fromkeys(notes)),
    )
