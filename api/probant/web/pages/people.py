"""Who may come in: making and ending tokens, and the rule on a second approver."""

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from probant.model.clearance import limiting_field
from probant.model.errors import ConflictError, InputError
from probant.model.fields import value_key
from probant.model.policy.access import ROLES
from probant.store.tokens import Token, all_tokens, revoke_tokens
from probant.web.roles import needs
from probant.web.sign_in import signed_in
from probant.web.ui import join_navigation
from probant.web.ui.addresses import latest_values, paging_of
from probant.web.ui.policy_forms import changed, proposing, rows
from probant.web.ui.signing import is_nameless, signer
from probant.web.views import service
from probant.workflows.people import issue_token

blueprint = Blueprint("people", __name__, url_prefix="/people")
join_navigation(blueprint, "page", "people.link", order=66, group="base.assurance", role="admin")
_MOST_DAYS = 36_500


@blueprint.get("")
@needs("admin")
def page(error: InputError | None = None) -> str:
    tokens = sorted(all_tokens(service().store), key=lambda one: (one.state != "active", one.name.casefold()))
    policy = service().workspace.policy()
    values = latest_values()
    limiting = [name for name in policy.all_fields if limiting_field(name, policy.all_fields)]
    shown = {"tokens": tokens, "paging": paging_of(tokens), "roles": ROLES, "only": [*rows("field", "value")]}
    return render_template("people.html", policy=policy, values=values, limiting=limiting, error=error, **shown)


@blueprint.post("")
@needs("admin")
def issue() -> ResponseReturnValue:
    """The first token closes the server, so it is an admin's, and signs its maker in."""
    name, days, is_first = request.form.get("name", ""), request.form.get("days", 0, int), is_nameless()
    role = "admin" if is_first else next((one for one in ROLES if one == request.form.get("role")), None)
    try:
        if request.form.get("seen", type=int) != len(all_tokens(service().store)):
            raise ConflictError(
                "A token was made since this page was shown, so none was made now.",
                "See the list, and ask again if need be.",
            )
        if role is None or not 0 < days <= _MOST_DAYS:
            raise InputError(f"“{'days' if role else 'role'}” is missing, or cannot be used as it is.", "Mend it.")
        only = [f"{field}={value}" for field, value in rows("field", "value")]
        token, secret = issue_token(
            service().store, name, role, by=name if is_first else signer(), days=days, only=only
        )
    except InputError as error:
        return page(error), error.http_status
    response = make_response(render_template("token.html", token=token, secret=secret, unknown=_unknown(token)))
    return signed_in(response, token) if is_first else response


@blueprint.post("/<token_id>/revocation")
@needs("admin")
def revoke(token_id: str) -> ResponseReturnValue:
    admins = [one for one in all_tokens(service().store) if (one.role, one.state) == ("admin", "active")]
    proxy = service().workspace.policy().access.proxy
    if admins and all(token_id in (one.id, one.name) for one in admins) and not (proxy and proxy.admins):
        return page(
            InputError(
                "This is the last admin's token, and without one nobody could make another.", "Make a new one first."
            )
        ), 400
    revoke_tokens(service().store, token_id, by=signer())
    return redirect(url_for(".page"), 303)


@blueprint.post("/approval")
@needs("admin")
def propose() -> ResponseReturnValue:
    return proposing(lambda: changed("access", second_approver=request.form.get("second_approver") == "yes"), page)


def _unknown(token: Token) -> list[str]:
    """Values that no row holds yet, which may be slips."""
    known = {name: set(map(value_key, values)) for name, values in latest_values().items()}
    only = token.clearance.only
    return [one for name, values in only for one in values if name in known and value_key(one) not in known[name]]
