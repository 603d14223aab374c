"""A file of cases, one JSON object to a line."""

import datetime
import json
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError, field_validator, model_validator

from probant.model.answer import Number
from probant.model.decoding import UndecodableError, decode
from probant.model.errors import InputError
from probant.model.plan import Language, Plan
from probant.service import MAX_QUESTION_LENGTH

Question = Annotated[str, Field(pattern=r"\S", max_length=MAX_QUESTION_LENGTH)]
_FORM = 'A line is like {"q": "Total exposure", "value": "600.10"}. docs/evaluation.md has the rest.'


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: Question
    after: list[Question] = []  # The questions that it follows up, oldest first.
    language: Language | None = None
    date: datetime.date | None = None  # The book is cut after it, so that the case outlives the next delivery.
    today: datetime.date | None = None
    plan: Plan | None = None
    value: Number | None = None  # Of the first figure.
    tolerance: Number = Field(default=Decimal(0), ge=0)
    refuse: StrictBool = False

    @field_validator("after", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    @field_validator("plan", mode="before")
    @classmethod
    def _an_analysis_by_default(cls, given: Any) -> Any:
        return {"intent": "analysis"} | given if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _expects_one_thing(self) -> Self:
        if self.refuse == (self.plan is not None or self.value is not None):
            raise ValueError('a case has a plan, a value or both, or else "refuse": true')
        if self.tolerance and self.value is None:
            raise ValueError("a tolerance goes with a value")
        return self

    @property
    def conversation(self) -> tuple[str, ...]:
        return (*self.after, self.q)

    def as_line(self) -> str:
        fields = self.model_dump(mode="json", exclude_defaults=True, exclude={"plan"})
        return json.dumps(fields | ({"plan": self.plan.as_json()} if self.plan else {}), ensure_ascii=False)


def is_own(path: Path) -> bool:
    """As against the TOML of reference questions, which cannot start with a brace."""
    return path.is_file() and (path.suffix.lower() == ".jsonl" or text_of(path).lstrip().startswith("{"))


def text_of(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except UndecodableError as error:
        raise InputError(f"{path}, {error.cause}", error.next_step) from None


def read_cases(path: Path) -> dict[int, Case]:
    """By line."""
    cases = {}
    for number, line in enumerate(text_of(path).split("\n"), 1):
        try:
            if line.strip():
                cases[number] = Case.model_validate(json.loads(line, parse_float=Decimal))
        except ValidationError as error:
            fault = error.errors()[0]
            place = ", ".join([f"line {number}", *map(str, fault["loc"][:3])])
            raise InputError(f"{path}, {place}: {fault['msg'].removeprefix('Value error, ')}.", _FORM) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number} is not JSON: {getattr(error, 'msg', error)}.", _FORM) from None
    return cases
