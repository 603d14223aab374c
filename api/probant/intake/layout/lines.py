"""Telling rows from the other lines of a table. In doubt a line is a row: a rejected row still widens the range."""

import enum
import functools
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from probant.book.placeholders import is_error
from probant.intake.formats.grid import Block, Record
from probant.intake.layout.columns import FIGURE, is_blank, is_figure
from probant.intake.layout.fields import NAME_FIELDS
from probant.intake.layout.tables import Table
from probant.intake.layout.titles import title_units
from probant.intake.layout.units import Unit, split_unit
from probant.intake.layout.vocabulary import is_label, line_pattern, names_a_part, total_label

_TOTALS = ("grand_total", "sure_total", "total")
_TOTAL_CELLS = {"total", "subtotal", "sub-total", "sous-total", "sous total", "summe", "gesamt"}
_ALL_CELLS = {"all", "(all)", "tous", "toutes", "(tous)", "alle", "(alle)", "ensemble"}
_TRAILERS = {"t", "trl", "trailer"}
_PROSE_WORDS = 14
_MOST_HEADINGS = 500  # In a block. More lines than that with no id are rows that lack one.
_ROWS_WITH_HEADINGS = 100_000
_COUNT = re.compile(r"[0-9]+(?:[ ,.][0-9]{3})*")
_DECIMAL = re.compile(r"-?[0-9]+[.,][0-9]+")
_PLAIN_ID = r"^[\w./-]{0,30}[0-9][\w./-]{0,30}$"


class Kind(enum.StrEnum):
    ROW = "row"
    TOTAL_IF_SUM = "total if it equals the sum above"
    HEADING_IF_SUM = "heading if it equals the sum below or above"
    NOTE_IF_LAST = "note unless rows follow"
    ROW_IN_DOUBT = "row or note"
    BLANK = "blank"
    TITLE = "title"
    HEADER = "repeated header"
    HEADING = "section heading"
    TOTAL = "total"
    COUNT = "row count"
    NOTE = "note"
    FOREIGN = "line of another table"
    SKIPPED = "left out by --skip"


def suspects(block: Block, table: Table) -> NDArray[np.intp]:
    """The records that may be something else than a row. All others are taken in bulk."""
    name = block.column(next(index for one in NAME_FIELDS if (index := table.index(one)) is not None))
    labels = line_pattern(*_TOTALS, "maybe_total", "row_count", "summary", "part", "section", "footer")
    amount = block.column(table.index("amount"))
    if (credit := table.index("credit")) is not None:
        amount = pc.coalesce(amount, block.column(credit))
    is_plain = _matches(amount, FIGURE)
    if is_plain.false_count and (key := table.index("exposure_id")) is not None:
        # A name and an id make a row, even with "N/A" for an amount.
        is_short = pc.less_equal(pc.binary_length(amount), 3).fill_null(True)
        others = pc.and_not(is_short, is_plain)
        is_plain = pc.replace_with_mask(is_plain, others, _matches(block.column(key).filter(others), _PLAIN_ID))
    is_plain = pc.and_not(is_plain, pc.match_substring_regex(name, labels))
    if table.index("exposure_id") == 0:
        is_plain = pc.and_not(is_plain, _matches(block.column(0), line_pattern(*_TOTALS, "row_count", "footer")))
    if table.rows_are_marked and table.rows < _ROWS_WITH_HEADINGS:
        is_marked = functools.reduce(pc.or_, (block.column(index).is_valid() for index in table.telling_marks))
        is_plain = pc.and_(is_plain, is_marked) if is_marked.false_count <= _MOST_HEADINGS else is_plain
    watched = dict.fromkeys(table.categories, _is_no_category) | ({0: _is_a_trailer} if table.has_record_types else {})
    for index, is_odd in watched.items():
        # By distinct value, since a pattern on more columns would slow every load.
        column = block.column(index)
        if found := [cell for cell in pc.unique(column).to_pylist() if cell and is_odd(cell)]:
            is_plain = pc.and_not(is_plain, pc.is_in(column, pa.array(found)))
    return np.flatnonzero(~is_plain.fill_null(False).to_numpy(zero_copy_only=False))


