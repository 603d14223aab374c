"""A rule of the policy at one date: its lines, their thresholds and their verdicts."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial

from probant.book.release.release import Book
from probant.engine.compiler.layout import Layout
from probant.engine.compiler.lines import Ends, Line, Result
from probant.engine.compiler.queries import remembered
from probant.engine.limits.extra_row import FAR, ZERO, ExtraRow, Maybe, Span, every
from probant.engine.limits.line import Ids, LimitLine
from probant.engine.limits.sums import Sums, hull
from probant.engine.limits.unplaced import row_of_nobody, rows_of_breaks
from probant.engine.refusal import Refused
from probant.engine.request import Request
from probant.engine.verdicts import verdict_of
from probant.model.analysis import Having
from probant.model.errors import InputError
from probant.model.fields import PARTIES, Field
from probant.model.policy.limit_rules import LimitRule, in_force
from probant.model.units import Checker, UnknownNameError, unit_of

_MOST_DEALS = 1000


def rules_in_force(request: Request, book: Book | None = None) -> list["Rule"]:
    book = book or request.book
    return [Rule(request, one, book) for one in book.policy.limits.rules if one.threshold_at(book.date) is not None]


@dataclass
class Rule:
    request: Request
    own: LimitRule
    book: Book

    @cached_property
    def fields(self) -> set[str]:
        """All that it names, and those from which they are derived."""
        checker = Checker(self.book.policy)
        with suppress(InputError):  # Its fault is told with its lines.
            checker.analysis(self.own.plan)
        return {name for one in checker.fields for name in (one.name, one.of) if name}

    @property
    def is_about_parties(self) -> bool:
        return not self.fields.isdisjoint(PARTIES)

    @property
    def result(self) -> Result | None:
        return self._outcome[0][0] if self._outcome[0] else None

    @property
    def query(self) -> Layout:
        assert self.result
        return self.result.query

    @cached_property
    def found(self) -> dict[Ids, Line]:
        return {tuple(line.keys): line for result in self._outcome[0] for line in result.lines}

    @cached_property
    def lines(self) -> list[LimitLine]:
        """The worst first. One that only some doubt lets in is there only if it may be over."""

        def judge_all() -> list[LimitLine]:
            own = [(key,) for key in self._thresholds[0] if len(self.query.keys) == 1] if self.result else []
            judged = [(self.line(ids), line.row["is_passing"]) for ids, line in self.found.items()]
            judged += [(self.line(ids), True) for ids in own if ids not in self.found and self.may_have(ids)]
            lines = [one for one, is_there in judged if one and (is_there or one.status != "within")]
            return sorted([*lines, *self.faults], key=lambda one: one.rank)

        self._outcome  # noqa: B018  Even a remembered result goes to this request's crosscheck.
        return remembered(self.book, ("limit", self.own.name, self.request.words.language), judge_all)

    @cached_property
    def faults(self) -> list[LimitLine]:
        """What cannot be measured is never within."""
        words, result = self.request.words, self.result
        if not result:
            causes = [self._outcome[1]]
        elif not result.tally.rows_kept:
            causes = [words.say("limits.no_row", date=words.day(self.book.date))]
        else:
            has_figure = self.own.plan.having or any(line.ends(0) for line in self.found.values())
            causes = self.stray_lines if has_figure else [words.say("analysis.no_figure")]
        return [self.unmeasured(cause) for cause in causes]

    @property
    def stray_lines(self) -> list[str]:
        """What is wrong with each of its `lines` that names nothing."""
        return self._thresholds[1]

    def unmeasured(self, cause: str, ids: Ids = ()) -> LimitLine:
        open_ends, keys = Ends(ZERO, None, None), self._keys(ids) if ids else {}
        measured = (self.own.name, self.book.date, keys, ids, open_ends, self.unit, self.threshold(ids))
        return LimitLine(*measured, "undetermined", None, own=self.own, fault=cause)

    @cached_property
    def unit(self) -> str:
        try:
            unit = unit_of(self.own.plan.measures[0], self.book.policy)
        except InputError:
            return "number"
        return self.book.policy.reporting_currency if unit == "money" else unit

    def threshold(self, ids: Ids) -> Decimal:
        general = self.own.threshold_at(self.book.date)
        assert general is not None
        return self._thresholds[0].get(ids[0] or "", general) if ids else general

    def may_have(self, ids: Ids) -> bool:
        """Whether a row with these keys may be in its scope."""
        return self.row_on(ids).meets(self.query.slots[self.query.lines[-1]].scope) is not False

    def row_on(self, ids: Ids) -> ExtraRow:
        """A row of which only these keys are known."""
        keyed = list(zip(self.query.keys, ids, strict=True))
        named = [self.request.binder.people([one], key, self.book) for key, one in keyed if one and key.name in PARTIES]
        people = min((one.own for one in named), key=len, default=None)
        return ExtraRow({key.name: frozenset([one]) for key, one in keyed}, people=people)

    def place_of(self, row: ExtraRow, ids: Ids) -> tuple[Maybe, Maybe]:
        """Whether a row is in this line, and whether it is in the whole of which the line is a share."""
        query = self.query
        fits = [row.is_in(key.name, [one]) for key, one in zip(query.keys, ids, strict=True)]
        in_scope = row.meets(query.slots[query.lines[-1]].scope)
        in_line = every([in_scope, *fits])
        return in_line, every(
            [in_scope, *(fits[at] for at in query.levels["wide"])]
        ) if "wide" in query.levels else in_line

    def sums(self, ids: Ids) -> Sums:
        if ids in self.found:
            return Sums.of(self.query, self.found[ids].row)
        per = self.query.levels.get("wide", [])
        siblings = (line.row for other, line in self.found.items() if all(other[at] == ids[at] for at in per))
        return Sums.of(self.query, None, next(siblings, None))

    def line(self, ids: Ids, cases: list[Sums] | None = None) -> LimitLine | None:
        """As it stands, or in each of the cases that a deal may bring about. None if it has no figure."""
        ends = self.found[ids].ends(0) if ids in self.found and not cases else None
        if not ends:
            cases = cases or [self.sums(ids)]
            if (span := hull(one.measure for one in cases)).value is None:
                return None
            ends = Ends(span.value, *(None if end.is_infinite() else end for end in (span.low, span.high)))
        limit = self.threshold(ids)
        least, most = self.rooms(limit, Span(None, *_infinite(ends)))
        status, causes = verdict_of(least, most), list[str]()
        for cause, widen in self._unseen(ids):
            cases = [widen(one) for one in cases or [self.sums(ids)]]
            before, least = least, min(least, self.rooms(limit, hull(one.measure for one in cases))[0])
            causes += [cause] if cause not in ("", *causes) and status == "within" and least < min(before, ZERO) else []
        status = verdict_of(least, most)
        if status == "within" and self.result and not self.result.tally.rows_kept:
            return None
        parties = [one for key, one in zip(self.query.keys, ids, strict=True) if key.name in PARTIES]
        party = parties[0] if len(parties) == 1 and self.request.directory.find(parties[0] or "") else None
        judged = (ends, self.unit, limit, status, None if least.is_infinite() else least, causes)
        return LimitLine(self.own.name, self.book.date, self._keys(ids), ids, *judged, own=self.own, party=party)

    def rooms(self, limit: Decimal, span: Span) -> tuple[Decimal, Decimal]:
        """The least and the most."""
        return (span.low - limit, span.high - limit) if self.own.is_floor else (limit - span.high, limit - span.low)

    def ids_meant(self, key: Field, text: str) -> list[str]:
        if key.name not in PARTIES:
            return self.request.binder.values_meant(key, text)
        directory = self.request.directory
        return [directory.bearer_of(self.request.subject(text, self.book, key.name).key).key]

    def _unseen(self, ids: Ids) -> Iterator[tuple[str, Callable[[Sums], Sums]]]:
        """What is outside a line's range and may yet be its own, by the cause that a verdict then names."""
        for cause, rows in self._unplaced.items():
            yield cause, partial(self._with, rows=rows, ids=ids)
        for other in self._blank_lines:
            if other != ids and all(theirs in (None, ours) for theirs, ours in zip(other, ids, strict=True)):
                yield "blank_line", partial(Sums.with_some_of, other=self.sums(other))

    @cached_property
    def _blank_lines(self) -> list[Ids]:
        """Rows with no counterparty are among the unplaced."""
        places = [at for at, key in enumerate(self.query.keys) if key.name not in PARTIES]
        return [ids for ids in self.found if any(ids[at] is None for at in places)]

    def _with(self, sums: Sums, rows: Iterable[ExtraRow], ids: Ids) -> Sums:
        for row in rows:
            # Nothing says that it is there at all.
            sums = sums.with_row(row, *(False if one is False else None for one in self.place_of(row, ids)))
        return sums

    @cached_property
    def _unplaced(self) -> dict[str, list[ExtraRow]]:
        """By the cause that an undetermined verdict then names."""
        rows = {
            "": row_of_nobody(self.book) if self.is_about_parties else [],
            "ledger_break": rows_of_breaks(self.book),
        }
        return {cause: found for cause, found in rows.items() if found}

    def _keys(self, ids: Ids) -> dict[str, str | None]:
        def label(key: Field, value: str | None) -> str | None:
            if key.name == "deal":
                return self.request.words.say("limits.the_deal")
            found = self.request.directory.find(value) if value and key.name in PARTIES else []
            return found[0].name if found else value and value.lstrip("\x1f")

        labels = self.found[ids].labels if ids in self.found else map(label, self.query.keys, ids)
        return dict(zip(self.own.plan.by, labels, strict=True))

    @cached_property
    def _thresholds(self) -> tuple[dict[str, Decimal], list[str]]:
        """Those of single lines, by their first key, and what is wrong with the others."""
        found, faults = dict[str, Decimal](), []
        for text, amounts in self.own.lines.items() if self.result else ():
            try:
                if (amount := in_force(amounts, self.book.date)) is not None:
                    found |= dict.fromkeys(self._first_ids(text), amount)
            except Refused as refused:
                faults.append(refused.reason)
        return found, faults

    def _first_ids(self, text: str) -> Iterator[str]:
        if (key := self.query.keys[0]).name == "deal":  # A deal's id is its label.
            yield from (ids[0] for ids, line in self.found.items() if ids[0] and line.labels[0] == text)
        else:
            yield from self.ids_meant(key, text)

    @cached_property
    def _outcome(self) -> tuple[list[Result], str]:
        """Its analysis, or why there is none."""
        request, own = self.request, self.own
        order = own.plan.order or ("asc" if own.is_floor and not own.plan.n else None)
        plan = own.plan.model_copy(update={"date": self.book.date, "order": order})
        most = _MOST_DEALS if "deal" in map(str.lower, plan.by) else None
        options = {"with_possible": True, "with_terms": True}
        try:
            Checker(self.book.policy).analysis(plan)
            results = [request.result_of(plan, most=most, **options)]
            if most and results[0].count("possible") > most:
                # Beyond the worst deals, only those that may be over are fetched.
                test = Having(measure=0, op="<" if own.is_floor else ">", value=self.threshold(()))
                over = plan.model_copy(update={"having": [*plan.having, test]})
                results.append(request.result_of(over, most=100 * most, **options))
        except UnknownNameError as error:
            return [], request.words.say(f"limits.unknown_{error.kind}", name=error.name)
        except InputError as error:
            return [], error.cause
        except Refused as refused:
            return [], refused.reason
        return results, ""


def _infinite(ends: Ends) -> tuple[Decimal, Decimal]:
    return -FAR if ends.low is None else ends.low, FAR if ends.high is None else ends.high
