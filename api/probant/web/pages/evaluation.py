"""The latest run of the reference questions."""

from flask import Blueprint, render_template

from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.views import service

blueprint = Blueprint("evaluation", __name__)
join_navigation(blueprint, "page", "evaluation.link", order=68, group="base.assurance")


@blueprint.get("/evaluation")
@needs("reader")
def page() -> str:
    from probant_eval.log import read_log

    path = service().workspace.latest_eval_file
    return render_template("evaluation.html", log=read_log(path) if path.is_file() else None)
