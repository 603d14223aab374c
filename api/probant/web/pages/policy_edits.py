"""Saving an edit of the policy, being the second person for one, and the record of them all."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from probant.model.errors import InputError
from probant.store.corrections import is_same_person
from probant.web.api.policy import check_role
from probant.web.roles import needs
from probant.web.ui import language, policy_forms, policy_labels
from probant.web.ui.addresses import paging_of
from probant.web.ui.policy_forms import SETTINGS, preview, proposing
from probant.web.ui.signing import signer
from probant.web.views import service
from probant.workflows.policy.draft import Setting
from probant.workflows.policy.edits import (
    Edit,
    all_edits,
    approve_edit,
    awaiting_edit,
    build_for,
    edit_policy,
    reject_edit,
)
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("policy_edits", __name__, url_prefix="/policy/edits")
for _shared in (policy_forms.policy_version, policy_forms.as_typed, policy_labels.key_label, policy_labels.value_lines):
    blueprint.add_app_template_global(_shared)


@blueprint.get("")
@needs("reader")
def page(error: InputError | None = None) -> str:
    edits = sorted(all_edits(service().store), key=lambda one: (one.state != "awaiting_approval", -one.id))
    about = {"status": read_status(service()), "is_same_person": is_same_person}
    return render_template("policy/edits.html", edits=edits, paging=paging_of(edits), error=error, **about)


@blueprint.post("")
@needs("steward")
def save() -> ResponseReturnValue:
    if "at_any_cost" in request.form:
        return proposing(_sent, page)
    try:
        check_role(settings := _sent())
        reason, seen = request.form.get("reason", "")[:2000], request.form.get("seen", "")
        if not reason.strip():
            raise InputError("The name or the reason is blank.", "The record keeps both.")
        return _onward(edit_policy(service(), settings, signer(), reason, seen=seen, language=language()))
    except InputError as error:
        return page(error), error.http_status


@blueprint.post("/<int:number>")
@needs("steward")
def decide(number: int) -> ResponseReturnValue:
    try:
        match request.form.get("action"):
            case "approve":
                return _onward(approve_edit(service(), number, signer()))
            case "reject":
                return _onward(reject_edit(service(), number, signer(), request.form.get("reason", "")))
        edit = awaiting_edit(service().store, number)
        return preview(edit.changes, None, edit)
    except InputError as error:
        return page(error), error.http_status


def _sent() -> list[Setting]:
    try:
        return SETTINGS.validate_json(request.form.get("settings", ""))
    except ValidationError:
        raise InputError(f"“{'settings'}” is missing, or cannot be used as it is.", "Mend it.") from None


def _onward(edit: Edit) -> ResponseReturnValue:
    return redirect(url_for("building.page" if build_for(service(), edit, signer()) else ".page"), 303)
