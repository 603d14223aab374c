"""Closing a month: the committee's pack, who signed which figures, and which have moved since."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.engine.breaks import BREAKS_TOLD, breaks_of
from probant.store.signoffs import all_signoffs
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import chosen_book, paging_of
from probant.web.ui.signing import signer
from probant.web.ui.texts import language
from probant.web.views import service
from probant.workflows.stewardship.signoff import sign_off
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("committee", __name__, url_prefix="/committee")
join_navigation(blueprint, "page", "committee.link", order=59, group="base.assurance", is_dated=True)


@blueprint.get("")
@needs("reader")
def page() -> str:
    release, book = chosen_book()
    signoffs = all_signoffs(service().store)[::-1]
    status = read_status(service())
    about = {"release": release, "book": book, "status": status, "breaks": breaks_of(book)[:BREAKS_TOLD]}
    return render_template("committee.html", signoffs=signoffs, paging=paging_of(signoffs), **about)


@blueprint.post("")
@needs("steward")
def sign() -> ResponseReturnValue:
    """The form names the release that was on the page, in case another was built since."""
    release, book = chosen_book()
    sign_off(
        service(),
        signer(),
        day=book.date,
        release_id=release.id,
        note=request.form.get("note", "")[:2000],
        language=language(),
    )
    return redirect(url_for(".page", date=book.date), 303)
