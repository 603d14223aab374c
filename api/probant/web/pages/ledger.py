"""The book against the ledger, and entering a deal that a file left out."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.engine.breaks import breaks_of
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.web.roles import needs
from probant.web.ui import join_navigation, language
from probant.web.ui.addresses import PAGE_SIZE, chosen_book, paging_of
from probant.web.ui.policy_forms import amount, changed, proposing
from probant.web.ui.signing import signer
from probant.web.views import service
from probant.workflows.stewardship.correcting import correct
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("ledger", __name__, url_prefix="/data/ledger")
join_navigation(blueprint, "page", "ledger.link", order=25, group="base.data", is_dated=True)
_CELL = "cell_"


@blueprint.get("")
@needs("reader")
def page(error: InputError | None = None) -> str:
    release, book = chosen_book()
    plan = Plan(intent="reconciliation", date=book.date)
    answer = service().preview(plan, language=language(), release=release.id) if book.entry.ledger else None
    figures = answer.figures if answer else []
    lines = [figures[at : at + 3] for at in range(0, len(figures), 3)]
    lines.sort(key=lambda line: -abs(line[2].value))
    about = {"release": release, "book": book, "status": read_status(service()), "policy": service().workspace.policy()}
    shown = {"lines": lines, "paging": paging_of(lines), "breaks": breaks_of(book)[:PAGE_SIZE]}
    return render_template("ledger.html", refusal=answer and answer.refusal, error=error, **shown, **about)


@blueprint.post("")
@needs("steward")
def propose() -> ResponseReturnValue:
    return proposing(lambda: changed("ledger", tolerance=amount("tolerance")), page)


@blueprint.get("/deal")
@needs("steward")
def deal(error: InputError | None = None) -> str:
    release, book = chosen_book()
    return render_template("deal.html", release=release, book=book, error=error)


@blueprint.post("/deal")
@needs("steward")
def enter() -> ResponseReturnValue:
    typed = {name.removeprefix(_CELL): one for name, one in request.form.items() if name.startswith(_CELL)}
    place = {"source": request.form.get("source"), "date": str(chosen_book()[1].date)}
    try:
        cells = {name: text for name, text in typed.items() if text.strip()}
        signed = {"reason": request.form.get("reason"), "seen": request.form.get("seen")}
        outcome = correct(service(), {"": Decision.of(cells, action="add", **signed, **place)}, signer())
    except InputError as error:
        return deal(error), 400
    if outcome.notes or not outcome.made:
        return render_template("deal.html", outcome=outcome, status=read_status(service()))
    return redirect(url_for("corrections.page"), 303)
