"""From the conditions of a plan to the filters of one book."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from probant.book.release.directory import Counterparty
from probant.book.release.release import Book, Release
from probant.book.seeds import known_value
from probant.engine.compiler.queries import run
from probant.engine.compiler.relations import DEAL_KEY, FAMILY
from probant.engine.compiler.scope import (
    Bound,
    Change,
    Either,
    Filter,
    IsBlank,
    Members,
    Outside,
    People,
    Scope,
    Values,
)
from probant.engine.refusal import Refused
from probant.language.words import Words
from probant.model.analysis import (
    All,
    Among,
    Analysis,
    AnyOf,
    Assumption,
    Blank,
    Compare,
    Condition,
    In,
    Not,
    Part,
    Segment,
)
from probant.model.fields import PARTIES, Field
from probant.model.folding import plain
from probant.model.units import NUMERIC, is_year, read_value

if TYPE_CHECKING:
    from probant.engine.compiler.lines import Result

OWN_FIELDS = {FAMILY.name: FAMILY}


@dataclass
class Binder:
    """`day` is the plan's date, which an `among` inherits."""

    release: Release
    words: Words
    day: date
    members_of: Callable[[Analysis], "Result"]

    def field(self, name: str) -> Field:
        return OWN_FIELDS.get(name) or self.release.policy.all_fields[name]

    def fields_of(self, conditions: Iterable[Part | None]) -> Iterator[Field]:
        """Those that they read, outside the analysis of any `among`."""
        for one in filter(None, conditions):
            if isinstance(one, Segment):
                yield from self.fields_of([self.release.policy.definitions.segments[one.segment].at(self.day)])
            elif isinstance(one, All | AnyOf | Not):
                yield from self.fields_of(one.parts())
            elif isinstance(one, In | Compare | Blank | Among):
                yield self.field(one.field)

    def book_at(self, day: date) -> Book:
        if day not in self.release.dates:
            nearest = sorted(sorted(self.release.dates, key=lambda known: abs(known - day))[:6])
            known = self.words.listed(map(self.words.day, nearest))
            raise Refused("no_data", self.words.say("refusal.no_date", date=self.words.day(day), known=known))
        return self.release.book(day)

    def scope(self, condition: Condition | None, book: Book, earlier: Book | None) -> Scope:
        parts = condition.all if isinstance(condition, All) else [condition] if condition else []
        return Scope(tuple(self.filter(part, book) for part in parts), earlier)

    def filter(self, condition: Condition, book: Book) -> Filter:
        match condition:
            case All():
                return Scope(tuple(self.filter(part, book) for part in condition.all))
            case AnyOf():
                return Either(tuple(self.filter(part, book) for part in condition.any))
            case Not():
                return Outside(self.filter(condition.not_, book))
            case Segment():
                return self.filter(self.release.policy.definitions.segments[condition.segment].at(book.date), book)
        subject = self.field(condition.field)
        match condition:
            case Blank():
                return IsBlank(subject) if condition.blank else Outside(IsBlank(subject))
            case Among():
                return Members(*(self.line_of(subject, keys, book) for keys in self.members(condition).members()))
            case Compare():
                return self._compared(subject, condition, book)
        return self._one_of(subject, condition, book)

    def members(self, condition: Among) -> "Result":
        inner = condition.among
        return self.members_of(inner.model_copy(update={"by": [condition.field], "date": inner.date or self.day}))

    def line_of(self, key: Field, values: Iterable[str], book: Book, *, is_line: bool = False) -> Values | People:
        """The rows of the lines that have these keys."""
        if key.name in PARTIES:
            return self.people(values, key, book)
        return Values(DEAL_KEY if key.name == "deal" else key, tuple(values), is_line)

    def people(self, keys: Iterable[str], level: Field, book: Book) -> People:
        rows = run(book, "people", keys=self.every_key(keys), level=level.name.strip("\x1f"))
        return People.of([(row["counterparty_no"], row["is_certain"]) for row in rows])

    def every_key(self, keys: Iterable[str]) -> str:
        """As JSON, with the keys that their bearers had at other dates."""
        former = self.release.contents.directory.former_keys
        return json.dumps([one for key in keys for one in (key, *former.get(key, ()))])

    def named(self, text: str) -> Counterparty:
        words, found = self.words, self.release.contents.directory.find(text)
        if not found:
            raise Refused("unknown_counterparty", words.say("refusal.unknown_counterparty", name=text))
        if len(found) > 1:
            bearers = [f"{one.name} ({one.ids[0] if one.ids else one.key})" for one in found[:8]]
            raise Refused("ambiguous", words.say("refusal.namesakes", name=text, bearers=words.listed(bearers)))
        return found[0]

    def change(self, guess: Assumption, book: Book) -> Change:
        money = [one for one in self.release.policy.all_fields.values() if one.type == "money"]
        fields = [self.field(guess.field)] if guess.field else [one for one in money if one.name in book.entry.fields]
        times = Decimal(1) if guess.times is None else guess.times
        return Change(
            self.scope(guess.where, book, None), tuple(fields), _plain(times), _plain(guess.plus or Decimal(0))
        )

    def values_meant(self, subject: Field, text: str) -> list[str]:
        """The release's spellings of a value. One that means nothing must not pass for an empty result."""
        books = self.release.manifest.books
        if subject.name == "deal":
            found = [text] * any(run(self.release.book(day), "deal", id=text) for day in reversed(books))
        elif is_year(subject):
            found = [text]
        else:
            known = {value for one in books.values() for value in one.values.get(subject.name, ())}
            known |= {source for one in books.values() for source in one.sources if subject.name == "source"}
            code = text if text in known and subject.origin == "core" else known_value(subject, text)
            if subject.dimension and self.release.is_upgraded:  # It holds their values as they were typed.
                code = None
            found = [code] if code else sorted(value for value in known if plain(value) == plain(text.strip()))
        if not found:
            name = subject.wording[self.words.language].label
            raise Refused("unsupported", self.words.say("refusal.unknown_value", field=name, value=text))
        return found

    def _one_of(self, subject: Field, condition: In, book: Book) -> Filter:
        if subject.name in PARTIES or subject is FAMILY:
            return self.people([self.named(text).key for text in condition.in_], subject, book)
        if subject.is_category:
            return Values(subject, tuple(value for text in condition.in_ for value in self.values_meant(subject, text)))
        tests = (Compare(field=subject.name, op="between", value=text, to=text) for text in condition.in_)
        return Either(tuple(self._compared(subject, test, book) for test in tests))

    def _compared(self, subject: Field, test: Compare, book: Book) -> Filter:
        ends = {">=": test.value, "<=": test.to} if test.to else {test.op: test.value}
        bounds = {op: read_value(subject, text) for op, text in ends.items()}
        if subject.type in (*NUMERIC, "date"):
            return Scope(tuple(Bound(subject, op, value) for op, value in bounds.items()))  # type: ignore[arg-type]
        held = book.entry.values.get(subject.name, [])
        scale = list(subject.order) or sorted({*held, *map(str, bounds.values())})
        first, last = 0, len(scale)
        for op, value in bounds.items():
            place = scale.index(str(value)) + (op in (">", "<="))
            first, last = (place, last) if ">" in op else (first, place)
        inside = Values(subject, tuple(scale[first:last]))
        # A value that is off the scale may stand anywhere on it.
        return Members(inside, inside, Values(subject, (*inside.values, *(one for one in held if one not in scale))))


def _plain(number: Decimal) -> Decimal:
    """With no needless decimals, and no exponent."""
    return Decimal(f"{number.normalize():f}")
