"""What a question measures."""

from functools import reduce
from itertools import pairwise

from probant.language.query import EXPOSURE, PARTIES, Json, joined, kind_of, narrowed
from probant.language.questions.composing.nouns import UNITS, things_of
from probant.language.questions.composing.sentence import JOINTS, SHARES, VERBS, Item, Sentence, UnreadableError
from probant.language.questions.phrases.measures import aggregated
from probant.language.rendering import unit_of

_LISTING = frozenset(["AND", "COMMA", "VERSUS", "ITS", "STOP", "TOP", "COMPARE"])


def read_aggregates(sentence: Sentence) -> None:
    for cue in sentence.find("AGGREGATE"):
        _read_aggregate(sentence, cue)


def read_measures(sentence: Sentence) -> list[Item]:
    """Those that are asked for. In "the PD of our exposure to Olmeda" the exposure only says which rows."""
    for cover in sentence.take("net"):  # "Exposure on derivatives, net of collateral".
        gross = next((one for one in sentence.find("measure", value=[EXPOSURE]) if one.index < cover.index), cover)
        if gross is cover and any(one.index < cover.index for one in sentence.find("measure")):
            raise UnreadableError("misplaced", cover)
        gross.tags = gross.tags & {"key"} if gross is not cover else {"key"} if sentence.has("TOP") else set()
        gross.become("measure", [reduce(lambda rest, one: {"minus": [rest, one]}, cover.value, EXPOSURE)])
    for item in sentence.find("measure", tag="aggregate"):
        _read_total_beside(sentence, item)
        _read_per_party(sentence, item)
        _read_shared_aggregate(sentence, item)
        for noun in sentence.find("by_noun", tag="per"):  # "The median collateral per secured deal".
            if noun.value[0] == "deal":
                noun.become("condition", noun.value[1], "deal")
        for by in sentence.find("by", tag="per"):  # "The median exposure per deal, by product".
            by.value = by.value[1:] if by.value[0] == "deal" and not sentence.has("TOP") else by.value
            by.is_used = not by.value
    for size in sentence.find("SIZE", "HOW_MUCH"):  # "How many, and for what amount?"
        others, before, after = sentence.find("measure"), sentence.before(size), sentence.after(size)
        is_listed = any(one.follows("AND", "STOP") for one in (size, before, after, *others))
        is_its_own = after.kind != "measure" or after.follows("AND", "COMMA")
        is_between = size.kind == "SIZE" and after.follows("AND", "COMMA") and after.kind in ("measure", "AGGREGATE")
        is_between = is_between and (size.follows("COMMA") or (before.kind == "TOTAL" and before.follows("COMMA")))
        if others and is_listed and is_its_own and (is_between or all(one.tagged("count") for one in others)):
            size.become("measure", [EXPOSURE], "field")
    _read_unnamed_exposure(sentence)
    for item in sentence.find("measure"):
        others = [one for one in sentence.find("measure") if one is not item]
        beside = (sentence.before(item), sentence.after(item))
        is_a_carrier = (
            others
            and any(one.index < others[0].index < item.index for one in sentence.every("SHARE"))
            and any(one.follows("OF") for one in (others[0], sentence.before(others[0])))
            and sentence.between(others[0], item) & VERBS
        )
        if item.value == [EXPOSURE] and is_a_carrier and any(one.kind == "condition" for one in beside):
            sentence.use(item)  # "What share of the RWA comes from stage 2 exposures?"
        elif item.value == [EXPOSURE] and others and not item.tagged("key", "closed") and not sentence.has(*SHARES[:3]):
            nearest = min(others, key=lambda one: abs(one.index - item.index))
            is_listed = (
                not sentence.between(item, nearest).isdisjoint(_LISTING)
                or nearest.tagged("key")
                or (len(others) > 1 and nearest is sentence.after(item) and not nearest.lead)
                or (nearest.index > item.index and nearest.follows("WITH"))
            )
            is_asked_too = sentence.before(item).kind in ("WHAT", "HOW_MUCH") and sentence.before(item).follows("AND")
            item.is_used = not is_asked_too and (item.tagged("participle") or not is_listed)
            is_an_object = item.index > nearest.index and sentence.after(item).kind == "nothing"
            is_an_object = is_an_object and not (nearest.tagged("count") or sentence.has("INSTEAD_OF"))
            is_an_object = (
                is_an_object
                and not item.follows("OF", "IN", "FOR", "OUR")
                and sentence.before(item).kind != "condition"
            )
            sentence.doubt(
                item, when=item.is_used and is_an_object and (item.follows("ON") or not item.tagged("participle"))
            )
            is_relative = item.follows("ITS") and sentence.before(item).kind == "VERSUS" and sentence.has("TOP")
            if is_relative and nearest.index == item.index - 2:  # "The most provisioned, against its exposure".
                sentence.use(item, sentence.before(item))
                nearest.value, nearest.tags = [{"ratio": [nearest.value[0], EXPOSURE]}], nearest.tags - {"field"}
            elif _may_divide(sentence, nearest, item) and (nearest.tagged("key") or not sentence.either(item)):
                nearest.value, nearest.tags = [{"ratio": [nearest.value[0], EXPOSURE]}], nearest.tags - {"field"}
                item.is_used = nearest.tagged("key") or item.is_used
        if (
            sentence.before(item).tagged("sum", "money")
            and not item.lead - {"OF", "DET"}
            and item.tagged("field")
            and unit_of(item.value[0], sentence.context.contents) == "number"
        ):
            raise UnreadableError("misplaced", sentence.before(item), item)  # Only money adds up.
    _read_sum(sentence)
    return sentence.take("measure")


