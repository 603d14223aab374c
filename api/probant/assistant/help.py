"""What lessons and models add to one answer. They choose its plan or its words, and never touch a figure."""

from typing import TYPE_CHECKING

from probant.assistant.grounding import is_worth_asking
from probant.assistant.learning.lessons import lessons_in
from probant.engine.draft import Draft
from probant.model.answer import Answer, Notice
from probant.model.plan import RECORDS
from probant.model.policy import Policy
from probant.store.database import Store

if TYPE_CHECKING:
    from probant.assistant.providers.models import Models

_BY_LESSON = {"en": "This phrasing was read as {} taught it.", "fr": "Cette tournure a été lue comme {} l'a enseigné."}


class Help:
    def __init__(self, store: Store, policy: Policy, draft: Draft) -> None:
        assert draft.scan
        self._store, self._policy, self._draft, self._scan = store, policy, draft, draft.scan
        self._notices: list[Notice] = []
        self._models: Models | None = None
        if policy.llm.providers:
            from probant.assistant.providers import models

            self._models = models.Models(policy.llm, store, draft.release.contents.directory, draft.errors)
            self._deadline = self._models.deadline()

    def read_by_lesson(self) -> None:
        """A lesson overrules the rules, since it may have been taught to correct them."""
        for lesson in lessons_in(self._store.workspace):
            plan = lesson.pattern.plan_for(self._scan, self._draft.release.contents)
            if plan and self._draft.release.may_name(plan):
                self._draft.plan, self._draft.refusal = plan, None
                text = _BY_LESSON[self._draft.language].format(lesson.author)
                self._notices.append(Notice(code="read_by_lesson", text=text))
                break

    def read_by_model(self) -> None:
        """The last resort, for words that the grammar does not know. Its reading is offered, and never answered."""
        draft, is_allowed = self._draft, self._policy.llm.reading
        if self._models and is_allowed and draft.refusal and is_worth_asking(self._scan, draft.refusal.code):
            from probant.assistant.reading import proposed_plan
            from probant.language.questions.refusals import offering

            with draft.step("plan"):
                plan = proposed_plan(self._models, self._scan, draft.release.contents, self._deadline)
            if plan:
                draft.refusal = offering(plan, draft.refusal, self._scan, draft.release.contents, draft.language)

    def finish(self, answer: Answer) -> None:
        answer.warnings = [*self._notices, *answer.warnings]
        if self._models:
            self._reword(self._models, answer)
            answer.cost = self._models.cost

    def _reword(self, models: "Models", answer: Answer) -> None:
        """A refusal keeps its words."""
        from probant.assistant.learning.writer import Writer
        from probant.assistant.providers.wording import Task

        is_a_record = self._draft.plan and self._draft.plan.intent in RECORDS  # It names staff, whom no mask hides.
        # The prompt's examples are other people's questions, whose names a limited release could not mask.
        if self._draft.findings and self._policy.llm.wording and not (is_a_record or answer.only):
            task = Task("answer", answer.language, answer.question or "", tuple(self._draft.sentences))
            reply = Writer(models, self._policy).write(task, self._deadline, reply_id=answer.id)
            answer.shaping = reply.shaping
            if reply.outcome == "model":
                answer.text = reply.text
