"""Declaring a field of the bank's own, and mapping the codes that its files use."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from probant.book.catalog import read_catalog
from probant.book.seeds import code_of
from probant.model.errors import InputError
from probant.model.fields import CODED
from probant.model.folding import fold
from probant.model.policy import Policy
from probant.model.policy.fields import Declaration
from probant.web.roles import needs
from probant.web.ui.addresses import latest_values
from probant.web.ui.policy_forms import lines, proposing
from probant.web.views import service
from probant.workflows.policy.draft import Setting, setting
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("fields", __name__, url_prefix="/policy/fields")


@blueprint.get("")
@needs("reader")
def page(error: InputError | None = None) -> str:
    policy, values = service().workspace.policy(), latest_values()
    declared = {policy.all_fields[name].name: one for name, one in policy.fields.items()}
    fields = [
        one
        for one in policy.all_fields.values()
        if one.name in declared or not one.is_built_in or (one.is_read_as_category and values.get(one.name))
    ]
    shown = {"fields": fields, "declared": declared, "values": values, "unread": _unread(policy)}
    return render_template("policy/fields.html", status=read_status(service()), error=error, **shown)


@blueprint.get("/edit")
@needs("steward")
def form(error: InputError | None = None) -> str:
    policy, name = service().workspace.policy(), request.args.get("name", "")
    field, own = policy.all_fields.get(name), policy.fields.get(_key(name, policy))
    kept, column = own or Declaration(), request.args.get("column", "")
    codes = [f"{code} = {value}" if code else value for value, texts in kept.values.items() for code in texts or [""]]
    typed = {"name": fold(column).replace(" ", "_"), "type": kept.type or "", "column": kept.column or column}
    typed |= {"words": "\n".join(kept.words), "order": "\n".join(kept.order or ()), "values": "\n".join(codes)}
    shown = {
        "field": field,
        "own": own,
        "typed": request.form if "values" in request.form else typed,
        "unread": _unread(policy),
    }
    return render_template(
        "policy/field.html", values=latest_values().get(field.name if field else ""), error=error, **shown
    )


@blueprint.post("/edit")
@needs("steward")
def propose() -> ResponseReturnValue:
    def read() -> list[Setting]:
        policy, name = service().workspace.policy(), request.args.get("name") or request.form.get("name", "").strip()
        if "name" not in request.args and _key(name, policy) in policy.fields:
            raise InputError(f"The field “{name}” is declared already.", "Edit that one, or choose another name.")
        if "remove" in request.form:
            return [setting("fields", _key(name, policy), to=None)]
        kept = policy.fields.get(_key(name, policy), Declaration())
        values: dict[str, list[str]] = {}
        for line in lines("values"):
            code, _, value = (part.strip() for part in line.rpartition("="))
            if not value:
                raise InputError(f"“{line[:80]}” is not of the form CODE = VALUE.", "Mend that line.")
            if name in CODED and value not in kept.values:  # "Italie" is IT, and no new country.
                value = policy.all_fields[name].value_of(value) or code_of(name, value) or value
            values.setdefault(value, []).extend(filter(None, [code]))
        parts = {part: request.form.get(part, "").strip() for part in ("type", "column")}
        given = {**parts, "words": lines("words"), "order": lines("order"), "values": values}
        declared = {part: one for part, one in given.items() if one}
        default = None if name in policy.all_fields else {"type": "category"}
        return [setting("fields", _key(name, policy), to=declared or default)]

    return proposing(read, form)


def _key(name: str, policy: Policy) -> str:
    """As the policy spells it."""
    return next((one for one in policy.fields if fold(one) == fold(name)), name)


def _unread(policy: Policy) -> list[str]:
    """The columns of the latest files that feed no field."""
    catalog, claimed = read_catalog(service().workspace), {fold(one.claims or "") for one in policy.all_fields.values()}
    deliveries = [*next(reversed(catalog.books().values()), []), *catalog.current("counterparties")]
    parts = (part for one in deliveries for part in one.parts)
    headers = (one for part in parts for one in part.headers if one not in part.columns.values())
    return [one for one in dict.fromkeys(headers) if fold(one) not in {"", *claimed}]
