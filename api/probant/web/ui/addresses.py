"""Reading a page's parameters, and making the links that lead from a number to its evidence."""

import json
from collections.abc import Sequence, Sized
from datetime import date
from typing import Any, TypeVar

from flask import request, url_for
from pydantic import ValidationError

from probant.book.release.registry import current_id
from probant.book.release.release import Book, Release
from probant.model.answer import Answer
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.web.views import service

PAGE_SIZE = 50
Option = TypeVar("Option", bound=str)


def whole_number(name: str) -> int:
    text = request.args.get(name) or "0"
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(f"`{name}` is not a whole number.", "Check the address.")
    return int(text)


def paging_of(items: Sized) -> tuple[int, int, int]:
    """The offset, size and total of a page of them."""
    return whole_number("offset"), PAGE_SIZE, len(items)


def one_of(name: str, options: Sequence[Option]) -> Option | None:
    text = request.args.get(name)
    if text and text not in options:
        raise InputError(f"`{name}` is none of {', '.join(options)}.", "Check the address.")
    return next((option for option in options if option == text), None)


def chosen_book() -> tuple[Release, Book]:
    """That of `release` and `date`, by default the latest of the current release."""
    release = service().release(request.args.get("release") or None)
    return release, release.book(day_in(request.args.get("date", "")))


def latest_values() -> dict[str, list[str]]:
    """By field, those that the latest book holds."""
    return release.book().entry.values if (release := service().release_if_any()) else {}


def day_in(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InputError(f"“{text[:80]}” is not a date.", "Write it as YYYY-MM-DD.") from None


def chosen_plan() -> Plan:
    try:
        return Plan.model_validate_json(request.args.get("plan", ""))
    except ValidationError:
        raise InputError(
            "This address holds no usable question.", "Copy all of it, or start again from Explore."
        ) from None


def is_superseded(release_id: str | None) -> bool:
    return release_id is not None and release_id != current_id(service().workspace)


def if_superseded(release_id: str | None) -> str | None:
    return release_id if is_superseded(release_id) else None


def plan_text(plan: dict[str, Any] | None) -> str:
    return json.dumps(plan, ensure_ascii=False, separators=(",", ":"))


def in_book(endpoint: str, **parameters: Any) -> str:
    """The address of a page about the same book as this one."""
    kept: dict[str, Any] = {name: request.args.get(name) or None for name in ("date", "release")}
    return url_for(endpoint, **kept | parameters)


def about_answer(endpoint: str, answer: Answer, **parameters: Any) -> str:
    """An address that holds its plan and its release."""
    return url_for(endpoint, plan=plan_text(answer.plan), release=answer.release, **parameters)


def explore_link(answer: Answer) -> str:
    """Only an old release is named, so that the address follows the book."""
    return url_for("explore.page", plan=plan_text(answer.plan), release=if_superseded(answer.release))


def rows_link(answer: Answer, index: int) -> str:
    """To the rows behind a figure. An answer that was only shown goes on the record first."""
    if answer.figures[index].evidence:
        return url_for("answer.evidence", answer_id=answer.id, figure=index)
    return about_answer("ask.confirm", answer, figure=index)


def plan_link(release: Release | str | None, day: date | None, intent: str, **fields: Any) -> str:
    """Following it answers this plan from this release, on the record. Showing it costs nothing."""
    plan = {"intent": intent, "date": day} | fields
    text = json.dumps({name: one for name, one in plan.items() if one}, default=str, separators=(",", ":"))
    return url_for("ask.confirm", plan=text, release=release.id if isinstance(release, Release) else release)
