"""A second opinion on a finished query: each phrase, as it was parsed, must have left its mark on it.

The steps that compose a query decide by defaults, and a default may swallow a phrase. These checks know nothing of
those steps. A phrase that fails one makes the reading only likely.
"""

from collections.abc import Callable

from probant.language.query import EXPOSURE, PARTIES, Json, parts_of
from probant.language.questions.composing.nouns import FIGURES, TESTS, UNITS, things_of
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, MOVES, Item, Sentence
from probant.language.rendering import unit_of

_RELATED = {"counterparty": "group", "maturity_band": "maturity_year"}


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
        if things == "group" and item.follows("DET") and not (item.tagged("plural") or self.query.says("group")):
            return False
        if things not in UNITS or self.has_things(things) or self.is_replaced:
            return True
        top = self.at(item.index - 2) if before.kind == "QUANTITY" else before
        is_ranked = top.kind == "TOP" and not (item.lead or top.tagged("most"))
        is_any_one = things in PARTIES and not item.tagged("plural") and "indefinite" in item.hints | before.hints
        if is_any_one and item.kind == "DIM" and self.query.looks_back:
            return False  # "Has our exposure to any client risen?"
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
        return bool(self.query.by) or "having" in self.keys or any("where" in one for one in self.query.measures)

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
        is_one_of_several = item.value == "mean" and not self.keys.isdisjoint(["min", "max"]) and not self.query.n
        return item.value in self.keys or not (is_one_of_several or item.value in ("min", "max", "median"))

    def amount(self, item: Item) -> bool:
        return item.tagged("or_many") or not all("count" in one for one in self.query.measures)

    def count(self, _: Item) -> bool:
        return self.is_replaced or "count" in self.keys

    def lines(self, item: Item) -> bool:
        is_a_figure = len(self.query.measures) > 1 or any(one.kind in FIGURES for one in self.said)
        return bool(self.query.by) or self.is_replaced or (is_a_figure and item.kind != "WHO")

    def share(self, _: Item) -> bool:
        asked = max(1, sum(one.kind == "SHARE" and not one.follows(*BREAKS) for one in self.said))
        return self.is_replaced or sum(map(self._is_a_fraction, self.query.measures)) >= asked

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

    def condition(self, item: Item) -> bool:
        fields, fields_in = self.sentence.context.fields_in(item.value), self.sentence.context.fields_in
        families = set(map(self.sentence.context.family_of_field, fields_in(self.query.as_analysis())))
        is_kept = families.issuperset(map(self.sentence.context.family_of_field, fields))
        is_lifted = (
            self.sentence.is_follow_up
            or item.subject == "currency"
            or item.tagged("firms", "cure")
            or (item.tagged("worse", "up", "down") and self.query.looks_back)
        )
        if item.follows("OR") and not any(one.kind in ("condition", *TESTS) for one in self.said[: item.index]):
            return False  # The other option was taken for something else.
        return bool(
            self.name(item)
            and (
                is_kept
                or is_lifted
                or self.query.says("guaranteed", "days_past_due", "lgd", "source", "residual_years")
            )
        )

    def comparison(self, _: Item) -> bool:
        """Two things are set side by side, or one is taken from or divided by the other."""
        is_combined = not self.keys.isdisjoint(["change", "growth", "minus"]) or self.query.says("tier1")
        return bool(self.query.by) or len(self.query.measures) > 1 or is_combined or self.is_replaced

    def move(self, item: Item) -> bool:
        is_between_measures = item.tagged("gap") and sum(one.kind == "measure" for one in self.said) > 1
        if is_between_measures:
            return not self.keys.isdisjoint(["minus", "change"])
        is_a_move = self.query.looks_back or self.query.assume or "date" in self.query.by or "among" in self.keys
        return bool(is_a_move or item.tagged("gap", "comparative", "particle", "losing"))

    def level(self, _: Item) -> bool:
        return self.query.says("group")

    def addition(self, item: Item) -> bool:
        """There must be something to add to."""
        is_an_aside = not item.tagged("imperative") and (
            self.at(item.index + 1).lead or item.index == len(self.said) - 1
        )
        return bool(self.sentence.is_follow_up or self.query.assume or is_an_aside)

    def at(self, index: int) -> Item:
        return self.said[index] if 0 <= index < len(self.said) else Item("nothing")

    def _is_a_fraction(self, measure: Json) -> bool:
        return unit_of(measure, self.sentence.context.contents) == "fraction"


_ON_LIMITS = ("LIMIT", "BREACH", "WITHIN")
_CHECKS: dict[str, Callable[[_Account, Item], bool]] = {
    "by": _Account.split,
    "DIM": _Account.noun,
    "condition": _Account.condition,
    "TOO": _Account.addition,
    "GROUP_LEVEL": _Account.level,
    **dict.fromkeys(("VERSUS", "COMPARE", "BETWEEN"), _Account.comparison),
    **dict.fromkeys(MOVES, _Account.move),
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
