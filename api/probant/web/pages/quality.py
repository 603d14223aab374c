"""From raw rows to those that count: the funnel, each row beside its cells, and one line as it was typed."""

from flask import Blueprint, render_template, request

from probant.book.catalog import ENTERED
from probant.intake.deliveries.originals import raw_line
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import PAGE_SIZE, chosen_book, one_of, whole_number
from probant.web.views import service
from probant.workflows.browsing.rows import book_holding, find_row, list_rows, score_bands
from probant.workflows.stewardship.ledger import read_ledger

blueprint = Blueprint("quality", __name__, url_prefix="/data")
join_navigation(blueprint, "page", "quality.link", order=21, group="base.data", is_dated=True)
_BANDS = [str(band) for band in range(11)]


@blueprint.get("/quality")
@needs("reader", own_rows=True)
def page() -> str:
    release, book = chosen_book()
    return render_template("quality.html", release=release, book=book, bands=score_bands(book))


@blueprint.get("/quality/rows")
@needs("reader", own_rows=True)
def rows() -> str:
    _, book = chosen_book()
    offset = whole_number("offset")
    filters = {name: request.args.get(name, "")[:200] for name in ("status", "reason", "name")}
    pairs = list_rows(
        service().workspace, book, filters | {"band": one_of("band", _BANDS) or ""}, offset, PAGE_SIZE + 1
    )
    paging = (offset, PAGE_SIZE, None, len(pairs) > PAGE_SIZE)
    return render_template("parts/pairs.html", book=book, pairs=pairs[:PAGE_SIZE], paging=paging)


@blueprint.get("/row")
@needs("reader", own_rows=True)
def row() -> str:
    release, book = chosen_book()
    book = book if request.args.get("date") else book_holding(release, request.args.get("id", ""))
    raw, clean = find_row(service().workspace, book, request.args.get("id", ""))
    placed = {one.correction for one in book.entry.placed if one.source == raw.delivery.source and raw.id in one.rows}
    placed |= {raw.line} if raw.part is ENTERED else set()
    corrections = [
        one
        for one in read_ledger(service())
        if one.id in placed or (one.row_id == raw.id and one.delivery in (None, raw.delivery.id))
    ]
    shown = {"raw": raw, "clean": clean, "corrections": corrections, "is_entered": raw.part is ENTERED}
    return render_template("row.html", release=release, book=book, **shown)


@blueprint.get("/row/line")
@needs("reader")
def line() -> str:
    """It is read from the kept copy of the file, which may be long."""
    raw, _ = find_row(service().workspace, chosen_book()[1], request.args.get("id", ""))
    typed = raw_line(service().workspace, raw.delivery, raw.part.part_no, raw.line)
    return render_template("parts/line.html", raw=raw, typed=typed)
