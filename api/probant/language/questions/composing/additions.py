"""What is asked on top of a finished query. An addition gives more measures or more keys, and changes nothing else.

It is a list, and each of its members must have one of the forms below.
"""

from collections.abc import Iterator
from dataclasses import replace

from probant.language.query import EXPOSURE, PARTIES, Json, Query, kind_of, narrowed, negated, one_of, parts_of
from probant.language.questions.composing.counts import read_counts
from probant.language.questions.composing.follow_ups import lines_of
from probant.language.questions.composing.lookalikes import check_lookalikes
from probant.language.questions.composing.measures import read_aggregates
from probant.language.questions.composing.nouns import UNITS, things_of
from probant.language.questions.composing.periods import read_dates, times_of
from probant.language.questions.composing.sentence import BREAKS, MOVES, SHARES, VERBS, Item, Sentence, UnreadableError
from probant.language.rendering import unit_of

_AMOUNTS = ("HOW_MUCH", "SIZE", "TOTAL")
_POINTING = ("WHAT", "WHICH", "THOSE", "APART", "TOO", "BOOKED", "DENOMINATED", "LIST", "LEFT")
_CHANGES = (*MOVES, "COMPARE", "VERSUS")


class NoAdditionError(UnreadableError):
    """The words change how the main question reads, as in "how much in A, and how much in B?"."""

    def __init__(self, *items: Item) -> None:
        super().__init__("misplaced", *items)


def add_to(sentence: Sentence, main: Query | None) -> Query:
    """Raises UnreadableError unless every phrase has its place."""
    if not main or main.intent != "analysis" or not sentence.items or sentence.has("unread", "COMMAND"):
        raise UnreadableError("misplaced", *sentence.items)
    is_of_each = sentence.has("APART") or (sentence.items[0].follows("ITS") and main.measures == [EXPOSURE])
    if is_of_each and not main.by and not sentence.has(*SHARES, *MOVES):  # "Banks and their exposure" is a list.
        raise NoAdditionError(*sentence.items)
    sentence.query, sentence.earlier = replace(main), main
    check_lookalikes(sentence)
    read_counts(sentence)
    read_aggregates(sentence)
    for items in list(_members(sentence)):
        _Member(sentence, main, items).add()
    if left := sentence.find():
        raise UnreadableError("misplaced", *left)
    _keep_the_lines(sentence, main)
    return sentence.query


def _members(sentence: Sentence) -> Iterator[list[Item]]:
    starts = [one.index for one in sentence.items[1:] if one.follows("AND", *BREAKS)]
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        yield sentence.items[start:end]


def _keep_the_lines(sentence: Sentence, main: Query) -> None:
    """ "The top 5 clients, with their currencies" ranks clients, and not pairs of a client and a currency."""
    query, line = sentence.query, main.line
    is_of_parties = line in PARTIES and all(
        sentence.context.is_of_parties({"field": name}) and name != "counterparty" for name in query.by[len(main.by) :]
    )
    if query.by == main.by or not (main.n or main.having) or line == "deal" or (is_of_parties and line != "group"):
        return
    if len(main.by) > 1 or line == "date" or main.assume:
        raise UnreadableError("too_much", *sentence.items)
    query.where, query.n, query.having = [*query.where, lines_of(main)], None, []


