"""Superlatives: what is ranked, on which measure, and how many are kept."""

from dataclasses import dataclass, replace

from probant.language.query import EXPOSURE, kind_of, negated
from probant.language.questions.composing.follow_ups import lines_of
from probant.language.questions.composing.nouns import UNITS, Head, is_exposures, things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    MOVES,
    SHARES,
    Item,
    Sentence,
    UnreadableError,
)
from probant.language.questions.lexicon import lexicon
from probant.model.plan import DEFAULT_N

_WORST_IS_HIGHEST = ("pd", "lgd", "days_past_due", "npl_ratio", "expected_loss", "ltv", "provision")
_WORST_IS_LOWEST = ("coverage_ratio", "npl_coverage")
_LARGEST_COUNT = 1000
_BESIDE_A_MEASURE = frozenset(
    ["QUANTITY", *MOVES, "SINGLE", "SIZE", "TOTAL", "BE", "AT", "IN", *ARTICLES, "condition", "OF"]
)


@dataclass
class Ranking:
    cue: Item
    order: str
    n: int | None  # As the question gives it.
    key: Item | None = None  # The measure or the share that it is on, if that is not the exposure by default.

    def count(self, sentence: Sentence, head: Head | None) -> int | None:
        """With no number, a singular asks for one, and a plural for ten counterparties or for every class."""
        cue, query = self.cue, sentence.query
        noun = head.item if head and head.item.kind not in ("WHICH", "LIST", "TOP") else cue
        is_one = not (noun.tagged("plural") or (noun.kind == "WHO" and sentence.has_link("several")))
        if (
            head
            and head.is_asked
            and not sentence.has_link("several")
            and sentence.between(sentence.items[0], noun) & {"OF"}
            and cue.index > noun.index
        ):
            is_one = sentence.items[0].kind == "WHICH" and not cue.tagged(
                "plural"
            )  # "Which of our entities is the largest?"
        if head and head.item.kind == "WHICH" and noun is cue:  # "Which grew most?"
            is_one = not (head.item.tagged("plural") or cue.tagged("plural") or sentence.has_link("several"))
        elif noun is cue:
            is_one = (
                is_one and cue.follows("DET") and not query.n and not sentence.has("by") and not sentence.has("THOSE")
            )
        is_one = is_one or (
            noun is cue
            and sentence.context.scan.spans[cue.first].words.startswith(("le plus ", "la plus "))
            and not query.n
        )
        if cue.tagged("bare"):  # "Top exposure", but "our top client".
            is_one = is_one and cue.follows(*ARTICLES) and noun.kind in ("DIM", "condition")
        if self.n or (is_one and cue.kind == "TOP"):
            return self.n or 1
        is_a_table = cue.tagged("table") or (
            cue.kind == "TOP" and not (cue.tagged("vague") and sentence.has(tag="sized"))
        )
        return query.n or (DEFAULT_N if is_a_table and (head.field if head else query.by[-1]) in UNITS else None)


