"""What a bound applies to: each deal, or each line's figure."""

from decimal import Decimal

from probant.language.query import EXPOSURE, PARTIES, Json, kind_of, narrowed
from probant.language.questions.composing.nouns import UNITS, Head, is_exposures, things_of
from probant.language.questions.composing.sentence import BREAKS, JOINTS, MOVES, SHARES, Item, Sentence, UnreadableError
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import IN_MONTHS, Bound, measure_of_field, row_test
from probant.language.questions.phrases.times import dated_by_term
from probant.language.rendering import unit_of

_SMALL = 1000
_AGES = range(16, 100)
_RATES = {"provision": "coverage_ratio"}


def read_bounds(sentence: Sentence, head: Head | None) -> Head | None:
    """Make each a `condition` on deals or a `test` of lines. "Exposures above 5m" has deals for its head."""
    for item in sentence.find("QUANTITY"):
        _read_bare(sentence, item)
    for item in sentence.find("bound"):
        is_on_a_share = item.value.value.unit == "percent" and sentence.has(*SHARES)
        if not (sentence.find(*MOVES) or is_on_a_share):
            _attach(sentence, item)
    for item in sentence.find("threshold", tag="of_book"):
        _read_part(sentence, item)
    for item in sentence.find("threshold"):
        sides = [one[kind_of(one)] for one in item.value[0].get("minus", []) if "where" not in one]
        if len(sides) > 1 and sides[0] == sides[1]:  # "Above the average" would be each line's own average.
            raise UnreadableError("misplaced", item)
        if _is_of_lines(sentence, item, head):
            is_of_those = sentence.has("THOSE") and sentence.query.says("product") and sentence.query.line not in UNITS
            sentence.doubt(item, when=is_of_those and not head)  # The guarantees, or the lines that they are split by?
            noun = sentence.before(item)  # "Exposures with a risk weight above 100%, by country".
            is_of_deals = (things_of(noun) == "deal" or is_exposures(noun)) and item.follows("WITH", "THAT")
            sentence.doubt(item, when=is_of_deals and not (head and head.field == "deal") and not item.tagged("field"))
            item.kind = "test"
            continue
        if not head and "sum" in item.value[0] and not sentence.is_follow_up:
            is_of_the_total = sentence.has_link("OUR") or item.tagged("attached") or sentence.has("TOTAL")
            sentence.doubt(
                item,
                when=is_of_the_total
                and not is_exposures(item)
                and not sentence.has("DIM", tag="plural")
                and not sentence.has(tag="deal"),
            )
            head = (
                None if sentence.find("TOTAL", "HOW_MUCH", "by", "SHARE", "COMBINED", "measure") else Head("deal", item)
            )
        item.tags = {"sized"} if "sum" in item.value[0] else set()
        item.become("condition", row_test(*item.value))
    return head


def _read_part(sentence: Sentence, item: Item) -> None:
    """ "Where over 15% of the exposure is in stage 2" tests each line's own share, and not its weight in the book."""
    part, (share, test) = sentence.after(item), item.value
    is_its_own, amount = part.follows("BE") or item.tagged("ITS"), sentence.before(item)
    is_of_an_amount = item.tagged("of_field") and amount.kind == "measure" and item.lead <= {"BE", "AT"}
    is_of_an_amount = is_of_an_amount and amount.value != [share["share"]]
    if part.kind == "condition" and is_its_own and not part.follows(*JOINTS):
        whole = share["share"]
        item.value, item.tags = ({"ratio": [narrowed(whole, sentence.use(part)[0].value), whole]}, test), set()
    elif item.tagged("ITS") or is_of_an_amount:  # "Provisioned at over 40% of their exposure".
        if amount.kind != "measure" or "sum" not in amount.value[0]:
            raise UnreadableError("misplaced", item)
        item.value, item.tags = ({"ratio": [sentence.use(amount)[0].value[0], share["share"]]}, test), set()


