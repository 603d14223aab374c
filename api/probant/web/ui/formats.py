"""Template filters: numbers and dates as the page's reader writes them."""

import json
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache

from babel.dates import format_date

from probant.web.ui.texts import language, t, words

Quantity = Decimal | int | float
NOTHING = "–"
_SCALES = (("billion", 10**9), ("million", 10**6), ("thousand", 10**3))


def number(value: Quantity | str | None, places: int = 0) -> str:
    return NOTHING if value is None else words().number(Decimal(str(value)), places)


def money(value: Quantity | None, currency: str = "", signed: bool = False) -> str:
    """To the cent."""
    if value is None:
        return NOTHING
    if currency:
        return words().money(Decimal(str(value)), currency, signed=signed)
    return ("+" if signed and value > 0 else "") + number(value, 2)


def compact(value: Quantity | None, signed: bool = False) -> str:
    """Rounded for a glance: 28.4 m. Its link or its table gives the cents."""
    if value is None:
        return NOTHING
    sign = "+" if signed and value > 0 else ""
    for name, scale in _SCALES:
        if abs(float(value)) >= scale:
            scaled = Decimal(str(value)) / scale
            return f"{sign}{number(scaled, 2 if abs(scaled) < 10 else 1)}\u00a0{t(f'base.{name}')}"
    return sign + number(value, 0 if value == int(value) else 2)


def signed(value: Quantity | None) -> str:
    return compact(value, signed=True)


def rate(value: Quantity | str | None) -> str:
    """With all its decimals, and no more."""
    return NOTHING if value is None else number(value, len(f"{Decimal(str(value)).normalize():f}".partition(".")[2]))


def indented(content: object) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False)


def percent(share: Quantity | None) -> str:
    return NOTHING if share is None else words().percent(Decimal(str(share)))


def day(value: date | str | None) -> str:
    if value is None:
        return NOTHING
    return _short_day(date.fromisoformat(value) if isinstance(value, str) else value, language())


def moment(value: datetime | str | None) -> str:
    if value is None:
        return NOTHING
    at = datetime.fromisoformat(value) if isinstance(value, str) else value
    at = at.astimezone(UTC) if at.tzinfo else at
    return f"{day(at.date())}, {at:%H:%M}\u00a0UTC"


@lru_cache(1024)
def _short_day(value: date, language: str) -> str:
    return format_date(value, "d\u00a0MMM\u00a0y", language)


FILTERS: dict[str, Callable[..., str]] = {
    one.__name__: one for one in (number, money, compact, signed, rate, indented, percent, day, moment)
}
