"""Tokens, and the browser sessions opened with them. Only the hash of a secret is kept."""

import datetime
import hashlib
import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from sqlalchemy import Column, Connection, Table, Text, delete, insert, select, update

from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.model.errors import InputError, NotFoundError
from probant.model.policy.access import Role
from probant.store import audit
from probant.store.database import Store
from probant.store.tables import metadata

# A server may rely on what it read for this long. A change returns only once it has passed, so that it holds in
# every worker of every server by then, and a busy server seldom queries.
LEASE_S = 0.1
_LONGEST_NAME = 100
_SESSIONS_PER_TOKEN = 20

# No row is ever deleted: that there is one is what keeps the server closed.
tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("name", "role", "created_at", "created_by")),
    *(Column(name, Text) for name in ("expires_at", "revoked_at")),
    Column("digest", Text, nullable=False),
    Column("clearance", Text),
)
sessions = Table(
    "browser_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("token_id", "expires_at")),
)
signing_key = Table("signing_key", metadata, Column("key", Text, nullable=False))


class Token(NamedTuple):
    id: str
    name: str
    role: Role
    created_at: str  # Times are ISO, in UTC, so that they compare as text.
    created_by: str
    expires_at: str | None
    revoked_at: str | None
    digest: str
    clearance: Clearance

    @property
    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= moment() else "active"

    def described(self) -> dict[str, Any]:
        shown = {field: value for field, value in self._asdict().items() if field not in ("digest", "clearance")}
        return shown | {"state": self.state, "only": self.clearance.as_json()}


class Keys(NamedTuple):
    """All that a server needs to know its callers. Tokens and sessions are keyed by their digest."""

    tokens: dict[str, Token]
    sessions: dict[str, tuple[Token, str]]  # Each with its end.
    signing_key: str


def moment(ahead: datetime.timedelta = datetime.timedelta()) -> str:
    return (datetime.datetime.now(datetime.UTC) + ahead).isoformat(timespec="seconds")


def digest_of(secret: str) -> str:
    """A secret holds 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode("utf-8", "replace")).hexdigest()


def create_token(
    store: Store,
    name: str,
    role: Role,
    *,
    by: str,
    lifetime: datetime.timedelta | None,
    clearance: Clearance = WHOLE_BOOK,
) -> tuple[Token, str]:
    """The token and its secret, which cannot be had again."""
    name, secret = " ".join(name.split()), f"probant_{secrets.token_hex(32)}"
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A token's name has 1 to {_LONGEST_NAME} printable characters.", "Name its holder.")
    expires_at = None if lifetime is None else moment(lifetime)
    token = Token(secrets.token_hex(4), name, role, moment(), by, expires_at, None, digest_of(secret), clearance)
    terms = {"name": name, "role": role, "expires_at": expires_at, "only": clearance.as_json()}
    with _changing(store) as connection:
        connection.execute(insert(tokens), token._asdict() | {"clearance": json.dumps(clearance.as_json())})
        audit.append(connection, "token_created", by, terms, token.id)
    return token, secret


def revoke_tokens(store: Store, name_or_id: str, *, by: str) -> list[Token]:
    """Revoke the token with this id, or every token with this name. Returns those that were not revoked yet."""
    known = all_tokens(store)
    named = [one for one in known if one.id == name_or_id] or [one for one in known if one.name == name_or_id]
    if not named:
        raise NotFoundError(f"No token has the name or id {name_or_id[:80]!r}.", "`probant token list` shows them.")
    revoked = [one._replace(revoked_at=moment()) for one in named if not one.revoked_at]
    with _changing(store) as connection:
        for token in revoked:
            connection.execute(update(tokens).where(tokens.c.id == token.id), {"revoked_at": token.revoked_at})
            audit.append(connection, "token_revoked", by, {"name": token.name}, token.id)
    return revoked


def all_tokens(store: Store) -> list[Token]:
    """Oldest first, whatever their state."""
    return sorted(read_keys(store).tokens.values(), key=lambda one: one.created_at) if store.exists else []


def open_session(store: Store, token: Token, lifetime: datetime.timedelta) -> str:
    """The secret for a browser's cookie, which is not the token and is no use as one."""
    secret = secrets.token_hex(32)
    newest = select(sessions.c.digest).where(sessions.c.token_id == token.id).order_by(sessions.c.expires_at.desc())
    surplus = sessions.c.digest.in_(newest.offset(_SESSIONS_PER_TOKEN - 1))
    with _changing(store) as connection:
        connection.execute(delete(sessions).where(surplus | (sessions.c.expires_at <= moment())))
        connection.execute(insert(sessions).values((digest_of(secret), token.id, moment(lifetime))))
        audit.append(connection, "signed_in", token.name, {"role": token.role}, token.id)
    return secret


def close_session(store: Store, secret: str) -> None:
    with _changing(store) as connection:
        connection.execute(delete(sessions).where(sessions.c.digest == digest_of(secret)))


_TOKENS, _SESSIONS, _KEY = select(tokens), select(sessions), select(signing_key)


def read_keys(store: Store) -> Keys:
    with store.read() as connection:
        by_id = {
            row.id: Token._make((*row[:-1], Clearance.of(json.loads(row.clearance or "{}"))))
            for row in connection.execute(_TOKENS)
        }
        return Keys(
            {token.digest: token for token in by_id.values()},
            {row.digest: (by_id[row.token_id], row.expires_at) for row in connection.execute(_SESSIONS)},
            connection.execute(_KEY).scalar_one(),
        )


@contextmanager
def _changing(store: Store) -> Iterator[Connection]:
    with store.write() as connection:
        yield connection
    time.sleep(LEASE_S)
