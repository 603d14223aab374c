"""Writing rows of exposures to Parquet, as text, in the schema that the catalog describes."""

import json
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from probant.book.catalog import CREDIT_FIELDS, EXPOSURE_FIELDS
from probant.book.field_places import other_keys
from probant.intake.formats.grid import Block
from probant.intake.layout.tables import Table
from probant.model.folding import fold

SCHEMA = pa.schema(
    [
        ("part_no", pa.int32()),
        ("line", pa.int32()),
        *((name, pa.string()) for name in EXPOSURE_FIELDS),
        ("is_malformed", pa.bool_()),
        ("other", pa.string()),
        *((name, pa.string()) for name in CREDIT_FIELDS),
    ]
)
_ROWS_PER_GROUP = 120_000
_BYTES_PER_GROUP = 32 * 2**20
_REPEATING = ["part_no", "currency", "as_of", "product", "country", "sector", "guarantor", "exempt"]
_REPEATING += [name for name in CREDIT_FIELDS if name not in ("undrawn", "rwa")]


class RowWriter:
    """Gathers rows into groups, and writes one group while the next is being read."""

    def __init__(self, path: Path, share: int = 1) -> None:
        self._file = pq.ParquetWriter(
            path, SCHEMA, compression="lz4", use_dictionary=_REPEATING, write_statistics=["part_no", "line"]
        )
        self._share = share  # How many writers are open at once, and so share the memory.
        self._waiting: list[pa.RecordBatch] = []
        self._rows = self._bytes = 0
        self._thread = ThreadPoolExecutor(1)
        self._writing: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._file, self._thread:
            if not failure:
                self._flush(behind=0)

    def write(self, batch: pa.RecordBatch) -> None:
        self._waiting.append(batch)
        self._rows += len(batch)
        self._bytes += batch.nbytes
        if self._rows >= _ROWS_PER_GROUP or self._bytes * self._share >= _BYTES_PER_GROUP * 4:
            self._flush(behind=2)

    def _flush(self, behind: int) -> None:
        """Returns once no more than `behind` groups are left to write."""
        if self._rows:
            self._writing.append(self._thread.submit(self._file.write_table, pa.Table.from_batches(self._waiting)))
        self._waiting, self._rows, self._bytes = [], 0, 0
        while len(self._writing) > behind:
            self._writing.popleft().result()


def landed(block: Block, table: Table, part_no: int, others: dict[int, str]) -> pa.RecordBatch:
    is_malformed = block.widths > table.width
    for column in block.columns[len(table.columns.header.cells) : table.width]:
        is_malformed |= column.is_valid().to_numpy(zero_copy_only=False)
    blank = block.column(None)
    cells = [blank if table.index(name) is None else block.column(table.index(name)) for name in EXPOSURE_FIELDS]
    others_by_key = {key: block.column(index) for index, key in others.items()}
    apart = {name: others_by_key.pop(key) for key, name in columns_apart(table, others).items()}
    for name, header in table.columns.set_headers.items():
        constant = pa.repeat(table.columns.constants[name], len(block))
        if name in EXPOSURE_FIELDS:
            cells[EXPOSURE_FIELDS.index(name)] = constant
        else:
            others_by_key[fold(header)] = constant
    numbers = np.full(len(block), part_no, np.int32)
    other = _as_json(others_by_key) or blank
    credit = [apart.get(name, blank) for name in CREDIT_FIELDS]
    return pa.record_batch([numbers, block.lines, *cells, pa.array(is_malformed), other, *credit], schema=SCHEMA)


def other_columns(table: Table) -> dict[int, str]:
    """The key in `other` of each column that has none of its own, and is not ignored."""
    keys = other_keys(table.columns.headers, [n for name, n in table.columns.found.items() if name in EXPOSURE_FIELDS])
    return {index: key for index, key in keys.items() if index not in table.columns.ignored}


def columns_apart(table: Table, others: dict[int, str]) -> dict[str, str]:
    """By key, the column of each of `others` that is written apart."""
    set_keys = set(map(fold, table.columns.set_headers.values()))
    found = table.columns.found
    keys = {others[found[name]]: name for name in CREDIT_FIELDS if found.get(name) in others}
    return {key: name for key, name in keys.items() if key not in set_keys}


def _as_json(columns: dict[str, pa.Array]) -> pa.Array | None:
    members = [_member(key, column) for key, column in columns.items() if column.null_count < len(column)]
    if not members:
        return None
    joined = pc.binary_join_element_wise(*members, "}", "", null_handling="replace")
    return pc.if_else(pc.equal(joined, "}"), None, pc.binary_replace_slice(joined, 0, 1, "{"))


def _member(key: str, column: pa.Array) -> pa.Array:
    """`,"key":"cell"`, or null where the cell is blank."""
    # The bytes of all the cells at once are looked through far faster than each cell.
    data = np.frombuffer(column.buffers()[2], np.uint8)
    if ((data < 32) | (data == ord('"')) | (data == ord("\\"))).any():
        needs_escapes = pc.match_substring_regex(column, r'["\\\x00-\x1f]').fill_null(False)
        escaped = [json.dumps(cell, ensure_ascii=False)[1:-1] for cell in column.filter(needs_escapes).to_pylist()]
        column = pc.replace_with_mask(column, needs_escapes, pa.array(escaped, pa.string()))
    return pc.binary_join_element_wise(f',{json.dumps(key, ensure_ascii=False)}:"', column, '"', "")
