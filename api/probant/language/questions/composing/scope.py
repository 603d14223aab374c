"""Which rows a question is about: each of its conditions, made plain."""

from dataclasses import replace

from probant.language.query import EXPOSURE, PARTIES, Json, joined, narrowed, negated, one_of
from probant.language.questions.composing.joining import join_conditions
from probant.language.questions.composing.nouns import Head, things_of
from probant.language.questions.composing.sentence import (
    ARTICLES,
    BREAKS,
    MOVES,
    PREPOSITIONS,
    SHARES,
    Item,
    Sentence,
    UnreadableError,
)
from probant.language.questions.phrases.conditions import earlier
from probant.language.questions.span import at

_EARNED = ("collateral", "rwa", "expected_loss", "provision", "interest_rate")  # What may come from somebody.
_SELECTING = ("TOP", "threshold", "bound", "test")


def read_conditions(sentence: Sentence, head: Head | None) -> None:
    """Leave each as one item of the kind `condition`, or `rivals` where several are set side by side."""
    _read_then_and_now(sentence)
    _read_rating_moves(sentence)
    _read_migrations(sentence)
    _read_lending(sentence)
    _read_books(sentence)
    _read_issuers(sentence)
    _read_provisioned(sentence)
    _read_guaranteed(sentence)
    _read_exclusions(sentence, head)
    _read_holders(sentence, head)
    for item in sentence.find("condition"):
        _check_names(sentence, item)
    for item in sentence.find("condition"):
        _check_place(sentence, item)
        _check_sense(sentence, item, head)
    join_conditions(sentence)
    for item in sentence.find("scope"):
        item.become("condition", item.value, "closed")


def _holders(field: str, condition: Json) -> Json:
    """The counterparties, or whatever else, that have such a deal."""
    return {"field": field, "among": {"measures": [{"count": "deal"}], "where": condition}}


def _read_then_and_now(sentence: Sentence) -> None:
    """ "In stage 1 in December, and now in stage 3"."""
    states = [one for one in sentence.find("condition") if earlier(sentence.context, one.value)]
    times = sentence.find("time")
    if len(states) != 2 or len(times) != 2 or len({sentence.context.family_of(one.value) for one in states}) > 1:
        return
    then, now = states if times[1].value.when.use == "now" or times[0].value.when.use != "now" else states[::-1]
    then.become("transition", (earlier(sentence.context, then.value), now.value), "motion")
    sentence.use(now)[0].tags.add("joined")


def _read_rating_moves(sentence: Sentence) -> None:
    """ "Whose rating has got worse?"."""
    ratings, cues = sentence.find("DIM", value="rating"), sentence.find("DIRECTION")
    if len(ratings) == len(cues) == 1 and sentence.between(*ratings, *cues) <= {
        "HAVE",
        "BE",
        "OF",
        "IN",
        "DET",
        "ITS",
        "THAT",
    }:
        ratings[0].become("condition", one_of("rating_move", ["down" if cues[0].value in ("down", "worse") else "up"]))
        sentence.use(*cues)[0].kind = "said"


def _read_migrations(sentence: Sentence) -> None:
    moves = sentence.find("transition", "entered")
    sentence.doubt(*moves[1:])  # No deal makes two.
    for item in sentence.find("entered"):  # "The share of stage 1 that moved to stage 2".
        family = sentence.context.family_of(item.value)
        for origin in sentence.find("condition"):
            before = earlier(sentence.context, origin.value)
            if before and origin.index < item.index and sentence.context.family_of(origin.value) == family:
                origin.become("condition", before, "moved")
    for item in moves:
        item.become("condition", _entering(sentence, item) if item.kind == "entered" else _passing(sentence, item))
        item.tags |= {"moved"} if "_before" in repr(item.value) else set()
    if sentence.has(tag="moved"):  # "Cured from stage 2 to stage 1" says which cures.
        cures = sentence.take("condition", tag="cure")
        sentence.doubts = [item for item in sentence.doubts if item not in cures]
    if sentence.has(tag="moved") or sentence.says("rating_move"):
        sentence.take("MIGRATION")
        sentence.use(*(one for one in sentence.find(*MOVES) if not one.tagged("measured") and one.value != "growth"))
        sentence.use(
            *(one for one in sentence.find("DIM") if one.value in ("rating", "stage") and not one.tagged("plural"))
        )


