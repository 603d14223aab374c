"""Whose name goes on the record. While no token exists nothing identifies a visitor, so the pages ask once."""

from urllib.parse import quote, unquote

from flask import Response, request

from probant.web.gate import LOCAL_CALLER
from probant.web.roles import viewer
from probant.web.views import author

NAME_COOKIE = "probant_author"


def is_nameless() -> bool:
    return viewer() is LOCAL_CALLER


def given_name() -> str:
    name = request.form.get("author") or unquote(request.cookies.get(NAME_COOKIE, ""))
    return " ".join(name.split())[:200] if is_nameless() else ""


def signer() -> str:
    return author(given_name() or None if is_nameless() else request.form.get("author"))


def remember_name(response: Response) -> Response:
    """Until the browser is closed, since the next person at this machine may be another."""
    if request.method == "POST" and response.mimetype == "text/html" and is_nameless() and request.form.get("author"):
        response.set_cookie(NAME_COOKIE, quote(given_name()), httponly=True, samesite="Lax")
    return response
