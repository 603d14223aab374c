"""Reading the form under a chip into the plan that it asks for."""

import json
import re
from dataclasses import replace
from decimal import Decimal

from werkzeug.datastructures import MultiDict

from probant.language.query import Json, Query, joined, negated, one_of
from probant.model.units import NUMERIC
from probant.web.ui.chips import Exploration
from probant.workflows.exploring.plan_edits import Place, put

Form = MultiDict[str, str]
_SCALES = ("1", "1000", "1000000", "1000000000")


class UnfilledError(ValueError):
    """Its argument is the key of the text that says what is missing."""


def applied(x: Exploration, place: Place, form: Form) -> Query:
    query = x.query
    if place.part == "where" or place.joint == "narrow":
        return put(query, place, _condition(x, form))
    if place.part == "measures":
        return put(query, place, json.loads(form.get("piece", "")))
    if place.part == "having":
        measure = range(len(query.measures)).index(int(form.get("field", "")))
        return put(query, place, {"measure": measure, **_bound(form, is_percent=x.unit_of(measure) == "ratio")})
    if place.part == "assume":
        return put(query, place, _assumption(x, place.piece_of(query) or {}, form))
    if place.part == "amount":
        return replace(query, extras=query.extras | {"amount": f"{_number(form, 'value'):f}"})
    count = int(_number(form, "n")) if form.get("n") else None
    return replace(query, n=count, order=form.get("order") or None, per=form.getlist("per"))


def _condition(x: Exploration, form: Form) -> Json:
    if not (field := x.release.policy.all_fields.get(form.get("field", ""))):
        raise ValueError("no such field")
    if "op" not in form:
        values = [one.strip() for one in form.getlist("value") if one.strip()]
        tests = [one_of(field.name, values)] * bool(values) + [{"field": field.name, "blank": True}] * ("blank" in form)
        test = joined("any", tests)
    elif field.type in NUMERIC:
        test = {"field": field.name, **_bound(form, is_percent=field.type == "fraction")}
    else:
        test = {"field": field.name, **_ends(form)}
    if not test:
        raise UnfilledError("explore.no_value")
    return negated(test) if "negated" in form else test


def _assumption(x: Exploration, old: Json, form: Form) -> Json:
    field, step = x.release.policy.all_fields.get(form.get("changed", "")), _number(form, "value")
    if form.get("mode") == "plus":
        change = {"plus": f"{step / 100 if field and field.type == 'fraction' else step:f}"}
    else:
        change = {"times": f"{1 + step / 100:f}"}
    return {"where": old.get("where"), "field": field and field.name, **change}


def _ends(form: Form) -> Json:
    names = ("op", "value", *["to"] * (form["op"] == "between" if "op" in form else 0))
    if not all(form.get(name) for name in names):
        raise UnfilledError("explore.no_bound")
    return {name: form[name] for name in names}


def _bound(form: Form, *, is_percent: bool) -> Json:
    ends = _ends(form)
    numbers = {end: _number(form, end) / (100 if is_percent else 1) for end in ends if end != "op"}
    if numbers["value"] > numbers.get("to", numbers["value"]):
        raise UnfilledError("explore.ends_reversed")
    return ends | {end: f"{number.normalize():f}" for end, number in numbers.items()}


def _number(form: Form, name: str) -> Decimal:
    """As a number field sends it, whatever the browser's language."""
    text, scale = form.get(name, "").strip(), form.get("scale", "1")
    if not re.fullmatch(r"[+-]?([0-9]{1,15}|[0-9]{0,15}\.[0-9]{1,9})([eE][0-9])?", text) or scale not in _SCALES:
        raise UnfilledError("explore.no_number")
    return Decimal(text) * int(scale)
