"""The relations from which a book's rows are read, always aliased `t`, and how each gives a field."""

import json
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Literal, NamedTuple

from probant.book.release.deals import Bind as Bind
from probant.book.release.deals import has_single_deals, parties, renumbered
from probant.book.release.release import Book
from probant.engine.compiler.scope import Change, Scope, columns_of, is_code
from probant.engine.compiler.truth import ALWAYS, Truth, some
from probant.model.fields import Field, built_in_fields
from probant.model.units import NUMERIC

# `rows` is every raw row, as typed. `settled` are the kept rows with one reading, and `readings` the others that count.
Kind = Literal["rows", "settled", "readings", "fct_category_totals", "fct_totals"]
EXPOSURE = built_in_fields()["exposure"]
# For the engine's own use: no plan can name them.
FAMILY = replace(built_in_fields()["counterparty"], name="\x1ffamily")  # A counterparty and all below it.
DEAL_KEY = replace(built_in_fields()["deal"], column="deal_key")
_SCALES = {"money": 2, "fraction": 12, "number": 9}
_WHOLE_DIGITS, _FINEST = 22, 12
_CAPPED = ("pd", "lgd")


class Span(NamedTuple):
    """A number as typed, and its least and greatest readings. In those a blank is 0, and null is no bound."""

    value: str
    low: str
    high: str
    scale: int

    @property
    def is_exact(self) -> bool:
        return self.low == self.high


