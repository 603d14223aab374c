"""An answer on its way through the five steps: plan, retrieve, crosscheck, verify, finalize."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from probant.book.release.release import Release
from probant.engine.intent import Findings
from probant.engine.oversight import Oversight
from probant.engine.request import Request
from probant.engine.verdicts import WORST_FIRST
from probant.language.questions import Scan
from probant.language.rendering import reading_of
from probant.language.words import words_in
from probant.model.answer import Answer, Quality, Refusal, SourceDate, Step
from probant.model.plan import Language, Plan


@dataclass
class Draft:
    release: Release
    today: date
    language: Language = "en"
    question: str | None = None
    plan: Plan | None = None
    follows: Answer | None = None
    scan: Scan | None = None  # The question's words, typed once for the reader, lessons, documents and a model.
    oversight: Oversight = field(default_factory=Oversight)
    vets_verdicts: bool = True
    request: Request | None = None
    findings: Findings | None = None  # Once they have passed every check.
    sentences: list[str] = field(default_factory=list)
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

    def answer(self) -> Answer:
        answer_id, found, request = secrets.token_hex(10), self.findings, self.request
        figures = found.figures if found else []
        for index, figure in enumerate(figures):
            figure.evidence = f"/api/answers/{answer_id}/evidence/{index}"
        statement = self.refusal.reason if self.refusal else "\n".join(self.sentences)
        day = (request.plan.date or self.release.dates[-1]) if request else None
        entry = self.release.manifest.books.get(day) if day else None
        answer = Answer(
            id=answer_id,
            decision="answered" if found else "refused",
            language=self.language,
            release=self.release.id,
            asked_at=datetime.now(UTC),
            today=self.today,
            question=self.question,
            reading=reading_of(request.plan, self.release.contents, self.language)
            if request
            else words_in(self.language).say("reading.none"),
            statement=statement,
            text=statement,
            plan=self.plan.as_json() if self.plan else None,
            date=day if entry else None,
            figures=figures,
            truncated=bool(found and found.truncated),
            warnings=found.warnings if found else [],
            quality=self.quality,
            sources=[
                SourceDate(source=one.source, date=one.date, files=one.files)
                for one in (entry.deliveries if entry else [])
                if one.date
            ],
            refusal=self.refusal,
            trace=[],
        )
        if found and found.headings:
            answer.headings = found.headings
        if statuses := {figure.status for figure in figures} - {None}:
            answer.verdict = next(status for status in WORST_FIRST if status in statuses)
        if self.release.clearance.is_limited:
            answer.only = self.release.clearance.as_json()
        if self.follows:
            answer.follows = self.follows.id
        return answer
