"""Known words that may be meant in another sense where they stand, so that the reading is only likely.

Each function takes one phrase with its neighbours, and yields one test for each way to mistake it.
"""

from collections.abc import Iterator

from probant.language.query import EXPOSURE, PARTIES, one_of
from probant.language.questions.composing.named import TOPICS
from probant.language.questions.composing.nouns import things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    MOVES,
    QUESTION_WORDS,
    SHARES,
    Item,
    Sentence,
)

_COLLATERAL = [{"sum": "collateral"}]


def check_lookalikes(sentence: Sentence) -> None:
    checks = (
        _somebody_else_s,
        _of_the_collateral,
        _not_a_stock,
        _a_compound,
        _another_time,
        _another_word,
        _another_role,
    )
    for item in sentence.items:
        place = sentence, sentence.before(item), item, sentence.after(item)
        sentence.doubt(item, when=any(any(check(*place)) for check in checks))


def _somebody_else_s(sentence: Sentence, before: Item, item: Item, after: Item) -> Iterator[object]:
    """The book holds what others owe us: neither their own accounts, nor our debts, nor our peers' figures."""
    has, is_named = sentence.has, sentence.has(tag="name")
    is_theirs = (before.tagged("name") and "possessive" in item.hints) or (
        after.tagged("name") and after.lead == {"OF"}
    )
    yield item.tagged("firm") and before.tagged("name") and not item.lead  # "Olmeda holdings".
    yield item.kind == "SHARE" and item.tagged("plural") and len(sentence.items) == 2 and is_named
    yield is_theirs and (item.tagged("owned", "goods") or item.subject == "source")  # "Olmeda's debt".
    yield (
        item.value == "counterparty"
        and is_named
        and not (sentence.says("group") or item.tagged("naming") or has("MEMBERS", "GROUP_LEVEL", "SHARE"))
        and (is_theirs or sentence.has_link("possessive"))
    )
    yield (
        item.value in PARTIES
        and item.follows("ITS")
        and not item.tagged("naming")
        and (not is_named or item.tagged("parent"))
    )
    yield (
        item.tagged("owned")
        and item.kind == "measure"
        and (has("TOP") or sentence.context.scan.spans[item.end - 2].may_be("OUR"))
    )  # "Our debt".
    yield before.value == one_of("product", ["bond"]) and item.follows("WE") and "issued" in item.hints | item.tags
    yield (
        after is sentence.end
        and item.value == one_of("product", ["bond"])
        and after.follows("WE")
        and "issued" in after.hints
    )
    yield before.tagged("name") and before.lead == {"OF"} and item.subject == "industry" and item.follows("ON", "TO")
    yield item.tagged("deposited") and before.tagged("name") and item.follows("BE", "HAVE")
    yield item.tagged("ITS") and item.tagged("of_book") and item.value[0]["share"] != EXPOSURE  # "Half their income".
    yield item.tagged("peers") and (has(*MOVES, "VERSUS", "COMPARE") or item.tagged("rival") or sentence.says("metric"))
    yield item.kind == "TOP" and item.lead >= {"WE", "BE", "DET"} and item.index > 1 and after.tagged("counterparty")
    yield item.tagged("ourselves") and _may_be_us(sentence, before, item, after)
    yield item.value == "rating" and after.kind == "nothing" and after.follows("WE", "OUR") and len(sentence.items) < 3


def _may_be_us(sentence: Sentence, before: Item, item: Item, after: Item) -> bool:
    """ "For all the bank"."""
    is_a_modifier = not sentence.is_french and not after.lead and after.kind not in ("nothing", "ONLY")
    is_the_one = (item.follows(*ARTICLES, "THAT") or before.kind == "TOTAL") and "indefinite" not in item.hints
    return is_the_one and not (is_a_modifier or item.tagged("explicit") or sentence.has("TOP", "WHICH"))


