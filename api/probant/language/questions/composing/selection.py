"""Whether the things that a question ranks or tests are its lines, or only pick its rows."""

from probant.language.query import EXPOSURE, Query, kind_of, negated
from probant.language.questions.composing import follow_ups
from probant.language.questions.composing.moves import test_of_move
from probant.language.questions.composing.nouns import UNITS, things_of
from probant.language.questions.composing.parts import ANY_AT_ALL, Parts, add_tests
from probant.language.questions.composing.periods import read_dates
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, SHARES, Item, Sentence, UnreadableError


def is_listed(parts: Parts) -> bool:
    """Whether the head's things are the lines, or only pick the rows: "the share of the top 10"."""
    sentence, head, rank = parts.sentence, parts.head, parts.ranking
    if not head or head.item.tagged("count") or _exception(parts):
        return False
    if sentence.has("APART") and not sentence.has("by"):
        return True
    start = min(head.item.index, rank.cue.index) if rank else head.item.index
    earlier = [one for one in parts.measures if one is not parts.key and one.index < start]
    shares = [
        one for one in sentence.find(*SHARES, "TIER1") if one is not parts.key and not one.follows("AND", "WITH", "ITS")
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
            for one in parts.measures
            if one.index > start
            and sentence.between(head.item, one) & BREAKS
            and not (one.follows("WITH") or one.lead >= {"ITS", "AND"})
        ]
        is_of_each = head.field not in UNITS and (head.item.follows("FOR") or not head.item.tagged("plural"))
        is_of_each = is_of_each or (head.field not in UNITS and any(one.follows("ITS") for one in later))
        is_open = not earlier and all(one.index < start + 2 for one in totals) and not sentence.has("COMBINED")
        if is_of_each and is_open:
            return True  # "For the countries above 1bn, give the coverage".
        if is_open and len(later) > 1 and start == 0 and not (parts.fields or sentence.either(later[0])):
            return True  # "For the groups above 100m, give the RWA and the collateral": of each, or of all?
        is_split = parts.fields and head.field in UNITS and sentence.has("by")
        return not (earlier or totals or later or is_split or (shares and not sentence.find("bound")))
    if sentence.has("TIER1") and rank.count(sentence, head) == 1:
        return True
    if shares and sentence.has("TIER1") and shares[0].index > start and not (totals or sentence.has("COMBINED")):
        return not (sentence.has_link("representing") and sentence.either(shares[0]))  # Each has its own limit.
    if shares:
        return head.field not in UNITS and shares[0].index > start and not sentence.either(shares[0])
    if (
        sentence.has("COMBINED")
        or (parts.fields and ((earlier and sentence.has("by")) or sentence.has("SPLIT")))
        or any(not one.tagged("field") for one in earlier)
    ):
        return False
    return not totals or (not sentence.has("TOTAL") and (rank.n is None or bool(sentence.either(totals[0]))))


def _exception(parts: Parts) -> list[Item]:
    """The word that leaves the ranked things out: "excluding the five largest groups"."""
    sentence, rank = parts.sentence, parts.ranking
    cues = sentence.every("EXCEPT") if rank and rank.cue.kind == "TOP" else []
    return [one for one in cues if rank and sentence.between(one, rank.cue) <= {"QUANTITY", *ARTICLES}]


def picked_from_ranking(parts: Parts) -> list[Item]:
    """In "which of the top 10 are French?" the condition comes after the ranking, and not before it."""
    sentence, head, rank = parts.sentence, parts.head, parts.ranking
    if not (head and rank) or rank.cue.kind != "TOP" or rank.cue.index > head.item.index + 1:
        return []
    later = sentence.items[max(head.item.index, rank.cue.index) + 1 :]
    verb = next((one for one in later if one.follows("BE", "HAVE") and not one.follows("THAT", "WE", "PLACED")), None)
    if verb and things_of(sentence.before(verb)) and sentence.before(verb).follows("THAT"):
        return []  # "Clients whose loans are in default".
    if not verb and ("picking" in sentence.items[0].hints or sentence.items[0].lead >= {"BE", "OF"}):
        verb = next((one for one in later if one.kind == "condition" and not one.follows("OF")), None)  # "Were any of".
    return [
        one
        for one in sentence.find("condition")
        if verb
        and one.index >= verb.index
        and not (sentence.between(verb, one) | {verb.kind}) & {"BOOK", "TOTAL"}
        and not _is_the_whole(sentence, verb, one)
    ]


