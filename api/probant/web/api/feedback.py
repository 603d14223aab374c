"""Rating an answer, and saying what its question meant."""

from flask import Response
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import Field

from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.web.api.answers import AnswerPath
from probant.web.roles import needs
from probant.web.views import Strict, caller, example, rater, reply, service
from probant.workflows.teaching.feedback import Taken, take_feedback

blueprint = APIBlueprint("feedback", __name__, url_prefix="/api", abp_tags=[Tag(name="Answers")])


class FeedbackRequest(Strict):
    model_config = example(rating=5)

    rating: int | None = Field(default=None, ge=1, le=5, strict=True)
    plan: Plan | None = Field(default=None, description="What the question meant. Only a steward may say.")
    reading: str | None = Field(default=None, description="The same in words, in place of `plan`.")
    comment: str | None = Field(default=None, max_length=2000)


@blueprint.post("/answers/<answer_id>/feedback", operation_id="give_feedback", responses={200: Taken})
@needs("reader", own_rows=True)
def give_feedback(path: AnswerPath, body: FeedbackRequest) -> Response:
    """Rate an answer. A steward may also give the plan that its question meant."""
    author = caller("steward").name if body.plan or body.reading is not None else rater()
    if body.plan and body.reading is not None:
        raise InputError("`plan` and `reading` exclude each other.", "Give one of them.")
    return reply(
        take_feedback(
            service(),
            path.answer_id,
            author,
            rating=body.rating,
            plan=body.plan,
            reading=body.reading,
            comment=body.comment,
        )
    )
