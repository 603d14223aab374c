"""Past answers, and the chain that vouches for them."""

from typing import Any

from flask import Blueprint, render_template, request

from probant.model.errors import CheckFailedError, InputError
from probant.store.answer_search import search_answers
from probant.store.verification import Head, verify
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import PAGE_SIZE, one_of, whole_number
from probant.web.views import service

blueprint = Blueprint("audit", __name__, url_prefix="/audit")
join_navigation(blueprint, "page", "audit.link", order=60, group="base.assurance")


@blueprint.get("")
@needs("reader", own_rows=True)
def page(**outcome: Any) -> str:
    """A reader finds only their own questions."""
    found = search_answers(
        service().store,
        request.args.get("q", ""),
        clearance=service().clearance,
        user=service().reader or request.args.get("user", "").strip(),
        decision=one_of("decision", ("answered", "refused")) or "",
        before=whole_number("before"),
        limit=PAGE_SIZE + 1,
    )
    return render_template("audit.html", found=found[:PAGE_SIZE], has_more=len(found) > PAGE_SIZE, **outcome)


@blueprint.post("")
@needs("auditor")
def check() -> str:
    kept = request.form.get("head", "").strip()
    try:
        return page(head=verify(service().store, Head.parse(kept) if kept else None))
    except CheckFailedError as fault:
        return page(fault=fault)
    except InputError as error:
        return page(error=error)