def _of_the_collateral(sentence: Sentence, before: Item, item: Item, _: Item) -> Iterator[object]:
    """What the collateral is, where it lies and when it ends are not recorded. The fields are the deal's."""
    is_a_trait = item.subject in ("industry", "product", "sector", "country")
    is_about_it = sentence.query.measures == _COLLATERAL and "anaphor" in item.hints
    is_after_it = is_about_it or (before.value == _COLLATERAL and not item.follows(*BREAKS))
    yield (
        is_after_it
        and is_a_trait
        and item.follows("BE")
        and (is_about_it or not item.follows("WE", "ON", "WITH", "TO", "FOR", "OF"))
    )
    yield (
        sentence.says("collateral")
        and before.kind == "by"
        and item.subject == "industry"
        and item.lead == {"OF", "DET"}
    )
    yield before.value == one_of("product", ["guarantee"]) and "coming_from" in item.hints
    yield is_after_it and item.tagged("dated") and not item.follows("ON", "FOR", "OF")
    yield is_after_it and item.kind == "by" and item.tagged("kind")
    yield before.value == {"segment": "secured"} and item.subject == "industry" and item.lead == {"ON"}
    yield item.value == _COLLATERAL and item.follows("HOLD") and things_of(before) in PARTIES and not item.follows("WE")


def _not_a_stock(sentence: Sentence, before: Item, item: Item, after: Item) -> Iterator[object]:
    """The book holds balances, and no payments, losses or releases."""
    has = sentence.has
    yield (
        item.tagged("losing") and not has("IF", "WOULD", "TOP", "QUANTITY") and (item.follows("WE") or not has("time"))
    )
    yield item.tagged("gross") and not has("TOP", "WHICH", "WHO")
    yield item.tagged("repaid", "paid_out") and has("HOW_MUCH")
    yield item.tagged("shock") and not has("QUANTITY", "FACTOR")  # "The average haircut".
    yield item.tagged("consuming") and before.value == [{"sum": "provision"}] and not item.lead
    yield item.tagged("income") and not (
        has("AGGREGATE", "TOP", "bound", "threshold", "DIRECTION") or item.tagged("aggregate") or item.kind != "measure"
    )
    yield item.tagged("instalments") and before.kind in ("NUMBER_OF", "HOW_MANY")
    yield item.kind == "DIRECTION" and after.follows("OUR") and things_of(before) in PARTIES  # "Who cut our lines?"


def _a_compound(sentence: Sentence, before: Item, item: Item, after: Item) -> Iterator[object]:
    """Two words that name one thing, which the book does not have."""
    is_joined, is_singular = not after.lead, not item.tagged("plural")
    yield item.kind == "measure" and item.tagged("participle") and after.tagged("deal") and is_joined
    yield item.kind == "measure" and after.kind == "ONLY" and sentence.context.scan.spans[after.first].gap == "-"
    yield item.tagged("any_rate") and after.kind == "measure" and after.lead == {"OF"} and after.tagged("owned")
    yield item.subject == "source" and item.lead == {"OF"} and before.tagged("deal")  # "Crédits de trésorerie".
    if sentence.is_french:
        yield item.subject == "sector" and is_singular and after.kind == "DIM" and is_joined  # "Assurance emprunteur".
    else:
        yield item.value == "deal" and is_singular and after.subject == "industry" and is_joined  # "Trade finance".
        yield item.kind == "CHANGE" and is_singular and after.tagged("deal") and after.tagged("plural") and is_joined
        yield (
            item.tagged("any_rate")
            and before.kind == "condition"
            and not (item.lead or before.tagged("deal", "name"))
            and not sentence.has("AGGREGATE")
        )


