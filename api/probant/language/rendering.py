"""Any plan as prose. The grammar reads back what is written here, so a change to one is a change to both."""

import re
import tomllib
from dataclasses import replace
from datetime import date
from decimal import Decimal, InvalidOperation
from functools import cache
from pathlib import Path
from typing import Any

from probant.book.release.contents import Contents
from probant.language.query import EXPOSURE, PARTIES, Json, Query, conjuncts, kind_of, query_of, query_of_analysis
from probant.language.words import words_in
from probant.model.analysis import Part
from probant.model.fields import Wording
from probant.model.plan import DEFAULT_N, RECORDS, Language, Plan

_COMPOUND = ("ratio", "plus", "minus", "share", "change", "growth", "abs")


def reading_of(plan: Plan, contents: Contents, language: Language) -> str:
    """A question that asks for this plan."""
    text = _Writer(contents, language).query(query_of(plan))
    return text[0].upper() + text[1:]


def measure_name(measure: Part, contents: Contents, language: Language) -> str:
    """A noun phrase with no article: "average PD"."""
    return _Writer(contents, language).measure(measure.as_json())


def condition_text(condition: Part, contents: Contents, language: Language) -> str:
    """What follows "deals": "in stage 3"."""
    return _Writer(contents, language).condition(condition.as_json())


def field_name(field: str, contents: Contents, language: Language) -> str:
    return _Writer(contents, language).wording(field).label


def value_label(field: str, value: str | None, contents: Contents, language: Language) -> str:
    return _Writer(contents, language).value(field, value)


@cache
def _texts(language: Language) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).with_name("texts") / language / "readings.toml").read_text("utf-8"))


def _flat(word: str, condition: Json) -> list[Json]:
    return [part for one in condition[word] for part in _flat(word, one)] if word in condition else [condition]