def _entering(sentence: Sentence, item: Item) -> Json | None:
    before = earlier(sentence.context, item.value)
    if not before:
        if item.value != {"segment": "non_performing"}:
            raise UnreadableError("misplaced", item)
        before = one_of("stage_before", ["3"])  # Its days past due at the earlier date are not known.
        sentence.doubt(item)
    if item.tagged("lowered", "raised") and "rating_before" in repr(before):
        way = one_of("rating_move", ["down" if item.tagged("lowered") else "up"])
        return joined("all", [way, negated(before), item.value])
    return joined("all", [{"field": before.get("not", before)["field"], "blank": False}, negated(before), item.value])


def _passing(sentence: Sentence, item: Item) -> Json | None:
    """ "From BB to BBB" is a range of ratings, unless something is said to move."""
    before, now = item.value
    if sentence.has("RATIO") and not sentence.has("MIGRATION", *MOVES):  # "The ratio of stage 3 to stage 2".
        sentence.insert(item.index + 1, Item("condition", now, lead=frozenset(["TO"])))
        return {**before, "field": before["field"].removesuffix("_before")} if "field" in before else None
    has_moved = (
        item.tagged("motion")
        or sentence.has("MIGRATION", *MOVES)
        or sentence.says("rating_move")
        or sentence.query.compares_deals
    )
    if has_moved or before.get("field") != "rating_before" or "in" not in before or "in" not in now:
        return joined("all", [before, now])
    ends = sorted(before["in"] + now["in"], key=sentence.context.vocabulary.fields["rating"].order.index)
    return {"field": "rating", "op": "between", "value": ends[0], "to": ends[-1]}


def _read_lending(sentence: Sentence) -> None:
    """What we lent are loans, in a book that has other products."""
    for item in sentence.find("LEND"):
        sentence.doubt(item, when=sentence.before(item).tagged("name") and not item.follows("WE", *BREAKS))
        if sentence.says("product") or "product" not in sentence.context.vocabulary.loaded:
            sentence.use(item)
        else:
            item.become("condition", one_of("product", ["loan"]), "lent")


def _read_issuers(sentence: Sentence) -> None:
    """Those who issued our bonds, or loosely any counterparty."""
    is_open = "product" in sentence.context.vocabulary.loaded and not (
        sentence.says("product", "sector") or sentence.query.says("product")
    )
    for item in sentence.every(tag="issuer")[:1] if is_open else []:
        if not sentence.either(item):
            sentence.insert(len(sentence.items), Item("condition", one_of("product", ["bond"]), {"closed"}))


def _read_books(sentence: Sentence) -> None:
    """Set against another source, "the loan book" is the source of that name."""
    sources = [one for one in sentence.find("condition") if one.subject == "source"]
    for item in sentence.find("condition", value=one_of("product", ["loan"])):
        name = sentence.context.vocabulary.value_in("source", "loans")
        is_after_one = sentence.query.says("source") and sentence.after(item).kind == "BOOK"
        if name and (is_after_one or (sources and sentence.between(item, sources[0]) & {"AND", "VERSUS"})):
            item.value, item.tags = one_of("source", [name]), set()


def _read_provisioned(sentence: Sentence) -> None:
    """In "provisioned deals" the word picks the rows."""
    for item in sentence.find("measure", tag="provided"):
        is_counted = sentence.before(item).tagged("count") or things_of(sentence.before(item)) == "deal"
        if is_counted and not item.lead and sentence.after(item).kind not in ("bound", "QUANTITY"):
            item.become("condition", {"field": "provision", "op": ">", "value": "0"})