def read_superlatives(sentence: Sentence) -> None:
    """Only "largest" and its like are about the exposure. "Longest" and "most overdue" have measures of their own."""
    for cue in sentence.find("TOP"):
        _read_extreme(sentence, cue)
    for cue in sentence.find("MORE") if sentence.items[0].kind == "WHICH" and not sentence.has("time", "TOP") else []:
        if cue.follows("HAVE") and cue.index == 2 and things_of(sentence.at(1)) and not sentence.has(tag="rival"):
            sentence.doubt(cue, when=sentence.at(1).tagged("plural") or sentence.has("VERSUS"))
            cue.become("TOP", "desc", "most")  # "Which gender has more loans?"
    for cue in sentence.find("APART", tag="within") if sentence.has("TOP") else []:  # "The top 2 in each of A and B".
        if (values := sentence.after(cue)).subject and values.follows("OF"):
            cue.become("by", [values.subject], "each")
    if sentence.has("TOP") and not sentence.has(*MOVES) and not sentence.query.looks_back:
        for noun in sentence.find("DRIVERS", tag="contributors"):  # "The top contributors to the RWA".
            noun.become("DIM", "counterparty", "plural")
            for key in sentence.find("measure")[:1]:
                key.tags.add("key")
    for count in sentence.find("QUANTITY")[:1] if sentence.has("DRIVERS") and not sentence.has("TOP") else []:
        sentence.insert(count.index + 1, Item("TOP", "desc"))  # "Which three names drove it?"
    for cue in sentence.find("TOP"):
        after = sentence.after(cue)
        is_of_degree = cue.tagged("most") and not (cue.follows("HAVE") or after.lead)
        is_unmeasured = all(one.value == [EXPOSURE] for one in sentence.find("measure")) and not sentence.has(
            *MOVES, *SHARES
        )
        own = lexicon(sentence.context.scan.language).superlatives.get(sentence.context.scan.spans[cue.first].words, {})
        if after.kind == "DATE_FIELD" and after.value == "maturity_date" and own:
            after.become("measure", [{"mean": "residual_years"}], "field")
        elif is_unmeasured and own:
            if own["measure"].get("mean", "deal") not in sentence.context.vocabulary.loaded:
                raise UnreadableError("unknown_words", cue)
            is_late = own["measure"].get("mean") == "residual_years" and sentence.says("past_due")
            if is_late and not sentence.has("WHICH", "WHO", "QUANTITY") and not sentence.has("DIM", tag="plural"):
                cue.become("measure", [{"max": "days_past_due"}])  # "The longest that any deal has been late".
                continue
            measure = {"mean": "days_past_due"} if is_late else own["measure"]
            sentence.insert(
                cue.index + 1, Item("measure", [measure], {"field" if "mean" in measure else "often", "key"})
            )
            sentence.doubt(cue, when=own.get("is_likely"))
        elif same := sentence.find("measure", value=[own.get("measure")]):
            same[0].tags |= (
                {"key"}
                if sentence.has("DIM", "by", "QUANTITY", "WHO") or any(map(things_of, sentence.items[: cue.index]))
                else set()
            )
        elif own:
            sentence.doubt(cue, when=own["measure"] != {"mean": "residual_years"})
        elif cue.value == "asc" and after.tagged("provided") and not sentence.either(after):
            after.value, after.tags = [{"metric": "coverage_ratio"}], set()
        elif is_unmeasured and is_of_degree and after.kind == "condition":
            if after.value == {"segment": "past_due"} and (after.tagged("late") or not sentence.either(after)):
                after.become("measure", [{"max": "days_past_due"}], "key")
            sentence.doubt(cue, when=after.value == {"segment": "secured"})
        is_in_time = cue.tagged("first") and sentence.has("DATE_VERB")
        is_a_comparative = after.kind == "time" and sentence.context.scan.spans[after.first].words.startswith("qu ")
        is_of_standing = cue.tagged("standing") and is_unmeasured and not sentence.has("measure", "SIZE")
        sentence.doubt(cue, when=is_in_time or is_a_comparative or is_of_standing)


def _read_extreme(sentence: Sentence, cue: Item) -> None:
    """ "The highest PD among the clients", or "in each grade", is one deal's figure, and ranks nobody."""
    field, before = sentence.after(cue), sentence.before(cue)
    is_asked = cue.follows("DET") and (cue.follows("ASK") or (before.kind == "WHAT" and cue.follows("BE")))
    is_one = not (
        field.lead or field.tagged("plural") or sentence.has("QUANTITY", *MOVES) or cue.tags & {"bare", "most"}
    )
    is_an_amount = field.kind == "SIZE" and field.tagged("money") and sentence.after(field).kind != "measure"
    is_a_field = field.kind == "measure" and field.tagged("field") and "mean" in field.value[0]
    is_a_field = is_a_field or (field.tagged("field") and not sentence.context.is_built_in(field.value[0]))
    is_alone = len(sentence.every("TOP", "WHO", "WHICH", "ORDER")) == 1
    if is_asked and is_one and is_alone and (is_an_amount or is_a_field) and cue.value in ("desc", "asc"):
        cue.become("AGGREGATE", "max" if cue.value == "desc" else "min")


