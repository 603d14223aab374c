"""Splitting the rows of the files that were read into one delivery per reporting date."""

import datetime
import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from probant.book.catalog import Remark
from probant.book.duck import parquet
from probant.intake.deliveries.drafts import Draft, Pending
from probant.intake.deliveries.magnitudes import net_sums
from probant.intake.deliveries.row_writer import SCHEMA, RowWriter
from probant.intake.formats import bounds
from probant.intake.layout.dates import TIME_OF_DAY, Dating
from probant.intake.layout.exposures import ReadFile
from probant.intake.layout.spans import HALF_CENT
from probant.intake.options import LoadOptions
from probant.model.errors import InputError
from probant.store.workspace import ROWS

# Stands for a blank date in a file that is split: the row may be any snapshot's, so it must not pass for sound.
NO_DATE = "(no date)"


def deliveries_by_date(files: list[ReadFile], draft: Draft) -> list[Pending]:
    days = sorted({day for file in files for day in file.report.dates})
    if len(days) > bounds.MAX_DATES:
        cause = f"The load has {len(days):,} reporting dates, and the limit is {bounds.MAX_DATES}."
        raise InputError(cause, "If these are the rows' own dates, pass --date. Otherwise load fewer at a time.")
    pending = {day: Pending(day, draft.new_folder()) for day in days}
    if _is_ready(files):
        files[0].rows.rename(pending[days[0]].folder / ROWS)
        pending[days[0]].parts, pending[days[0]].remarks = files[0].parts, list(files[0].remarks)
    else:
        with ExitStack() as stack:
            writers = {
                day: stack.enter_context(RowWriter(one.folder / ROWS, len(days))) for day, one in pending.items()
            }
            for file in files:
                _split_file(file, pending, writers)
    for file in files:
        for day in file.report.dates:
            pending[day].keep(file.original)
            pending[day].options = file.remembers
    return [one for one in pending.values() if one.parts]


def check_controls(pending: list[Pending], options: LoadOptions) -> None:
    """The control figures are those of the whole load, so each of its deliveries bears a miss."""
    files = ", ".join(dict.fromkeys(part.file for one in pending for part in one.parts))
    remarks = []
    if options.control_rows not in (None, rows := sum(one.rows for one in pending)):
        expected = Decimal(options.control_rows or 0)
        remarks.append(Remark(code="control_rows", file=files, expected=expected, found=Decimal(rows)))
    if options.control_total is not None:
        total = sum(map(_total, pending), Decimal(0))
        # One that is met still bounds what the missing rows are worth.
        if remarks or abs(total - options.control_total) > HALF_CENT:
            remarks.append(Remark(code="control_total", file=files, expected=options.control_total, found=total))
    for one in pending:
        one.remarks += remarks


def _total(delivery: Pending) -> Decimal:
    return sum(net_sums(parquet([delivery.folder / ROWS]), delivery.parts), Decimal(0))


def _is_ready(files: list[ReadFile]) -> bool:
    """Whether the one file that was landed is already the delivery."""
    file = files[0]
    is_numbered = [part.part_no for part in file.parts] == list(range(1, len(file.parts) + 1))
    is_whole = len(file.report.dates) == 1 and all(dating.default for dating in file.datings.values())
    return len(files) == 1 and is_numbered and is_whole and not file.dropped


def _split_file(file: ReadFile, pending: dict[datetime.date, Pending], writers: dict[datetime.date, RowWriter]) -> None:
    parts = {part.part_no: part for part in file.parts}
    numbers: dict[tuple[int, datetime.date], int] = {}
    counts: Counter[tuple[int, datetime.date]] = Counter()
    splitters = {part_no: _Splitter(dating) for part_no, dating in file.datings.items()}
    for part_no, batch in _batches(file):
        for day, rows in splitters[part_no].split(batch):
            if (part_no, day) not in numbers:
                numbers[part_no, day] = len(pending[day].parts) + 1
                pending[day].parts.append(parts[part_no].model_copy(update={"part_no": numbers[part_no, day]}))
            counts[part_no, day] += len(rows)
            writers[day].write(_with(rows, "part_no", np.full(len(rows), numbers[part_no, day], np.int32)))
    for (part_no, day), number in numbers.items():
        pending[day].parts[number - 1].rows = counts[part_no, day]
    for remark, day in itertools.product(file.remarks, pending):
        if part_nos := [numbers[part_no, day] for part_no in remark.part_nos if (part_no, day) in numbers]:
            pending[day].remarks.append(remark.model_copy(update={"part_nos": part_nos}))


def _batches(file: ReadFile) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The rows in order, one part at a time, without the dropped lines."""
    position, dropped = 0, np.array(file.dropped, np.int64)
    with pq.ParquetFile(file.rows, pre_buffer=False) as landed:
        for batch in landed.iter_batches(60_000):
            is_kept = ~np.isin(np.arange(position, position + len(batch)), dropped)
            numbers = batch["part_no"].to_numpy()
            position += len(batch)
            for part_no in np.unique(numbers[is_kept]).tolist():
                wanted = is_kept & (numbers == part_no)
                yield part_no, batch if wanted.all() else batch.filter(wanted)


class _Splitter:
    """Sorts one table's rows by date. A row with no readable date goes with the row before it, to be rejected."""

    def __init__(self, dating: Dating) -> None:
        self._dating, self._days = dating, sorted(dating.dates)
        self._texts = pa.array(list(dating.by_text), pa.string())
        self._places = pa.array([self._days.index(day) for day in dating.by_text.values()], pa.int32())
        self._ends = pa.array([str(day) if text in dating.periods else None for text, day in dating.by_text.items()])
        self._last = len(self._days) - 1

    def split(self, batch: pa.RecordBatch) -> Iterator[tuple[datetime.date, pa.RecordBatch]]:
        if self._dating.default:
            yield self._dating.default, batch
            return
        found = pc.index_in(pc.replace_substring_regex(batch["as_of"], TIME_OF_DAY, ""), self._texts)
        # A bare month or year is landed as its last day, which is what it means here.
        as_of = pc.coalesce(self._ends.take(found).cast(pa.string()), batch["as_of"], NO_DATE)
        places = pc.fill_null_forward(self._places.take(found)).fill_null(self._last).to_numpy()
        self._last = int(places[-1])
        batch = _with(batch, "as_of", as_of)
        for place in np.unique(places).tolist():
            yield self._days[place], batch.filter(places == place)


def _with(batch: pa.RecordBatch, name: str, column: object) -> pa.RecordBatch:
    return pa.record_batch([column if one == name else batch[one] for one in SCHEMA.names], schema=SCHEMA)
