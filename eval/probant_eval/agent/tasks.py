"""Tasks, as TOML files hold them. `${name}` stands for a true value, or for one kept from a reference call."""

import datetime
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import jmespath
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from probant.model.errors import InputError
from probant.model.plan import Plan

TASKS = Path(__file__).with_name("data")
PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
_FORMAT_HELP = "docs/evaluation.md describes a file of tasks."


def _compiled(expression: str) -> str:
    jmespath.compile(expression)  # Its errors are ValueErrors.
    return expression


Expression = Annotated[str, AfterValidator(_compiled)]
Text = Annotated[str, Field(pattern=r"\w")]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Fact(Table):
    """Where the generator's truth holds a value: in a plan's figure, a counterparty's entry, or one of its rows."""

    plan: Plan | None = None
    figure: str | None = None
    subject: str | None = None
    rank: int = Field(default=1, ge=1)
    counterparty: str | None = None
    row: Literal["kept", "rejected"] | None = None
    field: str = "value"

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.plan) == bool(self.counterparty) or bool(self.plan) != bool(self.figure):
            raise ValueError("it needs a plan and a figure, or else a counterparty")
        return self


class Expect(Table):
    numbers: list[Text] = []  # The first figures of the answer, in order.
    texts: list[Text | list[Text]] = []  # Each must occur. A list gives alternatives.
    nothing: bool = False  # The answer must say that there is nothing.
    allow: list[Text] = []  # Other figures that are true. Any figure beyond these fails.
    forbid: list[Text] = []

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if self.nothing == bool(self.numbers or self.texts):
            raise ValueError("it needs numbers or texts, or else nothing = true")
        return self


class Step(Table):
    """A reference call. Its expressions are JMESPath over the result."""

    tool: str
    arguments: dict[str, Any] = {}
    fails: bool = False  # Whether it must give a tool error.
    check: Expression | None = None
    keep: dict[str, Expression] = {}


class Task(Table):
    name: str = ""  # Its file's and its table's.
    dimension: Text
    prompt: Text
    tools: list[str] = Field(min_length=1)  # The agent must call one of them.
    truth: dict[str, Fact] = {}
    expect: Expect
    wrong: list[str] = []  # Tempting answers, which the verifier must turn down.
    calls: list[Step] = Field(min_length=1)
    answer: Text  # What the reference calls lead to.

    @model_validator(mode="after")
    def _is_proved_by_its_calls(self) -> Self:
        kept = {name for step in self.calls for name in step.keep}
        if shared := kept & set(self.truth):
            raise ValueError(f"{min(shared)} is both a true value and a kept one")
        if unknown := set(PLACEHOLDER.findall(self.answer)) - kept:
            raise ValueError(f"answer uses {min(unknown)}, which no call keeps")
        if not PLACEHOLDER.search(self.answer) and not self.calls[-1].check:
            raise ValueError("answer must use a kept value, or the last call must have a check")
        stated = self.model_dump_json(include={"prompt", "expect", "wrong"})
        if unknown := set(PLACEHOLDER.findall(stated)) - set(self.truth):
            raise ValueError(f"truth has no {min(unknown)}")
        return self


class Document(Table):
    """A file that the harness's own server indexes. Its path starts at the task file's folder."""

    file: Path
    name: str | None = None
    date: datetime.date | None = None


class _File(Table):
    format: Literal[1]
    documents: list[Document] = []
    tasks: dict[str, Task]


class Suite(NamedTuple):
    tasks: list[Task]
    documents: list[Document]


def read_suite(path: Path = TASKS) -> Suite:
    """The tasks of one TOML file, or of all in a folder."""
    suite = Suite([], [])
    for file in sorted(path.glob("*.toml")) if path.is_dir() else [path]:
        content = _read_file(file)
        suite.tasks.extend(one.model_copy(update={"name": f"{file.stem}/{key}"}) for key, one in content.tasks.items())
        for document in content.documents:
            document.file = file.parent / document.file
            if document not in suite.documents:
                suite.documents.append(document)
    if not suite.tasks:
        raise InputError(f"{path} holds no task.", _FORMAT_HELP)
    return suite


def filled(content: Any, values: Mapping[str, Any]) -> Any:
    """With the placeholders that `values` knows replaced. One that stands alone keeps its value's type."""
    if isinstance(content, dict):
        return {key: filled(item, values) for key, item in content.items()}
    if isinstance(content, list):
        return [filled(item, values) for item in content]
    if not isinstance(content, str):
        return content.isoformat() if isinstance(content, datetime.date) else content
    if alone := PLACEHOLDER.fullmatch(content):
        return values.get(alone[1], content)
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), content)


def _read_file(file: Path) -> _File:
    try:
        return _File.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} is not valid TOML in UTF-8: {error}.", _FORMAT_HELP) from None
    except ValidationError as error:
        fault = error.errors()[0]
        place, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{file}, {place}: {cause}.", _FORMAT_HELP) from None
