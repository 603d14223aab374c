"""The register of excesses, and the lines that may need one."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from probant.engine.limits.line import LimitLine
from probant.engine.limits.selection import lines_asked
from probant.engine.limits.wording import sentence
from probant.engine.quantities import quantity
from probant.engine.request import Request
from probant.model.errors import InputError
from probant.model.policy.limit_rules import LEGAL
from probant.store.corrections import is_same_person
from probant.store.excesses import approve_excess, withdraw_excess
from probant.web.roles import needs
from probant.web.ui import language
from probant.web.ui.addresses import PAGE_SIZE, paging_of
from probant.web.ui.signing import signer
from probant.web.ui.texts import words
from probant.web.views import service
from probant.workflows.limits.excesses import BLANK, Asked, record_excess, register
from probant.workflows.limits.standing import request_on
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("excess_register", __name__, url_prefix="/policy/excesses")


@blueprint.get("")
@needs("reader")
def page(error: InputError | None = None) -> str:
    asked = request_on(service().release(), service().store, words=words())
    lines = (one for found in lines_asked(asked, asked.book, PAGE_SIZE) for one in found if not one.fault)
    beyond = [
        {
            "status": one.status,
            "text": sentence(asked.words, one.figure(asked)),
            "is_legal": one.rule == LEGAL,
            "address": url_for(".form", rule=one.rule, key=_keys(asked, one)),
        }
        for one in sorted((one for one in lines if one.status != "within"), key=lambda one: one.rank)[:PAGE_SIZE]
    ]
    entries = sorted(register(service(), asked), key=lambda one: (not one.is_awaiting, -one.id))
    shown = {"entries": entries, "paging": paging_of(entries), "beyond": beyond, "status": read_status(service())}
    helpers = {"quantity": quantity, "is_same_person": is_same_person}
    return render_template("policy/excesses.html", book=asked.book, error=error, **shown, **helpers)


@blueprint.get("/new")
@needs("steward")
def form(error: InputError | None = None) -> str:
    return render_template("policy/excess.html", rules=service().release().policy.limits.rules, error=error)


@blueprint.post("/new")
@needs("steward")
def record() -> ResponseReturnValue:
    given = {name: request.form.get(name, "") for name in ("rule", "owner", "reason", "until", "amount")}
    try:
        keys = [one.strip() for one in request.form.getlist("key") if one.strip()]
        record_excess(service(), Asked.model_validate(given | {"keys": keys}), signer(), language())
    except ValidationError as fault:
        return form(
            InputError(f"“{fault.errors()[0]['loc'][0]}” is missing, or cannot be used as it is.", "Mend it.")
        ), 400
    except InputError as error:
        return form(error), 400
    return redirect(url_for(".page"), 303)


@blueprint.post("/<int:number>")
@needs("steward")
def decide(number: int) -> ResponseReturnValue:
    try:
        if request.form.get("action") == "approve":
            approve_excess(service().store, number, signer())
        else:
            withdraw_excess(service().store, number, signer(), request.form.get("reason", ""))
    except InputError as error:
        return page(error), 400
    return redirect(url_for(".page"), 303)


def _keys(asked: Request, line: LimitLine) -> list[str]:
    """As they are typed. A name that others bear comes with what tells it apart."""
    if not line.own and (known := asked.directory.by_key.get(line.party or "")):
        return [asked.directory.label(known)]
    return [BLANK if one is None else one for one in line.keys.values()]