def leave_out_the_first(sentence: Sentence) -> None:
    """The third largest is the largest of those that are not the first two."""
    query = sentence.query
    for cue in sentence.every("TOP", tag="nth"):
        if query.n != 1 or len(query.by) != 1 or query.by == ["date"] or query.looks_back or query.assume:
            raise UnreadableError("misplaced", cue)
        place = next(int(tag[6:]) for tag in cue.tags if tag.startswith("place "))
        query.where = [*query.where, negated(lines_of(replace(query, n=place - 1, measures=query.measures[:1])))]


def read_ranking(sentence: Sentence) -> Ranking | None:
    tops, orders = sentence.take("TOP"), sentence.take("ORDER")
    numbers = [
        one
        for one in sentence.find("QUANTITY")
        if one.value.unit == "number" and one.value.value in range(1, _LARGEST_COUNT + 1)
    ]
    if not (tops or orders or (numbers and sentence.query.n)):
        return None
    said = [int(tag[2:]) for one in tops for tag in one.tags if tag.startswith("n ")]
    for number in sentence.use(
        *numbers[:1]
    ):  # In "which of our three entities is the largest?" it is no count of lines.
        is_of_all = (
            sentence.before(number).kind == "WHICH" and number.follows("OF") and sentence.after(number).kind != "TOP"
        )
        said += [] if is_of_all else [int(number.value.value)]
    ways = (
        {one.value for one in tops if not one.tagged("bare")}
        or {one.value for one in orders if not one.tagged("bare")}
        or {one.value for one in orders or tops}
    )
    is_resorted = orders and sentence.query.n and sentence.has("measure", tag="key") and not (tops or numbers)
    sentence.doubt(*orders, when=is_resorted)  # The same lines in another order, or another ranking?
    ways = {"asc" if one == "best" else one for one in ways}
    if {"asc", "desc"} <= ways or any(one.follows("AND") for one in tops[1:]):
        raise UnreadableError("misplaced", *tops)
    is_kept = not ways or (
        sentence.query.says(*("change", "growth")) and all(one.tagged("bare") for one in tops) and not orders
    )
    order = (sentence.query.order or "desc") if is_kept else "asc" if "asc" in ways else "desc"
    return Ranking((tops or orders or numbers)[0], order, said[0] if said else None)


def key_of(sentence: Sentence, ranking: Ranking, head: Head | None, measures: list[Item]) -> Item | None:
    """Where the superlative is on the noun, as in "the largest clients and their PD", it is the exposure."""
    candidates = sorted([*measures, *sentence.find(*SHARES[:1], "RATIO")], key=lambda one: one.index)
    if ranking.n and not head:  # "The share of the top 5" does not rank by share.
        candidates = [
            one for one in candidates if one.kind != "SHARE" or one.tagged("key") or sentence.before(one).tagged("key")
        ]
    if keys := [one for one in candidates if one.tagged("key") or sentence.before(one).tagged("key")]:
        return keys[0]
    for top in sentence.every("TOP"):
        ranked = next((one for one in sentence.run_from(top.index) if is_exposures(one)), None)
        if ranked and ranked in candidates:  # "The largest defaulted exposures, with their provisions".
            return ranked
        for item in sorted(candidates, key=lambda one: (one.index < top.index, abs(one.index - top.index))):
            is_past_the_noun = (
                head
                and head.item.kind != "measure"
                and min(top.index, item.index) < head.item.index < max(top.index, item.index)
            )
            is_before_both = head and item.index < top.index < head.item.index
            if sentence.between(top, item) <= _BESIDE_A_MEASURE and not is_past_the_noun and not is_before_both:
                return item
    if not head or not candidates or any(one.index > ranking.cue.index for one in sentence.find("AS_SHARE")):
        return candidates[0] if candidates and not head and not sentence.has("AS_SHARE") else None
    item = candidates[0]
    is_on_the_noun = sentence.between(ranking.cue, head.item) <= {"QUANTITY", "condition", "SINGLE", "OF", "DET", "BE"}
    if item.index < ranking.cue.index and sentence.between(item, ranking.cue) & BREAKS and item.value != [EXPOSURE]:
        is_on_the_noun = head.field in UNITS and bool(sentence.either(item))  # "Where is the loss? Top 3 countries".
    is_said_after = item.index > head.item.index and item.lead <= {"IN", "FOR", "DET", "ON"} and item.kind == "measure"
    return item if (len(measures) <= 1 and not is_on_the_noun) or is_said_after or ranking.cue.kind == "ORDER" else None


