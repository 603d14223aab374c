"""The book at a glance. Showing it writes nothing: each number links to the answer that vouches for it."""

from collections import Counter

from flask import Blueprint, render_template

from probant.model.folding import fold
from probant.model.plan import CATEGORIES, Plan
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import chosen_book, one_of
from probant.web.ui.figures import Shown, layout_of
from probant.web.ui.previews import credit_previews, preview
from probant.web.views import service
from probant.workflows.browsing.limits import count_standings, doubts_about, limit_use
from probant.workflows.browsing.trends import biggest_movers, book_trend

blueprint = Blueprint("overview", __name__)
join_navigation(blueprint, "page", "overview.link", order=11, is_dated=True)
_LISTED = 8
_OPEN_VERDICTS = 3
_AGAINST_LIMITS = 10
_OF_ONE_LIMIT = 5
_ROWS_TO_FIX = 3


@blueprint.get("/overview")
@needs("reader", own_rows=True)
def page() -> str:
    release, book = chosen_book()
    level = one_of("level", ("group", "counterparty")) or "group"
    threshold = service().workspace.policy().monitoring.early_warning
    trend = book_trend(release, book.date)
    since = list(trend)[-2] if len(trend) > 1 else None
    undetermined = limit_use(book, level, threshold, standing="undetermined", limit=_OPEN_VERDICTS)
    # With no date named, freshness is counted from today, which is what a reader of the latest book must know.
    freshness = Plan(intent="freshness", date=None if book.date == release.dates[-1] else book.date)
    total = Plan(intent="portfolio_total", date=book.date)
    return render_template(
        "overview.html",
        release=release,
        book=book,
        level=level,
        threshold=threshold,
        total=preview(total, release),
        freshness=preview(freshness, release),
        trend=trend,
        since=since,
        counts={one: count_standings(book, one, threshold) for one in ("group", "counterparty")},
        subjects=limit_use(book, level, threshold, limit=_AGAINST_LIMITS),
        undetermined=[(one, doubts_about(book, level, one["subject_no"], _ROWS_TO_FIX)) for one in undetermined],
        limits=_to_watch(layout_of(preview(Plan(intent="limits", date=book.date), release)).limits),
        movers=biggest_movers(release, book.date, since, _LISTED) if since else [],
    )


def _to_watch(lines: list[Shown]) -> list[Shown]:
    """The worst line of each limit, and its next few unless they are safely within."""
    seen, kept = Counter[str | None](), []
    for one in lines:
        seen[one.figure.rule] += 1
        if seen[one.figure.rule] <= (1 if one.tone == "within" else _OF_ONE_LIMIT):
            kept.append(one)
    return kept


@blueprint.get("/overview/credit")
@needs("reader", own_rows=True)
def credit() -> str:
    return render_template("parts/credit.html", results=credit_previews(*chosen_book()))


@blueprint.get("/overview/breakdowns")
@needs("reader", own_rows=True)
def breakdowns() -> str:
    release, book = chosen_book()
    own = (name for name in release.policy.dimensions if fold(name) not in ("rating", "stage"))  # Shown under credit.
    plans = (Plan(intent="breakdown", by=by, date=book.date) for by in (*CATEGORIES, *own))
    answers = [preview(plan, release) for plan in plans]
    return render_template("parts/breakdowns.html", answers=answers)
