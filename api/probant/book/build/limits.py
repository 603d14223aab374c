"""The prepared sources that verdicts rest on: each date's limits, its stated facts, and the figures it should meet."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from probant.book.catalog import Delivery, Remark
from probant.book.seeds import code_of
from probant.model.errors import InputError
from probant.model.policy import Policy

if TYPE_CHECKING:  # A question imports this module, and has no need of name matching.
    from probant.book.build.parties import Records

_EEA = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK"
_LAST_LINE = 2**32 - 1


def book_limits(day: date, policy: Policy) -> Records:
    limits = policy.limits
    amounts = (limits.tier1_at(day), limits.concentration, limits.institution)
    countries = equivalent_countries(policy)
    facts = (limits.protection is not None, countries, limits.equivalent_countries is not None, limits.undrawn)
    return [(day, *amounts, limits.gsii, *facts, policy.ledger.tolerance)]


def equivalent_countries(policy: Policy) -> list[str]:
    """Where a bank is surely an institution."""
    return [*_EEA.split(), *map(_country_code, policy.limits.equivalent_countries or [])]


def controls_of(day: date, deliveries: list[Delivery]) -> Records:
    stated = [(one, remark) for one in deliveries for remark in one.remarks if remark.code != "doubtful_total"]
    return [
        (
            *(day, number, delivery.source, delivery.date, _kind(remark), remark.file, remark.line, remark.currency),
            *(round(amount, 6) for amount in (remark.expected, remark.found, remark.tolerance)),
            *_span(delivery, remark),
        )
        for number, (delivery, remark) in enumerate(stated, 1)
    ]


def _country_code(text: str) -> str:
    if code := code_of("country", text):
        return code
    raise InputError(
        f"limits.equivalent_countries names {text!r}, which is no country.", "Give its ISO code, such as CH or GB."
    )


def _kind(remark: Remark) -> str:
    return "total_line" if remark.code == "control_total" and remark.line else remark.code


def _span(delivery: Delivery, remark: Remark) -> tuple[int, int]:
    """Its first and last rows, each as its part and its line in one number."""
    parts = remark.part_nos or [part.part_no for part in delivery.parts]
    return min(parts) << 32 | (remark.first_line or 0), max(parts) << 32 | (remark.last_line or _LAST_LINE)
