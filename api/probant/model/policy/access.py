"""Who may do what. These keys are read when a command or a server starts, and no release freezes them."""

from typing import Annotated, Literal, Self

from pydantic import Field, IPvAnyNetwork, StringConstraints, model_validator

from probant.model.clearance import Clearance
from probant.model.policy.section import Section

Role = Literal["reader", "auditor", "steward", "admin"]
ROLES: tuple[Role, ...] = ("reader", "auditor", "steward", "admin")  # Each reaches the routes of those before it.


class Proxy(Section):
    """A reverse proxy that signs people in, and names them in a header."""

    addresses: Annotated[list[IPvAnyNetwork], Field(min_length=1)]
    user_header: Annotated[str, StringConstraints(pattern="^[A-Za-z0-9-]+$")] = "X-Forwarded-User"
    auditors: list[str] = []
    stewards: list[str] = []
    admins: list[str] = []
    # By user, the rows that a reader sees: field to values. "*" stands for every reader who is not listed.
    only: dict[str, dict[str, list[str]]] = {}

    @model_validator(mode="after")
    def _limits_only_readers(self) -> Self:
        if len({user.lower() for user in self.only}) < len(self.only):
            raise ValueError("`only` lists a user twice")
        for user in self.only:
            if (role := self.role_of(user)) != "reader":
                raise ValueError(f"only a reader can be limited to some rows, and {user} has the role {role}")
        return self

    def clearance_of(self, user: str) -> Clearance:
        listed = {name.lower(): only for name, only in self.only.items()}
        return Clearance.of(listed.get(user.lower(), listed.get("*")) if self.role_of(user) == "reader" else None)

    def role_of(self, user: str) -> Role:
        listed: dict[Role, list[str]] = {"admin": self.admins, "steward": self.stewards, "auditor": self.auditors}
        return next((role for role, names in listed.items() if user.lower() in map(str.lower, names)), "reader")


class Access(Section):
    requests_per_minute: Annotated[int, Field(ge=1)] | None = None  # For each caller, in each worker apart.
    session_hours: Annotated[int, Field(ge=1, le=24 * 90)] = 12
    second_approver: bool = False
    proxy: Proxy | None = None
