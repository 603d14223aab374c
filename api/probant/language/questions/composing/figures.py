"""The measures of a query: those that were said, as shares or as changes, in the order that ranks them."""

from probant.language.query import EXPOSURE, PARTIES, Json, kind_of
from probant.language.questions.composing import follow_ups, ranking
from probant.language.questions.composing.measures import read_own_conditions, side_by_side
from probant.language.questions.composing.moves import Move
from probant.language.questions.composing.nouns import UNITS, things_of
from probant.language.questions.composing.parts import Parts
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, Sentence
from probant.language.questions.composing.shares import read_share
from probant.language.questions.phrases.context import measure_of_field
from probant.language.rendering import unit_of

_LATEST = {"max": "days_past_due"}
_BESIDE_A_MOVE = frozenset(["QUANTITY", "measure", "condition", "HAVE", "BE", "time", "IN_PERCENT", "TO", *ARTICLES])


def write_measures(parts: Parts) -> None:
    sentence, rank, key = parts.sentence, parts.ranking, parts.key
    read_own_conditions(sentence, parts.measures)
    shares = read_share(sentence, parts.measures)
    ordered = sorted(parts.measures, key=lambda one: one is not key)
    for item in ordered[1:] if ordered and ordered[0].tagged("change") else []:  # "Change in exposure and RWA".
        item.value = (
            item.value
            if item.tagged("level", "change")
            else [{kind_of(ordered[0].value[0]): one} for one in item.value]
        )
    is_of_parties = not set(PARTIES).isdisjoint(parts.query.by) or sentence.has(tag="name")
    for item in ordered if is_of_parties else []:  # A client is as late as its latest deal.
        item.value = (
            [_LATEST, *item.value] if item.tagged("field") and item.value == [{"mean": "days_past_due"}] else item.value
        )
    said = shares or [one for item in ordered for one in item.value]
    is_by_size = rank and parts.head and said and not key and not parts.move
    if rank and is_by_size and shares:  # "The least secured, in proportion" is no ranking by size.
        sentence.doubt(rank.cue, when=rank.cue.tagged("most"))
    things = [
        one for one in sentence.every("DIM", tag="plural") if one.value in UNITS and one.value not in parts.query.by
    ]
    if (
        things
        and parts.fields
        and not (said or parts.head or parts.move or sentence.has("condition", "HOW_MUCH", "SIZE", "TOTAL"))
    ):
        said = [{"count": things[0].value}, EXPOSURE]  # "Deals by stage".
    held = [one.value["field"] for one in sentence.every("condition", tag="holding") if one.subject]
    if parts.head and held and not (said or rank or parts.move or parts.tests):  # "Deals with collateral" show it.
        said = [EXPOSURE, measure_of_field(sentence.context, held[0])]
    said = follow_ups.edit_measures(sentence, said, parts.head, is_whole=bool(shares))
    if parts.move:
        said = _moved(parts, parts.move, said)
    elif (
        rank
        and "change" in said[0]
        and rank.order == "desc"
        and not (key and key.tagged("key"))
        and not rank.cue.follows(*BREAKS)
        and (key or parts.head)
    ):
        said = (
            [{"abs": said[0]}, *said] if not sentence.is_follow_up or sentence.has("DRIVERS") else said
        )  # "The biggest changes" go either way.
    said = [EXPOSURE, *said] if is_by_size else said
    if parts.is_series and sentence.is_follow_up and len(said) == 1 and "change" in said[0] and not parts.move:
        said = [said[0]["change"], *said]  # After a change, "every month" may want either.
    parts.query.measures = side_by_side(sentence, [one for at, one in enumerate(said) if one not in said[:at]])
    if shares and "share" in shares[0] and 0 < len(wholes := _wholes(sentence)) < len({*parts.query.by} - {"date"}):
        parts.query.per = wholes
    ranking.check_worst(sentence)


