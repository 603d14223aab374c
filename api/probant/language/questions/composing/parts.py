"""What a sentence says of an analysis, before it is written into the query."""

from probant.language.query import Json, Query
from probant.language.questions.composing import follow_ups, ranking
from probant.language.questions.composing.bounds import read_bounds
from probant.language.questions.composing.flows import read_own_dates
from probant.language.questions.composing.heads import find_head
from probant.language.questions.composing.lines import read_fields
from probant.language.questions.composing.measures import read_aggregates, read_measures
from probant.language.questions.composing.moves import read_move
from probant.language.questions.composing.nouns import UNITS
from probant.language.questions.composing.scope import read_conditions
from probant.language.questions.composing.sentence import Item, Sentence

ANY_AT_ALL = {"op": ">", "value": "0"}


class Parts:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.query = sentence, sentence.query
        head = find_head(sentence)
        if not (head or sentence.has("TOP", "ORDER") or self.query.n):  # "By residual maturity" ranks nothing.
            for item in sentence.find("measure", tag="key", value=[{"mean": "residual_years"}]):
                item.tags = set()
                item.become("by", ["maturity_band"])
        read_own_dates(sentence, head)
        read_aggregates(sentence)
        self.head = read_bounds(sentence, head)
        read_conditions(sentence, self.head)
        self.ranking = ranking.read_ranking(sentence)
        self.measures = read_measures(sentence)
        self.fields = read_fields(sentence, self.head)
        follow_ups.edit_lines(sentence, self.head, self.fields, self.measures, is_ranked=bool(self.ranking))
        if self.head and sentence.is_follow_up and self.head.field in self.fields and not self.ranking:
            sentence.use(self.head.item)
            self.head = None
        self.move, self.is_series = read_move(
            sentence, self.measures, is_listed=bool((self.head and not self.head.item.tagged("count")) or self.ranking)
        )
        self.tests: list[tuple[Json, Json]] = [item.value for item in sentence.take("test", "having")]
        if self.ranking:
            self._settle_ranking(self.ranking)
        if self.head and self.head.item.kind == "DIM":
            sentence.use(self.head.item)

    @property
    def key(self) -> Item | None:
        return self.ranking.key if self.ranking else None

    def _settle_ranking(self, rank: ranking.Ranking) -> None:
        sentence = self.sentence
        rank.key = ranking.key_of(sentence, rank, self.head, self.measures)
        is_within_each = rank.n and sentence.has("by") and all(one.tagged("each") for one in sentence.every("by"))
        is_within_each = is_within_each and set(self.fields).isdisjoint(UNITS)
        if (
            not self.head
            and not self.move
            and (self.fields or not self.query.by)
            and ranking.is_an_extreme(sentence, rank)
        ):
            self.ranking = None
        elif not (self.head or (self.fields and not is_within_each) or self.query.by):
            is_a_move = bool(self.move) or sentence.says("change", "growth") or self.query.says("change", "growth")
            self.head = ranking.implied_head(sentence, rank, is_a_move=is_a_move)
        sentence.take("SINGLE")


def add_tests(query: Query, tests: list[tuple[Json, Json]]) -> None:
    for measure, test in tests:
        query.measures = query.measures if measure in query.measures else [*query.measures, measure]
        query.having = [*query.having, {"measure": query.measures.index(measure), **test}]
