"""What each rule of texts/rules.toml means. A function gets the rule's parts, and gives None if they do not fit."""

from collections.abc import Callable

from probant.language.questions.parser import Phrase
from probant.language.questions.phrases import conditions, measures, sealed, splits, times, values
from probant.language.questions.phrases.context import Context

__all__ = ["Context", "build"]

_ACTIONS: dict[str, Callable[..., Phrase | list[Phrase] | None]] = {
    name: one
    for module in (values, conditions, splits, measures, times, sealed)
    for name, one in vars(module).items()
    if callable(one)
}


def build(context: Context, action: str, parts: tuple[Phrase, ...]) -> Phrase | list[Phrase] | None:
    return _ACTIONS[action](context, *parts)