def _read_unnamed_exposure(sentence: Sentence) -> None:
    """In "defaulted loans and their provisions" the first half asks for a figure too."""
    first = next(iter(sentence.find("measure")), None)
    if first and first.value != [EXPOSURE] and not first.tagged("count", "key") and not sentence.has("TOP", *SHARES):
        kinds = {one.kind for one in sentence.items[: first.index]}
        is_second = first.follows("AND") and kinds & {"condition", "SIZE"}
        if is_second and not sentence.has("measure", value=[EXPOSURE]) and not sentence.is_follow_up:
            is_a_product = "sum" in first.value[0] and any(
                one.subject == "product" for one in sentence.items[: first.index]
            )
            sentence.doubt(first, when=is_a_product and first.lead == {"AND"})  # "Guarantees and undrawn amounts".
            sentence.insert(first.index, Item("measure", [EXPOSURE], {"closed"}))


def _read_sum(sentence: Sentence) -> None:
    """ "The sum of drawn and undrawn" is one figure. With a mere "total" it may be, and comes after the two."""
    amounts = sentence.find("measure", tag="field")
    sums = [one.value[0] for one in amounts if "sum" in one.value[0]]
    if len(sums) != 2 or len(amounts) != 2 or not amounts[1].follows("AND") or sums[0] == sums[1]:
        return
    if sentence.has("COMBINED") and not sentence.has(tag="AND"):
        amounts[0].value = [{"plus": sums}, *amounts[0].value]
    elif sentence.has("TOTAL") and {one["sum"] for one in sums} == {"exposure", "undrawn"}:
        amounts[1].value = [*amounts[1].value, {"plus": sums}]


def _may_divide(sentence: Sentence, amount: Item, exposure: Item) -> bool:
    """In "provisions to exposure" the exposure picks no rows, so it is likely there to divide by."""
    is_bare = (
        exposure.lead == {"TO"}
        or sentence.after(exposure).kind != "condition"
        or sentence.after(exposure).follows("IN", "FOR", *JOINTS)
    )
    is_money = unit_of(amount.value[0], sentence.context.contents) == "money"
    is_a_part = sentence.has_link("representing") and sentence.between(amount, exposure) & {"VERSUS", "HOW_MUCH"}
    is_next = amount is sentence.before(exposure) and exposure.follows("ON", "TO")
    return is_bare and is_money and amount.index < exposure.index and bool(is_next or is_a_part)


