"""Known words that may not make the question that they seem to: an order, a definition, the world at large."""

from probant.language.questions.composing.lookalikes import check_lookalikes
from probant.language.questions.composing.nouns import things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    MOVES,
    QUESTION_WORDS,
    Item,
    Sentence,
    UnreadableError,
)

_ASKING = ("WHAT", "HOW_MUCH", "WOULD", "WITHIN", "BREACH", "HEADROOM")
_NO_QUESTION = (
    "condition",
    "scope",
    "exclusion",
    "WHAT",
    "WHO",
    "WHICH",
    "time",
    "ONLY",
    "TREND",
    "AGGREGATE",
    "SIZE",
    "ORDER",
    "LIST",
)
# Any other word that stands right before a noun may narrow it, as in "our returned loans".
_BEFORE_A_NOUN = (
    "TOP",
    "TOTAL",
    "COMBINED",
    "NEW",
    "SINGLE",
    "AGGREGATE",
    "QUANTITY",
    "DIM",
    "ONLY",
    "MORE",
    "DIRECTION",
    "TREND",
    "GONE",
    "ORDER",
    "NUMBER_OF",
    "AS_SHARE",
)


def check_senses(sentence: Sentence) -> None:
    for check in (
        _check_that_it_asks,
        _check_plain_words,
        _check_compounds,
        check_lookalikes,
        _check_subject,
        _check_world,
        _check_flows,
    ):
        check(sentence)


def _check_that_it_asks(sentence: Sentence) -> None:
    """Neither an order, "move Olmeda to stage 3", nor a stray word, "France"."""
    first, second, has = sentence.at(0), sentence.at(1), sentence.has
    is_a_verb = (
        first.tagged("imperative") and first.lead <= {"COURTESY", "ASK", "COMMA"} and first.end == first.first + 1
    )
    has_an_object = second.lead <= ARTICLES and second.kind in (
        "condition",
        "measure",
        "TOTAL",
        "QUANTITY",
        "LIMIT",
        "DIM",
    )
    is_asking = any(one.kind in _ASKING for one in sentence.items[1:]) or (
        has("QUANTITY") and has("LIMIT", "FACTOR") and second.kind != "LIMIT"
    )
    is_asking = is_asking or (
        has("QUANTITY", "FACTOR") and any(one.kind == "measure" and one.follows("ASK") for one in sentence.items)
    )
    is_terse = has("time") and not second.lead and not has("QUANTITY")
    if is_a_verb and has_an_object and not (is_asking or is_terse or (sentence.is_follow_up and has("TOO"))):
        raise UnreadableError("command", first)
    sentence.doubt(first, when=is_a_verb and second.follows("TO"))
    sentence.doubt(
        first,
        when="place" in first.hints
        and not first.follows("WE")
        and not has("by", "DIM", "LIMIT", "BREACH")
        and not sentence.has_link("standing"),
    )  # "Where are our risks?"
    is_of_you = first.kind == "WHAT" and second.follows("ASK") and not second.follows(*BREAKS)  # "What would you do?"
    sentence.doubt(first, when=is_of_you and not has("measure", "by", "SIZE", "TOTAL"))
    if sentence.is_follow_up or any(item.kind not in _NO_QUESTION for item in sentence.items):
        return
    conditions = sentence.find("condition", "scope", "exclusion")
    if not conditions:
        raise UnreadableError("off_topic")
    families = {sentence.context.family_of(one.value) for one in conditions if one.kind != "exclusion"}
    is_a_place = families <= {"country", "currency", "entity"} and not has("TREND")
    is_who_it_is = has("WHO", "WHAT") and families == {"counterparty"} and not sentence.has_link("FOR", "ON", "WITH")
    sentence.doubt(conditions[0], when=(is_a_place or is_who_it_is) and not sentence.has_link("WE", "OUR"))


def _check_plain_words(sentence: Sentence) -> None:
    """A word of the grammar may stand where it is a qualifier, or somebody's name: "exposure to Delta"."""
    scan = sentence.context.scan
    for item in (one for one in sentence.items if one.kind.isupper()):
        after = sentence.after(item)
        is_an_adjective = not after.lead and (after.tagged("plural") or things_of(after) or after.kind == "QUANTITY")
        if (item.kind == "GONE" and item.tagged("remaining") and (item.follows("WE") or sentence.has("HOW_MUCH"))) or (
            item.kind == "TOP" and item.tagged("also_a_noun") and not is_an_adjective
        ):
            raise UnreadableError("misplaced", item)
        if (
            item.kind != "DIM"
            and item.follows("TO", "ON", "WITH")
            and scan.is_titled(scan.spans[item.first])
            and item.kind != "TIER1"
        ):
            raise UnreadableError("unknown_name", item)
        is_a_noun = after.tagged("deal", "counterparty") or (after.kind == "DIM" and after.tagged("plural"))
        is_a_qualifier = (
            is_a_noun
            and not (after.lead or sentence.is_french)
            and item.follows(*ARTICLES, "TO", "ON", "OF")
            and (item.kind not in _BEFORE_A_NOUN or (item.tagged("global") and after.tagged("counterparty")))
        )
        sentence.doubt(
            item, when=is_a_qualifier and item.kind not in ("WHICH", "WHAT", "HOW_MANY", "QUALITY", "BREACH")
        )


