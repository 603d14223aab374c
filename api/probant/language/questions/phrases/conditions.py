"""Conditions on rows, exclusions, and moves from one state to another."""

import json

from probant.language.query import PARTIES, Json, joined, negated, one_of
from probant.language.questions.lexer import NOUNS
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import LIKELY, Context, phrase
from probant.language.questions.phrases.values import HEADS, code_in, of_field

_HELD = ("collateral", "undrawn", "guaranteed", "provision", "days_past_due")
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def known_condition(context: Context, *parts: Phrase) -> Phrase | None:
    """With a field's name beside it, which must be what it is about: "rated investment grade"."""
    entry = next(part.value for part in parts if part.kind == "CONDITION")
    currency = json.dumps(context.contents.policy.reporting_currency)
    where = json.loads(json.dumps(entry["where"]).replace('"REPORTING"', currency))
    for dim in (part for part in parts if part.kind == "DIM"):
        is_singular = not context.words(dim).endswith("s") or dim.value == "rating"
        if not is_singular or not context.family_of(where).startswith(context.family_of_field(dim.value)):
            return None
    return phrase(
        "condition",
        where,
        *filter(None, [entry.get("things") or HEADS.get(where.get("field", ""))]),
        *[LIKELY] * entry.get("is_likely", False),
    )


def booked(context: Context, values: Phrase) -> Phrase | None:
    return phrase("condition", values.value, *values.tags) if values.value["field"] in ("entity", "source") else None


def lender(context: Context, named: Phrase) -> Phrase | None:
    """ "Held by the Paris entity"."""
    return named if named.value["field"] == "entity" and "explicit" in named.tags else None


def denominated(context: Context, values: Phrase) -> Phrase | None:
    return phrase("condition", values.value, "explicit", *values.tags) if values.value["field"] == "currency" else None


def _ordered(context: Context, dims: list[Phrase], targets: list[Phrase]) -> tuple[str, list[str]] | None:
    """The ordered field that these are values of."""
    own = (
        one.value.get("field") if one.kind == "condition" else one.value[0] for one in targets if one.kind != "QUANTITY"
    )
    field = dims[0].value if dims else next(own, None)
    if not field or context.type_of(field) != "ordered":
        return None
    codes = [code for one in targets if (code := code_in(context, field, one))]
    return (
        (field, sorted(codes, key=context.vocabulary.fields[field].order.index)) if len(codes) == len(targets) else None
    )


def ranked(context: Context, *parts: Phrase) -> Phrase | None:
    """ "Below BBB-", "stage 2 or worse". A better rating is greater, and a better stage is less."""
    op = next(part for part in parts if part.kind in ("OP", "OP_AFTER"))
    found = _ordered(
        context, [one for one in parts if one.kind == "DIM"], [one for one in parts if one.kind not in ("DIM", op.kind)]
    )
    if not found or (found[0] == "stage" and "of_amounts" in context.traits(op)):  # That is an amount of it.
        return None
    plus, rest = context.scan.spans[op.first], context.scan.spans[op.end :]
    if plus.words == "+" and plus.gap and rest and rest[0].may_be(*NOUNS):  # "Stage 2 + overdue".
        return None
    field, sign = found[0], op.value
    if sign in ("better", "worse"):
        if not field.startswith(("rating", "stage")):
            return None
        sign = (">" if sign == "better" else "<") + "=" * (op.kind == "OP_AFTER")
        sign = _MIRRORED[sign] if field.startswith("stage") else sign
    return phrase(
        "condition", one_of(field, found[1]) if sign == "=" else {"field": field, "op": sign, "value": found[1][0]}
    )


def ranked_between(context: Context, *parts: Phrase) -> Phrase | None:
    found = _ordered(context, list(parts[:-2]), list(parts[-2:]))
    test = found and {"field": found[0], "op": "between", "value": found[1][0], "to": found[1][1]}
    return phrase("condition", test, "between") if test else None


def late_by(context: Context, *parts: Phrase) -> Phrase | None:
    """ "Overdue by more than 30 days"."""
    bound, state = sorted(parts, key=lambda part: part.kind != "bound")
    is_late = state.value in ("days_past_due", {"where": {"segment": "past_due"}})
    test = context.test_of(bound.value, {"max": "days_past_due"}) if bound.value.value.unit != "number" else None
    if not (is_late and test and bound.value.value.unit != "money"):
        return None
    late = [{"segment": "past_due"}] if test["op"] in ("<", "<=") else []
    return phrase("condition", joined("all", [*late, {"field": "days_past_due", **test}]))


def negation(context: Context, condition: Phrase) -> Phrase:
    return phrase("condition", negated(condition.value), "negated", parts=(condition,))


def unequal(context: Context, dim: Phrase, code: Phrase) -> Phrase | None:
    test = of_field(context, dim, code)
    return test and negation(context, test)


def unrated(context: Context, dim: Phrase) -> Phrase | None:
    return (
        blank(context, dim)
        if dim.value == "rating" and (context.scan.language == "fr" or "participle" in context.traits(dim))
        else None
    )


def lacking(context: Context, subject: Phrase) -> Phrase | None:
    if subject.value in (*PARTIES, "deal", "exposure", "date"):
        return None
    if context.type_of(subject.value) == "money" or subject.value == "days_past_due":
        return phrase("condition", {"not": {"field": subject.value, "op": ">", "value": "0"}}, "without")
    return blank(context, subject)


def blank(context: Context, subject: Phrase) -> Phrase:
    return phrase("condition", {"field": subject.value, "blank": True})


