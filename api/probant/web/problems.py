"""Failures as RFC 9457 problem details."""

import json
import logging
from http import HTTPStatus

from flask import Flask, Response, g, request
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from probant.model.analysis import place_of
from probant.model.errors import ProbantError

MEDIA_TYPE = "application/problem+json"
_MOST_FAULTS = 20
log = logging.getLogger(__name__)


class FieldFault(BaseModel):
    field: str = Field(description="Its path, such as `plan.n`. Empty for the body as a whole.")
    detail: str


class Problem(BaseModel):
    """A request that could not be served. A refusal is not a problem: it is an answer, with status 200."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="The cause.")
    next_step: str
    errors: list[FieldFault] = Field(default=[], description="Each field at fault.")


class RequestError(ProbantError):
    """A failure that only HTTP knows, with its status."""

    def __init__(self, status: int, cause: str, next_step: str = "") -> None:
        super().__init__(cause, next_step)
        self.http_status = status


def problem_body(error: ProbantError, faults: list[FieldFault] | None = None) -> bytes:
    status = HTTPStatus(error.http_status)
    problem = Problem(title=status.phrase, status=status.value, detail=error.cause, next_step=error.next_step)
    problem.errors = faults or []
    return json.dumps(problem.model_dump(exclude=None if faults else {"errors"})).encode()


def problem_response(error: ProbantError, faults: list[FieldFault] | None = None) -> Response:
    g.error = error  # For a page to say in its own way.
    return Response(problem_body(error, faults), error.http_status, mimetype=MEDIA_TYPE)


def invalid_request(error: ValidationError) -> Response:
    faults = [
        FieldFault(field=place_of(one["loc"]), detail=one["msg"].removeprefix("Value error, "))
        for one in error.errors()[:_MOST_FAULTS]
    ]
    cause = "; ".join(f"{fault.field}: {fault.detail}" if fault.field else fault.detail for fault in faults)
    return problem_response(RequestError(422, f"{cause}.", "/docs describes each field."), faults)


def handle_problems(app: Flask) -> None:
    app.register_error_handler(ProbantError, _known)
    app.register_error_handler(HTTPException, _from_flask)
    app.register_error_handler(Exception, _unforeseen)


def log_fault(error: ProbantError, method: str | None, path: str) -> None:
    """Only the server's own, such as a store that is down."""
    if error.http_status >= 500 and not isinstance(error, RequestError):
        log.error("%s %r failed: %s", method, path, error)


def _known(error: ProbantError) -> Response:
    log_fault(error, request.method, request.path)
    return problem_response(error)


def _from_flask(error: HTTPException) -> Response:
    cause = "There is no such route." if isinstance(error, NotFound) else error.description or error.name
    response = problem_response(RequestError(error.code or 500, cause, "/docs lists the routes."))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _unforeseen(error: Exception) -> Response:
    log.error("%s %r failed", request.method, request.path, exc_info=error)
    return problem_response(RequestError(500, "The server met a fault of its own.", "Its log has the details."))
