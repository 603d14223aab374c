"""From a row of phrases to a query. A first question is an edit of the empty one."""

from dataclasses import replace

from probant.book.release.contents import Contents
from probant.language.query import EXPOSURE, PARTIES, Query, is_plain
from probant.language.questions.composing.accounts import check_accounts
from probant.language.questions.composing.analysis import read_analysis
from probant.language.questions.composing.flows import read_flows, roll_terms
from probant.language.questions.composing.named import TOPICS, read_named
from probant.language.questions.composing.periods import read_dates
from probant.language.questions.composing.pointing import begin
from probant.language.questions.composing.senses import check_senses
from probant.language.questions.composing.sentence import (
    ARTICLES,
    Item,
    Sentence,
    UnreadableError,
)
from probant.language.questions.composing.warrants import check_warrants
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


def compose(sentence: Sentence, earlier: Query | None) -> Query:
    """Raises UnreadableError unless every phrase has its place in the query."""
    if unread := sentence.find("unread", "COMMAND"):
        raise UnreadableError("command" if unread[0].kind == "COMMAND" else "unknown_words", *unread)
    if not sentence.items:
        raise UnreadableError("off_topic")
    begin(sentence, earlier, TOPICS)
    check_senses(sentence)
    if not read_named(sentence):
        read_analysis(sentence)
    read_dates(sentence)
    read_flows(sentence)
    roll_terms(sentence)
    query = sentence.query
    sentence.take(*_STRESS)
    if query.by or len(query.measures) > 1:
        sentence.take("SPLIT", "COMPARE", "APART", "VERSUS")
        sentence.use(
            *(
                one
                for one in sentence.find("BETWEEN")
                if sentence.after(one).kind != "TOP" and (not query.by or sentence.after(one).kind != "measure")
            )
        )
    if query.says("having"):
        sentence.take("APART")  # "How many groups are above 5% each?"
    for number in sentence.find("QUANTITY"):  # "Across the three entities", where there are three.
        noun = sentence.after(number)
        values = sentence.context.contents.values.get(noun.value, ()) if noun.kind == "DIM" and not noun.lead else ()
        number.is_used = bool(values) and number.follows(*ARTICLES) and number.value.value == len(values)
    if query.says("undrawn") or sentence.has(tag="negated") or query.says("start_date"):
        sentence.take("LEFT")
    _check_assumptions(sentence)
    if left := sentence.find():
        raise UnreadableError("misplaced", *left)
    if _repeats(query, sentence.earlier) and not sentence.has(
        *TOPICS, "HOW_MUCH", "TOTAL", "SHARE", "WHO", "WHICH", "LIST"
    ):
        raise UnreadableError("nothing_new", *sentence.items)
    check_accounts(sentence)
    check_warrants(sentence)
    return _as_named(query, sentence.context.contents)


def _repeats(query: Query, earlier: Query | None) -> bool:
    return (
        earlier is not None
        and replace(query, where=[]) == replace(earlier, where=[])
        and sorted(map(repr, query.where)) == sorted(map(repr, earlier.where))
    )


def _check_assumptions(sentence: Sentence) -> None:
    """A field that no measure rests on would seem to have no effect, where in truth the book does not tell."""
    query = sentence.query
    rested_on = sentence.context.fields_in([query.measures, query.where])
    rested_on |= (
        {"exposure"} if query.says("mean") or not any(one.get("field") == "exposure" for one in query.assume) else set()
    )
    if (sentence.has("IF", "WOULD") or sentence.is_follow_up) and any(
        one.get("field", "exposure") not in rested_on for one in query.assume
    ):
        raise UnreadableError("no_effect", *sentence.every("measure", tag="field"))


def _as_named(query: Query, contents: Contents) -> Query:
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
            listing = replace(listing, by=[test["field"]], date=query.date)
            return listing if is_plain(listing, contents) else query
    return query
