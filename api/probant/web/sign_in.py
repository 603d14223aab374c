"""Signing a browser in with a token, and out again."""

import datetime
import re

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from probant.store.tokens import Token, close_session, open_session
from probant.web.callers import COOKIE, LOCAL_CALLER, active_token
from probant.web.gate import SIGN_IN
from probant.web.roles import needs, viewer
from probant.web.ui.signing import NAME_COOKIE
from probant.web.views import service

blueprint = Blueprint("sign_in", __name__)
_OWN_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")  # Browsers read `//` and a backslash as the start of another host.


@blueprint.get(SIGN_IN)
@needs("nothing")
def page() -> ResponseReturnValue:
    if viewer() is LOCAL_CALLER:
        return redirect(_destination(), 303)
    return render_template("sign_in.html", destination=_destination(), failed=False)


@blueprint.post(SIGN_IN)
@needs("nothing")
def enter() -> ResponseReturnValue:
    token = active_token(service().store, request.form.get("token", ""))
    if token is None:
        return render_template("sign_in.html", destination=_destination(), failed=True), 401
    return signed_in(redirect(_destination(), 303), token)


def signed_in(response: Response, token: Token) -> Response:
    lifetime = datetime.timedelta(hours=service().workspace.policy().access.session_hours)
    secret = open_session(service().store, token, lifetime)
    is_https = request.is_secure or (request.origin or "").startswith("https:")
    response.set_cookie(COOKIE, secret, max_age=lifetime, httponly=True, samesite="Lax", secure=is_https)
    return response


@blueprint.post("/sign-out")
@needs("reader", own_rows=True)
def leave() -> ResponseReturnValue:
    if secret := request.cookies.get(COOKIE):
        close_session(service().store, secret)
    response = redirect(SIGN_IN, 303)
    response.delete_cookie(COOKIE)
    response.delete_cookie(NAME_COOKIE)
    return response


def _destination() -> str:
    wanted = request.values.get("next", "")
    return wanted if _OWN_PATH.fullmatch(wanted) else "/"
