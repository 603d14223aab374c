"""An analysis laid out for the SQL templates: which books it reads, how it groups them, and in which order."""

import json
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import product

from probant.book.release.release import Book
from probant.engine.compiler.measures import Frame, Term, Terms
from probant.engine.compiler.relations import DEAL_KEY, Bind, Source, Span, kinds_for
from probant.engine.compiler.scope import Filter, Scope, columns_of
from probant.engine.compiler.truth import Truth
from probant.model.analysis import Analysis
from probant.model.fields import PARTIES, Field
from probant.model.units import is_year

_MOST_RANKED = 10_000
_ENDS = ("low", "high")


@dataclass(frozen=True, eq=False)
class Slot:
    """One book, with the conditions as they stand in it. `wheres` follow `Terms.wheres`."""

    book: Book
    scope: Scope
    wheres: tuple[Filter, ...] = ()

    def tested_columns(self) -> set[str]:
        return set(columns_of(self.scope.narrowed(*self.wheres)))

    def sources(self, query: "Layout", bind: Bind, *, with_deals: bool = True) -> list[Source]:
        columns = self.tested_columns() | query.measured_columns
        columns |= {key_column(key) if with_deals or key.name != "deal" else "line" for key in query.keys}
        kinds = kinds_for(self.book, columns)
        return [Source(self.book, kind, bind, self.scope, columns) for kind in kinds]

    def truth(self, wheres: tuple[int, ...], source: Source) -> Truth:
        return Truth.of_all([source.presence, *(self.wheres[index].tests(source) for index in wheres)])