def _is_of_lines(sentence: Sentence, item: Item, head: Head | None) -> bool:
    """It is on the things that were named last before it."""
    if not item.tagged("field"):
        return True
    name = item.value[0][kind_of(item.value[0])]
    if not head and not sentence.has("DIM") and any(one.get("field") == name for one in sentence.query.where):
        return False  # It moves the earlier bound on each deal.
    is_a_trait = not sentence.context.is_built_in(item.value[0]) and not sentence.has("TOTAL", "COMBINED")
    if is_a_trait and "sum" in item.value[0]:
        return False  # A client's income is not the sum of that on each of its deals.
    named = [
        (one, head.field if head and one is head.item else one.value[-1] if one.kind == "by" else things_of(one))
        for one in sentence.items[: item.index]
        if not _is_summed(sentence, one)
    ]
    fallback = head.field if head else next(reversed(sentence.query.by), None)
    noun, things = next(((one, field) for one, field in reversed(named) if field), (None, fallback))
    if "sum" not in item.value[0]:  # A client's PD is that of its deals, and a country's is their mean.
        is_shown = item.value[0] in sentence.query.measures and things not in (None, "deal")
        return is_shown or (
            things not in (None, "deal", *PARTIES) and (head is not None or sentence.has("ONLY", "THOSE"))
        )
    if noun and noun.kind == "by" and things not in PARTIES and is_exposures(item) and item.follows("FOR", "ON", "OF"):
        return False  # "By entity, for exposures above 5m".
    if things == "deal" or sentence.has("SINGLE"):  # "Clients with loans above 10m": each, or in all?
        is_several = head and head.field != "deal" and noun and noun.kind == "condition" and noun.tagged("plural")
        return bool(is_several and not sentence.either(item))
    if things is None and sentence.find("by"):  # "Exposure above 100m by country".
        is_of_parties = any(one.value[0] in PARTIES for one in sentence.find("by"))
        return (is_of_parties or not is_exposures(item)) and not sentence.either(item)
    return things is not None


def _is_summed(sentence: Sentence, noun: Item) -> bool:
    """ "A total loan amount", "a combined bond exposure above 5m"."""
    after = sentence.after(noun)
    return (
        sentence.before(noun).kind in ("TOTAL", "COMBINED") and after.kind in ("SIZE", "threshold") and not after.lead
    )


def _earlier_tests(sentence: Sentence) -> list[tuple[Json, str]]:
    """Each measure that the last plan bounds, with its op."""
    query, context = sentence.query, sentence.context
    rows = [
        one for one in query.where if "op" in one and context.type_of(one["field"]) in ("money", "fraction", "number")
    ]
    return [
        *((query.measures[test["measure"]], test["op"]) for test in query.having),
        *((measure_of_field(context, one["field"]), one["op"]) for one in rows),
    ]


def _read_bare(sentence: Sentence, item: Item) -> None:
    """ "A PD of 100%" is an equality. After "above 30 days", "and 90?" moves that bound."""
    before, earlier, noun = sentence.before(item), _earlier_tests(sentence), sentence.after(item)
    is_held = things_of(sentence.items[0]) in PARTIES or any(things_of(one) in PARTIES for one in sentence.items[:2])
    if "whole_of" in item.hints and noun.kind == "DIM" and is_held and item.follows("IN"):  # "In all three entities".
        item.become("threshold", ({"count": sentence.use(noun)[0].value}, {"op": ">=", "value": f"{item.value.value}"}))
        return
    if (
        sentence.has("TOP", "DIRECTION")
        or before.kind == "INSTEAD_OF"
        or (item.tagged("step") and before.kind == "measure")
        or sentence.context.scan.spans[item.first].may_be("DATE")
    ):
        return
    if (
        before.kind == "measure"
        and before.tagged("field")
        and not before.is_used
        and not item.follows(*JOINTS)
        and "mean" in before.value[0]
    ):
        item.become("bound", Bound("=", item.value))
        sentence.doubt(item, when=before.value[0]["mean"] in ("days_past_due", "residual_years"))
    elif len(earlier) == 1 and earlier[0][1] != "between" and not (sentence.query.n and item.value.unit == "number"):
        item.become("bound", Bound(earlier[0][1], item.value))


def _scaled_as_before(sentence: Sentence, item: Item, test: Json) -> Json:
    """After "above 25m", "and above 50?" is likely in millions too."""
    tests = [*sentence.query.having, *(one for one in sentence.query.where if one.get("field") == "exposure")]
    digits = max((Decimal(one["value"]).adjusted() for one in tests if "value" in one), default=0)
    if digits < len("000"):
        raise UnreadableError("no_scale", item)
    return test | {key: f"{Decimal(test[key]).scaleb(digits // 3 * 3):f}" for key in ("value", "to") if key in test}


