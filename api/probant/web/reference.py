"""The API's description and its page. Every asset comes from this server."""

from pathlib import Path
from typing import cast

import flask_openapi3_swagger
from flask import Blueprint, Response, current_app, render_template
from flask_openapi3.openapi import OpenAPI

from probant.web.roles import needs
from probant.web.views import reply

blueprint = Blueprint(
    "reference",
    __name__,
    static_folder=Path(flask_openapi3_swagger.__path__[0]) / "templates" / "swagger",
    static_url_path="/docs/assets",
)
# Swagger UI sets styles on its elements, and draws its icons from data URLs.
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"


@blueprint.get("/openapi.json")
@needs("reader", own_rows=True)
def description() -> Response:
    return reply(cast(OpenAPI, current_app).api_doc)


@blueprint.get("/docs", strict_slashes=False)
@needs("reader", own_rows=True)
def page() -> Response:
    return Response(render_template("reference.html"), headers={"Content-Security-Policy": _POLICY})
