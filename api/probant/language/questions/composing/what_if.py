"""Hypotheses: a field or a currency moves, or somebody defaults."""

from decimal import Decimal
from itertools import takewhile

from probant.language.query import EXPOSURE, Json, joined, kind_of, narrowed, negated
from probant.language.questions.composing.sentence import BREAKS, MOVES, QUESTION_WORDS, Item, Sentence, UnreadableError
from probant.language.questions.phrases.context import measure_of_field

_LOSS = {"sum": ["exposure", "lgd"]}
_FEW_POINTS = Decimal("0.05")


def read_what_if(sentence: Sentence) -> None:
    query = sentence.query
    is_edited = bool(query.assume)
    query.assume = [*query.assume, *(item.value for item in sentence.take("assumption"))]
    sizes = [
        one
        for one in sentence.find("FACTOR", "QUANTITY")
        if one.kind == "FACTOR" or one.value.unit in ("percent", "points")
    ]
    for item in sentence.find("condition") if sentence.has("IF") else []:  # "Relevées de 15 %" is no upgrade.
        if (ways := item.tags & {"up", "down"}) and sentence.after(item) in sizes:
            item.become("DIRECTION", ways.pop())
    is_signed = any(one.kind == "QUANTITY" and one.value.is_signed for one in sizes)
    first = sentence.items[0]
    is_ordered = (
        first.kind in ("DIRECTION", "FACTOR", "TOO")
        and first.tagged("imperative")
        and any(one.follows(*BREAKS, "AND") for one in sentence.items[2:])
    )  # "Cut the collateral by 30%. What is left?"
    # "PDs double. Expected loss?" states a move, and then asks.
    later = sentence.items[sizes[-1].index + 1 :] if sizes else []
    is_stated = (
        bool(later)
        and (later[0].follows("STOP", "COLON") or (later[0].follows("COMMA") and later[0].kind == "WHAT"))
        and any(one.kind == "measure" for one in later)
    )
    is_ordered |= is_stated and sentence.has("DIRECTION", "FACTOR") and not sentence.has("time", "DIM", "WHICH", "WHO")
    if sizes and is_ordered and first.kind == "TOO":
        first.become("DIRECTION", "up")
    has_lines = any(not sizes or one.index < sizes[0].index for one in sentence.every("DIM"))
    is_supposed = is_ordered or (
        sentence.has("IF", "WOULD")
        or is_signed
        or is_edited
        or sentence.has("DIRECTION", tag="shock")
        or (sentence.has("DIRECTION", "FACTOR") and sentence.has_link("WITH") and not has_lines)
    )
    is_shocked = sentence.has("IF") or (
        sentence.has("SAME") and (not query.where or any("where" in one for one in query.assume))
    )
    if is_edited and not sizes and is_shocked and (conditions := sentence.find("condition")):
        where = joined("all", [one.value for one in sentence.use(*conditions)])  # "And if only real estate were hit?"
        is_added = sentence.take("TOO")
        query.assume = [
            {**one, "where": joined("any", [one["where"], where]) if is_added and where and "where" in one else where}
            for one in query.assume
        ]
        sentence.take("IF", "WOULD", "SOLO")
    if not (sizes and is_supposed):
        return _read_default(sentence)
    assumed = [_assumption(sentence, size, _clause(sentence, size, sizes)) for size in sizes]
    sentence.doubt(*sizes[1:], when=any(one.get("where", {}).get("field", "currency") != "currency" for one in assumed))
    is_on_top = is_edited and (
        sentence.take("TOO") or (assumed[0].get("field") != query.assume[0].get("field") and sentence.either(sizes[0]))
    )
    query.assume = [*query.assume, *assumed] if is_on_top else assumed
    effects = [one for one in sentence.find(*MOVES) if all(one not in _clause(sentence, size, sizes) for size in sizes)]
    sentence.doubt(*effects, when=sentence.has("TOP", "ORDER", "bound"))  # Lines are ranked by their new level.
    sentence.take("IF", "WOULD", "AGAINST_EURO", "LOSS", "LEFT", *MOVES)
    sentence.take("MORE", tag="after")
    sentence.use(*(one for one in sentence.find("NEW") if sentence.after(one).kind in ("TOTAL", "SIZE", "measure")))
    if not sentence.find("measure") and not query.measures:
        field = assumed[0].get("field", "exposure")
        query.measures = [
            {"metric": "expected_loss"} if field in ("pd", "lgd") else measure_of_field(sentence.context, field)
        ]
    return None


