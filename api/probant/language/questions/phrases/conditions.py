"""Values, conditions on rows, exclusions, and the fields that lines are taken by."""

import json

from probant.language.query import PARTIES, Json, joined, negated, one_of
from probant.language.questions.lexer import NOUNS
from probant.language.questions.lexicon import lexicon
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import LIKELY, Context, phrase, row_test

_HEADS = {"product": "deal", "sector": "counterparty"}  # "Loans" are deals, and "banks" counterparties.
_HELD = ("collateral", "undrawn", "guaranteed", "provision", "days_past_due")
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def value(context: Context, part: Phrase) -> Phrase:
    name, code = part.value
    return phrase("condition", one_of(name, [code]), *filter(None, [_HEADS.get(name)]))


def name(context: Context, part: Phrase) -> list[Phrase]:
    """ "The Acme group" is a group even where its parent is called Acme Group."""
    words, directory = context.words(part).split(), context.contents.directory
    named = [phrase("condition", one_of("counterparty", [directory.label(one)]), "name") for one in part.value[:3]]
    called = lexicon(context.scan.language).listed("group")
    if called.isdisjoint((words[0], words[-1])) or not directory.has_members(part.value[0]):
        return named
    span = context.scan.spans[part.first]
    is_common_noun = context.scan.text[span.start : span.end].split()[-1] in called or words[0] in called
    return [*([] if is_common_noun else named), *_groups(context, part)]


def group(context: Context, *parts: Phrase) -> list[Phrase] | None:
    bearers = next(part for part in parts if part.kind == "NAME")
    field = next((part.value for part in parts if part.kind == "DIM"), "group")
    is_a_title = field == "counterparty" and parts[0].kind == "DIM" and parts[0].end == bearers.first
    is_plural = any(part.kind == "DIM" and context.words(part).endswith("s") for part in parts)
    return (
        None
        if is_plural
        else _groups(context, bearers)
        if field == "group"
        else name(context, bearers)
        if is_a_title
        else None
    )


def _groups(context: Context, part: Phrase) -> list[Phrase]:
    directory = context.contents.directory
    bearers = (
        part.value if len(part.value) == 1 else list({top.key: top for top in map(directory.top, part.value)}.values())
    )
    return [phrase("condition", one_of("group", [directory.label(one)]), "name") for one in bearers[:3]]


def titled(context: Context, noun: Phrase, bearers: Phrase) -> list[Phrase] | None:
    """ "La société Olmeda"."""
    return name(context, bearers) if noun.value[0] == "sector" and not context.words(noun).endswith("s") else None


def firms_of(context: Context, bearers: Phrase, noun: Phrase) -> list[Phrase] | None:
    """ "The Olmeda companies"."""
    return (
        _groups(context, bearers)
        if noun.value == ("sector", "corporate") and context.words(noun).endswith("s")
        else None
    )


def solo(context: Context, part: Phrase) -> list[Phrase]:
    labels = map(context.contents.directory.label, part.value[:3])
    return [phrase("condition", one_of("counterparty", [label]), "name", "solo") for label in labels]


def _code_in(context: Context, field: str, code: Phrase) -> str | None:
    """The value of this field that a word or a number spells."""
    if code.kind == "condition":
        test = code.value
        return test["in"][0] if test.get("field") == field and len(test.get("in", ())) == 1 else None
    if code.kind in ("VALUE", "CODE"):
        parent = context.vocabulary.fields[field].of
        return code.value[1] if code.value[0] == field or (code.value[0] == parent and "_before" in field) else None
    text = f"{code.value.value:f}" if code.kind == "QUANTITY" and code.value.unit == "number" else context.words(code)
    return context.vocabulary.value_in(field, text)


