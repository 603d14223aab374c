"""Snapshots, or views of one book, stacked under a column. Added together, they would count each deal again."""

import re

from duckdb import DuckDBPyConnection

from probant.intake.layout import vocabulary
from probant.intake.layout.columns import Columns
from probant.intake.layout.extra_rows import skipping
from probant.intake.layout.landed import Landed
from probant.intake.layout.tables import Table
from probant.intake.layout.titles import title_dates
from probant.intake.layout.values import read_dates, read_period_ends
from probant.intake.questions import Answer, confirm, is_accepted
from probant.model.folding import fold

_MOST_PERIODS, _MOST_OFFERED = 60, 6
_MONTHS = r"jan|f[ev][bv]|m[a]e?r|a[pv]r|ma[iy]|jui?[nl]|a[uo][gu]|sep|o[ck]t|nov|de[cz]"
# Roughly a period. With no year, it cannot date a delivery.
_PERIOD = re.compile(
    rf"(\D{{0,12}}|.{{0,12}}\D)(19|20)\d\d(\d\d|\d{{4}}|\D.{{0,16}})?"
    rf"|fy ?\d\d|[qth][1-4]( ?\d\d)?|({_MONTHS})[a-z]{{0,7}}( \d\d)?"
    r"|actuals?|budget|forecast|plan|reel|realise|prevision|ist|prognose|baseline|adverse|stress(ed)?"
    r"|(current|previous|prior|last) (month|quarter|year|period)|vormonat|vorjahr"
)


def check_periods(landed: Landed) -> None:
    columns = landed.columns
    for index in columns.free:
        header, values = columns.headers[index], list(dict.fromkeys(columns.values(index)))
        is_headed = vocabulary.score("exposures.period", header) or vocabulary.score("exposures.as_of", header)
        is_a_view = vocabulary.score("other.view", header) or any(vocabulary.is_label(one, "view") for one in values)
        if not values or len(values) > _MOST_PERIODS or is_accepted("periods", fold(header)):
            continue
        if not is_headed and vocabulary.score("other.deal_date", header):
            continue
        is_a_period = is_headed > 0 or all(_PERIOD.fullmatch(fold(one)) for one in values)
        if (is_a_period or is_a_view) and (name := _repeated(landed, index)):
            answers = _answers(columns, index, values, is_a_period)
            confirm("periods", fold(header), *answers, line=columns.header.line, header=header, name=name)
            return


def _answers(columns: Columns, index: int, values: list[str], is_a_period: bool) -> list[Answer]:
    if is_a_period and all(map(any, zip(read_period_ends(values), read_dates(values), strict=True))):
        return [Answer("split", "--column", f"as_of={columns.label(index)}", "--split-by-date")]
    # The source would remember to skip a month, and that month comes round again.
    if len(values) > _MOST_OFFERED or (
        is_a_period and any(re.search(rf"\d|^({_MONTHS})", fold(one)) for one in values)
    ):
        return []
    rests = {one: [other for other in values if other != one] for one in values}
    return [skipping("alone", columns, index, rest, cell=one) for one, rest in rests.items() if rest]


def check_dated_tables(database: DuckDBPyConnection, tables: list[Table]) -> None:
    """The same, where each snapshot is a table under a date of its own. --date would add them up."""
    dated = {number: days[0] for number, table in enumerate(tables, 1) if (days := title_dates(table.titles))}
    if len(set(dated.values())) < 2:
        return
    query = """
        with dated as (select unnest(?) as part_no, unnest(?) as day),
        names as (
            select coalesce(counterparty, lei, counterparty_id) as name, count(distinct day) > 1 as is_again
            from landed join dated using (part_no) where name is not null group by name, exposure_id
        )
        select min(name) filter (is_again) from names having avg(is_again::int) >= 0.5"""
    for (name,) in database.execute(query, [list(dated), list(dated.values())]).fetchall():
        first, second, *_ = dict.fromkeys(dated.values())
        confirm("dated_tables", "", name=name, first=first, second=second)


def _repeated(landed: Landed, index: int) -> str | None:
    """A name that comes again, if most of those of a usual period do. Where rows have an id, it must come again too."""
    query = f"""
        with seen as (
            select distinct coalesce(counterparty, lei, counterparty_id) as name, exposure_id,
                {landed.other(landed.keys[index])} as period
            from {landed.rows} where name is not null and period is not null
        ),
        counted as (select *, count(*) over (partition by name, exposure_id) > 1 as is_again from seen),
        periods as (
            select avg(is_again::int) as share, min(name) filter (is_again) as name from counted group by period
        )
        select min(name) from periods having median(share) >= 0.5"""
    return next((name for (name,) in landed.select(query)), None)
