"""Asking: in words, or by following a number's link."""

from itertools import islice

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.book.release.registry import current_id
from probant.engine.suggestions import examples
from probant.language.questions.lexicon import LANGUAGES
from probant.store.answer_search import search_answers
from probant.web.roles import needs
from probant.web.ui import join_navigation, language, t
from probant.web.ui.addresses import chosen_plan, one_of, whole_number
from probant.web.views import caller, reply, service
from probant.workflows.browsing.completion import Completion, complete

blueprint = Blueprint("ask", __name__)
join_navigation(blueprint, "page", "ask.link", order=10)
_EXAMPLES = 8
_RECENT = 6


@blueprint.get("/")
@needs("reader", own_rows=True)
def page() -> str:
    if not current_id(service().workspace) and service().has_documents and (documents := service().library.documents()):
        return render_template("ask_documents.html", documents=documents)
    release = service().release()
    recent = search_answers(service().store, clearance=service().clearance, user=caller().name, limit=_RECENT)
    return render_template("ask.html", release=release, recent=recent)


@blueprint.get("/ask/examples")
@needs("reader", own_rows=True)
def example_questions() -> str:
    """Each is tried before it is offered, so they come after the page."""
    release = service().release()
    questions = examples(release, release.policy.current_day(), language())
    return render_template("parts/examples.html", questions=list(islice(questions, _EXAMPLES)))


@blueprint.get("/ask/names")
@needs("reader", own_rows=True)
def names() -> Response:
    if not current_id(service().workspace):
        return reply(Completion("", [])._asdict())
    typed, found = complete(service().release(), request.args.get("q", "")[-200:], language())
    kinds = (
        ("counterparty",) if "only_names" in request.args else ("counterparty", "field", "metric", "segment", "value")
    )
    hinted = [one | {"hint": one.get("field") or t(f"ask.kind_{one['kind']}")} for one in found if one["kind"] in kinds]
    return reply(Completion(typed, hinted)._asdict())


@blueprint.post("/ask")
@needs("reader", own_rows=True)
def ask() -> ResponseReturnValue:
    question, follows = request.form.get("question", ""), request.form.get("follows") or None
    answer = service().ask(question, user=caller().name, follows=follows)
    return redirect(url_for("answer.page", answer_id=answer.id), 303)


@blueprint.get("/run")
@needs("reader", own_rows=True)
def confirm() -> str:
    """A GET must not write to the audit log. The script posts a click at once; a link opened otherwise comes here."""
    preview = service().preview(chosen_plan(), language=language(), release=request.args.get("release"))
    return render_template("confirm.html", preview=preview)


@blueprint.post("/run")
@needs("reader", own_rows=True)
def run() -> ResponseReturnValue:
    spoken = one_of("spoken", LANGUAGES) or language()  # A choice is answered in its question's language.
    answer = service().query(chosen_plan(), user=caller().name, language=spoken, release=request.args.get("release"))
    if "figure" in request.args and (index := whole_number("figure")) < len(answer.figures):
        return redirect(url_for("answer.evidence", answer_id=answer.id, figure=index), 303)
    return redirect(url_for("answer.page", answer_id=answer.id), 303)
