"""The `[fields.NAME]` tables: fields of the bank's own, and what it adds to the built-in ones."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from probant.model.policy.section import Section

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Declaration(Section):
    # `money`, `fraction`, `number`, `date` or `category`.
    type: Literal["money", "fraction", "number", "date", "category"] | None = None
    column: Text | None = None  # Its header. Unset, the field's name.
    words: list[Text] = []
    values: dict[Text, list[Text]] = {}  # Each value, with its other spellings in files and in questions.
    order: Annotated[list[Text], Field(min_length=2)] | None = None  # Least first.
