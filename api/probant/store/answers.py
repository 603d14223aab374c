"""Stored answers. The audit entry is the only copy, so nothing can be shown that the chain does not vouch for."""

from probant.model.answer import Answer
from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.model.errors import NotFoundError
from probant.store import audit
from probant.store.database import Store

KIND, SHARING = "answer", "answer_sharing"


def save_answer(store: Store, answer: Answer, user: str) -> None:
    audit.record(store, KIND, user, answer.as_json(), ref=answer.id)


def load_answer(store: Store, answer_id: str, reader: str | None = None, clearance: Clearance = WHOLE_BOOK) -> Answer:
    """For a `reader`, an answer that is neither theirs nor shared does not exist, nor does one on further rows."""
    entry = _entry(store, answer_id)
    if entry and (reader in (None, entry.actor) or is_shared(store, answer_id)):
        answer = Answer.model_validate(entry.content())
        if clearance.covers(answer.clearance):
            return answer
    raise NotFoundError(
        f"No answer has the id {answer_id[:80]!r}.", "Check the id and its workspace, or have its asker share it."
    )


def asker_of(store: Store, answer_id: str) -> str | None:
    return entry.actor if (entry := _entry(store, answer_id)) else None


def is_shared(store: Store, answer_id: str) -> bool:
    said = audit.entries_of(store, SHARING, ref=answer_id)
    return bool(said and said[-1].content()["shared"])


def set_shared(store: Store, answer_id: str, user: str, *, shared: bool) -> None:
    """Open an answer to every reader who has its address, or close it again."""
    audit.record(store, SHARING, user, {"shared": shared}, ref=answer_id)


def _entry(store: Store, answer_id: str) -> audit.Entry | None:
    return next(iter(audit.entries_of(store, KIND, ref=answer_id)), None)
