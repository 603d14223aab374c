"""`probant limits`."""

from datetime import date
from decimal import Decimal

import click
from pydantic import ValidationError

from probant.cli.answers import print_answer
from probant.cli.options import ISO_DATE, date_option, json_option, local_user, with_workspace
from probant.cli.policy_edits import say_outcome
from probant.cli.printing import print_json, print_table, say
from probant.engine.limits.rules import Rule
from probant.engine.limits.wording import sentence
from probant.engine.quantities import quantity
from probant.language.words import words_in
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.model.policy.limit_rules import LimitRule
from probant.service import Service
from probant.store.workspace import Workspace
from probant.workflows.limits.drafting import draft_rule, rule_named, rule_setting
from probant.workflows.limits.reading import read_plan, said, unit_in
from probant.workflows.limits.standing import request_on
from probant.workflows.policy.draft import draft_policy, setting
from probant.workflows.policy.edits import edit_policy
from probant.workflows.policy.text import RULES

_LINES_SHOWN = 5
_reason_option = click.option("--reason", default="", help="Why. The audit log keeps it.")


@click.group()
def command() -> None:
    """Set limits on anything that can be asked about: countries, industries, ratings, ratios."""


@command.command()
@click.argument("words")
@click.option("--name", required=True, help="What answers and the pack call it.")
@click.option("--max", "most", metavar="AMOUNT", help="Such as 400m or 5%.")
@click.option("--min", "least", metavar="AMOUNT", help="For a floor.")
@click.option("--line", "lines", multiple=True, metavar="KEY=AMOUNT", help="A threshold of its own. Repeatable.")
@click.option("--from", "start", type=ISO_DATE, metavar="DATE", help="Its first day.  [default: every date]")
@click.option("--replace", is_flag=True, help="Take the place of the limit of that name.")
@click.option("--dry-run", is_flag=True, help="Show the reading and how it stands, and store nothing.")
@_reason_option
@with_workspace
def add(
    workspace: Workspace,
    words: str,
    name: str,
    most: str | None,
    least: str | None,
    lines: tuple[str, ...],
    start: date | None,
    replace: bool,
    dry_run: bool,
    reason: str,
) -> None:
    """Read WORDS once, show what was understood, and store its plan in the policy.

    \b
        probant limits add "exposure by country outside France" --max 400m --line Italy=600m --name "Country cap"
        probant limits add "NPL ratio" --max 5% --name "Bad loans"
    """
    if (most is None) == (least is None):
        raise InputError("A limit takes --max or --min, and not both.")
    service, threshold = Service(workspace), most or least or ""
    release = service.release()
    plan, language = read_plan(words, threshold, release.contents)
    unit = unit_in(plan.measures[0], release.contents)
    if bare := next((one for one in lines if "=" not in one), None):
        raise InputError(f"--line {bare} gives no amount.", "Write it as KEY=AMOUNT, such as Italy=600m.")
    if not replace and rule_named(name, workspace.policy()):
        raise InputError(
            f"A limit is already named “{name}”.",
            "Edit that one, or choose another name. `probant limits add --replace` takes its place.",
        )
    own = {key.strip(): {start: text} for key, _, text in (one.rpartition("=") for one in lines)}
    rule = draft_rule(name, plan, {start: threshold}, own, release.contents, language, is_floor=most is None)
    reading, request = said(plan, release.contents, language), request_on(release, service.store)
    settings = [rule_setting(rule, release.contents, language)]
    if rule == rule_named(name, workspace.policy()):
        return say(f"“{rule.name}” is in the policy already, as it is.")
    draft_policy(service, settings)
    say(f"Read as: {reading}", bold=True)
    say(f"{'Each line' if plan.by else 'It'} must be {_bound(rule, unit)}.")
    if rule.threshold_at(request.book.date) is not None:
        measured = Rule(request, rule, request.book)
        say(f"At {request.book.date}:")
        for line in measured.lines[:_LINES_SHOWN]:
            say(f"  {sentence(request.words, line.figure(request))}")
    if not dry_run:
        say_outcome(edit_policy(service, settings, local_user(), reason))
    return None


@command.command("list")
@json_option
@with_workspace
def list_rules(workspace: Workspace, as_json: bool) -> None:
    """List the policy's rules. `probant limits show` says how every limit stands."""
    rules, release = workspace.policy().limits.rules, Service(workspace).release_if_any()
    if as_json:
        return print_json({"rules": [one.model_dump(mode="json", exclude_defaults=True) for one in rules]})
    if not rules:
        return say("The policy has no rule. `probant limits add` sets one.")
    rows = []
    for rule in rules:
        try:
            unit = unit_in(rule.plan.measures[0], release.contents) if release else "number"
            reading = said(rule.plan, release.contents) if release else ""
        except InputError as error:
            unit, reading = "number", error.cause
        is_built = release and rule in release.policy.limits.rules
        rows.append((rule.name, reading, _bound(rule, unit), "" if is_built else "awaits `probant build`"))
    return print_table(("Name", "Measures", "Must be", "State"), rows)


@command.command()
@click.argument("names", nargs=-1)
@date_option
@click.option("--since", type=ISO_DATE, metavar="DATE", help="Give each line's history from this reporting date.")
@json_option
@with_workspace
def show(workspace: Workspace, names: tuple[str, ...], day: date | None, since: date | None, as_json: bool) -> None:
    """Show how the limits of these names stand, or all of them, worst first.

    \b
        probant limits show "Country cap" --since 2026-01-31
    """
    try:
        plan = Plan(intent="limits", rules=list(names), date=day, since=since)
    except ValidationError:
        raise InputError("A limit's name is empty or too long.", "`probant limits list` shows them.") from None
    answer = Service(workspace).query(plan, user=local_user())
    print_json(answer.as_json()) if as_json else print_answer(answer)
    click.get_current_context().exit(3 if answer.refusal else 0)


@command.command()
@click.argument("name")
@_reason_option
@with_workspace
def remove(workspace: Workspace, name: str, reason: str) -> None:
    """Take a rule out of the policy. The audit log keeps it."""
    if not (rule := rule_named(name, workspace.policy())):
        raise InputError(f"No limit of the policy is named {name!r}.", "`probant limits list` shows them.")
    say_outcome(edit_policy(Service(workspace), [setting(*RULES, rule.name, to=None)], local_user(), reason))


def _bound(rule: LimitRule, unit: str) -> str:
    def written(amounts: Decimal | dict[date, Decimal] | None) -> str:
        if isinstance(amounts, dict):
            return ", ".join(f"{written(amount)} from {day}" for day, amount in sorted(amounts.items()))
        return quantity(words_in("en"), amounts or Decimal(0), unit)

    general = f"at least {written(rule.min)}" if rule.is_floor else f"at most {written(rule.max)}"
    return "; ".join([general, *(f"{key}: {written(amounts)}" for key, amounts in rule.lines.items())])
