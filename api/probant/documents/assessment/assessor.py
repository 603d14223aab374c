"""A workspace's assessments, behind every door."""

import datetime
import hashlib
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from probant.documents.assessment.model import Assessment, Decision, Review, Subject, Summary
from probant.documents.assessment.notes import drafted_note
from probant.documents.assessment.profile import Profile, profile_files, profile_named
from probant.documents.assessment.scoring import reviewed, standing_of
from probant.documents.library import Library
from probant.documents.model import Document, Section
from probant.documents.reading.blocks import storable
from probant.model.errors import InputError, NotFoundError
from probant.model.plan import Language
from probant.store import assessments as stored
from probant.store import audit
from probant.store.database import Store

if TYPE_CHECKING:
    from probant.assistant.providers.models import Models

__all__ = ["Assessor", "models_for"]

_REVIEWED = "assessment_reviewed"
_LONGEST_REASON = 1000


class Assessor:
    """Cheap to make. An assessment is in its document's language, unless one is given."""

    def __init__(self, library: Library) -> None:
        self.library, self.store, self.workspace = library, library.store, library.workspace

    def profile(self, name: str) -> Profile:
        return profile_named(self.workspace, name)

    def profiles(self) -> tuple[list[Profile], list[str]]:
        """Those that can be used, and what is wrong with the others."""
        usable, faults = [], []
        for name in profile_files(self.workspace):
            try:
                usable.append(self.profile(name))
            except InputError as error:
                faults.append(error.cause)
        return usable, faults

    def assess(
        self, document: Document, profile: Profile, *, user: str, language: Language | None = None
    ) -> Assessment:
        subject = Subject(name=document.name, sha256=document.sha256, id=document.id, version=document.version)
        return self._run(subject, self.library.sections(document), profile, user, language or document.language)

    def assess_file(self, path: Path, profile: Profile, *, user: str, language: Language | None = None) -> Assessment:
        """The file does not join the library, so `ask` will not quote it."""
        from probant.documents.reading import read_file

        parsed = read_file(path, max_mb=self.workspace.policy().documents.max_file_mb)
        subject = Subject(name=parsed.file or path.name, sha256=parsed.sha256)
        return self._run(subject, parsed.sections, profile, user, language or parsed.metadata.language, parsed.notices)

    def assessment(self, assessment_id: str) -> Assessment:
        """With the reviews made since."""
        if not self.store.exists:
            raise _not_found(assessment_id)
        with self.store.read() as connection:
            return _as_reviewed(connection, assessment_id)

    def review(self, assessment_id: str, criterion: str, decision: Decision, *, user: str, reason: str) -> Assessment:
        """The assessment stays as it was sealed. The review is an entry of the audit log."""
        criteria = [one.criterion for one in self.assessment(assessment_id).findings]
        if criterion not in criteria:
            raise InputError(
                f"The assessment has no criterion {criterion[:80]!r}.", f"Name one of: {', '.join(criteria)}."
            )
        if not 0 < len(reason.strip()) <= _LONGEST_REASON:
            raise InputError(
                f"A review needs a reason, of at most {_LONGEST_REASON:,} characters.", "Say which clause settles it."
            )
        with self.store.write() as connection:
            entry = {"criterion": criterion, "decision": decision, "reason": storable(reason.strip())}
            audit.append(connection, _REVIEWED, user, entry, ref=assessment_id)
            result = _as_reviewed(connection, assessment_id)
            stored.put_summary(connection, assessment_id, _summary(result).model_dump_json())
        return result

    def ranking(self, profile: str | None = None) -> list[Summary]:
        """The latest assessment of each version by each profile, best first. Removed documents leave it."""
        if not self.store.exists:
            return []
        with self.store.read() as connection:
            summaries = [Summary.model_validate_json(one) for one in stored.summaries(connection)]
        present = {None, *(one.id for one in self.library.versions())}
        latest = {(one.document.id or one.document.sha256, one.profile): one for one in summaries}
        kept = (one for one in latest.values() if one.document.id in present and profile in (None, one.profile))
        return sorted(kept, key=lambda one: (-one.score, -one.score_high, one.document.name))

    def _run(
        self,
        subject: Subject,
        sections: Sequence[Section],
        profile: Profile,
        user: str,
        language: Language,
        notices: Sequence[str] = (),
    ) -> Assessment:
        from probant.assistant.embeddings import embedder_for
        from probant.documents.assessment.engine import assess

        models = models_for(self.store)
        outcome = assess(
            sections, profile, language, embedder_for(self.workspace), models, self.workspace.cache / "clauses"
        )
        outcome.notices[:0] = notices
        if not models and self.workspace.policy().llm.providers:
            outcome.notices.append("No model was asked: a document goes only to a provider with `hide = []`.")
        now = datetime.datetime.now(datetime.UTC)
        result = Assessment(**dict(outcome), id=uuid.uuid4().hex[:16], document=subject, at=now, user=user)
        self._keep(result)
        return result

    def _keep(self, result: Assessment) -> None:
        summary, content = _summary(result), result.model_dump_json()
        sealed = summary.model_dump(mode="json") | {"sha256": hashlib.sha256(content.encode()).hexdigest()}
        with self.store.write() as connection:
            stored.put_assessment(connection, result.id, result.at, summary.model_dump_json(), content)
            audit.append(connection, "document_assessed", result.user, sealed, ref=result.id)


def _as_reviewed(connection: Connection, assessment_id: str) -> Assessment:
    content = assessment_id.isascii() and assessment_id.isalnum() and stored.content_of(connection, assessment_id)
    if not content:
        raise _not_found(assessment_id)
    result, entries = Assessment.model_validate_json(content), audit.find(connection, _REVIEWED, ref=assessment_id)
    if not entries:
        return result
    reviews = [Review.model_validate(entry.content() | {"user": entry.actor, "at": entry.at}) for entry in entries]
    findings = [reviewed(one, reviews) for one in result.findings]
    standing = standing_of(result.profile, findings)
    note = drafted_note(result.profile, findings, result.language, passes=standing["passes"])
    return result.model_copy(update=standing | {"findings": findings, "note": note})


def _summary(result: Assessment) -> Summary:
    return Summary(**dict(result) | {"profile": result.profile.name, "profile_version": result.profile.version})


def _not_found(assessment_id: str) -> NotFoundError:
    return NotFoundError(f"No assessment has the id {assessment_id[:80]!r}.", "`probant assess --list` shows them.")


def models_for(store: Store) -> "Models | None":
    settings = store.workspace.policy().llm.for_documents()
    if not settings.providers:
        return None
    from probant.assistant.providers.models import Models

    return Models(settings, store)
