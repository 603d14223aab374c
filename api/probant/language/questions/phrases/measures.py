"""Quantities, bounds, measures, and the tests that join them."""

from decimal import Decimal

from probant.language.query import EXPOSURE, PARTIES, Json, joined, narrowed, one_of
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import LIKELY, Bound, Context, measure_of_field, phrase
from probant.language.questions.quantities import Quantity
from probant.language.rendering import unit_of

DRAWN: Json = {"ratio": [EXPOSURE, {"plus": [EXPOSURE, {"sum": "undrawn"}]}]}
_ONE = Quantity(Decimal(1))
_OPS = (">", ">=", "<", "<=", "=")
_COVERS = ("provision", "collateral", "guaranteed")


def _measure(measure: Json, *tags: str, parts: tuple[Phrase, ...] = ()) -> Phrase:
    """A measure's value is a list, as one word may ask for two: people mean either by "coverage"."""
    return phrase("measure", [measure], *tags, parts=parts)


def _one(part: Phrase) -> Json | str:
    if part.kind == "VALUE":  # "Net of guarantees".
        return {"sum": "guaranteed"}
    return "tier1" if part.kind == "TIER1" else {"sum": part.value} if part.kind == "FIELD" else part.value[0]


def duration(context: Context, *parts: Phrase) -> Phrase | None:
    count = parts[0].value if len(parts) > 1 else _ONE
    return Phrase("QUANTITY", count._replace(unit=parts[-1].value)) if count.unit == "number" else None


def bound(context: Context, *parts: Phrase) -> Phrase | None:
    op, amount = sorted(parts, key=lambda part: part.kind == "QUANTITY")
    return phrase("bound", Bound(op.value, amount.value)) if op.value in _OPS else None


def twice_bound(context: Context, limit: Phrase, op: Phrase) -> Phrase | None:
    """ "Reaching 10m or more"."""
    return limit if limit.value.op == op.value else None


def inclusive(context: Context, limit: Phrase) -> Phrase | None:
    return limit if limit.value.op in ("between", ">=", "<=") else None


def bound_in_unit(context: Context, count: Phrase, op: Phrase, unit: Phrase) -> Phrase | None:
    amount = duration(context, count, unit)
    return amount and bound(context, op, amount)


def one(context: Context, op: Phrase) -> Phrase | None:
    return bound(context, op, Phrase("QUANTITY", _ONE))


