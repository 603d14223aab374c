"""What every table of the policy has in common. The comment on a key is its entry in docs/reference.md."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