def is_an_extreme(sentence: Sentence, ranking: Ranking) -> bool:
    """ "The highest PD" is a maximum, and its measure becomes one. "Exposure by country, top 5" is a ranking."""
    key, cue = ranking.key, ranking.cue
    if (
        not key
        or not key.tagged("field")
        or ranking.n
        or cue.kind != "TOP"
        or cue.follows(*BREAKS)
        or cue.tagged("bare")
    ):
        return False
    measure = key.value[0]
    if "sum" in measure and (key.tagged("plural") or not sentence.has("by") or sentence.either(cue)):
        return False
    key.value = [{"min" if ranking.order == "asc" else "max": measure[kind_of(measure)]}]
    return True


def implied_head(sentence: Sentence, ranking: Ranking, *, is_a_move: bool) -> Head:
    """With no noun: "top 10" are counterparties, and "the largest provision" is a deal's."""
    key = ranking.key if ranking.key and ranking.key.kind == "measure" else None
    noun = next(iter(sentence.every(*MOVES)), key) or ranking.cue
    if "place" in sentence.items[0].hints:  # "Where is it highest?"
        places = [name for name in ("country", "entity", "industry") if name in sentence.context.vocabulary.loaded]
        sentence.doubt(ranking.cue)
        return Head(
            [*places, "counterparty"][sentence.either(ranking.cue, len(places) or 1)], Item("DIM", tags={"plural"})
        )
    if ranking.cue.tagged("peak"):
        return Head("date", Item("DIM"))
    if sentence.has(tag="name") and not sentence.has(tag="AND"):  # One counterparty's largest are deals.
        return Head("deal" if not sentence.says("group") or sentence.either(noun) else "counterparty", noun)
    if sentence.query.says("product") and not is_a_move and not sentence.either(noun):  # After loans, "the largest?"
        return Head("deal", noun)
    if sentence.after(ranking.cue).tagged("dated") and not (is_a_move or key):
        return Head("deal", noun)  # "The ten largest maturing in May".
    state = sentence.after(ranking.cue)
    if state.kind == "condition" and not (ranking.n or key or is_a_move or state.lead or sentence.is_follow_up):
        return Head(("deal", "counterparty")[sentence.either(state)], state)  # "Le plus gros impayé".
    if is_a_move or not key or key.value == [EXPOSURE] or (ranking.n and key.tagged("key")):
        is_single = sentence.has("SINGLE") and not sentence.either(noun)
        return Head("deal" if is_single else "counterparty", noun)
    if kind_of(key.value[0]) not in ("sum", "mean") and key.value != [{"metric": "expected_loss"}]:
        raise UnreadableError("rank_what", ranking.cue)
    is_one = (not ranking.n and not key.tagged("plural") and key.tagged("field")) or key.tagged("of_deals")
    return Head("deal" if is_one or not sentence.either(key) else "counterparty", key)


def check_worst(sentence: Sentence) -> None:
    """ "Worst" and "worse" mean higher only for measures of risk."""
    query = sentence.query
    measure = query.measures[0].get("change") or query.measures[0]
    name = measure[kind_of(measure)]
    judged = [one for one in sentence.every("TOP", "DIRECTION") if one.value in ("worst", "best", "better", "worse")]
    is_told = bool(query.by) or measure == EXPOSURE  # With no lines to pick, the change speaks for itself.
    is_a_share_at_risk = "ratio" in measure and {"stage", "days_past_due"} & sentence.context.fields_in(measure)
    if judged and judged[0].kind == "TOP" and name in _WORST_IS_LOWEST:
        query.order = "asc" if judged[0].value == "worst" else None
    else:
        sentence.doubt(*judged, when=is_told and name not in _WORST_IS_HIGHEST and not is_a_share_at_risk)
