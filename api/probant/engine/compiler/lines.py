"""Working an analysis out: the one compiler from a plan to its lines."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, Literal, NamedTuple

import duckdb

from probant.book.release.release import Book, Release, Row
from probant.engine.compiler.binder import OWN_FIELDS, Binder
from probant.engine.compiler.layout import Layout, Slot
from probant.engine.compiler.measures import Frame, Term, Terms
from probant.engine.compiler.queries import fetch, remembered, render, run
from probant.engine.compiler.recount import agrees, recount
from probant.engine.compiler.totals import Tally
from probant.engine.refusal import Refused
from probant.language.words import Words
from probant.model.analysis import Analysis
from probant.model.fields import Field

MOST_MEMBERS = 100_000
MOST_ROWS_READ = 300_000_000
MOST_ROWS_HELD = 25_000_000  # By deal, or for a median, each row takes memory.
_ROWS_AT_ONCE = 10_000
_BANDED_FROM_ROWS, _PERCENT, _FEWEST = 500_000, 2, 2000  # The book, its sample, and the least of that in scope.
_OVERFLOWS = (duckdb.OutOfRangeException, duckdb.ConversionException)


class Ends(NamedTuple):
    value: Decimal
    low: Decimal | None
    high: Decimal | None


@dataclass(frozen=True)
class Line:
    query: Layout
    row: Row

    @property
    def slot(self) -> int:
        return int(self.row["line"])

    @property
    def labels(self) -> list[str | None]:
        """Its keys as people read them, in the order of `by`."""
        day, keys = self.query.slots[self.slot].book.date.isoformat(), self.query.keys
        return [self.row[f"label{keys.index(key)}"] if key in keys else day for key in self.query.by]

    @property
    def keys(self) -> list[str | None]:
        """What tells it from a namesake, in the order of `Layout.keys`."""
        return [self.row[f"k{index}"] for index in range(len(self.query.keys))]

    def ends(self, measure: int) -> Ends | None:
        name = f"m{self.query.measures[measure]}"
        return None if self.row[name] is None else Ends(*(self.row[name + end] for end in ("", "_low", "_high")))

    def beside(self, what: str, measure: int) -> Decimal | None:
        """Its `actual` or its `covered`."""
        term = self.query.beside.get((what, measure))
        return None if term is None else self.row[f"m{term}"]


@dataclass(eq=False)
class Result:
    query: Layout
    fields: list[Field]  # Those that it reads, outside any `among`.
    inner: list["Result"]  # One for each `among`.
    dates_left_out: list[date]  # Of a series: those at which some field is not loaded.
    rows: list[Row] = field(default_factory=list)
    agrees: bool = False  # Whether the second path meets it, and each `among`.

    @property
    def summary(self) -> Row:
        return self.rows[0]

    @property
    def tally(self) -> Tally:
        return Tally.of(self.summary)

    @property
    def lines(self) -> list[Line]:
        test = "may_pass" if self.query.with_possible else "is_passing"
        return [Line(self.query, row) for row in self.rows if row[test]]

    @property
    def is_truncated(self) -> bool:
        return self.count("passing") > len(self.rows)

    @property
    def is_in_doubt(self) -> bool:
        """Whether doubt could change which lines pass `having` or `n`."""
        plan = self.query.analysis
        return bool(plan.having or plan.n) and self.count("possible") != self.count("sure")

    def count(self, which: Literal["passing", "sure", "possible"]) -> int:
        """Of the lines that pass as they are, under every reading, or under some."""
        return self.summary[f"lines_{which}"] or 0

    def members(self) -> list[list[str]]:
        """The keys of its lines, of those that surely are lines, and of those that may be."""
        rows = [row for row in self.rows if row["k0"] is not None]
        return [[row["k0"] for row in rows if row[test]] for test in ("is_passing", "is_sure", "may_pass")]

    def every_line(self) -> Iterator[Line]:
        """However many there are, a few at a time."""
        query, book = replace(self.query, most=None), self.query.slots[-1].book
        with book.cursor() as cursor:
            cursor.execute(*render(book, "analysis", query=query))
            names = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                found = (dict(zip(names, row, strict=True)) for row in rows)
                yield from (Line(query, row) for row in found if row["is_passing"])


def work_out(release: Release, words: Words, analysis: Analysis, template: str = "", **options: Any) -> Result:
    """`options` are those of `Layout`. Another template may make something else of the same lines."""
    inner: list[Result] = []
    binder = binder_for(release, words, analysis.date, inner)
    book = binder.book_at(binder.day)

    def anew() -> Result:
        result = _lay_out(analysis, binder, inner, options)
        try:
            with ThreadPoolExecutor(1) as beside:
                # Over rows, the second path runs while DuckDB plans the first, which takes one core only.
                second = partial(copy_context().run, recount, result.query, binder)
                counts = beside.submit(second).result if result.query.reads_rows else second
                result.query, result.rows = _lines_of(result.query, book, template or result.query.template)
            result.agrees = agrees(result.query, result.summary, counts()) and all(one.agrees for one in inner)
        except _OVERFLOWS:
            raise Refused("unsupported", words.say("refusal.overflow")) from None
        except duckdb.OutOfMemoryException:
            raise Refused("unsupported", words.say("refusal.memory", mb=release.policy.build.memory_limit_mb)) from None
        return result

    return remembered(book, (template, analysis.model_dump_json(exclude_defaults=True), *options.items()), anew)


def _lines_of(query: Layout, book: Book, template: str) -> tuple[Layout, list[Row]]:
    """The quickest way first. It fails loudly where it will not do."""
    try:
        if bands := _bands(query):
            with suppress(duckdb.InvalidInputException):
                return query, fetch(book, render(book, template, query=replace(query, bands=bands)))
        return query, fetch(book, render(book, template, query=query))
    except _OVERFLOWS:
        query = replace(query, is_roomy=True)
        return query, fetch(book, render(book, template, query=query))


def _bands(query: Layout) -> dict[tuple[int, int], list[Decimal]]:
    """Where the middle should lie, for the medians of a large book. Lines by a key would each need their own."""
    bands = {}
    for at, slot in enumerate(query.slots):
        rows = sum(source.rows_kept for source in slot.book.entry.sources.values())
        if query.keys or slot.scope.changes or slot.scope.earlier or rows < _BANDED_FROM_ROWS:
            continue
        for term in (one for one in query.terms if one.op == "median"):
            scope = slot.scope.narrowed(*(slot.wheres[index] for index in term.wheres))
            for row in run(slot.book, "band", scope=scope, field=term.fields[0], percent=_PERCENT, fewest=_FEWEST):
                bands[at, query.cell_of(term)] = row["band"]
    return bands


def binder_for(release: Release, words: Words, day: date | None, inner: list[Result]) -> Binder:
    """The analyses of its `among` conditions are added to `inner`."""

    def members_of(analysis: Analysis) -> Result:
        result = work_out(release, words, analysis, most=MOST_MEMBERS, with_possible=True)
        if result.count("possible") > MOST_MEMBERS:
            raise Refused("unsupported", words.say("refusal.too_many_members", most=words.number(MOST_MEMBERS)))
        inner.extend([result] * (result not in inner))
        return result

    return Binder(release, words, day or release.dates[-1], members_of)


def lacking(book: Book, fields: list[Field]) -> Field | None:
    """A field that no source has in this book. A book with no kept row lacks nothing."""
    is_empty = not any(source.rows_kept for source in book.entry.sources.values())
    held = {*OWN_FIELDS, *(name for name in book.entry.fields if book.entry.values.get(name, True))}
    absent = (one for one in fields if one.name not in held)
    return None if is_empty else next(absent, None)


def require_fields(book: Book, fields: list[Field], words: Words) -> None:
    if absent := lacking(book, fields):
        absent = book.policy.all_fields[absent.of] if absent.of else absent
        slots = {"field": absent.wording[words.language].label, "name": absent.name, "date": words.day(book.date)}
        raise Refused("unsupported", words.say("refusal.not_loaded", **slots))


def _lay_out(analysis: Analysis, binder: Binder, inner: list[Result], options: dict[str, Any]) -> Result:
    release, words, day = binder.release, binder.words, binder.day
    terms = Terms(release.policy)
    measures = [terms.measure(one, Term("sum")) for one in analysis.measures]
    beside = {
        ("covered", at): term for at, one in enumerate(analysis.measures) if (term := terms.covered(one, Term("sum")))
    }
    for at, one in enumerate(analysis.measures if analysis.assume else ()):
        beside["actual", at] = terms.measure(one, Term("sum", frame=Frame(is_actual=True)))
    keys = [binder.field(name) for name in analysis.by]
    is_series = any(key.name == "date" for key in keys)

    read = [*(one for term in terms for one in term.fields), *keys]
    read += binder.fields_of([analysis.where, *terms.wheres, *(guess.where for guess in analysis.assume)])
    fields = list(dict.fromkeys([*read, *(binder.field(guess.field) for guess in analysis.assume if guess.field)]))
    require_fields(binder.book_at(day), fields, words)
    before = [one for one in fields if one.origin == "earlier"]
    lag = max(term.frame.lag for term in terms)
    if any(term.op == "tier1" for term in terms) and release.policy.limits.tier1_at(day) is None:
        raise Refused("no_data", words.say("refusal.no_tier1", date=words.day(day)))

    def earlier(one: date | None) -> date | None:
        return one and (analysis.since if analysis.since and one == day and not is_series else release.date_before(one))

    days, left_out = [day], []
    if analysis.since:
        binder.book_at(analysis.since)
        if analysis.since > day or (analysis.since == day and not is_series):
            slots = {"since": words.day(analysis.since), "date": words.day(day)}
            raise Refused("ambiguous", words.say("refusal.since_not_earlier", **slots))
        if not (is_series or lag or before):
            raise Refused("unsupported", words.say("refusal.since_unused"))
    if is_series:
        span = [one for one in release.dates if (analysis.since or one) <= one <= day]
        left_out = [one for one in span if lacking(release.book(one), fields)]
        days = [one for one in span if one not in left_out]
    elif lag or before:
        if not (since := earlier(day)):
            raise Refused("no_data", words.say("refusal.no_earlier_date", date=words.day(day)))
        require_fields(binder.book_at(since), fields if lag else before, words)

    wanted: dict[tuple[date, Frame], tuple[date, bool]] = {}  # A slot is a date, and whether the what-if changes it.
    for line in days:
        for frame in {Frame(), *(term.frame for term in terms)}:
            then: date | None = line
            for _ in range(frame.lag):
                then = earlier(then)
            if then and not lacking(release.book(then), fields):
                wanted[line, frame] = (then, bool(analysis.assume) and then == day and not frame.is_actual)
    places = sorted(set(wanted.values()))
    _check_size(release, words, [one for one, _ in places], keys, terms)

    def slot(one: date, is_assumed: bool) -> Slot:
        book, then = release.book(one), earlier(one) if before else None
        scope = binder.scope(analysis.where, book, release.book(then) if then else None)
        changes = tuple(binder.change(guess, book) for guess in analysis.assume if is_assumed)
        return Slot(book, replace(scope, changes=changes), tuple(binder.filter(where, book) for where in terms.wheres))

    lines = {line: places.index(wanted[line, Frame()]) for line in days}
    reach = {(lines[line], frame): places.index(wanted[line, frame]) for line, frame in sorted(wanted, key=repr)}
    holders = release.book(day).entry
    is_partial = any(len(holders.fields.get(one.name, holders.sources)) < len(holders.sources) for one in fields)
    slots_read = [slot(*place) for place in places]
    query = Layout(analysis, terms, measures, slots_read, list(lines.values()), reach, beside, wants_sources=is_partial)
    return Result(replace(query, **options), fields, inner, left_out)


def _check_size(release: Release, words: Words, days: list[date], keys: list[Field], terms: Terms) -> None:
    rows = sum(source.rows_loaded for day in days for source in release.manifest.books[day].sources.values())
    holds_rows = any(key.name == "deal" for key in keys) or any(term.op == "median" for term in terms)
    if rows > (most := MOST_ROWS_HELD if holds_rows else MOST_ROWS_READ) and len(days) > 1:
        raise Refused("unsupported", words.say("refusal.too_large", rows=words.number(rows), most=words.number(most)))
