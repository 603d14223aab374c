"""One answer, at its permanent address: its figures, their rows, and how they were reached."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.model.answer import Answer
from probant.model.errors import InputError, ProbantError
from probant.model.plan import Plan
from probant.store.answers import asker_of, is_shared
from probant.store.feedback import list_feedback
from probant.web.roles import can, needs
from probant.web.ui import language, t
from probant.web.ui.addresses import PAGE_SIZE, plan_link, whole_number
from probant.web.ui.chips import Exploration
from probant.web.ui.downloads import download
from probant.web.ui.figures import layout_of
from probant.web.views import caller, rater, service, share
from probant.workflows.browsing.answer_export import evidence_table, figure_table
from probant.workflows.teaching.feedback import take_feedback, worded_lessons

blueprint = Blueprint("answer", __name__, url_prefix="/answers/<answer_id>")
_BY_LEVEL = ("counterparty_exposure", "top_counterparties", "limit_breaches", "concentration", "headroom")


@blueprint.get("")
@needs("reader", own_rows=True)
def page(answer_id: str, turned_down: str | None = None) -> str:
    answer, me = service().answer(answer_id), caller().name
    given = [one for one in list_feedback(service().store, answer_id=answer.id) if one.author == me]
    return _render(
        "answer.html",
        answer,
        rating=next((one.rating for one in reversed(given) if one.rating), None),
        lessons=worded_lessons(service(), language(), answer.question) if answer.question and can("steward") else None,
        turned_down=turned_down,
        related=list(_related(answer)),
    )


@blueprint.get("/evidence")
@needs("reader", own_rows=True)
def evidence(answer_id: str) -> str:
    index, offset = whole_number("figure"), whole_number("offset")
    rows_at = url_for(".evidence_rows", answer_id=answer_id, figure=index, offset=offset)
    return _render("evidence.html", service().answer(answer_id), index=index, rows_at=rows_at)


@blueprint.get("/evidence/rows")
@needs("reader", own_rows=True)
def evidence_rows(answer_id: str) -> str:
    index, offset = whole_number("figure"), whole_number("offset")
    found = service().evidence(answer_id, index, offset=offset, limit=PAGE_SIZE)
    shown = {"found": found, "whole": service().evidence_size(answer_id, index), "offset": offset, "size": PAGE_SIZE}
    return _render("parts/evidence.html", service().answer(answer_id), **shown)


@blueprint.get("/steps")
@needs("reader", own_rows=True)
def steps(answer_id: str) -> str:
    return _render("steps.html", service().answer(answer_id))


@blueprint.get("/sql")
@needs("reader", own_rows=True)
def sql(answer_id: str) -> str:
    return render_template("parts/sql.html", queries=service().queries(answer_id))


@blueprint.route("/replay", methods=["GET", "POST"])
@needs("reader", own_rows=True)
def replay(answer_id: str) -> str:
    """It writes nothing, so its address may be opened, shared or reloaded."""
    return _render("steps.html", service().answer(answer_id), replay=service().replay(answer_id))


@blueprint.post("/rating")
@needs("reader", own_rows=True)
def rate(answer_id: str) -> ResponseReturnValue:
    take_feedback(service(), answer_id, rater(), rating=request.form.get("rating", type=int))
    return redirect(url_for(".page", answer_id=answer_id, _anchor="rating"), 303)


@blueprint.post("/sharing")
@needs("reader", own_rows=True)
def sharing(answer_id: str) -> ResponseReturnValue:
    share(answer_id, shared=request.form.get("shared") == "yes")
    return redirect(url_for(".page", answer_id=answer_id), 303)


@blueprint.post("/meaning")
@needs("steward")
def teach(answer_id: str) -> ResponseReturnValue:
    """A steward says what the question meant by editing its reading."""
    try:
        taken = take_feedback(
            service(), answer_id, caller().name, reading=request.form.get("reading", ""), language=language()
        )
    except InputError as error:
        return page(answer_id, turned_down=str(error)), error.http_status
    if taken.lesson and taken.lesson.reason:
        return page(answer_id, turned_down=taken.lesson.reason), InputError.http_status
    return redirect(url_for(".page", answer_id=answer_id, _anchor="rating"), 303)


@blueprint.get("/figures.<any(csv, xlsx):kind>")
@needs("reader", own_rows=True)
def export(answer_id: str, kind: str) -> Response:
    answer = service().answer(answer_id)
    return download(f"answer-{answer.id}", kind, figure_table(answer, service().every_figure(answer), kind))


@blueprint.get("/evidence.<any(csv, xlsx):kind>")
@needs("reader", own_rows=True)
def export_evidence(answer_id: str, kind: str) -> Response:
    answer, index = service().answer(answer_id), whole_number("figure")
    return download(f"evidence-{answer.id}-{index}", kind, evidence_table(service().whole_evidence(answer.id, index)))


@blueprint.app_template_global()
def today() -> date:
    """An answer of another day may have gone stale since, with no new release."""
    return service().release().policy.current_day()


def _render(template: str, answer: Answer, **more: Any) -> str:
    store = service().store
    privacy = {"is_mine": asker_of(store, answer.id) == caller().name, "is_shared": is_shared(store, answer.id)}
    return render_template(template, answer=answer, layout=layout_of(answer), **privacy, **_explorable(answer), **more)


def _explorable(answer: Answer) -> dict[str, Any]:
    """Its parts as chips, which lead to the release now in use."""
    if not answer.plan or answer.is_from_documents:
        return {}
    try:
        x = Exploration(Plan.model_validate(answer.plan), service().release())
        return {"x": x, "clauses": x.clauses(), "picked_date": x.picked_date}
    except ProbantError:  # It outlives the last release, or one of its fields.
        return {}


def _related(answer: Answer) -> Iterator[tuple[str, str]]:
    """Where a reader often goes next, about the same subjects, filters and date, in the release now in use."""
    if not answer.figures or not answer.plan:
        return
    plan = answer.plan
    scope = {name: plan.get(name) for name in ("subjects", "level", "where", "only", "except")}
    try:
        dates = service().release().dates
    except ProbantError:  # The answer outlives the last release.
        return

    def link(intent: str, **fields: Any) -> str:
        return plan_link(None, plan.get("date"), intent, **fields)

    if plan["intent"] in ("counterparty_exposure", "portfolio_total"):
        yield from ((t(f"answer.by_{by}"), link("breakdown", by=by, **scope)) for by in ("product", "currency"))
        if answer.date != dates[0]:
            yield t("answer.what_changed"), link("change", **scope)
    if plan["intent"] == "counterparty_exposure" and all(one.limit for one in answer.figures if one.name == "exposure"):
        yield t("answer.room_left"), link("headroom", **scope)
    if plan["intent"] in _BY_LEVEL and plan.get("level") != "group":
        yield t("answer.by_group"), link(**plan | {"level": "group"})
    if answer.date in dates[1:] and plan["intent"] not in ("change", "analysis"):
        fields = {name: one for name, one in plan.items() if name != "date"}
        yield t("answer.date_before"), plan_link(None, dates[dates.index(answer.date) - 1], **fields)
