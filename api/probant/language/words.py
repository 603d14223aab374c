"""Sentences, numbers and dates in one language."""

import tomllib
from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal

from probant.model.plan import Language

CENT = Decimal("0.01")


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language
        tables = tomllib.loads((Path(__file__).with_name("texts") / language / "answers.toml").read_text("utf-8"))
        self._locale = tables.pop("locale")
        self.sentences: dict[str, str] = {
            f"{table}.{key}": sentence for table, entries in tables.items() for key, sentence in entries.items()
        }
        self._babel = Locale.parse(self._locale["name"])
        self.number = lru_cache(4096)(self._number)  # A statement's numbers are written again to check it.

    def say(self, key: str, /, **slots: object) -> str:
        return self.sentences[key].format(**slots)

    def counted(self, key: str, count: int | Decimal, /, **slots: object) -> str:
        """A sentence about a count, in its `_one` form where the language wants the singular."""
        is_singular = str(abs(int(count))) in self._locale["singular_counts"].split() and f"{key}_one" in self.sentences
        return self.say(f"{key}_one" if is_singular else key, count=self.number(count), **slots)

    def _number(self, value: int | Decimal, places: int = 0) -> str:
        rounded = Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        return format_decimal(rounded + 0, "#,##0." + "0" * places if places else "#,##0", self._babel)

    def money(self, value: Decimal, currency: str, *, signed: bool = False) -> str:
        sign = "+" if signed and value > 0 else ""
        return self.say("format.money", number=sign + self.number(value, 2), currency=currency)

    def percent(self, share: Decimal) -> str:
        return self.say("format.percent", number=self.number(share * 100, 1))

    def day(self, day: date) -> str:
        text = format_date(day, "long", self._babel)
        return self.say("format.first_of_month", rest=text[2:]) if day.day == 1 else text

    def listed(self, items: Iterable[str], last: str = "and") -> str:
        *first, final = list(items) or [""]
        return f"{', '.join(first)} {self.sentences[f'format.{last}']} {final}" if first else final

    def field(self, field: str) -> str:
        return self.sentences.get(f"field.{field}", field)

    def label(self, field: str, code: str | None) -> str:
        """What people call a value of a category."""
        if code is None:
            return self.sentences["format.blank"]
        if field == "country":
            return str(self._babel.territories.get(code, code))
        return self.sentences.get(f"{field}.{code}", code) if field in ("sector", "product") else code


@cache
def words_in(language: Language) -> Words:
    return Words(language)
