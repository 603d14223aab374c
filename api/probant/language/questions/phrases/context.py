"""What the meaning of a phrase depends on, and the pieces that phrases are made of."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from probant.book.release.contents import Contents
from probant.language.query import PARTIES, Json, Query, kind_of
from probant.language.questions.dates import When
from probant.language.questions.lexer import Scan
from probant.language.questions.lexicon import lexicon
from probant.language.questions.parser import Phrase
from probant.language.questions.quantities import Quantity
from probant.language.questions.vocabulary import Vocabulary, vocabulary_of
from probant.language.rendering import unit_of
from probant.model.folding import fold

IN_DAYS = {"days": 1, "weeks": 7}
IN_MONTHS = {"months": 1, "quarters": 3, "years": 12}
_LATE_DAYS = IN_DAYS | {"months": 30, "years": 365}  # Three months late is 90 days, by custom.
_MOST_PER_CENT = 500
LIKELY = "likely"  # The tag of a phrase whose meaning is a guess.
_SAME_FAMILY = {"region": "country", "group": "counterparty", "residual_years": "maturity_date"}


class Bound(NamedTuple):
    op: str
    value: Quantity
    to: Quantity | None = None


class Time(NamedTuple):
    relation: str  # in, since, versus, between, over, within, before, after, until or onward.
    when: When
    to: When | None = None


@dataclass
class Context:
    contents: Contents
    scan: Scan
    anchor: date  # The reporting date from which "the next 90 days" run.
    compose: Callable[[tuple[Phrase, ...]], Query | None]  # Reads a question within the question.

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.contents)

    def words(self, phrase: Phrase) -> str:
        return " ".join(span.words for span in self.scan.spans[phrase.first : phrase.end])

    def traits(self, phrase: Phrase) -> frozenset[str]:
        known = lexicon(self.scan.language).traits
        return frozenset().union(*(known.get(span.words, ()) for span in self.scan.spans[phrase.first : phrase.end]))

    def type_of(self, name: str) -> str:
        return self.vocabulary.fields[name].type

    def is_built_in(self, measure: Json) -> bool:
        """Whether the field that it takes is one that every book may have."""
        field = self.vocabulary.fields.get(str(measure[kind_of(measure)]))
        return not field or field.is_built_in

    def spelled_out(self, condition: Json) -> Json:
        """A segment's own condition."""
        if "segment" not in condition:
            return condition
        segment = self.contents.policy.definitions.segments[condition["segment"]]
        return self.spelled_out(segment.at(self.anchor).as_json())

    def definition_of(self, measure: Json) -> Json:
        """A metric's own measure."""
        metrics = self.contents.policy.definitions.metrics
        return metrics[measure["metric"]].measure.as_json() if "metric" in measure else measure

    def fields_in(self, part: object) -> set[str]:
        """The fields that it needs, through segments and metrics. Either side of a segment's `any` will do."""
        if isinstance(part, list):
            return set().union(*map(self.fields_in, part))
        if not isinstance(part, dict):
            return {part} if isinstance(part, str) and part in self.vocabulary.fields else set()
        named: list[Json] = [self.spelled_out(part)] if "segment" in part else []
        named += [self.definition_of(part)] if "metric" in part else []
        inner = [value for key, value in part.items() if key not in ("in", "value", "to", "segment", "metric")]
        options = [self.fields_in(one) for whole in named for one in whole.get("any", [whole])]
        return self.fields_in(inner) | min(options, key=lambda one: len(one - self.vocabulary.loaded), default=set())

    def family_of(self, condition: Json) -> str:
        """What a condition is about. Two of one family are rivals: a follow-up puts one in the other's place."""
        test = self.spelled_out(condition)
        if inner := test.get("not") or (test.get("any") or test.get("all") or [None])[0]:
            return self.family_of(inner)
        return self.family_of_field(test["field"])

    def family_of_field(self, name: str) -> str:
        field = self.vocabulary.fields.get(name)
        return _SAME_FAMILY.get(name) or (field.of if field and field.origin == "derived" else None) or name

    def is_of_parties(self, condition: Json) -> bool:
        """Whether it says who the counterparty is, and not what the deal is."""
        family = self.family_of(condition)
        field = self.vocabulary.fields.get(family)
        return family in (*PARTIES, "country", "sector") or bool(field and field.is_category and not field.is_built_in)

    def test_of(self, bound: Bound, measure: Json) -> Json | None:
        """A bound in the unit of a measure, as `op`, `value` and `to`."""
        values = [self._in_unit(one, measure) for one in (bound.value, bound.to) if one]
        if None in values:
            return None
        ends = [f"{value.normalize():f}" for value in sorted(one for one in values if one is not None)]
        op = "between" if bound.op == "=" else bound.op
        return {"op": op, "value": ends[0]} | ({"to": ends[-1]} if op == "between" else {})

    def likely_test_of(self, bound: Bound, measure: Json) -> tuple[Json | None, bool]:
        """Also whether it is a guess: a number of the policy's may well be counted in the unit that is said."""
        field = self.vocabulary.fields.get(str(measure[kind_of(measure)]))
        if (test := self.test_of(bound, measure)) or not field or field.is_built_in or field.type != "number":
            return test, False
        ends = (
            one and one._replace(unit="number") if one and one.unit in IN_DAYS | IN_MONTHS else one for one in bound[1:]
        )
        return self.test_of(Bound(bound.op, *ends), measure), True  # type: ignore[arg-type]

    def _in_unit(self, quantity: Quantity, measure: Json) -> Decimal | None:
        unit, value, name = unit_of(measure, self.contents), quantity.value, measure[kind_of(measure)]
        if unit == "money":
            is_money = quantity.unit in ("money", "number")
            return value if is_money and quantity.currency in ("", self.contents.policy.reporting_currency) else None
        if unit == "fraction":
            bare = None if value == 1 or value > _MOST_PER_CENT else value / 100 if value > 1 else value
            return value if quantity.unit in ("percent", "points") else bare if quantity.unit == "number" else None
        is_a_term = name in ("days_past_due", "residual_years") or "count" in measure  # "A million" is never so many.
        if quantity.unit == "number" or (quantity.unit == "money" and not (quantity.currency or is_a_term)):
            return value
        if name == "days_past_due":
            return value * _LATE_DAYS[quantity.unit] if quantity.unit in _LATE_DAYS else None
        if name == "residual_years" and quantity.unit in IN_DAYS | IN_MONTHS:
            days = quantity.unit in IN_DAYS
            return round(value * IN_DAYS[quantity.unit] / 365 if days else value * IN_MONTHS[quantity.unit] / 12, 9)
        return value if isinstance(name, str) and self._is_counted_in(name, quantity.unit) else None

    def _is_counted_in(self, name: str, unit: str) -> bool:
        """A field of the policy's has no unit but in its words: `term_months`."""
        field = self.vocabulary.fields.get(name)
        said = fold(" ".join([name, field.claims or "", *field.wording["en"].words])) if field else ""
        spoken = {"months": ("month", "mois"), "years": ("year", "annee", "age"), "days": ("day", "jour")}
        return any(word in said for word in spoken.get(unit, ()))


def phrase(kind: str, value: object, *tags: str, parts: tuple[Phrase, ...] = ()) -> Phrase:
    """What is built from a guess is a guess."""
    return Phrase(kind, value, frozenset(tags).union(LIKELY for part in parts if LIKELY in part.tags))


def measure_of_field(context: Context, name: str) -> Json:
    """What a field's name alone asks for: amounts add up, and anything else is averaged."""
    return {"sum": name} if context.type_of(name) == "money" else {"mean": name}


def row_test(measure: Json, test: Json) -> Json:
    return {"field": measure[kind_of(measure)], **test}
