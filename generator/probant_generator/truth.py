"""The truth beside the dirty files: the real book, and what each raw line should become. Written and read here.

In `readings`, `|` parts the alternatives and `+` joins the deals of one: a product, a currency, the amount, then its
value, provision, collateral, guaranteed, undrawn and RWA in euros. `0` is no deal.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from probant_generator.model import MONEY, Deal, Line, Terms, decimal_text
from probant_generator.months import Month

# fmt: off
BOOK_HEADER = ["source", "line", "exposure_id", "counterparty", "product", "currency", "amount", "value", "rating"]
LINES_HEADER = ["source", "line", "status", "reasons", "flags", "exposure_id", "counterparty", "candidate", "product",
                "currency", "amount", "value", *MONEY, "as_of", *Terms._fields, "guarantor", "exempt",
                "mitigation_ignored", "unbounded", "readings"]
# fmt: on
_CURRENCY_UNKNOWN = {"missing_currency", "currency_conflict", "unknown_currency"}


class Piece(NamedTuple):
    """A deal, as part of a reading. All money but `amount` is in euros, and 0 stands for a blank cell."""

    product: str
    currency: str
    amount: Decimal
    value: Decimal
    provision: Decimal
    collateral: Decimal
    guaranteed: Decimal
    undrawn: Decimal
    rwa: Decimal


@dataclass(frozen=True, slots=True)
class TrueDeal:
    source: str
    line: int  # The raw line that reports it, rightly or not.
    exposure_id: str
    counterparty: str
    product: str
    currency: str
    amount: Decimal
    value: Decimal
    rating: str


@dataclass(frozen=True, slots=True)
class TrueLine:
    """A raw line, cleaned as it should be."""

    source: str
    line: int
    status: str
    reasons: frozenset[str]
    flags: frozenset[str]  # Of kept lines only.
    exposure_id: str
    counterparty: str
    candidate: str
    product: str
    currency: str
    amount: Decimal
    value: Decimal
    as_of: date
    stated: Piece
    terms: Terms
    guarantor: str
    is_exempt: bool
    is_mitigation_ignored: bool
    is_unbounded: bool
    readings: tuple[tuple[Piece, ...], ...]  # A kept line with no doubt has one, a duplicate none.

    @property
    def place(self) -> tuple[str, int]:
        return self.source, self.line


def book_record(number: int, deal: Deal, month: Month) -> list[object]:
    names = [deal.source, number, deal.id, deal.party.name, deal.product, deal.currency]
    return [*names, *_money(deal, month)[:2], deal.terms.rating]


def line_record(number: int, line: Line, flags: tuple[str, ...], month: Month) -> list[object]:
    deal = line.deal
    fate = [deal.source, number, line.status, " ".join(line.reasons), " ".join(flags) if line.status == "kept" else ""]
    currency = "" if line.reasons and _CURRENCY_UNKNOWN.intersection(line.reasons) else deal.currency
    cleaned = [deal.id, deal.party.name, line.candidate, deal.product, currency, *_money(deal, month), deal.as_of]
    marks = ["yes" if mark else "" for mark in (deal.is_exempt, line.is_mitigation_ignored, line.is_unbounded)]
    readings = " | ".join(" + ".join(_piece(one, month) for one in reading) or "0" for reading in line.readings)
    return [*fate, *cleaned, *deal.terms, deal.guarantor, *marks, readings]


def _money(deal: Deal, month: Month) -> list[str]:
    in_euros = (month.in_euros(getattr(deal, name), deal.currency) for name in ("amount", *MONEY))
    return [decimal_text(cents) for cents in (deal.amount, *in_euros)]


def _piece(deal: Deal, month: Month) -> str:
    return " ".join((deal.product, deal.currency, *_money(deal, month)))


def read_book(path: Path) -> Iterator[TrueDeal]:
    for source, line, deal, name, product, currency, amount, value, rating in map(dict.values, _records(path)):
        yield TrueDeal(source, int(line), deal, name, product, currency, Decimal(amount), Decimal(value), rating)


def read_lines(path: Path) -> Iterator[TrueLine]:
    for record in _records(path):
        stated = _read_piece(*(record[name] for name in Piece._fields))
        yield TrueLine(
            source=record["source"],
            line=int(record["line"]),
            status=record["status"],
            reasons=frozenset(record["reasons"].split()),
            flags=frozenset(record["flags"].split()),
            exposure_id=record["exposure_id"],
            counterparty=record["counterparty"],
            candidate=record["candidate"],
            product=record["product"],
            currency=record["currency"],
            amount=Decimal(record["amount"]),
            value=Decimal(record["value"]),
            as_of=date.fromisoformat(record["as_of"]),
            stated=stated,
            terms=Terms(*(record[name] for name in Terms._fields)),
            guarantor=record["guarantor"],
            is_exempt=bool(record["exempt"]),
            is_mitigation_ignored=bool(record["mitigation_ignored"]),
            is_unbounded=bool(record["unbounded"]),
            readings=_read_readings(record, stated),
        )


def _read_readings(record: dict[str, str], stated: Piece) -> tuple[tuple[Piece, ...], ...]:
    if record["readings"]:
        readings = ([] if text == "0" else text.split(" + ") for text in record["readings"].split(" | "))
        return tuple(tuple(_read_piece(*piece.split(" ")) for piece in reading) for reading in readings)
    return ((stated,),) if record["status"] == "kept" else ()


def _read_piece(product: str, currency: str, *money: str) -> Piece:
    return Piece(product, currency, *map(Decimal, money))


def _records(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)
