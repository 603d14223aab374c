"""The Flask application, and the ASGI application around it."""

from importlib.metadata import version

from flask import Response
from flask_openapi3.models.info import Info
from flask_openapi3.openapi import OpenAPI

from probant.service import Service
from probant.web import logs, metrics, reference, sign_in
from probant.web.api import (
    answers,
    assessments,
    boards,
    documents,
    excesses,
    feedback,
    learning,
    operations,
    policy,
    reporting,
    stewardship,
    tickets,
    tokens,
)
from probant.web.background import start_background
from probant.web.bridge import Bridge
from probant.web.callers import Doorkeeper
from probant.web.gate import Gate
from probant.web.mcp_mount import McpMount
from probant.web.pages import UPLOADS, add_pages
from probant.web.problems import MEDIA_TYPE, Problem, handle_problems, invalid_request
from probant.web.roles import guard_routes
from probant.web.views import SERVICE, JsonRequest

_SUMMARY = "Answers about a bank's exposures, each with its range and its evidence, or a reasoned refusal."
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Application(OpenAPI):
    request_class = JsonRequest

    def generate_spec_json(self) -> None:
        """flask-openapi3 describes failures as its own lists. Ours are problems, under any status."""
        super().generate_spec_json()  # type: ignore[no-untyped-call]
        # A token is needed only once one exists, hence the empty alternative.
        self.spec_json["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        self.spec_json["security"] = [{"token": []}, {}]
        content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for path in self.spec_json["paths"].values():
            for operation in path.values():
                del operation["responses"][self.validation_error_status]
                operation["responses"]["4XX"] = {"description": "The request cannot be used.", "content": content}
                operation["responses"]["5XX"] = {"description": "A fault of the server.", "content": content}


def create_app(service: Service) -> Application:
    """The routes alone. They expect the gate's caller, so serve them through `create_asgi_app`."""
    app = Application(
        __name__,
        info=Info(title="Probant", version=version("probant"), description=_SUMMARY),
        validation_error_model=Problem,
        validation_error_callback=invalid_request,
        doc_ui=False,
    )
    app.extensions[SERVICE] = service
    for area in (
        answers,
        boards,
        documents,
        assessments,
        feedback,
        excesses,
        policy,
        reporting,
        tokens,
        stewardship,
        tickets,
        learning,
        operations,
    ):
        app.register_api(area.blueprint)
    app.register_blueprint(reference.blueprint)
    app.register_blueprint(metrics.blueprint)
    app.url_value_preprocessor(logs.note_route)
    app.register_blueprint(tickets.webhooks)
    start_background(app, service)
    add_pages(app)
    app.register_blueprint(sign_in.blueprint)
    guard_routes(app)
    app.after_request(_add_headers)
    handle_problems(app)
    return app


def create_asgi_app(service: Service) -> Gate:
    doorkeeper = Doorkeeper(service.store, service.workspace.policy().access)
    routes = McpMount(Bridge(create_app(service), small={"/api/ask", "/api/query"}), service)
    return Gate(routes, doorkeeper, documents.UPLOADS | stewardship.UPLOADS | UPLOADS)


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