def _is_the_whole(sentence: Sentence, verb: Item, condition: Item) -> bool:
    """ "The top 10 make up what share of the corporates?"."""
    return any(verb.index <= one.index < condition.index for one in sentence.every("SHARE"))


def _is_ranked_in(sentence: Sentence, noun: Item, measure: Item) -> bool:
    """ "La part des RWA des dix premiers groupes en RWA"."""
    return measure is sentence.after(noun) and measure.lead == {"IN"}


def select_through_head(parts: Parts, picked: list[Item]) -> None:
    """Make a ranking or a test of the head's things into a condition."""
    sentence, head, rank, move = parts.sentence, parts.head, parts.ranking, parts.move
    assert head
    key = parts.key or next(
        (one for one in parts.measures[1:] if rank and _is_ranked_in(sentence, head.item, one)), None
    )
    others, is_counted = [one for one in parts.measures if one is not key], head.item.tagged("count")
    inner = Query(measures=key.value[:1] if key and key.kind == "measure" else [], by=[head.field])
    if is_counted and move and head.item.tagged("asking") and (move.direction or sentence.find("bound")):
        moved = [one for one in others if not one.tagged("count")]  # "How many clients saw their RWA fall?"
        parts.tests += test_of_move(sentence, move, moved[0].value[0] if moved else EXPOSURE)
        others, parts.move = [one for one in others if one not in moved], None
        sentence.query, outer = inner, sentence.query  # The period is the inner test's.
        add_tests(inner, parts.tests)
        read_dates(sentence)
        sentence.query, outer.date, parts.tests = outer, inner.date, []
    elif is_counted and len(others) > 1 and _is_held(sentence, *others[:2]):
        for held in others[1:] if sentence.take("BOTH") else others[1:2]:  # "How many deals have collateral?"
            others.remove(held)
            held.become("condition", {"field": held.value[0][kind_of(held.value[0])], **ANY_AT_ALL})
    if rank:
        inner.measures, inner.n, inner.order = (
            inner.measures or [EXPOSURE],
            rank.count(sentence, head),
            "asc" if rank.order == "asc" else None,
        )
    add_tests(inner, parts.tests)
    if rank and not inner.n:
        raise UnreadableError("misplaced", rank.cue)
    if inner.n or inner.having:
        _add_lines_of(parts, inner, rank.cue if rank else head.item, picked)
    parts.head, parts.ranking, parts.tests, parts.measures = None, None, [], others


def _add_lines_of(parts: Parts, inner: Query, place: Item, picked: list[Item]) -> None:
    sentence, head = parts.sentence, parts.head
    assert head
    is_part = bool(sentence.find(*SHARES))
    scope = [
        one
        for one in sentence.find("condition")
        if parts.ranking or head.item.tagged("count") or one.index >= head.item.index - 1
    ]
    inner.where = [*parts.query.where, *(one.value for one in scope if one not in picked)]
    if is_part and parts.ranking and not picked:  # "The share of the top 5 banks": in the book, or among banks?
        sentence.doubt(
            *(one for one in scope if place.index < one.index <= head.item.index + 1 and not one.follows("IN", "OF"))
        )
    sentence.doubt(*sentence.every("by", tag="each"), when=inner.n)  # "The share of the largest in each country".
    among = Item("condition", follow_ups.lines_of(inner), {"closed"})
    if sentence.use(*_exception(parts)):
        among.value = negated(among.value)
        sentence.take("LEFT")
    sentence.insert(place.index + 1, among)
    for item in picked or [among]:
        item.tags.add("part")


def _is_held(sentence: Sentence, count: Item, amount: Item) -> bool:
    return (
        (amount.follows("HAVE") or sentence.before(amount).kind == "BOTH")
        and "sum" in amount.value[0]
        and amount.tagged("field")
        and sentence.between(count, amount).isdisjoint(["WHAT", "HOW_MUCH"])
    )
