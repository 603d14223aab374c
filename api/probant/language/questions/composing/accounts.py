"""A second opinion on a finished query: each phrase, as it was parsed, must have left its mark on it.

The steps that compose a query decide by defaults, and a default may swallow a phrase. These checks know nothing of
those steps. A phrase that fails one makes the reading only likely.
"""

from collections.abc import Callable

from probant.language.query import EXPOSURE, Json, parts_of
from probant.language.questions.composing.nouns import FIGURES, UNITS, things_of
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, Item, Sentence
from probant.language.rendering import unit_of

_RELATED = {"counterparty": "group", "maturity_band": "maturity_year"}


def check_accounts(sentence: Sentence) -> None:
    if sentence.query.intent == "analysis":
        account = _Account(sentence)
        sentence.doubt(*(one for one in sentence.said if one.kind in _CHECKS and not _CHECKS[one.kind](account, one)))
        sentence.doubt(*sentence.said, when=not (account.makes_sense() and account.keeps_the_rest()))


class _Account:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.query, self.said = sentence, sentence.query, sentence.said
        self.parts = list(parts_of(self.query.as_analysis()))
        self.keys = {key for part in self.parts for key in part}
        self.things = {*self.query.by, *(part["count"] for part in self.parts if "count" in part)}
        self.things |= {part["field"] for part in self.parts if "among" in part}
        self.is_replaced = sentence.has("INSTEAD_OF") or sentence.has(*_ON_LIMITS)

    def has_things(self, field: str | None) -> bool:
        """Whether they are listed, counted or ranked. A figure such as the largest amount is one deal's."""
        is_of_a_deal = field == "deal" and not self.keys.isdisjoint(["min", "max", "mean", "median"])
        return is_of_a_deal or field in self.things or _RELATED.get(str(field)) in self.things

    def makes_sense(self) -> bool:
        """Plans that can be run, and that nobody asks for unless they spell them out."""
        query, context = self.query, self.sentence.context
        if any(one.kind in ("scope", "assumption") or one.tagged("closed") for one in self.said):
            return True
        is_the_whole = any(
            one.get("where") in query.where
            for part in self.parts
            for one in part.get("ratio", [])[:1]
            if isinstance(one, dict)
        )
        is_dated = any(context.family_of(one) in ("maturity_date", "start_date") for one in query.where)
        split = [name for one in self.said if one.kind == "by" for name in one.value]
        is_one_line = any(one.get("field") in split and len(one.get("in", ())) == 1 for one in query.where)
        was_a_series = self.sentence.earlier and "date" in self.sentence.earlier.by
        return not (
            is_the_whole  # A share of itself.
            or (is_one_line and not self.sentence.is_follow_up)
            or any(one.get("count") in query.by for one in query.measures)  # One on each line.
            or (is_dated and "date" in query.by and self.sentence.is_follow_up)  # Months of maturity are no field.
            or (query.assume and query.looks_back and self.sentence.is_follow_up)
            or (was_a_series and [one.kind for one in self.said] == ["AGGREGATE"])  # It would be over time.
        )

    def keeps_the_rest(self) -> bool:
        """A follow-up changes what it names. The part of an earlier share must not go with its measure."""
        earlier, family_of = self.sentence.earlier, self.sentence.context.family_of
        parts = [one["where"] for one in parts_of(earlier.measures) if "where" in one] if earlier else []
        held = self.sentence.context.fields_in(self.query.as_analysis())
        is_named = any(one.kind in ("condition", "exclusion", "BOOK") for one in self.said)
        return is_named or all(
            not held.isdisjoint({family_of(one), *self.sentence.context.fields_in(one)}) for one in parts
        )

    def split(self, item: Item) -> bool:
        return self.is_replaced or all(map(self.has_things, item.value))

    def name(self, item: Item) -> bool:
        """Beside the word "group", a name stands for its group."""
        beside = (self.at(item.index - 1), self.at(item.index + 1))
        is_a_group = any(
            one.kind == "DIM"
            and one.value == "group"
            and not (max(one, item, key=lambda it: it.index).lead or one.tagged("plural"))
            for one in beside
        )
        return not (item.tagged("name") and is_a_group) or (self.query.says("group") and self.query.by != ["group"])

    def noun(self, item: Item) -> bool:
        """Deals and clients that are neither listed nor counted may only carry a condition, under a figure."""
        things, before = things_of(item), self.at(item.index - 1)
        if things not in UNITS or self.has_things(things) or self.is_replaced:
            return True
        top = self.at(item.index - 2) if before.kind == "QUANTITY" else before
        is_ranked = top.kind == "TOP" and not (item.lead or top.tagged("most"))
        is_an_afterthought = item.follows(*BREAKS) and self.at(item.index + 1).kind == "nothing" and item.index > 0
        is_counted = before.kind in ("HOW_MUCH", "HOW_MANY") and item.follows("OF") and not item.follows(*ARTICLES)
        if is_ranked or is_counted or (is_an_afterthought and things != "group"):
            return False
        if (
            things == "group" and item.tagged("plural") and not any("name" in one.tags for one in self.said)
        ) or item.tagged("narrow"):
            return False  # "Exposure to parent companies", "to individual clients".
        if (
            things == "deal"
            and not item.tagged("plural")
            and self.query.by[-1:] == ["counterparty"]
            and item.follows(*ARTICLES)
        ):
            return self.at(item.index + 1).kind == "condition"  # "Clients with a deal in stage 3".
        asking = [one for one in self.said if one.kind in FIGURES]
        is_first = all(one.index > item.index and one.follows("WITH", "ITS") for one in asking)
        return not (is_first and item.tagged("plural")) or self.sentence.is_follow_up or bool(self.query.by)

    def total(self, item: Item) -> bool:
        """ "By country, and the total" asks for two tables."""
        is_another = item.follows("AND", "WITH") and self.at(item.index + 1).kind == "nothing"
        return not (is_another and self.query.by and any(one.kind == "by" for one in self.said))

    def apart(self, _: Item) -> bool:
        """ "Each" and "separately" ask for lines, or for a measure of each."""
        return bool(self.query.by) or any("where" in one for one in self.query.measures)

    def measure(self, item: Item) -> bool:
        """The exposure may only say which rows, unless it is the very thing that is asked for."""
        before = self.at(item.index - 1)
        is_last = item.follows("COMMA", "COLON") and self.at(item.index + 1).kind == "nothing"
        if is_last and "minus" in item.value[0] and any(one.kind == "SIZE" for one in self.said):
            return False  # "The unsecured amount, exposure less collateral" says the same thing twice.
        is_asked = item.value == [EXPOSURE] and before.kind in ("HOW_MUCH", "WHAT") and item.lead <= {"OF"}
        if is_asked and all(list(one) == ["sum"] and one != EXPOSURE for one in self.query.measures):
            return False
        needed, fields_in = self.sentence.context.fields_in(item.value), self.sentence.context.fields_in
        held = fields_in(self.query.as_analysis()) | {"exposure", "residual_years", *self.things}
        return self.is_replaced or needed <= held

    def aggregate(self, item: Item) -> bool:
        return item.value in self.keys or item.value not in ("min", "max", "median")

    def amount(self, item: Item) -> bool:
        return item.tagged("or_many") or not all("count" in one for one in self.query.measures)

    def count(self, _: Item) -> bool:
        return self.is_replaced or "count" in self.keys

    def lines(self, item: Item) -> bool:
        is_a_figure = len(self.query.measures) > 1 or any(one.kind in FIGURES for one in self.said)
        return bool(self.query.by) or self.is_replaced or (is_a_figure and item.kind != "WHO")

    def share(self, _: Item) -> bool:
        return self.is_replaced or any(map(self._is_a_fraction, self.query.measures))

    def rank(self, item: Item) -> bool:
        """In "the first one's deals" the deals are not ranked, and "major banks" may be a class."""
        is_of_its_own = any(
            "possessive" in one.hints for one in self.said[item.index + 1 : item.index + 4] if things_of(one)
        )
        is_a_class = (
            item.follows("TO", "ON")
            and item.tagged("sizable")
            and any(one.value == [EXPOSURE] for one in self.said[: item.index])
        )
        return not (is_of_its_own or (is_a_class and not any(one.kind == "QUANTITY" for one in self.said)))

    def exclusion(self, item: Item) -> bool:
        """In "Spain minus Italy" nothing is left out."""
        if item.tagged("without") and item.index == 0 and not self.sentence.is_follow_up:
            return False  # "No arrears on Olmeda?" asks for the arrears.
        kept = [one for one in self.query.where if "in" in one]
        return (
            not any(
                one["field"] == out.get("field") and set(one["in"]).isdisjoint(out.get("in", one["in"]))
                for one in kept
                for out in item.value
            )
            or self.sentence.is_follow_up
        )

    def at(self, index: int) -> Item:
        return self.said[index] if 0 <= index < len(self.said) else Item("nothing")

    def _is_a_fraction(self, measure: Json) -> bool:
        return unit_of(measure, self.sentence.context.contents) == "fraction"


_ON_LIMITS = ("LIMIT", "BREACH", "WITHIN")
_CHECKS: dict[str, Callable[[_Account, Item], bool]] = {
    "by": _Account.split,
    "DIM": _Account.noun,
    "condition": _Account.name,
    "measure": _Account.measure,
    "AGGREGATE": _Account.aggregate,
    "HOW_MUCH": _Account.amount,
    "HOW_MANY": _Account.count,
    "TOP": _Account.rank,
    "exclusion": _Account.exclusion,
    "TOTAL": _Account.total,
    "APART": _Account.apart,
    **dict.fromkeys(("WHO", "WHICH", "LIST"), _Account.lines),
    **dict.fromkeys(("SHARE", "AS_SHARE", "RATIO"), _Account.share),
}
