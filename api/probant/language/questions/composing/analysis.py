"""Putting an analysis together from a sentence's measures, conditions, lines and ranking."""

from dataclasses import replace

from probant.language.query import EXPOSURE, PARTIES, Json, Query, kind_of, negated
from probant.language.questions.composing import follow_ups, ranking
from probant.language.questions.composing.bounds import read_bounds
from probant.language.questions.composing.clauses import read_definitions, read_second_ask
from probant.language.questions.composing.filters import edit_conditions, read_bare_code, read_new_count
from probant.language.questions.composing.flows import read_calendar, read_own_dates
from probant.language.questions.composing.lines import read_fields
from probant.language.questions.composing.measures import read_measures, read_own_conditions, side_by_side
from probant.language.questions.composing.moves import Move, read_comparisons, read_move, test_of_move
from probant.language.questions.composing.nouns import UNITS, find_head, read_counts, things_of
from probant.language.questions.composing.periods import read_dates
from probant.language.questions.composing.scope import read_conditions
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, SHARES, Item, Sentence, UnreadableError
from probant.language.questions.composing.shares import read_holding, read_percent, read_share, read_weight
from probant.language.questions.composing.what_if import read_what_if, show_the_shocked
from probant.language.questions.phrases.context import measure_of_field
from probant.language.rendering import unit_of

_LATEST = {"max": "days_past_due"}
_ANY_AT_ALL = {"op": ">", "value": "0"}
_BESIDE_A_MOVE = frozenset(["QUANTITY", "measure", "condition", "HAVE", "BE", "time", "IN_PERCENT", *ARTICLES])


def read_analysis(sentence: Sentence) -> None:
    for step in (
        read_definitions,
        read_bare_code,
        read_new_count,
        read_second_ask,
        read_calendar,
        read_what_if,
        read_percent,
        read_holding,
        read_weight,
        read_comparisons,
        ranking.read_superlatives,
        read_counts,
    ):
        step(sentence)
    _Analysis(sentence).write()
    edit_conditions(sentence)
    _list_named(sentence)
    _rank_before_splitting(sentence)
    show_the_shocked(sentence)


