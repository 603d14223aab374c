"""The record of one run."""

import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from probant.model.errors import InputError
from probant.store.files import write_atomically

Grade = Literal["right", "wrong", "refused", "rightly_refused", "error"]


class Result(BaseModel):
    """One question."""

    case: str
    language: str
    question: str
    expected_plan: dict[str, Any] | None
    expected_refusals: list[str]
    grade: Grade
    answer_id: str | None = None
    plan: dict[str, Any] | None = None
    refusal: str | None = None
    text: str = ""
    figures: int = 0
    wrong_figures: list[str] = []
    citations: int = 0
    bad_citations: list[str] = []
    ms: float | None = None
    cost: float = 0
    run: int = 0
    rewordings: int = 0  # A model's tries, of which the guard or the judge turned down `caught`.
    caught: int = 0

    @property
    def has_failed(self) -> bool:
        """A refusal costs coverage only. Anything that could mislead fails the run."""
        return self.grade in ("wrong", "error") or bool(self.bad_citations)


class Metrics(BaseModel):
    """A share runs from 0 to 1, and is null where it has nothing to count. Titles are those of the report."""

    questions: int = Field(title="Questions")
    answerable: int = Field(title="Answerable")
    right: int = Field(title="Right answers")
    refused: int = Field(title="Answerable but refused")
    wrong_answers: int = Field(title="Wrong answers")
    figures: int = Field(title="Figures returned")
    wrong_figures: int = Field(title="Wrong figures")
    errors: int = Field(title="Server faults")
    coverage: float | None = Field(title="Coverage")
    coverage_stderr: float | None = Field(title="Coverage, standard error")
    reliability: float | None = Field(title="Reliability")
    decision_accuracy: float | None = Field(title="Decision accuracy")
    refusal_accuracy: float | None = Field(title="Refusal accuracy")
    intent_accuracy: float | None = Field(title="Intent accuracy")
    citation_coverage: float | None = Field(title="Citation coverage")
    p50_ms: float | None = Field(title="p50, ms")
    p95_ms: float | None = Field(title="p95, ms")
    cost_per_1000: float = Field(title="Cost per 1,000 questions")
    rewordings: int = Field(default=0, title="Rewordings by a model")
    caught: float | None = Field(default=None, title="Rewordings caught")
    caught_least: float | None = Field(default=None, title="Caught, lowest run")
    caught_most: float | None = Field(default=None, title="Caught, highest run")


class Log(BaseModel):
    format: Literal[1] = 1
    started_at: datetime.datetime
    version: str
    commit: str | None
    endpoint: str
    solver: Literal["words", "plans"]
    rows: int
    seed: int
    metrics: Metrics
    results: list[Result]

    @property
    def has_failed(self) -> bool:
        return any(result.has_failed for result in self.results)

    @property
    def file_name(self) -> str:
        return f"eval-{self.started_at:%Y%m%dT%H%M%S.%f}Z.json"

    def save(self, path: Path) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, self.model_dump_json(indent=1) + "\n")
        return path


def read_log(path: Path) -> Log:
    try:
        return Log.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is not an eval log in format 1.", "Name a file that `probant eval` wrote.") from None


def latest_log(folder: Path) -> Path | None:
    return max(folder.glob("eval-*.json"), default=None)
