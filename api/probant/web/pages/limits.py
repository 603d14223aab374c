"""Setting Tier 1, the limits, and the facts that only the bank can state."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from probant.engine.limits.rules import rules_in_force
from probant.model.errors import InputError
from probant.model.policy.limit_rules import LimitRule
from probant.web.roles import needs
from probant.web.ui import join_navigation, language
from probant.web.ui.policy_forms import amount, changed, dated, dated_rows, lines, proposing, rows
from probant.web.ui.policy_labels import rule_lines
from probant.web.ui.texts import words
from probant.web.views import service
from probant.workflows.limits.drafting import draft_rule, read_dated, rule_named, rule_setting
from probant.workflows.limits.reading import read_plan, said, unit_in
from probant.workflows.limits.standing import request_on
from probant.workflows.policy.draft import Setting, setting
from probant.workflows.policy.text import RULES
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("limits", __name__, url_prefix="/policy")
join_navigation(blueprint, "page", "policy.link", order=58, group="base.assurance")


@blueprint.get("")
@needs("reader")
def page(error: InputError | None = None) -> str:
    release, policy = service().release(), service().workspace.policy()
    measured = {one.own.name: one for one in rules_in_force(request_on(release, service().store, words=words()))}
    rules = [
        (one, rule_lines(one.model_dump(exclude_defaults=True)), known.lines if known and known.own == one else None)
        for one in policy.limits.rules
        for known in [measured.get(one.name)]
    ]
    tier1 = [*rows("start", "amount")] if "amount" in request.form else dated_rows(policy.limits.tier1)
    about = {"release": release, "policy": policy, "status": read_status(service())}
    return render_template("policy/limits.html", rules=rules, tier1=tier1, error=error, **about)


@blueprint.post("")
@needs("steward")
def propose() -> ResponseReturnValue:
    def read() -> list[Setting]:
        if "remove" in request.form:
            return [setting(*RULES, _rule(request.form["remove"]).name, to=None)]
        contents = service().release().contents
        tier1 = read_dated(dated([*rows("start", "amount")]), contents.policy.reporting_currency, contents, language())
        settings = changed("limits", tier1=tier1, concentration=amount("concentration"))
        return settings + changed("monitoring", early_warning=amount("early_warning", "ratio"))

    return proposing(read, page)


@blueprint.get("/rule")
@needs("steward")
def rule(error: InputError | None = None) -> str:
    contents, own = service().release().contents, _edited()
    typed, thresholds, own_lines = dict(request.form), [*rows("start", "amount")], [*rows("key", "since", "own")]
    if own and not request.form:
        unit = unit_in(own.plan.measures[0], contents)
        typed = {"bound": "min" if own.is_floor else "max"}
        thresholds = [*dated_rows(own.min if own.is_floor else own.max, unit)]
        own_lines = [(key, *row) for key, amounts in own.lines.items() for row in dated_rows(amounts, unit)]
    shown = {"typed": typed, "thresholds": thresholds, "own_lines": own_lines, "error": error}
    return render_template("policy/rule.html", own=own, reading=own and said(own.plan, contents, language()), **shown)


@blueprint.post("/rule")
@needs("steward")
def propose_rule() -> ResponseReturnValue:
    def read() -> list[Setting]:
        contents, own, asked = service().release().contents, _edited(), request.form.get("words", "").strip()
        name = own.name if own else request.form.get("name", "")
        if not own and rule_named(name, service().workspace.policy()):
            raise InputError(
                f"A limit is already named “{name}”.",
                "Edit that one, or choose another name.",
            )
        if not (thresholds := dated([*rows("start", "amount")])):
            raise InputError("The limit has no threshold.", "Give one, such as 400m or 5%.")
        first = next(iter(thresholds.values()))
        plan = own.plan if own and not asked else read_plan(asked, first, contents, language())[0]
        given = [row for row in rows("key", "since", "own") if row[2]]
        own_lines = {key: dated([row[1:] for row in given if row[0] == key]) for key, *_ in given}
        kept: dict[str, Any] = {"is_floor": request.form.get("bound") == "min"}
        kept["early_warning"] = own and own.early_warning
        made = draft_rule(name, plan, thresholds, own_lines, contents, language(), **kept)
        return [] if made == own else [rule_setting(made, contents, language())]

    return proposing(read, rule)


@blueprint.get("/facts")
@needs("reader")
def facts(error: InputError | None = None) -> str:
    about = {"release": service().release(), "status": read_status(service())}
    return render_template("policy/facts.html", policy=service().workspace.policy(), error=error, **about)


@blueprint.post("/facts")
@needs("steward")
def propose_facts() -> ResponseReturnValue:
    def read() -> list[Setting]:
        currency, days = request.form.get("reporting_currency", ""), request.form.get("freshness_sla_days", type=int)
        return changed(reporting_currency=currency.strip().upper(), freshness_sla_days=days) + changed(
            "limits",
            protection=request.form.get("protection") or None,
            undrawn=request.form.get("undrawn") or None,
            institution=amount("institution"),
            equivalent_countries=lines("equivalent_countries") or ([] if "no_country" in request.form else None),
            gsii="gsii" in request.form,
            exempt_counterparties=lines("exempt_counterparties"),
            shadow_banking=lines("shadow_banking"),
        )

    return proposing(read, facts)


def _edited() -> LimitRule | None:
    return _rule(request.args["name"]) if "name" in request.args else None


def _rule(name: str) -> LimitRule:
    if found := rule_named(name, service().workspace.policy()):
        return found
    raise InputError(f"No limit of the policy is named {name[:120]!r}.")
