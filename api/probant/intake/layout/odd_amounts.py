"""Columns of amounts that read well, and are unlikely to be the exposures as they stand."""

import re

from probant.intake.formats.grid import Sheet
from probant.intake.layout import vocabulary
from probant.intake.layout.amounts import numeric_columns
from probant.intake.layout.columns import is_figure
from probant.intake.layout.landed import Landed
from probant.intake.layout.signs import IS_NEGATIVE
from probant.intake.questions import Answer, confirm

_AS_EXCEL_ROUNDS = r"-?[1-9][.,]([0-9]{2}|[0-9]{4,5})E\+(0[89]|1[0-4])"
_ROWS_SAMPLED, _FEWEST_SIGNED = 5_000, 5
_WHOLE = re.compile(r"(1|100)([.,]0+)? ?%?")


def check_amounts(landed: Landed, sheet: Sheet, mark: str) -> None:
    """`mark` is the file's, for the answers that must not hold next month."""
    columns, header = landed.columns, landed.columns.title_of("amount")
    if sheet.separator:
        rounded = f"contains(amount, 'E+') and regexp_full_match(trim(amount), '{_AS_EXCEL_ROUNDS}')"
        for line, cell in landed.select(f"select line, amount from {landed.rows} where {rounded} limit 1"):
            confirm("rounded_amount", mark, line=line, cell=cell)
    if struck := sheet.struck.get(columns.found["amount"]):
        confirm("struck_rows", mark, line=struck)
    if columns.by_field().keys().isdisjoint(("sign", "credit")):
        sample = f"(from {landed.rows} limit {_ROWS_SAMPLED}) where regexp_matches(amount, '[1-9]')"
        if landed.select(
            f"select 1 from {sample} having count(*) >= {_FEWEST_SIGNED} and avg({IS_NEGATIVE}::int) > 0.8"
        ):
            confirm("negative_book", "", Answer("turn", "--set", "sign=-"), line=columns.header.line, header=header)
    for index in columns.ranked("other.own_share") if not _is_our_part(landed) else []:
        for cell in [one for one in columns.values(index) if is_figure(one) and not _WHOLE.fullmatch(one)][:1]:
            confirm("own_share", columns.headers[index], line=columns.header.line, header=header, cell=cell)


def check_not_all_zeros(landed: Landed, mark: str) -> None:
    """Of the whole file."""
    columns = landed.columns

    def has(digits: str) -> bool:
        cells = "concat(amount, other)" if "credit" in columns.found else "amount"
        return bool(landed.select(f"from landed where regexp_matches({cells}, '{digits}') limit 1"))

    if not has("[1-9１-９]") and has("0"):
        others = [columns.answer("column", "amount", index) for index in numeric_columns(columns)[:8]]
        confirm("all_zeros", mark, *others, line=columns.header.line, header=columns.title_of("amount"))


def _is_our_part(landed: Landed) -> bool:
    return "amount" in landed.columns.named or not vocabulary.score(
        "other.bare_amount", landed.columns.title_of("amount")
    )
