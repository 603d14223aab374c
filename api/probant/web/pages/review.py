"""The review queue, and the forms that settle its items."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from probant.model.errors import InputError
from probant.store.corrections import last_correction
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import chosen_book, one_of, whole_number
from probant.web.ui.signing import signer
from probant.web.ui.texts import words
from probant.web.views import service
from probant.workflows.stewardship.correcting import correct
from probant.workflows.stewardship.decisions import Decision, fields_of
from probant.workflows.stewardship.doubts.doubt import KINDS
from probant.workflows.stewardship.review import review_queue
from probant.workflows.stewardship.sheet import MOST_BYTES, read_sent_sheet
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("review", __name__, url_prefix="/data/review")
join_navigation(blueprint, "page", "review.link", order=22, group="base.data", is_dated=True)
UPLOADS = {"/data/review": MOST_BYTES}
_SIZE = 20


@blueprint.get("")
@needs("reader")
def page(**outcome: Any) -> str:
    release, book = chosen_book()
    return render_template("review.html", release=release, book=book, status=read_status(service()), **outcome)


@blueprint.get("/items")
@needs("reader")
def items() -> str:
    """Ranking them reads every row once, so they come after the page."""
    kind, offset = one_of("kind", KINDS), whole_number("offset")
    queue = review_queue(service(), chosen_book()[1].date, kind, offset=offset, limit=_SIZE, language=words().language)
    return render_template("parts/queue.html", queue=queue, kind=kind, paging=(offset, _SIZE, queue.count_of(kind)))


@blueprint.post("")
@needs("steward")
def decide() -> ResponseReturnValue:
    try:
        outcome = correct(service(), _decisions(), signer())
    except InputError as error:
        return page(error=error, typed=request.form), 400
    return page(outcome=outcome)


@blueprint.app_template_global("last_correction")
def _last_correction() -> int:
    """Each form sends it back as `seen`."""
    return last_correction(service().store)


def _decisions() -> Mapping[str, Decision | InputError]:
    if "sheet" in request.files:
        sheet = request.files["sheet"]
        return read_sent_sheet(sheet.read(), sheet.filename or "the sheet")
    # One form serves several actions, so each takes only its own fields.
    names = ("action", "reason", *fields_of(request.form.get("action", "")))
    return {"": Decision.of(seen=request.form.get("seen") or "0", **{name: request.form.get(name) for name in names})}
