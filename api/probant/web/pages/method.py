"""How a figure comes about, in a page."""

from flask import Blueprint, Response, render_template, request

from probant.book.build.own.dbt_docs import dbt_docs_of
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.views import service

blueprint = Blueprint("method", __name__)
join_navigation(blueprint, "page", "method.link", order=69, group="base.assurance")
# dbt's page is one inline script, and shows what a project's authors wrote. So it gets an origin of its own.
_DBT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:; frame-ancestors 'none'"
)


@blueprint.get("/method")
@needs("reader", own_rows=True)
def page() -> str:
    return render_template("method.html", policy=service().workspace.policy())


@blueprint.get("/dbt-docs")
@needs("reader")
def dbt_docs() -> Response:
    page = dbt_docs_of(service().release(request.args.get("release")))
    return Response(page.read_bytes(), mimetype="text/html", headers={"Content-Security-Policy": _DBT_POLICY})
