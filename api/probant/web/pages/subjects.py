"""All counterparties or groups against their limits, and a page for each."""

from decimal import Decimal

from flask import Blueprint, render_template, request

from probant.book.release.directory import Counterparty
from probant.book.release.release import Book, Release
from probant.engine.subjects import subject_in
from probant.model.errors import NotFoundError
from probant.model.fields import PARTIES
from probant.model.plan import CATEGORIES, Intent, Plan
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import PAGE_SIZE, chosen_book, one_of, whole_number
from probant.web.ui.figures import layout_of
from probant.web.ui.previews import credit_previews, preview
from probant.web.views import service
from probant.workflows.browsing.limits import (
    STANDINGS,
    count_standings,
    doubts_about,
    group_members,
    limit_use,
    use_of,
)
from probant.workflows.browsing.trends import subject_trend

blueprint = Blueprint("subjects", __name__)
join_navigation(blueprint, "listing", "subjects.link", order=12, is_dated=True)
_ROWS_TO_FIX = 8


@blueprint.get("/counterparties")
@needs("reader", own_rows=True)
def listing() -> str:
    release, book = chosen_book()
    level, standing = one_of("level", PARTIES) or "counterparty", one_of("standing", STANDINGS)
    search, offset = request.args.get("q", "")[:200], whole_number("offset")
    threshold = _threshold()
    counts = count_standings(book, level, threshold, search)
    return render_template(
        "subjects.html",
        release=release,
        book=book,
        level=level,
        standing=standing,
        counts=counts,
        subjects=limit_use(book, level, threshold, standing=standing, search=search, offset=offset, limit=PAGE_SIZE),
        paging=(offset, PAGE_SIZE, counts[standing] if standing else sum(counts.values())),
    )


@blueprint.get("/<any(counterparty, group):level>")
@needs("reader", own_rows=True)
def page(level: str) -> str:
    release, book = chosen_book()
    directory, counterparty, offset = release.contents.directory, _named(release), whole_number("offset")
    subject, group = (subject_in(book, directory, counterparty, one) for one in (level, "group"))
    exposure = preview(_plan("counterparty_exposure", counterparty, level, book), release)
    has_members, threshold = level == "group" and group.number is not None, _threshold()
    return render_template(
        "subject.html",
        release=release,
        book=book,
        level=level,
        subject=subject,
        group=group,
        counterparty=directory.bearer_of(subject.key),
        exposure=exposure,
        layout=layout_of(exposure),
        early=use_of(book, level, subject.number, threshold)["standing"] == "warning",
        group_use=use_of(book, "group", group.number, threshold),
        trend=subject_trend(release, book.date, counterparty, level),
        doubts=doubts_about(book, level, subject.number, _ROWS_TO_FIX) if subject.number is not None else [],
        limits=layout_of(preview(_plan("limits", counterparty, level, book), release)).limits,
        members=group_members(book, group.number or 0, threshold, offset, PAGE_SIZE) if has_members else [],
        paging=(offset, PAGE_SIZE, group.member_count),
    )


@blueprint.get("/<any(counterparty, group):level>/credit")
@needs("reader", own_rows=True)
def credit(level: str) -> str:
    release, book = chosen_book()
    results = credit_previews(release, book, where={"field": level, "in": [_named(release).key]})
    return render_template("parts/credit.html", results=results)


@blueprint.get("/<any(counterparty, group):level>/breakdowns")
@needs("reader", own_rows=True)
def breakdowns(level: str) -> str:
    release, book = chosen_book()
    plans = (_plan("breakdown", _named(release), level, book, by=by) for by in CATEGORIES)
    answers = [preview(plan, release) for plan in plans]
    return render_template("parts/breakdowns.html", answers=answers)


def _threshold() -> Decimal:
    return service().workspace.policy().monitoring.early_warning


def _plan(intent: Intent, counterparty: Counterparty, level: str, book: Book, **fields: str) -> Plan:
    about = {"subjects": [counterparty.key], "level": level, "date": book.date}
    return Plan.model_validate({"intent": intent, **about, **fields})


def _named(release: Release) -> Counterparty:
    found = release.contents.directory.find(request.args.get("key", ""))
    if len(found) != 1:
        raise NotFoundError("No one counterparty of this release has that key.", "Look for it under Counterparties.")
    return found[0]
