"""One pass over a sheet: rows go to Parquet, and every other line is counted under its kind."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from probant.intake.deliveries.row_writer import RowWriter, landed, other_columns
from probant.intake.formats import bounds
from probant.intake.formats.grid import Block, Record, Sheet
from probant.intake.layout import vocabulary
from probant.intake.layout.claims import LANDED, Claim
from probant.intake.layout.columns import ColumnError, is_figure
from probant.intake.layout.extra_rows import skipped
from probant.intake.layout.lines import Kind, Line, suspects
from probant.intake.layout.spills import Spill, spills_of
from probant.intake.layout.tables import ROWS_JUDGED, Table, is_header, read_table
from probant.intake.layout.titles import holds_a_date, names_a_unit
from probant.intake.layout.units import currency_code, split_unit
from probant.intake.options import LoadOptions
from probant.intake.questions import confirm
from probant.intake.report import Progress, SkippedLines
from probant.model.errors import InputError
from probant.model.folding import fold, split_legal_form

_MOST_TEXT_LINES = 200
_MOST_BREAKS = 100_000
_ROWS_PER_MESSAGE = 1_000_000


@dataclass
class Scan:
    """What was found in one file. Its tables are its parts, numbered from 1."""

    tables: list[tuple[Sheet, Table]] = field(default_factory=list)
    rows: int = 0
    skipped: defaultdict[str, SkippedLines] = field(default_factory=lambda: defaultdict(SkippedLines))
    claims: list[Claim] = field(default_factory=list)
    breaks: list[int] = field(default_factory=list)  # The positions at which a section may begin.
    footers: list[Record] = field(default_factory=list)
    last_words: list[str] = field(default_factory=list)  # What follows or surrounds the rows of its last sheet.


class Scanner:
    def __init__(self, writer: RowWriter, options: LoadOptions, progress: Progress):
        self.scan = Scan()
        self._writer, self._options, self._progress = writer, options, progress
        self._spills: dict[int, list[Spill]] = {}  # By part.
        self._text: list[Record] = []  # The lines of text since the last row.
        self._follows_a_row = False
        self._has_ended = False  # After a grand total, only a full row is a row.
        self._is_foreign = False  # Under a header that names no counterparty or no amount.

    def read(self, sheet: Sheet, first: Table) -> None:
        self._sheet, self._text = sheet, []
        for record in sheet.sample:
            if record.line < first.columns.header.line:
                self._skip(Kind.TITLE if record.filled else Kind.BLANK, record)
        self._open(first)
        for record in first.titles:
            if vocabulary.is_label(text := ": ".join(cell.rstrip(": ") for cell in record.filled), "count_in_words"):
                self._claim(Kind.COUNT, Line(Record(record.line, [text]), first, False))
        for last in sheet.blocks():
            block = last.slice(int(np.searchsorted(last.lines, first.columns.header.line, "right")))
            before = self.scan.rows
            while len(block):
                block = block.slice(self._read_until_a_change(block))
            if self.scan.rows // _ROWS_PER_MESSAGE > before // _ROWS_PER_MESSAGE:
                self._progress(f"{self.scan.rows:,} rows read")
        self.scan.footers += self._text
        ending = self._text or last.slice(-1).records()
        self.scan.last_words = [*(" ".join(record.filled) for record in ending), *sheet.asides]
        for spill in itertools.chain.from_iterable(self._spills.values()):
            spill.ask()

    def _open(self, table: Table) -> None:
        if len(self.scan.tables) == bounds.MAX_TABLES:
            raise InputError(f"it stacks more than {bounds.MAX_TABLES:,} tables.", "Save it as one table.")
        self.scan.tables.append((self._sheet, table))
        self._spills[len(self.scan.tables)] = spills_of(table.columns, self._sheet.separator, table.columns.money)
        self._table, self._others = table, other_columns(table)
        table.titles, self._text = self._text, []
        self._has_ended = self._is_foreign = False
        self._mark_break()

    def _read_until_a_change(self, block: Block) -> int:
        """Land rows until the table changes or ends. Returns how many records were read."""
        table, part_no, others = self._table, len(self.scan.tables), self._others
        if table.second_line and block.lines[0] == table.second_line.line:
            self._skip(Kind.HEADER, table.second_line)
            return 1
        was_over = self._has_ended or self._is_foreign
        is_row, done = np.ones(len(block), bool), 0
        unwanted = skipped(block, table.columns, self._options.skip)
        odd = np.arange(len(block)) if was_over else np.union1d(suspects(block, table), unwanted)
        is_row[unwanted] = False
        for index, record in _records(block, odd):
            self._count_rows(index - done)
            is_row[index], done = self._judge(record, block, index, is_row[index]), index + 1
            if self._table is not table or was_over != (self._has_ended or self._is_foreign):
                break
        else:
            self._count_rows(len(block) - done)
            done = len(block)
        rows = block.slice(0, done) if is_row[:done].all() else block.take(np.flatnonzero(is_row[:done]))
        if len(rows):
            if table.rows > len(table.columns.rows):
                table.late_values.watch(rows)
            for spill in self._spills[part_no]:
                spill.watch(rows)
            self._writer.write(landed(table.dittos.filled(rows), table, part_no, others))
        return done

    def _judge(self, record: Record, block: Block, index: int, is_wanted: bool) -> bool:
        """Account for one record, and say whether it is landed."""
        if not record.filled:
            return self._skip(Kind.BLANK, record)
        line = Line(record, self._table, self._follows_a_row)
        if len(line.marks) < 2 or not is_figure(line.amount):
            if _same_words(record, self._table.columns.header):
                return self._repeat_header(record)
            if self._may_be_a_header(line) and self._start_another(record, block, index):
                return False
        if not is_wanted:
            self.scan.skipped[Kind.SKIPPED].add(record)
            return False
        if not line.marks and vocabulary.is_label(record.filled[0], "liabilities") and not self._is_foreign:
            confirm("liabilities", record.filled[0], line=record.line)
        kind = self._kind_of(line)
        if kind is Kind.HEADING and self._may_lack_its_amount(line, block, index):
            kind = Kind.ROW_IN_DOUBT
        if kind in (Kind.TOTAL, Kind.COUNT, *LANDED[1:]):
            self._claim(kind, line)
        if (
            kind is Kind.NOTE
            and self._table.rows
            and not self._has_ended
            and (line.gives_a_currency or line.gives_a_scale)
        ):
            return self._change_unit(record)
        if kind not in LANDED:
            self._has_ended |= line.label == "grand_total" and self._table.rows > 0
            return self._skip(kind, record)
        self._count_rows(1)
        return True

    def _kind_of(self, line: Line) -> Kind:
        is_full = bool(line.name) and is_figure(line.amount)
        if self._is_foreign:
            return Kind.FOREIGN
        kind = line.kind()
        if self._has_ended and kind in LANDED and (line.is_bare or not is_full or line.is_sparse):
            return Kind.NOTE
        return kind

    def _may_lack_its_amount(self, line: Line, block: Block, index: int) -> bool:
        """A table in sections opens with a heading. In any other, a name alone among the rows may be a row."""
        if not self._follows_a_row or Kind.HEADING in self.scan.skipped or vocabulary.is_label(line.name, "section"):
            return False
        following = block.slice(index + 1, index + 2).records()
        return bool(split_legal_form(fold(line.name))[1]) or any(
            is_figure(self._table.amount_on(one)) for one in following
        )

    def _ask_about_another_table(self, header: Record, below: list[Record]) -> None:
        """It has the same column of names and some of figures, so it may hold exposures under another word."""
        names = fold(self._table.columns.title_of("counterparty"))
        if below and names and not self._has_ended and names in map(fold, header.cells):
            for cell, value in zip(header.cells, below[0].cells, strict=False):
                if is_figure(value) and "%" not in value and cell and not vocabulary.known_headers([cell]):
                    confirm("other_table", cell, line=header.line, amount=self._table.columns.title_of("amount"))

    def _may_be_a_header(self, line: Line) -> bool:
        """Cheap, since every row with an unreadable amount comes this way."""
        if len(line.filled) < 2 or sum(any(map(str.isdigit, cell)) for cell in line.filled) > len(line.filled) / 3:
            return False
        return not (self._follows_a_row and any(map(is_figure, line.filled)))

    def _start_another(self, record: Record, block: Block, index: int) -> bool:
        """Follow a header of another table, if that is what the record is."""
        known = vocabulary.known_headers(record.filled)
        if is_header(record, self._options) and (known > 1 or not self._follows_a_row):
            below = block.slice(index + 1, index + 1 + ROWS_JUDGED).records()
            try:
                self._open(read_table(record, below, self._options, must_exist=False))
            except ColumnError:
                pass
            else:
                self._follows_a_row = False
                return True
        elif known < 2 or self._follows_a_row or not self._table.rows or any(map(is_figure, record.filled)):
            return False
        self._ask_about_another_table(record, block.slice(index + 1, index + 2).records())
        self._is_foreign = True
        self._skip(Kind.FOREIGN, record)
        return True

    def _repeat_header(self, record: Record) -> bool:
        """The table goes on, unless a title since the last row may give it another date or unit."""
        if any(holds_a_date(title) or names_a_unit(title) for title in self._text if not self._was_seen(title)):
            self._reopen(record)
        self._has_ended = self._is_foreign = False
        return self._skip(Kind.HEADER, record)

    def _change_unit(self, record: Record) -> bool:
        """The rows below it make a table of their own. If there are none, it and the text above it are footers."""
        if not self._was_seen(record):
            text = list(self._text)
            self._reopen(record)
            self._text = text
        return self._skip(Kind.NOTE, record)

    def _reopen(self, record: Record) -> None:
        columns = self._table.columns
        self._open(Table(replace(columns, header=Record(record.line, columns.header.cells)), []))

    def _was_seen(self, title: Record) -> bool:
        return any(title.filled == earlier.filled for earlier in self._table.titles)

    def _claim(self, kind: Kind, line: Line) -> None:
        figure = line.count if kind is Kind.COUNT else line.amount
        figure = figure or ("0" if kind is Kind.ROW_IN_DOUBT else "")
        record = Record(line.record.line, line.filled)
        currency = currency_code(line.record.cell(self._table.index("currency"))) or split_unit(line.name)[0].currency
        claim = Claim(kind, len(self.scan.tables), self.scan.rows, record, figure, line.name, line.label, currency)
        self.scan.claims.append(replace(claim, has_id="id" in line.marks, is_like_a_deal=line.is_like_a_deal))

    def _count_rows(self, count: int) -> None:
        if count:
            if not self._table.rows:
                self._table.titles += self._text
            self.scan.rows += count
            self._table.rows += count
            self._text, self._follows_a_row = [], True

    def _skip(self, kind: Kind, record: Record) -> bool:
        self.scan.skipped[kind].add(record)
        if kind in (Kind.TITLE, Kind.NOTE, Kind.HEADING) and len(self._text) < _MOST_TEXT_LINES:
            self._text.append(record)
        self._follows_a_row = False
        self._mark_break()
        return False

    def _mark_break(self) -> None:
        if self.scan.breaks[-1:] != [self.scan.rows] and len(self.scan.breaks) < _MOST_BREAKS:
            self.scan.breaks.append(self.scan.rows)


def _records(block: Block, indices: NDArray[np.intp]) -> Iterator[tuple[int, Record]]:
    """A few at a time, since the reading may stop at any of them."""
    for start in range(0, len(indices), 256):
        some = indices[start : start + 256]
        yield from zip(some.tolist(), block.take(some).records(), strict=True)


def _same_words(record: Record, header: Record) -> bool:
    """A file joined to another brings its byte order mark along."""
    if len(record.filled) != len(header.filled):
        return False
    pairs = zip(record.cells, header.cells, strict=False)
    return all(one.strip('\ufeff"').casefold() == other.casefold() for one, other in pairs)
