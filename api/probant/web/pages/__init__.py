"""The web app. Each module here that has a `blueprint` is a page, and is found by itself."""

import importlib
import pkgutil

from flask import Flask, Response, g, render_template, request

from probant.book.release.registry import NoReleaseError, current_id
from probant.engine.quantities import upper_first
from probant.web.gate import TURNED_AWAY
from probant.web.pages import documents, loading, review
from probant.web.problems import MEDIA_TYPE
from probant.web.ui import addresses, charts, formats, labels, messages, navigation, signing, texts
from probant.web.views import service

__all__ = ["UPLOADS", "add_pages"]

UPLOADS = documents.UPLOADS | loading.UPLOADS | review.UPLOADS


def add_pages(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(formats.FILTERS)
    app.jinja_env.filters.update(
        {one.__name__: one for one in (labels.code_label, labels.kind_label, labels.correction, upper_first)}
    )
    app.jinja_env.filters.update(
        value_label=labels.value_label,
        lapse=labels.lapse,
        told=messages.told,
        for_pages=messages.advised,
        asked=messages.asked,
    )
    app.jinja_env.globals.update(is_nameless=signing.is_nameless, given_name=signing.given_name)
    app.jinja_env.globals.update(
        t=texts.t,
        language=texts.language,
        words=texts.words,
        navigation=navigation.links,
        in_book=addresses.in_book,
        is_superseded=addresses.is_superseded,
        plan_link=addresses.plan_link,
        field_at_fault=labels.field_at_fault,
        exposure_fields=labels.exposure_fields,
        field_label=labels.field_label,
        cleaned=labels.cleaned,
        here=navigation.here,
        scale_of=charts.scale_of,
        axis_over=charts.axis_over,
        Point=charts.Point,
        Series=charts.Series,
        rows_link=addresses.rows_link,
        explore_link=addresses.explore_link,
        about_answer=addresses.about_answer,
    )
    app.before_request(_raise_what_the_gate_found)
    app.after_request(signing.remember_name)
    app.after_request(texts.remember_language)
    app.after_request(_show_problem)
    for module in pkgutil.iter_modules(__path__):
        if blueprint := getattr(importlib.import_module(f"{__name__}.{module.name}"), "blueprint", None):
            app.register_blueprint(blueprint)


def _raise_what_the_gate_found() -> None:
    if error := request.environ["asgi.scope"].get(TURNED_AWAY):
        raise error


def _show_problem(response: Response) -> Response:
    """A browser gets a failure as a page, where a program gets problem JSON."""
    wants_page = "text/html" in request.headers.get("Accept", "") and not request.path.startswith("/api/")
    is_first_visit = response.status_code == NoReleaseError.http_status and not current_id(service().workspace)
    if is_first_visit and (wants_page or request.path == "/"):
        return Response(render_template("no_release.html"), headers=response.headers, mimetype="text/html")
    if response.mimetype == MEDIA_TYPE and wants_page:
        response.set_data(render_template("error.html", error=g.error))
        response.mimetype = "text/html"
    return response
