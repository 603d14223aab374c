"""Rows that look like any other and may not count: those that the file marks as void, and those that come again."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from probant.intake.formats.grid import Block
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import Columns
from probant.intake.layout.landed import Landed
from probant.intake.options import code_key
from probant.intake.questions import Answer, confirm
from probant.model.folding import fold

_HAS_A_SUM = "regexp_matches(amount, '[1-9]')"
# The kind of header, and the kind of cell under it that voids a row.
_MARKS = {"other.status": "void", "other.is_void": "yes", "other.is_live": "no"}


def skipped(block: Block, columns: Columns, skips: list[str]) -> NDArray[np.intp]:
    """The records that --skip names."""
    found = np.zeros(len(block), bool)
    for header, _, value in (skip.partition("=") for skip in skips):
        for cells in (block.column(index).fill_null("") for index in columns.places(header)):
            named = [cell for cell in pc.unique(cells).to_pylist() if code_key(cell) == code_key(value)]
            found |= pc.is_in(cells, pa.array(named, pa.string())).to_numpy(zero_copy_only=False)
    return np.flatnonzero(found)


def skipping(key: str, columns: Columns, index: int, values: list[str], **facts: str) -> Answer:
    return Answer(key, *(word for one in values for word in ("--skip", f"{columns.label(index)}={one}")), **facts)


def check_void_rows(landed: Landed) -> None:
    columns = landed.columns
    for term, kind in _MARKS.items():
        for index in columns.ranked(term):
            for cell in sorted({one for one in columns.values(index) if vocabulary.is_label(one, kind)}):
                marked = f"trim({landed.other(landed.keys[index])}) = ? and {_HAS_A_SUM}"
                query = f"select min(line) from {landed.rows} where {marked} having count(*) > 0"
                for (line,) in landed.database.execute(query, [cell]).fetchall():
                    header, out = columns.headers[index], skipping("skip", columns, index, [cell])
                    confirm("void_rows", f"{fold(header)}={fold(cell)}", out, line=line, header=header, cell=cell)


def check_joined_rows(landed: Landed) -> None:
    """The parts of a contract differ in their amounts. A join to its collateral or its borrowers repeats the whole."""
    columns = landed.columns
    rest = f"nullif(concat_ws(chr(31), other{''.join(f', {name!r} || {name}' for name in landed.apart.values())}), '')"
    for index in list(columns.ranked("other.contract"))[:2] if "exposure_id" not in columns.found else []:
        query = f"""
            with contracts as (
                select {landed.other(landed.keys[index])} as contract, max(line) as line,
                    min(amount) = max(amount) and min({rest}) != max({rest}) as is_repeated
                from {landed.rows} where regexp_matches(contract, '[1-9]') and {_HAS_A_SUM}
                group by contract, currency having count(*) > 1
            )
            select min((line, contract)) filter (is_repeated) from contracts having avg(is_repeated::int) > 0.8"""
        for ((line, contract),) in landed.select(query):
            named = columns.answer("id", "exposure_id", index)
            confirm("joined_rows", columns.headers[index], named, line=line, contract=contract)


def check_pasted_twice(landed: Landed, rows: int, mark: str) -> None:
    """Copies are found by their cells, so a running number hides them."""
    columns = landed.columns
    if rows % 2 or rows < 6 or "exposure_id" in columns.found or not any(_counts(columns, one) for one in landed.keys):
        return
    query = f"""
        with pairs as (
            select line, (counterparty, amount) as this, lag(this, {rows // 2}) over (order by line) as earlier,
                row_number() over (order by line) as place
            from {landed.rows}
        )
        select min(line) from pairs where place > {rows // 2}
        having bool_and(this is not distinct from earlier) and count(distinct this) > 2"""
    for (line,) in landed.select(query):
        confirm("pasted_twice", mark, line=line)


def _counts(columns: Columns, index: int) -> bool:
    return columns.values(index)[:3] == ["1", "2", "3"]