def of_field(context: Context, dim: Phrase, *rest: Phrase) -> Phrase | None:
    """ "Stage 3", "the Paris entity". A bank's own classes are called sectors too: "the energy sector"."""
    field, code = dim.value, rest[-1]
    if rest[0].kind == "OP" and rest[0].value != "=":
        return None
    if code.kind == "VALUE" and field == "sector" and not context.vocabulary.fields[code.value[0]].is_built_in:
        field = code.value[0]
    found = _code_in(context, field, code)
    is_plural_head = context.words(dim).endswith("s") and field not in ("country", "rating") and code.first > dim.end
    return phrase("condition", one_of(field, [found]), "explicit") if found and not is_plural_head else None


def before_field(context: Context, code: Phrase, dim: Phrase) -> Phrase | None:
    return of_field(context, dim, code)


def in_book(context: Context, code: Phrase) -> Phrase | None:
    """ "The loan book" is the product, though a source may be called so too."""
    is_a_product = context.scan.spans[code.first].may_be("VALUE")
    return None if is_a_product or len(context.words(code)) == 1 else value(context, code)


def in_file(context: Context, code: Phrase) -> Phrase | None:
    return of_field(context, Phrase("DIM", "source", end=code.first), code) if code.kind in ("VALUE", "CODE") else None


def next_value(context: Context, values: Phrase, more: Phrase) -> Phrase | None:
    """A terse list has no commas: "BB+ BB BB-"."""
    is_terse = values.value["field"] in ("rating", "currency", "entity") and more.value != values.value
    return more_values(context, values, Phrase("COMMA"), more) if is_terse else None


def more_values(context: Context, values: Phrase, joint: Phrase, more: Phrase) -> Phrase | None:
    field = values.value["field"]
    if more.kind == "condition" and more.value["field"] != field:
        return None
    added = more.value["in"] if more.kind == "condition" else [_code_in(context, field, more)]
    tags = (values.tags | more.tags) - {"explicit"} | {{"OVER": "AND", "NOR": "OR"}.get(joint.kind, joint.kind)}
    return phrase("condition", one_of(field, values.value["in"] + added), *tags) if all(added) else None


def two_codes(context: Context, first: Phrase, joint: Phrase, second: Phrase) -> Phrase | None:
    return more_values(context, value(context, first), joint, second)


def shared_field(context: Context, codes: Phrase, dim: Phrase) -> Phrase | None:
    return codes if codes.value["field"] == dim.value else None


def last(context: Context, *parts: Phrase) -> Phrase:
    return parts[-1]


def as_class(context: Context, values: Phrase) -> Phrase:
    """ "The BBB bucket" has three notches."""
    if values.value["field"] != "rating":
        return values
    said, notches = values.value["in"], context.vocabulary.fields["rating"].order
    return phrase("condition", one_of("rating", [one for one in notches if one in said or one.rstrip("+-") in said]))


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
        *filter(None, [entry.get("things") or _HEADS.get(where.get("field", ""))]),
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
    codes = [code for one in targets if (code := _code_in(context, field, one))]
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
    if field.value not in _HELD or is_bounded or is_shown:
        return None
    return phrase("condition", {"field": field.value, "op": ">", "value": "0"}, "holding")


def top_lines(context: Context, count: Phrase, dim: Phrase) -> Phrase:
    among = {"measures": [{"sum": "exposure"}], "n": int(count.value.value)}
    return phrase("condition", {"field": dim.value, "among": among})


