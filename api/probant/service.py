"""Asking, behind every door."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from probant.book.release.gate import ReleaseGate
from probant.book.release.registry import NoReleaseError, current_id
from probant.book.release.release import Release
from probant.engine.compiler.queries import Query, recording_queries
from probant.engine.draft import Draft
from probant.engine.evidence import EvidencePage, EvidenceSize, evidence_of, size_of_evidence
from probant.engine.intents.analysis import figures_of, result_of
from probant.engine.oversight import Oversight
from probant.engine.replay import Replay, compare
from probant.engine.request import Request
from probant.engine.restatements.watch import RestatementWatch
from probant.engine.steps import work_out
from probant.engine.suggestions import suggest
from probant.language.questions import detect_language, read_question
from probant.language.words import words_in
from probant.model.answer import Answer, Figure
from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.model.errors import ForbiddenError, InputError, NotFoundError
from probant.model.plan import Language, Plan
from probant.model.policy import Policy
from probant.model.policy.access import Role
from probant.store.answers import load_answer, save_answer
from probant.store.database import Store
from probant.store.workspace import Workspace

if TYPE_CHECKING:
    from probant.assistant.help import Help
    from probant.documents.library import Library
    from probant.documents.quoting import Quoting

__all__ = ["MAX_QUESTION_LENGTH", "EvidencePage", "Replay", "Service"]

MAX_QUESTION_LENGTH = 2000
_ROWS_AT_ONCE = 50_000


class Service:
    """Answers from a workspace's releases. Threads may share it. `warm` keeps the latest marts in memory."""

    reader: str | None = None  # If set, only this person's answers exist, and those that were shared.
    clearance = WHOLE_BOOK

    def __init__(self, workspace: Workspace, *, warm: bool = False) -> None:
        self.workspace, self.store = workspace, Store(workspace)
        self.on_answer: Callable[[Answer], None] = lambda _: None
        self._gate = ReleaseGate(workspace, warm=warm)
        self._restatements = RestatementWatch(self.store)

    @property
    def library(self) -> "Library":
        """A contract or a memo may name anybody, so documents go with the whole book."""
        if self.clearance.is_limited:
            raise ForbiddenError
        return self._library

    @property
    def has_documents(self) -> bool:
        from probant.store.documents import has_documents

        return not self.clearance.is_limited and has_documents(self.store)

    @cached_property
    def _library(self) -> "Library":
        from probant.documents.library import Library

        return Library(self.store)

    @cached_property
    def _quoting(self) -> "Quoting":
        from probant.documents.quoting import Quoting

        return Quoting(self._library)

    @cached_property
    def policy(self) -> Policy:
        """Read once, for the sections that no release freezes. So a slip in the file costs only the models."""
        try:
            return self.workspace.policy()
        except InputError as error:
            logging.getLogger(__name__).warning("No language model is used. %s", error)
            return Policy()

    def seen_by(self, person: str, role: Role, clearance: Clearance) -> "Service":
        """What a door that knows its callers works with. Every role but the reader's opens all answers."""
        return _ReadersService(self, person, clearance) if role == "reader" or clearance.is_limited else self

    def release(self, release_id: str | None = None) -> Release:
        """The named release, or the one that is current at this moment, with only the rows that the caller may see."""
        return self._gate.open(release_id, self.clearance)

    def release_if_any(self) -> Release | None:
        try:
            return self.release()
        except NoReleaseError:
            return None

    def ask(
        self,
        question: str,
        *,
        user: str,
        language: Language | None = None,
        follows: str | None = None,
        release: str | None = None,
    ) -> Answer:
        """Answer or refuse a question. Either is in the audit log before it is returned."""
        if not question.strip() or len(question) > MAX_QUESTION_LENGTH:
            raise InputError(f"A question has 1 to {MAX_QUESTION_LENGTH:,} characters.", "Ask one thing at a time.")
        earlier = self.answer(follows) if follows else None
        is_bookless = not (release or current_id(self.workspace)) and self.has_documents
        if is_bookless and (quoted := self._quoting.without_a_book(question, language)):
            return self._keep(quoted, user)
        draft = self._draft(release)
        draft.question, draft.follows = question, earlier
        with draft.step("plan"):
            if not draft.release.is_warm:
                with ThreadPoolExecutor(1) as beside:  # DuckDB opens the book while Python reads the word lists.
                    beside.submit(lambda: draft.release.book().doubts)  # A fault comes again where that is needed.
                    detect_language(question)
            spoken, last = earlier.language if earlier else "en", self._last_answered(earlier)
            read = read_question(question, draft.release.contents, language=language, follows=last, spoken=spoken)
            draft.language, draft.scan, draft.plan, draft.refusal = read.language, read.scan, read.plan, read.refusal
            if helper := self._help_with(draft):
                helper.read_by_lesson()
        if draft.refusal and self.has_documents and (quoted := self._quoting.instead_of(draft)):
            return self._keep(quoted, user)
        if helper:
            helper.read_by_model()
        return self._conclude(draft, user, helper)

    def query(self, plan: Plan, *, user: str, language: Language = "en", release: str | None = None) -> Answer:
        """The same for a plan, with no question to read."""
        if plan.intent == "rule" and not self.clearance.is_limited:
            return self._keep(self._quoting.answer(plan, language), user)
        draft = self._draft(release)
        with draft.step("plan"):
            draft.plan, draft.language = plan, language
        return self._conclude(draft, user)

    def preview(self, plan: Plan, *, language: Language = "en", release: str | None = None) -> Answer:
        """A plan's checked answer for a page or a report that shows many. It is not stored, so it has no evidence."""
        if plan.intent == "rule" and not self.clearance.is_limited:
            return self._quoting.answer(plan, language)
        draft = self._draft(release)
        draft.plan, draft.language = plan, language
        answer = work_out(draft).answer()
        for figure in answer.figures:
            figure.evidence = None
        return answer

    def answer(self, answer_id: str) -> Answer:
        return load_answer(self.store, answer_id, self.reader, self.clearance)

    def evidence(self, answer_id: str, index: int, *, offset: int = 0, limit: int = 500) -> EvidencePage:
        return evidence_of(*self._figure(answer_id, index), index, offset, limit)

    def evidence_size(self, answer_id: str, index: int) -> EvidenceSize:
        return size_of_evidence(*self._figure(answer_id, index), index)

    def _figure(self, answer_id: str, index: int) -> tuple[Request, Figure]:
        answer = self.answer(answer_id)
        if not 0 <= index < len(answer.figures):
            raise NotFoundError(f"The answer {answer_id} has no figure {index}.", "Follow a figure's `evidence` link.")
        return self._request_of(answer), answer.figures[index]

    def _request_of(self, answer: Answer) -> Request:
        plan = Plan.model_validate(answer.plan)
        return Request(
            plan, self._release_of(answer), words_in(answer.language), answer.today, vets_verdicts=_is_vetted(answer)
        )

    def whole_evidence(self, answer_id: str, index: int) -> Iterator[EvidencePage]:
        """Every page, for an export. Each is read when it is asked for."""
        for offset in itertools.count(0, _ROWS_AT_ONCE):
            page = self.evidence(answer_id, index, offset=offset, limit=_ROWS_AT_ONCE)
            yield page
            if page.next is None:
                return

    def every_figure(self, answer: Answer) -> Iterable[Figure]:
        """Those of an answer and, where an analysis was cut short, of all its other lines."""
        if not (answer.truncated and answer.headings):
            return answer.figures
        request = self._request_of(answer)
        return figures_of(request, result_of(request).every_line())

    def queries(self, answer_id: str) -> list[Query]:
        """The SQL that an answer's figures and checks came from."""
        answer = self.answer(answer_id)
        if answer.is_from_documents:
            return []
        with recording_queries() as queries:
            self._again(answer, self._release_of(answer))
        return queries

    def replay(self, answer_id: str) -> Replay:
        answer = self.answer(answer_id)
        if answer.is_from_documents:
            return self._quoting.replay(answer)
        return compare(answer, self._again(answer, self._gate.open_from_rows(answer.release, answer.clearance)))

    def _release_of(self, answer: Answer) -> Release:
        """As its asker saw it, whoever opens the answer now."""
        return self._gate.open(answer.release, answer.clearance)

    def _last_answered(self, answer: Answer | None) -> Plan | None:
        """A refusal does not end a conversation."""
        while answer and answer.refusal:
            answer = self.answer(answer.follows) if answer.follows else None
        return Plan.model_validate(answer.plan) if answer and not answer.is_from_documents else None

    def _draft(self, release_id: str | None) -> Draft:
        release = self.release(release_id)
        return Draft(release, release.policy.current_day(), oversight=Oversight(self.store))

    def _help_with(self, draft: Draft) -> "Help | None":
        """With no lesson and no model, none of their code loads."""
        if not self.policy.llm.providers and not self.workspace.lessons_file.exists():
            return None
        from probant.assistant.help import Help

        return Help(self.store, self.policy, draft)

    def _keep(self, answer: Answer, user: str) -> Answer:
        save_answer(self.store, answer, user)
        self.on_answer(answer)
        return answer

    def _conclude(self, draft: Draft, user: str, helper: "Help | None" = None) -> Answer:
        work_out(draft)
        with draft.step("finalize"):
            if draft.refusal:
                draft.refusal = draft.refusal.model_copy(update={"suggestions": suggest(draft)})
            answer = draft.answer()
            answer.warnings += self._restatements.notices(draft.release, answer)
            if helper:
                helper.finish(answer)
        answer.trace = draft.trace
        return self._keep(answer, user)

    def _again(self, answer: Answer, release: Release) -> Answer:
        """From the stored plan, on the day it was asked. A question that gave none stays refused."""
        if not answer.plan:
            return answer
        plan = Plan.model_validate(answer.plan)
        draft = Draft(release, answer.today, answer.language, answer.question, plan, vets_verdicts=_is_vetted(answer))
        return work_out(draft).answer()


def _is_vetted(answer: Answer) -> bool:
    return any(figure.is_unfit for figure in answer.figures)


class _ReadersService(Service):
    """It shares every attribute with the whole service, the gate included, but for its slots."""

    __slots__ = ("clearance", "reader")

    def __init__(self, whole: Service, reader: str, clearance: Clearance) -> None:
        self.__dict__, self.reader, self.clearance = whole.__dict__, reader, clearance
