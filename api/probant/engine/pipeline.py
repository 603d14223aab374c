"""The five steps, as plain functions over one draft: plan, retrieve, crosscheck, verify, finalize."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from probant.book.release.release import Release
from probant.engine import steps
from probant.engine.checks import quality_of
from probant.engine.oversight import Oversight
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.engine.verdicts import WORST_FIRST
from probant.language.questions import read_question
from probant.language.rendering import reading_of
from probant.language.words import words_in
from probant.model.answer import Answer, Quality, Refusal, SourceDate, Step
from probant.model.plan import OF_ANY_ROWS, Language, Plan


@dataclass
class Draft:
    """An answer on its way."""

    release: Release
    today: date
    language: Language = "en"
    question: str | None = None
    plan: Plan | None = None
    follows: Answer | None = None
    earlier: Plan | None = None  # The last plan that the conversation had answered.
    oversight: Oversight = field(default_factory=Oversight)
    request: Request | None = None
    facts: steps.Facts | None = None
    quality: Quality | None = None
    refusal: Refusal | None = None
    trace: list[Step] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # Of the step under way, which went on without a provider.

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Time a step. One that is taken up again goes on with its own entry."""
        started = time.perf_counter()
        try:
            yield
        finally:
            earlier = self.trace.pop().ms if self.trace and self.trace[-1].step == name else 0
            self.trace.append(Step(step=name, ms=round(earlier + (time.perf_counter() - started) * 1000, 3)))
            if self.errors:
                self.trace[-1].errors = list(dict.fromkeys(self.errors))
                self.errors.clear()


def read(draft: Draft, language: Language | None) -> None:
    assert draft.question is not None
    spoken = draft.follows.language if draft.follows else "en"
    reading = read_question(
        draft.question, draft.release.contents, language=language, follows=draft.earlier, spoken=spoken
    )
    draft.language, draft.plan, draft.refusal = reading.language, reading.plan, reading.refusal


def work_out(draft: Draft) -> None:
    """Leave the draft with checked facts, or with a refusal."""
    if draft.plan is None:
        return
    words = words_in(draft.language)
    if draft.release.clearance.is_limited and draft.plan.intent not in OF_ANY_ROWS:
        reason = words.say("refusal.forbidden", rows=str(draft.release.clearance))
        draft.plan, draft.refusal = None, Refusal(code="forbidden", reason=reason, suggestions=[])
        return
    if draft.plan.intent == "rule":  # Only `probant.documents.quoting` may answer from documents.
        draft.plan, draft.refusal = None, Refusal(code="out_of_scope", reason=words.say("reading.none"), suggestions=[])
        return
    request = draft.request = Request(draft.plan, draft.release, words, draft.today, draft.oversight)
    try:
        with draft.step("retrieve"):
            findings = steps.retrieve(request)
        with draft.step("crosscheck"):
            steps.crosscheck(request, findings)
        with draft.step("verify"):
            draft.quality = quality_of(request, findings)
            draft.facts = steps.verify(request, findings)
    except Refused as refused:
        draft.refusal = Refusal(code=refused.code, reason=refused.reason, suggestions=[])


def finalize(draft: Draft) -> Answer:
    answer_id, facts, request = secrets.token_hex(10), draft.facts, draft.request
    figures = facts.findings.figures if facts else []
    for index, figure in enumerate(figures):
        figure.evidence = f"/api/answers/{answer_id}/evidence/{index}"
    statement = "\n".join(facts.sentences) if facts else draft.refusal.reason if draft.refusal else ""
    day = (request.plan.date or draft.release.dates[-1]) if request else None
    entry = draft.release.manifest.books.get(day) if day else None
    answer = Answer(
        id=answer_id,
        decision="answered" if facts else "refused",
        language=draft.language,
        release=draft.release.id,
        asked_at=datetime.now(UTC),
        today=draft.today,
        question=draft.question,
        reading=reading_of(request.plan, draft.release.contents, draft.language)
        if request
        else words_in(draft.language).say("reading.none"),
        statement=statement,
        text=statement,
        plan=draft.plan.as_json() if draft.plan else None,
        date=day if entry else None,
        figures=figures,
        truncated=bool(facts and facts.findings.truncated),
        warnings=facts.warnings if facts else [],
        quality=draft.quality,
        sources=[
            SourceDate(source=one.source, date=one.date, files=one.files)
            for one in (entry.deliveries if entry else [])
            if one.date
        ],
        refusal=draft.refusal,
        trace=[],
    )
    if facts and facts.findings.headings:
        answer.headings = facts.findings.headings
    if statuses := {figure.status for figure in figures} - {None}:
        answer.verdict = next(status for status in WORST_FIRST if status in statuses)
    if draft.release.clearance.is_limited:
        answer.only = draft.release.clearance.as_json()
    if draft.follows:
        answer.follows = draft.follows.id
    return answer
