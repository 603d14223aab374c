"""A plan, bound to one release: its book, its subjects and its scope."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from probant.book.release.directory import Directory
from probant.book.release.release import Book, Release
from probant.engine.compiler.binder import Binder
from probant.engine.compiler.lines import Result, binder_for, require_fields, work_out
from probant.engine.compiler.relations import FAMILY
from probant.engine.compiler.scope import People, Scope
from probant.engine.compiler.totals import EXPOSURE, Total
from probant.engine.oversight import Oversight
from probant.engine.subjects import Subject, subject_in
from probant.language.words import Words
from probant.model.analysis import Analysis, Condition, In, Measure, Not, all_of
from probant.model.errors import InputError
from probant.model.fields import PARTIES
from probant.model.plan import Plan
from probant.model.units import Checker

LIST_LENGTH = 100


@dataclass
class Request:
    plan: Plan
    release: Release
    words: Words
    today: date
    oversight: Oversight = field(default_factory=Oversight)
    vets_verdicts: bool = True  # Not for a stored answer in which none was withheld: it may predate the rule.
    results: list[Result] = field(default_factory=list)  # Every analysis that it ran, for the crosscheck.

    def __post_init__(self) -> None:
        checker = Checker(self.release.policy)
        if self.plan.intent == "analysis":
            checker.analysis(self.plan.analysis)
        else:
            checker.condition(self.plan.where, "where")
            checker.deal(self.plan.deal_fields)
            for name in (*self.plan.only, *self.plan.except_, *self.plan.keys):
                checker.category(
                    self.field_name(name),
                    "by" if name in self.plan.keys else "only" if name in self.plan.only else "except",
                )
            if self.plan.intent == "breakdown" and self.field_name(self.plan.keys[0]) in (*PARTIES, "deal"):
                raise InputError(
                    f"by: a breakdown is not by {self.plan.by}.", "Use top_counterparties, or an analysis."
                )
        self.definitions = checker.names

    @cached_property
    def binder(self) -> Binder:
        return binder_for(self.release, self.words, self.plan.date, self.results)

    @cached_property
    def where(self) -> Condition | None:
        """The plan's filters, without its subjects."""
        only = [self._filter(name, texts) for name, texts in self.plan.only.items()]
        return all_of(self.plan.where, *only, *(Not(not_=self._filter(*entry)) for entry in self.plan.except_.items()))

    def about(self, *subjects: Subject) -> Condition | None:
        """The filters, and any of these subjects."""
        return all_of(self.where, In(field=self.level, in_=[one.key for one in subjects]) if subjects else None)

    def analyse(self, *measures: Measure, where: Condition | None, plan: Any = None, **options: Any) -> Result:
        """Work out what a plain intent stands for. `plan` holds further keys of the analysis."""
        analysis = Analysis.model_construct(measures=list(measures), where=where, date=self.plan.date, **plan or {})
        return self.result_of(analysis, is_plain=True, **options)

    def result_of(self, analysis: Analysis, **options: Any) -> Result:
        self.results.append(work_out(self.release, self.words, analysis, **options))
        return self.results[-1]

    def total(self, *subjects: Subject) -> Total:
        return Total.of_line(self.analyse(EXPOSURE, where=self.about(*subjects)).summary)

    def field_name(self, name: str) -> str:
        """What `only`, `except` and a breakdown mean by a name."""
        return found.name if (found := self.release.policy.all_fields.for_filter(name)) else name

    @cached_property
    def book(self) -> Book:
        return self.book_at(self.plan.date or self.release.dates[-1])

    @cached_property
    def scope(self) -> Scope:
        """The plan's filters, without its subjects."""
        return self.scope_in(self.book, None if self.plan.intent == "limits" else self.plan.since)

    @cached_property
    def subjects(self) -> list[Subject]:
        found = (
            Subject(text, text)
            if self.plan.is_for_a_newcomer and not self.directory.find(text)
            else self.subject(text, self.book, self.level)
            for text in self.plan.subjects
        )
        return list({subject.key: subject for subject in found}.values())

    @cached_property
    def subjects_scope(self) -> Scope:
        """The filters, and any of the subjects."""
        return self.scope.narrowed(everyone_of(self.subjects)) if self.subjects else self.scope

    @property
    def level(self) -> str:
        return "group" if self.plan.level == "group" or self.plan.intent == "large_exposures" else "counterparty"

    @property
    def directory(self) -> Directory:
        return self.release.contents.directory

    @property
    def currency(self) -> str:
        return self.release.policy.reporting_currency

    @property
    def reference_day(self) -> date:
        """The day from which ages count."""
        return self.plan.date or self.today

    @property
    def book_value(self) -> Decimal:
        return self.book.entry.total

    def subject(self, text: str, book: Book, level: str) -> Subject:
        return subject_in(book, self.directory, self.binder.named(text), level)

    def book_at(self, day: date) -> Book:
        return self.binder.book_at(day)

    def scope_in(self, book: Book, earlier: date | None = None) -> Scope:
        fields = list(self.binder.fields_of([self.where]))
        require_fields(book, fields, self.words)
        earlier = earlier or self.release.date_before(book.date)
        looks_back = earlier and any(one.origin == "earlier" for one in fields)
        return self.binder.scope(self.where, book, self.book_at(earlier) if earlier and looks_back else None)

    def _filter(self, name: str, texts: list[str]) -> In:
        is_family = self.field_name(name) == "counterparty" and self.level == "group"
        return In(field=FAMILY.name if is_family else self.field_name(name), in_=texts)


def everyone_of(subjects: list[Subject]) -> People:
    own = frozenset().union(*(subject.people.own for subject in subjects))
    return People(own, frozenset().union(*(subject.people.lookalikes for subject in subjects)) - own)
