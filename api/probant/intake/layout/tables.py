"""Finding a table in a sheet: its header line, its fields, and what its rows usually hold."""

import functools
import itertools
from collections import Counter
from dataclasses import dataclass, field

from probant.intake.formats.grid import Record
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import ColumnError, Columns, is_blank, is_figure
from probant.intake.layout.dittos import Dittos
from probant.intake.layout.fields import NAME_FIELDS, find_fields
from probant.intake.layout.headers import columns_headed, joined, second_line_of
from probant.intake.layout.late_values import LateValues
from probant.intake.options import LoadOptions
from probant.model.plan import CATEGORIES

ROWS_JUDGED = 200
_LINES_SEARCHED = 200
_MARK_TERMS = {"id": "other.identifier", "date": "exposures.as_of", "currency": "exposures.currency"}
_MARK_FIELDS = {"exposure_id": "id", "as_of": "date", "currency": "currency"}


@dataclass
class Table:
    columns: Columns
    notes: list[str]
    titles: list[Record] = field(default_factory=list)  # The lines of text above its first row.
    rows: int = 0
    second_line: Record | None = None  # Of its header.

    def index(self, name: str) -> int | None:
        return self.columns.found.get(name)

    def name_on(self, record: Record) -> str:
        return next((cell for name in NAME_FIELDS if (cell := record.cell(self.index(name)))), "")

    def amount_on(self, record: Record) -> str:
        amount = record.cell(self.index("amount"))
        return (
            (record.cell(self.index("credit")) or amount)
            if "credit" in self.columns.found and is_blank(amount)
            else amount
        )

    @functools.cached_property
    def late_values(self) -> LateValues:
        return LateValues(self.columns)

    @functools.cached_property
    def dittos(self) -> Dittos:
        return Dittos(self.columns)

    @functools.cached_property
    def width(self) -> int:
        """The header's, unless rows as a rule end in a separator that the header lacks."""
        own = len(self.columns.header.cells)
        widths = Counter(len(row.cells) for row in self._plain_rows if not any(row.cells[own:]))
        usual, count = max(widths.items(), key=lambda pair: pair[1], default=(own, 0))
        return max(own, usual) if count > len(self._plain_rows) / 2 else own

    @functools.cached_property
    def usually_filled(self) -> set[int]:
        rows = self._plain_rows
        filled = Counter(index for row in rows for index, cell in enumerate(row.cells) if not is_blank(cell))
        return {index for index, count in filled.items() if count >= len(rows) / 2}

    @functools.cached_property
    def marks(self) -> dict[int, str]:
        """The columns of an id, a date or a currency: what rows have and totals lack."""
        free = set(range(len(self.columns.header.cells))) - set(self.columns.found.values())
        marks = {
            index: kind
            for index in free
            for kind, term in _MARK_TERMS.items()
            if vocabulary.score(term, self.columns.header.cells[index])
        }
        marks |= {index: kind for name, kind in _MARK_FIELDS.items() if (index := self.index(name)) is not None}
        keys = [index for name in NAME_FIELDS if (index := self.index(name)) is not None]
        return marks | dict.fromkeys(keys[1:], "id")

    @functools.cached_property
    def categories(self) -> list[int]:
        return [index for name in CATEGORIES if (index := self.index(name)) is not None]

    @functools.cached_property
    def has_record_types(self) -> bool:
        """As in a mainframe's export, where D opens each detail and T the trailer."""
        types = [row.cell(0) for row in self._plain_rows[:-1]]
        return bool(types) and 0 not in self.columns.found.values() and set(types) <= {"D", "DTL", "DET", "DETAIL"}

    @functools.cached_property
    def rows_are_marked(self) -> bool:
        return not self.usually_filled.isdisjoint(self.marks)

    @functools.cached_property
    def telling_marks(self) -> list[int]:
        """Those that a heading surely lacks: the ids that rows usually have, else their date and currency."""
        usual = [index for index in self.marks if index in self.usually_filled]
        return [index for index in usual if self.marks[index] == "id"] or usual

    @functools.cached_property
    def _plain_rows(self) -> list[Record]:
        named = [row for row in self.columns.rows if self.name_on(row) and is_figure(self.amount_on(row))]
        return [row for row in named if not vocabulary.total_label(self.name_on(row))]


