"""The parts of a plan as chips, each with the addresses that change it."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from flask import url_for

from probant.book.release.release import Book, Release
from probant.engine.quantities import upper_first
from probant.language.query import Json, Query, query_of
from probant.language.rendering import condition_text, field_name, measure_name
from probant.model.analysis import Analysis, Not
from probant.model.errors import InputError
from probant.model.plan import DEFAULT_N, RECORDS, Plan
from probant.model.units import unit_of
from probant.web.ui import formats
from probant.web.ui.addresses import if_superseded, plan_text
from probant.web.ui.texts import language, t, words
from probant.workflows.exploring.plan_edits import Place, settled, spans_dates, without

SIGNS = {">": ">", ">=": "≥", "<": "<", "<=": "≤"}
_BY_LEVEL = ("limit_breaches", "concentration", "headroom")
_MOST = {"measures": 8, "by": 3, "having": 8, "assume": 8}


class Chip(NamedTuple):
    text: str
    editor: str
    removal: str | None = None


class Clause(NamedTuple):
    name: str
    chips: list[Chip]
    additions: list[tuple[str, str]]  # Each one's text, and the address of its editor.


@dataclass
class Exploration:
    """One plan on one release."""

    plan: Plan
    release: Release

    @cached_property
    def query(self) -> Query:
        return query_of(self.plan)

    @cached_property
    def book(self) -> Book:
        return self.release.book(self.plan.date if self.plan.date in self.release.dates else None)

    @cached_property
    def kept(self) -> dict[str, Any]:
        """What every address about it carries. Only an old release is named, so that an address follows the book."""
        return {"plan": plan_text(self.plan.as_json()), "release": if_superseded(self.release.id)}

    @property
    def picked_date(self) -> date | None:
        """For the menu to keep."""
        return self.plan.date if self.plan.date in self.release.dates[:-1] else None

    def address(self, query: Query) -> str | None:
        """None where these parts make no plan."""
        try:
            plan = settled(query, self.release.contents)
        except (ValueError, InputError):
            return None
        return url_for("explore.page", **self.kept | {"plan": plan_text(plan.as_json())})

    def editor(self, place: Place, field: str | None = None) -> str:
        return url_for("explore.page", **self.kept, **place._asdict(), field=field)

    def measure_text(self, measure: Json) -> str:
        return upper_first(measure_name(Analysis(measures=[measure]).measures[0], self.release.contents, language()))

    def condition_text(self, condition: Json) -> str:
        return condition_text(Not.model_validate({"not": condition}).not_, self.release.contents, language())

    def field_text(self, name: str) -> str:
        return upper_first(field_name(name, self.release.contents, language()))

    def unit_of(self, measure: int) -> str:
        return unit_of(
            Analysis.model_validate({"measures": self.query.measures}).measures[measure], self.release.policy
        )

    def clauses(self) -> list[Clause]:
        query = self.query
        if query.intent == "analysis":
            shown = [self._listed("measures", map(self.measure_text, query.measures))]
            shown += [self._listed("by", map(self.field_text, query.by))]
        else:
            shown = [self._named()]
        if query.intent not in RECORDS:
            shown += [self._listed("where", map(self.condition_text, query.where))]
        if query.by:
            shown += [self._lines()]
        if query.intent == "analysis":
            shown += [self._listed("assume", map(self._assumption_text, query.assume))]
        return [*shown, *[self._dates()] * (query.intent != "corrections")]

    def _listed(self, part: str, texts: Any) -> Clause:
        places = [(text, Place(part, at)) for at, text in enumerate(texts)]
        chips = [Chip(text, self.editor(place), self.address(without(self.query, place))) for text, place in places]
        has_room = part not in _MOST or len(chips) < _MOST[part]
        return Clause(part, chips, [(t(f"explore.add_{part}"), self.editor(Place(part)))] * has_room)

    def _named(self) -> Clause:
        query, chips = self.query, [Chip(t(f"explore.named_{self.query.intent}"), self.editor(Place("measures")))]
        if query.intent in _BY_LEVEL:
            chips.append(Chip(t(f"subjects.{query.level}"), self.editor(Place("level"))))
        if query.intent == "concentration":
            chips.append(Chip(t("explore.top_desc", n=query.n or DEFAULT_N), self.editor(Place("rank"))))
        if query.intent == "headroom":
            amount = formats.compact(Decimal(query.extras.get("amount", 0)))
            chips.append(Chip(t("explore.deal_of", amount=amount), self.editor(Place("amount"))))
        return Clause("measures", chips, [])

    def _lines(self) -> Clause:
        query, clause = self.query, self._listed("having", map(self._threshold_text, self.query.having))
        if not (query.n or query.order or query.per):
            clause.additions.insert(0, (t("explore.add_rank"), self.editor(Place("rank"))))
            return clause
        texts = [t(f"explore.{'top' if query.n else 'order'}_{query.order or 'desc'}", n=query.n)]
        texts = texts * bool(query.n or query.order)
        texts += [t("explore.per", field=self.field_text(name)) for name in query.per]
        unranked = self.address(replace(query, n=None, order=None, per=[]))
        clause.chips.insert(0, Chip(" · ".join(texts), self.editor(Place("rank")), unranked))
        return clause

    def _dates(self) -> Clause:
        query, latest = self.query, self.release.dates[-1]
        text = formats.day(query.date) if query.date else t("explore.latest", date=formats.day(latest))
        chips = [
            Chip(text, self.editor(Place("date")), self.address(replace(query, date=None)) if query.date else None)
        ]
        if query.since:
            text = t("explore.since", date=formats.day(query.since))
            chips.append(Chip(text, self.editor(Place("since")), self.address(replace(query, since=None))))
        may_look_back = not query.since and self.release.dates[0] < self.book.date
        additions = [(t("explore.add_since"), self.editor(Place("since")))]
        return Clause("date", chips, additions if may_look_back and spans_dates(query, self.release.contents) else [])

    def _threshold_text(self, test: Json) -> str:
        is_ratio, name = (
            self.unit_of(test["measure"]) == "ratio",
            self.measure_text(self.query.measures[test["measure"]]),
        )
        low, high = (_exact(Decimal(test.get(end, 0)), is_percent=is_ratio) for end in ("value", "to"))
        return f"{low} ≤ {name} ≤ {high}" if test["op"] == "between" else f"{name} {SIGNS[test['op']]} {low}"

    def _assumption_text(self, assumed: Json) -> str:
        field = self.release.policy.all_fields.get(assumed.get("field", ""))
        step = Decimal(assumed["times"]) - 1 if "times" in assumed else Decimal(assumed["plus"])
        if "plus" in assumed and field and field.type == "fraction":
            said = words().say("format.points", number=formats.rate(step * 100))
        else:
            said = _exact(step, is_percent="times" in assumed)
        text = f"{self.field_text(field.name) if field else t('explore.all_amounts')} {'+' * (step >= 0)}{said}"
        return f"{text} · {self.condition_text(assumed['where'])}" if "where" in assumed else text


def _exact(number: Decimal, *, is_percent: bool) -> str:
    return words().say("format.percent", number=formats.rate(number * 100)) if is_percent else formats.rate(number)
