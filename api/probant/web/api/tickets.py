"""Drafting replies to tickets, and the helpdesks' webhooks."""

import datetime
import json

from flask import Blueprint, Response, request
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field

from probant.model.errors import InputError
from probant.store.tickets import add_event, latest_events, retry_failed
from probant.web.background import background
from probant.web.problems import RequestError
from probant.web.roles import needs
from probant.web.views import Strict, caller, example, rater, reply, service
from probant.workflows.teaching.feedback import rate_ticket
from probant.workflows.tickets.drafting import Ticket, TicketRequest, draft_reply, sample_tickets, ticket_of

blueprint = APIBlueprint("tickets", __name__, url_prefix="/api/tickets", abp_tags=[Tag(name="Tickets")])
webhooks = Blueprint("webhooks", __name__, url_prefix="/webhooks")


class TicketPath(BaseModel):
    ticket_id: str


class TicketRating(Strict):
    model_config = example(rating=5)

    rating: int = Field(ge=1, le=5, strict=True)


class Samples(BaseModel):
    tickets: list[TicketRequest]


class HelpdeskEvent(BaseModel):
    source: str
    thread: str = Field(description="The helpdesk's ticket or conversation.")
    received: datetime.datetime
    state: str = Field(description="waiting, done, failed, or repeated for a message that came twice.")
    attempts: int
    ticket_id: str | None
    error: str | None


class HelpdeskEvents(BaseModel):
    events: list[HelpdeskEvent]


@blueprint.post("", operation_id="draft_reply", responses={200: Ticket})
@needs("reader")
def draft(body: TicketRequest) -> Response:
    """Draft the reply to a ticket."""
    ticket = draft_reply(service(), body, user=caller().name)
    background().critic.wake()
    return reply(ticket)


@blueprint.get("/samples", operation_id="sample_tickets", responses={200: Samples})
@needs("reader")
def samples() -> Response:
    """List six tickets to try."""
    return reply(Samples(tickets=sample_tickets()))


@blueprint.get("/events", operation_id="helpdesk_events", responses={200: HelpdeskEvents})
@needs("steward")
def events() -> Response:
    """List the latest events from helpdesks, and whether each got its note."""
    return reply(_latest_events())


@blueprint.post("/events/retry", operation_id="retry_helpdesk_events", responses={200: HelpdeskEvents})
@needs("admin")
def retry() -> Response:
    """Try once more the events whose note could not be written."""
    retry_failed(service().store)
    return reply(_latest_events())


@blueprint.get("/<ticket_id>", operation_id="get_ticket", responses={200: Ticket})
@needs("reader")
def stored_ticket(path: TicketPath) -> Response:
    """Get a ticket with its draft."""
    return reply(ticket_of(service().store, path.ticket_id, service().reader))


@blueprint.post("/<ticket_id>/feedback", operation_id="rate_ticket", responses={200: TicketRating})
@needs("reader")
def rate(path: TicketPath, body: TicketRating) -> Response:
    """Rate a draft."""
    rate_ticket(service(), path.ticket_id, rater(), body.rating)
    return reply(body)


@webhooks.route("/<any(zendesk, intercom):source>", methods=["HEAD", "POST"])
@needs("nothing")
def receive(source: str) -> Response:
    """Verify, store and acknowledge. The draft is made afterwards."""
    helpdesk, body = background().helpdesks.get(source), request.get_data()
    if helpdesk and request.method == "HEAD":
        return Response()
    if helpdesk is None or not helpdesk.is_signed(dict(request.headers), body):
        raise RequestError(401, "The signature cannot be verified.", f"Check the secret of [helpdesk.{source}].")
    try:
        event = helpdesk.event_in(json.loads(body), body)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("The event cannot be read.", "docs/models.md lists the events and their fields.") from None
    is_new = event is not None and add_event(service().store, event)
    background().notes.wake()
    return reply({"status": "accepted" if is_new else "duplicate" if event else "ignored"})


def _latest_events() -> HelpdeskEvents:
    found = latest_events(service().store, 200)
    return HelpdeskEvents(events=[HelpdeskEvent.model_validate(event._asdict()) for event in found])