class _Analysis:
    """What a sentence says of an analysis, and how that edits the query."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.query = sentence, sentence.query
        head = find_head(sentence)
        if not (head or sentence.has("TOP", "ORDER") or self.query.n):  # "By residual maturity" ranks nothing.
            for item in sentence.find("measure", tag="key", value=[{"mean": "residual_years"}]):
                item.tags = set()
                item.become("by", ["maturity_band"])
        read_own_dates(sentence, head)
        self.head = read_bounds(sentence, head)
        read_conditions(sentence, self.head)
        self.ranking = ranking.read_ranking(sentence)
        self.measures = read_measures(sentence)
        self.fields = read_fields(sentence, self.head)
        follow_ups.edit_lines(sentence, self.head, self.fields, self.measures, is_ranked=bool(self.ranking))
        if self.head and sentence.is_follow_up and self.head.field in self.fields and not self.ranking:
            sentence.use(self.head.item)
            self.head = None
        self.move, self.is_series = read_move(sentence, self.measures, is_listed=bool(self.head or self.ranking))
        self.tests: list[tuple[Json, Json]] = [item.value for item in sentence.take("test", "having")]
        if self.ranking:
            self._settle_ranking(self.ranking)
        if self.head and self.head.item.kind == "DIM":
            sentence.use(self.head.item)

    def write(self) -> None:
        sentence, head = self.sentence, self.head
        sentence.doubt(
            *sentence.every("measure", tag="key"), when=not (head or self.ranking or self.fields or self.query.by)
        )
        picked = self._picked_from_ranking()
        if head and (picked or not self._is_listed()):
            self._select_through_head(picked)
            self.head = head if picked and (head.is_asked or not sentence.has("HOW_MUCH", "measure", *SHARES)) else None
        self._write_lines()
        self._write_measures()
        self._write_tests()

    @property
    def key(self) -> Item | None:
        return self.ranking.key if self.ranking else None

    def _settle_ranking(self, rank: ranking.Ranking) -> None:
        sentence = self.sentence
        rank.key = ranking.key_of(sentence, rank, self.head, self.measures)
        if (
            not self.head
            and not self.move
            and (self.fields or not self.query.by)
            and ranking.is_an_extreme(sentence, rank)
        ):
            self.ranking = None
        elif not (self.head or self.fields or self.query.by):
            is_a_move = bool(self.move) or sentence.says("change", "growth") or self.query.says("change", "growth")
            self.head = ranking.implied_head(sentence, rank, is_a_move=is_a_move)
        sentence.take("SINGLE")

    def _is_listed(self) -> bool:
        """Whether the head's things are the lines, or only pick the rows: "the share of the top 10"."""
        sentence, head, rank = self.sentence, self.head, self.ranking
        if not head or head.item.tagged("count") or self._exception():
            return False
        is_each_shown = any(one.follows("ITS") and one.follows("WITH", "AND") for one in sentence.find(*SHARES))
        if is_each_shown or (sentence.has("APART") and not sentence.has("by")):
            return True
        start = min(head.item.index, rank.cue.index) if rank else head.item.index
        earlier = [one for one in self.measures if one is not self.key and one.index < start]
        shares = [
            one
            for one in sentence.find(*SHARES, "TIER1")
            if one is not self.key and not one.follows("AND", "WITH", "ITS")
        ]
        if head.is_asked and not (earlier and head.item.kind != "DIM"):
            return not (rank and shares and shares[0].index < start)
        totals = [
            one
            for one in sentence.find("TOTAL", "COMBINED", "HOW_MUCH", "SIZE")
            if one.index < start
            or one.follows(*BREAKS, "IN")
            or one.kind == "HOW_MUCH"
            or (sentence.before(one).kind == "WHAT" and sentence.before(one).follows(*BREAKS))  # "...: what amount?"
        ]
        if not rank:
            later = [
                one
                for one in self.measures
                if one.index > start and sentence.between(head.item, one) & BREAKS and not one.follows("WITH")
            ]
            is_split = self.fields and head.field in UNITS and sentence.has("by")
            return not (earlier or totals or later or is_split or (shares and not sentence.find("bound")))
        if sentence.has("TIER1") and rank.count(sentence, head) == 1:
            return True
        if shares and sentence.has("TIER1") and shares[0].index > start and not (totals or sentence.has("COMBINED")):
            return not (sentence.has_link("representing") and sentence.either(shares[0]))  # Each has its own limit.
        if shares:
            return head.field not in UNITS and shares[0].index > start and not sentence.either(shares[0])
        if (
            sentence.has("COMBINED")
            or (self.fields and (earlier or sentence.has("SPLIT")))
            or any(not one.tagged("field") for one in earlier)
        ):
            return False
        return not totals or (not sentence.has("TOTAL") and (rank.n is None or bool(sentence.either(totals[0]))))

    def _exception(self) -> list[Item]:
        """The word that leaves the ranked things out: "excluding the five largest groups"."""
        sentence, rank = self.sentence, self.ranking
        cues = sentence.every("EXCEPT") if rank and rank.cue.kind == "TOP" else []
        return [one for one in cues if rank and sentence.between(one, rank.cue) <= {"QUANTITY", *ARTICLES}]

    def _picked_from_ranking(self) -> list[Item]:
        """In "which of the top 10 are French?" the condition comes after the ranking, and not before it."""
        sentence, head, rank = self.sentence, self.head, self.ranking
        if not (head and rank) or rank.cue.kind != "TOP" or rank.cue.index > head.item.index + 1:
            return []
        later = sentence.items[max(head.item.index, rank.cue.index) + 1 :]
        verb = next(
            (one for one in later if one.follows("BE", "HAVE") and not one.follows("THAT", "WE", "PLACED")), None
        )
        if not verb and ("picking" in sentence.items[0].hints or sentence.items[0].lead >= {"BE", "OF"}):
            verb = next(
                (one for one in later if one.kind == "condition" and not one.follows("OF")), None
            )  # "Were any of".
        return [
            one
            for one in sentence.find("condition")
            if verb and one.index >= verb.index and not sentence.between(verb, one) & {"BOOK", "TOTAL"}
        ]

    def _select_through_head(self, picked: list[Item]) -> None:
        """Make a ranking or a test of the head's things into a condition."""
        sentence, head, rank, move = self.sentence, self.head, self.ranking, self.move
        assert head
        others, is_counted = [one for one in self.measures if one is not self.key], head.item.tagged("count")
        inner = Query(measures=self.key.value[:1] if self.key and self.key.kind == "measure" else [], by=[head.field])
        if is_counted and move and head.item.tagged("asking") and (move.direction or sentence.find("bound")):
            moved = [one for one in others if not one.tagged("count")]  # "How many clients saw their RWA fall?"
            self.tests += test_of_move(sentence, move, moved[0].value[0] if moved else EXPOSURE)
            others, self.move = [one for one in others if one not in moved], None
            sentence.query, outer = inner, sentence.query  # The period is the inner test's.
            _add_tests(inner, self.tests)
            read_dates(sentence)
            sentence.query, outer.date, self.tests = outer, inner.date, []
        elif is_counted and len(others) > 1 and _is_held(sentence, *others[:2]):
            for held in others[1:] if sentence.take("BOTH") else others[1:2]:  # "How many deals have collateral?"
                others.remove(held)
                held.become("condition", {"field": held.value[0][kind_of(held.value[0])], **_ANY_AT_ALL})
        if rank:
            inner.measures, inner.n, inner.order = (
                inner.measures or [EXPOSURE],
                rank.count(sentence, head),
                "asc" if rank.order == "asc" else None,
            )
        _add_tests(inner, self.tests)
        if rank and not inner.n:
            raise UnreadableError("misplaced", rank.cue)
        if inner.n or inner.having:
            self._add_lines_of(inner, rank.cue if rank else head.item, picked)
        self.head, self.ranking, self.tests, self.measures = None, None, [], others

    def _add_lines_of(self, inner: Query, place: Item, picked: list[Item]) -> None:
        sentence, head = self.sentence, self.head
        assert head
        is_part = bool(sentence.find(*SHARES))
        scope = [
            one
            for one in sentence.find("condition")
            if self.ranking or head.item.tagged("count") or one.index >= head.item.index - 1
        ]
        inner.where = [*self.query.where, *(one.value for one in scope if one not in picked)]
        if is_part and self.ranking and not picked:  # "The share of the top 5 banks": in the book, or among banks?
            sentence.doubt(
                *(
                    one
                    for one in scope
                    if place.index < one.index <= head.item.index + 1 and not one.follows("IN", "OF")
                )
            )
        sentence.doubt(*sentence.every("by", tag="each"), when=inner.n)  # "The share of the largest in each country".
        among = Item("condition", follow_ups.lines_of(inner), {"closed"})
        if sentence.use(*self._exception()):
            among.value = negated(among.value)
            sentence.take("LEFT")
        sentence.insert(place.index + 1, among)
        for item in picked or [among]:
            item.tags.add("part")

    def _write_lines(self) -> None:
        sentence, query, head, rank = self.sentence, self.query, self.head, self.ranking
        if (
            head
            and head.field == "counterparty"
            and rank
            and not sentence.says("counterparty")
            and sentence.take("GROUP_LEVEL")
        ):
            head = head._replace(field="group")
        if head and head.field == "rating" and sentence.says("rating_move"):  # "Which ratings were raised?"
            head = head._replace(field="counterparty")
        said = sentence.every("by")
        is_regrouped = head and head.field == "deal" and not rank and sentence.has("SIZE", "TOTAL") and said
        if head and is_regrouped and not sentence.either(said[0]):  # "Which loans are new? The amount by client".
            head = None
        if head and head.field not in self.fields:  # "The top 3 clients by country" are three in each.
            per = (
                [name for name in self.fields if any(name in one.value for one in said)]
                if rank and rank.cue.kind == "TOP"
                else []
            )
            query.by, query.per = [*per, head.field, *(name for name in self.fields if name not in per)], per
        elif self.fields:
            query.by = list(dict.fromkeys([*query.by, *self.fields]))
            each = [name for one in said if one.tagged("each") and (rank or one.tagged("inside")) for name in one.value]
            query.per = each if 0 < len(each) < len(query.by) else query.per
        if (
            sentence.has("DRIVERS")
            and not query.by
            and (
                sentence.is_follow_up
                or any(one.value[0].get("change", one.value[0]) != EXPOSURE for one in self.measures)
            )
        ):
            query.by = ["counterparty"]  # The change in exposure has a bridge of its own.
        sentence.doubt(*sentence.every("NEW"), when=self.is_series)  # No field holds the month in which a deal began.
        if self.is_series and "date" not in query.by:
            query.by = [*query.by, "date"]
        if rank:
            query.n = rank.count(sentence, head)
            query.order = rank.order if rank.order == "asc" or not query.n else None
            sentence.doubt(
                rank.cue, when=query.n and "date" in query.by and len(query.by) > 1 and not rank.cue.follows(*BREAKS)
            )

    def _write_measures(self) -> None:
        sentence, rank, key = self.sentence, self.ranking, self.key
        read_own_conditions(sentence, self.measures)
        shares = read_share(sentence, self.measures)
        ordered = sorted(self.measures, key=lambda one: one is not key)
        for item in ordered[1:] if ordered and ordered[0].tagged("change") else []:  # "Change in exposure and RWA".
            item.value = (
                item.value
                if item.tagged("level", "change")
                else [{kind_of(ordered[0].value[0]): one} for one in item.value]
            )
        is_of_parties = not set(PARTIES).isdisjoint(self.query.by) or sentence.has(tag="name")
        for item in ordered if is_of_parties else []:  # A client is as late as its latest deal.
            item.value = (
                [_LATEST, *item.value]
                if item.tagged("field") and item.value == [{"mean": "days_past_due"}]
                else item.value
            )
        said = shares or [one for item in ordered for one in item.value]
        is_by_size = rank and self.head and said and not key and not self.move
        things = [
            one for one in sentence.every("DIM", tag="plural") if one.value in UNITS and one.value not in self.query.by
        ]
        if (
            things
            and self.fields
            and not (said or self.head or self.move or sentence.has("condition", "HOW_MUCH", "SIZE", "TOTAL"))
        ):
            said = [{"count": things[0].value}, EXPOSURE]  # "Deals by stage".
        held = [one.value["field"] for one in sentence.every("condition", tag="holding") if one.subject]
        if self.head and held and not (said or rank or self.move or self.tests):  # "Deals with collateral" show it.
            said = [EXPOSURE, measure_of_field(sentence.context, held[0])]
        said = follow_ups.edit_measures(sentence, said, self.head, is_whole=bool(shares))
        if self.move:
            said = self._moved(self.move, said)
        elif (
            rank
            and "change" in said[0]
            and rank.order == "desc"
            and not (key and key.tagged("key"))
            and not rank.cue.follows(*BREAKS)
            and (key or self.head)
        ):
            said = (
                [{"abs": said[0]}, *said] if not sentence.is_follow_up or sentence.has("DRIVERS") else said
            )  # "The biggest changes" go either way.
        said = [EXPOSURE, *said] if is_by_size else said
        if self.is_series and sentence.is_follow_up and len(said) == 1 and "change" in said[0] and not self.move:
            said = [said[0]["change"], *said]  # After a change, "every month" may want either.
        self.query.measures = side_by_side(sentence, [one for at, one in enumerate(said) if one not in said[:at]])
        each = [name for one in sentence.every("by", tag="each") for name in one.value]
        if (
            shares
            and "share" in shares[0]
            and 0 < len(each) < len(self.query.by)
            and sentence.every("by")[-1].tagged("each")
        ):
            self.query.per = each  # "The share by sector for each entity" adds up within each.
        ranking.check_worst(sentence)

    def _moved(self, move: Move, said: list[Json]) -> list[Json]:
        query, rank = self.query, self.ranking
        moved = [one for measure in said if "abs" not in measure for one in move.of(measure)]
        is_added = self.sentence.is_follow_up and bool(self.sentence.take("TOO"))
        is_beside = is_added or (
            move.cue.follows("AND", "WITH", "ITS") and move.cue.index > 0 and move.cue.kind == "CHANGE"
        )
        if not rank:
            keeps_levels = (
                (is_beside or "date" in query.by or query.n)
                and not query.says("change", "growth")
                and move.cue.kind != "measure"
            )
            return [*said, *moved] if keeps_levels else [*moved, *self._beside(move, moved)]
        if self._is_ranked_by_size(move):
            self.sentence.doubt(move.cue, when=move.direction and self.sentence.has("WHICH", "WHO"))
            return [EXPOSURE, *said, *moved]
        is_the_key = (
            move.direction or move.cue.tagged("key") or self.sentence.between(move.cue, rank.cue) <= _BESIDE_A_MOVE
        )
        if is_beside or not (
            is_the_key
            or query.says("change", "growth")
            or self.sentence.has("DRIVERS")
            or (self.head and self.head.is_asked and move.cue.index < rank.cue.index and not move.cue.follows("AND"))
        ):
            return [EXPOSURE, *said, *moved] if not self.key else [*said, *moved]
        if move.direction == "down":
            query.order = None if rank.order == "asc" else "asc"
        return (
            moved
            if move.direction or move.kinds[0] == "growth" or rank.cue.follows(*BREAKS)
            else [{"abs": moved[0]}, *moved]
        )

    def _is_ranked_by_size(self, move: Move) -> bool:
        """In "how much did the largest client grow?" the superlative is on the noun, and not on the growth."""
        sentence, tops = self.sentence, self.sentence.every("TOP")
        if sentence.has("DRIVERS"):
            return False
        if len(tops) != 1 or not self.head or move.cue.tagged("key") or sentence.is_follow_up or tops[0].tagged("most"):
            return False
        noun = self.head.item if things_of(self.head.item) else sentence.after(tops[0])
        is_on_the_noun = sentence.between(tops[0], noun) <= {"QUANTITY", "condition"} and (
            things_of(noun) or noun.kind == "QUANTITY"
        )
        is_apart = move.cue.follows("HAVE") or sentence.between(move.cue, tops[0]) & {"OF", "HAVE", "OUR"}
        is_a_verb = (move.cue.index > noun.index and sentence.items[0].kind in ("HOW_MUCH", "WHICH")) or sentence.items[
            0
        ].follows("HOW")
        is_a_verb = (
            is_a_verb
            and sentence.items[0].index < noun.index
            and (tops[0].follows(*ARTICLES) or sentence.before(tops[0]).follows(*ARTICLES))
        )
        is_before = move.cue.index < tops[0].index and is_apart and not sentence.between(move.cue, tops[0]) & BREAKS
        return bool(
            is_on_the_noun
            and tops[0].value in ("desc", "asc")
            and (is_before or (is_a_verb and not move.cue.follows("THAT")))
        )

    def _beside(self, move: Move, moved: list[Json]) -> list[Json]:
        """ "How has it moved?" may ask for the level or the rate too. The plain change in exposure has them already."""
        level = moved[0][kind_of(moved[0])]
        is_plain = level == EXPOSURE and not self.fields and not self.query.by and move.kinds == ("change",)
        conditions = [one.value.get("not", one.value) for one in self.sentence.find("condition")]
        is_plain = is_plain and all("in" in one and one["field"] not in ("stage", "entity") for one in conditions)
        if is_plain or self.head or self.sentence.is_follow_up or move.cue.kind == "measure":
            return []
        levels = [one["change"] for one in moved if "change" in one]
        has_a_rate = len(moved) == 1 and unit_of(level, self.sentence.context.contents) == "money"
        return [*([{"growth": level}] if has_a_rate else []), *levels] if len(levels) < 4 else []

    def _write_tests(self) -> None:
        sentence, query, head, move = self.sentence, self.query, self.head, self.move
        is_a_list = (head and head.field != "date") or (query.by and sentence.has("ONLY", "THOSE", "WHICH"))
        if move and ((query.by and sentence.find("bound")) or (is_a_list and not self.ranking)):
            self.tests += test_of_move(
                sentence, move, next(one for one in query.measures if kind_of(one) in ("change", "growth"))
            )
        elif move and query.n and move.direction and not self.ranking:
            query.order = "asc" if move.direction == "down" else None
        for bound in sentence.find("bound") if query.by else []:  # "A stage 2 share above 15%".
            if test := sentence.context.test_of(bound.value, query.measures[0]):
                self.tests.append((query.measures[0], test))
                sentence.use(bound)
        held = [
            one
            for one in self.measures
            if one.follows("HAVE", "WITH") and not one.follows("ITS", "WE") and one.tagged("field")
        ]
        if (
            head
            and held
            and (head.is_asked or held[0].follows("THAT", "HAVE"))
            and "sum" in held[0].value[0]
            and held[0].value != [EXPOSURE]
            and not (self.tests or self.ranking or move)
        ):
            self.tests.append((held[0].value[0], _ANY_AT_ALL))  # "Which clients have collateral?"
        if not self.tests:
            return
        if not query.by:  # "Is the ratio above 3%?" is likely to want the ratio.
            gap = self.tests[0][0].get("minus", []) if self.tests[0][1]["value"] == "0" else []  # "Is A above B?"
            is_whether = gap and sentence.items[0].follows("BE") and sentence.items[0].kind == "test"
            sentence.doubt(*sentence.every("test", "having") or sentence.items, when=not is_whether)
            query.measures = [*(measure for measure, _ in self.tests), *gap]
            sentence.take("BOTH")
            return
        sentence.doubt(*sentence.every(tag="of_book"), when=query.where or sentence.find("condition"))
        if query.measures == [EXPOSURE] and not (self.measures or query.n or sentence.is_follow_up):
            query.measures = []
        follow_ups.edit_tests(sentence, self.tests)
        _add_tests(query, self.tests)


