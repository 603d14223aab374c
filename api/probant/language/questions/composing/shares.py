"""Questions about a share: which conditions pick the part, and which the whole."""

from probant.language.query import EXPOSURE, Json, narrowed
from probant.language.questions.composing.nouns import UNITS, things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    MOVES,
    PREPOSITIONS,
    SHARES,
    VERBS,
    Item,
    Sentence,
    UnreadableError,
)
from probant.language.rendering import unit_of

# What a deal is in, as against what it is. "The share of loans in stage 3" is a share of the loans.
_STATES = ("stage", "rating", "days_past_due", "collateral", "currency", "maturity_date", "start_date")
_PREDICATES = ("dated", "holding", "moved", "lent")


def read_share(sentence: Sentence, measures: list[Item]) -> list[Json] | None:
    """Its measures, if it asks for one. Conditions that pick the part are used, and those of the whole stay."""
    query = sentence.query
    said = [one for item in measures for one in item.value] or query.measures or [EXPOSURE]
    if tier1 := sentence.take("TIER1"):
        sentence.doubt(*tier1, when=tier1[0].follows("ITS"))  # Somebody else's.
        is_set_against = (
            tier1[0].follows("ON")
            or tier1[0].tagged("divisor")
            or (tier1[0].follows("OF") and sentence.has("HOW_MUCH"))
        )
        if not (sentence.take(*SHARES, "VERSUS", "COMPARE") or is_set_against):
            raise UnreadableError("misplaced", *tier1)
        is_beside = any(one.follows("AND", "WITH") and one.index > 0 for one in sentence.every(*SHARES))
        is_beside = is_beside or any(one.follows("AND") and one.index > 0 for one in sentence.every("WHAT", "HOW_MUCH"))
        said = [
            one["ratio"][0] if "ratio" in one and not measures else one.get("share", one)
            for one in said[: None if measures else 1]
        ]
        return [*(said if is_beside else []), *({"ratio": [one, "tier1"]} for one in said)]
    cues = sentence.take(*SHARES)
    if not cues:
        return None
    cue, whole = cues[0], said[-1]
    opens_it = all(one.kind in ("time", "SAME", "ABOUT") for one in sentence.items[: cue.index])
    is_of_theirs = (
        cue.kind == "SHARE"
        and said == [EXPOSURE]
        and not sentence.has("condition")
        and "sum" in [*query.measures, {}][0]
    )
    if (
        (is_of_theirs or (cue.kind == "AS_SHARE" and opens_it))
        and len(measures) == 1
        and query.measures[:1] not in ([], said)
    ):
        said = [query.measures[0], whole]  # After provisions, "as a share of exposure?"
    later = sentence.items[cue.index + 1 :]
    if cue.kind == "AS_SHARE" and len(measures) == 1 and measures[0].index < cue.index and whole != EXPOSURE:
        is_of_rows = "sum" in whole and any(one.kind == "BOOK" or one.tagged("deal") for one in later)
        if is_of_rows and not (
            sentence.between(sentence.items[0], cue) & {"condition"} or sentence.items[0].kind == "condition"
        ):
            return [{"ratio": [whole, EXPOSURE]}]  # "Provisions as a percentage of the loans".
        sentence.doubt(cue, when=is_of_rows)
    if cue.kind == "AS_SHARE" and cue.follows("AND") and [one.index > cue.index for one in measures] == [False, True]:
        return [said[0], {"ratio": [said[0], whole]}]  # "The loss, in euros and as a percentage of the exposure".
    if said[0] != whole and sentence.context.definition_of(said[0]).get("ratio", [None])[-1] == whole:
        return said[:1]  # "Coverage, as a percentage of the exposure".
    if unit_of(whole, sentence.context.contents) == "fraction":  # It is a share already.
        others = [*measures[:-1], *sentence.every("TOTAL")] if len(measures) > 1 else []
        sentence.doubt(cue, when=("mean" in whole or sentence.after(cue) in others) and cue.kind != "IN_PERCENT")
        return said
    wholes = _counted_wholes(sentence, cue) if not measures and whole == EXPOSURE else []
    said, whole = (wholes[:1], wholes[0]) if wholes else (said, whole)
    part = _part_of(sentence, cue)
    split = set(map(sentence.context.family_of_field, query.by))
    if all(sentence.context.family_of(one.value) in split for one in part) and not sentence.has("TOP", "scope"):
        part = [
            one for one in part if one.tagged("closed") or one.subject not in (None, *query.by)
        ]  # "The EU's share by country".
    is_beside = (cue.follows("AND", "WITH") and cue.index > 0) or (cue.follows("WITH") and bool(query.by))
    conditions = [item.value for item in sentence.use(*part)]
    if conditions and all(one in query.where for one in conditions):  # It names the whole.
        rest = [one for one in query.where if one not in conditions]
        conditions, query.where = ([], query.where) if query.by or not rest else (rest, conditions)
        sentence.doubt(cue, when=query.by and rest and not sentence.has("THOSE"))
    elif said[0] != whole and not is_beside:  # The earlier conditions hold for both amounts, or only for the first.
        sentence.doubt(cue, when=query.where and sentence.has("TOTAL", "BOOK"))
    elif not part and sentence.is_follow_up and query.where and not sentence.find("by"):
        is_their_own = _is_of_each_book(sentence, cue)
        is_of_each_line = query.by and query.by != ["date"] and not is_their_own
        is_sure = cue.follows("WITH") or (
            cue.kind == "IN_PERCENT"
            and all(sentence.context.family_of(one) in ("product", "source") for one in query.where)
        )
        is_of_each_line = is_of_each_line and (
            is_sure or sentence.has("SHARE", tag="plural") or not sentence.either(cue)
        )
        conditions, query.where = ([], query.where) if is_of_each_line else (query.where, [])
    if (
        conditions
        and cue.kind == "SHARE"
        and len(measures) > 1
        and "AND" in sentence.between(*measures[-2:])
        and not is_beside
    ):
        return [{"ratio": [narrowed(one, *conditions), one]} for one in said]  # "In the exposure and in the RWA".
    if said[0] != whole and not is_beside:  # "Stage 3 provisions as a share of exposure".
        if len(measures) > 1 and cue.index < measures[0].index and measures[-1].follows(*VERBS):
            said, whole = [whole], said[0]  # "What share of the exposure is provisioned?"
            sentence.doubt(cue, when=whole != EXPOSURE)
            sentence.doubt(cue, when=measures[-1].index < len(sentence.items) - 1 and part)
        return [_ratio_of_two(sentence, cue, (said[0], whole), part)]
    if not conditions:
        sentence.doubt(cue, when=cue.kind == "RATIO" or not (query.by or sentence.has("rivals")))
        return [*said, {"share": said[0]}] if is_beside else [*({"share": one} for one in wholes or said[:1]), said[0]]
    if cue.kind == "RATIO" and len(other := sentence.find("condition")) == 1 and other[0].follows("TO", "ON", "AND"):
        noun = sentence.after(other[0])
        whole = {"count": noun.value} if noun.kind == "DIM" and noun.value in UNITS and not measures else whole
        return [{"ratio": [narrowed(whole, *conditions), narrowed(whole, sentence.use(*other)[0].value)]}]
    ratios = [{"ratio": [narrowed(one, *conditions), one]} for one in wholes or said[:1]]
    return [*(narrowed(one, *conditions) for one in said), *ratios] if is_beside else ratios


