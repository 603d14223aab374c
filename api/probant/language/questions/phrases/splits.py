"""The fields that lines are taken by."""

from probant.language.query import PARTIES
from probant.language.questions.lexer import NOUNS
from probant.language.questions.lexicon import lexicon
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import Context, phrase
from probant.language.questions.phrases.values import value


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
    joint, article = context.scan.spans[first.end], context.scan.spans[second.first - 1]
    is_lifted = article.may_be("ALL") or (joint.may_be("COMMA") and article.may_be("DET"))
    return None if is_lifted else phrase("dims", first.value + second.value)


def by(context: Context, fields: Phrase) -> Phrase | None:
    """ "Paid by a borrower" splits nothing."""
    article = fields._replace(first=fields.first - 1, end=fields.first)
    return None if "indefinite" in context.traits(article) else phrase("by", fields.value)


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
    return None if part.kind == "FIELD" or part.value in (*PARTIES, "deal", "date") else phrase("every", part.value)


def lifted(context: Context, condition: Phrase) -> Phrase:
    """ "Forget the stage 3 filter"."""
    return phrase("every", context.family_of(condition.value), "confounded")


def occasion(context: Context) -> Phrase:
    return phrase("COURTESY", None)