def show_the_shocked(sentence: Sentence) -> None:
    """ "If the collateral on property fell, what would be left?" may ask about property, or about the book."""
    query = sentence.query
    where = query.assume[0].get("where") if len(query.assume) == 1 and not sentence.has("assumption") else None
    is_of_all = any(not one.follows("THAT", "IT") for one in sentence.every("TOTAL", "BOOK"))
    is_scoped = query.where or query.by or is_of_all or sentence.is_follow_up
    if where and not is_scoped and sentence.context.family_of(where) != "currency":
        query.measures = [*query.measures, *(narrowed(one, where) for one in query.measures)]


def _read_default(sentence: Sentence) -> None:
    """ "If Olmeda defaulted, how much would we lose?" is its exposure times its LGD."""
    defaults = sentence.find("DEFAULTS") + sentence.find("condition", value={"segment": "non_performing"})
    losses = sentence.find("LOSS") + sentence.find("DIRECTION", tag="losing")
    if defaults and sentence.has("IF") and (losses or not sentence.find("measure")):
        sentence.use(*defaults, *losses, *sentence.find("IF", "WOULD"))
        sentence.doubt(*defaults, when=not losses)
        sentence.query.measures = [_LOSS]


def _clause(sentence: Sentence, size: Item, sizes: list[Item]) -> list[Item]:
    """The phrases of the hypothesis that a size belongs to."""

    def is_cut(item: Item) -> bool:
        return item.follows(*BREAKS) or (item.follows("AND") and len(sizes) > 1)

    first = last = size.index
    has_an_if = any(one.kind == "IF" for one in sentence.items[:first])
    while first and not is_cut(item := sentence.at(first)) and item.kind != "IF" and not item.tagged("after"):
        before = sentence.before(item)
        is_opening = item.follows("WITH") or before.kind in ("WOULD", *QUESTION_WORDS)
        is_opening = is_opening or (item.follows("OF") and item is not size and before.kind != "DIRECTION")
        if (
            (is_opening and not has_an_if)
            or before in sizes
            or (before.kind == "measure" and not before.tagged("field"))
        ):
            break
        first -= 1
    for item in sentence.items[last + 1 :]:
        has_subject = any(
            one.kind == "measure" or one.subject == "currency" for one in sentence.items[first : last + 1]
        )
        has_subject = has_subject or (
            item.lead == {"DET"} and any(one.kind == "condition" for one in sentence.items[first : size.index])
        )
        is_asked = not (item.value == [EXPOSURE] and item.follows("OF") and has_subject) and any(
            one.kind == "measure" and (has_subject or not one.tagged("field")) for one in sentence.run_from(item.index)
        )
        if is_cut(item) or item.kind in ("WOULD", "by", "time", *QUESTION_WORDS) or (is_asked and item.lead):
            break
        last += 1
    rest = takewhile(
        lambda one: not is_cut(one) and one.kind not in ("WOULD", *QUESTION_WORDS), sentence.items[last + 1 :]
    )
    is_asked_first = any(one.kind == "measure" for one in sentence.items[:first])
    sentence.doubt(
        *(one for one in rest if one.kind == "condition"), when=is_asked_first
    )  # Is it shocked, or asked about?
    return sentence.items[first : last + 1]


