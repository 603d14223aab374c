"""How a question's conditions join: all at once, any of them, or side by side."""

from itertools import combinations

from probant.language.query import Json, joined, negated
from probant.language.questions.composing.sentence import PREPOSITIONS, SHARES, Item, Sentence, UnreadableError

_NOUNS = ("deal", "counterparty")


def join_conditions(sentence: Sentence) -> None:
    _read_the_whole(sentence)
    _read_the_rest(sentence)
    families = set()
    for first, second in combinations(sentence.find("condition"), 2):
        if not (first.is_used or second.is_used or second.kind != "condition") and _join_rivals(
            sentence, first, second
        ):
            families.add(sentence.context.family_of(second.value))
        if len(families) > 1:  # "French banks and German insurers".
            raise UnreadableError("twice", first, second)
    sentence.doubt(*sentence.find("condition", tag="rival"), when=not sentence.is_follow_up)
    for item in sentence.find("condition"):
        _join_neighbours(sentence, item)
    live = [one.index for one in sentence.find("condition", "rivals", "test")]
    for item in sentence.items[live[0] + 1 : live[-1] + 1] if live else []:
        if item.follows("OR") and not item.tagged("joined") and item.kind not in ("DIRECTION", "GONE"):
            raise UnreadableError("which_or", item)


def _read_the_whole(sentence: Sentence) -> None:
    """ "The PD of Olmeda against that of the book"."""
    conditions, cues = sentence.find("condition"), sentence.find("VERSUS", "COMPARE")
    wholes = [one for one in sentence.find("BOOK", "TOTAL") if conditions and one.index > conditions[0].index]
    if not (len(conditions) == 1 and cues and wholes) or sentence.has("time", "REST", "TIER1", *SHARES):
        return
    if sentence.between(conditions[0], wholes[0]) & {"VERSUS", "WITH", "TO"}:
        sentence.use(*cues, *(one for one in sentence.find("AGGREGATE", value="mean") if one.index > wholes[0].index))
        conditions[0].become("rivals", [conditions[0].value, {"all": []}])


def _read_the_rest(sentence: Sentence) -> None:
    """ "The euro area against the rest". After a question, "and the rest?" is the opposite of its last condition."""
    for item in sentence.find("REST"):
        said = [one for one in sentence.find("condition") if one.index < item.index]
        if said and sentence.between(said[-1], item) & {"AND", "VERSUS"}:
            sentence.take("VERSUS")
            if len(said[-1].value.get("in", ())) > 1 and said[-1].tagged("COMMA"):  # "Loans, bonds and the rest".
                sentence.use(item, said[-1])[1].become("by", [said[-1].subject])
            else:
                said[-1].become("rivals", [said[-1].value, negated(said[-1].value)])
                sentence.use(item)
        elif not said and sentence.query.where:
            sentence.doubt(item, when=len(sentence.query.where) > 1 or sentence.query.n or sentence.query.having)
            item.become("condition", negated(sentence.query.where[-1]), "opposite")


