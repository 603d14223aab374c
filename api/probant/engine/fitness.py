"""Nobody is said to be within a limit on data that a question about them alone refuses, as stale or low in confidence.

Such a verdict is `undetermined`, and `settled_by` has the refusal's code. A breach stays one.
"""

from datetime import date

from probant.book.catalog import Delivery
from probant.book.release.release import Book, Row
from probant.engine.compiler.queries import remembered, render, run
from probant.engine.request import Request


def late_delivery(book: Book, day: date) -> Delivery | None:
    """One that is older than its source's SLA on that day."""
    for one in book.entry.deliveries:
        if one.date and (day - one.date).days > book.policy.sla_days_of(one.source):
            return one
    return None


def unfit_sql(book: Book, day: date) -> str:
    """A query of their `level`, `subject_no` and `cause`."""
    return render(book, "unfit", day=day, is_late=bool(late_delivery(book, day))).sql


def unfit_subjects(book: Book, day: date, keys: tuple[str, ...] = ()) -> dict[tuple[str, str], Row]:
    """By level and key, the largest first. With `keys`, only those."""

    def work_out() -> dict[tuple[str, str], Row]:
        rows = run(book, "unfit_subjects", keys=keys, day=day, is_late=bool(late_delivery(book, day)))
        return {(row["level"], row["counterparty_key"]): row for row in rows}

    return remembered(book, ("unfit", day, keys), work_out)


def vetted_row(request: Request, row: Row, level: str) -> Row:
    """One that is shaped like fct_subject_totals or fct_large_exposures."""
    cause = row["status"] == "within" and unfit_cause(request, request.book, level, row["counterparty_key"])
    return row | {"status": "undetermined", "settled_by": cause} if cause else row


def unfit_cause(request: Request, book: Book, level: str, key: str) -> str | None:
    """The code of the refusal, for the counterparty or the group of that key."""
    if not request.vets_verdicts:
        return None
    keys = (key, *request.directory.former_keys.get(key, ()))
    # A server, or a list, judges everyone once. One question about one name need not.
    asked = keys if request.plan.subjects and not request.release.is_warm else ()
    unfit = unfit_subjects(book, request.reference_day if book.date == request.book.date else book.date, asked)
    return next((unfit[level, one]["cause"] for one in keys if (level, one) in unfit), None)