def _ratio_of_two(sentence: Sentence, cue: Item, pair: tuple[Json, Json], part: list[Item]) -> Json:
    """A condition holds for both, unless the whole is said to be the total, or has a condition of its own."""
    conditions = sorted([*part, *sentence.take("condition")], key=lambda one: one.index)
    split = [one for one in conditions if one.subject in sentence.query.by or one.follows(*BREAKS)]
    sides = [
        [one.value for one in conditions if one not in split and (one.index < cue.index) == side]
        for side in (True, False)
    ]
    is_own = sides[0] and (sides[1] or any(one.index > cue.index for one in sentence.find("TOTAL", "BOOK")))
    shared = [one.value for one in split] + ([] if is_own else [*sides[0], *sides[1]])
    sentence.query.where = [*sentence.query.where, *shared]
    return {"ratio": [narrowed(one, *own if is_own else ()) for one, own in zip(pair, sides, strict=True)]}


def _is_of_each_book(sentence: Sentence, cue: Item) -> bool:
    """ "As a share of each entity's book"."""
    each = sentence.after(cue)
    is_owned = sentence.after(each).kind in ("BOOK", "measure", "TOTAL")
    return each.tagged("each") and (cue.kind == "AS_SHARE" or (cue.kind == "IN_PERCENT" and is_owned))


