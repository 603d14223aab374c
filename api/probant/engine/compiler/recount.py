"""The second path: what the lines of an analysis add up to, counted again from the plan.

It shares no predicate with the first path. That one turns conditions into filters on a book's numbers, groups cells,
and reads the settled and the doubtful rows apart. This one tests each kept row against the plan's own condition, and
finds names by their keys.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from probant.book.release.release import Row
from probant.engine.compiler.binder import Binder
from probant.engine.compiler.layout import Layout, Slot
from probant.engine.compiler.measures import Term
from probant.engine.compiler.queries import bound, fetch
from probant.engine.compiler.relations import DEAL_KEY, FAMILY, Bind, Source, kinds_for
from probant.engine.compiler.scope import Scope
from probant.model.analysis import All, Among, AnyOf, Blank, Compare, Condition, Not, Segment
from probant.model.fields import PARTIES, Field
from probant.model.units import read_value

_OPPOSITES = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_SPELT_OUT = 30
Counts = dict[Term, Decimal | None]


def recount(query: Layout, binder: Binder) -> list[Counts]:
    """For each slot, its aggregates over the whole scope."""
    return [_count(query, binder, slot) for slot in query.slots]


def agrees(query: Layout, summary: Row, counts: list[Counts]) -> bool:
    return all(_is_close(*pair) for pair in _pairs(query, summary, counts))


def _pairs(query: Layout, summary: Row, counts: list[Counts]) -> Iterator[tuple[Decimal | None, Decimal | None]]:
    yield Decimal(summary["rows_kept"]), counts[query.lines[-1]][Term("rows")] or Decimal(0)
    for level in query.levels:
        terms = [*query.counted(level), *(term for _, term in query.aggregates(level))]
        for term, value in zip(terms, summary[f"totals_{level}"], strict=True):
            if _bare(term) in counts[0]:
                read = (counts[slot][_bare(term)] for (_, frame), slot in query.reach.items() if frame == term.frame)
                found = [amount for amount in read if amount is not None]
                if term.op in ("sum", "rows"):
                    yield Decimal(value or 0), sum(found, Decimal(0))
                elif found or value is not None:
                    yield value, (min if term.op == "min" else max)(found, default=None)


def _is_close(one: Decimal | None, other: Decimal | None) -> bool:
    """Products are recounted in floats, and each line was rounded to twelve decimals."""
    return one is not None and other is not None and abs(one - other) <= max(Decimal("0.0001"), abs(one) / 10**14)


def _bare(term: Term) -> Term:
    return Term(term.op, fields=term.fields, wheres=term.wheres)


def _count(query: Layout, binder: Binder, slot: Slot) -> Counts:
    """Of a mean, the rows and their weights are counted again, and not the products, which would double the time."""
    clamps = [term for term in query.terms if term.op == "clamp" and query.terms[term.operands[1]].op == "min"]
    inside = {at for term in clamps for at in (*term.operands[1:], *query.terms[term.operands[0]].operands[:1])}
    spared = {at for at in inside - set(query.measures) if query.terms[at].op != "sum" or query.terms[at].fields[1:]}
    wanted = [Term("rows", wheres=wheres) for wheres in query.where_sets]
    wanted += dict.fromkeys(
        _bare(one) for at, one in enumerate(query.terms) if one.op in ("sum", "min", "max") and at not in spared
    )
    columns = slot.tested_columns() | query.measured_columns
    (kind, *_) = kinds_for(slot.book, columns)

    def write(bind: Bind) -> str:
        source = Source(
            slot.book, kind if kind.startswith("fct_") else "rows", bind, Scope(earlier=slot.scope.earlier), columns
        )
        counter = _Counter(query, binder, source, is_assumed=bool(slot.scope.changes))
        kept = "true" if source.is_rollup else "t.status = 'kept'"
        scope = counter.holds(query.analysis.where) if query.analysis.where else "true"
        aggregates = ", ".join(f"{counter.aggregate(term)} as a{at}" for at, term in enumerate(wanted))
        return f"select {aggregates} from {source.relation} as t where {kept} and {scope}"

    (row,) = fetch(slot.book, bound(write))
    return {term: None if one is None else Decimal(one) for term, one in zip(wanted, row.values(), strict=True)}


@dataclass
class _Counter:
    query: Layout
    binder: Binder
    source: Source
    is_assumed: bool

    def aggregate(self, term: Term) -> str:
        tests = " and ".join(self.holds(self.query.terms.wheres[index]) for index in term.wheres)
        values = [self.value(field) for field in term.fields] or ["t.rows_kept" if self.source.is_rollup else "1"]
        function = "fsum" if len(values) > 1 else term.op
        if term.op == "rows":
            function = "sum" if self.source.is_rollup else "count"
        value = " * ".join(f"{one}::double" for one in values) if len(values) > 1 else values[0]
        return f"{function}(case when {tests} then {value} end)" if tests else f"{function}({value})"

    def value(self, field: Field) -> str:
        bind, value = self.source.bind, f"t.{field.column}"
        actual = _Counter(self.query, self.binder, self.source, is_assumed=False)
        for guess in self.query.analysis.assume if self.is_assumed else ():
            if self.binder.field(guess.field).name == field.name if guess.field else field.type == "money":
                met = actual.holds(guess.where) if guess.where else "true"
                sign, by, idle = ("+", guess.plus, 0) if guess.times is None else ("*", guess.times, 1)
                by = Decimal(f"{Decimal(by or 0).normalize():f}")
                value = f"({value}::decimal(38, 12) {sign} case when {met} then {bind(by)} else {idle} end)"
                if field.name in ("pd", "lgd"):
                    value = (
                        f"(case when t.{field.column} is not null then least({value}, case when {met} then 1 end) end)"
                    )
        return value

    def holds(self, condition: Condition) -> str:
        """SQL that is true for the rows that meet it, and false or null for the others."""
        binder, book = self.binder, self.source.book
        match condition:
            case All():
                return f"({' and '.join(map(self.holds, condition.all))})"
            case AnyOf():
                return f"({' or '.join(map(self.holds, condition.any))})"
            case Not():
                return f"({self.holds(condition.not_)} is not true)"
            case Segment():
                return self.holds(book.policy.definitions.segments[condition.segment].at(book.date))
        field = binder.field(condition.field)
        if isinstance(condition, Blank):
            return f"(t.{field.column} is {'' if condition.blank else 'not '}null)"
        if isinstance(condition, Compare):
            ends = {">=": condition.value, "<=": condition.to} if condition.to else {condition.op: condition.value}
            return f"({' and '.join(self._beyond(field, op, text) for op, text in ends.items())})"
        is_party = field.name in PARTIES or field is FAMILY
        if isinstance(condition, Among):
            values = [
                key for line in binder.members(condition).lines if (key := line.keys[0]) and line.row["is_passing"]
            ]
            field = DEAL_KEY if field.name == "deal" else field
        elif is_party:
            values = [binder.named(text).key for text in condition.in_]
        elif field.is_category:
            values = [value for text in condition.in_ for value in binder.values_meant(field, text)]
        else:
            tests = (
                f"{self._beyond(field, '>=', text)} and {self._beyond(field, '<=', text)}" for text in condition.in_
            )
            return f"({' or '.join(tests)})"
        if is_party:
            return self._is_theirs(field, binder.every_key(values))
        if len(values) > _SPELT_OUT:
            return f"(t.{field.column} = any({self._list(json.dumps(values))}))"
        return f"({' or '.join(f't.{field.column} = {self.source.bind(value)}' for value in values) or 'false'})"

    def _beyond(self, field: Field, op: str, text: str) -> str:
        value, limit = self.value(field), self.source.bind(read_value(field, text))
        if field.order:
            value, limit = (f"list_position({self._list(json.dumps(field.order))}, {one})" for one in (value, limit))
        elif field.type == "money":
            value = f"ifnull({value}, 0)"
        return f"not ({value} {_OPPOSITES[op]} {limit})"

    def _is_theirs(self, level: Field, keys: str) -> str:
        people, named = f"{self.source.book.schema}.dim_counterparties", f"counterparty_key = any({self._list(keys)})"
        found = f"select counterparty_no from {people} where {named}"
        if level.name == "group":
            found = (
                f"select counterparty_no from {people} where group_no in (select group_no from {people} where {named})"
            )
        elif level is FAMILY:
            below = f"select p.counterparty_no from {people} as p, family where p.parent_no = family.counterparty_no"
            found = f"with recursive family as ({found} union {below}) from family"
        return f"(t.counterparty_no in ({found}))"

    def _list(self, values: str) -> str:
        return f"""from_json({self.source.bind(values)}, '["varchar"]')"""
