"""What opens under a chip: choices that are one click, and a form for what has to be typed or ticked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from probant.engine.catalog import MOST_VALUES, catalog_of
from probant.engine.quantities import upper_first
from probant.language.query import PARTIES, Json, Query, kind_of, negated
from probant.language.rendering import value_label
from probant.model.fields import Field
from probant.model.units import is_year
from probant.web.roles import sees_all
from probant.web.ui import formats
from probant.web.ui.chips import Exploration
from probant.web.ui.texts import language, t
from probant.workflows.exploring import offers
from probant.workflows.exploring.plan_edits import Joint, Place, leading_with, put, within_its_lines

_NAMED = ("concentration", "data_quality", "freshness")
_ON_THE_WHOLE_BOOK = ("limits", "limit_breaches", "large_exposures", "headroom", "reconciliation")
_JOINTS: tuple[Joint, ...] = ("ratio", "plus", "minus", "narrow")
_UNITS = {"fraction": "ratio"}
Link = tuple[str, str | None]  # A choice that makes no plan has no address, and is not shown.


@dataclass
class Editor:
    """`form` names a form of parts/editor.html, which takes `given`."""

    x: Exploration
    place: Place
    subject: str | None  # The field or the measure that was picked first.
    title: str = ""
    choices: list[tuple[str, list[Link]]] = field(default_factory=list)
    form: str = ""
    given: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.query, self.piece, part = self.x.query, self.place.piece_of(self.x.query), self.place.part
        self.title = t(f"explore.pick_{self.place.joint or part}")
        getattr(self, "_where" if self.place.joint == "narrow" else f"_{part}")()

    def _offer(self, heading: str, links: Iterable[Link]) -> None:
        if found := [one for one in links if one[1]]:
            self.choices.append((heading and t(f"explore.{heading}"), found))

    def _putting(self, piece: Any) -> str | None:
        return self.x.address(put(self.query, self.place, piece))

    def _joining(self, *joints: Joint) -> list[Link]:
        return [(t(f"explore.join_{one}"), self.x.editor(self.place._replace(joint=one))) for one in joints]

    def _measures(self) -> None:
        x, query, at = self.x, self.query, self.place.at
        if at is not None and not self.place.joint:
            self._offer("shown_as", ((t(f"explore.as_{name}"), self._putting(one)) for name, one in self._guises()))
            first = [(t("explore.put_first"), x.address(leading_with(query, at)))] * bool(at)
            self._offer("combined", [*self._joining(*_JOINTS), *first])
        for heading, measures in offers.usual_measures(x.book).items():
            new = (one for one in measures if self.place.joint or one not in query.measures)
            self._offer(heading, ((x.measure_text(one), self._putting(one)) for one in new))
        if not self.place.joint:
            names = (one for one in (*_ON_THE_WHOLE_BOOK * sees_all(), *_NAMED) if one != query.intent)
            plans = ((one, Query(one, where=query.where, date=query.date, level=query.level)) for one in names)
            self._offer("named", ((t(f"explore.named_{name}"), x.address(one)) for name, one in plans))
        self.form, self.given = "measure", {"groups": offers.further_measures(x.book)}

    def _guises(self) -> Iterator[tuple[str, Json]]:
        book, measure = self.x.book, self.piece
        if (kind := kind_of(measure)) in ("share", "change", "growth", "abs") and "where" not in measure:
            yield "plain", measure[kind]
        if self.query.by and kind != "share":
            yield "share", {"share": measure}
        if kind in ("change", "growth"):
            yield "abs", {"abs": measure}
        elif book.release.date_before(book.date):
            yield from ((one, {one: measure}) for one in ("change", "growth"))
        if book.policy.limits.tier1_at(book.date) and sees_all() and self.x.unit_of(self.place.at or 0) == "money":
            yield "tier1", {"ratio": [measure, "tier1"]}

    def _by(self) -> None:
        x, query = self.x, self.query
        names = (one.name for one in offers.split_fields(x.book) if one.name not in query.by)
        self._offer("", sorted((x.field_text(name), self._putting(name)) for name in names))
        if self.place.at:
            swapped = replace(query, by=[self.piece, *(one for one in query.by if one != self.piece)])
            self._offer("combined", [(t("explore.put_first"), x.address(swapped))])

    def _where(self) -> None:
        x, old = self.x, {} if self.place.joint else self.piece or {}
        test = old.get("not", old)
        name = self.subject or ("among" not in test and test.get("field"))
        if known := x.release.policy.all_fields.get(name or ""):
            self._test(known, old if test.get("field") == name else {})
        else:
            self._offer("segments", ((x.condition_text(one), self._putting(one)) for one in offers.segments(x.book)))
            names = (one.name for one in offers.filter_fields(x.book))
            self._offer("fields", sorted((x.field_text(one), x.editor(self.place, one)) for one in names))
        if old:
            self._offer("combined", [(t("explore.opposite"), self._putting(negated(old))), *self._joining("or")])

    def _test(self, known: Field, old: Json) -> None:
        test, self.subject, self.title = old.get("not", old), known.name, self.x.field_text(known.name)
        is_ranked = known.type != "category" or is_year(known)
        values = self._values(known, test.get("in", []))
        is_open = known.name == "deal" or len(values) >= MOST_VALUES  # Not all are listed, so one may be typed.
        self.form = "filter"
        self.given = {"field": known, "options": values, "ticked": test.get("in", []), "is_negated": "not" in old}
        self.given |= {
            "is_ranked": is_ranked,
            "is_open": is_open,
            "bound": _bound(test, _UNITS.get(known.type, known.type)),
        }
        if known.name not in (*PARTIES, "deal", "exposure"):
            tests = ({"field": known.name, "blank": one} for one in (True, False))
            self._offer("blanks", ((self.x.condition_text(one), self._putting(one)) for one in tests))

    def _values(self, known: Field, ticked: list[str]) -> list[tuple[str, str]]:
        contents = self.x.release.contents
        if known.name in PARTIES:
            found = (one for name in contents.largest for one in contents.directory.find(name))
            held = [contents.directory.label(one) for one in found]
        else:
            held = next((one.values for one in catalog_of(self.x.release).fields if one.name == known.name), [])
        values = dict.fromkeys([*held, *ticked] if known.is_category else [])
        labelled = [(one, upper_first(value_label(known.name, one, contents, language()))) for one in values]
        if known.order:
            return labelled[::-1] if known.name.startswith("rating") else labelled
        return sorted(labelled, key=lambda one: (one[0] not in ticked, one[1].casefold()))

    def _having(self) -> None:
        x, measures = self.x, self.query.measures
        picked = str(self.piece["measure"]) if self.piece else self.subject or "0" * (len(measures) == 1)
        if picked not in map(str, range(len(measures))):
            self._offer("", ((x.measure_text(one), x.editor(self.place, str(at))) for at, one in enumerate(measures)))
            return
        self.subject, self.title = picked, x.measure_text(measures[int(picked)])
        self.form, self.given = "threshold", {"bound": _bound(self.piece or {}, x.unit_of(int(picked)))}
        self._offer_its_lines()

    def _rank(self) -> None:
        self.form = "rank"
        self._offer_its_lines()

    def _offer_its_lines(self) -> None:
        query = self.query
        if len(query.by) == 1 and query.by != ["date"] and (query.n or query.having) and not query.assume:
            self._offer("go_on", [(t("explore.within_lines"), self.x.address(within_its_lines(query)))])

    def _assume(self) -> None:
        old, fields = self.piece or {}, {one.name: one for one in offers.numeric_fields(self.x.book)}
        is_points = (known := fields.get(old.get("field", ""))) and known.type == "fraction"
        step = (Decimal(old["times"]) - 1) * 100 if "times" in old else Decimal(old.get("plus", 0))
        self.form = "assumption"
        self.given = {"fields": fields, "old": old, "step": _plain(step * (100 if is_points and "plus" in old else 1))}
        self._offer("combined", self._joining("narrow") if old else [])

    def _date(self) -> None:
        days = ((formats.day(day), replace(self.query, date=day)) for day in reversed(self.x.release.dates))
        latest = (t("explore.always_latest"), replace(self.query, date=None))
        self._offer("", ((text, self.x.address(query)) for text, query in (latest, *days)))

    def _since(self) -> None:
        days = (day for day in reversed(self.x.release.dates) if day < self.x.book.date)
        self._offer("", ((formats.day(day), self.x.address(replace(self.query, since=day))) for day in days))

    def _level(self) -> None:
        self._offer("", ((t(f"subjects.{one}"), self.x.address(replace(self.query, level=one))) for one in PARTIES))

    def _amount(self) -> None:
        self.form = "amount"


def _bound(test: Json, unit: str) -> dict[str, Any]:
    """A comparison as its form shows it: a rate in per cent, and an amount in its largest round unit."""
    ends, scale = {end: test[end] for end in ("value", "to") if end in test}, 1
    if unit in ("money", "ratio"):
        numbers = {end: Decimal(text) for end, text in ends.items()}
        scale = next((one for one in (10**6, 10**3) if all(not end % one for end in numbers.values())), 1)
        ends = {end: _plain(one * 100 if unit == "ratio" else one / scale) for end, one in numbers.items()}
    return {"op": test.get("op", ">"), "unit": unit, "scale": scale, **ends}


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
