"""Listing and revoking tokens. Only a command or the page for people makes one, so no secret travels in JSON."""

from typing import Literal

from flask import Response
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel

from probant.model.policy.access import Role
from probant.store.tokens import Token, all_tokens, revoke_tokens
from probant.web.roles import needs
from probant.web.views import caller, reply, service

blueprint = APIBlueprint("tokens", __name__, url_prefix="/api", abp_tags=[Tag(name="Operations")])


class TokenSummary(BaseModel):
    id: str
    name: str
    role: Role
    state: Literal["active", "expired", "revoked"]
    created_at: str
    created_by: str
    expires_at: str | None
    revoked_at: str | None
    only: dict[str, list[str]]


class Tokens(BaseModel):
    tokens: list[TokenSummary]


class TokenPath(BaseModel):
    token_id: str


@blueprint.get("/tokens", operation_id="list_tokens", responses={200: Tokens})
@needs("admin")
def tokens() -> Response:
    """List the tokens, without their secrets."""
    return _listed(all_tokens(service().store))


@blueprint.post("/tokens/<token_id>/revocation", operation_id="revoke_token", responses={200: Tokens})
@needs("admin")
def revoke(path: TokenPath) -> Response:
    """End a token and its browser sessions. A name ends every token that bears it."""
    return _listed(revoke_tokens(service().store, path.token_id, by=caller().name))


def _listed(found: list[Token]) -> Response:
    return reply(Tokens(tokens=[TokenSummary.model_validate(token.described()) for token in found]))