def _join_rivals(sentence: Sentence, first: Item, second: Item) -> bool:
    """Two conditions on one thing, with "and", "or" or "versus" somewhere between them."""
    family_of, own = sentence.context.family_of, first.value if first.kind == "rivals" else [first.value]
    if second.value in own:
        second.is_used = not sentence.has(*SHARES)
        return False
    if family_of(own[0]) != family_of(second.value) or first.tagged("moved") or second.tagged("moved"):
        return False
    between = sentence.between(first, second) | (
        {"VERSUS"}
        if sentence.has("COMPARE")
        or second.tagged("rival")
        or "against" in second.hints | sentence.before(second).hints
        else set()
    )
    is_alike = first.kind != "rivals" and "in" in own[0] and "in" in second.value and own[0]["field"] == second.subject
    if between.isdisjoint(["AND", "OR", "VERSUS"]) and not (is_alike and between == {"COMMA"}):
        if is_alike and "INSTEAD_OF" not in between and not sentence.has(*SHARES):
            raise UnreadableError("twice", first, second)
        return False
    is_a_range = (
        "op" in own[0] and "op" in second.value and own[0]["op"][0] != second.value["op"][0] and "OR" not in between
    )
    is_negative = "not" in second.value or "not" in own[0] or first.tagged("negated") or second.tagged("negated")
    narrows = is_a_range or is_negative or "but" in second.hints or ("measure" in between and not is_alike)
    if narrows and "VERSUS" not in between and negated(second.value) not in own:
        return False
    if "THOSE" in between and any(one.index < first.index for one in sentence.find("RATIO")):
        return False  # "Le rapport entre l'encours des banques et celui des entreprises".
    inside = sentence.items[first.index + 1 : second.index]
    is_said_of_it = "time" in between and second.follows("AND") and second.follows("BE", "HAVE")
    sentence.doubt(second, when=is_said_of_it)  # "In stage 2 in June and are in stage 1": each has its own date.
    values = [one.value for one in sentence.every("condition")]
    sentence.doubt(
        *(one for one in inside if one.kind == "condition" and not one.is_used and values.count(one.value) < 2)
    )
    sentence.use(*(one for one in inside if one.kind == "VERSUS"))
    is_compared = not between.isdisjoint(["VERSUS", "HOW_MUCH", "HOW_MANY", "measure"]) or sentence.has(
        "APART", "BETWEEN"
    )
    is_compared = is_compared or ("OR" in between and second.follows("BE"))  # "In Paris, or was it Madrid?"
    is_a_union = "OR" in between or (
        family_of(second.value) == "country" and not is_compared and negated(second.value) not in own
    )
    first.tags.add("VERSUS" if is_compared else "AND")
    _join(first, second, is_apart=first.kind == "rivals" or not (is_alike or is_a_union))
    return True


def _join_neighbours(sentence: Sentence, second: Item) -> None:
    """Two conditions on different things, side by side. "And" may mean both at once, or the two together."""
    first = next((one for one in reversed(sentence.items[: second.index]) if not one.tagged("joined")), sentence.end)
    versus = first if first.kind == "VERSUS" and not first.is_used else None
    first = sentence.before(versus) if versus else first
    if first.kind != "condition" or first.is_used:
        return
    before, after = sentence.before(first), sentence.after(second)
    outer = [one for one, gap in ((before, first.lead), (after, after.lead)) if one.kind == "condition" and not gap]
    are_targets = all(
        (sentence.context.is_of_parties(one.value) or one.tagged("deal")) and not one.tagged("negated")
        for one in (first, second)
    )
    is_listed = second.follows("AND") and second.lead & PREPOSITIONS <= first.lead and not second.follows("BE", "HAVE")
    are_both_required = first.tagged("explicit") and second.tagged("explicit") and not second.follows(*PREPOSITIONS)
    if second.follows("OR"):  # In "French banks or USD loans" it is not clear what "or" joins.
        is_clear = not outer or (
            all(one.tagged(*_NOUNS) for one in outer) and not (first.tagged(*_NOUNS) or second.tagged(*_NOUNS))
        )
        sentence.doubt(second, when=not is_clear)
        _join(first, second, is_apart=False)
    elif versus:
        sentence.doubt(*sentence.use(versus), when=not all(one.tagged(*_NOUNS) for one in outer))
        _join(first, second, is_apart=True)
    elif is_listed and are_targets and not are_both_required and (way := sentence.either(second, 3)) < 2:
        _join(first, second, is_apart=bool(way))


def _join(first: Item, second: Item, *, is_apart: bool) -> None:
    own: list[Json] = first.value if first.kind == "rivals" else [first.value]
    second.is_used = True
    second.tags.add("joined")
    first.become(
        *(("rivals", [*own, second.value]) if is_apart else ("condition", joined("any", [*own, second.value])))
    )
