"""The `[embeddings]` and `[documents]` tables, which are read when a command starts."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from probant.model.policy.llm import Provider
from probant.model.policy.section import Section

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
NO_MODEL = "none"


class Embeddings(Section):
    # A model's name on the hub, a folder, or "none".
    model: Annotated[str, StringConstraints(min_length=1)] | None = None
    provider: Provider | None = None  # In place of `model`, with the keys of `llm.providers`.

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.model and self.provider:
            raise ValueError("give a local model or a provider, not both")
        return self


class Documents(Section):
    max_file_mb: Annotated[int, Field(ge=1, le=2000)] = 50  # Over HTTP, 50 is also the most.
    # The bank's own words, each with the words that its documents use for it.
    glossary: dict[str, list[str]] = {}
