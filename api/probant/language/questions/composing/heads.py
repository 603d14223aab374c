"""Which things a question lists or ranks."""

from itertools import pairwise

from probant.language.query import PARTIES
from probant.language.questions.composing.nouns import FIGURES, TESTS, UNITS, Head, is_exposures, noun_from, things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    JOINTS,
    PREPOSITIONS,
    SHARES,
    VERBS,
    Item,
    Sentence,
)

_OPENERS = ("WHAT", "WHICH", "WHO", "LIST", "time", "ABOUT", "SAME", "by", "IF", "WOULD", "bound")


def find_head(sentence: Sentence) -> Head | None:
    is_one_figure = any(sentence.before(one).kind == "ONLY" for one in sentence.find("TOTAL"))  # "Just the total".
    if is_one_figure and not sentence.has("TOP", "bound") and all(one.value == "deal" for one in sentence.every("DIM")):
        return None
    asked = (_asked_by(sentence, cue) for cue in sentence.find("WHO", "WHICH", "LIST", "WHAT"))
    head, ranked = next(filter(None, asked), None), _ranked_noun(sentence)
    trait = head.item if head else _opening_noun(sentence)
    if ranked and trait and _is_a_trait_of(sentence, trait, ranked):
        trait.tags |= {"shown"} if trait.value == "group" or things_of(ranked) == "deal" else set()
        sentence.doubt(ranked, when=sentence.has("AGGREGATE"))  # "Which country has the largest clients on average?"
        return Head(str(things_of(ranked)), ranked)
    if ranked and head and head.item.kind == "DIM" and ranked.index < head.item.index and not ranked.tagged("plural"):
        head.item.tags.add("shown")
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
    is_of_each = counts and (sentence.has("BOTH") or (counts[0].tagged("asking") and sentence.has("DIRECTION")))
    is_of_lines = any(
        one.value not in UNITS and sentence.after(one) in tests for one in sentence.find("DIM", tag="plural")
    )
    if (
        counts
        and not (tops or is_of_lines)
        and (not sentence.find("by") or is_of_each or _are_tested(sentence, counts[0]))
    ):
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
    if last.kind == "DIM" and last.value != count.value[0]["count"]:
        return False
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
        is_after_it = cue.follows("WITH", "THAT") or "relative" in cue.hints or (sentence.is_french and not cue.lead)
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
    if are_their_own:
        noun = next(one for one in nouns if one.kind == "DIM")
        return Head(noun.value, noun, True)
    is_of_each = sentence.items[-1].kind == "APART" and sentence.items[-1].follows("OF")
    is_of_each = is_of_each and not (sentence.has("by") or sentence.has(tag="AND"))
    if (
        len(nouns) == 1 and sentence.has("APART") and (is_of_each or not is_several)
    ):  # "The loans, with the provision for each".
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
    is_described = any(one.tagged("counterparty") for one in nouns[:1]) and sentence.says(
        "rating", "rating_move", "rating_before"
    )
    if nouns and not sentence.has(*TESTS) and (is_whether or (is_described and not first.follows(*PREPOSITIONS))):
        return Head(str(things_of(nouns[0])), nouns[0])
    is_shown = nouns and ("showing" in first.hints or "every" in first.hints) and not sentence.has(tag="VERSUS")
    return Head(str(things_of(nouns[0])), nouns[0]) if is_shown and not sentence.either(nouns[0]) else None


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
    held = [one for one in sentence.find("measure") if one.follows("WITH", "HAVE", "THAT") and one.index > noun.index]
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
    after, before = sentence.after(cue), sentence.before(cue)
    is_of_those = before.kind == "DIM" and before.value in UNITS and before.tagged("plural") and cue.follows(*BREAKS)
    if cue.kind == "WHICH" and is_of_those and after.follows("HAVE"):  # "Of the top clients, which have…?"
        return Head(before.value, before, True)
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
            and not (noun or any(one.value in PARTIES for one in sentence.every("DIM")))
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
        return Head(sentence.query.line or earlier[-1], cue, True)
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