def _assumption(sentence: Sentence, size: Item, clause: list[Item]) -> Json:
    def distance(item: Item) -> int:
        return abs(item.index - size.index)

    earlier = sentence.query.assume[0] if len(sentence.query.assume) == 1 else {}
    fields = sorted((one for one in sentence.find("measure", tag="field") if one in clause), key=distance)
    for item in (one for one in sentence.find("exclusion") if one in clause):  # "If currencies but the euro fell".
        item.become("condition", joined("all", list(map(negated, item.value))))
    for item in (one for one in sentence.find("by_noun") if one in clause):  # "The PD of every energy deal".
        item.become("condition", item.value[1])
    conditions = [one for one in sentence.find("condition") if one in clause]
    currencies = [
        one for one in conditions if one.subject == "currency" or sentence.context.family_of(one.value) == "currency"
    ]
    is_a_currency = bool(currencies) and (not fields or distance(currencies[0]) < distance(fields[0]) - 1)
    subject = fields[0] if fields and not is_a_currency else None
    asked = sentence.find("measure", tag="field")
    is_pointed_at = any(
        one.kind in ("THOSE", "MORE") or one.follows("IT") or "they" in one.hints for one in clause
    )  # "If they rose by 20%".
    if not (subject or is_a_currency or earlier) and is_pointed_at and len(asked) == 1:
        earlier = {"field": asked[0].value[0][kind_of(asked[0].value[0])]}
    if not (subject or is_a_currency or earlier) and conditions and all("sum" in one.value[0] for one in asked):
        earlier = {
            "field": "exposure" if [one.value for one in asked] == [[EXPOSURE]] else None
        }  # "If energy grew by a quarter".
        sentence.doubt(size)
    is_our_own = is_a_currency and sentence.context.contents.policy.reporting_currency in currencies[0].value.get(
        "in", ()
    )
    if (
        is_our_own
        or not (subject or is_a_currency or earlier)
        or (len(fields) > 1 and "AND" in sentence.between(*fields[:2]))
    ):
        raise UnreadableError("what_moves", size)
    field = subject.value[0][kind_of(subject.value[0])] if subject else None if is_a_currency else earlier.get("field")
    where = joined("all", [one.value for one in conditions]) or (
        None if subject and field != earlier.get("field") else earlier.get("where")
    )
    again = [
        one
        for one in sentence.find("DIM")
        if conditions and one not in clause and one.follows("THAT", "IT", "DET", "OF") and not one.tagged("plural")
    ]
    is_theirs = any(one.follows("ITS") and one not in clause for one in sentence.find("measure"))
    sentence.use(
        size, *(again or ([] if is_theirs else conditions)), *filter(None, [subject])
    )  # "And the loss in that industry?"
    given = {"where": where, "field": field, **_move(sentence, size, clause, field, earlier)}
    return {key: value for key, value in given.items() if value}


def _move(sentence: Sentence, size: Item, clause: list[Item], field: str | None, earlier: Json) -> Json:
    if size.kind == "FACTOR":
        return {"times": size.value}
    quantity = size.value
    said = [one for one in clause if one.kind == "DIRECTION"] or sentence.find("DIRECTION")
    sentence.doubt(*said, when=quantity.is_signed and said and said[0] not in clause)
    if said or quantity.is_signed:
        is_down = quantity.value < 0 or (bool(said) and said[0].value == "down")
    elif earlier:
        is_down = Decimal(earlier.get("times", 1)) < 1 or Decimal(earlier.get("plus", 0)) < 0
    else:
        is_down = field is None and not sentence.either(size)
        sentence.doubt(size)
    sentence.doubt(size, when=size.follows("TO") and not size.follows("OF"))  # "Rises to 60%" sets it.
    amount = -abs(quantity.value) if is_down else quantity.value
    is_a_fraction = field is not None and sentence.context.type_of(field) == "fraction"
    if quantity.unit == "points" and not is_a_fraction:
        raise UnreadableError("what_moves", size)
    # "Rates up 1%" is often one point. A PD that rises by 20% is multiplied.
    is_added = quantity.unit == "points" or (is_a_fraction and abs(amount) <= _FEW_POINTS and not sentence.either(size))
    return {"plus": f"{amount.normalize():f}"} if is_added else {"times": f"{(1 + amount).normalize():f}"}
