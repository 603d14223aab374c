"""The role that each route needs, and the CSRF token that pages must send back.

    @blueprint.post("/things")
    @needs("steward")  # Under the route. A route that declares nothing is for admins alone.
    def add_thing() -> Response: ...

A person who is limited to some rows is refused every route but those that declare `own_rows=True`: all that they show
of the book comes from `service()`, or they show nothing of it. A part that rests on the whole book goes under
`sees_all()`, and a link to a page that may be refused under `may_open(endpoint)`.

Templates get `viewer()` (a `Caller`, or None before sign-in), `can("steward")`, `csrf_field()` for each POST form,
and `csrf_token()` for scripts, which send it as `X-CSRF-Token`.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from flask import Flask, current_app, request
from markupsafe import Markup

from probant.model.errors import ForbiddenError
from probant.model.policy.access import Role
from probant.web.callers import Caller
from probant.web.gate import CALLER, CSRF_FIELD, CSRF_IS_DUE, check_csrf
from probant.web.views import caller

Need = Role | Literal["nothing"]  # "nothing" opens a route only if the gate opens its path too.
View = TypeVar("View", bound=Callable[..., Any])
_NEED, _OWN_ROWS = "probant_needs", "probant_rests_on_own_rows"


def needs(role: Need, *, own_rows: bool = False) -> Callable[[View], View]:
    def declare(view: View) -> View:
        setattr(view, _NEED, role)
        setattr(view, _OWN_ROWS, own_rows)
        return view

    return declare


def declared_need(app: Flask, endpoint: str) -> Need | None:
    if endpoint.rpartition(".")[2] == "static":
        return "nothing"
    return getattr(app.view_functions[endpoint], _NEED, None)


def rests_on_own_rows(app: Flask, endpoint: str) -> bool:
    return declared_need(app, endpoint) == "nothing" or getattr(app.view_functions[endpoint], _OWN_ROWS, False)


def viewer() -> Caller | None:
    found: Caller | None = request.environ["asgi.scope"][CALLER]
    return found


def can(role: Role) -> bool:
    return (found := viewer()) is not None and found.holds(role)


def sees_all() -> bool:
    return (found := viewer()) is not None and not found.clearance.is_limited


def may_open(endpoint: str) -> bool:
    need = declared_need(current_app, endpoint) or "admin"
    return need == "nothing" or (can(need) and (sees_all() or rests_on_own_rows(current_app, endpoint)))


def csrf_token() -> str:
    """Empty for a caller who needs none."""
    return found.csrf_token if (found := viewer()) else ""


def csrf_field() -> Markup:
    return Markup('<input type="hidden" name="{}" value="{}">').format(CSRF_FIELD, csrf_token())


def guard_routes(app: Flask) -> None:
    app.before_request(_check)
    app.jinja_env.globals.update(viewer=viewer, can=can, csrf_token=csrf_token, csrf_field=csrf_field)
    app.jinja_env.globals.update(sees_all=sees_all, may_open=may_open)


def _check() -> None:
    if request.endpoint is None:
        return
    need = declared_need(current_app, request.endpoint) or "admin"
    if need != "nothing":
        caller(need)
    if not may_open(request.endpoint):
        raise ForbiddenError
    if request.environ["asgi.scope"].get(CSRF_IS_DUE):
        check_csrf(caller(), request.form.get(CSRF_FIELD, ""))