def nil(context: Context, subject: Phrase) -> Phrase | None:
    found = lacking(context, subject)
    return found and found._replace(tags=frozenset())


def not_nil(context: Context, subject: Phrase) -> Phrase | None:
    found = lacking(context, subject)
    return found and phrase("condition", negated(found.value))


def filled(context: Context, subject: Phrase) -> Phrase:
    return phrase("condition", {"field": subject.value, "blank": False})


def holding(context: Context, field: Phrase) -> Phrase | None:
    """ "With collateral". Before a bound the field belongs to that bound."""
    after = context.scan.spans[field.end : field.end + 3]
    is_bounded = any(
        span.may_be("OP", "BETWEEN", "QUANTITY", "DIRECTION", "BLANK", "KNOWN", "FACTOR") for span in after
    )
    is_shown = "definite" in context.traits(field._replace(first=field.first - 1))  # "With the provision on each".
    is_shown = is_shown or (
        field.first == 1 and len(after) > 1 and after[0].may_be("AND") and after[1].may_be("FIELD", "MEASURE")
    )
    if field.value not in _HELD or is_bounded or is_shown:
        return None
    return phrase("condition", {"field": field.value, "op": ">", "value": "0"}, "holding")


def top_lines(context: Context, count: Phrase, dim: Phrase) -> Phrase:
    among = {"measures": [{"sum": "exposure"}], "n": int(count.value.value)}
    return phrase("condition", {"field": dim.value, "among": among})


def together(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    if context.family_of(first.value) == context.family_of(second.value) or "name" in first.tags | second.tags:
        return None
    if first.tags.isdisjoint(HEADS.values()) and ("op" in second.value or second.tags & {"dated", "holding"}):
        return None  # In "banks outside the EU maturing in May" it is not the EU that matures.
    return phrase("condition", joined("all", [first.value, second.value]), *first.tags, *second.tags)


def with_noun(context: Context, *parts: Phrase) -> Phrase | None:
    """ "French clients", "EU countries", "stage 3 exposures"."""
    condition, noun = sorted(parts, key=lambda part: part.kind != "condition") if len(parts) > 1 else (parts[0], None)
    fitting = ("deal", "counterparty", "exposure", context.family_of(condition.value))
    return condition if noun is None or noun.value in fitting else None


def excluded(context: Context, nouns: Phrase) -> Phrase:
    heads = nouns.tags & {"deal", "counterparty"}
    return phrase("exclusion", [nouns.value], *["open"] * bool(heads), parts=(nouns,))


def behind(context: Context, values: Phrase) -> Phrase | None:
    """ "The largest currency after the euro"."""
    is_ranked = any(span.may_be("TOP") for span in context.scan.spans[: values.first])
    is_a_class = any(span.value("DIM") == values.value["field"] for span in context.scan.spans)
    return phrase("exclusion", [values.value], LIKELY) if is_ranked and is_a_class else None


def without(context: Context, nouns: Phrase) -> Phrase:
    return phrase("exclusion", [nouns.value], "without", *excluded(context, nouns).tags)


def also_excluded(context: Context, exclusion: Phrase, nouns: Phrase) -> Phrase:
    return phrase(
        "exclusion", [*exclusion.value, nouns.value], *exclusion.tags - {"open"}, *excluded(context, nouns).tags
    )


def other_than(context: Context, dim: Phrase, values: Phrase) -> Phrase | None:
    """ "Currencies other than the euro"."""
    is_so_worded = "other" in context.traits(dim._replace(first=dim.end, end=dim.end + 1))
    return phrase("exclusion", [values.value]) if is_so_worded and dim.value == values.value["field"] else None


def included(context: Context, condition: Phrase) -> Phrase:
    return phrase("included", condition.value, parts=(condition,))


def earlier(context: Context, condition: Json) -> Json | None:
    """The same condition at the earlier date, if it is on the rating or the stage."""
    test = context.spelled_out(condition)
    if "not" in test:
        inner = earlier(context, test["not"])
        return inner and {"not": inner}
    return {**test, "field": f"{test['field']}_before"} if test.get("field") in ("rating", "stage") else None


def transition(context: Context, origin: Phrase, target: Phrase) -> Phrase | None:
    before = earlier(context, origin.value)
    if not before:
        return None
    field = context.family_of(origin.value)
    if target.kind != "condition":
        code = code_in(context, field, target)
        return phrase("transition", (before, one_of(field, [code]))) if code else None
    is_alike = context.family_of(target.value) == field and earlier(context, target.value)
    return phrase("transition", (before, target.value)) if is_alike else None


def entered(context: Context, condition: Phrase) -> Phrase | None:
    is_a_state = context.family_of(condition.value) in ("rating", "stage", "days_past_due")
    return phrase("entered", condition.value, parts=(condition,)) if is_a_state else None


def origin(context: Context, values: Phrase) -> Phrase | None:
    """ "Clients from Morocco", "collateral from Olmeda". Loans from somebody are not in the book."""
    field = values.value["field"]
    if context.type_of(field) == "ordered":
        return None
    return phrase("condition", values.value, *values.tags, *["from"] * (field in (*PARTIES, "sector")))


def stayed(context: Context, condition: Phrase) -> Phrase | None:
    before = earlier(context, condition.value)
    return phrase("transition", (before, condition.value), "motion") if before else None


def left(context: Context, condition: Phrase) -> Phrase | None:
    before = earlier(context, condition.value)
    return phrase("transition", (before, negated(condition.value))) if before else None
