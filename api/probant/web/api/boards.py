"""Boards of pinned plans."""

import datetime
from typing import Self

from flask import Response
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field, StrictBool, model_validator

from probant.model.answer import Answer
from probant.model.plan import Language, Plan
from probant.store.boards import Board, Pin
from probant.web.api.answers import Id, InRelease
from probant.web.roles import needs
from probant.web.views import Strict, boards, example, reply, service
from probant.workflows.boards import LONGEST_NAME

blueprint = APIBlueprint("board_routes", __name__, url_prefix="/api/boards", abp_tags=[Tag(name="Boards")])


class BoardPath(BaseModel):
    board_id: str


class PinPath(BoardPath):
    pin_id: str


class PinRequest(Strict):
    model_config = example(name="Monday", plan={"intent": "top_counterparties", "n": 5})

    plan: Plan = Field(description="One on the latest date moves on with the book.")
    board: Id | None = Field(default=None, description="A board's id.")
    name: str = Field(default="", max_length=LONGEST_NAME, description="Or your board's name. It is made if need be.")
    title: str = Field(default="", max_length=LONGEST_NAME, description="The default is the plan's reading.")

    @model_validator(mode="after")
    def _names_one_board(self) -> Self:
        if bool(self.board) == bool(self.name):
            raise ValueError("give either `board` or `name`")
        return self


class BoardChange(Strict):
    model_config = example(shared=True)

    name: str | None = Field(default=None, max_length=LONGEST_NAME)
    shared: StrictBool | None = Field(default=None, description="Whether everybody finds it, each on their own rows.")
    in_pack: StrictBool | None = Field(default=None, description="For a steward, once it is shared.")


class PinChange(Strict):
    model_config = example(title="Largest names")

    title: str | None = Field(default=None, max_length=LONGEST_NAME)
    move: int = Field(
        default=0, strict=True, ge=-1000, le=1000, description="Places down the board, or up if negative."
    )


class BoardView(InRelease):
    date: datetime.date | None = Field(default=None, description="The default is the latest.")
    language: Language = "en"


class BoardHead(BaseModel):
    id: str
    name: str = Field(description="Blank for somebody limited to some rows, if another wrote it.")
    owner: str
    is_shared: bool
    is_in_pack: bool


class BoardList(BaseModel):
    boards: list[BoardHead]


class AnsweredPin(Pin):
    answer: Answer | None = Field(description="Not recorded, so it has no evidence. Null if the plan no longer fits.")


class AnsweredBoard(BoardHead):
    pins: list[AnsweredPin]


@blueprint.get("", operation_id="list_boards", responses={200: BoardList})
@needs("reader", own_rows=True)
def listing() -> Response:
    """List your boards, and those that are shared."""
    return reply(BoardList(boards=list(map(_head, boards().listed()))))


@blueprint.post("", operation_id="pin", responses={200: BoardHead})
@needs("reader", own_rows=True)
def pin(body: PinRequest) -> Response:
    """Pin a plan on a board."""
    return reply(_head(boards().pin(body.plan, board_id=body.board, name=body.name, title=body.title)))


@blueprint.get("/<board_id>", operation_id="get_board", responses={200: AnsweredBoard})
@needs("reader", own_rows=True)
def board(path: BoardPath, query: BoardView) -> Response:
    """Work out each pin of a board. Nothing enters the audit log."""
    mine = boards()
    found, book = mine.open(path.board_id), service().release(query.release).book(query.date)
    answers = ((one, mine.answer(one, book, query.language)) for one in found.pins)
    pins = [one.model_dump() | {"answer": answer and answer.as_json()} for one, answer in answers]
    return reply(_head(found).model_dump() | {"pins": pins})


@blueprint.post("/<board_id>", operation_id="change_board", responses={200: BoardHead})
@needs("reader", own_rows=True)
def change(path: BoardPath, body: BoardChange) -> Response:
    """Rename a board, share it, or put it in the committee pack."""
    return reply(_head(boards().change(path.board_id, **body.model_dump())))


@blueprint.post("/<board_id>/deletion", operation_id="delete_board", responses={200: BoardHead})
@needs("reader", own_rows=True)
def delete(path: BoardPath) -> Response:
    """Delete a board. The audit log keeps what it held."""
    return reply(_head(boards().delete(path.board_id)))


@blueprint.post("/<board_id>/pins/<pin_id>", operation_id="change_pin", responses={200: BoardHead})
@needs("reader", own_rows=True)
def change_pin(path: PinPath, body: PinChange) -> Response:
    """Give a pin a title, or move it."""
    return reply(_head(boards().change_pin(path.board_id, path.pin_id, **body.model_dump())))


@blueprint.post("/<board_id>/pins/<pin_id>/deletion", operation_id="unpin", responses={200: BoardHead})
@needs("reader", own_rows=True)
def unpin(path: PinPath) -> Response:
    """Take a pin off its board."""
    return reply(_head(boards().unpin(path.board_id, path.pin_id)))


def _head(found: Board) -> BoardHead:
    return BoardHead.model_validate(found, from_attributes=True)
