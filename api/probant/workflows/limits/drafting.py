"""A limit as people type it, turned into a setting of the policy."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from probant.book.release.contents import Contents
from probant.model.analysis import Analysis
from probant.model.errors import InputError
from probant.model.plan import Language
from probant.model.policy import Policy
from probant.model.policy.limit_rules import LimitRule
from probant.workflows.limits.reading import read_amount, said, unit_in
from probant.workflows.policy.draft import Setting, setting
from probant.workflows.policy.text import RULES

ALWAYS = date(1900, 1, 1)  # In a table by date, the start of an amount that was given none.
Typed = Mapping[date | None, str]  # Amounts, by their first day.


def read_dated(typed: Typed, unit: str, contents: Contents, language: Language) -> Decimal | dict[date, Decimal] | None:
    amounts = {day or ALWAYS: read_amount(text, unit, contents, language) for day, text in typed.items()}
    return amounts.get(ALWAYS) if amounts.keys() <= {ALWAYS} else dict(sorted(amounts.items()))


def draft_rule(
    name: str,
    plan: Analysis,
    thresholds: Typed,
    lines: Mapping[str, Typed],
    contents: Contents,
    language: Language,
    *,
    is_floor: bool = False,
    **kept: Any,
) -> LimitRule:
    if not thresholds:
        raise InputError("The limit has no threshold.", "Give one, such as 400m or 5%.")
    unit = unit_in(plan.measures[0], contents)
    given = {"min" if is_floor else "max": read_dated(thresholds, unit, contents, language)}
    own = {key: read_dated(typed, unit, contents, language) for key, typed in lines.items()}
    try:
        return LimitRule.model_validate({"name": name, "plan": plan, "lines": own, **given, **kept})
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f" ({step})" for step in fault["loc"][:1])
        raise InputError(f"That makes no limit{place}: {fault['msg'].removeprefix('Value error, ')}.") from None


def rule_named(name: str, policy: Policy) -> LimitRule | None:
    return next((one for one in policy.limits.rules if one.name.casefold() == name.strip().casefold()), None)


def rule_setting(rule: LimitRule, contents: Contents, language: Language) -> Setting:
    return setting(
        *RULES, rule.name, to=rule.model_dump(exclude_defaults=True), note=said(rule.plan, contents, language)
    )
