"""A plan in the one form that words are read into, edited in and written from.

The plain intents are shorthands for analyses. `query_of` spells one out, and `plan_of` finds it again.
"""

import datetime
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from probant.book.release.contents import Contents
from probant.model.plan import CATEGORIES, DEFAULT_N, INTENT_SPECS, Plan

Json = dict[str, Any]  # A condition, a measure, a test or an assumption, as a plan's JSON holds it.
EXPOSURE: Json = {"sum": "exposure"}
PARTIES = ("counterparty", "group")


@dataclass
class Query:
    intent: str = "analysis"  # Or a named analysis, such as headroom.
    measures: list[Json] = field(default_factory=list)
    where: list[Json] = field(default_factory=list)  # All of them hold.
    by: list[str] = field(default_factory=list)
    having: list[Json] = field(default_factory=list)
    order: str | None = None
    n: int | None = None
    per: list[str] = field(default_factory=list)
    date: datetime.date | None = None
    since: datetime.date | None = None
    assume: list[Json] = field(default_factory=list)
    # Of a named analysis:
    level: str = "counterparty"
    extras: Json = field(default_factory=dict)  # Its other keys, such as a new deal's `amount`.

    def as_analysis(self) -> Json:
        given = {one.name: getattr(self, one.name) for one in fields(self)} | {"where": joined("all", self.where)}
        return {key: value for key, value in given.items() if value and key not in ("intent", "level", "extras")}

    def says(self, *keys: str) -> bool:
        """Whether a measure or a condition has one of these keys or fields, at any depth."""
        text = repr([self.measures, self.where, self.by, self.assume])
        return any(repr(key) in text for key in keys)

    @property
    def line(self) -> str:
        """The field whose values the lines are. Keys after a deal or a counterparty only describe it."""
        return next((name for name in ("deal", *PARTIES) if name in self.by), "".join(self.by[-1:]))

    @property
    def compares_deals(self) -> bool:
        return self._says_itself("stage_before", "rating_before", "rating_move")

    @property
    def looks_back(self) -> bool:
        return self.compares_deals or self._says_itself("change", "growth")

    def _says_itself(self, *keys: str) -> bool:
        """An analysis within a condition has dates of its own."""
        parts = json.dumps([self.measures, self.where, self.by, self.assume])
        text = repr(json.loads(parts, object_hook=lambda part: {} if "among" in part else part))
        return any(repr(key) in text for key in keys)


def one_of(name: str, values: list[str]) -> Json:
    return {"field": name, "in": list(dict.fromkeys(values))}


def joined(word: str, conditions: list[Json]) -> Json | None:
    """`all` or `any` of them, flat. Alternatives on one field become one list."""
    found: list[Json] = []
    for one in (part for condition in conditions for part in condition.get(word, [condition])):
        twin = next((old for old in found if "in" in old and "in" in one and old["field"] == one["field"]), None)
        if twin and word == "any":
            found[found.index(twin)] = one_of(one["field"], twin["in"] + one["in"])
        elif one not in found:
            found.append(one)
    return {word: found} if len(found) > 1 else found[0] if found else None


def conjuncts(condition: Json | None) -> list[Json]:
    if condition and "all" in condition:
        return [part for one in condition["all"] for part in conjuncts(one)]
    return [condition] if condition else []


def negated(condition: Json) -> Json:
    return condition.get("not") or {"not": condition}


def narrowed(measure: Json, *conditions: Json) -> Json:
    where = joined("all", [*conjuncts(measure.get("where")), *conditions])
    return {**measure, "where": where} if where else measure


def kind_of(measure: Json) -> str:
    return next(key for key in measure if key not in ("where", "weighted"))


def parts_of(whole: object) -> Iterator[Json]:
    """Every measure, condition and analysis within it."""
    if isinstance(whole, dict):
        yield whole
    for part in whole.values() if isinstance(whole, dict) else whole if isinstance(whole, list) else ():
        yield from parts_of(part)


def bound_of(test: Json) -> Json:
    return {key: test[key] for key in ("op", "value", "to") if key in test}


def query_of_analysis(given: Json) -> Query:
    days = {key: datetime.date.fromisoformat(str(given[key])) for key in ("date", "since") if key in given}
    return Query(**{**given, **days, "where": conjuncts(given.get("where"))})


def query_of(plan: Plan) -> Query:
    given = plan.as_json()
    if plan.intent == "analysis":
        return query_of_analysis(given | {"by": plan.keys})
    party = "group" if plan.level == "group" else "counterparty"

    def filters(side: dict[str, list[str]]) -> list[Json]:
        return [one_of(party if name == "counterparty" else name, values) for name, values in side.items()]

    where = [one_of(party, plan.subjects)] if plan.subjects else []
    where += [*filters(plan.only), *map(negated, filters(plan.except_)), *conjuncts(given.get("where"))]
    query = Query(measures=[EXPOSURE], where=where, date=plan.date, since=plan.since, by=plan.keys)
    bound = {"op": plan.op, "value": given.get("amount")} | ({"to": given["amount_to"]} if "amount_to" in given else {})
    if plan.intent in ("counterparty_exposure", "change"):
        query.by = [party] if len(plan.subjects) > 1 else []
        query.measures = [{"change": EXPOSURE} if plan.intent == "change" else EXPOSURE]
    elif plan.intent == "top_counterparties":
        query.by, query.n = [party], plan.n or DEFAULT_N
    elif plan.intent == "exposures_above" and plan.level == "exposure":
        query.by, query.where = ["deal"], [*where, {"field": "exposure", **bound}]
    elif plan.intent == "exposures_above":
        query.by, query.having = [party], [{"measure": 0, **bound}]
    elif plan.intent not in ("portfolio_total", "breakdown"):
        own = set(INTENT_SPECS[plan.intent].fields) - {"subjects", "n", "since"}
        query.intent, query.measures, query.by, query.n, query.level = plan.intent, [], [], plan.n, party
        query.extras = {key: value for key, value in given.items() if key in own}
    return query