def _another_time(sentence: Sentence, before: Item, item: Item, after: Item) -> Iterator[object]:
    has, spans = sentence.has, sentence.context.scan.spans
    is_the_date = item.kind == "DIM" and item.value == "date"
    yield item.value == [{"max": "exposure"}] and has(tag="name") and not any(map(things_of, sentence.items))  # Ever?
    yield item.tagged("crossing") and not has("LIMIT", "BREACH", "TIER1")  # "Rose above 5%": it was below.
    yield item.kind == "time" and after.kind == "THOSE" and not after.lead  # "The 2025 ones" began then.
    yield is_the_date and item.follows("AT") and item.follows("DET") and after.kind != "time"  # "À la clôture".
    yield is_the_date and before.kind == "time" and item.lead == {"DET"}  # "Depuis la clôture".
    yield item.value == [{"mean": "exposure"}] and after.tagged("monthly") and not after.lead  # Over time?
    yield is_the_date and item.follows("ON", "IN") and has("measure", value=[{"mean": "exposure"}])  # Over time?
    yield is_the_date and (
        "possessive" in after.hints or not (item.tagged("plural") or has("WHICH", "WHAT", "TOP", "SPLIT", "TREND"))
    )
    yield item.kind == "bound" and spans[item.end - 1].may_be("DATE") and item.value.value.unit == "number"  # A year.
    yield (item.subject == "start_date" or (item.kind == "time" and has("NEW"))) and _may_be_ahead(sentence, item)
    yield item.kind == "time" and spans[item.first].may_be("THAN") and has("WHICH", "WHO", "HOW_MANY", "DIM")
    yield item.kind == "AGE" and not item.follows("BE") and item.index > 1 and has("DATE_VERB")  # "When we made it".
    # In "rated BBB in December, and since downgraded" that rating is the earlier one.
    is_then = item.subject in ("rating", "stage") and "time" in (after.kind, sentence.after(after).kind)
    yield is_then and any(
        one.subject == "rating_move" or one.kind == "entered" for one in sentence.items[after.index + 1 :]
    )


def _may_be_ahead(sentence: Sentence, item: Item) -> bool:
    """At the end of March, "the second quarter" may be the coming one."""
    latest, spans = sentence.context.contents.dates[-1], sentence.context.scan.spans[item.first : item.end]
    whens = [span.value("DATE") for span in spans if span.may_be("DATE")]
    is_next = any(one.month and not one.year and (one.month - one.months) % 12 == latest.month % 12 for one in whens)
    return is_next and not any(span.may_be("RELATION", "BETWEEN", "FROM") for span in spans)


def _another_word(sentence: Sentence, before: Item, item: Item, after: Item) -> Iterator[object]:
    """Words that are marked as having another sense."""
    has, first, is_last = sentence.has, sentence.items[0], after.kind == "nothing"
    is_paid = any(one.tagged("participle") for one in sentence.every("measure"))  # "At what rate is it provisioned?"
    yield item.tagged("risky") and _is_a_qualifier(sentence, before, item, after)  # "Clients at risk".
    yield item.tagged("any_rate") and (is_paid or (sentence.is_follow_up and item.lead == {"IN"}))
    yield (
        item.tagged("also_a_class")
        and item.follows("OF", "IN", "ON")
        and (before.kind in ("measure", "condition", "DIM", "by") or (item.follows("ON") and not item.index))
    )
    yield item.tagged("any_rate") and "MIGRATION" in (before.kind, after.kind)  # "Le taux de passage".
    yield (
        item.kind == "DATE_VERB" and after.value == [EXPOSURE] and not (after.lead or sentence.is_french)
    )  # "Starting".
    yield item.tagged("business") and item.follows("WITH")  # "Clients with operations in Spain".
    yield item.tagged("anybody") and item.index > 1 and is_last
    yield item.tagged("clipped") and not (has("measure") or (has("condition") and has("time")))  # "VaR".
    yield item.tagged("adjective") and is_last and first.follows("BE") and not has(*TOPICS, *QUESTION_WORDS)
    yield item.kind in ("NUMBER_OF", "HOW_MANY") and item.tagged("number") and after.follows("FOR")
    yield item.value == ["region"] and after.subject == "country" and after.lead <= {"IN", "OF"}  # "In France".
    yield item.kind == "TOP" and item.tagged("first") and item.follows("WE") and not has("QUANTITY", "DIM")


