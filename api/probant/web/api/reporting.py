"""The committee pack, sign-offs, the scheduler's check, and the auditor's file."""

import datetime
import tempfile
from contextlib import ExitStack
from typing import Literal

from flask import Response, send_file
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field

from probant.engine.restatements.restatement import Restatement, restatements
from probant.model.plan import Language
from probant.store.signoffs import Signoff, all_signoffs, standing_signoffs
from probant.web.api.answers import AnswerPath, Id
from probant.web.api.files import XLSX, file_body
from probant.web.api.stewardship import Signed
from probant.web.roles import needs
from probant.web.views import Strict, author, caller, example, reply, service
from probant.workflows.reporting.audit_file import write_audit_file
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.check import Check, check_book
from probant.workflows.reporting.corep.papers import Filer
from probant.workflows.reporting.corep.workbook import issue_papers
from probant.workflows.reporting.pack import RENDERERS, issue_pack
from probant.workflows.reporting.page import CONTENT_POLICY
from probant.workflows.stewardship.signoff import sign_off

blueprint = APIBlueprint("reporting", __name__, url_prefix="/api", abp_tags=[Tag(name="Reporting")])
_MEDIA_TYPES = {"html": "text/html", "xlsx": XLSX}
_ZIP = "application/zip"


class Dated(Strict):
    date: datetime.date | None = Field(default=None, description="A reporting date. The default is the latest.")
    release: Id | None = Field(default=None, description="The default is the current one.")


class CheckQuery(Dated):
    language: Language = "en"


class ReportQuery(CheckQuery):
    format: Literal["html", "xlsx"] = "html"


class CorepQuery(CheckQuery, Filer):
    pass


class SignoffRequest(Dated, Signed):
    model_config = example(note="Risk committee of 14 April")

    note: str = Field(default="", max_length=2000, description="A book with a break is signed only with one.")


class Signoffs(BaseModel):
    signoffs: list[Signoff] = Field(description="Oldest first.")
    restatements: list[Restatement] = Field(description="Signed dates whose figures differ in the current release.")


@blueprint.get("/report", operation_id="report", responses={200: file_body("The pack.", *_MEDIA_TYPES.values())})
@needs("reader")
def report(query: ReportQuery) -> Response:
    """Get the committee pack for a date, as a printable page or a workbook."""
    basis = Basis(service(), query.date, query.release, query.language)
    content = RENDERERS[query.format](issue_pack(basis, caller().name), basis)
    disposition = "inline" if query.format == "html" else "attachment"
    headers = {
        "Content-Disposition": f'{disposition}; filename="report-{basis.book.date}.{query.format}"',
        "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    }
    return Response(content, headers=headers, mimetype=_MEDIA_TYPES[query.format])


@blueprint.get("/corep", operation_id="corep", responses={200: file_body("The workbook.", XLSX)})
@needs("reader")
def corep(query: CorepQuery) -> Response:
    """Get working papers on large exposures, in the layout of COREP C 26 to C 29. They are no filed return."""
    basis = Basis(service(), query.date, query.release, query.language)
    content, _ = issue_papers(basis, Filer(**query.model_dump(include=set(Filer.model_fields))), caller().name)
    headers = {"Content-Disposition": f'attachment; filename="corep-{basis.book.date}.xlsx"'}
    return Response(content, headers=headers, mimetype=XLSX)


@blueprint.get("/check", operation_id="check", responses={200: Check})
@needs("reader")
def check(query: CheckQuery) -> Response:
    """List every breach, undetermined verdict, break and late source. The status is 200 either way: read `passed`."""
    return reply(check_book(Basis(service(), query.date, query.release, query.language)))


@blueprint.get("/signoffs", operation_id="list_signoffs", responses={200: Signoffs})
@needs("reader")
def signoffs() -> Response:
    """List the sign-offs, and the signed figures that have moved since."""
    store, release = service().store, service().release_if_any()
    restated = restatements(release, standing_signoffs(store).values()) if release else []
    return reply(Signoffs(signoffs=all_signoffs(store), restatements=restated))


@blueprint.post("/signoffs", operation_id="sign_off", responses={200: Signoff})
@needs("steward")
def sign(body: SignoffRequest) -> Response:
    """Sign one date of one release. Name the release that you read, in case another was built since."""
    return reply(sign_off(service(), author(body.author), day=body.date, release_id=body.release, note=body.note))


@blueprint.get("/answers/<answer_id>/audit-file", operation_id="audit_file", responses={200: file_body("A zip.", _ZIP)})
@needs("auditor")
def audit_file(path: AnswerPath) -> Response:
    """Get what an auditor needs to check an answer offline, raw files included."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        write_audit_file(service(), path.answer_id, file, caller().name)
        file.seek(0)
        on_failure.pop_all()  # The response closes it.
    return send_file(file, _ZIP, as_attachment=True, download_name=f"answer-{path.answer_id}.zip")
