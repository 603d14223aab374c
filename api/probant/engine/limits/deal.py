"""A proposed deal as a row: what the plan says of it, what its counterparty's rows agree on, and what follows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from functools import cached_property

from probant.book.seeds import region_of
from probant.engine.compiler.queries import run
from probant.engine.limits.extra_row import ZERO, ExtraRow, Span
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.engine.subjects import Subject, subject_in
from probant.language.words import CENT
from probant.model.fields import PARTIES, Field
from probant.model.units import read_value

Value = str | Decimal | date | None
NEW = "\x1f"  # Opens a key that no line of the book has.
_BANDS = {"0-1y": 1, "1-2y": 2, "2-5y": 5}


@dataclass
class Deal:
    request: Request
    subject: Subject
    needed: Iterable[str]  # The fields that some rule reads.

    @property
    def is_newcomer(self) -> bool:
        return self.subject.number is None

    @cached_property
    def currency(self) -> str:
        """That of its amounts."""
        return str(self._typed.get("currency") or self.request.currency)

    @cached_property
    def rate(self) -> Decimal:
        """What one unit of its currency is worth in the reporting one."""
        request, rates = self.request, self.request.book.entry.rates
        if self.currency == request.currency:
            return Decimal(1)
        if lacking := next((one for one in (self.currency, request.currency) if one not in rates), None):
            day = request.words.day(request.book.date)
            raise Refused("no_data", request.words.say("headroom.no_rate", currency=lacking, date=day))
        return rates[request.currency] / rates[self.currency]

    @cached_property
    def amount(self) -> Decimal:
        return self.converted(self.request.plan.amount or ZERO)

    def converted(self, amount: Decimal) -> Decimal:
        return amount if self.rate == 1 else (amount * self.rate).quantize(CENT, ROUND_HALF_UP)

    def in_own_currency(self, amount: Decimal) -> Decimal:
        return (amount / self.rate).quantize(CENT, ROUND_DOWN)

    @cached_property
    def given(self) -> dict[str, Value]:
        """Money is converted."""
        fields = self.request.book.policy.all_fields
        return {
            name: self.converted(value) if isinstance(value, Decimal) and fields[name].type == "money" else value
            for name, value in self._typed.items()
        }

    def money(self, name: str) -> Decimal:
        value = self.given.get(name)
        return max(value, ZERO) if isinstance(value, Decimal) else ZERO

    @cached_property
    def group(self) -> Subject | None:
        """The one that it falls in: its counterparty's, or the one that a new client joins."""
        request, named = self.request, self._typed.get("group")
        if not named and self.is_newcomer:
            return None
        own = request.directory.bearer_of(self.subject.key) if not self.is_newcomer else None
        groups = [one for one in (own, request.binder.named(str(named)) if named else None) if one]
        found = [subject_in(request.book, request.directory, one, "group") for one in groups]
        if found[0].key != found[-1].key:
            raise Refused(
                "ambiguous", request.words.say("headroom.other_group", name=self.subject.name, group=found[0].name)
            )
        return found[0] if found[0].number is not None else None

    @cached_property
    def assumed(self) -> dict[str, Value]:
        """Left out, and the same on all its counterparty's kept rows. Of money, only 0 tells of another deal."""
        request, fields = self.request, self.request.book.policy.all_fields
        stated = {fields[name].of or name for name in self.given}
        wanted = tuple(one for one in self._own_fields if one.name not in stated)
        if self.is_newcomer or not wanted:
            return {}
        (row,) = run(request.book, "agreed_fields", fields=wanted, people=tuple(sorted(self.subject.people.own)))
        if not row["rows_kept"] and len(self._members) == 1:
            listed = self._members[0]
            return {
                one.name: listed[one.name] for one in wanted if one.name in ("country", "sector") and listed[one.name]
            }
        found = {one: row[f"value{at}"] for at, one in enumerate(wanted) if row[f"agrees{at}"]}
        return {
            one.name: ZERO if one.type == "money" else value
            for one, value in found.items()
            if not (one.type == "money" and value)
        }

    @property
    def unknown(self) -> list[str]:
        """The fields that some rule reads, and that nothing gives."""
        fields = self.request.book.policy.all_fields
        open_ = (fields[name] for name in sorted(self.needed) if name not in self._values)
        names = (one.name for one in open_ if one in self._own_fields or one.origin == "derived")
        return [name for name in names if not any(fields[other].of == name for other in self.needed)]

    def row(self, amount: Decimal) -> ExtraRow:
        return replace(self._row, numbers={**self._row.numbers, "exposure": Span.exactly(amount)})

    @cached_property
    def _row(self) -> ExtraRow:
        fields, values, bearer = self.request.book.policy.all_fields, self._values, self.request.directory.bearer_of
        categories = {name: [value] for name, value in values.items() if fields[name].is_category or value is None}
        newcomer = NEW + self.subject.name
        categories["counterparty"] = [bearer(one["counterparty_key"]).key for one in self._members] or [newcomer]
        categories |= {"group": [bearer(self.group.key).key if self.group else newcomer], "deal": [NEW]}
        return ExtraRow(
            {name: frozenset(one and str(one) for one in found) for name, found in categories.items()},  # type: ignore[misc]
            {name: Span.exactly(value) for name, value in values.items() if isinstance(value, Decimal)},
            {name: value for name, value in values.items() if isinstance(value, date)},
            (self.group if self.is_newcomer and self.group else self.subject).people.own,
            self.is_newcomer,
        )

    @cached_property
    def _values(self) -> dict[str, Value]:
        day, fields = self.request.book.date, self.request.book.policy.all_fields
        values = self.assumed | self.given
        if isinstance(years := values.get("residual_years"), Decimal) and abs(years) < 1000:
            whole = _anniversary(day, int(years))
            values.setdefault("maturity_date", whole + timedelta(round((years - int(years)) * 365)))
        derived = {one.name: _derived(one, values[one.of], day) for one in fields.values() if one.of in values}
        return derived | values | {one.name: None for one in fields.values() if one.origin == "earlier"}

    @cached_property
    def _typed(self) -> dict[str, Value]:
        binder, found = self.request.binder, dict[str, Value]()
        for name, text in self.request.plan.deal_fields.items():
            field = binder.field(name)
            is_named = field.is_category and field.name != "group"
            found[field.name] = binder.values_meant(field, text)[0] if is_named else read_value(field, text) or text
            if field.type in ("money", "fraction", "number"):
                found[field.name] = Decimal(text)
        return found

    @cached_property
    def _own_fields(self) -> list[Field]:
        """Those of the needed ones that a row has for itself."""
        fields = (self.request.book.policy.all_fields[name] for name in sorted(self.needed))
        return [one for one in fields if not one.of and one.name not in (*PARTIES, "deal", "exposure", "date")]

    @cached_property
    def _members(self) -> list[dict[str, str]]:
        numbers = tuple(sorted(self.subject.people.own))
        return run(self.request.book, "relatives", level="counterparty", numbers=numbers)


def _derived(field: Field, value: Value, day: date) -> Value:
    """As the macro `derived` has it."""
    if not isinstance(value, date):
        return region_of(value) if field.name == "region" and isinstance(value, str) else None
    if field.name == "residual_years":
        return Decimal((value - day).days) / 365
    if field.name == "maturity_band":
        return next((band for band, years in _BANDS.items() if value <= _anniversary(day, years)), "5y+")
    return str(value.year)


def _anniversary(day: date, years: int) -> date:
    return day.replace(year=day.year + years, day=min(day.day, 28) if day.month == 2 else day.day)
