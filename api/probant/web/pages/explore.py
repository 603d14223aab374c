"""Any analysis, reached by changing its parts. The address holds the plan, and looking writes nothing."""

from dataclasses import replace
from typing import get_args

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from probant.language.query import EXPOSURE, Query, query_of_analysis
from probant.model.answer import Answer
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.web.roles import needs
from probant.web.ui import join_navigation, t
from probant.web.ui.addresses import chosen_book, chosen_plan, one_of, whole_number
from probant.web.ui.chip_editors import Editor
from probant.web.ui.chip_forms import UnfilledError, applied
from probant.web.ui.chips import Exploration
from probant.web.ui.figures import Layout, layout_of
from probant.web.ui.previews import preview
from probant.web.views import service
from probant.workflows.exploring import offers
from probant.workflows.exploring.drill_down import can_drill, drill, split
from probant.workflows.exploring.plan_edits import LISTS, Joint, Place, settled

blueprint = Blueprint("explore", __name__, url_prefix="/explore")
join_navigation(blueprint, "page", "explore.link", order=10, is_dated=True)
blueprint.add_app_template_global(can_drill)
_PARTS = (*LISTS, "rank", "date", "since", "level", "amount")
_JOINTS = {"measures": ("ratio", "plus", "minus", "narrow"), "where": ("or",), "assume": ("narrow",)}


@blueprint.get("")
@needs("reader", own_rows=True)
def page(fault: str = "") -> str:
    x = _explored()
    answer, is_lone = _answer(x), x.query.intent == "analysis" and not x.query.by
    return render_template(
        "explore.html",
        x=x,
        release=x.release,
        result=answer,
        layout=layout_of(answer),
        whole=_whole(x, answer),
        editor=_editor(x) if request.args.get("part") else None,
        fault=fault,
        starts=[] if "plan" in request.args else _starts(x),
        splits=_splits(x, x.query) if is_lone and "plan" in request.args else [],
        picked_date=x.picked_date,
    )


@blueprint.get("/editor")
@needs("reader", own_rows=True)
def editor() -> str:
    """The same editor as the page opens, for the script to open in place."""
    return render_template("parts/editor.html", editor=_editor(_explored()))


@blueprint.get("/change")
@needs("reader", own_rows=True)
def change() -> ResponseReturnValue:
    x = _explored()
    place = _place(x)
    try:
        address = x.address(applied(x, place, request.args))
    except UnfilledError as error:
        return page(t(str(error))), InputError.http_status
    except (ValueError, TypeError, AttributeError):  # No form of ours sends it.
        address = None
    return redirect(address, 303) if address else (page(t("explore.unfit")), InputError.http_status)


@blueprint.get("/splits")
@needs("reader", own_rows=True)
def splits() -> str:
    """The ways down from one figure. Where no plan gives it alone, only its rows are."""
    x, index = _explored(), whole_number("figure")
    answer = _answer(x)
    if index >= len(answer.figures):
        raise InputError("That part is no longer there.", "Go back, and reload the page.")
    cell = drill(service(), answer, index)
    return render_template(
        "parts/cell_menu.html",
        result=answer,
        shown=next(one for one in layout_of(answer).every if one.index == index),
        alone=cell and x.address(cell),
        splits=_splits(x, cell) if cell else [],
    )


def _explored() -> Exploration:
    release, book = chosen_book()
    if "plan" not in request.args:
        day = book.date if request.args.get("date") else None
        return Exploration(Plan.model_validate({"intent": "analysis", "measures": [EXPOSURE], "date": day}), release)
    if (plan := chosen_plan()).intent == "rule":
        raise InputError("This address holds no usable question.", "Copy all of it, or start again from Explore.")
    return Exploration(plan, release)


def _answer(x: Exploration) -> Answer:
    try:
        return preview(x.plan, x.release)
    except InputError:
        raise InputError(
            "This question uses a field, a segment or a metric that this release lacks, "
            "or measures that do not go together."
        ) from None


def _whole(x: Exploration, answer: Answer) -> Layout | None:
    """The same measures with no split, which is the figure that a drill came from."""
    query = x.query
    if not (answer.headings and answer.figures and query.by) or "date" in query.by or query.n or query.having:
        return None
    whole = preview(settled(replace(query, by=[]), x.release.contents), x.release)
    return layout_of(whole) if whole.figures else None


def _splits(x: Exploration, query: Query) -> list[tuple[str, str | None]]:
    """Under a lone figure, the way on. A field that has one value there splits nothing."""
    fixed = {one.get("field") for one in query.where if one.get("blank") or len(one.get("in", ())) == 1}
    book = x.release.book(query.date) if query.date in x.release.dates else x.book
    names = (one.name for one in offers.split_fields(book) if one.name not in fixed)
    return sorted((x.field_text(name), x.address(split(query, name))) for name in names)


def _starts(x: Exploration) -> list[tuple[str, str | None]]:
    starts = ((name, query_of_analysis(one)) for name, one in offers.starts(x.book).items())
    return [(t(f"explore.start_{name}"), x.address(replace(one, date=x.plan.date))) for name, one in starts]


def _place(x: Exploration) -> Place:
    part, at = one_of("part", _PARTS), whole_number("at") if request.args.get("at") else None
    joint: Joint | None = one_of("joint", get_args(Joint))
    is_there = at is None or (part in LISTS and at < len(getattr(x.query, part)))
    if not (part and is_there) or (joint and (at is None or joint not in _JOINTS.get(part, ()))):
        raise InputError("That part is no longer there.", "Go back, and reload the page.")
    return Place(part, at, joint)


def _editor(x: Exploration) -> Editor:
    _answer(x)  # Its parts fit the release.
    return Editor(x, _place(x), request.args.get("field"))
