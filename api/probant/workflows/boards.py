"""Who may see and change a board, and how its plans follow the book."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from probant.book.release.release import Book, Release
from probant.model.answer import Answer
from probant.model.errors import InputError
from probant.model.plan import Language, Plan
from probant.model.policy.access import Role
from probant.service import Service
from probant.store.boards import Board, Pin, all_boards, change_board

MOST_PINS, LONGEST_NAME = 30, 120
_FAULTS = {
    "unknown": (404, "No board has this address."),
    "no_pin": (404, "That answer is no longer on this board."),
    "unnamed": (400, "A board needs a name."),
    "no_figures": (400, "Only an answer about the book can be pinned."),
    "name_taken": (409, "You have another board of that name."),
    "full": (409, f"A board holds {MOST_PINS} answers at most."),
    "read_only": (403, "An auditor only reads, and keeps no board."),
    "not_yours": (403, "Only its owner changes this board."),
    "in_pack": (403, "This board feeds the pack, so only a steward changes it."),
    "stewards_only": (403, "Only a steward puts a board in the pack, once it is shared."),
}


class BoardError(InputError):
    def __init__(self, fault: str) -> None:
        self.http_status, cause = _FAULTS[fault]
        super().__init__(cause)


@dataclass(frozen=True)
class Boards:
    """The boards as one person finds them. Like an answer, a private one opens to every role but the reader's."""

    service: Service
    person: str
    role: Role

    def listed(self) -> list[Board]:
        found = (one for one in all_boards(self.service.store) if one.owner == self.person or one.is_shared)
        seen = (one for one in map(self._as_seen, found) if one.pins or one.owner == self.person or self.sees_all)
        return sorted(seen, key=lambda board: (board.name.casefold(), board.id))

    def open(self, board_id: str) -> Board:
        return self._as_seen(self._among(all_boards(self.service.store), board_id))

    @property
    def sees_all(self) -> bool:
        return not self.service.clearance.is_limited

    def may_change(self, board: Board) -> bool:
        is_own = board.owner == self.person and self.role != "auditor" and not board.is_in_pack
        return is_own or (board.is_shared and self.is_steward)

    @property
    def is_steward(self) -> bool:
        return self.role in ("steward", "admin") and self.sees_all

    def answer(self, pin: Pin, book: Book, language: Language) -> Answer | None:
        """None where its plan does not fit that book. At the latest date, freshness is counted from today."""
        try:
            plan = plan_at(pin, None if book.date == book.release.dates[-1] else book.date)
            return self.service.preview(plan, language=language, release=book.release.id)
        except (ValueError, InputError):
            return None

    def pin(self, plan: Plan, *, board_id: str | None = None, name: str = "", title: str = "") -> Board:
        """On that board, or else on one's own of that name, which is made if need be."""
        if self.role == "auditor" or plan.intent == "rule":
            raise BoardError("read_only" if self.role == "auditor" else "no_figures")
        self.service.preview(plan)  # It raises on an unknown field.
        pinned = following(plan, self.service.release()).as_json()
        new = Pin(plan=pinned, pinned_by=self.person, title=_tidy(title), titled_by=self.person)

        def add(boards: list[Board]) -> Board:
            found = board_id or next((one.id for one in boards if self._is_namesake(one, name)), None)
            me = self.person
            board = self._to_change(boards, found) if found else Board(name=_named(name), named_by=me, owner=me)
            if all(one.plan != new.plan for one in board.pins):
                board.pins.append(new)
            if len(board.pins) > MOST_PINS:
                raise BoardError("full")
            return board

        return self._save(add)

    def change(
        self, board_id: str, *, name: str | None = None, shared: bool | None = None, in_pack: bool | None = None
    ) -> Board:
        """Every reader may open the pack, so a board that is made private leaves it."""

        def changed(boards: list[Board]) -> Board:
            board = self._to_change(boards, board_id)
            if name is not None:
                if any(one is not board and self._is_namesake(one, name, board.owner) for one in boards):
                    raise BoardError("name_taken")
                board.name, board.named_by = _named(name), self.person
            board.is_shared = board.is_shared if shared is None else shared
            if in_pack and not (self.is_steward and board.is_shared):
                raise BoardError("stewards_only")
            board.is_in_pack = board.is_shared and (board.is_in_pack if in_pack is None else in_pack)
            return board

        return self._save(changed)

    def delete(self, board_id: str) -> Board:
        return self._edit(board_id, lambda board: setattr(board, "is_deleted", True))

    def unpin(self, board_id: str, pin_id: str) -> Board:
        return self._edit(board_id, lambda board: board.pins.remove(pin_of(board, pin_id)))

    def change_pin(self, board_id: str, pin_id: str, *, title: str | None = None, move: int = 0) -> Board:
        def edit(board: Board) -> None:
            at = board.pins.index(pin := pin_of(board, pin_id))
            if title is not None:
                pin.title, pin.titled_by = _tidy(title), self.person
            board.pins.insert(max(0, at + move), board.pins.pop(at))

        return self._edit(board_id, edit)

    def _edit(self, board_id: str, edit: Callable[[Board], None]) -> Board:
        def changed(boards: list[Board]) -> Board:
            edit(board := self._to_change(boards, board_id))
            return board

        return self._save(changed)

    def _save(self, change: Callable[[list[Board]], Board]) -> Board:
        return self._as_seen(change_board(self.service.store, self.person, change))

    def _as_seen(self, board: Board) -> Board:
        """To somebody limited to some rows, another's words or plans could name a client outside them."""
        if self.sees_all:
            return board
        release, me = self.service.release(), self.person
        pins = [
            one if one.titled_by == me else one.model_copy(update={"title": ""})
            for one in board.pins
            if one.pinned_by == me or release.may_name(Plan.model_validate(one.plan))
        ]
        return board.model_copy(update={"pins": pins, "name": board.name if board.named_by == me else ""})

    def _among(self, boards: list[Board], board_id: str) -> Board:
        opens_all = self.role != "reader" and self.sees_all
        for one in boards:
            if one.id == board_id and (one.owner == self.person or one.is_shared or opens_all):
                return one
        raise BoardError("unknown")

    def _to_change(self, boards: list[Board], board_id: str) -> Board:
        board = self._among(boards, board_id)
        if not self.may_change(board):
            raise BoardError("in_pack" if board.is_in_pack else "not_yours")
        return board

    def _is_namesake(self, board: Board, name: str, owner: str | None = None) -> bool:
        return board.owner == (owner or self.person) and board.name.casefold() == _tidy(name).casefold()


