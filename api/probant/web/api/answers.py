"""Asking, and going back to an answer."""

from typing import Annotated, Literal

from flask import Response
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field, StringConstraints

from probant.engine.catalog import Catalog, catalog_of
from probant.model.answer import Answer
from probant.model.plan import Language, Plan
from probant.service import MAX_QUESTION_LENGTH, EvidencePage, Replay
from probant.web.api.files import XLSX, file_body
from probant.web.roles import needs
from probant.web.ui.downloads import download
from probant.web.views import Strict, caller, example, reply, service, share
from probant.workflows.browsing.answer_export import figure_table

blueprint = APIBlueprint("answers", __name__, url_prefix="/api", abp_tags=[Tag(name="Answers")])
Id = Annotated[str, StringConstraints(min_length=1, max_length=200)]


class AskRequest(Strict):
    model_config = example(question="Top 5 counterparties")

    question: Annotated[str, StringConstraints(max_length=MAX_QUESTION_LENGTH, pattern=r"\S")] = Field(
        description="In French or English."
    )
    language: Language | None = Field(default=None, description="Of the answer. The default is the question's.")
    follows: Id | None = Field(default=None, description="The id of the answer that this follows up.")
    release: Id | None = Field(default=None, description="The default is the current one.")


class QueryRequest(Strict):
    model_config = example(plan={"intent": "top_counterparties", "n": 5})

    plan: Plan
    language: Language | None = Field(default=None, description="Of the answer. The default is English.")
    release: Id | None = Field(default=None, description="The default is the current one.")


class AnswerPath(BaseModel):
    answer_id: str


class FigurePath(AnswerPath):
    index: int = Field(ge=0, description="The figure's place in the answer, from 0.")


class Sharing(Strict):
    model_config = example(shared=True)

    shared: bool = Field(strict=True, description="Whether every reader who has its id may open it.")


class FileFormat(Strict):
    format: Literal["csv", "xlsx"] = "csv"


class InRelease(Strict):
    release: Id | None = Field(default=None, description="The default is the current one.")


class Paging(Strict):
    offset: int = Field(default=0, ge=0, le=10**12)
    limit: int = Field(default=500, ge=1, le=5000)


@blueprint.post("/ask", operation_id="ask", responses={200: Answer})
@needs("reader", own_rows=True)
def ask(body: AskRequest) -> Response:
    """Ask a question in words.

    An answer and a refusal both have status 200. Either is in the audit log before it is returned.
    """
    answer = service().ask(
        body.question, user=caller().name, language=body.language, follows=body.follows, release=body.release
    )
    return reply(answer.as_json())


@blueprint.post("/query", operation_id="query", responses={200: Answer})
@needs("reader", own_rows=True)
def query(body: QueryRequest) -> Response:
    """Ask with a plan, which skips the reading of a question."""
    answer = service().query(body.plan, user=caller().name, language=body.language or "en", release=body.release)
    return reply(answer.as_json())


@blueprint.get("/answers/<answer_id>", operation_id="get_answer", responses={200: Answer})
@needs("reader", own_rows=True)
def stored_answer(path: AnswerPath) -> Response:
    """Get an answer as it was given."""
    return reply(service().answer(path.answer_id).as_json())


@blueprint.get("/answers/<answer_id>/evidence/<int:index>", operation_id="get_evidence", responses={200: EvidencePage})
@needs("reader", own_rows=True)
def evidence(path: FigurePath, query: Paging) -> Response:
    """Page through the rows behind one figure."""
    return reply(service().evidence(path.answer_id, path.index, offset=query.offset, limit=query.limit))


@blueprint.get(
    "/answers/<answer_id>/figures",
    operation_id="export_figures",
    responses={200: file_body("One row per line of an analysis, or per figure of any other answer.", "text/csv", XLSX)},
)
@needs("reader", own_rows=True)
def figures(path: AnswerPath, query: FileFormat) -> Response:
    """Export an answer's figures, with every line of an analysis that was cut short."""
    answer = service().answer(path.answer_id)
    table = figure_table(answer, service().every_figure(answer), query.format)
    return download(f"answer-{answer.id}", query.format, table)


@blueprint.get("/catalog", operation_id="get_catalog", responses={200: Catalog})
@needs("reader", own_rows=True)
def catalog(query: InRelease) -> Response:
    """List the fields, values, segments and metrics that a plan may name."""
    return reply(catalog_of(service().release(query.release)))


@blueprint.post("/answers/<answer_id>/replay", operation_id="replay", responses={200: Replay})
@needs("reader", own_rows=True)
def replay(path: AnswerPath) -> Response:
    """Recompute an answer from its release's rows, and compare."""
    return reply(service().replay(path.answer_id))


@blueprint.post("/answers/<answer_id>/sharing", operation_id="share_answer", responses={200: Sharing})
@needs("reader", own_rows=True)
def sharing(path: AnswerPath, body: Sharing) -> Response:
    """Share an answer that you asked for with other readers, or stop sharing it."""
    share(path.answer_id, shared=body.shared)
    return reply(body)
