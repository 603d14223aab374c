"""Who stands where against their limit, and what would settle an open verdict."""

from datetime import date
from decimal import Decimal
from functools import cache
from typing import Literal, get_args

from probant.book.release.release import Book, Release, Row
from probant.engine.queries import run
from probant.model.answer import Answer, Figure
from probant.model.folding import fold
from probant.model.policy.limit_rules import BUILT_IN_RULES, LEGAL

Standing = Literal["breach", "undetermined", "warning", "unfit", "within", "no_limit"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
# The warning looks at the top of the range: the most that the exposure can be. Nobody is said to be within their
# limit on data that an answer about them refuses.
_SUBJECTS = """
    select *, counted / nullif(limit_amount, 0) as used, case
        when status is null then 'no_limit'
        when status = 'within' and counted_high >= limit_amount * $2::decimal(5, 4) then 'warning'
        when status = 'within' and {is_unfit} then 'unfit'
        else status
    end as standing
    from fct_subject_totals where level = $1
"""
_IS_UNFIT = """({is_late} or subject_no in (
    select links.subject_no from fct_totals as totals join fct_memberships as links using (counterparty_no)
    where links.level = $1 and links.is_certain
    group by 1
    having max(totals.fresh_until) < date '{day}'
        or sum(totals.score_sum) < {floor} * sum(totals.rows_kept + totals.rows_rejected)
))"""
_NAMED = """
    select links.subject_no from dim_counterparties as people
    join fct_memberships as links using (counterparty_no)
    where links.level = $1 and links.is_certain
        and (contains(people.spellings, $3) or lower($4) in (lower(people.lei), lower(people.counterparty_id)))
"""


def count_standings(book: Book, level: str, threshold: Decimal, search: str = "") -> dict[Standing, int]:
    query = f"select standing, count(*) as count {_matching(book)} group by 1"
    rows = book.recall(query, _bound(level, threshold, search))
    return dict.fromkeys(STANDINGS, 0) | {row["standing"]: row["count"] for row in rows}


def limit_use(
    book: Book,
    level: str,
    threshold: Decimal,
    *,
    standing: Standing | None = None,
    search: str = "",
    offset: int = 0,
    limit: int = 50,
) -> list[Row]:
    """Rows of fct_subject_totals with their `standing`: the worst first, then by the share of the limit in use."""
    query = f"""
        {_matching(book)} and standing = coalesce($5, standing)
        order by list_position({list(STANDINGS)}, standing), used desc, size_rank limit $6 offset $7
    """
    return book.recall(query, (*_bound(level, threshold, search), standing, limit, offset))


def standing_of(book: Book, level: str, subject_no: int | None, threshold: Decimal) -> Standing | None:
    rows = book.recall(f"{_subjects(book)} and subject_no = $3", (level, threshold, subject_no))
    return rows[0]["standing"] if rows else None


def unfit_subjects(book: Book, level: str) -> dict[int, str]:
    """The numbers and keys of those about whom an answer is refused, as stale or as low in confidence."""
    query = f"select subject_no, counterparty_key from fct_subject_totals where level = $1 and {_is_unfit(book)}"
    return {row["subject_no"]: row["counterparty_key"] for row in book.recall(query, (level,))}


def unfit_figures(release: Release, answer: Answer) -> set[int]:
    """The places of the figures that a list calls within a limit, though an answer about their subject is refused."""

    @cache
    def keys(day: str, level: str) -> set[str]:
        return set(unfit_subjects(release.book(date.fromisoformat(day)), level).values())

    def is_unfit(figure: Figure) -> bool:
        is_group = figure.net is not None or (answer.plan or {}).get("level") == "group"
        level = figure.rule or ("group" if is_group else "counterparty")
        day = (figure.keys or {}).get("date") or str(answer.date)
        return level in BUILT_IN_RULES and figure.key in keys(day, "group" if level == LEGAL else level)

    is_list = (answer.plan or {}).get("intent") != "headroom"
    return {at for at, one in enumerate(answer.figures) if is_list and one.status == "within" and is_unfit(one)}


def group_members(book: Book, group_no: int, threshold: Decimal, offset: int, limit: int) -> list[Row]:
    """Rows like those of `limit_use`, the largest first."""
    members = "select counterparty_no from dim_counterparties where group_no = $3"
    query = f"{_subjects(book)} and subject_no in ({members}) order by size_rank limit $4 offset $5"
    return book.recall(query, ("counterparty", threshold, group_no, limit, offset))


def doubts_about(book: Book, level: str, subject_no: int, most: int) -> list[Row]:
    """The rows and unresolved names that widen a subject's range, the widest first."""
    return run(book, "rows_to_fix", level=level, numbers=(subject_no,), with_cover=False, n=most)


def _subjects(book: Book) -> str:
    return _SUBJECTS.format(is_unfit=_is_unfit(book))


def _is_unfit(book: Book) -> str:
    ages = ((one.source, (book.date - one.date).days) for one in book.entry.deliveries if one.date)
    is_late = any(age > book.policy.sla_days_of(source) for source, age in ages)
    return _IS_UNFIT.format(is_late=is_late, day=book.date, floor=book.policy.confidence_floor)


def _matching(book: Book) -> str:
    return f"from ({_subjects(book)}) where ($3 = '' or subject_no in ({_NAMED}))"


def _bound(level: str, threshold: Decimal, search: str) -> tuple[str, Decimal, str, str]:
    return level, threshold, fold(search) or search.strip(), search.strip()
