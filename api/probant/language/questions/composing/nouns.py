"""What a question lists, ranks or counts."""

from itertools import pairwise, takewhile
from typing import NamedTuple

from probant.language.query import EXPOSURE, PARTIES
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    JOINTS,
    MOVES,
    PREPOSITIONS,
    SHARES,
    VERBS,
    Item,
    Sentence,
)

UNITS = (*PARTIES, "deal")
# What asks for a figure, and so not for a list.
FIGURES = (
    *(
        "measure",
        "HOW_MUCH",
        "HOW_MANY",
        "NUMBER_OF",
        "SIZE",
        "TOTAL",
        "COMBINED",
        "AGGREGATE",
        "BOOK",
        "by",
        "by_noun",
    ),
    *("SPLIT", "SCHEDULE", "BY_YEAR", "TREND", "VERSUS", "COMPARE", "MIGRATION", "LEND", "LOSS", *SHARES, *MOVES),
)
TESTS = ("threshold", "bound")
_BEFORE_A_NOUN = ("TOP", "QUANTITY", "SINGLE", "NEW", "THOSE", "TOTAL", "ONLY", "ORDER", "LIST", "GONE", "DIRECTION")
_IN_A_NOUN_GROUP = ("DIM", "condition", "measure", "exclusion", "entered", "BOOK", "SIZE", "bound", *_BEFORE_A_NOUN)
_OPENERS = ("WHAT", "WHICH", "WHO", "LIST", "time", "ABOUT", "SAME", "by", "IF", "WOULD", "bound")


class Head(NamedTuple):
    field: str
    item: Item
    is_asked: bool = False  # By "which", "who" or "list".


def things_of(item: Item) -> str | None:
    """The field that a noun's things are the values of: "banks" are counterparties."""
    if item.kind == "DIM":
        return str(item.value)
    return next(iter(item.tags & {"deal", "counterparty"}), None) if item.kind == "condition" else None


def is_exposures(item: Item) -> bool:
    """In the plural, which may be things and not an amount."""
    return item.kind in ("measure", "threshold") and item.value[0] == EXPOSURE and {"field", "plural"} <= item.tags


def noun_from(sentence: Sentence, index: int) -> Item | None:
    """The head of the noun group that starts here: its last noun in English, and its first in French."""
    start = index
    while sentence.at(index).kind in _BEFORE_A_NOUN and not sentence.at(index + 1).follows(*JOINTS):
        index += 1
    if sentence.at(index).follows("BY", *(("ON", "IN", "WITH", "FOR", "TO") if index > start else ())):
        return None
    group = list(takewhile(lambda item: item.kind in _IN_A_NOUN_GROUP, sentence.run_from(index)))
    if sentence.is_french or (group and group[-1].kind == "BOOK" and not group[-1].tagged("adverb")):
        return group[0] if sentence.is_french and group and things_of(group[0]) else None
    nouns = [item for item in reversed(group) if things_of(item)]
    return next((item for item in nouns if item.kind == "DIM" and item.tagged("plural")), nouns[0] if nouns else None)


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
    if after.follows("AND"):  # "Combien, et pour quel montant ?"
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