def between(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    """In "50 to 90 million" the unit and the scale hold for both."""
    low, high = first.value, second.value
    if low.unit == "number" and high.unit != "number":
        factor = high.scale if low.value * high.scale <= high.value else 1
        low = high._replace(value=low.value / 100 if high.unit in ("percent", "points") else low.value * factor)
    is_a_year = context.scan.spans[second.first].may_be("DATE")
    return None if is_a_year else phrase("bound", Bound("between", low, high))


def from_one(context: Context, second: Phrase) -> Phrase | None:
    return between(context, Phrase("QUANTITY", _ONE), second)


def both_bounds(context: Context, low: Phrase, high: Phrase) -> Phrase | None:
    op, start, _ = low.value
    if op == ">" and start.unit == "days":  # They are whole.
        op, start = ">=", start._replace(value=start.value + 1)
    return phrase("bound", Bound("between", start, high.value.value)) if (op, high.value.op) == (">=", "<=") else None


def by_amount(context: Context, part: Phrase) -> Phrase:
    """ "Scale the PDs by 1.5"."""
    is_a_factor = part.kind == "QUANTITY" and "multiplying" in context.traits(part._replace(first=0))
    return (is_a_factor and by_factor(context, part)) or part._replace(tags=part.tags | {"step"})


def by_key(context: Context, part: Phrase) -> Phrase | None:
    """What a ranking is on may open with a cue or a condition: "by growth", "by USD exposure"."""
    rest = context.scan.spans[part.end : part.end + 3]
    is_followed = any(span.may_be("FIELD", "MEASURE", "SIZE", "RATE") for span in rest[:2])
    is_complete = part.kind != "condition" or is_followed or not part.tags.isdisjoint(["deal", "AND", "VERSUS"])
    return part._replace(tags=part.tags | {"key"}) if is_complete else None


def by_factor(context: Context, part: Phrase) -> Phrase | None:
    return phrase("FACTOR", f"{part.value.value:f}") if part.value.unit == "number" else None


def threshold(context: Context, *parts: Phrase) -> Phrase | None:
    limit, measure = sorted(parts, key=lambda part: part.kind != "bound")
    if (
        limit.value.value.unit == "number"
        and any(span.may_be("FIELD") for span in context.scan.spans[limit.end :][:1])
        and limit.first > measure.first
    ):
        return None  # In "exposure over 30 days past due" the number belongs to what follows.
    if "count" in measure.tags and any(span.may_be("DIM", "VALUE") for span in context.scan.spans[limit.end :][:1]):
        return None  # "The number of clients with more than five loans".
    test, is_likely = context.likely_test_of(limit.value, measure.value[0])
    return phrase("threshold", (measure.value[0], test), *measure.tags, *[LIKELY] * is_likely) if test else None


def against_measure(context: Context, first: Phrase, op: Phrase, second: Phrase) -> Phrase | None:
    """ "Provisions below the expected loss"."""
    is_a_quotient = context.scan.spans[op.first].may_be("OVER") and second.value == [EXPOSURE]  # "RWA over exposure".
    gap = _combined(context, "minus", first, second) if op.value in _OPS[:-1] and not is_a_quotient else None
    return gap and phrase("threshold", (gap.value[0], {"op": op.value, "value": "0"}))


def counted(context: Context, limit: Phrase, noun: Phrase) -> Phrase | None:
    """ "More than 20 deals", "at least two loans"."""
    if noun.kind == "VALUE" and noun.value[0] != "product":
        return None
    if noun.value == "date" or "notch" in context.traits(noun):  # "Over twelve months" is a time.
        return None
    count = (
        {"count": noun.value} if noun.kind == "DIM" else {"count": "deal", "where": one_of("product", [noun.value[1]])}
    )
    test = context.test_of(limit.value, count) if limit.value.value.unit == "number" else None
    return phrase("threshold", (count, test)) if test else None


def _of_whole(context: Context, limit: Phrase, measure: Json, *tags: str) -> Phrase | None:
    test = context.test_of(limit.value, measure) if limit.value.value.unit == "percent" else None
    return phrase("threshold", (measure, test), *tags) if test else None


def of_lines(context: Context, limit: Phrase, lines: Phrase) -> Phrase | None:
    """ "Who has drawn over 90% of their lines?" """
    return _of_whole(context, limit, DRAWN, "drawn") if context.traits(lines) & {"committed", "in_use"} else None


def of_tier1(context: Context, *parts: Phrase) -> Phrase | None:
    limit = bound(context, *parts) if len(parts) > 1 else parts[0]
    return limit and _of_whole(context, limit, {"ratio": [EXPOSURE, "tier1"]})


def of_book(context: Context, limit: Phrase, *fields: Phrase) -> Phrase | None:
    whole = measure_of_field(context, fields[0].value) if fields else EXPOSURE
    is_theirs = any(span.may_be("ITS") for span in context.scan.spans[limit.end : limit.end + 3])
    is_total = any(span.may_be("TOTAL", "OUR") for span in context.scan.spans[limit.end : limit.end + 4])
    tags = ["of_book", *["ITS"] * is_theirs, *["of_field"] * (bool(fields) and not is_total)]
    return _of_whole(context, limit, {"share": whole}, *tags) if "sum" in whole else None


def over_tier1(context: Context, tier1: Phrase) -> Phrase:
    return tier1._replace(tags=frozenset(["divisor"]))


def against_limit(context: Context, op: Phrase) -> Phrase | None:
    return phrase("BREACH" if op.value.startswith(">") else "WITHIN", None, "limit") if op.value in _OPS else None


def against_its_limit(context: Context, op: Phrase, dim: Phrase) -> Phrase | None:
    verdict = against_limit(context, op)
    return verdict and verdict._replace(value=dim.value)


def near_limit(context: Context, limit: Phrase) -> Phrase | None:
    is_a_floor = limit.value.value.unit == "percent" and limit.value.op in (">", ">=")
    return phrase("near_limit", limit.value) if is_a_floor else None


def ranked_values(context: Context, *parts: Phrase) -> Phrase:
    return phrase("TOP", parts[-1].value, f"n {int(parts[0].value.value) if len(parts) > 1 else 1}")


def nth(context: Context, place: Phrase, top: Phrase) -> Phrase:
    return phrase("TOP", top.value, "nth", f"place {place.value}")


def field(context: Context, part: Phrase) -> Phrase:
    return _measure(measure_of_field(context, part.value), "field")


def known_measure(context: Context, part: Phrase) -> Phrase:
    return phrase("measure", part.value["are"], *[LIKELY] * part.value.get("is_likely", False))


def aggregated(context: Context, how: str, name: str) -> Json | None:
    name = "residual_years" if name == "maturity_date" else name
    kind = context.type_of(name)
    if kind not in ("money", "fraction", "number") or (how == "weighted" and kind == "money"):
        return None
    is_unweighted = how == "unweighted" and kind != "money"
    return {"mean" if how.endswith("weighted") else how: name} | ({"weighted": False} if is_unweighted else {})


def aggregate(context: Context, *parts: Phrase) -> Phrase | None:
    how, subject = sorted(parts, key=lambda part: part.kind != "AGGREGATE")
    measure = aggregated(context, how.value, subject.value)
    return _measure(measure, "aggregate") if measure else None


def product(context: Context, *factors: Phrase) -> Phrase | None:
    names = sorted((one.value for one in factors), key=lambda name: context.type_of(name) != "money")
    kinds = [context.type_of(name) for name in names]
    return _measure({"sum": names}) if kinds[0] == "money" and set(kinds[1:]) == {"fraction"} else None


def count(context: Context, dim: Phrase) -> Phrase | None:
    """In "the number of verified loans" it is the loans that are counted."""
    return None if context.scan.spans[dim.first].may_be("CONDITION") else _measure({"count": dim.value}, "count")


def rate_of(context: Context, *parts: Phrase) -> Phrase | None:
    """ "The stage 2 ratio", "le taux d'impayés"."""
    *fields, condition = parts
    if any(one.value != "exposure" for one in fields):
        return None
    known = context.vocabulary.fields.get(context.family_of(condition.value))
    is_a_status = known and not known.is_built_in and "status" in known.name  # "The charge-off rate".
    is_a_state = (
        is_a_status or context.family_of(condition.value) in ("stage", "days_past_due")
    ) and "op" not in condition.value
    is_a_state = is_a_state and len(condition.value.get("in", [""])) == 1 and not condition.tags
    return _measure({"ratio": [narrowed(EXPOSURE, condition.value), EXPOSURE]}) if is_a_state else None


def named_rate(context: Context, part: Phrase) -> Phrase | None:
    named = field(context, part) if part.kind == "FIELD" else known_measure(context, part)
    return named if unit_of(named.value[0], context.contents) == "fraction" else None


def enclosed(context: Context, measure: Phrase) -> Phrase | None:
    return None if "field" in measure.tags else _measure(measure.value[0], "closed", parts=(measure,))


def restricted(context: Context, measure: Phrase, tests: Phrase) -> Phrase:
    return _measure(narrowed(measure.value[0], tests.value), "closed")


def _combined(context: Context, kind: str, first: Phrase, second: Phrase) -> Phrase | None:
    operands = [_one(first), _one(second)]
    units = {unit_of(one, context.contents) for one in operands}
    is_a_field = all(part.kind != "FIELD" or context.type_of(part.value) == "money" for part in (first, second))
    is_alike = len(units) == 1 or (kind == "ratio" and not {"field"} & first.tags & second.tags)
    return (
        _measure({kind: operands}, parts=(first, second))
        if is_a_field and is_alike and operands[0] != operands[1]
        else None
    )


def minus(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    if LIKELY in first.tags:  # "Net exposure" followed by what it is net of.
        first = _measure(EXPOSURE)
    return _combined(context, "minus", first, second)


def difference(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    gap = _combined(context, "minus", first, second)
    return gap and gap._replace(value=[*gap.value, first.value[0], second.value[0]])


def _is_cover(part: Phrase) -> bool:
    return part.value in (*_COVERS, ("product", "guarantee"))


def net_of_both(context: Context, first: Phrase, second: Phrase, third: Phrase) -> Phrase | None:
    net = minus(context, first, second) if _is_cover(second) and _is_cover(third) else None
    return net and minus(context, net, third)


def after_cover(context: Context, first: Phrase, cover: Phrase) -> Phrase | None:
    net = minus(context, first, cover) if _is_cover(cover) else None
    return net._replace(tags=net.tags | {LIKELY}) if net and cover.kind == "VALUE" else net


def net(context: Context, *covers: Phrase) -> Phrase | None:
    return phrase("net", list(map(_one, covers))) if all(map(_is_cover, covers)) else None


def uncovered(context: Context, *covers: Phrase) -> Phrase | None:
    """ "With neither collateral nor guarantees"."""
    names = [_one(one)["sum"] for one in covers if _is_cover(one)]  # type: ignore[index]
    tests = [{"not": {"field": name, "op": ">", "value": "0"}} for name in names]
    return phrase("condition", joined("all", tests), "without") if len(tests) == len(covers) else None


def plus(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    is_fitting = second.kind != "FIELD" or second.value == "undrawn"  # "Including provisions" adds nothing.
    is_a_sign = context.scan.spans[first.end].words == "+"  # "Exposure + provisions" are two, as "PD + LGD" are.
    total = _combined(context, "plus", first, second) if is_fitting else None
    if total and is_a_sign:
        return total._replace(value=[*total.value, *first.value, *second.value]) if _go_together(total) else None
    return None if "field" in first.tags and "sum" not in first.value[0] else total


def _go_together(total: Phrase) -> bool:
    return {str(one.get("sum")) for one in total.value[0]["plus"]} in (
        {"exposure", "undrawn"},
        {"collateral", "guaranteed"},
    )


def ratio(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    """A slash may list the two as well."""
    found = _combined(context, "ratio", first, second)
    is_a_slash = context.scan.spans[first.end].words == "/" and {"field"} & first.tags & second.tags
    return found._replace(value=[*found.value, *first.value, *second.value]) if found and is_a_slash else found


def mean_per(context: Context, measure: Phrase, dim: Phrase) -> Phrase | None:
    if dim.value == "deal" and "aggregate" in measure.tags:
        return measure
    name = measure.value[0].get("mean")
    if "aggregate" not in measure.tags or not name or context.type_of(name) != "money":
        return None
    return _measure({"ratio": [{"sum": name}, {"count": dim.value}]}) if dim.value in PARTIES else None


def part(context: Context, measure: Phrase, tests: Phrase) -> Phrase:
    return _measure({"ratio": [narrowed(measure.value[0], tests.value), measure.value[0]]}, "closed")


def change(context: Context, cue: Phrase, measure: Phrase) -> Phrase | None:
    """Only "change in X" is closed. Other words of change are weighed with the rest of the sentence."""
    words, after = context.words(cue), context.scan.spans[cue.end]
    is_a_rate = cue.value == "growth" and words.split()[-1] in ("change", "pourcentage")
    if not (is_a_rate or words in ("change", "variation")) or not after.may_be("IN", "OF"):
        return None
    return phrase(
        "measure", [{"growth" if is_a_rate else "change": one} for one in measure.value], "change", parts=(measure,)
    )


def line_share(context: Context, measure: Phrase) -> Phrase:
    return _measure({"share": measure.value[0]}, "closed")


def absolute(context: Context, measure: Phrase) -> Phrase:
    return _measure({"abs": measure.value[0]}, "closed")


def level(context: Context, measure: Phrase) -> Phrase:
    return phrase("measure", measure.value, "closed", "level")


def by_measure(context: Context, *measures: Phrase) -> Phrase:
    return phrase(
        "measure", measures[0].value if measures else [EXPOSURE], "key", *(measures[0].tags if measures else ["field"])
    )


def by_size(context: Context, noun: Phrase) -> Phrase | None:
    """ "By deal size"."""
    return by_measure(context) if noun.value == "deal" else None


def having(context: Context, measure: Phrase, limit: Phrase) -> Phrase | None:
    test = context.test_of(limit.value, measure.value[0])
    return phrase("having", (measure.value[0], test)) if test else None


def assumption(context: Context, *parts: Phrase) -> Phrase:
    by_kind = {part.kind: part.value for part in parts}
    how, amount = by_kind["SHIFT"], by_kind["QUANTITY"].value
    assumed = {"times" if how == "times" else "plus": f"{(-amount if how == 'minus' else amount).normalize():f}"}
    given = {"where": by_kind.get("condition"), "field": by_kind.get("FIELD")}
    return phrase("assumption", {key: value for key, value in given.items() if value} | assumed)
