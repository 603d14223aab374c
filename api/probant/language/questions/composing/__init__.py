"""From a row of phrases to a query. A first question is an edit of the empty one."""

from dataclasses import replace

from probant.language.query import EXPOSURE, PARTIES, Query
from probant.language.questions.composing import follow_ups
from probant.language.questions.composing.accounts import check_accounts
from probant.language.questions.composing.analysis import read_analysis
from probant.language.questions.composing.flows import read_flows
from probant.language.questions.composing.named import TOPICS, read_named
from probant.language.questions.composing.periods import read_dates
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    QUESTION_WORDS,
    Item,
    Sentence,
    UnreadableError,
)
from probant.model.plan import DEFAULT_N

__all__ = ["Item", "Sentence", "UnreadableError", "compose"]

# These say that something is asked, or stress what the rest of the sentence says.
_STRESS = (
    "WHAT",
    "WHICH",
    "WHO",
    "LIST",
    "HOW_MUCH",
    "SIZE",
    "TOTAL",
    "BOOK",
    "ONLY",
    "DENOMINATED",
    "BOOKED",
    "TOO",
    "COMBINED",
    "SINGLE",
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


def compose(sentence: Sentence, earlier: Query | None) -> Query:
    """Raises UnreadableError unless every phrase has its place in the query."""
    if unread := sentence.find("unread", "COMMAND"):
        raise UnreadableError("command" if unread[0].kind == "COMMAND" else "unknown_words", *unread)
    if not sentence.items:
        raise UnreadableError("off_topic")
    follow_ups.begin(sentence, earlier, TOPICS)
    _check_that_it_asks(sentence)
    _check_plain_words(sentence)
    _check_compounds(sentence)
    _check_lookalikes(sentence)
    if not read_named(sentence):
        read_analysis(sentence)
    read_dates(sentence)
    read_flows(sentence)
    query = sentence.query
    sentence.take(*_STRESS)
    if query.by or len(query.measures) > 1:
        sentence.take("SPLIT", "COMPARE", "APART", "VERSUS")
        sentence.use(
            *(one for one in sentence.find("BETWEEN") if query.by == [] or sentence.after(one).kind != "measure")
        )
    for number in sentence.find("QUANTITY"):  # "Across the three entities", where there are three.
        noun = sentence.after(number)
        values = sentence.context.contents.values.get(noun.value, ()) if noun.kind == "DIM" and not noun.lead else ()
        number.is_used = bool(values) and number.follows(*ARTICLES) and number.value.value == len(values)
    if query.says("undrawn"):
        sentence.take("LEFT")
    _check_assumptions(sentence)
    if left := sentence.find():
        raise UnreadableError("misplaced", *left)
    if query == sentence.earlier and not sentence.has(
        *TOPICS, "HOW_MUCH", "SIZE", "TOTAL", "SHARE", "WHO", "WHICH", "LIST"
    ):
        raise UnreadableError("nothing_new", *sentence.items)
    if query == sentence.earlier and query.says("ratio", "mean", "npl_ratio", "coverage_ratio"):
        sentence.doubt(*sentence.every("SIZE"))  # After a rate, "and the amount?" is not that rate.
    check_accounts(sentence)
    return _as_named(query)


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
    if is_a_verb and has_an_object and not (is_asking or is_terse or (sentence.is_follow_up and first.kind == "TOO")):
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


def _check_lookalikes(sentence: Sentence) -> None:
    """Known words that may be meant in another sense where they stand."""
    first, last, has, scan = sentence.items[0], sentence.items[-1], sentence.has, sentence.context.scan
    for item in sentence.items:
        before, after = sentence.before(item), sentence.after(item)
        doubts = [
            item.tagged("firm") and before.tagged("name") and not item.lead,  # "Olmeda holdings".
            item.tagged("clipped") and not (has("measure") or (has("condition") and has("time"))),  # "VaR".
            item.kind == "time" and scan.spans[item.first].may_be("THAN") and has("WHICH", "WHO", "HOW_MANY", "DIM"),
            item.value == ["region"] and after.subject == "country" and after.lead <= {"IN", "OF"},  # "In France".
            item.tagged("adjective") and item is last and first.follows("BE") and not has(*TOPICS, *QUESTION_WORDS),
            item.kind in ("NUMBER_OF", "HOW_MANY")
            and item.tagged("number")
            and after.follows("FOR"),  # "A number for the banks".
            item.kind == "TOTAL" and after.follows("AND") and after.tagged("name") and item.index > 0,
            item.kind == "TOP" and "weighing" in first.hints | before.hints and not has("SHARE", "BOOK", "TOTAL"),
        ]
        sentence.doubt(item, when=any(doubts))
    kinds = {one.kind for one in sentence.items} - {"WHAT", "WHICH", "HOW_MANY"}
    fields = [one for one in sentence.every("DIM") if one.value in ("source", "region", "country")]
    classes = {sentence.context.family_of(one.value) for one in sentence.every("condition")}
    is_of_the_world = (has("HOW_MANY") and classes <= {"country"}) or (classes == {"sector"} and first.kind != "WHICH")
    is_ours = sentence.is_follow_up or sentence.has_link("WE", "OUR") or not kinds <= {"DIM", "condition"}
    sentence.doubt(*fields, when=is_of_the_world and not is_ours)  # "How many countries are in Asia?"
    is_unnamed = sentence.end.follows("IT", "BE") and sentence.end.follows("WITH") and not has("condition")
    sentence.doubt(last, when=is_unnamed and not sentence.is_follow_up)


def _check_assumptions(sentence: Sentence) -> None:
    """A field that no measure rests on would seem to have no effect, where in truth the book does not tell."""
    query = sentence.query
    rested_on = sentence.context.fields_in([query.measures, query.where]) | {"exposure"}
    if sentence.has("IF", "WOULD") and any(one.get("field", "exposure") not in rested_on for one in query.assume):
        raise UnreadableError("no_effect", *sentence.every("measure", tag="field"))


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


def _as_named(query: Query) -> Query:
    """Two analyses have a plain intent that `plan_of` would not see: the share of the largest, and a count above."""
    if query.by or query.assume or len(query.measures) != 1:
        return query
    measure = query.measures[0]
    part = measure["ratio"][0].get("where", {}) if "ratio" in measure and measure["ratio"][0] != "tier1" else {}
    n, scope = part.get("among", {}).get("n"), Query(measures=[EXPOSURE], where=query.where).as_analysis()
    if (
        part.get("field") in PARTIES
        and measure == {"ratio": [{**EXPOSURE, "where": part}, EXPOSURE]}
        and part.get("among") == {**scope, "n": n}
    ):
        return Query(
            "concentration", where=query.where, date=query.date, level=part["field"], n=None if n == DEFAULT_N else n
        )
    for test in query.where:
        having, rest = test.get("among", {}).get("having", []), [one for one in query.where if one is not test]
        listing = Query(measures=[EXPOSURE], where=rest, having=having)
        if (
            len(having) == 1
            and test["field"] in PARTIES
            and measure == {"count": test["field"]}
            and test["among"] == listing.as_analysis()
        ):
            return replace(listing, by=[test["field"]], date=query.date)
    return query
