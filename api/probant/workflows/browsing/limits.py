"""Who stands where against their limit, and what would settle an open verdict."""

from decimal import Decimal
from typing import Literal, get_args

from probant.book.release.release import Book, Row
from probant.engine.compiler.queries import run
from probant.engine.fitness import unfit_sql
from probant.model.folding import fold

Standing = Literal["breach", "undetermined", "warning", "unfit", "within", "no_limit"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
# The warning looks at the top of the range: the most that the exposure can be. Poor data does not hide it.
_SUBJECTS = """
    select
        subjects.* replace (
            if(cause is null, status, 'undetermined') as status, coalesce(cause, settled_by) as settled_by
        ),
        counted / nullif(limit_amount, 0) as used,
        case
            when status is null then 'no_limit'
            when status = 'within' and counted_high >= limit_amount * $2::decimal(5, 4) then 'warning'
            when cause is not null then 'unfit'
            else status
        end as standing
    from fct_subject_totals as subjects
    left join (select level as unfit_level, subject_no as unfit_no, cause from ({unfit}))
        on (unfit_level, unfit_no) = (level, subject_no) and status = 'within'
    where level = $1
"""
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


def use_of(book: Book, level: str, subject_no: int | None, threshold: Decimal) -> Row:
    """A row like those of `limit_use`."""
    rows = book.recall(f"{_subjects(book)} and subject_no = $3", (level, threshold, subject_no))
    return rows[0] if rows else {"status": None, "standing": None}


def group_members(book: Book, group_no: int, threshold: Decimal, offset: int, limit: int) -> list[Row]:
    """Rows like those of `limit_use`, the largest first."""
    members = "select counterparty_no from dim_counterparties where group_no = $3"
    query = f"{_subjects(book)} and subject_no in ({members}) order by size_rank limit $4 offset $5"
    return book.recall(query, ("counterparty", threshold, group_no, limit, offset))


def doubts_about(book: Book, level: str, subject_no: int, most: int) -> list[Row]:
    """The rows and unresolved names that widen a subject's range, the widest first."""
    return run(book, "rows_to_fix", level=level, numbers=(subject_no,), with_cover=False, n=most)


def _subjects(book: Book) -> str:
    return _SUBJECTS.format(unfit=unfit_sql(book, book.date))


def _matching(book: Book) -> str:
    return f"from ({_subjects(book)}) where ($3 = '' or subject_no in ({_NAMED}))"


def _bound(level: str, threshold: Decimal, search: str) -> tuple[str, Decimal, str, str]:
    return level, threshold, fold(search) or search.strip(), search.strip()
