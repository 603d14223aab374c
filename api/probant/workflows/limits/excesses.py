"""Recording an excess over one line of a limit, and reading the register."""

import datetime
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from probant.engine.limits.line import Ids, LimitLine
from probant.engine.limits.parties import party_lines
from probant.engine.limits.rules import Rule, rules_in_force
from probant.engine.limits.wording import title
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.language.words import words_in
from probant.model.analysis import Text, Value
from probant.model.answer import ExcessState, Figure, Number
from probant.model.errors import InputError, NotFoundError
from probant.model.fields import PARTIES
from probant.model.folding import fold
from probant.model.plan import Language
from probant.model.policy.limit_rules import LEGAL
from probant.service import Service
from probant.store.excesses import Excess, Terms, add_excess, all_excesses
from probant.workflows.limits.reading import read_amount
from probant.workflows.limits.standing import request_on
from probant.workflows.stewardship.decisions import Words

BLANK = "-"
State = ExcessState | Literal["unused", "lapsed", "withdrawn"]


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rule: Text = Field(description="A limit's name, or `counterparty` or `group`.")
    keys: list[Text] = Field(default=[], max_length=3, description="Its line: a name, a country... `-` is a blank.")
    owner: Words = Field(description="Who answers for bringing the line back.")
    reason: Words
    until: datetime.date = Field(description="Its last day.")
    amount: Value = Field(description="How far beyond the limit the line may stand, such as 20m or 0.5%.")


class Entry(Excess):
    state: State = Field(description="`unused` while its line is within; `lapsed` once that line or limit is gone.")
    name: str = Field(description="Its limit and line, in words.")
    overrun: Number | None = Field(description="How far beyond the limit the line may stand now, if that is known.")


def record_excess(service: Service, asked: Asked, author: str, language: Language = "en") -> Entry:
    """It may come before the breach, as for a deal that is about to be signed."""
    request = request_on(service.release(), service.store, words=words_in(language))
    try:
        line = _line_named(request, asked)
    except Refused as refused:
        raise InputError(refused.reason) from None
    amount = read_amount(asked.amount, line.unit, request.release.contents, language)
    if amount <= 0:
        raise InputError("The amount is not above 0.", "Give how far beyond the limit the line may stand.")
    if asked.until < (first := max(request.today, line.date)):
        raise InputError(f"The end date, {asked.until}, has passed.", f"Give {first} or later.")
    terms = Terms(
        rule=line.rule,
        plan=line.own.plan.as_json() if line.own else None,
        ids=list(line.ids),
        keys=line.keys,
        unit=line.unit,
        limit=line.limit,
        bound="min" if line.is_floor else "max",
        amount=amount,
        since=line.date,
        **asked.model_dump(include={"until", "owner", "reason"}),
    )
    return entry_of(request, add_excess(service.store, terms, author.strip()))


def register(service: Service, request: Request | None = None) -> list[Entry]:
    """Oldest first, each as it stands at the request's date, or else the latest."""
    request = request or request_on(service.release(), service.store)
    return [entry_of(request, one) for one in all_excesses(service.store) if one.since <= request.book.date]


def entry_of(request: Request, excess: Excess) -> Entry:
    line = _line_of(request, excess)
    state: State = line.state_of(request, excess) if line else "lapsed"
    if excess.withdrawal:
        state = "withdrawn"
    elif line and line.status == "within" and state == "approved":
        state = "unused"
    overrun = None if not line or line.least_room is None else line.shown(max(Decimal(0), -line.least_room))
    label = ", ".join(one or BLANK for one in excess.keys.values())
    gone = Figure(name="limit", subject=None, value=excess.limit, unit=excess.unit, rule=excess.rule, label=label)
    name = title(request.words, line.figure(request) if line else gone)
    return Entry(**excess.model_dump(), state=state, name=name, overrun=overrun)


def _line_of(request: Request, excess: Excess) -> LimitLine | None:
    if excess.rule in PARTIES:
        known = request.directory.find(excess.ids[0] or "")
        return _party_line(request, excess.rule, known[0].key) if known else None
    for rule in rules_in_force(request):
        if (rule.own.name, rule.own.plan.as_json()) == (excess.rule, excess.plan) and rule.result:
            listed = (one for one in rule.lines if not one.fault and one.is_that_of(request, excess))
            return next(listed, None) or rule.line(tuple(excess.ids))
    return None


def _party_line(request: Request, level: str, name: str) -> LimitLine | None:
    subject = request.subject(name, request.book, level)
    numbers = [] if subject.number is None else [subject.number]
    return next(iter(party_lines(request.book, level, numbers=numbers, with_lone_groups=True)), None)


def _line_named(request: Request, asked: Asked) -> LimitLine:
    rules = {fold(one.own.name): one for one in rules_in_force(request)}
    name = fold(asked.rule)
    if name == fold(LEGAL):
        raise InputError(
            "A bank cannot approve its own breach of the legal limit.",
            "Report it to the supervisor, who may allow time to come back (CRR Article 396(1)).",
        )
    if name not in (*PARTIES, *rules):
        known = ", ".join([*PARTIES, *(one.own.name for one in rules.values())])
        raise NotFoundError(f"This release has no limit named {asked.rule!r}.", f"Its limits are: {known}.")
    by = [name] if name in PARTIES else rules[name].own.plan.by
    if len(asked.keys) != len(by):
        next_step = f"Name its {', '.join(by)}." if by else "It has only one, so name none."
        raise InputError(f"An excess is on one line of {asked.rule}.", next_step)
    line = _party_line(request, name, asked.keys[0]) if name in PARTIES else _rule_line(rules[name], asked.keys)
    if line is None:
        raise InputError(f"{asked.rule} does not apply to {', '.join(asked.keys) or BLANK}.")
    return line


def _rule_line(rule: Rule, texts: list[str]) -> LimitLine | None:
    if not rule.result:
        raise InputError(f"{rule.own.name} cannot be measured. {rule.faults[0].fault}", "Mend the limit first.")
    for line in rule.lines:
        if not line.fault and "deal" in line.keys and list(line.keys.values()) == texts:
            return line
    keyed = zip(rule.query.keys, texts, strict=True)
    ids: Ids = tuple(None if text == BLANK else rule.ids_meant(key, text)[0] for key, text in keyed)
    return rule.line(ids) if rule.may_have(ids) else None
