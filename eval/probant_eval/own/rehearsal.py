"""Asking as a user would, lessons included, without leaving an answer in the audit log."""

import datetime

from probant.book.release.release import Release
from probant.model.answer import Answer
from probant.model.errors import NotFoundError
from probant.model.policy.llm import Llm
from probant.service import Service
from probant.store.workspace import Workspace


class Rehearsal(Service):
    """It calls no language model: none decides a figure or a refusal."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.policy = workspace.policy().model_copy(update={"llm": Llm()})
        self._whole = self._shown = Release.open(workspace)
        self._moment: tuple[datetime.date | None, datetime.date | None] = (None, None)
        self._said: dict[str, Answer] = {}

    def go_to(self, day: datetime.date | None, today: datetime.date | None) -> None:
        """Show the current release with `day` as its latest date. Unless `today` is given, it is that day too."""
        if (day, today) == self._moment:
            return
        manifest = self._whole.manifest
        if day and day not in manifest.books:
            raise NotFoundError(f"The release has no book dated {day}.")
        books = {one: entry for one, entry in manifest.books.items() if not day or one <= day}
        policy = manifest.policy | ({"today": today or day} if today or day else {})
        self._shown = Release(self.workspace, manifest.model_copy(update={"books": books, "policy": policy}))
        self._moment = (day, today)

    def release(self, release_id: str | None = None) -> Release:
        return self._shown

    def answer(self, answer_id: str) -> Answer:
        return self._said[answer_id]

    def _keep(self, answer: Answer, user: str) -> Answer:
        self._said[answer.id] = answer
        return answer
