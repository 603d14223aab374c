"""Measuring assessments: scores against their expected ranges, verdicts against their labels, and notes."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Literal

from pydantic import BaseModel

from probant.assistant.embeddings import Embedder
from probant.assistant.providers.models import Models, ModelsUnavailable
from probant.documents.assessment.consulting import Consultant
from probant.documents.assessment.engine import assess
from probant.documents.assessment.model import Outcome, Quote, Verdict
from probant.documents.assessment.notes import unfaithful_parts
from probant.documents.assessment.profile import SHIPPED, Profile, read_profile
from probant.documents.assessment.scoring import standing_of
from probant.documents.assessment.statements import statements_in
from probant.documents.reading import read_text
from probant.model.plan import Language
from probant.model.policy.llm import Llm
from probant.store.database import Store
from probant_eval.dataset import CASES

SETS = ("tuning", "held_out")
TARGET = 0.85
_LEEWAY = 13  # Points, on either side of the score that a case's labels give.


class Case(BaseModel, extra="forbid"):
    """A criterion that no list names is missing."""

    id: str
    profile: str
    language: Language
    tags: list[str] = []
    met: list[str] = []
    partial: list[str] = []
    contradicted: list[str] = []
    text: str

    def label(self, criterion: str) -> Verdict:
        lists: dict[Verdict, list[str]] = {"met": self.met, "partial": self.partial, "contradicted": self.contradicted}
        return next((verdict for verdict, names in lists.items() if criterion in names), "missing")


class _File(BaseModel):
    format: Literal[1]
    cases: list[Case]


class Result(BaseModel):
    case: str
    tags: list[str]
    score: int
    score_high: int
    range: tuple[int, int]
    is_in_range: bool
    criteria: int
    met: int
    granted: int
    to_review: int
    false_met: list[str]
    false_essential: list[str]
    passes_wrongly: bool
    wrong_verdicts: list[str]
    note_faults: list[str] | None  # None without a note.
    judge_faults: list[str] | None  # None without a note, or without a model's opinion.


def cases_of(name: str) -> list[Case]:
    files = sorted((CASES / "assessments" / name).glob("*.toml"))
    return [case for file in files for case in _File.model_validate(tomllib.loads(file.read_text("utf-8"))).cases]


def measure(case: Case, embedder: Embedder, store: Store, settings: Llm) -> Result:
    """The store takes the log of calls, and nothing else."""
    settings = settings.for_documents()
    sections, models = read_text(case.text).sections, Models(settings, store) if settings.providers else None
    outcome = assess(sections, _shipped(case.profile), case.language, embedder, models)
    note, statements = outcome.note, statements_in(sections)
    met = [one for one in outcome.findings if one.verdict == "met"]
    labelled = [one.model_copy(update={"verdict": case.label(one.criterion)}) for one in outcome.findings]
    expected = standing_of(outcome.profile, labelled)["score"]
    return Result(
        case=case.id,
        tags=case.tags,
        score=outcome.score,
        score_high=outcome.score_high,
        range=(max(0, expected - _LEEWAY), min(100, expected + _LEEWAY)),
        is_in_range=abs(outcome.score - expected) <= _LEEWAY,
        criteria=len(outcome.findings),
        met=len(met),
        granted=len(case.met),
        to_review=sum(one.verdict == "to_review" for one in outcome.findings),
        false_met=[one.criterion for one in met if one.criterion not in case.met],
        false_essential=[one.criterion for one in met if one.essential and one.criterion not in case.met],
        passes_wrongly=outcome.passes
        and any(one.essential and one.criterion not in case.met + case.partial for one in outcome.findings),
        wrong_verdicts=[
            f"{one.criterion}: {one.verdict}, not {case.label(one.criterion)}"
            for one in outcome.findings
            if one.verdict != case.label(one.criterion)
        ],
        note_faults=unfaithful_parts(note, outcome.profile, statements, outcome.findings) if note else None,
        judge_faults=_judged(models, outcome, statements),
    )


@cache
def _shipped(name: str) -> Profile:
    return read_profile(SHIPPED / f"{name}.toml")


def shares(results: Sequence[Result]) -> dict[str, tuple[int, int]]:
    """Each measure as a count and its total."""
    marks = {"in range": [one.is_in_range for one in results]}
    for tag in sorted({tag for one in results for tag in one.tags}):
        marks[f"in range, {tag}"] = [one.is_in_range for one in results if tag in one.tags]
    marks["ranges that meet theirs"] = [one.score <= one.range[1] and one.range[0] <= one.score_high for one in results]
    marks["false `met`"] = [n < len(one.false_met) for one in results for n in range(one.met)]
    marks["grants that are `met`"] = [n < one.met - len(one.false_met) for one in results for n in range(one.granted)]
    marks["cases with a false essential `met`"] = [bool(one.false_essential) for one in results]
    marks["cases that pass with no essential clause"] = [one.passes_wrongly for one in results]
    marks["left to review"] = [n < one.to_review for one in results for n in range(one.criteria)]
    marks["verdicts as labelled"] = [n >= len(one.wrong_verdicts) for one in results for n in range(one.criteria)]
    marks["faithful notes, by the check"] = [not one.note_faults for one in results if one.note_faults is not None]
    marks["faithful notes, by a model"] = [not one.judge_faults for one in results if one.judge_faults is not None]
    return {name: (sum(some), len(some)) for name, some in marks.items()}


def _judged(models: Models | None, outcome: Outcome, statements: Sequence[Quote]) -> list[str] | None:
    if not models or not outcome.note:
        return None
    try:
        return Consultant(models, outcome.profile, statements, outcome.language).unsupported_claims(outcome.note)
    except ModelsUnavailable:
        return None
