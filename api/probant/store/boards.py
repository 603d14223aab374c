"""Boards: named lists of plans. Each change is an audit entry that holds the whole board. There is no other copy."""

import secrets
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, func, select

from probant.store import audit
from probant.store.database import Store
from probant.store.tables import entries as log

KIND = "board"


class Pin(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    plan: dict[str, Any]
    pinned_by: str
    title: str = ""  # The default is the plan's reading.
    titled_by: str


class Board(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(10))
    name: str
    named_by: str
    owner: str
    pins: list[Pin] = []
    is_shared: bool = False
    is_in_pack: bool = False
    is_deleted: bool = False


def all_boards(store: Store) -> list[Board]:
    """As they stand, by name."""
    if not store.exists:
        return []
    with store.read() as connection:
        return sorted(_standing(connection), key=lambda board: (board.name.casefold(), board.id))


def change_board(store: Store, user: str, change: Callable[[list[Board]], Board]) -> Board:
    """`change` picks or makes one from those that stand. Nobody else writes meanwhile, so no change is lost."""
    with store.write() as connection:
        board = change(_standing(connection))
        audit.append(connection, KIND, user, board.model_dump(mode="json"), ref=board.id)
    return board


def _standing(connection: Connection) -> list[Board]:
    latest = select(func.max(log.c.seq)).where(log.c.kind == KIND).group_by(log.c.ref)
    entries = map(audit.Entry._make, connection.execute(select(log).where(log.c.seq.in_(latest))))
    return [board for board in (Board.model_validate(one.content()) for one in entries) if not board.is_deleted]
