"""The answer object, which every door returns and the audit log stores."""

import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PlainSerializer

from probant.model.clearance import Clearance
from probant.model.passage import Passage
from probant.model.plan import Language, RefusalCode

Status = Literal["within", "breach", "undetermined"]
ExcessState = Literal["approved", "awaiting", "outgrown", "expired"]
UNFIT = ("stale_data", "low_confidence")
WordingOutcome = Literal["model", "template", "rejected", "unavailable"]
# A string in JSON, so that no client turns money into a float.
Number = Annotated[Decimal, PlainSerializer(lambda number: f"{number:f}", return_type=str, when_used="json")]


class ExcessMark(BaseModel):
    """An excess on the record. The verdict stays what it is."""

    id: int
    state: ExcessState = Field(description="Only `approved` holds. `awaiting` lacks its second approver.")
    amount: Number = Field(description="How far beyond the limit the line may stand.")
    until: datetime.date
    owner: str
    reason: str


class Figure(BaseModel):
    """One computed number. Fields that do not apply to it are left out."""

    name: str
    subject: str | None = Field(description="A counterparty, a group or a code. Null for the book, or for blanks.")
    measure: int | None = Field(default=None, description="In an analysis: its place in `measures`.")
    keys: dict[str, str | None] | None = Field(default=None, description="Its line, by field. Null is a blank.")
    value: Number
    unit: str
    low: Number | None = Field(default=None, description="The least that it can be. Null if nothing bounds it.")
    high: Number | None = Field(default=None, description="The most that it can be. Null if nothing bounds it.")
    actual: Number | None = Field(default=None, description="In a what-if: the value with nothing assumed.")
    covered: Number | None = Field(default=None, description="The share of exposure that has the field, from 0 to 1.")
    status: Status | None = Field(default=None, description="Of the subject's whole exposure. Null with no limit.")
    limit: Number | None = None
    rule: str | None = Field(default=None, description="A limit's name, or counterparty, group or large_exposure.")
    label: str | None = Field(default=None, description="The line of a limit, as people say it.")
    bound: Literal["max", "min"] | None = Field(default=None, description="Which way a rule's limit runs.")
    utilisation: Number | None = Field(default=None, description="Value over limit; for a `min`, limit over value.")
    early_warning: bool | None = Field(default=None, description="Within, yet near the limit.")
    excess: ExcessMark | None = None
    fault: str | None = Field(
        default=None, description="Why a limit cannot be measured. Its `value` then means nothing."
    )
    binds: bool | None = Field(default=None, description="Of the limits that a deal meets, this one stops it first.")
    fits: Number | None = Field(
        default=None, description="The largest deal that surely fits it, in the deal's currency."
    )
    may_fit: Number | None = Field(default=None, description="The largest that may. Each is left out if any deal fits.")
    counted: Number | None = Field(
        default=None, description="What counts against the limit, where undrawn amounts or netting sets add to it."
    )
    settled_by: list[str] | None = Field(
        default=None,
        description="What an undetermined status awaits: a key under [limits], `bank_country`, `ledger_break`, or "
        "`stale_data` or `low_confidence` where a question on its subject alone is refused so.",
    )
    share: Number | None = Field(default=None, description="Its share of the whole book, from 0 to 1.")
    net: Number | None = None
    net_low: Number | None = None
    net_high: Number | None = None
    steps: dict[str, Number] | None = Field(default=None, description="What leads to the value, or from gross to net.")
    key: str | None = Field(default=None, description="Tells namesakes apart. It works as a subject in a plan.")
    row: str | None = Field(default=None, description="The row's id, where the figure is one row.")
    evidence: str | None = None

    @property
    def is_unfit(self) -> bool:
        """Whether its range is within the limit, on data too old or too poor to say so."""
        return any(cause in UNFIT for cause in self.settled_by or ())


class Headings(BaseModel):
    """An analysis in words, to show it as a table."""

    keys: list[str] = Field(description="The name of each field of `by`.")
    measures: list[str]
    lines: list[list[str]] = Field(description="The keys of each line.")
    definitions: list[str] = Field(description="What the segments and metrics that it uses mean.")


class Notice(BaseModel):
    code: str
    text: str


class Quality(BaseModel):
    score: float | None = Field(description="The mean score of the kept rows in scope.")
    confidence: float | None = Field(description="That score, times kept / (kept + rejected).")
    age_days: int | None = Field(description="The age of the newest kept row in scope.")
    fresh: bool


class Choice(BaseModel):
    reading: str
    plan: dict[str, Any]


class Refusal(BaseModel):
    code: RefusalCode
    reason: str
    suggestions: list[str]
    choices: list[Choice] = Field(default=[], max_length=3, description="What the question may mean, ready to run.")


class SourceDate(BaseModel):
    source: str
    date: datetime.date
    files: list[str]


class Step(BaseModel):
    step: str
    ms: float
    errors: list[str] = Field(default=[], description="Each provider that failed or was passed over, and why.")


class Shaping(BaseModel):
    """What shaped a reply's wording."""

    outcome: WordingOutcome = Field(description="Any but `model` means that the text comes from a template.")
    provider: str | None
    instructions: list[str]
    episodes: list[str]
    caught: list[list[str]] = Field(description="The faults of each wording that was turned down.")


class Answer(BaseModel):
    """An answer or a refusal."""

    id: str
    decision: Literal["answered", "refused"]
    language: Language
    release: str | None
    only: dict[str, list[str]] = Field(default={}, description="The rows to which its asker was limited, if any.")
    asked_at: datetime.datetime
    today: datetime.date = Field(description="The day from which freshness was measured.")
    question: str | None = Field(description="Null where a plan was given.")
    follows: str | None = Field(default=None, description="For a follow-up: the id of the answer before it.")
    reading: str = Field(description="What was understood, in plain words.")
    statement: str = Field(description="The facts, from a template.")
    text: str = Field(description="The statement, or a checked rewording of it.")
    plan: dict[str, Any] | None
    date: datetime.date | None = Field(description="The reporting date of the book that was read.")
    figures: list[Figure]
    headings: Headings | None = None
    verdict: Status | None = Field(default=None, description="The worst status among the figures, if any has one.")
    passages: list[Passage] = Field(default=[], description="For `rule`: quotations from the loaded documents.")
    truncated: bool
    warnings: list[Notice]
    quality: Quality | None
    sources: list[SourceDate]
    refusal: Refusal | None
    trace: list[Step]
    shaping: Shaping | None = Field(default=None, description="Where a model was asked to reword the statement.")
    cost: Number | None = Field(default=None, description="Of calls to models, in US dollars. Null if unknown.")

    @property
    def is_from_documents(self) -> bool:
        return self.plan is not None and self.plan["intent"] == "rule"

    @property
    def clearance(self) -> Clearance:
        return Clearance.of(self.only)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)