def find_head(sentence: Sentence) -> Head | None:
    is_one_figure = any(sentence.before(one).kind == "ONLY" for one in sentence.find("TOTAL"))  # "Just the total".
    if is_one_figure and not sentence.has("TOP", "bound") and all(one.value == "deal" for one in sentence.every("DIM")):
        return None
    asked = (_asked_by(sentence, cue) for cue in sentence.find("WHO", "WHICH", "LIST", "WHAT"))
    head, ranked = next(filter(None, asked), None), _ranked_noun(sentence)
    trait = head.item if head else _opening_noun(sentence)
    if ranked and trait and _is_a_trait_of(sentence, trait, ranked):
        trait.tags |= {"shown"} if trait.value == "group" else set()
        sentence.doubt(ranked, when=sentence.has("AGGREGATE"))  # "Which country has the largest clients on average?"
        return Head(str(things_of(ranked)), ranked)
    if ranked and ranked.index == 0 and head and head.item.kind == "DIM" and not ranked.tagged("plural"):
        return Head(str(things_of(ranked)), ranked)  # "Le fonds le plus exposé, de quel pays est-il ?"
    if head and head.item.kind == "WHO" and ranked and things_of(ranked) == "deal" and not ranked.tagged("plural"):
        head.item.become("DIM", "counterparty", "naming")  # "Who has the largest loan?"
        return Head("deal", ranked)
    if head:
        return head
    tops, tests, opening = sentence.find("TOP", "ORDER"), sentence.find(*TESTS), _opening_noun(sentence)
    for cue in tops:
        after = sentence.after(cue)
        noun = (
            None
            if after.follows(*JOINTS) or (cue.tagged("most") and after.follows("OF"))
            else noun_from(sentence, cue.index) or _owing(sentence, after)
        )
        if (
            noun
            and noun.tagged("deal")
            and any(one.value[0] in PARTIES and not one.tagged("each") for one in sentence.find("by"))
        ):
            return None  # "Top 10 guarantees by counterparty".
        if noun and not (opening and opening.kind == "DIM" and opening.index < cue.index):
            return Head(str(things_of(noun)), noun)
    counts = [item for item in sentence.find("measure", tag="count") if "count" in item.value[0]]
    is_of_others = opening and counts and counts[0].value[0]["count"] != things_of(opening)
    if is_of_others and (counts[0].follows("ITS") or any(one.index < counts[0].index for one in tests)):
        counts = []  # "Groups above 5m, with their number of deals".
    if counts and not tops and (not sentence.find("by") or sentence.has("BOTH") or _are_tested(sentence, counts[0])):
        return Head(counts[0].value[0]["count"], counts[0])
    if opening and _opens_the_columns(sentence, opening):
        return Head(opening.value, opening, True)
    if opening and _is_listed_unasked(sentence, opening):
        if opening.tagged("naming") and any(one.get("count") == "group" for one in sentence.query.measures):
            return Head("group", opening)
        return Head(str(things_of(opening)), opening)
    if ranked and not ranked.tagged("plural") and not sentence.find("by"):  # "Combien vaut le prêt le plus petit ?"
        return Head(str(things_of(ranked)), ranked)
    selecting = tests + ([] if sentence.find("by") else sentence.find("TOP"))
    for noun in sentence.find("DIM", "condition"):
        is_a_modifier = noun.kind == "condition" and not noun.tagged("plural") and not sentence.after(noun).lead
        if (
            things_of(noun) not in (None, "deal")
            and not is_a_modifier
            and any(item.index > noun.index for item in selecting)
        ):
            return Head(str(things_of(noun)), noun)
    units = [
        one
        for one in sentence.find("DIM")
        if one.value in UNITS
        and ("indefinite" in one.hints | sentence.before(one).hints or sentence.before(one).kind == "QUANTITY")
    ]
    if units and sentence.find("TOP") and not sentence.find("by"):  # "The largest rise on a single deal".
        return Head(units[0].value, units[0])
    return _listed_noun(sentence)


def _are_tested(sentence: Sentence, count: Item) -> bool:
    """In "how many clients per sector are above 10m?" the bound is on the clients, and not on the sectors."""
    test = next((one for one in sentence.find(*TESTS) if one.index > count.index), None)
    if not test or ("measure" in sentence.between(count, test) and not test.tagged("ITS")):
        return False
    last = max(
        (one for one in sentence.items[count.index : test.index] if one is count or one.kind in ("by", "DIM")),
        key=lambda one: one.index,
    )
    links = sentence.between(last, test)
    if last.kind != "by" or links & BREAKS:
        return links.isdisjoint(BREAKS)
    return (bool(links & VERBS) and "THAT" not in links) or not sentence.either(test)


def _opens_the_columns(sentence: Sentence, noun: Item) -> bool:
    """ "The deal id, amount and rate of the bonds"."""
    after = sentence.after(noun)
    is_first = noun.kind == "DIM" and noun.value in UNITS and not (noun.tagged("plural") or noun.follows(*PREPOSITIONS))
    is_listed = after.kind in ("SIZE", "measure", "DIM") and after.follows("COMMA", "AND")
    return is_first and is_listed and not sentence.has("TOP", "by", "TOTAL", "AGGREGATE", "GROUP_LEVEL")


def _owing(sentence: Sentence, ranked: Item) -> Item | None:
    """ "The largest exposures to groups"."""
    noun = sentence.after(ranked)
    return noun if is_exposures(ranked) and noun.kind == "DIM" and noun.value in PARTIES else None