def _read_guaranteed(sentence: Sentence) -> None:
    """ "How much is guaranteed?": what guarantors cover, or the whole of the deals that have one."""
    for item in sentence.find("condition"):
        is_a_participle = (  # "La part garantie".
            sentence.is_french
            and item.value == one_of("product", ["guarantee"])
            and not (item.tagged("plural") or item.lead - {"BE"})
            and (item.lead or sentence.before(item).kind in ("measure", "SIZE", *SHARES))
        )
        sentence.doubt(item, when=is_a_participle)
        is_asked = item.subject == "guaranteed" and item.follows("BE") and not sentence.has("DIM", tag="plural")
        beside = (sentence.before(item), sentence.after(item))
        nouns = [one for one, gap in zip(beside, (item.lead, beside[1].lead), strict=True) if not gap]
        is_an_adjective = item.follows("BE", "THAT") or any(
            things_of(one) or one.kind in ("measure", "BOOK", "condition") for one in nouns
        )
        if item.tagged("amount_too") and not (
            is_an_adjective or item.tagged("negated") or sentence.is_follow_up
        ):  # "Collateral and guaranteed by stage".
            item.become("measure", [{"sum": "guaranteed"}], "field")
        elif is_asked and sentence.has("HOW_MUCH") and not sentence.has(*SHARES):
            item.become("measure", [{"sum": "guaranteed"}, narrowed(EXPOSURE, item.value)], "closed")
        elif (is_a_participle or (is_asked and sentence.has(*SHARES))) and not sentence.either(item):
            item.become("measure", [{"sum": "guaranteed"}], "field")


def _read_exclusions(sentence: Sentence, head: Head | None) -> None:
    for item in sentence.find("exclusion"):
        after, excluded = sentence.after(item), item.value
        if item.tagged("without") and item.follows("WE"):  # "We have no bonds?" asks for the bonds.
            raise UnreadableError("misplaced", item)
        is_trailing = after.kind == "condition" and after.lead and after.lead <= PREPOSITIONS | ARTICLES | {"BE"}
        if item.tagged("open") and is_trailing and not after.tagged("dated") and not sentence.either(after):
            excluded = [
                *excluded[:-1],
                joined("all", [excluded[-1], sentence.use(after)[0].value]),
            ]  # "Excluding banks in France".
        is_a_list = head and head.field != "deal" and not sentence.has(*_SELECTING)
        if (
            head
            and is_a_list
            and item.tagged("without")
            and not (head.field in PARTIES and any(map(sentence.context.is_of_parties, excluded)))
        ):
            excluded = [_holders(head.field, one) for one in excluded]  # "Clients with no derivatives".
        item.tags = {"negated"}
        item.become("condition", joined("all", list(map(negated, excluded))))


def _read_holders(sentence: Sentence, head: Head | None) -> None:
    """Conditions that hold for a counterparty through some or all of its deals."""
    both = [one for one in sentence.find("BOTH") if sentence.after(one).kind != "measure" or not head]
    sentence.doubt(*both, when=head and any(one.follows("AND") for one in sentence.find("measure")))
    sentence.use(*both)
    parties = [one for one in sentence.find("DIM", "condition") if things_of(one) in PARTIES]
    sentence.doubt(*both, when=not head and any(sentence.after(one).follows("WITH", "HAVE") for one in parties))
    for item in sentence.find("condition"):
        before = sentence.before(item)
        if sentence.context.is_of_parties(item.value) or item.tagged("negated"):
            continue
        if head and head.field != "deal" and not sentence.has(*_SELECTING):
            if item.tagged("AND") and (
                both or (head.field in PARTIES and item.tagged("deal") and not sentence.either(item))
            ):
                item.value = {
                    "all": [_holders(head.field, one_of(item.value["field"], [one])) for one in item.value["in"]]
                }
            is_only = before.kind == "ONLY" and (before.follows("WITH", "HAVE") or item.follows("HAVE", "HOLD"))
            if head.field in PARTIES and (is_only or (item.tagged("without") and not sentence.either(item))):
                item.value = negated(_holders(head.field, negated(item.value)))
        elif head and head.field in PARTIES and _is_one_held(item if things_of(item) == "deal" else before):
            item.value = _holders(head.field, item.value)  # "Groups above 50m that have a deal in stage 3".
        elif head and head.field in PARTIES and item.tagged("without") and sentence.has("threshold", "test"):
            if things_of(before) != "deal" and not sentence.either(item):  # "Clients above 10m with no collateral".
                item.value = negated(_holders(head.field, negated(item.value)))
        elif parties and not head and sentence.has("measure", "HOW_MUCH", "TOTAL") and not item.tagged("without"):
            _read_whole_holders(sentence, parties[0], item)


