"""The ledger of corrections: withdrawing one, and being the second person for one."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.book.catalog import read_catalog
from probant.model.errors import ConflictError, InputError
from probant.store.corrections import all_corrections
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import paging_of
from probant.web.ui.signing import signer
from probant.web.views import service
from probant.workflows.stewardship import correcting
from probant.workflows.stewardship.ledger import read_ledger, rows_as_delivered
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("corrections", __name__, url_prefix="/data/corrections")
join_navigation(blueprint, "page", "corrections.link", order=23, group="base.data")


@blueprint.get("")
@needs("reader")
def page(error: InputError | None = None) -> str:
    ledger = sorted(read_ledger(service()), key=lambda one: (one.state != "awaiting_approval", -one.id))
    files = {part.row_prefix: part.file for one in read_catalog(service().workspace).deliveries for part in one.parts}
    status = read_status(service())
    offset, size, _ = paging = paging_of(ledger)
    shown = ledger[offset : offset + size]
    about = {"files": files, "rows": rows_as_delivered(service().workspace, shown), "status": status}
    return render_template("corrections.html", ledger=shown, paging=paging, error=error, **about)


@blueprint.post("")
@needs("steward")
def act() -> ResponseReturnValue:
    number, reason, me = request.form.get("id", 0, int), request.form.get("reason", ""), signer()
    try:
        withdrawal = _awaits_withdrawal(number)
        match request.form.get("action"):
            case "approve":
                correcting.approve(service(), [number], me, withdrawal=withdrawal)
            case "reject":
                correcting.reject(service(), [number], me, reason, withdrawal=withdrawal)
            case "withdraw":
                correcting.withdraw(service(), number, me, reason)
            case _:
                raise InputError("The form names no action.", "Use one of its buttons.")
    except InputError as error:
        return page(error), 400
    return redirect(url_for(".page"), 303)


def _awaits_withdrawal(number: int) -> bool:
    """One button approves a correction or its withdrawal, so the form says which request it saw, if any."""
    for one in all_corrections(service().store):
        asked = one.withdrawal_asked.made_at.isoformat() if one.withdrawal_asked else ""
        if one.id == number and asked != request.form.get("asked", ""):
            raise ConflictError(
                f"Correction {number} has changed since this page was shown.", "Look at it again below."
            )
    return bool(request.form.get("asked"))