def _check_subject(sentence: Sentence) -> None:
    """Classes of the world at large, or a pronoun for nobody."""
    first, last, has = sentence.items[0], sentence.items[-1], sentence.has
    kinds = {one.kind for one in sentence.items} - {"WHAT", "WHICH", "HOW_MANY"}
    fields = [one for one in sentence.every("DIM") if one.value in ("source", "region", "country")]
    classes = {sentence.context.family_of(one.value) for one in sentence.every("condition")}
    is_of_the_world = (has("HOW_MANY") and classes <= {"country"}) or (classes == {"sector"} and first.kind != "WHICH")
    is_ours = sentence.is_follow_up or sentence.has_link("WE", "OUR") or not kinds <= {"DIM", "condition"}
    sentence.doubt(*fields, when=is_of_the_world and not is_ours)  # "How many countries are in Asia?"
    is_unnamed = sentence.end.follows("IT", "BE") and sentence.end.follows("WITH") and not has("condition")
    sentence.doubt(last, when=is_unnamed and not sentence.is_follow_up)


def _check_compounds(sentence: Sentence) -> None:
    """Two nouns side by side may name a class that the book does not have: "debt funds", "group loans"."""
    for item in sentence.find("measure", "DIM", "GROUP_LEVEL"):
        noun = sentence.before(item) if sentence.is_french else sentence.after(item)
        is_joined = not (item if sentence.is_french else noun).lead and noun.tagged("deal", "counterparty")
        is_of_groups = item.kind == "GROUP_LEVEL" or (item.value == "group" and not sentence.has(tag="name"))
        is_an_object = not sentence.is_french and item.follows("TO", "ON") and noun.tagged("counterparty")
        sentence.doubt(
            item,
            when=is_joined and not item.tagged("plural") and (is_an_object or (is_of_groups and noun.tagged("deal"))),
        )


def _check_world(sentence: Sentence) -> None:
    """With nothing that says whose, a question may be about a word, a country or a firm, and not about the book."""
    first, rest = sentence.items[0], [one for one in sentence.items if one.kind not in QUESTION_WORDS]
    if sentence.is_follow_up or not rest:
        return
    is_ours = sentence.has_link("WE", "OUR") or sentence.has("BOOK", "TOTAL", "time", "by")
    if first.kind == "WHAT" and not is_ours:  # "What is an NPL?", "what does RWA mean?"
        is_a_term = rest[0].kind == "condition" or "indefinite" in rest[0].hints or first.tagged("defining")
        sentence.doubt(
            rest[0], when=(len(rest) == 1 and is_a_term and not rest[0].tagged("dated")) or rest[-1].tagged("meaning")
        )
    subjects = {one.subject for one in sentence.every("condition")}
    is_of_a_place = bool(subjects) and subjects <= {"country", "currency", "region"} and len(rest) == 2
    for item in rest:
        is_of_an_economy = item.value in ("rating", "growth", [{"mean": "interest_rate"}]) and not item.tagged("plural")
        is_owned = item.tagged("owned") and sentence.has("condition") and len(rest) < 4  # "Olmeda's debt".
        sentence.doubt(item, when=not is_ours and ((is_of_a_place and is_of_an_economy) or is_owned))
    sentence.doubt(
        first,
        when=[one.value for one in rest] == ["rating"] and rest[0].follows("OUR") and not rest[0].tagged("plural"),
    )


def _check_flows(sentence: Sentence) -> None:
    """The book holds stocks. "Drawn in March" is a flow, of which the change is only a likeness."""
    periods = [one for one in sentence.find("time") if not one.value.when.is_a_point and one.value.relation == "in"]
    for time in periods if not sentence.has(*MOVES, "TREND", "by", "transition", "entered") else []:
        before = sentence.before(time)
        is_flowing = (
            before.tagged("flow") or (sentence.has(tag="flow") and time.follows("IN", "OF")) or "flow" in time.hints
        )
        if is_flowing and not time.follows("AT"):
            sentence.doubt(time)
            if not sentence.either(time):
                sentence.insert(time.index, Item("CHANGE", "hard"))
    for item in sentence.find("condition", tag="dated"):  # "Provisions booked in March" are not those on March's deals.
        before = sentence.before(item)
        sentence.doubt(
            item,
            when=before.kind == "measure"
            and before.value == [{"sum": "provision"}]
            and not item.lead - {"BE", "WE", "HAVE"},
        )