def _read_aggregate(sentence: Sentence, cue: Item) -> None:
    """ "Average" apart from its field: "the average stage 2 PD", "le ticket moyen"."""
    if any(
        one.kind == "DIM" and one.value not in UNITS
        for one, gap in ((sentence.after(cue), False), (sentence.before(cue), cue.lead))
        if not gap
    ):
        return
    every = sentence.find("measure")
    fields = [one for one in every if one.tagged("field", "aggregate")]
    size = sentence.before(cue) if sentence.is_french else sentence.after(cue)
    is_of_the_size = size.kind == "SIZE" and not (cue if sentence.is_french else size).lead
    if is_of_the_size and fields and all(sentence.between(size, one) & {"AND", "COMMA"} for one in fields):
        cue.become("measure", [aggregated(sentence.context, cue.value, "exposure") or EXPOSURE], "aggregate")
        return
    if fields:
        item = min(fields, key=lambda one: (one.value == [EXPOSURE], abs(one.index - cue.index), -one.index))
        measure = aggregated(sentence.context, cue.value, item.value[0][kind_of(item.value[0])])
    elif every and not all(one.tagged("count") for one in every):  # A ratio of sums is a weighted mean already.
        is_a_ratio = all(unit_of(one.value[0], sentence.context.contents) == "fraction" for one in every)
        cue.is_used = is_a_ratio and cue.value in ("mean", "weighted")
        return
    elif every and not sentence.has("SIZE"):  # "The average number of deals per client".
        per = [one for one in sentence.find("by") if one.value[0] in PARTIES and cue.value == "mean"]
        if per:
            every[0].value = [{"ratio": [every[0].value[0], {"count": sentence.use(*per, cue)[0].value[0]}]}]
        return
    else:
        earlier = [
            name
            for one in sentence.query.measures
            if isinstance(name := one[kind_of(one)], str) and kind_of(one) not in ("count", "metric")
        ]
        found = [
            one
            for name in dict.fromkeys(earlier or ["exposure"])
            if (one := aggregated(sentence.context, cue.value, name))
        ]
        if found:
            sentence.doubt(cue, when=sentence.query.measures and not earlier and not sentence.has("SIZE", "DIM"))
            sentence.take("by", value=["deal"])
            cue.become("measure", found, "aggregate")
        return
    if measure:
        sentence.use(cue, *sentence.find("by", value=["deal"]))
        is_listed = bool(sentence.between(cue, item) & {"AND", "COMMA"}) or {cue.value, kind_of(item.value[0])} == {
            "min",
            "max",
        }
        is_another = item.tagged("aggregate") and is_listed
        item.tags.discard("field")  # "The minimum and maximum rate" are two.
        item.become("measure", [measure, *(item.value if is_another else [])], "aggregate", *cue.tags & {"key"})


def _read_total_beside(sentence: Sentence, item: Item) -> None:
    """ "The total and average amount" are two figures."""
    field = item.value[0][kind_of(item.value[0])]
    for total in sentence.find("TOTAL", tag="sum"):
        pairs = ((total, sentence.after(total)), (sentence.before(total), total))
        is_beside = any(
            second.follows("AND", "COMMA") and any(one.kind == "AGGREGATE" or one is item for one in (first, second))
            for first, second in pairs[
                : 2 if total.index < item.index or sentence.before(total).kind == "AGGREGATE" else 1
            ]
        )
        if is_beside and isinstance(field, str) and sentence.context.type_of(field) == "money":
            item.value = [{"sum": field}, *item.value]
            sentence.use(total)


def _read_shared_aggregate(sentence: Sentence, item: Item) -> None:
    """In "maximum PD and LGD" the word may hold for both."""
    other = sentence.before(item) if sentence.is_french else sentence.after(item)
    joint = item if sentence.is_french else other
    if other.kind != "measure" or not other.tagged("field") or not joint.lead or joint.lead - {"AND", "COMMA"}:
        return
    shared = aggregated(sentence.context, kind_of(item.value[0]), other.value[0][kind_of(other.value[0])])
    is_alike = len({unit_of(one.value[0], sentence.context.contents) for one in (item, other)}) == 1
    if is_alike and shared and shared != other.value[0] and "ratio" not in item.value[0] and not sentence.either(other):
        other.value = [shared]


