"""A number in words: in its unit, and with its range."""

from collections.abc import Callable
from decimal import Decimal

from probant.language.words import Words

Say = Callable[[Decimal], str]
_SHAPES = {("low", "high"): "between", ("low",): "at_least", ("high",): "at_most", (): "open"}


def is_money(unit: str) -> bool:
    return len(unit) == 3 and unit.isupper()


def quantity(words: Words, number: Decimal, unit: str, *, is_gap: bool = False, signed: bool = False) -> str:
    """A gap between two rates is in points."""
    if is_money(unit):
        return words.money(number, unit, signed=signed)
    sign = "+" if signed and number > 0 else ""
    if unit == "ratio":
        places = max(2, min(6, -1 - number.adjusted())) if number else 2
        key = "format.points" if is_gap else "format.percent"
        return words.say(key, number=sign + words.number(number * 100, places))
    text = sign + words.number(number, 0 if number == int(number) else 2)
    return words.say(f"format.{unit}", number=text) if unit in ("days", "years") else text


def within(words: Words, say: Say, value: Decimal, low: Decimal | None, high: Decimal | None) -> str:
    """For a sentence: the value, and its range where that is wider."""
    if low == high == value:
        return say(value)
    ends = _ends(say, low, high)
    return words.say(f"range.{_SHAPES[tuple(ends)]}", value=say(value), **ends)


def range_cell(words: Words, say: Say, low: Decimal | None, high: Decimal | None) -> str:
    """For a table: the range alone."""
    ends = _ends(say, low, high)
    return words.say(f"table.range_{'_'.join(ends) or 'open'}", **ends)


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def _ends(say: Say, low: Decimal | None, high: Decimal | None) -> dict[str, str]:
    return {name: say(end) for name, end in (("low", low), ("high", high)) if end is not None}
