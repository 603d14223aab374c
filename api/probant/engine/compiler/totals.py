"""What is known of the rows in a scope, and their total with its range."""

from dataclasses import dataclass, fields
from datetime import date
from decimal import Decimal
from typing import Self

from probant.book.release.release import Book, Row
from probant.engine.compiler.layout import Layout, Slot
from probant.engine.compiler.measures import Frame, Term, Terms
from probant.engine.compiler.queries import fetch, remembered, render, run
from probant.engine.compiler.scope import Scope
from probant.model.analysis import Analysis, Sum

NOTHING = Decimal("0.00")
EXPOSURE = Sum(sum="exposure")


@dataclass(frozen=True)
class Tally:
    """Freshness and confidence are judged on it."""

    rows_kept: int
    rows_rejected: int
    rows_doubtful: int
    score_sum: Decimal
    newest_as_of: date | None
    fresh_until: date | None

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(*(row[field.name] for field in fields(cls)))

    @property
    def score(self) -> Decimal | None:
        return self.score_sum / self.rows_kept if self.rows_kept else None

    @property
    def confidence(self) -> Decimal | None:
        """The mean score, times kept / (kept + rejected)."""
        rows = self.rows_kept + self.rows_rejected
        return self.score_sum / rows if rows else None


@dataclass(frozen=True)
class Total(Tally):
    value: Decimal
    low: Decimal
    high: Decimal | None

    @classmethod
    def of_line(cls, row: Row) -> Self:
        """From the one line of a sum of exposure."""
        return cls.of(row | {"value": row["m0"], "low": row["m0_low"], "high": row["m0_high"]})


def total_of(book: Book, scope: Scope) -> Total:
    def work_out() -> Total:
        terms = Terms(book.policy)
        term = terms.measure(EXPOSURE, Term("sum"))
        query = Layout(Analysis(measures=[EXPOSURE]), terms, [term], [Slot(book, scope)], [0], {(0, Frame()): 0})
        return Total.of_line(fetch(book, render(book, query.template, query=query))[0])

    return remembered(book, scope, work_out)


@dataclass(frozen=True)
class Nameless:
    """What the rows with no counterparty could add to anyone."""

    bounded_high: Decimal
    rows_unbounded: int


def nameless_rows(book: Book) -> Nameless:
    (row,) = run(book, "nameless")
    return Nameless(row["high"], row["rows_unbounded"])