def _is_one_held(noun: Item) -> bool:
    return things_of(noun) == "deal" and noun.follows("HAVE", "WITH") and "indefinite" in noun.hints


def _read_whole_holders(sentence: Sentence, party: Item, item: Item) -> None:
    """ "Total exposure to clients that have a deal in stage 3" counts their other deals too."""
    having = sentence.after(party)
    if sentence.between(party, item) & BREAKS:
        return
    if party.index > item.index or not having.follows("WITH", "HAVE") or having.follows("WE") or item.is_used:
        return
    if (
        having.kind not in ("DIM", "condition")
        or sentence.has("measure", tag="count")
        or sentence.context.family_of(item.value) == "rating"
    ):
        return
    if "indefinite" in having.hints or not sentence.either(item):
        rest = [
            one
            for one in sentence.find("condition")
            if one.index >= item.index and not sentence.between(party, one) & BREAKS
        ]
        conditions = joined("all", [one.value for one in sentence.use(*rest)])
        item.become("condition", _holders(str(things_of(party)), conditions or item.value))


def _check_names(sentence: Sentence, item: Item) -> None:
    """Known words may spell somebody unknown: "Olmeda Energy", "Bank of Spain"."""
    after, context = sentence.after(item), sentence.context
    following = at(context.scan.spans, after.first)
    is_titled = (
        after.lead <= {"OF"} and context.scan.is_titled(following) and not following.may_be("DATE", "NAME", "DIM")
    )
    is_a_class = (
        item.tagged("deal", "counterparty")
        and not item.tagged("plural")
        and context.scan.is_titled(context.scan.spans[item.first])
    )
    if is_titled and (is_a_class or (item.tagged("name") and not after.lead)):
        raise UnreadableError("unknown_name", item, after)
    if not item.tagged("name"):
        return
    is_its_class = (
        after.kind == "condition" and not after.tagged("name", "negated") and context.is_of_parties(after.value)
    )
    sentence.doubt(after, when=is_its_class and after.lead <= {"OF", "DET"})
    for firms in sentence.find("condition", tag="firms") if item.subject == "group" else []:
        firms.tags -= {"counterparty"}  # "The companies of the Olmeda group" are its members, banks too.
        firms.become("DIM", "counterparty")
    sectors = [one for one in sentence.find("condition") if one.subject == "sector"]
    near = (one for one in sectors if sentence.between(item, one).isdisjoint(["AND", "VERSUS"]))
    sentence.doubt(*near, when=not sentence.has("SHARE"))
    sentence.doubt(item, when=after.follows("HOLD") and not after.follows("WE", *BREAKS))  # "What does Olmeda hold?"