def pin_of(board: Board, pin_id: str) -> Pin:
    for one in board.pins:
        if one.id == pin_id:
            return one
    raise BoardError("no_pin")


def following(plan: Plan, release: Release) -> Plan:
    """A plan on the latest date moves on with the book. One on an earlier date stays there."""
    latest = release.dates[-1]
    if plan.date not in (None, latest):
        return plan
    before = str(release.date_before(latest))

    def undated(part: dict[str, Any]) -> dict[str, Any]:
        if not ("intent" in part or "measures" in part) or part.get("date", str(latest)) != str(latest):
            return part
        is_series = "date" in part.get("by", ()) or part.get("intent") == "limits"
        dropped = ("date", *["since"] * (part.get("since") == before and not is_series))
        return {key: one for key, one in part.items() if key not in dropped}

    return Plan.model_validate(json.loads(json.dumps(plan.as_json()), object_hook=undated))


def plan_at(pin: Pin, day: date | None) -> Plan:
    """For a board or a pack of that date. Raises ValueError if the plan looks back to that date or a later one."""
    is_dated = day and pin.plan["intent"] != "corrections"
    return Plan.model_validate(({"date": day} if is_dated else {}) | pin.plan)


def _tidy(text: str) -> str:
    return " ".join(text.split())[:LONGEST_NAME]


def _named(name: str) -> str:
    if not _tidy(name):
        raise BoardError("unnamed")
    return _tidy(name)
