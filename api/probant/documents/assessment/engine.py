"""The three steps of an assessment: extract, score, and draft a note."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from probant.assistant.embeddings import Embedder, EmbeddingError
from probant.assistant.embeddings.ngrams import NgramEmbedder
from probant.documents.assessment.consulting import Consultant, RejectedReply, within_budget
from probant.documents.assessment.evidence import evidence_by_rules
from probant.documents.assessment.model import AssessmentStep, Evidence, Finding, Outcome, Quote
from probant.documents.assessment.notes import drafted_note
from probant.documents.assessment.profile import Criterion, Profile
from probant.documents.assessment.recogniser import recogniser_for
from probant.documents.assessment.rules import Found, as_hints
from probant.documents.assessment.scoring import finding_of, standing_of
from probant.documents.assessment.similarity import MOST_STATEMENTS, evidence_by_similarity
from probant.documents.assessment.statements import statements_in
from probant.documents.model import Section
from probant.model.plan import Language

if TYPE_CHECKING:
    from probant.assistant.providers.models import Models

T = TypeVar("T")
_MOST_UNMATCHED = 50


def assess(
    sections: Sequence[Section],
    profile: Profile,
    language: Language,
    embedder: Embedder,
    models: "Models | None" = None,
    cache: Path | None = None,
) -> Outcome:
    """A model that fails costs a step its help, never the assessment its result."""
    run = _Run(profile, language, embedder, models)
    requirements = run.extract(sections, cache)
    findings = run.score(requirements)
    standing = standing_of(profile, findings)
    note = run.note(findings, standing["passes"])
    return Outcome(
        language=language,
        **standing,
        findings=findings,
        requirements=len(requirements),
        unmatched=run.unmatched(requirements)[:_MOST_UNMATCHED],
        note=note,
        steps=run.steps,
        notices=run.notices,
        profile=profile.model_copy(update={"clauses": []}),
    )


class _Run:
    def __init__(self, profile: Profile, language: Language, embedder: Embedder, models: "Models | None") -> None:
        self.profile, self.language, self.embedder, self.models = profile, language, embedder, models
        self.statements: list[Quote] = []
        self.found: Found = {}
        self.learned: list[str] = []
        self.steps: list[AssessmentStep] = []
        self.notices: list[str] = []

    def extract(self, sections: Sequence[Section], cache: Path | None) -> list[Quote]:
        with self._logged(AssessmentStep(name="extract")) as step:
            self.statements, recogniser = statements_in(sections), recogniser_for(self.profile, cache)
            self.found, self.learned = evidence_by_rules(self.profile, self.statements, recogniser), recogniser.criteria
            if not self.models:
                return self.statements
            shown = within_budget(self.statements, self._quoted())
            if len(shown) < len(self.statements):
                self.notices.append(f"The model was shown {len(shown)} of {len(self.statements)} statements.")
            chosen = self._consult(step, lambda model: partial(model.extract, shown))
            kept = {*(self.statements if chosen is None else chosen), *self._quoted()}
            return [quote for quote in self.statements if quote in kept]

    def score(self, requirements: Sequence[Quote]) -> list[Finding]:
        with self._logged(AssessmentStep(name="score")) as step:
            shown = within_budget(requirements, self._quoted())
            judged = self._consult(step, lambda model: partial(model.judge, shown))
            if judged is None:
                similar = self._similar(step, requirements if self.profile.parties else self.unmatched(requirements))
                for one in self._unsettled():
                    found = similar.get(one.id, [])
                    self.found[one.id] = as_hints(found) if self.profile.binds_of(one) else found
            else:
                self.found = {one.id: self._merged(one, judged.get(one.id, [])) for one in self.profile.criteria}
            return [finding_of(self.profile, one, self.found[one.id], self.language) for one in self.profile.criteria]

    def note(self, findings: Sequence[Finding], passes: bool) -> str:
        """No model words the gaps of a document that does not pass."""
        with self._logged(AssessmentStep(name="note")) as step:
            worded = self._consult(step, lambda model: partial(model.draft, findings)) if passes else None
            return worded or drafted_note(self.profile, findings, self.language, passes=passes)

    def unmatched(self, requirements: Sequence[Quote]) -> list[Quote]:
        quoted = set(self._quoted())
        return [quote for quote in requirements if quote not in quoted and not quote.text.endswith(":")]

    def _unsettled(self) -> list[Criterion]:
        return [one for one in self.profile.criteria if not self.found[one.id] and one.id not in self.learned]

    def _quoted(self) -> list[Quote]:
        return [one.quote for evidence in self.found.values() for one in evidence]

    def _merged(self, criterion: Criterion, judged: list[Evidence]) -> list[Evidence]:
        """A document can talk a model round, so a denial that the rules found stands."""
        by_rules = self.found[criterion.id]
        if self.profile.binds_of(criterion):
            quoted = {one.quote for one in by_rules}
            added = [one for one in dict.fromkeys(judged) if one.quote not in quoted or one.stance == "against"]
            return by_rules + as_hints(added, ("against",))
        if criterion.any_is_enough and any(one.stance == "for" for one in by_rules):
            return judged
        denials = [one for one in by_rules if one.stance == "against"]
        return denials + [one for one in dict.fromkeys(judged) if one.quote not in {each.quote for each in denials}]

    def _similar(self, step: AssessmentStep, statements: Sequence[Quote]) -> Found:
        if not self._unsettled():
            return {}
        if len(statements) > MOST_STATEMENTS:
            self.notices.append(f"Paraphrases were sought in {MOST_STATEMENTS} of {len(statements)} statements.")
        try:
            found = evidence_by_similarity(self.profile, statements, self.embedder)
        except EmbeddingError as error:
            step.status, self.embedder = "fallback", NgramEmbedder(error.cause)
            step.errors.append(error.cause)
            found = evidence_by_similarity(self.profile, statements, self.embedder)
        step.method = f"rules, {self.embedder.name}"
        if not self.embedder.knows_meaning:
            self.notices.append(f"Paraphrases were sought by spelling alone. {self.embedder.notice or ''}".strip())
        return found

    def _consult(self, step: AssessmentStep, task: Callable[[Consultant], Callable[[str], T]]) -> T | None:
        """One retry, which is told what was wrong. None without a model, or if both tries fail."""
        if not self.models:
            return None
        from probant.assistant.providers.models import ModelsUnavailable

        ask, objection = task(Consultant(self.models, self.profile, self.statements, self.language)), ""
        for attempt in range(2):
            step.retries = attempt
            try:
                result = ask(objection)
            except (ModelsUnavailable, RejectedReply) as error:
                step.errors.append(str(error))
                objection = str(error) if isinstance(error, RejectedReply) else ""
            else:
                step.method = f"{self.models.calls[-1].provider}/{self.models.calls[-1].model}"
                return result
        step.status = "fallback"
        return None

    @contextmanager
    def _logged(self, step: AssessmentStep) -> Iterator[AssessmentStep]:
        started, earlier = time.perf_counter(), len(self.models.calls) if self.models else 0
        yield step
        step.duration_ms = round((time.perf_counter() - started) * 1000, 1)
        if self.models:
            step.cost = self.models.cost_since(earlier)
        self.steps.append(step)
