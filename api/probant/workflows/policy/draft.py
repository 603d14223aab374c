"""The policy as some settings would leave it, checked as a build would check it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from probant.book.build.declared_columns import require_declared_columns
from probant.book.build.inputs import gather_inputs
from probant.book.catalog import read_catalog
from probant.book.seeds import code_of
from probant.engine.limits.rules import Rule
from probant.language.words import words_in
from probant.model.errors import ConflictError, InputError
from probant.model.plan import Language
from probant.model.policy import Policy
from probant.model.policy.limit_rules import LimitRule
from probant.model.policy.model import Limits
from probant.model.policy.reading import parse_policy
from probant.model.units import Checker
from probant.service import Service
from probant.store.policy_file import policy_text, version_of
from probant.workflows.limits.standing import request_on
from probant.workflows.policy.text import RULES, read_value, value_at, with_value, written

# Nothing here names an address, a secret or who may call: those stay with whoever runs the server.
EDITABLE = (
    ["reporting_currency"],
    ["freshness_sla_days"],
    *(["limits", name] for name in Limits.model_fields if name != "rules"),
    [*RULES, "NAME"],
    ["fields", "NAME"],
    ["ledger", "tolerance"],
    ["monitoring", "early_warning"],
    ["access", "second_approver"],
)


class Setting(BaseModel):
    model_config = ConfigDict(extra="forbid")

    key: list[str] = Field(min_length=1, description='Such as ["limits", "tier1"] or ["limits", "rules", NAME].')
    value: str | None = Field(description="As TOML writes it. Null takes the key out.")
    note: str = Field(default="", description="For a rule: its plan in words, which becomes a comment.")


class ChangedSetting(Setting):
    before: str | None


def needs_build(settings: Sequence[Setting]) -> bool:
    """Whether releases freeze any of them."""
    return any(one.key[0] not in ("monitoring", "access") for one in settings)


def setting(*key: str, to: Any, note: str = "") -> Setting:
    return Setting(key=[*key], value=written(to), note=note)


@dataclass(frozen=True)
class Draft:
    text: str
    policy: Policy
    changes: list[ChangedSetting]
    seen: str  # The version that it starts from.


def draft_policy(
    service: Service, settings: Sequence[Setting], seen: str | None = None, language: Language = "en"
) -> Draft:
    """Nothing is written. `seen` is the version that the author had before them."""
    before, text = service.workspace.policy(), policy_text(service.workspace)
    version, changes = version_of(text), []
    if seen not in (None, version):
        raise ConflictError(
            "The policy has changed since it was shown, so nothing was saved.",
            "Look at it as it is now, then edit it again.",
        )
    for one in settings:
        if one.key not in EDITABLE and [*one.key[:-1], "NAME"] not in EDITABLE:
            raise InputError(
                f"{'.'.join(one.key)} is not a key that can be edited from here.",
                f"These are: {', '.join(map('.'.join, EDITABLE))}.",
            )
        now, value = value_at(text, one.key), read_value(one.value)
        if isinstance(one, ChangedSetting) and read_value(one.before) != now:
            raise ConflictError(
                f"{'.'.join(one.key)} has changed since this edit was asked for.",
                "Turn it down, and ask again if it is still wanted.",
            )
        if one.key[:2] == RULES and value is not None:
            if not isinstance(value, dict) or "plan" not in value:
                raise InputError(f"“{'plan'}” is missing, or cannot be used as it is.", "Mend it.")
            value = {"name": one.key[2]} | value
        if value != now:
            text = with_value(text, one.key, value, one.note)
            changes.append(ChangedSetting(key=one.key, value=written(value), before=written(now), note=one.note))
    if not changes:
        raise InputError("The policy already says that, so there is nothing to save.")
    policy = parse_policy(text, service.workspace.policy_file.name)
    _check_against_the_book(service, before, policy, language)
    return Draft(text, policy, changes, version)


def _check_against_the_book(service: Service, before: Policy, policy: Policy, language: Language) -> None:
    """Only what is new, so that a fault that is there already does not bar the edit that mends another."""

    def added(key: str) -> list[Any]:
        return [one for one in getattr(policy.limits, key) or () if one not in (getattr(before.limits, key) or ())]

    if (code := policy.reporting_currency) != before.reporting_currency and not code_of("currency", code):
        raise InputError(f"“{code}” is no currency.", "Give its ISO code, such as EUR or GBP.")
    for name in added("equivalent_countries"):
        if not code_of("country", name):
            raise InputError(f"“{name}” is no country.", "Give its name or its ISO code, such as CH or GB.")
    for rule in policy.limits.rules:
        if (fault := _misfit(rule, policy)) and not (rule in before.limits.rules and _misfit(rule, before)):
            raise InputError(f"The limit “{rule.name}” could not be measured: {fault}", "Mend or remove that limit.")
    is_declared = any(before.fields.get(name) != one for name, one in policy.fields.items())
    if is_declared and (books := gather_inputs(service.workspace, read_catalog(service.workspace), [], policy)):
        require_declared_columns(books)
    if not (release := service.release_if_any()):
        return
    for name in (*added("exempt_counterparties"), *added("shadow_banking")):
        if len(release.contents.directory.find(name)) != 1:
            raise InputError(
                f"Nobody in the book, or more than one, is called “{name}”.",
                "Write the name as the list of counterparties has it, or give its LEI or client number.",
            )
    for rule in added("rules"):
        request = request_on(release, words=words_in(language))
        if rule.threshold_at(request.book.date) is not None and (
            stray := Rule(request, rule, request.book).stray_lines
        ):
            raise InputError(stray[0], "Mend that line's threshold, or take it out.")


def _misfit(rule: LimitRule, policy: Policy) -> str:
    """Such as a field that the policy lacks."""
    try:
        Checker(policy).analysis(rule.plan, "plan.")
    except InputError as error:
        return error.cause
    return ""