def _read_age(sentence: Sentence, item: Item) -> bool:
    """ "Borrowers under 30", "over 60 years old", in a book that has ages."""
    before, after, quantity = sentence.before(item), sentence.after(item), item.value.value
    is_of_people = things_of(before) == "counterparty" or (before.kind == "condition" and not things_of(before))
    is_bare = is_of_people and item.lead <= {"BE", "THAT"} and quantity.unit == "number" and quantity.value in _AGES
    is_said = after.kind == "AGE" and not after.lead and quantity.unit == "years"
    test = "age" in sentence.context.vocabulary.loaded and sentence.context.test_of(item.value, {"mean": "age"})
    if not (test and (is_bare or is_said)):
        return False
    sentence.use(*[after] * is_said)
    item.become("condition", {"field": "age", **test})
    return True


def _attach(sentence: Sentence, item: Item) -> None:
    """A bound that stands apart is on the last measure before it whose unit it has, or else on the earlier plan's."""
    said = [one for one in reversed(sentence.find("measure")) if one.index < item.index and not one.tagged("count")]
    before = sentence.before(item)
    if _read_age(sentence, item):
        sentence.doubt(item, when=said and before.kind == "condition" and sentence.after(item).kind != "AGE")
        return
    if things_of(before) == "deal" and item.lead <= {"OF"} and item.value.value.unit in ("money", "number"):
        said = [one for one in said if one.value == [EXPOSURE]]  # "The provisions on loans above 10m".
    bounded = [measure for measure, _ in _earlier_tests(sentence)]
    is_late = sentence.query.says("past_due") or sentence.says("past_due")
    late = [{"mean": "days_past_due"}] if is_late and item.value.value.unit in ("days", "months") else []
    unit = item.value.value.unit
    if unit in IN_MONTHS and not (late or (said[:1] and said[0].value != [EXPOSURE]) or bounded):
        term = dated_by_term(sentence.context, Phrase("bound", item.value))  # "Encours à plus de cinq ans".
        if term:
            sentence.doubt(item, when=not sentence.is_french)
            item.become("condition", term.value, "dated")
            return
    if unit == "percent" and said and (rate := _RATES.get(str(said[0].value[0].get("sum")))) and said[0].tagged("rate"):
        said[0].value, said[0].tags = [{"metric": rate}], set()  # "Provisioned at under 30%".
    guessed = [{"mean": "interest_rate"}] if unit == "percent" and sentence.before(item).tagged("deal") else []
    options = [
        *((one.value[0], one) for one in said),
        *((one, None) for one in [*bounded, *sentence.query.measures[:1], EXPOSURE, *late, *guessed]),
    ]
    for measure, noun in options:
        test, is_likely = sentence.context.likely_test_of(item.value, measure)
        if not test:
            continue
        quantity = item.value.value
        is_small = (
            quantity.unit == "number"
            and 0 < abs(quantity.value) < _SMALL
            and unit_of(measure, sentence.context.contents) == "money"
        )
        if is_small and sentence.is_follow_up:
            test = _scaled_as_before(sentence, item, test)
        is_of_any = item.follows(*BREAKS) or before.kind == "THOSE"  # "Drawn and undrawn, only those above 40m".
        rivals = [one for one in said if one is not noun and sentence.context.test_of(item.value, one.value[0])]
        sentence.doubt(item, when=noun and rivals and is_of_any)
        sentence.doubt(item, when=is_likely or is_small or (not noun and measure in guessed))
        name = measure[kind_of(measure)]
        is_a_field = (
            noun.tagged("field")
            if noun
            else isinstance(name, str)
            and name in sentence.context.vocabulary.fields
            and measure == measure_of_field(sentence.context, name)
        )
        item.become("threshold", (measure, test), *["field"] * is_a_field)
        # In "exposure to clients above 100m" the exposure is asked for, and the clients are tested.
        if noun and (
            is_exposures(noun) or noun.index > 1 or not any(map(things_of, sentence.items[noun.index : item.index]))
        ):
            item.tags.add("plural" if sentence.use(noun)[0].tagged("plural") else "attached")
        return