def _counted_wholes(sentence: Sentence, cue: Item) -> list[Json]:
    """ "What share of clients are in default?" counts them. Of deals or of loans, people mean their amount as often."""
    for noun in sentence.every("DIM", "condition", tag="plural"):
        later, things = sentence.items[noun.index + 1 :], things_of(noun)
        later = [one for one in later if (one.kind, sentence.after(one).kind) != ("TOTAL", "test")]
        rest = {one.kind for one in later} | ({"condition"} if sentence.context.vocabulary.is_of_loans else set())
        is_the_whole = noun.index > cue.index and sentence.between(cue, noun) <= {"OF", "condition", *ARTICLES}
        is_the_whole = (is_the_whole or (noun.index < cue.index and sentence.items[0].follows("OF", "IN"))) and (
            "condition" in rest or (noun.kind == "DIM" and sentence.before(noun).kind == "condition")
        )
        is_ranked = any(one is not sentence.before(cue) for one in sentence.every("TOP"))
        if things in UNITS and is_the_whole and rest.isdisjoint(["BOOK", "TOTAL", "SIZE"]) and not is_ranked:
            count, has_a_verb = {"count": things}, any(one.follows(*VERBS) for one in later)
            if noun.kind == "DIM":
                return [count] if things != "deal" and has_a_verb else [count, EXPOSURE]
            return [EXPOSURE, count] if has_a_verb and not sentence.has("by", *MOVES) else []
    is_open = cue.kind == "SHARE" and not sentence.has("SIZE", "BOOK", "TOTAL", "LEND", "HOW_MUCH", "TOP", "by", *MOVES)
    is_open = is_open and sentence.context.vocabulary.is_of_loans and not sentence.is_follow_up
    return [{"count": "deal"}, EXPOSURE] if is_open else []  # "What percentage of men are verified?"


def _part_of(sentence: Sentence, cue: Item) -> list[Item]:
    conditions, lines = (
        sentence.find("condition"),
        [one for one in sentence.every("by", "DIM") if one.value not in (*UNITS, ["date"], "date")],
    )
    before, after = ([one for one in conditions if (one.index < cue.index) == side] for side in (True, False))
    if picked := [one for one in conditions if one.tagged("part")]:
        return picked
    if after and sentence.has("COMPARE"):  # "Compare Paris and Milan on the share in stage 2".
        before = [one for one in before if one.subject not in sentence.query.by]
    owner = sentence.after(cue)
    if (
        sentence.said[cue.index + 1 :][:1]
        and sentence.said[cue.index + 1].kind == "by_noun"
        and owner.kind == "condition"
    ):
        conditions, after = conditions[1:], after[1:]
        if not any(_is_a_state(sentence, one) for one in conditions):
            return []  # "The weight of each bank in our deposits".
    is_weighed = before and sentence.has_link("representing")
    if owner.tagged("each") and (after or is_weighed) and "possessive" in sentence.after(owner).hints:
        return after or before  # "What part of each country's exposure is in stage 3?"
    if owner.tagged("each"):  # "The share of each country in stage 3".
        is_within_each = before and all(_is_a_state(sentence, one) for one in before) and not sentence.has("SPLIT")
        is_sure = "within" in sentence.after(cue).tags  # "Stage 2, as a percentage in each industry".
        return (
            before
            if _is_of_each_book(sentence, cue) or (is_within_each and (is_sure or not sentence.either(cue)))
            else []
        )
    if sentence.before(cue).tagged("each") and "possessive" in cue.hints:  # "Each industry's share of stage 3".
        return []
    opening = sentence.items[0]
    is_fronted = (
        after and opening.follows("OF", "IN", "FOR", "ON", "AT", "WITH") and not opening.follows("ASK", "VIEW", "BE")
    )
    if before and after and cue.kind != "AS_SHARE":  # "Banks: the share in default".
        links = sentence.between(before[-1], cue)
        is_fronted = is_fronted or bool(links & BREAKS and not sentence.has_link("representing"))
    is_of_lines = sentence.before(cue).kind == "TOP" and sentence.after(cue).follows("OF") and not after
    if before and is_of_lines and opening.follows(*PREPOSITIONS) and sentence.between(before[-1], cue) & BREAKS:
        return []  # "Among the banks, which entity has the largest share of the RWA?"
    verb = next((one for one in before[1:] if one.follows(*VERBS)), None)
    if verb and not after:  # "How much of our lending is in default, as a percentage?"
        return before[before.index(verb) :]
    if before and not is_fronted:  # "Stage 2 as a share of loans", but "loans by rating, in per cent".
        is_split = (lines and lines[0].index < cue.index and lines[0].kind == "by") or (lines and sentence.has("SPLIT"))
        is_split = is_split or sentence.has("BY_YEAR", "SCHEDULE")
        is_sure = sentence.has("SPLIT") or not any(_is_a_state(sentence, one) for one in before)
        return [] if is_split and (is_sure or not sentence.either(cue)) else before
    if len(after) > 1:
        return _part_among(sentence, cue, after)
    by = [one for one in lines if one.kind == "by" and not one.tagged("each")]
    may_be_the_whole = (
        after and by and not sentence.between(cue, after[0]) & VERBS and not _is_a_state(sentence, after[0])
    )
    return [] if may_be_the_whole and (sentence.has("SPLIT") or not sentence.either(after[0])) else after