def _check_place(sentence: Sentence, item: Item) -> None:
    """Luxembourg is a country and an entity. A preposition may tell which, or the place that it follows."""
    fields = {field for field, _ in sentence.context.scan.spans[item.first].senses.get("VALUE", [])}
    if item.end > item.first + 1 or item.subject not in fields or not fields >= {"country", "entity"}:
        return
    told = {name for name in fields if name in item.hints}
    told = told or ({"entity"} if sentence.after(item).kind == "BOOK" and not sentence.after(item).lead else set())
    told = told or {one.get("field") for one in sentence.query.where} & fields
    if len(told) == 1 and item.subject not in told:
        raise UnreadableError("misplaced", item)


def _check_sense(sentence: Sentence, item: Item, head: Head | None) -> None:
    """Places where a value may be meant otherwise than as a filter."""
    before, after = sentence.before(item), sentence.after(item)
    is_alone = (
        after.kind not in ("measure", "condition", "BOOK", "SIZE", "DIM", *SHARES)
        or bool(after.lead)
        or after.tagged("name")
    )
    is_one_deal = (
        item.tagged("deal")
        and not item.tagged("plural")
        and is_alone
        and not head
        and not sentence.has("HEADROOM", "CAN", "LIMIT")
        and not sentence.has("AGGREGATE", "DIM", "TOP")
    )
    doubts = [
        item.subject == "country" and before.tagged("booked"),
        item.tagged("holding") and (before.kind == "by" or before.tagged("key")),  # It may be asked for.
        item.tagged("from") and not (sentence.says(*_EARNED) or sentence.query.says(*_EARNED) or sentence.has(*SHARES)),
        "of_which" in item.hints
        and "in" in item.value
        and item.subject != "rating_move"
        and not sentence.is_follow_up,  # "Le total, dont les dérivés".
        item.tagged("deal") and item.follows("WITH") and before.kind in ("TOTAL", "measure") and not head,
        is_one_deal
        and ("indefinite" in item.hints or (before.kind == "time" and not item.lead))
        and not sentence.has(tag="aggregate"),
        item.lead <= {"AND", *ARTICLES} and item.follows("AND") and before.kind == "measure" and is_alone,
        item.subject == "currency"
        and sentence.has(*MOVES)
        and not item.follows("IN")
        and len(sentence.every("time", *MOVES)) == len(sentence.items) - 1,
        item.subject == "currency" and item.follows("IN") and sentence.has_link("THAT", "IT") and before.kind == "WHAT",
    ]
    sentence.doubt(item, when=any(doubts))
    is_reporting = item.value == one_of("currency", [sentence.context.contents.policy.reporting_currency])
    is_of_deals = (things_of(before) == "deal" and not item.follows(*BREAKS)) or item.tagged("explicit")
    is_of_deals = is_of_deals or (things_of(after) == "deal" and not after.lead)
    is_set_apart = sentence.has("DENOMINATED", "VERSUS", "ONLY") or replace(sentence.query, assume=[]).says("currency")
    is_set_apart |= sentence.has(*SHARES) and not (after.follows("AND") or after.kind == "INSTEAD_OF")
    if is_reporting and item.follows("IN") and not is_of_deals and not is_set_apart:  # "In euros" may give the unit.
        is_apart = item.follows(*BREAKS) or before.kind == "HOW_MUCH"
        is_an_afterthought = is_apart and after.kind == "nothing" and sentence.has("HOW_MUCH", *MOVES)
        is_a_unit = (
            is_an_afterthought
            or (sentence.has("HOW_MUCH", "WHAT") and sentence.query.says("count"))
            or sentence.query.says("growth")
            or (after.kind in SHARES and after.follows("AND"))
            or (before.kind == "time" and sentence.has("DIRECTION") and after.kind == "nothing")
            or before.kind in MOVES
            or sentence.before(before).kind == "DIRECTION"
            or (before.kind == "SIZE" and before.follows(*BREAKS, "IN"))
        )
        item.is_used = is_a_unit or bool(sentence.either(item))
        if item.is_used and sentence.query.says("growth"):  # After a rate of change, its amount.
            sentence.query.measures = [{"change": one["growth"]} for one in sentence.query.measures if "growth" in one]