def _ranked_noun(sentence: Sentence) -> Item | None:
    """ "Our largest client", "the loan with the highest rate"."""
    for cue in sentence.find("TOP"):
        before, noun = sentence.before(cue), None if cue.tagged("most") else noun_from(sentence, cue.index)
        is_after_it = cue.follows("WITH", "THAT") or (sentence.is_french and not cue.lead)
        if not noun and cue.follows("BE") and before.kind == "measure" and before.follows("THAT"):
            before, is_after_it = sentence.before(before), True  # "The client whose provision is the highest".
        noun = noun or (before if is_after_it else cue)
        is_a_modifier = sentence.after(noun).kind in ("measure", "BOOK", "SIZE") and not sentence.after(noun).lead
        if things_of(noun) in UNITS and not is_a_modifier:
            return noun
    return None


def _is_a_trait_of(sentence: Sentence, trait: Item, noun: Item) -> bool:
    """In "the rating of our largest client" the ratings are not ranked."""
    if trait.kind != "DIM" or trait.index >= noun.index or trait.value in (things_of(noun), "deal"):
        return False
    between = sentence.between(trait, noun)
    is_its_group = (trait.value, things_of(noun)) == ("group", "counterparty") and not noun.tagged("plural")
    if is_its_group and ("OF" in between or sentence.before(trait).follows("TO")):
        return True  # "À quel groupe appartient le plus gros client ?"
    is_ranked_itself = any(one.index < trait.index for one in sentence.find("TOP"))
    return not (
        is_ranked_itself
        or "by" in between
        or (
            trait.value in PARTIES and ((noun.tagged("plural") and trait.tagged("plural")) or things_of(noun) != "deal")
        )
    )


def _listed_noun(sentence: Sentence) -> Head | None:
    """With no word for a figure, deals and clients are listed. Loans and banks are added up, unless they are shown."""
    nouns = [one for one in sentence.find("DIM", "condition", tag="plural") if things_of(one) in UNITS]
    is_several = (
        sentence.query.by
        or len(sentence.every("by", "DIM")) > len(sentence.every("DIM", tag="plural")[:1])
        or any(one.tagged("AND", "COMMA", "VERSUS") or one.kind == "VERSUS" for one in sentence.items)
    )
    are_their_own = _asks_for_own_numbers(sentence) and any(one.kind == "DIM" for one in nouns)
    if are_their_own or any(_is_shown_with_figures(sentence, one) for one in nouns):
        noun = next(one for one in nouns if one.kind == "DIM")
        return Head(noun.value, noun, True)
    if len(nouns) == 1 and sentence.has("APART") and not is_several:  # "The loans, with the provision for each".
        return Head(str(things_of(nouns[0])), nouns[0])
    if (
        sentence.has(*(kind for kind in FIGURES if kind != "MIGRATION" or not sentence.has("transition")))
        or sentence.is_follow_up
    ):
        return None
    if named := [one for one in nouns if one.kind == "DIM" and not _owes(sentence, nouns[0], one)]:
        return Head(named[0].value, named[0])
    first = sentence.items[0]
    if (
        first.kind == "NEW"
        and sentence.after(first).kind == "condition"
        and not things_of(sentence.after(first))
        and sentence.says("stage", "segment")
    ) or ("indefinite" in first.hints and sentence.says("rating_move")):
        nouns = nouns or [Item("DIM", "counterparty", {"plural"})]  # "Any downgrades?"
        return Head(str(things_of(nouns[0])), nouns[0])
    is_whether = "existing" in first.hints or (first.lead == {"OF"} and sentence.is_french)  # "Any loans in default?"
    is_described = any(one.tagged("counterparty") for one in nouns) and sentence.says(
        "rating", "rating_move", "rating_before"
    )
    if nouns and not sentence.has(*TESTS) and (is_whether or (is_described and not first.follows(*PREPOSITIONS))):
        return Head(str(things_of(nouns[0])), nouns[0])
    is_shown = nouns and ("showing" in first.hints or "every" in first.hints) and not sentence.has(tag="VERSUS")
    return Head(str(things_of(nouns[0])), nouns[0]) if is_shown and not sentence.either(nouns[0]) else None


def _is_shown_with_figures(sentence: Sentence, noun: Item) -> bool:
    """ "Olmeda's deals with amount and rate"."""
    figures = sentence.every(*FIGURES)
    are_plain = all(one.kind in ("measure", "SIZE") and one.index > noun.index for one in figures)
    return noun.kind == "DIM" and len(figures) > 1 and are_plain and figures[0].follows("WITH")


def _owes(sentence: Sentence, deals: Item, party: Item) -> bool:
    """In "loans to French clients" the clients are not what is asked for."""
    return (
        deals.tagged("deal") and party.value in PARTIES and bool(sentence.between(deals, party) & {"TO", "ON", "WITH"})
    )


