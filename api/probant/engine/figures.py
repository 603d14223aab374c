"""Making figures, and saying one in a sentence."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from probant.book.release.release import Row
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.fitness import vetted_row
from probant.engine.quantities import within
from probant.engine.request import Request
from probant.engine.verdicts import fields_of_verdict
from probant.language.words import CENT
from probant.model.answer import Figure

Range = tuple[Decimal, Decimal | None, Decimal | None]


def cents(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else amount.quantize(CENT, ROUND_HALF_UP) + 0


def ratio(part: Decimal | int, whole: Decimal | int) -> Decimal:
    return (Decimal(part) / Decimal(whole)).quantize(Decimal("0.000001"), ROUND_HALF_UP)


def money_figure(request: Request, name: str, subject: str | None, ends: Range, **more: Any) -> Figure:
    value, low, high = map(cents, ends)
    assert value is not None
    return Figure(name=name, subject=subject, value=value, unit=request.currency, low=low, high=high, **more)


def share_figure(request: Request, name: str, subject: str | None, ends: Range, **more: Any) -> Figure:
    """A part of the book, with its range and its share."""
    share = {"share": ratio(ends[0], request.book_value)} if request.book_value > 0 else {}
    return money_figure(request, name, subject, ends, **share, **more)


def subject_figure(request: Request, whole: Row, ends: Range | None = None) -> Figure:
    """From a row of fct_subject_totals, with the verdict on all of it. `ends` are those of a part."""
    ends = ends or (whole["value"], whole["low"], whole["high"])
    verdict = fields_of_verdict(vetted_row(request, whole, request.level))
    return share_figure(request, "exposure", whole["name"], ends, key=whole["counterparty_key"], **verdict)


def amount_figures(request: Request, scope: Scope, subject: str | None, **more: Any) -> list[Figure]:
    """The kept rows per currency, unconverted and unrounded."""
    return [
        Figure(name="amount", subject=subject, value=trimmed(row["amount"], 2), unit=row["currency"], **more)
        for row in run(request.book, "amounts", scope=scope)
    ]


def count_figure(name: str, count: int, unit: str, subject: str | None = None, **more: Any) -> Figure:
    return Figure(name=name, subject=subject, value=Decimal(count), unit=unit, **more)


def ranged(request: Request, figure: Figure, *, signed: bool = False) -> str:
    """A sum of money, and its range where that is wider."""
    return with_range(request, figure.value, figure.low, figure.high, signed=signed)


def with_range(
    request: Request, value: Decimal, low: Decimal | None, high: Decimal | None, *, signed: bool = False
) -> str:
    words = request.words
    return within(words, lambda amount: words.money(amount, request.currency, signed=signed), value, low, high)


def trimmed(number: Decimal, places: int) -> Decimal:
    """Exact, with no zeros at its end beyond so many decimals."""
    whole, _, decimals = f"{number:f}".partition(".")
    return Decimal(f"{whole}.{decimals.rstrip('0').ljust(places, '0')}") if number else Decimal(0).scaleb(-places)