class _Writer:
    def __init__(self, contents: Contents, language: Language) -> None:
        self.contents, self.language = contents, language
        self.texts, self.words, self.fields = _texts(language), words_in(language), contents.policy.all_fields

    def say(self, table: str, *keys: str, **slots: object) -> str:
        """The first of these keys that the table has, with each slot joined to the word before it."""
        text: str = next(self.texts[table][key] for key in keys if key in self.texts[table])
        text = text.replace("{", "\x00{").format(**slots)
        for pattern, joint in self.texts["joints"].items():
            text = re.sub(pattern.replace("~", "\x00"), joint, text)
        return text.replace("\x00", "")

    def query(self, query: Query, *, is_inner: bool = False) -> str:
        head, query = self._head(query)
        clauses = self._scope(query)
        if clauses and not clauses[0].startswith(tuple(self.texts["plan"]["after_a_comma"])):
            head = f"{head} {clauses.pop(0)}"
        if query.by and query.measures:
            by = self.say("plan", "by", fields=self.words.listed(self.wording(name).label for name in query.by))
            is_bare = not query.where and "(" not in head and not query.says("where")
            head, clauses = (f"{head} {by}", clauses) if is_bare else (head, [*clauses, by])
        clauses += [
            self.say("plan", "having", a=self.measure(measure), bound=self._bound(test, self._unit(measure)))
            for test in query.having
            for measure in [query.measures[test["measure"]]]
        ]
        clauses += self._ranking(query) if query.measures else []
        clauses += map(self._assumption, query.assume)
        return ", ".join([head, *clauses, *self._dates(query, is_inner)])

    def measure(self, measure: Json) -> str:
        kind = kind_of(measure)
        of = measure[kind]
        if "where" in measure:
            bare = {key: value for key, value in measure.items() if key != "where"}
            return self.say("measure", "where", a=self._operand(bare), condition=self.condition(measure["where"]))
        if kind == "metric":
            known = self.contents.policy.definitions.metrics.get(of)
            return self._name_of(of, known.words_in(self.language) if known else [], "metrics")
        if kind == "ratio":
            return self._ratio(*of)
        if kind in ("plus", "minus"):
            return self.say("measure", kind, a=self._operand(of[0]), b=self._operand(of[1]))
        if kind in _COMPOUND:
            is_clear = kind == "abs" and kind_of(of) in ("change", "growth")
            return self.say("measure", kind, a=self.measure(of) if is_clear else self._operand(of))
        if kind == "sum":
            factors = [of] if isinstance(of, str) else of
            names = (self.texts["sum"].get(one) or self.wording(one).label for one in factors)
            return self.say("measure", "times").join(names)
        said, key = self.wording(of), "unweighted" if measure.get("weighted") is False else kind
        return self.say("measure", f"{key}_{said.gender}", key, one=said.label, several=said.plural)

    def condition(self, condition: Json) -> str:
        if "not" in condition:
            return self.say("condition", "not", a=self._enclosed(condition["not"], "all", "any", "not"))
        if word := next((key for key in ("all", "any") if key in condition), None):
            parts = _flat(word, condition)
            if len(parts) == 1:
                return self.condition(parts[0])
            texts = [self._enclosed(one, "all", "any", "not", *["entity"] * (word == "any")) for one in parts[:-1]]
            texts.append(self._enclosed(parts[-1], "all", *(["not"] if word == "any" else [])))
            return self.say("condition", word, parts=self.say("condition", f"{word}_joint").join(texts))
        if "segment" in condition:
            name = condition["segment"]
            known = self.contents.policy.definitions.segments.get(name)
            label = self._name_of(name, known.words_in(self.language) if known else [], "segments")
            return self.say("segment", name, "_other", name=label)
        name = condition["field"]
        said, kind = self.wording(name), self._type(name)
        if "in" in condition:
            return self._values("in", name, condition["in"])
        if "among" in condition:
            return self._among(name, condition["among"])
        if "blank" in condition:
            key = "blank" if condition["blank"] else "known"
            return self.say("condition", f"{key}_{said.gender}", key, field=said.label)
        return self.say("condition", "compare", field=said.label, bound=self._bound(condition, kind, name))

    def wording(self, name: str) -> Wording:
        known = self.fields.get(name)
        return known.wording[self.language] if known else Wording(name, name)

    def value(self, name: str, value: str | None) -> str:
        if value is None or name in ("country", "sector", "product"):
            return self.words.label(name, value).partition(" (")[0].replace(" - ", "-")
        if name == "date":
            return self._quantity(value, "date")
        found = self.contents.directory.find(value) if name in PARTIES else []
        if len(found) == 1:
            has_namesakes = self.contents.directory.label(found[0]) != found[0].name
            return found[0].ids[0] if has_namesakes and found[0].ids else found[0].name
        return self.wording(name).values.get(value, (value,))[0]

    def _head(self, query: Query) -> tuple[str, Query]:
        """The opening words, and what is left to say. A list of names has no measure left."""
        if query.intent != "analysis":
            return self._named(query), query
        is_a_list = (
            query.measures == [EXPOSURE]
            and query.by in (["counterparty"], ["group"], ["deal"])
            and query.order != "asc"
        )
        said, rest = self.wording("".join(query.by)), replace(query, measures=[], having=[])
        if is_a_list and query.n and not query.having:
            key = "largest_one" if query.n == 1 else "largest"
            return self.say("plan", f"{key}_{said.gender}", key, n=query.n, one=said.label, several=said.plural), rest
        sizes = (
            query.having
            if query.by != ["deal"]
            else [one for one in query.where if one.get("field") == "exposure" and "op" in one]
        )
        if (
            is_a_list
            and len(sizes) == 1
            and not (query.n or query.order)
            and not (query.having and query.by == ["deal"])
        ):
            rest.where = [one for one in query.where if one not in sizes]
            return self.say("plan", "above", several=said.plural, bound=self._bound(sizes[0], "money")), rest
        is_total = query.measures == [EXPOSURE] and not (query.where or query.by)
        return self.say("plan", "total") if is_total else self._measures(query.measures), query

    def _named(self, query: Query) -> str:
        extras, deal = query.extras, dict(query.extras.get("deal", {}))
        currency = deal.pop("currency", None)
        amount = self._quantity(extras["amount"], "money", currency) if "amount" in extras else None
        about = [*extras.get("rules", []), *map(self.measure, extras.get("measures", []))]
        about += [self.wording(extras["by"]).label] if "by" in extras else []
        variants = {"_deal": amount, "_on": about, "": True}
        slots = {"amount": amount, "n": query.n or DEFAULT_N, "several": self.wording(query.level).plural}
        keys = [query.intent + suffix for suffix, applies in variants.items() if applies]
        text = self.say(
            "named", *keys, "_other", **slots, about=self.words.listed(about), name=query.intent.replace("_", " ")
        )
        new = [self.say("named", "_new")] if deal.pop("new", False) in (True, "true") else []
        traits = [
            self._values("only" if name in self.texts["only"] else "in", name, [str(value)], to=self.say("plan", "to"))
            for name, value in deal.items()
        ]
        picked = [self.say("named", "_undetermined")] if extras.get("undetermined") else []
        if "utilisation" in extras:
            bound = self._bound({"op": extras["op"], "value": extras["utilisation"]}, "fraction")
            picked.append(self.say("named", "_used", bound=bound))
        return " ".join([text, *new, *traits, *picked])

    def _measures(self, measures: list[Json]) -> str:
        """ "Change in exposure and RWA" would be two changes, so the second is then called a level."""
        measures = [one for at, one in enumerate(measures) if one not in measures[:at]]
        moves = [kind_of(one) in ("change", "growth") for one in measures]
        has_a_mean = any(
            kind_of(one) in ("mean", "min", "max", "median") and self._unit(one) == "money" for one in measures
        )

        def worded(one: Json, is_move: bool) -> str:
            if moves[0] and not is_move:
                return self.say("measure", "level", a=self._operand(one))
            is_a_sum = has_a_mean and list(one) == ["sum"]  # Nor is "average exposure and RWA" clear.
            return self.say("measure", "total", a=self.measure(one)) if is_a_sum else self.measure(one)

        return self.words.listed(map(worded, measures, moves))

    def _scope(self, query: Query) -> list[str]:
        """Simple filters in the fewest words, then one clause for the rest."""
        names = [one.get("not", one).get("field") for one in query.where]
        is_open = "'where'" in repr(query.measures)
        to = self.say(
            "plan", "to" if query.measures[-1:] in ([EXPOSURE], [{"change": EXPOSURE}]) and not query.n else "for"
        )
        kept, dropped, rest = [], [], []
        for condition, name in zip(query.where, names, strict=True):
            test = condition.get("not", condition)
            if (
                "in" not in test
                or name not in self.texts["only"]
                or names.count(name) > 1
                or is_open
                or (name == "sector" and not set(PARTIES).isdisjoint(names))
            ):
                rest.append(condition)
            elif test is condition:
                kept.append(self._values("only", name, test["in"], to=to))
            else:
                dropped.append(self._values("except", name, test["in"], last="and"))
        is_simple = len(rest) == 1 and not is_open and rest[0].keys().isdisjoint(["any", "all", "not", "among"])
        is_simple = is_simple and bool(query.measures) and not (kept or dropped or query.n or query.having)
        key = "where_simple" if is_simple and rest[0].get("field") != "exposure" else "where"
        counted = [self.say("plan", key, condition=self.condition({"all": rest}))] if rest else []
        return [*kept, *dropped, *counted]

    def _values(self, table: str, name: str, values: list[str], last: str = "or", to: str = "") -> str:
        labels = [self.value(name, value) for value in values]
        if name in PARTIES:
            keys = ["group" if name == "group" else "alone" if "group" in one.lower() else "name" for one in labels]
            labels = [self.say("party", key, name=one) for key, one in zip(keys, labels, strict=True)]
        if name == "country" and table != "except":
            rules = self.texts["country_prepositions"].items()
            labels = [next(f"{word} {one}" for word, rule in rules if re.search(rule, one)) for one in labels]
        listed = self.words.listed(labels, last)
        is_a_unit = name == "currency" and values == [self.contents.policy.reporting_currency]
        return self.say(
            table,
            "reporting_currency" if is_a_unit else "",
            name,
            "_other",
            values=listed,
            field=self.wording(name).label,
            to=to,
        )

    def _among(self, name: str, given: Json) -> str:
        inner, said = query_of_analysis({**given, "by": [name]}), self.wording(name)
        is_by_size = inner == Query(measures=[EXPOSURE], by=[name], n=inner.n, order=inner.order and "desc")
        if is_by_size and (inner.n or 0) > 1:
            return self.say("condition", "top", n=inner.n, several=said.plural)
        return self.say("condition", "among", field=said.label, lines=self.query(inner, is_inner=True))

    def _enclosed(self, condition: Json, *kinds: str) -> str:
        text = self.condition(condition)
        return f"({text})" if any(kind in condition or kind == condition.get("field") for kind in kinds) else text

    def _operand(self, measure: Json | str) -> str:
        if isinstance(measure, str):
            return self.say("measure", "tier1")
        is_compound = kind_of(measure) in _COMPOUND and "where" not in measure
        return f"({self.measure(measure)})" if is_compound else self.measure(measure)

    def _ratio(self, a: Json | str, b: Json | str) -> str:
        if isinstance(a, dict) and isinstance(b, dict) and "where" not in b:
            if "where" in a and a == {**b, "where": a["where"]}:
                return self.say("measure", "part", a=self._operand(b), condition=self.condition(a["where"]))
            if b.get("count") in PARTIES and list(a) == ["sum"] and isinstance(a["sum"], str):
                said = self.wording(a["sum"])
                mean = self.say("measure", f"mean_{said.gender}", "mean", one=said.label)
                return self.say("measure", "per", a=mean, one=self.wording(b["count"]).label)
        return self.say("measure", "of_tier1" if b == "tier1" else "ratio", a=self._operand(a), b=self._operand(b))

    def _ranking(self, query: Query) -> list[str]:
        order = query.order or "desc"
        texts = [self.say("plan", f"top_{order}" if query.n else order, n=query.n)] if query.n or query.order else []
        if query.per:
            texts.append(
                self.say("plan", "per", fields=self.words.listed(self.wording(one).label for one in query.per))
            )
        return [" ".join(texts)] if texts else []

    def _assumption(self, assumed: Json) -> str:
        name = assumed.get("field")
        subject = self.wording(name).label if name else self.say("assume", "amounts")
        if "times" in assumed:
            text = self.say("assume", "times", field=subject, by=self._number(Decimal(assumed["times"])))
        else:
            plus, kind = Decimal(assumed["plus"]), self._type(name or "exposure")
            by = self._quantity(str(abs(plus)), "points" if kind == "fraction" else kind)
            text = self.say("assume", "minus" if plus < 0 else "plus", field=subject, by=by)
        where = conjuncts(assumed.get("where"))
        return self.say("assume", "where", text=text, condition=self.condition({"all": where})) if where else text

    def _dates(self, query: Query, is_inner: bool) -> list[str]:
        day, dates = query.date or self.contents.dates[-1], self.contents.dates
        since = query.since if query.looks_back or "date" in query.by or query.intent == "limits" else None
        if query.intent in RECORDS and not query.date:
            return []
        if query.looks_back and "date" not in query.by and not is_inner:
            since = since or max((one for one in dates if one < day), default=None)
        if is_inner and not query.date:
            return [self.say("plan", "since", since=self.words.day(since))] if since else []
        key = "period" if since else "until" if "date" in query.by else "date"
        return [self.say("plan", key, date=self.words.day(day), since=since and self.words.day(since))]

    def _bound(self, test: Json, kind: str, name: str = "") -> str:
        ends = {key: test[key] for key in ("value", "to") if key in test}
        is_label = kind in ("ordered", "category")
        slots = {key: self.value(name, end) if is_label else self._quantity(end, kind) for key, end in ends.items()}
        return self.say("date_bound" if kind == "date" else "rank_bound" if is_label else "bound", test["op"], **slots)

    def _quantity(self, text: str, kind: str, currency: str | None = None) -> str:
        try:
            if kind == "date":
                return self.words.day(date.fromisoformat(text))
            number = self._number(Decimal(text) * (100 if kind in ("fraction", "points") else 1))
        except (ValueError, InvalidOperation):  # The engine turns such a plan away, and says why.
            return text
        return self.say(
            "quantity", kind, "number", number=number, currency=currency or self.contents.policy.reporting_currency
        )

    def _number(self, value: Decimal) -> str:
        """Exact. Never with three decimals, which would read as thousands."""
        places = max(0, -int(value.normalize().as_tuple().exponent))
        return self.words.number(value, places + (places == 3 and abs(value) >= 1))

    def _type(self, name: str) -> str:
        return self.fields[name].type if name in self.fields else "category"

    def _unit(self, measure: Json) -> str:
        return unit_of(measure, self.contents)

    def _name_of(self, name: str, words: list[str], table: str) -> str:
        """A policy's own name comes first, as its words may be in either language."""
        is_own = name in getattr(self.contents.policy, table) and not isinstance(
            getattr(self.contents.policy, table)[name].words, dict
        )
        return name.replace("_", " ") if is_own or not words else words[0]


def unit_of(measure: Json | str, contents: Contents) -> str:
    """money, fraction or number."""
    if isinstance(measure, str):
        return "money"
    kind = kind_of(measure)
    of = measure[kind]
    if kind == "metric":
        known = contents.policy.definitions.metrics.get(of)
        return unit_of(known.measure.as_json(), contents) if known else "number"
    if kind == "ratio":
        first, second = (unit_of(one, contents) for one in of)
        return "fraction" if first == second else first
    if kind in ("plus", "minus", "change", "abs"):
        return unit_of(of[0] if kind in ("plus", "minus") else of, contents)
    if kind in ("share", "growth", "sum", "count"):
        return {"sum": "money", "count": "number"}.get(kind, "fraction")
    known_field = contents.policy.all_fields.get(of)
    return known_field.type if known_field else "number"
