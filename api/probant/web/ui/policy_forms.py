"""What the forms that edit the policy share: reading their fields, and showing an edit before it is saved."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import reduce
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter
from werkzeug.datastructures import ImmutableMultiDict

from probant.model.errors import ConflictError, InputError
from probant.store.policy_file import policy_text, version_of
from probant.web.api.policy import check_role
from probant.web.ui import formats
from probant.web.ui.addresses import day_in
from probant.web.ui.texts import language
from probant.web.views import service
from probant.workflows.limits.drafting import ALWAYS, Typed
from probant.workflows.limits.reading import read_amount
from probant.workflows.policy.draft import Setting, draft_policy, setting
from probant.workflows.policy.edits import Edit
from probant.workflows.policy.effect import effect_of

SETTINGS = TypeAdapter(list[Setting])


def policy_version() -> str:
    """Each form sends it back as `seen`."""
    return version_of(policy_text(service().workspace))


def proposing(read: Callable[[], Sequence[Setting]], form_again: Callable[..., str]) -> ResponseReturnValue:
    if "change" in request.form:
        return form_again()
    try:
        return preview(read(), request.form.get("seen"))
    except InputError as error:
        if isinstance(error, ConflictError):  # Else the form would offer its old values over another's edit.
            request.form = ImmutableMultiDict()
        return form_again(error=error), error.http_status


def preview(settings: Sequence[Setting], seen: str | None, edit: Edit | None = None) -> str:
    """`edit` is one that awaits the viewer's approval."""
    if not edit:
        check_role(settings)
    draft = draft_policy(service(), settings, seen, language())
    effect = effect_of(service(), draft, language(), at_any_cost="at_any_cost" in request.form)
    sent = SETTINGS.dump_json([*draft.changes]).decode()
    is_held = service().workspace.policy().access.second_approver
    return render_template("policy/preview.html", draft=draft, effect=effect, sent=sent, edit=edit, is_held=is_held)


def changed(*section: str, **values: Any) -> list[Setting]:
    """A key that keeps its value is left as it was typed, or unset."""
    now = reduce(getattr, section, service().workspace.policy())
    return [setting(*section, key, to=value) for key, value in values.items() if value != getattr(now, key)]


def amount(name: str, unit: str = "") -> Decimal | None:
    """By default, in the reporting currency."""
    text, contents = request.form.get(name, "").strip(), service().release().contents
    return read_amount(text, unit or contents.policy.reporting_currency, contents, language()) if text else None


def lines(name: str) -> list[str]:
    return [line.strip() for line in request.form.get(name, "").splitlines() if line.strip()]


def rows(*names: str) -> Iterator[tuple[str, ...]]:
    """Those of a table of fields that are not all blank."""
    columns = ([text.strip() for text in request.form.getlist(name)] for name in names)
    return (row for row in zip(*columns, strict=False) if any(row))


def dated(pairs: Sequence[Sequence[str]]) -> Typed:
    """From (first day, amount) pairs. To empty an amount takes it out."""
    found: dict[date | None, str] = {}
    for start, text in pairs:
        if text and found.setdefault(day_in(start), text) != text:
            raise InputError(f"“{f'{found[day_in(start)]} / {text}'}” is given twice.", "Keep one.")
    return found


def as_typed(number: Decimal | None, unit: str = "") -> str:
    """With every decimal, so that a form sent back as it is changes nothing."""
    if number is None:
        return ""
    text = formats.rate(number * 100 if unit == "ratio" else number)
    # Three decimals could be read as thousands.
    text += "0" * (Decimal(number * 100 if unit == "ratio" else number).normalize().as_tuple().exponent == -3)
    return text + "\u00a0%" * (unit == "ratio")


def dated_rows(amounts: Decimal | dict[date, Decimal] | None, unit: str = "") -> list[tuple[str, str]]:
    table = {} if amounts is None else amounts if isinstance(amounts, dict) else {ALWAYS: amounts}
    return [("" if day == ALWAYS else str(day), as_typed(table[day], unit)) for day in sorted(table)]
