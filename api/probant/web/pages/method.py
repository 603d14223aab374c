"""How a figure comes about, in a page."""

from flask import Blueprint, render_template

from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.views import service

blueprint = Blueprint("method", __name__)
join_navigation(blueprint, "page", "method.link", order=69, group="base.assurance")


@blueprint.get("/method")
@needs("reader", own_rows=True)
def page() -> str:
    return render_template("method.html", policy=service().workspace.policy())