def _part_among(sentence: Sentence, cue: Item, conditions: list[Item]) -> list[Item]:
    """Several conditions follow the word. A verb parts the whole from the part; else their kinds may tell."""
    rest = sentence.items[conditions[0].index + 1 :]
    verb = conditions[0] if sentence.between(cue, conditions[0]) & VERBS else None
    verb = verb or next(
        (one for one in rest if one.follows(*VERBS, "THAT") or one.tagged(*_PREDICATES, "covered")), None
    )
    if verb and verb.index <= conditions[-1].index:
        part = [
            one for one in conditions if one is verb or (one.index > verb.index and not one.follows(*BREAKS, "FOR"))
        ]
        books = [one for one in rest if one.kind in ("BOOK", "TOTAL", "measure") and part and one.index > part[0].index]
        starts = [one for one in rest if one.follows("IN") and books and part[0].index < one.index <= books[0].index]
        part = [one for one in part if not starts or one.index < starts[-1].index]  # "In the corporate book".
        # "What share is in default in Madrid?": of Madrid's book, or of the whole?
        places = [one for one in part[1:] if one.follows("IN", "AT", "ON", "WITH") and not one.follows("AND", *VERBS)]
        places = [one for one in places if not (_is_a_state(sentence, one) or part[0].tagged("deal", "counterparty"))]
        return [one for one in part if one not in places] if places and not sentence.either(places[0]) else part
    cut = next((one for one in rest if one.follows("IN", "ON", "FOR", "AT", "TO", "WITH", *BREAKS)), None)
    first = [one for one in conditions if one.index < cut.index] if cut else conditions[:1]
    second = conditions[len(first) :]
    if not second or (not cut and not sentence.is_french):
        return conditions
    is_a_book = cut and any(one.kind in ("BOOK", "measure", "TOTAL") for one in sentence.items[cut.index :])
    states = [all(_is_a_state(sentence, one) for one in side) for side in (first, second)]
    if is_a_book or states == [True, False] or (cut and "whole" in cut.hints):
        return first
    return second if states == [False, True] else (first, second, conditions)[sentence.either(cue, 3)]


def _is_a_state(sentence: Sentence, item: Item) -> bool:
    return "op" in item.value or sentence.context.family_of(item.value) in _STATES


def read_percent(sentence: Sentence) -> None:
    """Beside a word of change, "en % de" is a rate of change and no share."""
    for cue in sentence.find("SHARE", tag="percent") if sentence.has(*MOVES) else []:
        is_of_a_part = sentence.before(cue).kind == "condition" and not cue.follows("AND")
        if not sentence.after(cue).follows("OF") and not is_of_a_part:
            cue.kind = "IN_PERCENT"  # "What percent did the loans grow?"
    for cue in sentence.find("AS_SHARE"):
        if sentence.before(cue).kind in MOVES and not cue.lead:
            cue.kind = "IN_PERCENT"