def _wholes(sentence: Sentence) -> list[str]:
    """The fields within which shares add up: "by sector for each entity", "each sector's share of its country"."""
    for one in sentence.every("DIM"):
        is_a_total = one.follows("OF") and sentence.before(one).kind == "TOTAL" and not one.tagged("plural")
        if one.value in sentence.query.by and (one.follows("ITS") or is_a_total):
            return [one.value]
    splits = sentence.every("by")
    each = [one for one in splits if one.tagged("each")] if splits and splits[-1].tagged("each") else []
    is_in_the_last = len(each) == len(splits) == 2 and "measure" in sentence.between(*each)
    return [name for one in each[is_in_the_last:] for name in one.value]


def _moved(parts: Parts, move: Move, said: list[Json]) -> list[Json]:
    query, rank = parts.query, parts.ranking
    moved = [one for measure in said if "abs" not in measure for one in move.of(measure)]
    is_added = parts.sentence.is_follow_up and bool(parts.sentence.take("TOO"))
    is_beside = is_added or (move.cue.follows("AND", "WITH") and move.cue.index > 0 and move.cue.kind == "CHANGE")
    if not rank:
        keeps_levels = (
            (is_beside or "date" in query.by or query.n)
            and not query.says("change", "growth")
            and move.cue.kind != "measure"
        )
        return [*said, *moved] if keeps_levels else [*moved, *_beside(parts, move, moved)]
    if _is_ranked_by_size(parts, move):
        parts.sentence.doubt(move.cue, when=move.direction and parts.sentence.has("WHICH", "WHO"))
        return [EXPOSURE, *said, *moved]
    is_the_key = (
        move.direction or move.cue.tagged("key") or parts.sentence.between(move.cue, rank.cue) <= _BESIDE_A_MOVE
    )
    if is_beside or not (
        is_the_key
        or query.says("change", "growth")
        or parts.sentence.has("DRIVERS")
        or (parts.head and parts.head.is_asked and move.cue.index < rank.cue.index and not move.cue.follows("AND"))
    ):
        return [EXPOSURE, *said, *moved] if not parts.key else [*said, *moved]
    if move.direction == "down":
        query.order = None if rank.order == "asc" else "asc"
    return (
        moved
        if move.direction or move.kinds[0] == "growth" or rank.cue.follows(*BREAKS) or _has_a_way(parts)
        else [{"abs": moved[0]}, *moved]
    )


def _has_a_way(parts: Parts) -> bool:
    """ "Sort by change, descending" goes by the sign."""
    return any(not one.tagged("bare", "table") for one in parts.sentence.every("ORDER"))


def _is_ranked_by_size(parts: Parts, move: Move) -> bool:
    """In "how much did the largest client grow?" the superlative is on the noun, and not on the growth."""
    sentence, tops = parts.sentence, parts.sentence.every("TOP")
    if sentence.has("DRIVERS"):
        return False
    if len(tops) != 1 or not parts.head or move.cue.tagged("key") or sentence.is_follow_up or tops[0].tagged("most"):
        return False
    noun = parts.head.item if things_of(parts.head.item) else sentence.after(tops[0])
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


def _beside(parts: Parts, move: Move, moved: list[Json]) -> list[Json]:
    """ "How has it moved?" may ask for the level or the rate too. The plain change in exposure has them already."""
    level = moved[0][kind_of(moved[0])]
    is_plain = level == EXPOSURE and not parts.fields and not parts.query.by and len(moved) == 1
    conditions = [one.value.get("not", one.value) for one in parts.sentence.find("condition")]
    is_plain = is_plain and all("in" in one and one["field"] not in ("stage", "entity") for one in conditions)
    if is_plain or parts.head or parts.sentence.is_follow_up or move.cue.kind == "measure":
        return []
    levels = [one["change"] for one in moved if "change" in one]
    has_a_rate = len(moved) == 1 and unit_of(level, parts.sentence.context.contents) == "money"
    return [*([{"growth": level}] if has_a_rate else []), *levels] if len(levels) < 4 else []
