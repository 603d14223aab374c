"""When `ask` turns to the documents: only for a question that is not about the book."""

import re

from probant.documents import rule
from probant.documents.library import Library
from probant.documents.sources import asks_for_a_text
from probant.documents.terms import language_of
from probant.engine.draft import Draft
from probant.engine.replay import Replay
from probant.model.answer import Answer, Step
from probant.model.folding import fold
from probant.model.plan import Language, Plan

_BOOK_WORDS = re.compile(r"\b(?:expo(?:s|sures?|sed|sitions?|ses)?|encours|headroom|portfolio|portefeuille)\b")
_ASKS_FOR_A_DUTY = re.compile(r"\b(?:must|have to|required?|rules|mandatory|faut|doit|doivent|devons|obligatoire)\b")
# The reader takes these for the book's, and regulations use them in other senses.
_BOOK_CUES = ("FIELD", "MEASURE", "DIM", "LIMIT", "BREACH", "HEADROOM", "LARGE", "SPLIT", "BOOK", "TOP", "TOTAL")


class Quoting:
    def __init__(self, library: Library) -> None:
        self._library = library

    def answer(self, plan: Plan, language: Language) -> Answer:
        return rule.quote(self._library, plan, language)

    def instead_of(self, draft: Draft) -> Answer | None:
        """Passages for a question that the book's reader refused. With none, its refusal stands."""
        if not draft.refusal or not draft.question or _is_about_the_book(draft, draft.question):
            return None
        answer = self.answer(rule.plan_for(draft.question), draft.language)
        if answer.refusal is None or answer.refusal.code == "no_data":
            return _finished(answer, draft.question, draft.trace)
        if draft.refusal.code == "out_of_scope" or asks_for_a_text(draft.question):
            reason = f"{draft.refusal.reason} {answer.refusal.reason}"
            draft.refusal = draft.refusal.model_copy(update={"reason": reason})
        if answer.refusal.choices and not draft.refusal.choices:
            draft.refusal = draft.refusal.model_copy(update={"choices": answer.refusal.choices})
        return None

    def without_a_book(self, question: str, language: Language | None) -> Answer | None:
        """Documents can be asked about before any release is built."""
        if _BOOK_WORDS.search(fold(question)) and not asks_for_a_text(question):
            return None
        return _finished(self.answer(rule.plan_for(question), language or language_of(question)), question, [])

    def replay(self, answer: Answer) -> Replay:
        differences = rule.differences(self._library, answer)
        return Replay(matches=not differences, differences=differences)


def _finished(answer: Answer, question: str, steps: list[Step]) -> Answer:
    return answer.model_copy(update={"question": question, "trace": steps + answer.trace})


def _is_about_the_book(draft: Draft, question: str) -> bool:
    if asks_for_a_text(question):
        return False
    scan = draft.scan
    assert scan
    if scan.of_kind("NAME"):
        return True
    if _BOOK_WORDS.search(fold(question)):
        return True
    if draft.refusal and draft.refusal.code == "out_of_scope":
        return False
    return not _ASKS_FOR_A_DUTY.search(fold(question)) and len(scan.unknown) <= len(scan.of_kind(*_BOOK_CUES))
