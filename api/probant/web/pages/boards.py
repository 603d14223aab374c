"""Boards: pinned plans, worked out on the release in use each time that they are shown."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.model.errors import InputError
from probant.store.boards import Board
from probant.web.roles import needs
from probant.web.ui import join_navigation, language
from probant.web.ui.addresses import chosen_book, chosen_plan, in_book
from probant.web.ui.figures import layout_of
from probant.web.views import boards
from probant.workflows.boards import pin_of

blueprint = Blueprint("boards", __name__, url_prefix="/boards")
join_navigation(blueprint, "listing", "boards.link", order=13, is_dated=True)


@blueprint.app_template_global()
def boards_to_pin_on() -> list[Board]:
    return list(filter(boards().may_change, boards().listed()))


@blueprint.get("")
@needs("reader", own_rows=True)
def listing() -> str:
    book = chosen_book()[1] if request.args.get("date") else None
    return render_template("boards.html", boards=boards().listed(), book=book)


@blueprint.post("")
@needs("reader", own_rows=True)
def pin() -> ResponseReturnValue:
    board = boards().pin(chosen_plan(), board_id=request.form.get("board"), name=request.form.get("name", ""))
    return redirect(url_for(".page", board_id=board.id), 303)


@blueprint.get("/<board_id>")
@needs("reader", own_rows=True)
def page(board_id: str) -> str:
    board, (release, book) = boards().open(board_id), chosen_book()
    rights = {"may_change": boards().may_change(board), "is_steward": boards().is_steward}
    return render_template("board.html", board=board, release=release, book=book, **rights)


@blueprint.get("/<board_id>/pins/<pin_id>")
@needs("reader", own_rows=True)
def tile(board_id: str, pin_id: str) -> str:
    board, (release, book) = boards().open(board_id), chosen_book()
    answer = boards().answer(pin := pin_of(board, pin_id), book, language())
    return render_template(
        "parts/tile.html",
        board=board,
        book=book,
        pin=pin,
        result=answer,
        layout=answer and layout_of(answer),
        may_change=boards().may_change(board),
        action=url_for(".change", board_id=board.id, date=None if book.date == release.dates[-1] else book.date),
    )


@blueprint.post("/<board_id>")
@needs("reader", own_rows=True)
def change(board_id: str) -> ResponseReturnValue:
    mine, action, pin_id = boards(), request.form.get("action"), request.form.get("pin", "")
    match action:
        case "rename":
            board = mine.change(board_id, name=request.form.get("name", ""))
        case "share" | "unshare":
            board = mine.change(board_id, shared=action == "share")
        case "pack" | "unpack":
            board = mine.change(board_id, in_pack=action == "pack")
        case "retitle":
            board = mine.change_pin(board_id, pin_id, title=request.form.get("title", ""))
        case "earlier" | "later":
            board = mine.change_pin(board_id, pin_id, move=-1 if action == "earlier" else 1)
        case "unpin":
            board = mine.unpin(board_id, pin_id)
        case "delete":
            board = mine.delete(board_id)
        case _:
            raise InputError("That part is no longer there.", "Go back, and reload the page.")
    return redirect(
        in_book(".page", board_id=board.id) if board.id in (one.id for one in mine.listed()) else in_book(".listing"),
        303,
    )
