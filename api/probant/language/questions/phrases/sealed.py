"""The renderer's own turns, which close a condition so that nothing around it changes what it means."""

import json

from probant.language.query import joined
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import LIKELY, Context, phrase, row_test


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
