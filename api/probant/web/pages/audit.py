"""Past answers, all that people changed, and the chain that vouches for them."""

from datetime import date
from typing import Any

from flask import Blueprint, render_template, request

from probant.model.errors import CheckFailedError, InputError
from probant.store.answer_search import search_answers
from probant.store.event_search import search_events
from probant.store.verification import Head, verify
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import PAGE_SIZE, day_in, one_of, whole_number
from probant.web.ui.events import TOPICS, details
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
        days=_days(),
        before=whole_number("before"),
        limit=PAGE_SIZE + 1,
    )
    return render_template("audit.html", found=found[:PAGE_SIZE], has_more=len(found) > PAGE_SIZE, **outcome)


@blueprint.get("/events")
@needs("auditor")
def events() -> str:
    kinds, user = TOPICS.get(one_of("topic", [*TOPICS]) or "", ()), request.args.get("user", "").strip()
    page_of = {"before": whole_number("before"), "limit": PAGE_SIZE + 1}
    found = search_events(service().store, kinds, user=user, days=_days(), **page_of)
    shown = {"found": found[:PAGE_SIZE], "has_more": len(found) > PAGE_SIZE}
    return render_template("events.html", topics=TOPICS, details=details, **shown)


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


def _days() -> tuple[date | None, date | None]:
    return day_in(request.args.get("from", "")), day_in(request.args.get("to", ""))