def _is_no_category(cell: str) -> bool:
    return _sums_categories(cell.strip()) or is_label(cell, "part")


def _sums_categories(cell: str) -> bool:
    return cell.lower() in _TOTAL_CELLS | _ALL_CELLS and cell != "ALL"  # The lek.


def _is_a_trailer(cell: str) -> bool:
    return cell.strip().lower() in _TRAILERS


def _matches(column: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(column, pattern).fill_null(False)


class Line:
    """One record, seen from its table."""

    def __init__(self, record: Record, table: Table, follows_a_row: bool) -> None:
        self.record, self.table, self.follows_a_row = record, table, follows_a_row
        self.filled = record.filled
        self.name, self.amount = table.name_on(record), table.amount_on(record)
        self.marks = [kind for index, kind in table.marks.items() if _is_mark(kind, record.cell(index))]
        self.is_bare = table.rows_are_marked and not self.marks
        self.label = self._label()

    def kind(self) -> Kind:
        if not self.label and (is_error(self.amount) or is_error(self.name)):
            return Kind.ROW
        if "id" not in self.marks and is_label(self.filled[0], "row_count") and len(self.filled) == 2:
            return Kind.COUNT if is_figure(self.filled[1]) else Kind.NOTE
        if len(self.filled) == 1 and self.table.rows and is_label(self.filled[0], "count_in_words"):
            return Kind.COUNT
        return self._with_a_figure() if is_figure(self.amount) else self._without_a_figure()

    @property
    def count(self) -> str:
        return self.filled[1] if self.filled[1:] else _COUNT.findall(self.filled[0])[0]

    @property
    def is_sparse(self) -> bool:
        """Whether it lacks several of the cells that rows have."""
        return sum(not self.record.cell(index) for index in self.table.usually_filled) > 1

    @property
    def is_like_a_deal(self) -> bool:
        """Whether it is too like a row to be dropped for equalling a single other."""
        has_a_product = not self.label and bool(self.record.cell(self.table.index("product")))
        is_among_bare_rows = bool(self.name) and not self.label and not self.is_bare
        return "id" in self.marks or has_a_product or is_among_bare_rows

    @property
    def gives_a_scale(self) -> bool:
        return len(self.filled) == 1 and not self.marks and any(unit.scale for unit in title_units([self.record]))

    @property
    def gives_a_currency(self) -> bool:
        """ "Currency: USD" or just "USD", above rows that nothing else gives one."""
        is_a_label = ":" in self.filled[0] or (self.filled[0].count(" ") < 3 and not self.amount)
        if len(self.filled) > 1 or not is_a_label or self.table.index("currency") is not None:
            return False
        is_open = not split_unit(self.table.columns.title_of("amount"))[0].currency
        return is_open and any(unit.currency and not unit.scale for unit in title_units([self.record]))

    def _label(self) -> str | None:
        """A total's label stands in place of the name, the id or a category; with no name, anywhere."""
        if self.table.has_record_types and self.record.cell(0).lower() in _TRAILERS:
            return "sure_total"
        in_id = total_label(self.record.cell(self.table.index("exposure_id")))
        if in_id in _TOTALS:
            return in_id if in_id == "grand_total" else "sure_total"
        if self.name:
            is_a_subtotal = any(_sums_categories(self.record.cell(index)) for index in self.table.categories)
            return total_label(self.name) or ("maybe_total" if is_a_subtotal else None)
        found = next(filter(None, map(total_label, self.filled)), None)
        return "sure_total" if found == "total" else found

    def _with_a_figure(self) -> Kind:
        if self.label or not self.name:
            is_sure = self.label in ("grand_total", "sure_total") and "id" not in self.marks
            if is_sure or (self.is_bare and self.label != "company"):
                return Kind.TOTAL
            return Kind.TOTAL_IF_SUM if self.label or "id" not in self.marks else Kind.ROW
        if not self.marks and is_label(self.name, "section"):
            return Kind.HEADING_IF_SUM
        if names_a_part(self.name) or any(is_label(self.record.cell(one), "part") for one in self.table.categories):
            return Kind.ROW_IN_DOUBT if "id" in self.marks else Kind.NOTE
        if not self.marks and (is_label(self.name, "summary") or (self._is_footer() and not self.follows_a_row)):
            return self._footer_with_a_figure()
        lacks_an_id = self.table.rows_are_marked and not any(map(self.record.cell, self.table.telling_marks))
        return Kind.HEADING_IF_SUM if lacks_an_id and (self.is_bare or len(self.filled) <= 3) else Kind.ROW

    def _footer_with_a_figure(self) -> Kind:
        """Where rows too are just a name and an amount, "Page" may be a client, and "*Aster" a row with a footnote."""
        if self.is_bare or self.is_sparse or self.name.endswith(":") or self._is_prose():
            return Kind.NOTE
        return Kind.ROW_IN_DOUBT if self.name[0] in "*#†" else Kind.NOTE_IF_LAST

    def _without_a_figure(self) -> Kind:
        if self.label not in (None, "company") and (
            self.is_bare or (not self.marks and self.label in ("grand_total", "sure_total"))
        ):
            return Kind.TOTAL
        if self._is_footer() and len(self.marks) < 2 and not (self.name and "id" in self.marks):
            return Kind.NOTE
        if len(self.filled) == 1:
            return self._alone()
        if self.marks and (self.name or self.amount):
            return Kind.ROW
        if self.is_bare and self.name and is_label(self.amount, "nothing"):
            return Kind.HEADING
        if self.name and self.follows_a_row and self._is_like_the_rows():
            return Kind.ROW
        if self._is_prose() or self.filled[0].endswith(":") or (self.is_bare and not self.follows_a_row):
            return Kind.NOTE
        is_full = len(self.filled) > max(2, len(self.table.usually_filled) / 2) and not self._states_a_unit()
        return Kind.ROW if self.name or is_full else Kind.NOTE

    def _alone(self) -> Kind:
        """A line of one cell is a row only if that is an id, or if rows hold little more than a name."""
        cell = self.filled[0]
        if not any(self.record.cells[: self.table.width]):
            return Kind.ROW
        if self._is_prose() or cell.endswith(":") or self._states_a_unit() or self.gives_a_currency:
            return Kind.NOTE
        if self.gives_a_scale:
            return Kind.NOTE
        if self.marks == ["id"] and " " not in cell and any(map(str.isdigit, cell)):
            return Kind.ROW
        is_apart = not self.follows_a_row and self.table.rows and len(self.record.cells) < self.table.width
        if self.name and len(self.table.usually_filled) <= 2 and not (is_apart or is_label(cell, "section")):
            return Kind.ROW
        return Kind.HEADING if self.name and not is_apart else Kind.NOTE

    def _is_like_the_rows(self) -> bool:
        """Wordy rows are not prose: they fill the table's columns, and no more."""
        is_full = len(self.filled) > max(2, len(self.table.usually_filled) / 2)
        return is_full and len(self.record.cells) <= self.table.width and len(self.amount) < 20

    def _is_footer(self) -> bool:
        return is_label(self.filled[0], "footer") and not is_blank(self.filled[0])

    def _is_prose(self) -> bool:
        words = sum(cell.count(" ") + 1 for cell in self.filled)
        return words >= _PROSE_WORDS and (len(self.filled) <= 2 or not any(map(is_figure, self.filled)))

    def _states_a_unit(self) -> bool:
        """As on the second line of a header: "(in thousands)"."""
        return not self.table.rows and split_unit(self.amount)[0] != Unit()


def _is_mark(kind: str, cell: str) -> bool:
    """Whether a cell is really an id, a date or a currency, and not a note that strayed into their column."""
    if is_blank(cell) or len(cell) > 64 or cell.endswith(":") or cell.count(" ") > 5:
        return False
    if kind == "id":
        is_no_id = cell.count(" ") > 2 or (" " in cell and not any(map(str.isdigit, cell)) and not cell.isupper())
        is_no_id = is_no_id or bool(_DECIMAL.fullmatch(cell))
        return not is_no_id and not is_label(cell, *_TOTALS, "maybe_total", "row_count", "footer")
    return any(map(str.isdigit, cell)) == (kind == "date") and not is_label(cell, *_TOTALS, "footer")