class _Member:
    def __init__(self, sentence: Sentence, main: Query, items: list[Item]) -> None:
        self.sentence, self.query, self.main, self.items = sentence, sentence.query, main, items

    def add(self) -> None:
        self._take_what_points_back()
        if self.find(*SHARES, "TIER1") and not self.find(*_CHANGES):
            self._add(*self._share())
        elif self.find(*_CHANGES) or any(one.tagged("change") for one in self.find("measure")):
            self._add(*self._change())
        elif self.find("measure", *_AMOUNTS) or self._is_what_is_owed() or self._is_a_part():
            self._add(*self._figures())
        elif [one.kind for one in self.items] != ["WHICH"] or self.main.line not in UNITS:
            self._key()

    def find(self, *kinds: str) -> list[Item]:
        return [one for one in self.items if one.kind in kinds and not one.is_used]

    def take(self, *kinds: str) -> list[Item]:
        return self.sentence.use(*self.find(*kinds))

    def _add(self, *measures: Json) -> None:
        self.query.measures = [*self.query.measures, *(one for one in measures if one not in self.query.measures)]

    def _take_what_points_back(self) -> None:
        """ "Of each", "on those deals", "now"."""
        self.take(*_POINTING, *(("WOULD", *MOVES) if self.main.assume else ()))
        lines = set(self.main.by)
        for item in self.find("by", "DIM", "time"):
            if item.kind == "time":
                item.is_used = item not in times_of(self.sentence) and not self.main.date
            elif item.kind == "by":
                item.is_used = item.tagged("each") and lines.issuperset(item.value)
            else:
                is_a_carrier = item.value in UNITS and item.tagged("plural") and len(self.items) > 1
                is_a_carrier = is_a_carrier and bool(self.find("measure", "condition", *_AMOUNTS, *SHARES))
                item.is_used = is_a_carrier and not (self.find(*SHARES) and item.value != "deal")

    def _is_what_is_owed(self) -> bool:
        """ "And what do we have with them?"."""
        return [one.kind for one in self.items] == ["WHAT"] and self.sentence.end.follows("WE")

    def _is_a_part(self) -> bool:
        """ "Of which stage 3"."""
        opening = self.sentence.items[0]
        return bool(self.find("condition")) and (opening.tagged("of_which") or "of_which" in opening.hints)

    @property
    def _subject(self) -> Json:
        """What "it" stands for."""
        return next((one for one in self.main.measures if kind_of(one) not in ("share", "abs")), EXPOSURE)

    def _is_money(self, measure: Json) -> bool:
        is_a_level = kind_of(measure) in ("sum", "metric", "minus", "plus")
        return is_a_level and unit_of(measure, self.sentence.context.contents) == "money"

    def _said(self) -> list[Json]:
        items = self.take("measure")
        others = [one for one in items if one.value != [EXPOSURE]]
        if len(others) > 1 or (others and len(items) > 1 and not self.find("condition")):
            raise UnreadableError("misplaced", *items)
        return [one for item in others or items[:1] for one in item.value]

    def _conditions(self) -> list[Json]:
        """One on a field that the main question has settled is its rival, and no part of it."""
        family_of = self.sentence.context.family_of
        for item in self.find("exclusion"):
            item.become("condition", negated(item.value[0]) if len(item.value) == 1 else None)
        for item in self.find("threshold"):
            name = item.value[0][kind_of(item.value[0])]
            if item.tagged("field") and item.follows(*VERBS) and self.find(*SHARES, "HOW_MUCH"):
                item.become("condition", {"field": name, **item.value[1]})
        items = [one for one in self.take("condition") if one.value not in self.main.where]
        if any(one.value == one_of("product", ["guarantee"]) and not one.tagged("plural") for one in items):
            raise UnreadableError("misplaced", *items)  # "Quelle part est garantie ?" names no product.
        rivals = {one.get("field") for one in self.main.where if "in" in one}
        families = [family_of(one.value) for one in items if one.value]
        if len(set(families)) < len(items) or any(one.subject in rivals or one.tagged("VERSUS") for one in items):
            raise NoAdditionError(*items)
        return [one.value for one in items]

    def _figures(self) -> list[Json]:
        """ "Their provisions", "for what amount", "how much of it is in stage 3"."""
        is_whole = bool(self.find("TOTAL", "COMBINED"))
        asked, said, conditions = self.take(*_AMOUNTS), self._said(), self._conditions()
        subject = self._subject
        is_by_how_much = not said and self.main.looks_back and any(one.kind == "HOW_MUCH" for one in asked)
        said = said or [subject if self._is_money(subject) and (conditions or not self.main.n) else EXPOSURE]
        if is_by_how_much and self.main.says("change", "growth") and not conditions:
            return []
        if said == [{"mean": "days_past_due"}] and not set(PARTIES).isdisjoint(self.main.by):
            said = [{"max": "days_past_due"}, *said]  # A client is as late as its latest deal.
        is_a_part = any(one.kind == "THOSE" or one.follows(*VERBS, "THAT", "IT") for one in self.items)
        if conditions and self.main.where and not (is_a_part or self.main.by):
            raise NoAdditionError(*self.items)
        found = [narrowed(one, *conditions) for one in said]
        is_alone = len(self.sentence.items) == len(self.items) and not self.sentence.find()
        if self.main.measures == found and is_alone and not (self.main.by or is_whole):
            raise NoAdditionError(*self.items)  # "Combien, et pour quel montant ?" first asked how many.
        if is_whole and all(one in self.main.measures for one in found):
            self._check_total()
        return found

    def _check_total(self) -> None:
        """ "And in total" may ask for the sum of the lines, or for more than the deals that were picked."""
        is_bare = self.items[-1].kind == "TOTAL" and (self.main.by or self.main.measures == [EXPOSURE])
        is_wider = not all(map(self.sentence.context.is_of_parties, self.main.where))
        self.sentence.doubt(*self.items, when=is_bare or (is_wider and self.main.line in PARTIES))

    def _share(self) -> list[Json]:
        """ "Its share of the total", "the stage 3 share", "as a percentage of Tier 1"."""
        cues, is_of_all = self.take(*SHARES), bool(self.take("BOOK"))
        is_of_all = bool(self.take("TOTAL")) or is_of_all
        self.take("HOW_MUCH", "SIZE")
        named = [one.value for one in self.find("condition") if one.value in self.main.where]
        said, part, subject = self._said(), self._conditions(), self._subject
        if self.take("TIER1"):
            return [{"ratio": [(said or [EXPOSURE if EXPOSURE in self.main.measures else subject])[0], "tier1"]}]
        if said and unit_of(said[0], self.sentence.context.contents) == "fraction":
            return [narrowed(one, *part) for one in said]
        is_a_divisor = said and said[0] != subject and self._is_money(subject) and not (part or is_of_all)
        if is_a_divisor and said == [EXPOSURE] and EXPOSURE not in self.main.measures:
            return [{"ratio": [subject, EXPOSURE]}]
        whole = said[0] if said else subject if self._is_money(subject) else EXPOSURE
        is_a_part_of_it = cues[0].kind == "SHARE" and said and said[0] not in self.main.measures
        is_a_part_of_it = is_a_part_of_it and not (part and said == [EXPOSURE])
        self.sentence.doubt(*cues, when=is_a_part_of_it or (not said and "count" in subject))
        if part:
            self.sentence.doubt(*cues, when=is_of_all and self.main.where)
            return [{"ratio": [narrowed(whole, *part), whole]}]
        return self._weight(whole, named, is_of_all=is_of_all)

    def _weight(self, whole: Json, named: list[Json], *, is_of_all: bool) -> list[Json]:
        """What each line, or the one figure, is of a larger whole."""
        query, context = self.query, self.sentence.context
        for item in self.find("DIM"):
            if item.value in query.by[:-1] and (query.per == [item.value] or not query.n):
                query.per, item.is_used = [item.value], True
            elif own := [one for one in query.where if context.family_of(one) == item.value]:
                named, item.is_used = own, True
        outside = [one for one in query.where if one not in named]
        if query.by and query.by != ["date"]:
            self.sentence.doubt(*self.items, when=outside and (named or self.sentence.has("BOOK")))
            self.sentence.doubt(*self.take("COMBINED"))
            return [{"share": whole}]
        self.take("COMBINED")
        if not outside or any("ratio" in one for one in query.measures):
            raise UnreadableError("misplaced", *self.items)
        query.measures, query.where = [narrowed(one, *outside) for one in query.measures], named
        return [{"ratio": [narrowed(whole, *outside), whole]}]

    def _change(self) -> list[Json]:
        """ "The change since December", "and how has it moved?"."""
        cues, is_relative = self.take(*_CHANGES), bool(self.take(*SHARES))
        is_relative = is_relative or any(one.value == "growth" for one in cues)
        is_a_share = any(one.kind == "SHARE" and not one.tagged("percent") for one in self.items)
        self.take("HOW_MUCH", "SIZE")
        subjects = [one for one in self.main.measures if "ratio" in one or "share" in one] if is_a_share else []
        said = self._said() or subjects or [one for one in self.main.measures if "share" not in one]
        levels = [one.get("change", one.get("growth", one)) for one in said if "abs" not in one]
        times = [one for one in self.find("time") if one in times_of(self.sentence)]
        is_dated_twice = times and (self.main.looks_back or "date" in self.main.by)
        if is_dated_twice or (not times and any(one.kind in ("COMPARE", "VERSUS") for one in cues)):
            raise UnreadableError("two_dates", *self.items)
        if any(part.keys() & {"change", "growth"} for part in parts_of(levels)) or (is_a_share and not subjects):
            raise UnreadableError("misplaced", *cues)
        if any(one.tagged("gap") for one in cues) and not (times or "date" in self.main.by or self.main.looks_back):
            if len(levels) == 2:  # "Provisions and expected loss, with the difference".
                return [{"minus": levels}]
            self.sentence.doubt(*cues)  # From what?
        kinds = ("change", "growth") if is_relative and not is_a_share else ("change",)
        self._add(*({kind: one} for one in levels for kind in kinds))
        for item in times:
            is_a_start = item.value.relation == "in" and item.follows("WITH", "TO", "ON") and not item.follows("IN")
            item.value = item.value._replace(relation="versus") if is_a_start else item.value
        if times:
            read_dates(self.sentence)
            self.sentence.doubt(*times, when=self.query.date != self.main.date)
        return []

    def _key(self) -> None:
        """ "Their rating", "and with whom?", "in which currencies?"."""
        items = self.take("DIM", "WHO")
        nouns = [one for one in self.find("condition") if things_of(one) == "counterparty"]
        if not items and nouns and self.items[0].kind == "WHICH" and nouns[0].value in self.main.where:
            items = self.sentence.use(nouns[0])  # "With which banks?"
        if items[1:] and items[0].kind == "WHO":
            items = items[1:]
        if len(items) != 1:
            raise UnreadableError("misplaced", *self.items)
        name = things_of(items[0]) or "counterparty"
        if name == "counterparty" and "group" in self.query.by and items[0].tagged("naming"):
            return
        if (name == "date" and name not in self.query.by) or any(
            one.get("count") == name for one in self.query.measures
        ):
            raise UnreadableError("misplaced", *items)
        self.query.by = list(dict.fromkeys([*self.query.by, name]))