@dataclass(eq=False)
class Layout:
    analysis: Analysis
    terms: Terms
    measures: list[int]  # The term of each measure.
    slots: list[Slot]  # Oldest first.
    lines: list[int]  # The slots that have lines: one, or a series.
    reach: dict[tuple[int, Frame], int]  # The slot that a line reads in a frame, unless that is before the first date.
    beside: dict[tuple[str, int], int] = field(default_factory=dict)  # The terms of `actual` and `covered`, by measure.
    most: int | None = None
    with_possible: bool = False  # Also give the lines that only some doubt lets in.
    with_terms: bool = False  # Also give every term of a line, so that a deal can be added to them.
    is_plain: bool = False  # A line with a kept row is then surely there, as the plain intents have always had it.
    lists_doubtful_lines: bool = False
    wants_sources: bool = False
    is_roomy: bool = False
    bands: dict[tuple[int, int], list[Decimal]] = field(default_factory=dict)  # By slot and cell term: see medians.sql.

    @cached_property
    def by(self) -> list[Field]:
        return [self.slots[0].book.policy.all_fields[name] for name in self.analysis.by]

    @cached_property
    def keys(self) -> list[Field]:
        """`by`, less the date, which is a line's slot."""
        return [key for key in self.by if key.name != "date"]

    @property
    def labelled(self) -> list[int]:
        """The keys that are shown by another text than the one that tells them apart."""
        return [index for index, key in enumerate(self.keys) if key.name in (*PARTIES, "deal")]

    @property
    def per(self) -> list[str]:
        return [self._column(key) for key in self._per]

    @cached_property
    def levels(self) -> dict[str, list[int]]:
        """The keys by which cells are grouped: all for a line, and those of `per` for the whole of a share."""
        wide = [index for index, key in enumerate(self.keys) if key in self._per]
        return {"line": list(range(len(self.keys)))} | ({"wide": wide} if self.aggregates("wide") else {})

    def aggregates(self, level: str) -> list[tuple[int, Term]]:
        return [(at, one) for at, one in enumerate(self.terms) if one.is_aggregate and one.is_wide == (level == "wide")]

    @cached_property
    def frames(self) -> list[Frame]:
        return list(dict.fromkeys([Frame(), *(term.frame for term in self.terms if term.is_aggregate)]))

    @property
    def own_frames(self) -> list[int]:
        """Those in which a kept row makes a line."""
        return [index for index, frame in enumerate(self.frames) if frame.lag <= 1 and not frame.is_actual]

    @property
    def feeds(self) -> list[str]:
        fed = ((slot, line, frame) for (line, frame), slot in self.reach.items() if frame in self.frames)
        return [f"({slot:d}, {line:d}, {self.frames.index(frame):d})" for slot, line, frame in fed]

    @property
    def undated(self) -> dict[int, list[int]]:
        """For each aggregate that looks before the first date, the lines where it does."""
        aggregates = [*self.aggregates("line"), *self.aggregates("wide")]
        found = {at: [line for line in self.lines if (line, term.frame) not in self.reach] for at, term in aggregates}
        return {at: lines for at, lines in found.items() if lines}

    @cached_property
    def where_sets(self) -> list[tuple[int, ...]]:
        return list(dict.fromkeys([(), *(term.wheres for term in self.terms if term.is_aggregate)]))

    @cached_property
    def cell_terms(self) -> list[Term]:
        """A cell's aggregates heed neither frames nor conditions, so terms share them."""
        terms = [self._exposure] * self.wants_sources + [term for term in self.terms if term.is_aggregate]
        return list(dict.fromkeys(Term(term.op, fields=term.fields) for term in terms))

    def cell_of(self, term: Term) -> int:
        return self.cell_terms.index(Term(term.op, fields=term.fields))

    @property
    def exposure(self) -> str:
        return f"a{self.cell_of(self._exposure)}"

    @cached_property
    def measured_columns(self) -> set[str]:
        """A rollup holds sums of exposure. Anything else is about single rows, and so needs their `line`."""
        others = [term for term in self.cell_terms if term != self._exposure]
        return {one.column for term in others for one in term.fields} | ({"line"} if others else set())

    @property
    def is_judged(self) -> bool:
        """Whether it matters which lines would pass under another reading."""
        return bool(self.analysis.having or self.analysis.n or self.with_possible or self.with_terms)

    @property
    def template(self) -> str:
        is_one_line = len(self.slots) == len(self.frames) == len(self.levels) == 1 and not self.keys
        return "line" if is_one_line and not (self.is_judged or self.wants_sources) else "analysis"

    @property
    def reads_rows(self) -> bool:
        return any(not source.is_rollup for slot in self.slots for source in slot.sources(self, str))

    @cached_property
    def _ends(self) -> set[tuple[int, str]]:
        """DuckDB takes longer to plan a range than to work it out, so those that nothing reads are left out."""
        wanted = {
            (index, end) for index in (range(len(self.terms)) if self.with_terms else self.measures) for end in _ENDS
        }
        for index, term in reversed(list(enumerate(self.terms))):
            if (index, "low") in wanted:
                first, *others = term.operands or [index]
                wanted |= {(first, end) for end in _ENDS} if term.operands else set()
                wanted |= set(zip(others, _ENDS, strict=True) if term.op == "clamp" else product(others, _ENDS))
        return wanted

    def ends_of(self, index: int) -> list[str]:
        return [end for end in _ENDS if (index, end) in self._ends]

    def parts_of(self, index: int) -> list[str]:
        """Its value, whose name has no suffix, then the others."""
        return ["", *self.ends_of(index), *["has"] * self.is_judged]

    @property
    def guards(self) -> set[int]:
        """The sums of which it matters whether any row takes away."""
        every_sum = {index for index, term in enumerate(self.terms) if term.op == "sum" and self.with_terms}
        return every_sum | {guard for term in self.terms for guard in term.guards}

    def counted(self, level: str) -> list[Term]:
        """One count of rows for each set of conditions in each frame, for the second path to meet."""
        return list(
            dict.fromkeys(Term("rows", wheres=one.wheres, frame=one.frame) for _, one in self.aggregates(level))
        )

    def state_of(self, term: Term) -> str:
        state = f"least(state, w{self.where_sets.index(term.wheres)})"
        return f"({state} * (frame = {self.frames.index(term.frame)})::int)" if len(self.frames) > 1 else state

    def spans(self, source: Source) -> list[Span]:
        fields = dict.fromkeys(one for term in self.cell_terms if term.op != "distinct" for one in term.fields)
        return [source.span(one) for one in fields]

    def wild_bits(self, keys: list[int]) -> int:
        """One bit for each of these keys that is in doubt on some row."""
        unsure = {column for slot in self.slots for column in slot.book.doubts.unsure}
        fields = self.slots[0].book.policy.all_fields
        return sum(2**n for n in keys if {(key := self.keys[n]).column, key.of and fields[key.of].column} & unsure)

    @property
    def unkeyed(self) -> "Layout | None":
        """Itself with no keys, where its lines are ready in fct_subject_totals and only the summary needs cells."""
        slot, release = self.slots[0], self.slots[0].book.release
        is_whole = len(self.slots) == 1 and slot.scope == Scope() and slot.book.date == release.dates[-1]
        is_ready = (
            self.is_plain
            and self.terms == [self._exposure]
            and [key.name for key in self.by] in (["counterparty"], ["group"])
        )
        return (
            replace(self, analysis=Analysis(measures=self.analysis.measures))
            if is_whole and is_ready and not release.is_from_rows
            else None
        )

    @property
    def ranked_deals(self) -> int | None:
        """How many of the largest rows can matter, where deals are simply ranked by exposure."""
        plan, count = self.analysis, min(filter(None, (self.analysis.n, self.most)), default=_MOST_RANKED)
        is_simple = len(self.slots) == 1 and len(self.keys) == 1 and not plan.having and plan.order != "asc"
        return (
            count + 1 if is_simple and self.terms[self.measures[0]] == self._exposure and count < _MOST_RANKED else None
        )

    def tier1(self, term: Term) -> dict[int, Decimal]:
        books = {line: self.slots[slot].book for (line, frame), slot in self.reach.items() if frame == term.frame}
        return {line: amount for line, book in books.items() if (amount := book.policy.limits.tier1_at(book.date))}

    @property
    def runs_in_own_order(self) -> bool:
        has_an_order = any(key.order or key.name == "date" or is_year(key) for key in self.by)
        return has_an_order and not (self.analysis.order or self.analysis.n)

    def order(self, bind: Bind) -> str:
        first = [] if self.runs_in_own_order else [*(self._order_of(key, bind) for key in self._per), "merit desc"]
        return ", ".join([*first, self.tie_order(bind)])

    def tie_order(self, bind: Bind) -> str:
        return ", ".join(self._order_of(key, bind) for key in self.by) or "line"

    def _order_of(self, key: Field, bind: Bind) -> str:
        column = self._column(key)
        if key.order:
            return f"""list_position(from_json({bind(json.dumps(key.order))}, '["varchar"]'), {column}), {column}"""
        return f"label{column[1:]}, {column}" if key.name in (*PARTIES, "deal") else column

    def _column(self, key: Field) -> str:
        return "line" if key.name == "date" else f"k{self.keys.index(key)}"

    @property
    def _per(self) -> list[Field]:
        return [key for name, key in zip(self.analysis.by, self.by, strict=True) if name in self.analysis.per]

    @property
    def _exposure(self) -> Term:
        return Term("sum", fields=(self.slots[0].book.policy.all_fields["exposure"],))


def key_column(key: Field) -> str:
    return "counterparty_no" if key.name in PARTIES else DEAL_KEY.column if key.name == "deal" else key.column
