"""What users made of an answer: a rating, and from a steward the plan that the question meant."""

import datetime
from typing import Any

from pydantic import BaseModel, Field

from probant.model.errors import InputError
from probant.model.plan import Language, Plan
from probant.store import audit
from probant.store.answers import load_answer
from probant.store.database import Store

KIND = "feedback"


class Feedback(BaseModel):
    entry: int = Field(description="Its number in the audit chain.")
    answer_id: str
    author: str
    made_at: datetime.datetime
    question: str | None = Field(description="Null where the answer was to a plan.")
    language: Language
    rating: int | None
    plan: dict[str, Any] | None = Field(description="What the question meant, as a steward put it.")
    comment: str | None


def add_feedback(
    store: Store,
    answer_id: str,
    author: str,
    *,
    rating: int | None = None,
    plan: Plan | None = None,
    comment: str | None = None,
) -> Feedback:
    """The door checks that whoever gives a plan is a steward."""
    if rating not in (None, 1, 2, 3, 4, 5) or (rating is None and plan is None):
        raise InputError("Feedback needs a rating from 1 to 5, or a plan.", "Give either, or both.")
    answer = load_answer(store, answer_id)
    given = {"rating": rating, "plan": plan.as_json() if plan else None, "comment": comment}
    asked = {"question": answer.question, "language": answer.language}
    return _feedback(audit.record(store, KIND, author, asked | given, ref=answer.id))


def list_feedback(store: Store, *, answer_id: str | None = None) -> list[Feedback]:
    """Oldest first."""
    return [_feedback(entry) for entry in audit.entries_of(store, KIND, ref=answer_id)]


def _feedback(entry: audit.Entry) -> Feedback:
    heading = {"entry": entry.seq, "answer_id": entry.ref, "author": entry.actor, "made_at": entry.at}
    return Feedback.model_validate(entry.content() | heading)
