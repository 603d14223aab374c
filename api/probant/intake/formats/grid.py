"""What every format is read into: sheets of text cells with their line numbers, in blocks of bounded size."""

import functools
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from probant.intake.formats import bounds
from probant.intake.layout.number_formats import Shown

SAMPLE_RECORDS = 1000
_CELLS_PER_BLOCK = 400_000
_BLOCKS_AHEAD = 4
Numbers = NDArray[np.int32]


class Record(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Block:
    lines: Numbers
    widths: Numbers  # How many fields each record had.
    columns: list[pa.Array]  # Null where a cell is blank.

    @classmethod
    def regular(cls, first_line: int, columns: list[pa.Array]) -> "Block":
        """Records of one line each, all equally wide."""
        lines = np.arange(first_line, first_line + len(columns[0]), dtype=np.int32)
        return cls(lines, np.full(len(lines), len(columns), np.int32), [_blanks_as_null(one) for one in columns])

    @classmethod
    def of(cls, records: list[Record]) -> "Block":
        columns = itertools.zip_longest(*(record.cells for record in records))
        return cls(
            np.array([record.line for record in records], np.int32),
            np.array([len(record.cells) for record in records], np.int32),
            [_blanks_as_null(pa.array([cell or None for cell in column], pa.string())) for column in columns],
        )

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, index: int | None) -> pa.Array:
        is_there = index is not None and index < len(self.columns)
        return self.columns[index or 0] if is_there else pa.nulls(len(self), pa.string())

    def slice(self, start: int, end: int | None = None) -> "Block":
        return Block(self.lines[start:end], self.widths[start:end], [column[start:end] for column in self.columns])

    def take(self, indices: NDArray[np.intp]) -> "Block":
        return Block(self.lines[indices], self.widths[indices], [column.take(indices) for column in self.columns])

    def records(self) -> list[Record]:
        """The records with their cells trimmed, to be looked at one by one."""
        columns = [pc.utf8_trim_whitespace(column).fill_null("").to_pylist() for column in self.columns]
        rows = zip(self.lines.tolist(), self.widths.tolist(), *columns, strict=True)
        return [Record(line, cells[:width]) for line, width, *cells in rows]


@dataclass(eq=False)
class Sheet:
    name: str  # Empty where the file holds one nameless table.
    format: str
    blocks: Callable[[], Iterator[Block]]
    typed_line: Callable[[int], str] | None = None  # Only text has lines that someone typed.
    separator: str = ""
    is_hidden: bool = False
    scaled: dict[int, dict[int, Shown]] = field(default_factory=dict)  # By column and line, where a format scales.
    currencies: dict[int, set[str]] = field(default_factory=dict)  # By column, those that formats gave.
    counts_from_1904: bool = False
    asides: list[str] = field(default_factory=list)  # Comments, the printed header, or the keys around a JSON array.
    struck: dict[int, int] = field(default_factory=dict)  # By column, the first line whose cell is struck through.

    @functools.cached_property
    def sample(self) -> list[Record]:
        """The first records, from which the sheet's shape is judged."""
        records: list[Record] = []
        for block in self.blocks():
            records += block.slice(0, SAMPLE_RECORDS - len(records)).records()
            if len(records) >= SAMPLE_RECORDS:
                break
        return records

    def records(self) -> Iterator[Record]:
        for block in self.blocks():
            yield from block.records()


def in_blocks(records: Iterable[Record]) -> Iterator[Block]:
    batch: list[Record] = []
    widest = 1
    for record in records:
        if len(record.cells) > widest:
            widest = len(record.cells)
            bounds.check_width(widest, record.line)
        if len(batch) * widest > _CELLS_PER_BLOCK:
            yield checked(Block.of(batch))
            batch, widest = [], max(1, len(record.cells))
        batch.append(record)
    if batch:
        yield checked(Block.of(batch))


def read_ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    """The same blocks, read in another thread while those before them are used."""
    with ThreadPoolExecutor(1) as thread:
        following = deque([thread.submit(next, blocks, None)])
        while (block := following.popleft().result()) is not None:
            # The lead grows as they are used, since a caller may want only the first.
            following += (thread.submit(next, blocks, None) for _ in range(min(2, _BLOCKS_AHEAD - len(following))))
            yield block


def checked(block: Block) -> Block:
    """The block, unless one of its cells is too long."""
    for column in block.columns:
        if (pc.max(pc.binary_length(column)).as_py() or 0) > bounds.MAX_CELL_CHARACTERS:
            too_long = pc.index(pc.greater(pc.utf8_length(column), bounds.MAX_CELL_CHARACTERS), True).as_py()
            if too_long >= 0:
                raise bounds.cell_too_long(int(block.lines[too_long]))
    return block


def _blanks_as_null(column: pa.Array) -> pa.Array:
    is_blank = pc.utf8_is_space(column)
    return pc.if_else(is_blank, None, column) if is_blank.true_count else column
