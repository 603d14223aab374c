"""A question may ask twice: "the total, and how much of it is in stage 3". Each ask must give a figure."""

from probant.language.query import EXPOSURE, narrowed
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, SHARES, Item, Sentence
from probant.language.questions.phrases.context import LIKELY


def read_definitions(sentence: Sentence) -> None:
    """In "the Nordics, i.e. Sweden and Norway" the question's own definition holds."""
    for item in sentence.find("measure", tag=LIKELY):  # "Gross, provisions and net" says what it is net of.
        if sentence.before(item).value == item.value[0].get("minus", [])[1:]:
            sentence.doubts = [one for one in sentence.doubts if one is not item]
    for item in sentence.find("condition", "measure"):
        cue = sentence.before(item)
        is_apart = cue.kind == "SAY" or (cue.value == [EXPOSURE] and item.follows("OPEN"))
        term = sentence.before(cue) if is_apart else cue
        is_announced = cue.kind == "SAY" or (
            (term.tagged(LIKELY, "class") or item.follows("OPEN", "COLON"))
            and item.lead & BREAKS
            and item.lead <= BREAKS | ARTICLES
        )
        if term.kind != item.kind or not is_announced:
            continue
        family_of = sentence.context.family_of
        if (
            family_of(term.value) == family_of(item.value)
            if item.kind == "condition"
            else not item.tagged("field") or term.value == item.value
        ):
            sentence.use(term, *[cue] * (cue.kind == "SAY"))
            sentence.doubts = [one for one in sentence.doubts if one is not term]
            term.kind, item.lead = "said", term.lead
            sentence.said[term.index].kind = "said"


def read_second_ask(sentence: Sentence) -> None:
    cut = next((one for one in sentence.items[1:] if _asks_again(one)), None)
    if not cut:
        return
    first, second = sentence.items[: cut.index], sentence.items[cut.index :]
    measures = [one for one in first if one.kind == "measure"]
    is_a_figure = (
        measures
        or any(one.kind in ("HOW_MUCH", "TOTAL", "SIZE") for one in first)
        or (first[0].kind == "WHAT" and sentence.has_link("WE"))
    )
    kinds = {one.kind for one in second}
    if (
        not is_a_figure
        or first[0].follows("IN", "OF", "ON", "FOR")
        or sentence.has("TOP", "WHO", "WHICH", "IF", "WOULD", "HOW_MANY", "NUMBER_OF")
    ):
        return
    parts = [one for one in second if one.kind == "condition"]
    if not kinds.isdisjoint(SHARES):  # "And what share of the book is that?"
        share = next(one for one in second if one.kind in SHARES)
        is_of_the_exposure = sentence.after(share).value == [EXPOSURE] and [one.value for one in measures] != [
            [EXPOSURE]
        ]
        share.lead |= set() if measures and is_of_the_exposure else {"AND"}
        return
    is_a_part = _is_partitive(cut, second) and not any(one.subject == other.subject for one in parts for other in first)
    if "measure" in kinds:
        if not measures and any(one.kind == "measure" and one.value != [EXPOSURE] for one in second):
            sentence.insert(0, Item("measure", [EXPOSURE], {"closed"}))
        for item in measures if is_a_part else []:
            item.tags.add("closed")
    elif parts and is_a_part:
        wholes = [value for one in measures for value in one.value] or [EXPOSURE]
        conditions = [one.value for one in sentence.use(*parts)]
        sentence.use(*measures)
        parts[0].tags.clear()
        parts[0].become("measure", [*wholes, *(narrowed(one, *conditions) for one in wholes)], "closed")
        sentence.take("THOSE")


def _asks_again(item: Item) -> bool:
    is_apart = item.follows("AND", *BREAKS)
    is_of_which = item.follows(*BREAKS) and ("of_which" in item.hints or item.tagged("of_which"))
    return is_of_which or (is_apart and (item.kind in ("HOW_MUCH", "WHAT") or item.tagged("part_of")))


def _is_partitive(cut: Item, second: list[Item]) -> bool:
    if "of_which" in cut.hints or cut.tagged("of_which", "part_of"):
        return True
    return cut.kind == "HOW_MUCH" and any(one.kind == "THOSE" or one.follows("BE") for one in second[1:2])