class Source:
    def __init__(self, book: Book, kind: Kind, bind: Bind, scope: Scope, columns: Iterable[str] = ()) -> None:
        """`columns` will be read beside those of the scope. Some are no mart's own, and need a join."""
        self.book, self.kind, self.bind, self.earlier = book, kind, bind, scope.earlier
        self.is_rollup = kind.startswith("fct_")
        self._scales: dict[str, int] = {}  # Of the columns that a what-if changed.
        mart = f"{book.schema}.{kind if self.is_rollup else 'fct_readings' if kind == 'readings' else 'fct_rows'}"
        self.relation = f"(from {mart} where is_settled)" if kind == "settled" else mart
        wanted = {*columns, *columns_of(scope)}
        if before := [
            one for one in book.policy.all_fields.values() if one.origin == "earlier" and one.column in wanted
        ]:
            self._add_earlier(before)
        if DEAL_KEY.column in wanted:
            self._add_deal_key()
        if scope.changes:
            self._assume(scope.changes)

    def column(self, field: Field) -> str:
        return f"t.{field.column}"

    def span(self, field: Field) -> Span:
        column, scale = self.column(field), self._scales.get(field.column, _SCALES[field.type])
        if field.column in self._scales or self.kind == "readings":
            prefix = "t." if field.column == "value" and "value" not in self._scales else f"{column}_"
            return Span(column, f"{prefix}low", f"{prefix}high", scale)
        return Span(column, column, column, scale)

    def blank(self, field: Field) -> str:
        return self._unless_never(field, "is null")

    def negative(self, field: Field) -> str:
        return self._unless_never(field, "< 0")

    def _unless_never(self, field: Field, test: str) -> str:
        """Each test that no settled row passes is one less to make on every row, and to group by."""
        is_stored = self.kind == "settled" and field.column in self.book.columns and field.column not in self._scales
        probe = f"select 1 from fct_rows where is_settled and {field.column} {test} limit 1"
        is_never = is_stored and (field.column == "value" or not self.book.recall(probe))
        return "false" if is_never else f"({self.column(field)} {test})"

    def unsure(self, field: Field) -> str:
        """Whether another reading of the row may give this field another value, or none."""
        if self.kind == "rows" or field.column.endswith("_before"):
            return "false"
        columns = {field.column, self.book.policy.all_fields[field.of].column if field.of else ""}
        disputed = columns & self.book.doubts.unsure if self.kind != "settled" else ()
        tests = [_lists("t.unsure_fields", column) for column in sorted(disputed)]
        if field.type in NUMERIC and not (span := self.span(field)).is_exact:
            tests.append(f"({span.low} = {span.high}) is not true")
        return some(*tests)

    def unmapped(self, field: Field) -> str:
        """Whether its value maps to no code, and so may be any."""
        return _lists("t.unmapped_fields", field.column) if field.column in self.book.doubts.unmapped else "false"

    def codes(self, field: Field) -> tuple[str, ...]:
        """Those that an unmapped value is shown to be able to join."""
        held = self.book.entry.values.get(field.name, ())
        return field.codes or tuple(value for value in held if is_code(field, value))

    @property
    def presence(self) -> Truth:
        """Whether the row is in the book. A rollup has allowed for that in its sums."""
        return Truth("(t.status = 'kept')", "(t.presence = 'sure')", "true") if self.kind == "readings" else ALWAYS

    @property
    def fresh_until(self) -> str:
        """The last day on which some kept row of a group is within the SLA of its source."""
        slas = {source: self.book.policy.sla_days_of(source) for source in self.book.entry.sources}
        kept = " filter (t.status = 'kept')" * (self.kind == "readings")
        if len(set(slas.values())) <= 1:  # A person's rows may hold no source at all.
            return f"(max(t.as_of){kept}) + {max(slas.values(), default=0):d}"
        cases = " ".join(f"when {self.bind(source)} then {days:d}" for source, days in slas.items())
        return f"max(t.as_of + case t.source {cases} end){kept}"

    def _add_earlier(self, fields: list[Field]) -> None:
        """Each row beside the kept row of the same source, counterparty and id in the earlier book."""
        if self.earlier is None:
            self._add(f"null::varchar as {one.column}" for one in fields)
            return
        parents = {one: self.book.policy.all_fields[one.of or ""].column for one in fields}
        added = []
        for field, parent in parents.items():
            if field.type == "ordered":
                added.append(f"b.{parent} as {field.column}")
                continue
            order = self.bind(json.dumps(self.book.policy.all_fields[field.of or ""].order))
            now, then = (f"list_position(from_json({order}, '[\"varchar\"]'), {side}.{parent})" for side in "tb")
            added.append(f"['down', 'same', 'up'][sign({now} - {then}) + 2] as {field.column}")
        columns = sorted(set(parents.values()))
        is_one_row = has_single_deals(self.earlier)
        # Where several rows may bear one id, they must agree.
        taken = (
            one if is_one_row else f"case when min({one}) = max({one}) then min({one}) end as {one}" for one in columns
        )
        before = f"""(
            select r.source, heirs.counterparty_no, r.exposure_id, {", ".join(taken)}
            from {self.earlier.schema}.fct_rows as r
            join {renumbered(self.earlier, self.book, self.bind)} as heirs on r.counterparty_no = heirs.former_no
            where r.status = 'kept' {"" if is_one_row else "group by all"}
        )"""
        keys = ["counterparty_no", "exposure_id"]
        keys += ["source"] * (len(self.book.entry.sources | self.earlier.entry.sources) > 1)
        self._add(added, f"left join {before} as b on {' and '.join(f't.{key} = b.{key}' for key in keys)}")

    def _add_deal_key(self) -> None:
        """What follows a deal from date to date. A row with no id of its own has only its place."""
        place = "files.row_prefix || t.line"
        shared = ", ".join(map(self.bind, self.book.sources_with_shared_ids))
        has_id = "t.exposure_id is not null" + (f" and t.source not in ({shared})" if shared else "")
        key = f"case when {has_id} then concat_ws(chr(31), t.source, parties.key, t.exposure_id) else {place} end"
        self._add(
            [f"{key} as deal_key", f"coalesce(t.exposure_id, {place}) as deal_label"],
            f"join {self.book.schema}.dim_files as files on t.source = files.source and t.part_no = files.part_no "
            f"left join {parties(self.book, self.bind)} as parties on t.counterparty_no = parties.counterparty_no",
        )

    def _assume(self, changes: tuple[Change, ...]) -> None:
        """Every condition is tested on the actual values, before any of them changes."""
        spans = {field: self.span(field) for change in changes for field in change.fields}
        added = [f"{change.scope.tests(self).state()} as assumed_{index}" for index, change in enumerate(changes)]
        added += [f"{self.unsure(field)} as {field.column}_unsure" for field in spans]
        for field, span in spans.items():
            ends = [f"coalesce({span.value}, 0)"] * 2 if span.is_exact else [span.low, span.high]
            named = zip(ends, (f"{field.column}_low", f"{field.column}_high"), strict=True)
            added += [f"{end} as {name}" for end, name in named if end != f"t.{name}"]
            self._scales[field.column] = span.scale
        self._add(added)
        for index, change in enumerate(changes):
            replaced = [text for field in change.fields for text in self._changed(field, change, f"t.assumed_{index}")]
            self.relation = f"(select t.* replace ({', '.join(replaced)}) from {self.relation} as t)"

    def _changed(self, field: Field, change: Change, state: str) -> Iterable[str]:
        was, name = self._scales[field.column], field.column
        scale = self._scales[name] = min(max(was + _decimals(change.times), _decimals(change.plus)), _FINEST)

        kind = f"decimal({_WHOLE_DIGITS + scale}, {scale})"  # Of two wider types, DuckDB would keep the coarser.

        def new(column: str) -> str:
            moved = (
                f"({column}::decimal(38, {was}) * {self.bind(change.times)})::{kind}" if change.times != 1 else column
            )
            moved = f"({moved}::{kind} + {self.bind(change.plus)})::{kind}"
            return f"(case when {moved} > 1 then 1 else {moved} end)" if field.name in _CAPPED else moved

        yield f"(case when {state} >= 2 then {new(f't.{name}')} else t.{name} end)::{kind} as {name}"
        # A reading in which the field is blank stays blank.
        is_moved = "true" if not change.plus or name == "value" else f"not t.{name}_unsure"
        for column, widest in ((f"t.{name}_low", "least"), (f"t.{name}_high", "greatest")):
            yield f"""(case
                when {state} = 0 or (t.{name} is null and not t.{name}_unsure) then {column}
                when {state} = 3 and {is_moved} then {new(column)}
                else {widest}({column}, {new(column)})
            end)::{kind} as {column[2:]}"""

    def _add(self, columns: Iterable[str], joins: str = "") -> None:
        self.relation = f"(select t.*, {', '.join(columns)} from {self.relation} as t {joins})"


def kinds_for(book: Book, columns: set[str]) -> tuple[Kind, ...]:
    """The smallest rollup that has these columns, else the rows."""
    for mart, held in book.rollups.items():
        if columns <= held:
            return (mart,)  # type: ignore[return-value]
    return ("settled", "readings") if book.doubts.has_readings else ("settled",)


def _lists(listed: str, column: str) -> str:
    return f"({listed} is not null and list_contains(string_split({listed}, ','), '{column}'))"


def _decimals(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))
