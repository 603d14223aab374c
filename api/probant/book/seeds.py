"""The dbt project's seeds, for code that must use the same words as the models."""

import csv
from functools import cache

from probant.book.project import DBT_PROJECT
from probant.model.fields import Field


def describe_reason(reason: str, language: str = "en") -> str:
    return _reasons()[reason]["description_fr" if language == "fr" else "description"]


def code_of(field: str, spelling: str) -> str | None:
    """The code of a currency, country, sector or product, from any spelling that the models know."""
    return _spellings().get((field, " ".join(spelling.lower().split())))


def known_value(field: Field, text: str) -> str | None:
    """What a text stands for in a category: its code, or the value that the field declares."""
    return code_of(field.name, text) or field.value_of(text)


def region_of(country: str) -> str | None:
    return next((row["region"] for row in _read("regions") if row["country"] == country), None)


@cache
def _reasons() -> dict[str, dict[str, str]]:
    return {row["reason"]: row for row in _read("reasons")}


@cache
def _spellings() -> dict[tuple[str, str], str]:
    return {(row["field"], row["spelling"]): row["code"] for row in _read("spellings")}


def _read(name: str) -> list[dict[str, str]]:
    with (DBT_PROJECT / "seeds" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