def _is_a_qualifier(sentence: Sentence, before: Item, item: Item, after: Item) -> bool:
    """Whether it follows a noun or stands before one, so that it is not what is asked for."""
    is_after_one = (things_of(before) or before.value == [EXPOSURE]) and not item.follows("WE", "OUR", "BY", *BREAKS)
    is_after_one = is_after_one or (before.kind == "WHO" and item.follows("BE"))
    return bool(is_after_one or (things_of(after) and not after.lead and not sentence.is_french and item.index > 0))


def _another_role(sentence: Sentence, before: Item, item: Item, after: Item) -> Iterator[object]:
    """Words of the grammar, in a place where they do not do their usual job."""
    has, first = sentence.has, sentence.items[0]
    is_about_a_state = after.subject in ("stage", "rating") and after.follows("IN", "TO")
    is_timed = (
        has("time", "IF", "WOULD", "QUANTITY") or has(tag="OR") or sentence.has_link("OR") or sentence.is_follow_up
    )
    yield item.kind in ("TOP", *MOVES) and item.follows("OR") and before.kind == "condition"  # "BB or lower".
    yield item.kind == "LIMIT" and item is first and not item.lead and after.follows("IT", "DET")  # A verb.
    yield item.kind in MOVES and item.follows("ASK") and len(sentence.items) == 1 and not sentence.is_follow_up
    yield item.kind == "AS_SHARE" and after.kind == "TOP" and after.tagged("comparative")  # "How many times larger".
    yield item.kind == "GROUP_LEVEL" and item.follows("AND") and after.kind == "DIM"  # "With its group and sector".
    is_open_ended = item.tagged("dated") and sentence.context.scan.spans[item.end - 1].may_be("SINCE_THEN")
    yield is_open_ended and not sentence.is_follow_up  # "Those started since": since when?
    yield item.kind == "NEW" and item.follows("IN") and has(*SHARES)
    yield item.kind == "DIRECTION" and is_about_a_state and has("WHO", "WHICH") and not has("measure", "QUANTITY")
    yield item.kind == "DIRECTION" and item.tagged("comparative") and not is_timed  # Higher than what?
    is_then = (
        after.kind == "time" and after.lead == {"IN"} and (before.kind == "DIM" or len(sentence.every("time")) > 1)
    )
    yield item.kind == "DIRECTION" and item.tagged("comparative") and is_then  # What was higher in June has fallen.
    yield item.value == "either" and item.tagged("comparative") and after.kind == "condition"  # Than whom?
    yield item.kind == "TOP" and "indefinite" in item.hints and not item.tagged("bare")  # "Un gros contrat".
    yield item.kind == "TOP" and "weighing" in first.hints | before.hints and not has("SHARE", "BOOK", "TOTAL")
    yield item.kind == "COMBINED" and before.tagged("AND") and not item.lead and has("TOP")  # Which are together?
    is_a_degree = item.tagged("most") and after.subject == "stage" and not after.lead and sentence.is_french
    yield is_a_degree and bool(things_of(before))  # "Les contrats les plus dépréciés".
    is_a_class = item.kind == "DIM" and item.value not in (*PARTIES, "deal") and not item.follows("THAT", "ITS", "IT")
    yield (
        is_a_class and has("time") and any(one.value == item.value for one in sentence.items[: item.index])
    )  # Then and now.
    is_own_number = item.kind == "measure" and item.tagged("field") and not sentence.context.is_built_in(item.value[0])
    is_asked_which = sentence.items[0].kind == "WHICH" and item.index < 3 and not item.lead
    yield is_own_number and (is_asked_which or (before.kind == "by" and item.lead == {"AND"}))  # A number is no key.
    are_deals = sentence.query.line == "deal" or any(
        things_of(one) == "deal" for one in sentence.items if one is not item
    )
    yield item.tagged("shown") and item.end == item.first + 1 and item.follows("ITS") and not are_deals  # Whose id?
    yield item.kind == "BOTH" and after.kind == "LEND"
    is_second = item.kind == "TOP" and before.kind == "measure" and before.follows("AND")
    yield is_second and any(one.kind == "TOP" for one in sentence.items[: item.index])  # Two rankings.
    yield item.kind == "TOTAL" and after.follows("AND") and after.tagged("name") and item.index > 0