def _read_per_party(sentence: Sentence, item: Item) -> None:
    """A mean of amounts is per deal. Beside a word for counterparties, it may be per counterparty."""
    kind = kind_of(item.value[0])
    name = item.value[0][kind]
    is_of_deals = any(things_of(one) == "deal" for one in sentence.items) or sentence.has(
        "scope", "WHICH", "WHO", "TOP"
    )
    if kind not in ("mean", "median") or sentence.context.type_of(name) != "money" or is_of_deals:
        return
    sentence.doubt(item, when=item.tagged("of_parties"))
    for noun in sentence.find("by_noun", "by", "DIM", "condition"):
        party = noun.value[0] if noun.kind in ("by", "by_noun") else things_of(noun)
        is_each = noun.kind == "by_noun" or noun.tagged("per") or (noun.kind == "DIM" and not noun.tagged("plural"))
        is_one_of_two = noun.kind == "by" and len(sentence.every("by")) > 1  # "By client by country".
        if party not in PARTIES or not (is_each or is_one_of_two or noun.follows("OF")):
            continue
        if kind == "median":
            sentence.doubt(item)
        elif is_each or sentence.either(noun):
            item.value = [{"ratio": [{"sum": name}, {"count": party}]}]
            noun.is_used = noun.kind != "condition" and not (noun.kind == "by" and noun.value[1:])
            noun.value = noun.value[1:] if noun.kind == "by" else noun.value
            if noun.kind == "by_noun":
                noun.become("condition", noun.value[1])
        return


def read_own_conditions(sentence: Sentence, measures: list[Item]) -> None:
    """In "total exposure and stage 3 exposure" a condition is one measure's. Before or after them all, it is shared."""
    measures = [one for one in measures if not (one.tagged("key") and sentence.has("ORDER"))]
    cuts = [_cut_between(sentence, *pair) for pair in pairwise(measures)]
    if not cuts or not all(cuts) or sentence.has("TOP", *SHARES):
        return
    conditions = [one for one in sentence.find("condition") if not one.tagged("closed")]
    owned = [
        [one for one in conditions if start <= one.index < end]
        for start, end in pairwise([0, *cuts, len(sentence.items)])
    ]
    pairs = list(zip(measures, owned, strict=True))
    is_repeated = bool(conditions) and any(one.value == measures[0].value for one in measures[1:])
    is_prefixed = any(one.index < measure.index for measure, own in pairs[1:] for one in own)
    is_each_scoped = sum(map(bool, owned)) > 1 and any(
        measure.index < one.index for measure, own in pairs[:-1] for one in own
    )
    if not (is_repeated or is_prefixed or is_each_scoped):
        return
    is_even = len({len(own) for own in owned if own}) == 1 and (is_repeated or all(owned))
    if is_even or not sentence.either(conditions[-1]):
        for measure, own in pairs:
            measure.value = [narrowed(one, *(item.value for item in sentence.use(*own))) for one in measure.value]
        sentence.take("VERSUS")


def _cut_between(sentence: Sentence, first: Item, second: Item) -> int:
    places = range(second.index, first.index, -1)
    return next((at for at in places if sentence.at(at).follows(*JOINTS) or sentence.at(at - 1).kind == "VERSUS"), 0)


def side_by_side(sentence: Sentence, measures: list[Json]) -> list[Json]:
    """ "Secured versus unsecured" asks for each measure on each."""
    for item in sentence.take("rivals"):
        if sentence.has("COMBINED"):
            item.become("condition", joined("any", item.value))
        else:
            measures = [_on(one, rival) for one in measures for rival in item.value]
    return measures


def _on(measure: Json, condition: Json) -> Json:
    whole = measure.get("share")
    return {"ratio": [narrowed(whole, condition), whole]} if whole else narrowed(measure, condition)
