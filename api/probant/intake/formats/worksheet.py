"""A sheet that is read whole. It holds its filled rows only, so a cell far from the table costs nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from probant.intake.formats import bounds
from probant.intake.formats.archives import Room
from probant.intake.formats.cells import as_text
from probant.intake.formats.grid import Record, Sheet, in_blocks
from probant.intake.formats.merges import fill_down
from probant.intake.layout.number_formats import Shown, shown_by
from probant.intake.questions import is_accepted
from probant.model.errors import InputError

Cell = tuple[int, object, str]  # Its column from 0, its value and its number format.
_BLANK_LINES_KEPT = 100  # Of one gap.


class Worksheet:
    def __init__(self, name: str, room: Room, is_hidden: bool = False, counts_from_1904: bool = False) -> None:
        self.name, self._room, self._is_hidden, self._counts_from_1904 = name, room, is_hidden, counts_from_1904
        self.rows: dict[int, list[str]] = {}
        self.merges: list[tuple[int, int, int]] = []  # The first line, the last and the column of each.
        self.asides: list[str] = []
        self.struck: dict[int, int] = {}
        self._width = 0
        self._scaled: defaultdict[int, dict[int, Shown]] = defaultdict(dict)
        self._currencies: defaultdict[int, set[str]] = defaultdict(set)
        self._heeds_currencies = not is_accepted("plain_numbers", "")

    def add(self, line: int, cells: Iterable[Cell]) -> None:
        """A number takes its format's currency or percent sign, as it would in a CSV saved from the sheet."""
        row = self.rows.get(line, [])
        for column, value, number_format in cells:
            if not (text := as_text(value)):
                continue
            if column >= self._width:
                self._width = column + 1
                bounds.check_width(self._width, line)
            if number_format and type(value) in (int, float, Decimal):
                text = self._as_shown(text, shown_by(number_format), line, column)
            row += [""] * (column + 1 - len(row))
            row[column] = text
        if row:
            self.rows[line] = row
            # Repeated rows and shared texts take no room in the file.
            self._room.left -= 100 + 8 * len(row) + sum(map(len, row))
            if self._room.left < 0 or not 0 < line < 2**31:
                cause = (
                    f"by line {line:,}, its cells take more than the {self._room.size // 2**20:,} MB allowed for it."
                )
                raise InputError(cause, bounds.CLEAR_STRAYS)
            bounds.check_area(self._width, len(self.rows))

    def _as_shown(self, number: str, shown: Shown, line: int, column: int) -> str:
        if shown.is_scaled:
            self._scaled[column][line] = shown
        if shown.currency and self._heeds_currencies:
            self._currencies[column].add(shown.currency)
            return f"{number} {shown.currency}"
        return f"{as_text(Decimal(number).scaleb(2))}%" if shown.is_percent else number

    def sheet(self, format: str = "workbook") -> Sheet:
        fill_down(self.rows, self.merges)
        return Sheet(
            self.name,
            format,
            lambda: in_blocks(self._records()),
            is_hidden=self._is_hidden,
            scaled=self._scaled,
            currencies=self._currencies,
            counts_from_1904=self._counts_from_1904,
            asides=self.asides,
            struck=self.struck,
        )

    def _records(self) -> Iterator[Record]:
        """No row is wider than another."""
        blank, last = [""] * self._width, 0
        for line in sorted(self.rows):
            yield from (Record(gap, blank) for gap in range(last + 1, line)[:_BLANK_LINES_KEPT])
            yield Record(line, self.rows[line] + blank[len(self.rows[line]) :])
            last = line
