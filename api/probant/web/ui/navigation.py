"""The links at the side of every page."""

from typing import NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, current_app, request

from probant.web.gate import Role
from probant.web.roles import can, may_open

_LINKS = "probant.navigation"


class Link(NamedTuple):
    order: int
    endpoint: str
    text: str
    group: str
    role: Role
    is_dated: bool


def join_navigation(
    blueprint: Blueprint,
    view: str,
    text: str,
    *,
    order: int,
    group: str = "",
    role: Role = "reader",
    is_dated: bool = False,
) -> None:
    """Link to one of a blueprint's views. `text` and `group`, its heading, are keys of the texts.

    A view that `is_dated` shows one date's book, so its link keeps the date that was picked.
    """
    link = Link(order, f"{blueprint.name}.{view}", text, group, role, is_dated)
    blueprint.record_once(lambda state: state.app.extensions.setdefault(_LINKS, []).append(link))


def every_link() -> list[Link]:
    return sorted(current_app.extensions.get(_LINKS, []))


def links() -> list[Link]:
    return [link for link in every_link() if can(link.role) and may_open(link.endpoint)]


def here(**changes: object) -> str:
    """This page's address, with some parameters changed. None removes one."""
    parameters = {**request.args, "lang": None, **changes}
    return "?" + urlencode({name: value for name, value in parameters.items() if value not in (None, "")})