def together(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    if context.family_of(first.value) == context.family_of(second.value) or "name" in first.tags | second.tags:
        return None
    if first.tags.isdisjoint(_HEADS.values()) and ("op" in second.value or second.tags & {"dated", "holding"}):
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
        code = _code_in(context, field, target)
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


def dim(context: Context, part: Phrase) -> Phrase | None:
    names = {"maturity_date": "maturity_band", "start_date": "start_year"}
    field = names.get(part.value) if part.kind == "DATE_FIELD" else part.value
    return phrase("dims", [field]) if field else None


def trait_of(context: Context, owner: Phrase, trait: Phrase) -> Phrase | None:
    """ "By issuer country"."""
    is_its = owner.value in ("counterparty", "deal") and not context.words(owner).endswith("s")
    return dim(context, trait) if is_its and trait.value not in (*PARTIES, "deal", "date") else None


def dims(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    """In "by country, all products" the products are not told apart."""
    is_lifted = context.scan.spans[second.first - 1].may_be("ALL")
    return None if is_lifted else phrase("dims", first.value + second.value)


def by(context: Context, fields: Phrase) -> Phrase:
    return phrase("by", fields.value)


def each(context: Context, fields: Phrase) -> Phrase:
    return phrase("by", fields.value, "each")


def each_of(context: Context, nouns: Phrase, dim: Phrase) -> Phrase | None:
    """ "For each defaulted client"."""
    is_unfit = context.words(dim).endswith("s") or ("name" in nouns.tags and dim.value != "deal")
    return None if is_unfit else phrase("by_noun", (dim.value, nouns.value), parts=(nouns,))


def crossed(context: Context, first: Phrase, second: Phrase) -> Phrase:
    return phrase("by", [first.value, second.value])


def set_against(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    is_of_classes = {first.value, second.value}.isdisjoint([*PARTIES, "deal", "date"])
    return crossed(context, first, second) if is_of_classes and first.value != second.value else None


def by_itself(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    return (
        phrase("by", [first.value])
        if first.value == second.value and context.words(first) == context.words(second)
        else None
    )


def by_firm(context: Context, first: Phrase, second: Phrase) -> Phrase | None:
    """ "Company by company", "loan by loan"."""
    if first.value != second.value:
        return None
    return phrase("by", ["counterparty"]) if first.value == ("sector", "corporate") else by_noun(context, second)


def by_noun(context: Context, part: Phrase) -> Phrase | None:
    """ "By bank" is by counterparty, among banks."""
    noun = value(context, part)
    after = context.scan.spans[part.end : part.end + 1]
    is_plural = context.words(part).endswith("s") and context.words(part) not in lexicon(context.scan.language).listed(
        "invariable"
    )
    is_singular = not is_plural and not any(span.may_be(*NOUNS) for span in after)
    heads = list(noun.tags & {"deal", "counterparty"})
    return phrase("by_noun", (heads[0], noun.value)) if heads and is_singular else None


def larger(context: Context, other: Phrase) -> Phrase:
    """ "Is Paris larger than Madrid?" """
    return phrase("condition", other.value, *other.tags, "rival")


def every(context: Context, part: Phrase) -> Phrase | None:
    return None if part.value in (*PARTIES, "deal", "date") else phrase("every", part.value)


def occasion(context: Context) -> Phrase:
    return phrase("COURTESY", None)


def test(context: Context, part: Phrase) -> Phrase | None:
    """In a closed phrase "and" joins two tests, and never two values."""
    spans = context.scan.spans
    if spans[part.first].may_be("VALUE", "NAME") and spans[part.first - 1].may_be("OR"):
        return None  # A bare value belongs to the list before it.
    if part.kind == "threshold":
        is_a_field = "field" in part.tags
        return phrase("condition", row_test(*part.value)) if is_a_field else None
    return None if part.tags & {"AND", "VERSUS", "negated", LIKELY} else phrase("condition", part.value)


def not_test(context: Context, part: Phrase) -> Phrase:
    return phrase("condition", {"not": part.value})


def all_tests(context: Context, first: Phrase, second: Phrase) -> Phrase:
    return phrase("condition", joined("all", [first.value, second.value]))


def any_test(context: Context, first: Phrase, second: Phrase) -> Phrase:
    return phrase("condition", joined("any", [first.value, second.value]))


def among(context: Context, field: Phrase, *parts: Phrase) -> Phrase | None:
    inner = context.compose(parts)
    if not inner or inner.intent != "analysis" or inner.by != [field.value]:
        return None
    inner.by = []
    return phrase(
        "condition", {"field": field.value, "among": json.loads(json.dumps(inner.as_analysis(), default=str))}
    )


def scope(context: Context, tests: Phrase) -> Phrase:
    return phrase("scope", tests.value)