def read_table(header: Record, below: list[Record], options: LoadOptions, must_exist: bool = True) -> Table:
    """The table under a header line. Without `must_exist`, a named column that is not there is looked for anew."""
    second_line = second_line_of(header, below, options)
    filled = (record for record in below if len(record.filled) > 1 and record is not second_line)
    own = itertools.takewhile(lambda record: record.cells == header.cells or not is_header(record, options), filled)
    rows = [record for record in itertools.islice(own, ROWS_JUDGED) if record.cells != header.cells]
    columns = Columns(header, rows)
    if second_line:
        rows = [record for record in rows if record.cells != second_line.cells]
        columns = Columns(Record(header.line, joined(header, second_line, spread=True)), rows, upper=header.cells)
    columns.take_named(options, must_exist)
    find_fields(columns, options.split_by_date)
    return Table(columns, [], second_line=second_line)


def first_table(sample: list[Record], options: LoadOptions) -> Table:
    """The first table of exposures in a sheet. Raises ColumnError about the likeliest header if there is none."""
    faults: list[ColumnError] = []
    empty: list[Table] = []
    for position, record in enumerate(sample[:_LINES_SEARCHED]):
        if is_header(record, options):
            try:
                table = read_table(record, sample[position + 1 :], options)
            except ColumnError as fault:
                faults.append(fault)
                continue
            if table.columns.rows:
                return table
            empty.append(table)
    if empty:
        return empty[0]
    if faults:
        raise faults[0]
    return _from_likeliest_line(sample, options)


def is_header(record: Record, options: LoadOptions) -> bool:
    """Whether a line heads both a column of names and a column of amounts."""
    if len(record.filled) < 2 or any(map(_is_sum_of_money, record.filled)):
        return False
    return bool(columns_headed(record, options, "amount") and columns_headed(record, options, *NAME_FIELDS))


def likeliest_header(sample: list[Record]) -> int:
    """The position of the line that looks most like a header."""

    def merit(position: int) -> tuple[bool, int, int]:
        words = [cell for cell in sample[position].filled if not is_figure(cell)]
        known = vocabulary.known_headers(words)
        is_wide = len(sample[position].filled) > widest / 2
        return is_wide and known > 1, is_wide and len(words) > len(sample[position].filled) * 0.7, -position

    first = sample[:50]
    widest = max((len(record.filled) for record in first), default=0)
    if not widest:
        raise ColumnError("it is empty.", "Check that the export finished, and load it again.")
    return max((position for position, record in enumerate(first) if record.filled), key=merit)


def _from_likeliest_line(sample: list[Record], options: LoadOptions) -> Table:
    """A header that spans two lines, or else the fault of the likeliest line."""
    position = likeliest_header(sample)
    for upper, lower in itertools.pairwise(sample[max(0, position - 1) : position + 2]):
        both = Record(lower.line, joined(upper, lower))
        if not any(map(is_figure, lower.filled)) and len(upper.filled) > 1 and is_header(both, options):
            return read_table(both, [record for record in sample if record.line > lower.line], options)
    if any(map(_is_sum_of_money, sample[position].filled)) and not vocabulary.known_headers(sample[position].filled):
        raise ColumnError(
            f"it has no header: line {sample[position].line} holds values.",
            "Add a first line that names the columns (counterparty, amount...), or name them with --column.",
        )
    return read_table(sample[position], sample[position + 1 :], options)


def _is_sum_of_money(cell: str) -> bool:
    """A number that no header holds. Years and small numbers do head columns."""
    digits = sum(map(str.isdigit, cell))
    return digits > 4 and sum(map(str.isalpha, cell)) < 2 and is_figure(cell) and cell.count(".") != 2
