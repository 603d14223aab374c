"""Editing the policy."""

from collections.abc import Sequence

from flask import Response
from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field

from probant.store.policy_file import policy_text, version_of
from probant.web.api.stewardship import Signed, WithdrawalRequest
from probant.web.roles import needs
from probant.web.views import Strict, author, caller, example, reply, service
from probant.workflows.policy.draft import Setting, draft_policy
from probant.workflows.policy.edits import Edit, all_edits, approve_edit, build_for, edit_policy, reject_edit
from probant.workflows.policy.effect import Effect, effect_of
from probant.workflows.stewardship.decisions import Words

blueprint = APIBlueprint("policy", __name__, url_prefix="/api/policy", abp_tags=[Tag(name="Limits")])
_TIER1 = [{"key": ["limits", "tier1"], "value": "400_000_000"}]


class TrialRequest(Strict):
    model_config = example(settings=_TIER1)

    settings: list[Setting] = Field(min_length=1, max_length=100)
    seen: str | None = Field(default=None, description="The policy's `version`. If it has another, the reply is 409.")


class EditRequest(TrialRequest, Signed):
    model_config = example(settings=_TIER1, reason="Audited accounts")

    reason: Words


class EditPath(BaseModel):
    edit_id: int


class Edits(BaseModel):
    version: str = Field(description="Of the policy as it is now.")
    edits: list[Edit]


@blueprint.get("/edits", operation_id="list_policy_edits", responses={200: Edits})
@needs("reader")
def edits() -> Response:
    """List the edits of the policy, oldest first."""
    return reply(Edits(version=version_of(policy_text(service().workspace)), edits=all_edits(service().store)))


@blueprint.post("/trial", operation_id="try_policy", responses={200: Effect})
@needs("steward")
def trial(body: TrialRequest) -> Response:
    """See which verdicts some settings would change. It may take as long as a build, and stores nothing."""
    return reply(effect_of(service(), draft_policy(service(), body.settings, body.seen), at_any_cost=True))


@blueprint.post("/edits", operation_id="edit_policy", responses={200: Edit})
@needs("steward")
def edit(body: EditRequest) -> Response:
    """Set limits, stated facts or fields, and start the build that they need. It may await a second person."""
    check_role(body.settings)
    signer = author(body.author)
    return _built(edit_policy(service(), body.settings, signer, body.reason, seen=body.seen), signer)


@blueprint.post("/edits/<int:edit_id>/approval", operation_id="approve_policy_edit", responses={200: Edit})
@needs("steward")
def approve(path: EditPath, body: Signed) -> Response:
    """Approve another person's edit, which saves it and starts its build."""
    signer = author(body.author)
    return _built(approve_edit(service(), path.edit_id, signer), signer)


@blueprint.post("/edits/<int:edit_id>/rejection", operation_id="reject_policy_edit", responses={200: Edit})
@needs("steward")
def reject(path: EditPath, body: WithdrawalRequest) -> Response:
    """Turn down an edit that awaits approval."""
    return reply(reject_edit(service(), path.edit_id, author(body.author), body.reason))


def check_role(settings: Sequence[Setting]) -> None:
    """Only an admin asks to change the rule on a second approver."""
    caller("admin" if any(one.key[0] == "access" for one in settings) else "steward")


def _built(made: Edit, signer: str) -> Response:
    build_for(service(), made, signer)
    return reply(made)