def _asks_for_own_numbers(sentence: Sentence) -> bool:
    """ "The age of the clients in Brno". Nothing says that a number of the bank's own is to be averaged."""
    fields, measures = sentence.context.vocabulary.fields, sentence.find("measure")
    is_own = any(
        one.tagged("field")
        and "mean" in one.value[0]
        and not fields[one.value[0]["mean"]].is_built_in
        and fields[one.value[0]["mean"]].type == "number"
        for one in measures
    )
    return is_own and not sentence.has(*(kind for kind in FIGURES if kind not in ("measure", "LEND", "SIZE")))


def _opening_noun(sentence: Sentence) -> Item | None:
    first = next((item for item in sentence.find() if item.kind not in _OPENERS), None)
    noun = noun_from(sentence, first.index) if first and first.kind != "DIRECTION" else None
    if not noun or noun.is_used:
        return None
    after = sentence.after(noun)
    is_a_modifier = not after.lead and after.kind in ("measure", "SPLIT", "SIZE", *SHARES) and not noun.tagged("plural")
    return None if is_a_modifier else noun


def _is_listed_unasked(sentence: Sentence, noun: Item) -> bool:
    """ "Clients in stage 3" is a list, and "loans in stage 3" a total. With a bound or a rank, both are lists."""
    tops = [
        one
        for one in sentence.find("TOP", "ORDER")
        if noun.kind == "DIM" or not (one.follows(*BREAKS) and sentence.find("by"))
    ]
    is_a_filter = sentence.has("condition") and noun.value in UNITS and not sentence.items[0].follows("ASK")
    if sentence.is_follow_up and noun.tagged("naming") and noun.index == 0 and not sentence.has("condition"):
        return True  # "The names, with their provisions".
    if sentence.is_follow_up and is_a_filter and not (tops or sentence.find(*TESTS, "DIRECTION")):
        return False  # "Only the French clients".
    if tops or sentence.find(*TESTS) or (sentence.find("measure", tag="key") and not sentence.find("by")):
        return True
    if sentence.find("DIRECTION"):
        is_asking_whether = sentence.items[0].follows("BE", "HAVE", "HOW") and not sentence.after(noun).follows(
            "THAT", "WITH"
        )
        return noun.kind == "DIM" and (not is_asking_whether or "indefinite" in sentence.items[0].hints)
    held = [one for one in sentence.find("measure") if one.follows("WITH", "HAVE") and one.index > noun.index]
    if noun.tagged("plural") and any(
        (one.follows("ITS") and one.follows("WITH", "AND"))
        or (noun.kind == "DIM" and one.follows("WITH") and one.follows("DET"))
        for one in sentence.find("measure", "SIZE")
    ):
        return not sentence.find("TOTAL", "COMBINED", "by", "HOW_MUCH")  # "The clients, with their amounts".
    if noun.kind == "DIM" and any(one.follows("THAT") or not one.follows("WE") for one in held):
        return not sentence.find("HOW_MUCH", "TOTAL", "by", *SHARES)  # "Clients that have collateral".
    is_sought = sentence.after(noun).follows("THAT") or "seeking" in sentence.items[0].hints
    is_picked_out = noun.tagged("plural") and sentence.items[0].follows("ASK") and is_sought
    is_a_list = noun.kind == "DIM" or is_picked_out  # "Show me the bonds that mature in 2027".
    return is_a_list and not sentence.find("measure", "HOW_MUCH", "SIZE", "TOTAL", "by", "AGGREGATE", *SHARES)