def read_holding(sentence: Sentence) -> None:
    """ "What share of the book has collateral?" and "how much exposure has some?" are about the deals that do."""
    for item in sentence.find("measure", value=[{"mean": "days_past_due"}]):  # "Which loans have days past due?"
        is_bare = sentence.after(item).kind not in ("bound", "QUANTITY", "TOP", *MOVES) and not sentence.has(
            "TOP", "AGGREGATE"
        )
        if (
            is_bare
            and item.follows("HAVE")
            and not item.follows("ITS", "DET", *BREAKS)
            and sentence.before(item).kind not in ("WHAT", "HOW_MANY")
        ):
            item.become("condition", {"segment": "past_due"})
    asked = sentence.find("SHARE") or sentence.find("measure", value=[EXPOSURE])
    for item in sentence.find("measure", tag="field")[-1:] if asked and not sentence.has("WHICH", "WHO", "TOP") else []:
        name, before = item.value[0].get("sum"), sentence.before(item)
        is_had = item.follows("HAVE") and not item.follows("WE", "OUR", "ITS", "AND") and "definite" not in item.hints
        is_bounded = sentence.after(item).kind in ("bound", "QUANTITY", *MOVES)
        if (
            name not in (None, "exposure")
            and is_had
            and asked[0].index < item.index
            and before.kind != "SHARE"
            and not is_bounded
        ):
            item.become("condition", {"field": name, "op": ">", "value": "0"}, "holding")


def read_weight(sentence: Sentence) -> None:
    """ "What does Italy represent in the total?" may ask for a share, with no word for one."""
    wholes = [
        one
        for one in sentence.find("BOOK", "TOTAL")
        if any(word.follows("IN", "OF") and word.follows(*ARTICLES) for word in (one, sentence.before(one)))
    ]
    wholes += [one for one in sentence.find("measure") if one.follows("IN") and sentence.after(one).kind == "TOTAL"]
    conditions = sentence.find("condition")
    if (
        (
            len(conditions) == 2
            and conditions[0].tagged("name")
            and conditions[1].follows("IN")
            and not sentence.has(*SHARES)
        )
        and sentence.has_link("representing")
        and sentence.context.is_of_parties(conditions[1].value)
    ):
        conditions[0].tags.add("part")  # "What does Olmeda weigh in energy?"
        sentence.insert(len(sentence.items), Item("SHARE", lead=frozenset(["AND"])))
    is_in_something = len(conditions) > 1 or sentence.has("by", tag="each")
    amount = sentence.after(conditions[0]) if conditions and is_in_something else sentence.end
    last = conditions[-1] if len(conditions) > 1 and not sentence.has("by", *SHARES, "WHICH", "WHO", "TOP") else None
    if last and last.follows("IN", "ON") and (last.follows("OUR") or "whole_of" in last.hints):
        for item in (
            conditions[:-1] if sentence.has_link("representing") else []
        ):  # "Que pèse l'énergie dans nos prêts ?"
            item.tags |= set() if item.value == last.value else {"part"}
        if sentence.has(tag="part"):
            sentence.insert(len(sentence.items), Item("SHARE", lead=frozenset(["AND"])))
    is_in_a_whole = amount.kind == "measure" and amount.follows("IN") and sentence.has_link("representing")
    if is_in_a_whole and not sentence.has(
        *SHARES, "WHICH", "WHO", "TOP"
    ):  # "Que pèse l'énergie dans l'encours français ?"
        conditions[0].tags.add("part")
        sentence.insert(len(sentence.items), Item("SHARE", lead=frozenset(["AND"])))
    is_weighed = sentence.has_link("representing") and sentence.has("condition", "TOP")
    is_in_money = any(one.follows("IN") for one in sentence.every("SIZE", tag="money"))
    is_a_list = any(sentence.after(one).kind == "DIM" for one in sentence.every("WHAT"))
    is_asked = wholes and is_weighed and not (is_in_money or is_a_list or sentence.has(*SHARES, "WHICH", "WHO"))
    if is_asked and sentence.has("TOP"):
        sentence.insert(0, Item("SHARE"))
    elif is_asked and len(sentence.find("condition")) == 1 and not sentence.has("by"):
        sentence.insert(len(sentence.items), Item("SHARE", lead=frozenset(["AND"])))
    elif is_asked and not sentence.either(wholes[0]):
        sentence.insert(0, Item("SHARE"))
