"""What views share: the service, the caller, and JSON in and out."""

import json
from decimal import Decimal
from typing import Any

from flask import Request, Response, current_app, request
from pydantic import BaseModel, ConfigDict

from probant.model.clearance import WHOLE_BOOK
from probant.model.errors import InputError
from probant.service import Service
from probant.store.answers import asker_of, set_shared
from probant.web.gate import CALLER, LOCAL_CALLER, Caller, Role
from probant.web.problems import RequestError
from probant.workflows.boards import Boards

SERVICE = "probant.service"


class Strict(BaseModel):
    """A request in which an unknown field is an error, so that a mistyped one is never ignored."""

    model_config = ConfigDict(extra="forbid")


def example(**body: Any) -> ConfigDict:
    """What /docs offers to send for a request."""
    return ConfigDict(json_schema_extra={"example": body})


class JsonRequest(Request):
    """Reads numbers as decimals, and says what is wrong with a body where Flask would give None."""

    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        if not self.is_json:
            raise RequestError(415, "The body is not marked as JSON.", "Send `Content-Type: application/json`.")
        try:
            body = json.loads(self.get_data(), parse_float=Decimal, object_pairs_hook=_once_each)
        except (ValueError, ArithmeticError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else "it is too deep, or a number is too large"
            raise InputError(f"The body cannot be read as JSON: {cause}.", "Send one JSON object, in UTF-8.") from None
        if not isinstance(body, dict):
            raise InputError("The body is not a JSON object.", "/docs describes its fields.")
        return body


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON readers keep the last of two equal keys, which would drop a filter in silence."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key {key[:80]!r} is given twice")
        fields[key] = value
    return fields


def service() -> Service:
    """As the caller may see it, so that no view has to check whose answer or which rows it opens."""
    whole: Service = current_app.extensions[SERVICE]
    found: Caller | None = request.environ.get("asgi.scope", {}).get(CALLER)
    return whole.seen_by(found.name, found.role, found.clearance) if found else whole.seen_by("", "reader", WHOLE_BOOK)


def caller(role: Role = "reader") -> Caller:
    """Who the gate let in, provided that they hold this role."""
    found: Caller | None = request.environ["asgi.scope"][CALLER]
    if found is None:
        raise RequestError(401, "This server needs a token.", "Sign in.")
    if not found.holds(role):
        raise RequestError(403, f"This needs the role {role}, and yours is {found.role}.", "Ask an admin for it.")
    return found


def boards() -> Boards:
    return Boards(service(), caller().name, caller().role)


def author(claimed: str | None) -> str:
    """Who signs a steward's change. Only a caller whom nothing identifies may give a name."""
    steward = caller("steward")
    if claimed not in (None, steward.name) and steward is not LOCAL_CALLER:
        raise RequestError(403, f"You are {steward.name}, and cannot sign for another.", "Leave out `author`.")
    return claimed or steward.name


def rater() -> str:
    """Ratings shape later replies, so a role that only reads gives none."""
    if caller().role == "auditor":
        raise RequestError(403, "An auditor only reads, and gives no rating.")
    return caller().name


def share(answer_id: str, *, shared: bool) -> None:
    answer, store = service().answer(answer_id), service().store
    if asker_of(store, answer.id) != caller().name:
        raise RequestError(403, "Only whoever asked may share an answer, or stop sharing it.")
    set_shared(store, answer.id, caller().name, shared=shared)


def reply(content: BaseModel | dict[str, Any], status: int = 200) -> Response:
    plain = content.model_dump(mode="json") if isinstance(content, BaseModel) else content
    text = json.dumps(plain, ensure_ascii=False, separators=(",", ":"))
    return Response(text.encode("utf-8", "backslashreplace"), status, mimetype="application/json")
