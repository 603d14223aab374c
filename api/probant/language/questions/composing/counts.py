"""What "how many" counts."""

from probant.language.query import EXPOSURE
from probant.language.questions.composing.nouns import TESTS, UNITS, is_exposures, noun_from, things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    JOINTS,
    Item,
    Sentence,
)


def read_counts(sentence: Sentence) -> None:
    """Turn "how many" and its noun into a measure."""
    for cue in sentence.find("SIZE", tag="number"):  # "Number and amount" is a count, and "the Olmeda number" is not.
        after = sentence.after(cue)
        if cue.follows("AND") or (after.follows("AND", "COMMA") and after.kind in ("SIZE", "TOTAL", "measure")):
            cue.kind = "HOW_MANY"
        sentence.doubt(cue, when=after.kind == "QUANTITY")
    for cue in sentence.find("TOP", tag="most"):
        after = sentence.after(cue)
        noun = noun_from(sentence, after.index) if after.lead == ({"OF"} if sentence.is_french else set()) else None
        if (
            noun
            and noun.kind == "DIM"
            and noun.tagged("plural")
            and (noun is after or after.kind == "condition")
            and (noun is after or cue.follows("HAVE"))
        ):
            noun.become("measure", [{"count": noun.value}], "count", *["key"] * (noun is not after))
    for cue in sentence.find("HOW_MUCH", tag="or_many"):  # "Combien y a-t-il, par pays, de clients ?"
        noun = sentence.at(cue.index + 2)
        if sentence.after(cue).kind == "by" and noun.kind == "DIM" and noun.tagged("plural") and noun.follows("OF"):
            cue.kind = "HOW_MANY"
    for cue in sentence.find("HOW_MANY", "NUMBER_OF", "HOW_MUCH"):
        after = sentence.after(cue)
        noun = None if after.follows(*JOINTS) else noun_from(sentence, after.index)
        if cue.kind != "HOW_MUCH" or _combien_counts(sentence, cue, noun):
            count = {"count": _counted(sentence, cue, noun)}
            cue.become("measure", [count, EXPOSURE] if cue.tagged("either") else [count], "count")
    for item in sentence.find("measure", tag="count"):  # "The number of deals and of clients".
        other = next((one for one in sentence.items[item.index + 1 :] if not one.is_used), sentence.end)
        if (
            other.kind == "DIM"
            and other.tagged("plural")
            and other.lead
            and other.lead - {"OF"} <= {"AND", "COMMA"}
            and other.follows("AND", "COMMA")
        ):
            item.value = [*item.value, {"count": sentence.use(other)[0].value}]


def _counted(sentence: Sentence, cue: Item, noun: Item | None) -> str:
    things = [item for item in sentence.run_from(cue.index + 1) if is_exposures(item)]
    if (
        not things
        and is_exposures(sentence.items[0])
        and sentence.items[0].follows("IN", "OF")
        and not sentence.has("DIM")
    ):
        things = sentence.items[:1]  # "Parmi les encours à un an, combien sont douteux ?"
        cue.tags.add("either")
    if things and not noun:
        sentence.use(*(item for item in things if item.kind == "measure"))
        return "deal"
    sentence.doubt(
        cue,
        when=not noun
        and sentence.after(cue).kind == "measure"
        and not sentence.after(cue).follows(*JOINTS, "HAVE", "WITH"),
    )
    nouns = [one for one in sentence.find("DIM", "condition") if things_of(one) in UNITS]
    nouns.sort(key=lambda one: bool(cue.lead) or one is not sentence.before(cue))  # "The deal count".
    if noun := noun or next((one for one in nouns if one.index < cue.index or cue.kind == "HOW_MANY"), None):
        noun.is_used = noun.kind == "DIM"
        return str(things_of(noun))
    earlier = [*sentence.query.by, *(one["count"] for one in sentence.query.measures if "count" in one)]
    earlier += [one.value[0]["count"] for one in sentence.every("measure", tag="count") if "count" in one.value[0]]
    if known := next((name for name in earlier[::-1] if name in UNITS), ""):
        return known
    scope = [*sentence.query.where, *(one.value for one in sentence.find("condition"))]
    is_open = sentence.says("rating", "rating_move") or (scope and all(map(sentence.context.is_of_parties, scope)))
    is_open = is_open and not (sentence.query.says("counterparty") or sentence.says("counterparty"))
    return ("deal", "counterparty")[sentence.either(cue)] if is_open else "deal"


def _combien_counts(sentence: Sentence, cue: Item, noun: Item | None) -> bool:
    """ "Combien" is both "how much" and "how many"."""
    after = sentence.after(cue)
    if not cue.tagged("or_many"):
        return False
    if after.kind in TESTS and not after.follows("OF") and sentence.items[0].kind == "DIM":
        return sentence.items[0].tagged("plural")  # "Des clients français, combien dépassent 10 M€ ?"
    if any(one.follows("AND") and sentence.after(one).tagged("money") for one in sentence.every("WHAT")):
        return not sentence.has("measure") or bool(noun)  # "Combien en stage 3, et pour quel montant ?"
    if after.follows("AND"):
        return after.kind in ("WHAT", "HOW_MUCH")
    if after.follows("OF") and noun and noun.kind == "DIM" and noun.tagged("plural") and not after.follows(*ARTICLES):
        return not sentence.find("SIZE") or after.follows("WE") or not sentence.has_link("IN")
    if not after.follows("OF") or after.follows("WE"):
        return after.kind == "THOSE" or ("several" in after.hints and not after.follows("WE"))
    units = [one for one in sentence.find("condition") if one.subject == "currency" and one.follows(*BREAKS)]
    if any(one.follows("IN") and not one.follows("AND") for one in sentence.find("SIZE") + units):
        return False
    if noun and noun.tagged("deal") and not sentence.find("SIZE", "measure"):  # "Combien de prêts a-t-on ?"
        is_subject = sentence.after(noun).follows("BE", "HAVE") or sentence.after(noun).kind != "condition"
        is_subject = is_subject and not sentence.has_link("WE") and sentence.after(noun).kind != "nothing"
        cue.tags.add("either")
        return (
            is_subject
            or any(one.tagged("dated") or "op" in one.value for one in sentence.find("condition"))
            or not sentence.either(cue)
        )
    return bool(noun) or (after.kind == "threshold" and is_exposures(after))
