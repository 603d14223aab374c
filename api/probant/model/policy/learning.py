"""The `[learning]` table: how ratings change the way that replies are written."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from probant.model.policy.section import Section

Score = Annotated[float, Field(ge=1, le=5)]


class Learning(Section):
    rate: Annotated[float, Field(ge=0, le=10)] = 0.3  # 0 stops the weights.
    baseline: Literal["running_mean", "fixed"] = "running_mean"  # Of the category's last 20 ratings. `fixed` is 3.
    min_weight: Annotated[float, Field(gt=0, le=1)] = 0.05
    max_weight: Annotated[float, Field(ge=1, le=1000)] = 5
    person_weight: Annotated[float, Field(ge=1, le=100)] = 3  # Of a person's rating, against the critic's.
    instructions: Annotated[int, Field(ge=1, le=10)] = 3  # How many go in a prompt.
    episodes: Annotated[int, Field(ge=0, le=10)] = 2  # How many well-rated wordings go in a prompt.
    similarity: Annotated[float, Field(ge=0, le=1)] = 0.7  # The least cosine for an episode.
    good_score: Score = 4  # From it, a reply is an episode.
    low_score: Score = 3  # Under it, a new instruction is tried.
    critic: Literal["model", "rules"] = "model"  # `rules` saves a call for each reply.

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min_weight >= self.max_weight:
            raise ValueError("min_weight is not below max_weight")
        return self
