"""The review queue and the ledger of corrections."""

import datetime
import io

from flask import Response, request
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field

from probant.model.plan import Language
from probant.store.corrections import Correction
from probant.web.api.files import XLSX, file_body
from probant.web.roles import needs
from probant.web.views import Strict, author, example, reply, service
from probant.workflows.stewardship import correcting
from probant.workflows.stewardship.correcting import Outcome
from probant.workflows.stewardship.decisions import Decision, Words
from probant.workflows.stewardship.doubts.doubt import Kind
from probant.workflows.stewardship.ledger import LedgerEntry, State, read_ledger
from probant.workflows.stewardship.review import Queue, review_queue
from probant.workflows.stewardship.sheet import MOST_BYTES, MOST_ITEMS, SheetFormat, read_sent_sheet, write_sheet

blueprint = APIBlueprint("stewardship", __name__, url_prefix="/api", abp_tags=[Tag(name="Stewardship")])
UPLOADS = {"/api/review/sheet": MOST_BYTES}
_MEDIA_TYPES = {"xlsx": XLSX, "csv": "text/csv"}
_FILE = file_body("The sheet.", *_MEDIA_TYPES.values())


class Scope(Strict):
    date: datetime.date | None = Field(default=None, description="A reporting date. The default is the latest.")
    kind: Kind | None = None


class QueuePage(Scope):
    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=50, ge=1, le=1000)


class SheetQuery(Scope):
    format: SheetFormat = "xlsx"
    language: Language = "en"


class Signed(Strict):
    author: Words | None = Field(default=None, description="Only where no token names the caller.")


class CorrectionRequest(Signed):
    model_config = example(decisions=[{"action": "exclude", "row": "march.csv:57", "reason": "A test deal"}])

    decisions: list[Decision] = Field(min_length=1, max_length=5000)


class WithdrawalRequest(Signed):
    reason: Words


class ApprovalRequest(Signed):
    model_config = example(corrections=[3, 4])

    corrections: list[int] = Field(min_length=1, max_length=5000, description="Their ids.")
    withdrawal: bool = Field(default=False, description="True to decide on the request to withdraw them.")


class RejectionRequest(ApprovalRequest):
    model_config = example(corrections=[5], reason="The agreement says otherwise")

    reason: Words


class Decided(BaseModel):
    corrections: list[Correction]


class CorrectionPath(BaseModel):
    correction_id: int


class LedgerQuery(Strict):
    state: State | None = None


class Ledger(BaseModel):
    corrections: list[LedgerEntry]


@blueprint.get("/review", operation_id="review", responses={200: Queue})
@needs("reader")
def review(query: QueuePage) -> Response:
    """Page through what needs a steward, ranked by the verdicts and the money that hang on it."""
    return reply(review_queue(service(), query.date, query.kind, offset=query.offset, limit=query.limit))


@blueprint.get("/review/sheet", operation_id="get_review_sheet", responses={200: _FILE})
@needs("reader")
def review_sheet(query: SheetQuery) -> Response:
    """Get the queue as a sheet to fill in."""
    queue = review_queue(service(), query.date, query.kind, limit=MOST_ITEMS, language=query.language)
    write_sheet(queue, query.format, sheet := io.BytesIO(), query.language)
    headers = {"Content-Disposition": f'attachment; filename="review-{queue.date}.{query.format}"'}
    return Response(sheet.getvalue(), headers=headers, mimetype=_MEDIA_TYPES[query.format])


@blueprint.post(
    "/review/sheet",
    operation_id="load_review_sheet",
    responses={200: Outcome},
    openapi_extensions={"requestBody": _FILE},
)
@needs("steward")
def load_review_sheet(query: Signed) -> Response:
    """Record the decisions in a filled-in sheet, sent as the body: all of them, or none."""
    signer = author(query.author)
    is_form = request.mimetype == "multipart/form-data"
    content = b"".join(file.read() for file in request.files.values()) if is_form else request.get_data()
    return reply(correcting.correct(service(), read_sent_sheet(content, "the sheet"), signer))


@blueprint.get("/corrections", operation_id="list_corrections", responses={200: Ledger})
@needs("reader")
def ledger(query: LedgerQuery) -> Response:
    """List the corrections, oldest first."""
    return reply(Ledger(corrections=[one for one in read_ledger(service()) if query.state in (None, one.state)]))


@blueprint.post("/corrections", operation_id="correct", responses={200: Outcome})
@needs("steward")
def correct(body: CorrectionRequest) -> Response:
    """Record decisions on rows and names: all of them, or none. They take effect at the next build."""
    places = [f"decisions.{index}" for index in range(len(body.decisions))] if len(body.decisions) > 1 else [""]
    return reply(correcting.correct(service(), dict(zip(places, body.decisions, strict=True)), author(body.author)))


@blueprint.post("/corrections/<int:correction_id>/withdrawal", operation_id="withdraw", responses={200: Correction})
@needs("steward")
def withdraw(path: CorrectionPath, body: WithdrawalRequest) -> Response:
    """Undo a correction. It stays in the ledger."""
    return reply(correcting.withdraw(service(), path.correction_id, author(body.author), body.reason))


@blueprint.post("/corrections/approval", operation_id="approve", responses={200: Decided})
@needs("steward")
def approve(body: ApprovalRequest) -> Response:
    """Approve another person's corrections or withdrawals: all of them, or none."""
    done = correcting.approve(service(), body.corrections, author(body.author), withdrawal=body.withdrawal)
    return reply(Decided(corrections=done))


@blueprint.post("/corrections/rejection", operation_id="reject", responses={200: Decided})
@needs("steward")
def reject(body: RejectionRequest) -> Response:
    """Turn down corrections or withdrawals that await approval."""
    done = correcting.reject(service(), body.corrections, author(body.author), body.reason, withdrawal=body.withdrawal)
    return reply(Decided(corrections=done))
