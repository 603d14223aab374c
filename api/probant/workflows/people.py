"""Letting people in."""

import datetime
from collections.abc import Iterable

from probant.model.clearance import clearance_in
from probant.model.errors import InputError
from probant.model.policy.access import Role
from probant.store.database import Store
from probant.store.tokens import Token, create_token


def issue_token(
    store: Store, name: str, role: Role, *, by: str, days: int, only: Iterable[str] = ()
) -> tuple[Token, str]:
    """The token and its secret, which cannot be had again. Each of `only` reads FIELD=VALUE."""
    wanted: dict[str, list[str]] = {}
    for text in only:
        field, _, value = text.partition("=")
        wanted.setdefault(field.strip(), []).append(value)
    if wanted and role != "reader":
        raise InputError(
            f"Only a reader can be limited to some rows: the work of the role {role} is on the whole book.",
            "Choose the role reader, or set no limit.",
        )
    clearance = clearance_in(wanted, store.workspace.policy().all_fields)
    return create_token(store, name, role, by=by, lifetime=datetime.timedelta(days), clearance=clearance)