def plan_of(query: Query, contents: Contents) -> Plan:
    """Raises ValueError where the parts make no plan."""
    if query.intent != "analysis":
        return Plan.model_validate(_plain(query, query.intent, contents, n=query.n, **query.extras))
    whole = {"intent": "analysis", **query.as_analysis()}
    return Plan.model_validate(_shorthand(query, contents) if is_plain(query, contents) else whole)


def is_plain(query: Query, contents: Contents) -> bool:
    """Whether a plain intent or a named analysis says it. Programs rely on their figures."""
    return query.intent != "analysis" or "where" not in (_shorthand(query, contents) or ["where"])


def _shorthand(query: Query, contents: Contents) -> Json | None:
    is_split = query.measures == [{"share": EXPOSURE}, EXPOSURE] and not (query.where or query.n or query.having)
    measures = [EXPOSURE] if is_split and _filter_key("".join(query.by), contents) else query.measures  # It has shares.
    if query.assume or query.per or query.order == "asc" or len(query.by) > 1 or len(measures) != 1:
        return None
    measure, by = measures[0], "".join(query.by)
    named = next((one for one in query.where if one.get("field") in PARTIES and "in" in one), {"field": "", "in": []})
    is_each_named = by == named["field"] if by else len(named["in"]) == 1
    is_whole = not (query.n or query.having)
    level = by if by in PARTIES else None
    if measure == {"change": EXPOSURE} and is_whole and (is_each_named or not by):
        return _plain(query, "change", contents, has_subjects=is_each_named)
    if query.since:
        return None
    sizes = [one for one in query.where if one.get("field") == "exposure" and "op" in one]
    if len(sizes) == 1 and is_whole and (measure, by) in ((EXPOSURE, "deal"), ({"count": "deal"}, "")):
        rest = Query(where=[one for one in query.where if one not in sizes], date=query.date)
        return _plain(rest, "exposures_above", contents, level="exposure", **_amounts(sizes[0]))
    if measure != EXPOSURE:
        return None
    if level and query.n and not query.having:
        return _plain(query, "top_counterparties", contents, level=level, n=None if query.n == DEFAULT_N else query.n)
    if level and len(query.having) == 1 and not query.n:
        return _plain(query, "exposures_above", contents, level=level, **_amounts(query.having[0]))
    if is_whole and (is_each_named or not by):
        return _plain(query, "counterparty_exposure" if is_each_named else "portfolio_total", contents)
    key = _filter_key(by, contents)
    return _plain(query, "breakdown", contents, by=key) if is_whole and key and not level else None


def _amounts(test: Json) -> Json:
    return {"op": test["op"], "amount": test["value"], "amount_to": test.get("to")}


def _filter_key(name: str, contents: Contents) -> str | None:
    """What `only`, `except` and a breakdown call a field, if they take it."""
    known = contents.policy.all_fields.get(name)
    return name if name in CATEGORIES else known.dimension if known else None


def _plain(
    query: Query, intent: str, contents: Contents, *, level: str | None = None, has_subjects: bool = True, **keys: Any
) -> Json:
    """A plain intent's plan. What `subjects`, `only` and `except` cannot say stays in `where`."""
    is_of_groups = query.level == "group" or any(one.get("not", one).get("field") == "group" for one in query.where)
    level = level or ("group" if is_of_groups else "counterparty")
    party = "group" if level == "group" else "counterparty"
    plan: Json = {"intent": intent, "level": level, "date": query.date, "since": query.since, "only": {}, "except": {}}
    rest, directory = [], contents.directory
    for condition in query.where:
        test = condition.get("not", condition)
        side, name = plan["except" if "not" in condition else "only"], test.get("field", "")
        key = "counterparty" if name == party else _filter_key(name, contents)
        is_subjects = has_subjects and "subjects" in INTENT_SPECS[intent].fields and "subjects" not in plan
        if "in" not in test or not key or key in side:
            rest.append(condition)
        elif key == "counterparty" and test is condition and is_subjects:
            plan["subjects"] = test["in"]
        elif name == "group":  # In a filter a name stands only for those below it.
            side[key] = [directory.label(directory.top(one)) for text in test["in"] for one in directory.find(text)]
        else:
            side[key] = test["in"]
    plan |= {"where": joined("all", rest), **keys}
    return {key: value for key, value in plan.items() if value not in (None, {})}
