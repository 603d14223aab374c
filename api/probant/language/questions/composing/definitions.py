"""A question may say what it means by a word."""

from probant.language.query import EXPOSURE
from probant.language.questions.composing.sentence import ARTICLES, BREAKS, Sentence
from probant.language.questions.phrases.context import LIKELY


def read_definitions(sentence: Sentence) -> None:
    """In "the Nordics, i.e. Sweden and Norway" the question's own definition holds."""
    for item in sentence.find("measure", tag=LIKELY):  # "Gross, provisions and net" says what it is net of.
        if "minus" in item.value[0] and sentence.has("measure", value=item.value[0]["minus"][1:]):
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
