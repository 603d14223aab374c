"""CSV and its kin. Regular chunks go through Arrow; any other goes through Python's reader, line by line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import pyarrow.csv

from probant.intake.formats import bounds
from probant.intake.formats.endings import check_last_line, mark_of
from probant.intake.formats.grid import Block, Record, Sheet, checked, in_blocks, read_ahead
from probant.intake.formats.text import Text, count_lines
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import is_figure
from probant.intake.questions import Answer, confirm, is_accepted, is_loading

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_DECLARED = re.compile(r'"?sep=([^\w"\r\n\x80-\U0010ffff])"?[^\w\r\n]*[\r\n]', re.IGNORECASE)
_SAMPLE_LINES = 200
_SLOW_BYTES = 2**18


@dataclass(frozen=True)
class Dialect:
    separator: str
    is_padded: bool = False  # A space stands between the separator and a quote.
    frees_rows: bool = False  # The quotes around whole rows are stray ones.
    swallowing: list[range] = field(default_factory=list)  # The lines of each record that seems to hold whole rows.

    def parse(self, lines: list[str], first_line: int, is_last: bool = True) -> tuple[list[Record], list[str]]:
        """The records, and the last lines if a quote in them is still open."""
        records: list[Record] = []
        done = 0
        while done < len(lines):
            start = done
            reader = self.reader(lines[index] for index in range(start, len(lines)))
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if end > done + 1 and self._holds_rows(lines[done:end], len(cells)):
                        if self.frees_rows:
                            raise csv.Error
                        self.swallowing.append(range(first_line + done, first_line + end))
                    records.append(Record(first_line + done, cells))
                    done = end
            except csv.Error as error:
                if "end of data" in str(error) and not is_last:
                    return records, lines[done:]
                records.append(self._despite_its_quotes(lines[done], first_line + done))
                done += 1
        return records, []

    def reader(self, lines: Iterator[str], strict: bool = True) -> "csv._reader":  # type: ignore[name-defined]
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.is_padded, strict=strict)

    def _holds_rows(self, lines: list[str], width: int) -> bool:
        """Whether the lines of one record are rows in their own right: as wide, with a figure in the same column."""
        first, *others = (line.split(self.separator) for line in lines)
        rows = [row for row in others if len(row) >= min(width, len(first)) > 1]
        pairs = (pair for row in rows for pair in zip(first, row, strict=False))
        return any(all(is_figure(cell.strip(' "\r\n')) for cell in pair) for pair in pairs)

    def _despite_its_quotes(self, text: str, line: int) -> Record:
        """A stray quote stays in its cell, and swallows no other line."""
        try:
            cells = next(self.reader(iter([text]), strict=False))
        except csv.Error:
            raise bounds.cell_too_long(line) from None
        is_open = cells[-1].endswith(("\r", "\n"))
        return Record(line, cells[:-1] + f'"{cells[-1].rstrip()}'.split(self.separator) if is_open else cells)


def delimited_sheet(text: Text, separator: str | None) -> Sheet:
    lines = _lines(text.start)[:_SAMPLE_LINES]
    declared = _DECLARED.match(text.start)
    separator = separator or (declared[1] if declared else _likeliest_separator(lines))
    is_padded = text.start.count(f'{separator} "') > text.start.count(f'{separator}"')
    dialect = Dialect(separator, is_padded, is_accepted("stray_quotes", _mark(text)))
    described = f"text with {_SEPARATORS.get(separator, repr(separator))}"
    return Sheet("", described, partial(_questioned, text, dialect), partial(_typed, text, dialect), separator)


def _questioned(text: Text, dialect: Dialect) -> Iterator[Block]:
    """The blocks, and then the questions that they raise."""
    last: list[Block] = []
    for block in read_ahead(_blocks(text, dialect)):
        last = [*last[-2:], block]
        yield block
    if dialect.swallowing and is_loading():
        lines, stray = dialect.swallowing[0], Answer("rows", "--accept", f"stray-quotes:{_mark(text)}")
        confirm("quoted_rows", _mark(text), stray, line=lines[0], last=lines[-1])
    if text.ends_within_a_line and last:
        records = [record for block in last for record in block.slice(-_SAMPLE_LINES).records()]
        check_last_line(records, dialect.separator.join(records[-1].cells))


def _mark(text: Text) -> str:
    return mark_of(f"{text.path.stat().st_size}{text.start}")


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _likeliest_separator(lines: list[str]) -> str:
    """That which brings out the most known headers, then the most lines of one width. Prose has commas too."""

    def merit(separator: str) -> tuple[int, float]:
        rows = [record.cells for record in Dialect(separator).parse(lines, 1)[0] if len(record.cells) > 1]
        known = max((vocabulary.known_headers(cells[:60]) for cells in rows[:40]), default=0)
        alike = max(Counter(map(len, rows)).values(), default=0)
        return known if known > 1 else 0, alike * (0.8 if separator == "," else 1)

    present = [separator for separator in _SEPARATORS if any(separator in line for line in lines)]
    return max(present, key=merit) if len(present) > 1 else next(iter(present), ",")


def _blocks(text: Text, dialect: Dialect) -> Iterator[Block]:
    line, width = 1, 0
    unclosed: list[str] = []
    for whole in text.chunks():
        chunks = [whole.replace(b"\0", b"") if b"\0" in whole else whole]  # Looking is far quicker than counting.
        while chunks:
            chunk = chunks.pop()
            if width and not unclosed and not dialect.is_padded:
                if block := _regular(chunk, dialect, width, line):
                    yield checked(block)
                    line += len(block)
                    continue
                # One odd line should not send a whole chunk the slow way.
                if len(chunk) > _SLOW_BYTES and 0 < (cut := chunk.find(b"\n", len(chunk) // 2) + 1) < len(chunk):
                    chunks += [chunk[cut:], chunk[:cut]]
                    continue
            lines = unclosed + _lines(chunk.decode())
            records, unclosed = dialect.parse(lines, line, is_last=False)
            yield from in_blocks(records)
            line += len(lines) - len(unclosed)
            width = max((len(record.cells) for record in records[-3:]), default=0)
    yield from in_blocks(dialect.parse(unclosed, line)[0])


def _regular(chunk: bytes, dialect: Dialect, width: int, first_line: int) -> Block | None:
    """The chunk, if each of its lines is one record of this width."""
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(chunk),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(chunk) + 1),
            pyarrow.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != count_lines(chunk) or (table.columns[-1][-1].as_py() or "").endswith(("\r", "\n")):
        return None
    return Block.regular(first_line, [column.combine_chunks() for column in table.columns])


def _typed(text: Text, dialect: Dialect, line: int) -> str:
    """The record that starts on a line, with the further lines of its quoted cells."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for one in text.lines_from(line):
            taken.append(one)
            yield one

    try:
        next(dialect.reader(lines()), None)
    except csv.Error:
        del taken[1:]
    return "".join(taken).rstrip("\r\n")
