"""A change to the policy, as people read it."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from probant.model.analysis import Analysis
from probant.model.errors import ProbantError
from probant.web.ui import formats
from probant.web.ui.labels import field_label
from probant.web.ui.texts import language, t
from probant.web.views import service
from probant.workflows.limits.drafting import ALWAYS
from probant.workflows.limits.reading import said, unit_in
from probant.workflows.policy.text import RULES, read_value


def key_label(key: list[str]) -> str:
    if key[:2] == RULES:
        return t("policy.rule_named", name=key[2])
    return t("policy.field_named", name=field_label(key[1])) if key[0] == "fields" else t(f"policy.{key[-1]}")


def change_line(key: list[str], before: str | None, after: str | None) -> str:
    was, now = ("; ".join(value_lines(key, text)) or t("policy.unset") for text in (before, after))
    return f"{key_label(key)} · {was} → {now}"


def value_lines(key: list[str], text: str | None) -> list[str]:
    if (value := read_value(text)) is None:
        return []
    if key[:2] == RULES:
        return rule_lines(value)
    if key[0] == "fields":
        parts = [f"{t(f'fields.{part}')} · {_said(one)}" for part, one in value.items() if part != "values"]
        return parts + [f"{_said(codes or [name])} → {name}" for name, codes in value.get("values", {}).items()]
    return _amounts(value, "ratio" if key[-1] == "early_warning" else "")


def rule_lines(rule: dict[str, Any]) -> list[str]:
    reading, unit = str(rule["plan"]), ""
    with suppress(ProbantError, ValueError, KeyError):  # An old edit may name a field that is gone.
        plan, contents = Analysis.model_validate(rule["plan"]), service().release().contents
        reading, unit = said(plan, contents, language()), unit_in(plan.measures[0], contents)
    sign = "≥" if "min" in rule else "≤"
    own = (f"{key} {sign} {one}" for key, amounts in rule.get("lines", {}).items() for one in _amounts(amounts, unit))
    early = [f"{t('policy.early_warning')} · {one}" for one in _amounts(rule.get("early_warning", {}), "ratio")]
    return [reading, *(f"{sign} {one}" for one in _amounts(rule.get("min", rule.get("max")), unit)), *own, *early]


def _amounts(value: Any, unit: str) -> list[str]:
    if not isinstance(value, dict):
        return [_said(value, unit)]
    table = {date.fromisoformat(str(day)): _said(one, unit) for day, one in value.items()}
    return [
        one if day == ALWAYS else t("policy.since", amount=one, date=formats.day(day)) for day, one in table.items()
    ]


def _said(value: Any, unit: str = "") -> str:
    if isinstance(value, bool):
        return t("base.yes" if value else "base.no")
    if isinstance(value, Decimal | int):
        return f"{formats.rate(value * 100)}\u00a0%" if unit == "ratio" else formats.rate(value)
    if isinstance(value, list):
        return ", ".join(map(str, value)) or t("policy.none")
    return t(f"policy.is_{value}", default=str(value))
