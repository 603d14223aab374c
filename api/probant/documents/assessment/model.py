"""An assessment, as it is stored and shown."""

import datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, Field, model_validator

from probant.documents.assessment.profile import Profile
from probant.model.plan import Language

Verdict = Literal["met", "partial", "to_review", "missing", "contradicted"]
Stance = Literal["for", "weak", "mention", "against"]
Decision = Literal["confirm", "deny"]
Method = Literal["rules", "similarity", "model"]
CREDIT: dict[Verdict, float] = {"met": 1, "partial": 0.5, "to_review": 0, "missing": 0, "contradicted": 0}


class Quote(BaseModel, frozen=True):
    text: str = Field(description="A whole sentence or item of the document, verbatim.")
    lead_in: str | None = Field(default=None, description="The words that open its list, verbatim.")
    section: str
    section_id: str = Field(description="Empty for a file that is not in the library.")
    page: int | None

    @property
    def in_full(self) -> str:
        return f"{self.lead_in} … {self.text}" if self.lead_in else self.text


class Evidence(BaseModel, frozen=True):
    quote: Quote
    stance: Stance
    found_by: Method
    unread: tuple[str, ...] = Field(default=(), description="Its words that keep a grant from being `met`.")


class Review(BaseModel):
    """A person's decision on one criterion."""

    criterion: str
    decision: Decision
    reason: str
    user: str
    at: datetime.datetime


class Finding(BaseModel):
    criterion: str
    title: str
    weight: float
    essential: bool
    verdict: Verdict
    profile_quote: str
    evidence: list[Evidence] = Field(description="The document's side. What speaks against comes first.")
    reviews: list[Review] = Field(default=[], description="Oldest first. The last one gives the verdict.")


class AssessmentStep(BaseModel):
    name: Literal["extract", "score", "note"]
    status: Literal["ok", "fallback", "skipped"] = "ok"
    method: str = "rules"
    duration_ms: float = 0
    retries: int = 0
    errors: list[str] = []
    cost: Decimal | None = Field(default=Decimal(0), description="In US dollars. Null where a price is unknown.")


class Standing(BaseModel):
    score: int = Field(description="Out of 100, rounded down. What is `to_review` earns nothing.")
    score_high: int = Field(description="If all that is `to_review` were confirmed.")
    threshold: int
    passes: bool
    may_pass: bool = Field(description="If all that is `to_review` were confirmed.")

    @model_validator(mode="before")
    @classmethod
    def _with_a_range(cls, given: Any) -> Any:
        """One that was stored with a single score."""
        is_single = isinstance(given, dict) and "score_high" not in given
        return given | {"score_high": given.get("score"), "may_pass": given.get("passes")} if is_single else given

    @property
    def score_range(self) -> str:
        return f"{self.score}" if self.score == self.score_high else f"{self.score}–{self.score_high}"


class Outcome(Standing):
    language: Language
    lacks: list[str] = Field(default=[], description="The essential criteria that are missing or contradicted.")
    capped_by: list[str] = Field(description="The essential criteria that the document contradicts.")
    findings: list[Finding]
    requirements: int = Field(description="How many statements were extracted.")
    unmatched: list[Quote] = Field(description="The first of those that no criterion covers.")
    note: str | None = Field(description="For a document that does not pass, its gaps.")
    steps: list[AssessmentStep]
    notices: list[str]
    profile: Profile = Field(description="As it was then.")


class Subject(BaseModel):
    """What was assessed."""

    name: str
    sha256: str
    id: str | None = Field(default=None, description="Null for a file that is not in the library.")
    version: int | None = None


class Assessment(Outcome):
    id: str
    document: Subject
    at: datetime.datetime
    user: str


class Summary(Standing):
    id: str
    document: Subject
    profile: str
    profile_version: int
    at: datetime.datetime
