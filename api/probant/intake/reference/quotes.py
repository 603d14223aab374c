"""From rates as a file quotes them to units per euro. The ECB's rates tell which way round they are."""

import datetime
import math
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from probant.book.build.rates import official_rate
from probant.intake.options import LoadOptions
from probant.intake.questions import Answer, ask, confirm, is_accepted
from probant.model.errors import InputError

ALL = "*"
_FAR = Decimal("0.2")
_CLOSE = Decimal("0.01")
# A euro buys less than one unit of the first, may buy either of the second, and buys more of any other currency.
_DEARER = {"BHD", "KWD", "OMR", "JOD", "GBP", "GIP", "FKP", "SHP", "CLF", "XAU", "XAG", "XPT", "XPD"}
_NEAR_PAR = {"EUR", "CHF", "KYD", "XDR"}
_PAR = Decimal("0.95")


class Quote(NamedTuple):
    line: int
    day: datetime.date
    currency: str
    rate: Decimal
    units: Decimal = Decimal(1)

    @property
    def official(self) -> Decimal | None:
        return official_rate(self.currency, self.day)


# With 100 under `units`, 160 yen to the euro may be written 1.6, or 0.625 (the euros for 100 yen), or 16000.
_WITH_UNITS: list[Callable[[Quote], Decimal]] = [
    lambda one: one.rate * one.units,
    lambda one: one.units / one.rate,
    lambda one: one.rate / one.units,
]


def per_euro(quotes: list[Quote], base: str | None, has_units: bool, options: LoadOptions) -> list[Quote]:
    """`base` is the currency that the options, a column or the header say the rates are against."""
    read = _reading_of_units(quotes) if has_units and not options.invert else _WITH_UNITS[0]
    quotes = [one._replace(rate=_WITH_UNITS[1](one) if _is_inverted(one, options) else read(one)) for one in quotes]
    if base is None and _asks_for_a_base(quotes):
        return quotes
    quotes = _crossed(quotes, base or "EUR")
    if not is_accepted("far_rate", ALL):
        _ask_about_far_ones(quotes, options)
    return quotes


def _is_inverted(quote: Quote, options: LoadOptions) -> bool:
    return ALL in options.invert or quote.currency in options.invert


def _reading_of_units(quotes: list[Quote]) -> Callable[[Quote], Decimal]:
    known = [(one, official) for one in quotes if (official := one.official)]
    best = min(_WITH_UNITS, key=lambda read: sum(abs(math.log(read(one) / official)) for one, official in known))
    several = next((one for one in quotes if one.units != 1), None)
    if several and best is not _WITH_UNITS[1] and all(one.units == 1 for one, _ in known):
        line, _, currency, rate, units = several
        inverse = Answer("inverse", "--invert", currency if known else ALL)
        facts = {"currency": currency, "units": units, "rate": float(rate), "product": float(rate * units)}
        confirm("rate_units", "", inverse, line=line, **facts)
    return best


def _asks_for_a_base(quotes: list[Quote]) -> bool:
    """Dollar rates are often within a fifth of euro rates, so being near the ECB's proves little."""
    odd = [one for one in quotes if one.currency == "EUR" and one.rate != 1]
    ones = [one for one in quotes if one.rate == 1 and one.currency != "EUR" and _is_off(one, _CLOSE * 5)]
    likely = [one.currency for one in ones] or ["USD"] * _fits_better(quotes, "USD")
    if likely:
        answers = [Answer("base", "--base", code, currency=code) for code in (likely[0], *["EUR"] * (not odd))]
        ask("rate_base", *answers, line=(odd or ones or quotes)[0].line)
    elif odd:
        ask("rate_base", Answer("other", "--base", typed="CODE"), line=odd[0].line)
    return bool(likely or odd)


def _is_off(quote: Quote, share: Decimal, per: Decimal = Decimal(1)) -> bool:
    official = quote.official
    return official is not None and abs(quote.rate * per / official - 1) > share


def _fits_better(quotes: list[Quote], base: str) -> bool:
    last = max(one.day for one in quotes)
    known, per = [one for one in quotes if one.day == last and one.official], official_rate(base, last)
    if len(known) < 2 or not per or any(one.currency == base for one in known):
        return False
    return all(_is_off(one, _CLOSE * 4) and not _is_off(one, _CLOSE * 2, per) for one in known)


def _crossed(quotes: list[Quote], base: str) -> list[Quote]:
    for one in quotes:
        if one.currency == base and one.rate != 1:
            raise InputError(f"on line {one.line}, {base} is not at 1, so it is not the base.", "Pass --base CODE.")
    if base == "EUR":
        return quotes
    euros = {one.day: one for one in quotes if one.currency == "EUR"}
    if lacking := next((one for one in quotes if one.day not in euros), None):
        raise InputError(
            f"line {lacking.line} gives a rate against {base}, and no line gives the euro's on {lacking.day}.",
            "Add a line for EUR to each day. If the rates are per euro, pass --base EUR.",
        )
    bases = [one._replace(currency=base, rate=Decimal(1)) for one in euros.values()]
    return [one._replace(rate=one.rate / euros[one.day].rate) for one in quotes + bases if one.currency != "EUR"]


def _ask_about_unquoted_ones(quotes: list[Quote], options: LoadOptions) -> None:
    for one in quotes:
        is_odd = one.rate > 1 if one.currency in _DEARER else one.rate < _PAR and one.currency not in _NEAR_PAR
        if is_odd and not one.official:
            is_turned = _is_inverted(one, options)
            other = Answer("upright", "--forget") if is_turned else Answer("inverse", "--invert", one.currency)
            confirm("odd_rate", one.currency, other, line=one.line, rate=float(one.rate))


def _ask_about_far_ones(quotes: list[Quote], options: LoadOptions) -> None:
    """One question for each currency, on its worst line, or one for a file that is all the other way round."""
    far: dict[str, list[tuple[Quote, Decimal]]] = defaultdict(list)
    checked = set()
    for one in quotes:
        if official := one.official:
            checked.add(one.currency)
            is_inverse = (one.rate - 1) * (official - 1) < 0
            if _is_off(one, _CLOSE if is_inverse else _FAR):
                far[one.currency].append((one, official))
    worst = [max(pairs, key=lambda pair: abs(math.log(pair[0].rate / pair[1]))) for pairs in far.values()]
    inverse = {one.currency for one, official in worst if abs(1 / one.rate / official - 1) <= _FAR}
    is_all = inverse == checked and len({one.currency for one in quotes}) > 1
    for one, official in worst:
        # It holds for later months only while the gap stays about the same.
        about = f"{one.currency}x{float(one.rate / official):.2g}"
        if _is_inverted(one, options):
            others = [Answer("upright", "--forget")]
        else:
            others = [Answer("inverse", "--invert", ALL if is_all else one.currency)] * (one.currency in inverse)
        facts = {"currency": one.currency, "day": one.day, "rate": float(one.rate), "official": official}
        confirm("far_rate", about, *others, line=one.line, **facts)
        if is_all and not is_accepted("far_rate", about):
            return
    _ask_about_unquoted_ones(quotes, options)
