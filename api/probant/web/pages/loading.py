"""Dropping files, seeing how they were read, and loading them."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.book.build.background import start_build
from probant.book.catalog import read_catalog
from probant.intake.deliveries.uploads import Upload, find_upload, receive, waiting_uploads
from probant.intake.formats.bounds import GIGABYTE
from probant.intake.load import LoadOptions, LoadReport, load_files
from probant.intake.questions import Unanswered
from probant.intake.report_text import describe_remark
from probant.model.errors import InputError
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.load_form import LoadForm
from probant.web.ui.signing import signer
from probant.web.views import service
from probant.workflows.stewardship.ledger import lapsing
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("loading", __name__, url_prefix="/data")
join_navigation(blueprint, "page", "loading.link", order=20, group="base.data")
UPLOADS = {"/data": 2 * GIGABYTE}


@blueprint.get("")
@needs("reader")
def page(**outcome: Any) -> str:
    status, uploads = read_status(service()), waiting_uploads(service().workspace)
    return render_template("loading.html", status=status, uploads=uploads, most_bytes=UPLOADS["/data"], **outcome)


@blueprint.post("")
@needs("steward")
def drop() -> ResponseReturnValue:
    files = ((file.filename, file.stream) for file in request.files.getlist("files") if file.filename)
    try:
        upload = receive(service().workspace, files)
    except InputError as error:
        return page(error=error), 400
    return _to_reading(upload, request.form)


@blueprint.get("/uploads/<upload_id>")
@needs("steward")
def reading(upload_id: str) -> str:
    upload, form = find_upload(service().workspace, upload_id), LoadForm(request.args)
    try:
        report = _load(upload, form.options(dry_run=True))
    except InputError as error:
        return _show(upload, form, error=error)
    return _show(upload, form, report=report)


@blueprint.post("/uploads/<upload_id>")
@needs("steward")
def settle(upload_id: str) -> ResponseReturnValue:
    workspace, action = service().workspace, request.form.get("action")
    upload, form = find_upload(workspace, upload_id), LoadForm(request.form)
    if action == "discard":
        upload.discard()
        return redirect(url_for(".page"), 303)
    if action not in ("load", "build"):
        return _to_reading(upload, request.form)
    before = read_catalog(workspace)
    try:
        report = _load(upload, form.options(dry_run=False))
    except InputError as error:
        return _show(upload, form, error=error), 400
    upload.discard()
    # A steward must see which corrections lapse before figures move for it.
    lapsed = lapsing(service().store, before, read_catalog(workspace))
    if action == "build" and not lapsed and read_catalog(workspace).books():
        start_build(workspace, signer())
        return redirect(url_for("building.page"), 303)
    return page(loaded=report, lapsed=lapsed)


def _load(upload: Upload, options: LoadOptions) -> LoadReport:
    return load_files(service().workspace, upload.files, options, user=signer())


def _to_reading(upload: Upload, fields: Mapping[str, str]) -> ResponseReturnValue:
    return redirect(f"{url_for('.reading', upload_id=upload.id)}?{LoadForm(fields).query}", 303)


def _show(upload: Upload, form: LoadForm, report: LoadReport | None = None, error: InputError | None = None) -> str:
    remarks = [describe_remark(remark) for one in report.deliveries for remark in one.remarks] if report else []
    questions = error.questions if isinstance(error, Unanswered) else []
    return render_template(
        "reading.html",
        upload=upload,
        form=form,
        report=report,
        remarks=list(dict.fromkeys(remarks)),
        questions=questions,
        fault=form.explain(error) if error and not questions else None,
        glimpse=upload.glimpse(form.layout_options(), report.files[0].sheets if report else ()),
    )
