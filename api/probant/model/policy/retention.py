"""Which releases `probant prune` keeps."""

from typing import Annotated

from pydantic import Field

from probant.model.policy.section import Section


class Retention(Section):
    keep_releases: Annotated[int, Field(ge=1)] = 10  # The newest.
    keep_days: Annotated[int, Field(ge=0, le=100_000)] = 90  # And any built or answered from in this time.
