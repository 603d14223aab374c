"""Numbers, amounts and percentages, in digits or in words."""

import re
from decimal import Decimal
from typing import NamedTuple

from probant.language.questions.span import Span, at, joined
from probant.model.plan import Language

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?")
_SCALE_AND_CURRENCY = re.compile(r"(k|m|mn|md|mds|bn)(eur|usd|gbp|chf|jpy|e)(?:os?)?")
_GLUED_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "md": 10**9, "mds": 10**9, "bn": 10**9}
_THOUSANDS_MARK = {"en": ",", "fr": "."}
_FRACTIONS = {"PERCENT": ("percent", 100), "POINTS": ("points", 100), "BASIS_POINTS": ("points", 10_000)}
_LONGEST_NUMERAL = 24


class Quantity(NamedTuple):
    value: Decimal  # A percentage is plain: 0.05.
    unit: str = "number"  # Or money, percent, points, days, weeks, months, quarters, years.
    scale: int = 1  # The "million" in "5 million".
    currency: str = ""
    is_signed: bool = False


def with_quantities(spans: list[Span], language: Language) -> list[Span]:
    """Join "EUR", "2.5" and "million" into one amount."""
    result: list[Span] = []
    index = 0
    while index < len(spans):
        end, quantity = _quantity_at(spans, index, language)
        taken, last = spans[index:end], at(result, len(result) - 1)
        if quantity and quantity.unit in ("number", "money") and not quantity.currency and _is_a_symbol(last):
            is_a_year = spans[index].may_be("DATE") or at(spans, end).may_be("UNIT", "TOP")
            if not is_a_year:
                taken, quantity = [result.pop(), *taken], quantity._replace(unit="money", currency=_currency(last))
        elif quantity and last.words in ("-", "−", "+") and last.end == taken[0].start and last.gap:
            value = quantity.value * (1 if last.words == "+" else -1)
            taken, quantity = [result.pop(), *taken], quantity._replace(value=value, is_signed=True)
        if quantity and last.may_be("QUANTITY") and taken[0].gap in ("-", "–"):
            result.append(Span(last.end, taken[0].start, "-", {"UNTIL": [""]}, ""))  # "31-90 days".
        kept = {key: values for key, values in spans[index].senses.items() if len(taken) == 1}
        result.append(joined(taken, {**kept, "QUANTITY": [quantity]}) if quantity else spans[index])
        index = end
    return result


def _currency(span: Span) -> str:
    return next((code for field, code in span.senses.get("VALUE", []) if field == "currency"), "")


def _is_a_symbol(span: Span) -> bool:
    """ "USD 5m" and "$5m", but not "in dollars 5m"."""
    return bool(_currency(span)) and len(span.words) <= len("USD")


def _quantity_at(spans: list[Span], start: int, language: Language) -> tuple[int, Quantity | None]:
    if (share := spans[start].value("FRACTION")) and at(spans, start - 1).may_be("BY", "OF"):  # "By a fifth".
        return start + 1, Quantity(share, "percent")
    index, figure = _figure_at(spans, start, language)
    if figure is None:
        return start + 1, None
    for terminal, (unit, divisor) in _FRACTIONS.items():
        if at(spans, index).may_be(terminal):
            return index + 1, Quantity(figure / divisor, unit)
    if glued := _SCALE_AND_CURRENCY.fullmatch(at(spans, index).words):
        scale, currency = _GLUED_SCALES[glued[1]], "EUR" if glued[2] == "e" else glued[2].upper()
        return index + 1, Quantity(figure * scale, "money", scale, currency)
    if at(spans, index).words == "m" and at(spans, start - 1).may_be("LAST", "NEXT"):  # "The last 6m".
        return index + 1, Quantity(figure, "months")
    index, value, scale = _scaled(spans, index, figure, language)
    step = index + (value >= 1000 and at(spans, index).may_be("OF"))
    is_a_count = scale == 1 and (at(spans, start - 1).may_be("TOP", "DIM") or spans[start].may_be("DATE"))
    currency = "" if is_a_count else _currency(at(spans, step))  # In "top 6 USD names" the code is a filter.
    return step + 1 if currency else index, Quantity(
        value, "money" if currency or scale > 1 else "number", scale, currency
    )


def _figure_at(spans: list[Span], index: int, language: Language) -> tuple[int, Decimal | None]:
    span, after = at(spans, index), at(spans, index + 1)
    if span.may_be("NUMERAL"):
        return index + 1, _numeral(span.words, language, is_scaled=after.may_be("SCALE", *_FRACTIONS))
    is_one = span.may_be("ONE") or (span.may_be("DET") and at(spans, index - 1).may_be("OP"))  # "Dépasse le million".
    if is_one and ((after.may_be("SCALE") and len(after.words) > len("mio")) or after.words == "point"):
        return index + 1, Decimal(1)
    if not span.may_be("NUMBER_WORD"):
        return index, None
    value = span.value("NUMBER_WORD")
    while part := at(spans, index := index + 1).value("NUMBER_WORD"):
        if part == 100 and value < 20:
            value *= 100
        elif value % 10 == 0 and part < min(value, 100):
            value += part
        else:
            break
    return (index + 1, value + Decimal("0.5")) if at(spans, index).may_be("HALF") else (index, value)


def _numeral(text: str, language: Language, *, is_scaled: bool) -> Decimal | None:
    """Three digits after one mark are thousands, unless a scale follows and it is the language's decimal mark."""
    text = re.sub("[ '’]", "", text)
    if len(text) > _LONGEST_NUMERAL or not text.isascii():
        return None
    if grouped := _GROUPED.fullmatch(text):
        is_decimal = is_scaled and _DECIMAL.fullmatch(text) and grouped[1] != _THOUSANDS_MARK[language]
        if not is_decimal:
            return Decimal(text.replace(grouped[1], "").replace(",", "."))
    return Decimal(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None


def _scaled(spans: list[Span], index: int, figure: Decimal, language: Language) -> tuple[int, Decimal, int]:
    """Also "2 millions et demi", "2M5" and "two million five hundred thousand"."""
    scale, rest = at(spans, index).value("SCALE"), at(spans, index + 1)
    if scale is None:
        return index, figure, 1
    if rest.may_be("HALF"):
        return index + 2, (figure + Decimal("0.5")) * scale, scale
    if (
        rest.may_be("NUMERAL")
        and not rest.gap
        and rest.words.isascii()
        and rest.words.isdigit()
        and len(rest.words) < 4
    ):
        return index + 2, (figure + Decimal(f"0.{rest.words}")) * scale, scale
    end, smaller = _figure_at(spans, index + 1, language) if rest.may_be("NUMBER_WORD") else (index, None)
    if smaller is not None and (smaller_scale := at(spans, end).value("SCALE") or scale) < scale:
        return end + 1, figure * scale + smaller * smaller_scale, scale
    return index + 1, figure * scale, scale
