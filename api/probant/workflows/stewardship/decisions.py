"""What a steward asks for, before it is checked against the book."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from probant.model.errors import InputError

Action = Literal[
    "set",
    "add",
    "blank",
    "exclude",
    "confirm",
    "deny",
    "total",
    "company",
    "repeats",
    "prevails",
    "distinct",
    "legs",
    "versions",
    "map",
]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]

# The fields that an action needs, and those that it also takes.
_FIELDS: dict[str, tuple[set[str], set[str]]] = {
    "set": ({"row", "field", "value"}, {"date", "source"}),
    "add": ({"cells"}, {"date", "source"}),
    "blank": ({"row", "field"}, {"date", "source"}),
    "exclude": ({"row"}, {"date", "source"}),
    "confirm": ({"name"}, {"counterparty"}),
    "deny": ({"name"}, {"counterparty"}),
    "total": ({"label"}, {"source"}),
    "company": ({"label"}, {"source"}),
    "repeats": ({"source", "other_source"}, {"deal"}),
    "prevails": ({"source", "other_source"}, {"deal"}),
    "distinct": ({"source"}, {"other_source", "deal"}),
    "legs": ({"source"}, {"deal"}),
    "versions": ({"source"}, {"deal"}),
    "map": ({"field", "text", "value"}, set()),
}


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    action: Action
    reason: Words
    row: Words | None = Field(default=None, description="A row's id, or FILE:LINE. For `set`, `blank` and `exclude`.")
    field: Words | None = Field(default=None, description="For `set` and `blank`.")
    value: Words | None = Field(
        default=None, description="For `set`. An amount is in units, whatever the file's scale."
    )
    name: Words | None = Field(default=None, description="The name in doubt, or its key. For `confirm` and `deny`.")
    counterparty: Words | None = Field(
        default=None, description="Who it is, or is not. `deny` defaults to all candidates."
    )
    date: datetime.date | None = Field(default=None, description="The book that holds `row`. Default: the latest.")
    source: Words | None = Field(default=None, description="That of `row`, or the one whose deals are ruled on.")
    other_source: Words | None = Field(
        default=None, description="The one that `source` `repeats`, `prevails` over, or is `distinct` from."
    )
    deal: Words | None = Field(default=None, description="An exposure_id. With none, a ruling is on all the deals.")
    label: Words | None = Field(default=None, description="The name on lines in doubt. For `total` and `company`.")
    text: Words | None = Field(default=None, description="For `map`: what files write in `field` for `value`.")
    cells: dict[Words, Words] | None = Field(
        default=None, min_length=1, max_length=100, description="For `add`: the fields of a deal that a file left out."
    )

    seen: int | None = Field(
        default=None, ge=0, description="The queue's `seen`. A later correction of the same thing stops this one."
    )

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        needed, optional = _FIELDS[self.action]
        given = set(self.model_dump(exclude_none=True)) - {"action", "reason", "seen"}
        if missing := needed - given:
            raise ValueError(f"{self.action} needs {' and '.join(sorted(missing))}")
        if extra := given - needed - optional:
            raise ValueError(f"{self.action} takes no {' or '.join(sorted(extra))}")
        return self

    @classmethod
    def of(cls, cells: dict[str, str] | None = None, /, **fields: str | None) -> Self:
        """From a command or a sheet, where a blank is the same as nothing."""
        try:
            given = {name: text for name, text in fields.items() if text and text.strip()}
            return cls.model_validate({"cells": cells, **given})
        except ValidationError as error:
            fault = error.errors()[0]
            field, detail = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
            cause = f"The {field} is missing" if fault["type"] == "missing" else f"{field}: {detail}".lstrip(": ")
            raise InputError(f"{cause}.") from None


def fields_of(action: str) -> set[str]:
    """All that an action takes. An unknown one takes none."""
    return set().union(*_FIELDS.get(action, ()))