def _is_held(sentence: Sentence, count: Item, amount: Item) -> bool:
    return (
        (amount.follows("HAVE") or sentence.before(amount).kind == "BOTH")
        and "sum" in amount.value[0]
        and amount.tagged("field")
        and sentence.between(count, amount).isdisjoint(["WHAT", "HOW_MUCH"])
    )


def _add_tests(query: Query, tests: list[tuple[Json, Json]]) -> None:
    for measure, test in tests:
        query.measures = query.measures if measure in query.measures else [*query.measures, measure]
        query.having = [*query.having, {"measure": query.measures.index(measure), **test}]


def _list_named(sentence: Sentence) -> None:
    """Several names get a line each, unless they are to be added. So do the values of a ratio or a mean."""
    query = sentence.query
    is_additive = all(kind_of(one.get("change", one)) in ("sum", "count", "minus", "plus") for one in query.measures)
    for item in [] if sentence.take("COMBINED") else sentence.every("condition"):
        name = item.subject
        is_several = item.tagged("AND", "COMMA", "added") and any(
            one.get("field") == name and len(one.get("in", ())) > 1 for one in query.where
        )
        is_apart = (
            query.by in ([], ["date"])
            if name in PARTIES
            else not (is_additive or query.by or name in ("stage", "rating"))
        )
        if name and is_several and is_apart and name not in PARTIES and query.says("tier1"):  # Such shares add up.
            is_apart = not sentence.has("TOTAL") and bool(sentence.either(item))
        query.by = [*query.by, name] if name and is_several and is_apart else query.by
    alone = [one["field"] for one in query.where if one.get("field") in PARTIES and len(one.get("in", ())) == 1]
    if alone and query.by == alone and not (query.n or query.having or sentence.has("by")):
        query.by = []


def _rank_before_splitting(sentence: Sentence) -> None:
    """ "The top 5 clients with their currencies" ranks clients, and not pairs of a client and a currency."""
    query = sentence.query
    traits = [name for name in query.by[1:] if not sentence.context.is_of_parties({"field": name})]
    if query.n and traits and query.by[0] in PARTIES and not (query.per or sentence.has("by") or "date" in traits):
        ranked = follow_ups.lines_of(replace(query, by=query.by[:1], measures=query.measures[:1], having=[]))
        query.where, query.n = [*query.where, ranked], None
