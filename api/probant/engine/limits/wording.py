"""Limits in sentences."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial

from probant.engine.quantities import quantity, upper_first, within
from probant.engine.verdicts import with_causes, with_excess
from probant.language.words import Words
from probant.model.answer import Figure
from probant.model.policy.limit_rules import BUILT_IN_RULES, LEGAL


def ranged(words: Words, figure: Figure, *, is_gap: bool = False) -> str:
    said = partial(quantity, words, unit=figure.unit, is_gap=is_gap)
    return within(words, said, figure.value, figure.low, figure.high)


def rule_name(words: Words, rule: str | None) -> str:
    return words.say(f"limits.rule_{rule}") if rule in BUILT_IN_RULES else rule or ""


def title(words: Words, figure: Figure) -> str:
    line = figure.label
    if figure.rule in BUILT_IN_RULES:
        return words.say(f"limits.title_{figure.rule}", name=line)
    return words.say("limits.title_line", rule=figure.rule, line=line) if line else figure.rule or ""


def verdict_text(words: Words, figure: Figure) -> str:
    assert figure.limit is not None
    said = words.say(f"limits.{figure.bound}_{figure.status}", limit=quantity(words, figure.limit, figure.unit))
    if figure.utilisation is not None and figure.bound == "max":
        said = words.say("limits.used", verdict=said, share=words.percent(figure.utilisation))
    if figure.early_warning:
        said = words.say("limits.near", verdict=said)
    return with_excess(words, with_causes(words, said, figure.settled_by or []), figure)


def sentence(words: Words, figure: Figure) -> str:
    name = title(words, figure)
    if figure.fault:
        return words.say("limits.fault", name=name, cause=figure.fault)
    slots = {"value": ranged(words, figure), "verdict": verdict_text(words, figure)}
    return words.say(
        "list.item_verdict", subject=upper_first(name) if figure.rule in ("group", LEGAL) else name, **slots
    )


def spellings(words: Words, figures: Iterable[Figure]) -> Iterator[str]:
    for figure in figures:
        numbers = (figure.value, figure.low, figure.high, figure.limit, *(figure.steps or {}).values())
        yield from (quantity(words, one, figure.unit) for one in numbers if one is not None)
        yield from (title(words, figure), figure.fault or "", words.percent(figure.utilisation or Decimal(0)))
