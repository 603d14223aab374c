"""Names, and values of a field, alone or in lists."""

from probant.language.query import one_of
from probant.language.questions.lexicon import lexicon
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import Context, phrase

HEADS = {"product": "deal", "sector": "counterparty"}  # "Loans" are deals, and "banks" counterparties.


def value(context: Context, part: Phrase) -> Phrase:
    name, code = part.value
    return phrase("condition", one_of(name, [code]), *filter(None, [HEADS.get(name)]))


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


def code_in(context: Context, field: str, code: Phrase) -> str | None:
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
    found = code_in(context, field, code)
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
    added = more.value["in"] if more.kind == "condition" else [code_in(context, field, more)]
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
    if values.value["field"] != "rating" or ("explicit" in values.tags and context.scan.language == "fr"):
        # "La poche notée A" is that rating.
        return values
    said, notches = values.value["in"], context.vocabulary.fields["rating"].order
    return phrase("condition", one_of("rating", [one for one in notches if one in said or one.rstrip("+-") in said]))
