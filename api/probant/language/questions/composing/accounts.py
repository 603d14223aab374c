"""A second opinion on a finished query: each phrase, as it was parsed, must have left its mark on it.

The steps that compose a query decide by defaults, and a default may swallow a phrase. These checks know nothing of
those steps. A phrase that fails one makes the reading only likely.
"""

from collections.abc import Callable

from probant.language.query import Json, parts_of
from probant.language.questions.composing.nouns import FIGURES, UNITS, things_of
from probant.language.questions.composing.sentence import BREAKS, Item, Sentence
from probant.language.rendering import unit_of

_RELATED = {"counterparty": "group", "group": "counterparty", "maturity_band": "maturity_year"}


def check_accounts(sentence: Sentence) -> None:
    if sentence.query.intent == "analysis":
        account = _Account(sentence)
        sentence.doubt(*(one for one in sentence.said if one.kind in _CHECKS and not _CHECKS[one.kind](account, one)))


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
        if is_ranked or (is_an_afterthought and things != "group"):
            return False
        asking = [one for one in self.said if one.kind in FIGURES]
        is_first = all(one.index > item.index and one.follows("WITH", "ITS") for one in asking)
        return not (is_first and item.tagged("plural")) or self.sentence.is_follow_up or bool(self.query.by)

    def apart(self, _: Item) -> bool:
        """ "Each" and "separately" ask for lines, or for a measure of each."""
        return bool(self.query.by) or any("where" in one for one in self.query.measures)

    def measure(self, item: Item) -> bool:
        """The exposure may only say which rows."""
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
        """In "the first one's deals" it is not the deals that are ranked."""
        is_of_its_own = any(
            "possessive" in one.hints for one in self.said[item.index + 1 : item.index + 4] if things_of(one)
        )
        return not is_of_its_own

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
    "APART": _Account.apart,
    **dict.fromkeys(("WHO", "WHICH", "LIST"), _Account.lines),
    **dict.fromkeys(("SHARE", "AS_SHARE", "RATIO"), _Account.share),
}