def _asked_by(sentence: Sentence, cue: Item) -> Head | None:
    after = sentence.after(cue)
    noun = None if after.follows(*BREAKS - {"COLON"}) else noun_from(sentence, after.index)
    owners = [
        one
        for one in sentence.find("DIM", tag="plural")
        if one.value in UNITS and one is not noun and one.follows("OF")
    ]
    if (
        cue.kind == "LIST"
        and noun
        and owners
        and noun.kind == "DIM"
        and not noun.tagged("plural")
        and not sentence.has("TOP")
    ):
        return Head(owners[0].value, owners[0], True)  # "List the rating of the loans".
    if after.kind == "MEMBERS":
        return Head("counterparty", cue, True)
    if cue.kind == "WHO":
        if [one.value for one in sentence.find("by")] == [["group"]] and not noun:
            return Head("group", cue, True)
        options = [one for one in sentence.find("condition") if one.subject and one.tagged("OR", "AND")]
        is_of_them = after in options and after.follows("OF")  # "Qui de Paris ou de Milan".
        if (
            options
            and not noun
            and (sentence.has("TOP") or (is_of_them and sentence.has("COMPARE")))
            and (
                sentence.has("BETWEEN")
                or (options[0].tagged("OR") and (options[0].follows(*BREAKS) or not options[0].index or is_of_them))
            )
        ):
            return Head(str(options[0].subject), cue, True)  # "Entre Paris et Milan, qui a le plus ?"
        named = [one for one in sentence.find("condition") if one.subject and not noun and sentence.has("TOP")]
        for first, second in pairwise(named):  # "Who has the most, French clients or Spanish clients?"
            if first.subject == second.subject and first.follows(*BREAKS) and second.follows("OR"):
                return Head(str(first.subject), cue, True)
        lines = sentence.query.by[-1:]  # After "by entity", "who grew most?" may be which of them.
        if lines and lines[0] not in (*UNITS, "date") and not noun and sentence.has("TOP") and not sentence.either(cue):
            return Head(lines[0], cue, True)
        is_named = noun and things_of(noun) in PARTIES and not after.follows("HAVE")
        return Head(str(things_of(noun)), noun, True) if noun and is_named else Head("counterparty", cue, True)
    if noun:
        following = sentence.after(noun)
        is_a_modifier = (
            not (noun.tagged("plural") or following.lead)
            and following.kind in ("SPLIT", "SIZE", "LIMIT", "measure", *SHARES)
            and after.lead
        )
        is_a_figure = (
            cue.kind == "WHAT"
            and after.lead
            and (noun.kind != "DIM" or sentence.has("AGGREGATE") or not after.lead <= ARTICLES | {"BE"})
        )
        is_a_figure = is_a_figure or (
            cue.kind == "WHAT" and after.kind == "measure" and noun.tagged("plural") and sentence.has("AGGREGATE")
        )
        is_a_split = noun.kind != "DIM" and after.lead and sentence.find("by") and not sentence.find("TOP")
        return (
            None
            if is_a_figure or is_a_split or (is_a_modifier and (following.kind == "SIZE" or not sentence.find("TOP")))
            else Head(str(things_of(noun)), noun, True)
        )
    options = [one for one in sentence.find("condition") if one.subject and one.tagged("AND", "OR", "VERSUS")]
    if options and cue.kind == "WHICH" and not cue.tagged("plural") and sentence.find("TOP"):
        return Head(str(options[0].subject), cue, True)  # "Energy and transport: which has the most?"
    is_of_them = cue.kind == "WHICH" and sentence.before(cue).kind == "DIM" and sentence.items[0].follows("IN", "OF")
    if cue.kind == "WHAT" or sentence.find("by") or (sentence.find("TOP") and not (sentence.query.by or is_of_them)):
        return None
    return _implied_by(sentence, cue)


def _implied_by(sentence: Sentence, cue: Item) -> Head | None:
    """ "Which exposures", "list them", "lesquels ?"."""
    after, run = sentence.after(cue), list(sentence.run_from(cue.index + 1))
    if things := list(filter(is_exposures, run)):
        return (
            Head("deal", things[0], True)
            if cue.kind == "LIST" or not after.follows("BE") or things[0].kind == "threshold"
            else None
        )
    is_its_object = (after.follows("BE", *ARTICLES) or not after.lead) and not after.follows("WITH", "AND", *BREAKS)
    if is_its_object and any(item.kind in ("measure", "SIZE", "HOW_MUCH", *SHARES) for item in run):
        return None
    if nouns := [one for one in sentence.find("DIM", "condition") if things_of(one) in UNITS and one.index < cue.index]:
        return Head(str(things_of(nouns[0])), nouns[0], True)
    if earlier := [*sentence.query.by, *(one["count"] for one in sentence.query.measures if "count" in one)]:
        return Head(earlier[-1], cue, True)
    is_scoped = sentence.query.where or sentence.find("condition", "entered", "transition")
    is_a_choice = sentence.has("condition", tag="OR") and sentence.has("DIRECTION", "COMPARE")
    if not is_scoped or is_a_choice:
        return None
    scope = sentence.query.where
    is_of_parties = (
        bool(scope) and all(map(sentence.context.is_of_parties, scope)) and not sentence.query.says("counterparty")
    )
    is_of_deals = sentence.query.says("product", "counterparty")
    return Head("counterparty" if is_of_parties or not (is_of_deals or sentence.either(cue)) else "deal", cue, True)
