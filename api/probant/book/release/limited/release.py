"""The rows that a clearance allows, as a release of their own."""

import json
import re
from datetime import date
from pathlib import Path

import duckdb

from probant.book.catalog import ENTERED
from probant.book.duck import literal, parquet
from probant.book.release.gold import select_gold
from probant.book.release.limited.manifest import entry_of_rows
from probant.book.release.limited.marts import statements
from probant.book.release.limited.policy import narrowed, policy_within
from probant.book.release.manifest import EXAMPLE_NAMES, BookEntry, Manifest
from probant.book.release.release import Release, schema_of
from probant.book.seeds import code_of, known_value
from probant.model.clearance import Clearance, limiting_field
from probant.model.errors import ForbiddenError, InputError
from probant.model.fields import PARTIES, Field, value_key
from probant.model.folding import plain
from probant.model.plan import Plan
from probant.model.policy import Policy
from probant.model.units import is_year

_NAMED = "select unnest([counterparty_no, guarantor_no, collateral_issuer_no]) from fct_rows"
_LARGEST = f"""
    select name from fct_subject_totals where level = 'counterparty' and rows_kept > 0
    order by size_rank limit {EXAMPLE_NAMES}
"""


class LimitedRelease(Release):
    """Its marts, names, manifest and policy are worked out from those rows, in a database of its own."""

    def __init__(self, whole: Release, clearance: Clearance) -> None:
        super().__init__(whole.workspace, whole.manifest, from_rows=whole.is_from_rows)
        self.clearance, self._whole = clearance, whole
        self.dates = [day for day in whole.dates if not self._untold_field(day)]
        if name := self._untold_field(whole.dates[-1]):
            raise InputError(
                f"Your access is limited by {name}, which the latest files do not all give, so your rows are unknown.",
                "Ask a steward to load them with that column.",
            )
        with self.connection.cursor() as cursor:
            cursor.execute("create table named_keys (counterparty_key varchar)")
            rows = {day: self._pick_rows(cursor, day) for day in self.dates}
            books = {day: self._describe(cursor, day, rows[day]) for day in self.dates}
        placed = {one.correction for entry in books.values() for one in entry.placed}
        self.manifest = Manifest(
            **whole.manifest.model_dump(include={"format", "id", "built_at", "built_by"}),
            policy={},
            corrections=[one for one in whole.manifest.corrections if one["id"] in placed or self._is_entered(one)],
            books=books,
        )
        self.manifest.policy = policy_within(whole.manifest.policy, self._knows, self._is_hidden)
        self.policy = Policy.model_validate(self.manifest.policy)
        self.book().entry.largest = [row["name"] for row in self.book().fetch(_LARGEST)]

    def may_name(self, plan: Plan) -> bool:
        given = plan.as_json()
        filters = [("counterparty", plan.subjects), *plan.only.items(), *plan.except_.items()]
        are_known = all(self._knows(field, text) for field, texts in filters for text in texts)
        segments = re.findall(r'"segment": ("[^"]*")', json.dumps(given))
        are_known &= all(json.loads(name) in self.policy.definitions.segments for name in segments)
        return are_known and not (plan.rules or plan.deal) and narrowed(given, self._knows) == given

    def _untold_field(self, day: date) -> str | None:
        """One of the clearance that the book lacks, or a source that has it at other dates. A total would miss rows."""
        books = self._whole.manifest.books
        for name, _ in self.clearance.only:
            field = limiting_field(name, self.policy.all_fields)
            if not field or not (holders := books[day].fields.get(field.name)):
                return name
            usual = {source for one in books.values() for source in one.fields.get(field.name, ())}
            if usual.intersection(books[day].sources).difference(holders):
                return name
        return None

    def _lay_out(self, day: date) -> None:
        marts = ("dim_files", "dim_counterparties", "fct_memberships", "fct_subject_totals", "fct_crr_counterparties")
        stored = {mart: self._stored(day, mart) for mart in marts}
        with self.connection.cursor() as cursor:
            cursor.execute(f"use {schema_of(day)}; begin")  # Half of it would stand in the way of a second try.
            self._run(cursor, day, "totals", stored=stored, gold=select_gold(self.policy.all_fields))
            cursor.commit()

    def _everyone(self) -> str:
        return f"({' union all '.join(f'from {schema_of(day)}.dim_counterparties' for day in self.dates)})"

    def _files_in(self, entry: BookEntry) -> dict[str, list[Path]]:
        raise ForbiddenError  # They hold every row.

    def _pick_rows(self, cursor: duckdb.DuckDBPyConnection, day: date) -> str:
        """The query of a date's rows. It also notes whom they name."""
        self._whole.check_files(day)
        stored, parties = self._stored(day, "fct_rows"), self._stored(day, "dim_counterparties")
        cursor.execute(f"create schema {schema_of(day)}; use {schema_of(day)}")
        is_theirs = " and ".join(self._test(cursor, day, name, values) for name, values in self.clearance.only)
        table = cursor.sql(f"from {stored}")
        arguments = {"stored": stored, "columns": dict(zip(table.columns, table.types, strict=True))}
        penalty = self.policy.cleaning.penalties.has_conflict
        self._run(cursor, day, "rivals", is_theirs=f"({is_theirs}) is true", conflict_penalty=penalty, **arguments)
        rows = f"from {stored} where {is_theirs}"
        if cursor.execute("from rivals limit 1").fetchone():
            rows = f"from ({rows}) anti join rivals using (source, part_no, line) union all from rivals"
        rows = f"select * replace (null::varchar as shared_with) from ({rows})"
        cleared = tuple(text for name, texts in self.clearance.only if name in PARTIES for text in texts)
        cursor.execute(f"""
            create view fct_rows as {rows};
            create table named as {self._numbers(day, cleared)} union {_NAMED};
            delete from named where counterparty_no is null;
            insert into main.named_keys select counterparty_key from {parties} semi join named using (counterparty_no)
        """)
        return rows

    def _describe(self, cursor: duckdb.DuckDBPyConnection, day: date, rows: str) -> BookEntry:
        cursor.execute(f"use {schema_of(day)}")
        self._run(cursor, day, "parties", stored=self._stored(day, "dim_counterparties"))
        if cursor.execute("from new_heads limit 1").fetchone():
            cursor.execute(f"""
                create or replace view fct_rows as
                select * exclude (head_no) replace (coalesce(head_no, group_no) as group_no)
                from ({rows}) left join new_heads using (counterparty_no)
            """)
        self._run(cursor, day, "quality")
        return entry_of_rows(cursor, self._whole.manifest.books[day], self.policy.all_fields)

    def _test(self, cursor: duckdb.DuckDBPyConnection, day: date, name: str, texts: tuple[str, ...]) -> str:
        """No row passes if its cell is blank."""
        field = limiting_field(name, self.policy.all_fields)
        assert field
        if field.name in PARTIES:
            return f"{field.column} in ({self._numbers(day, texts)})"
        wanted = {value_key(known_value(field, text) or text) for text in texts}
        held = cursor.sql(f"select distinct {field.column} from {self._stored(day, 'fct_rows')}").fetchall()
        values = [literal(str(one)) for (one,) in held if one is not None and value_key(str(one)) in wanted]
        return f"{field.column} in ({', '.join(values)})" if values else "false"

    def _numbers(self, day: date, names: tuple[str, ...]) -> str:
        """A name that several bear is none of theirs."""
        keys: list[str] = []
        for name in names:
            directory = self._whole.contents.directory
            if len(found := directory.find(name)) == 1:
                keys += [found[0].key, *directory.former_keys.get(found[0].key, ())]
        listed, parties = ", ".join(map(literal, keys)) or "null", self._stored(day, "dim_counterparties")
        return f"select counterparty_no from {parties} where counterparty_key in ({listed})"

    def _knows(self, name: str, text: str) -> bool:
        """Whether a plan that names this would be understood from these rows alone."""
        field = self.policy.all_fields.for_filter(name)
        if field is None:
            return False
        if field.name in PARTIES:
            return bool(self.directory.find(text))
        if field.name in ("source", "deal"):
            return self._holds(field, text)
        code, books = known_value(field, text) or text, self.manifest.books.values()
        if (
            not field.is_category
            or is_year(field)
            or code in field.order
            or code in field.codes
            or code_of(field.name, text)
        ):
            return True
        return any(plain(value) == plain(code) for book in books for value in book.values.get(field.name, ()))

    def _is_hidden(self, text: str) -> bool:
        whole = self._whole.contents
        fields = [name for name, values in whole.values.items() if plain(text) in map(plain, values)]
        fields += ["counterparty"] * bool(whole.directory.find(text))
        return bool(fields) and not any(self._knows(name, text) for name in fields)

    def _is_entered(self, correction: dict[str, object]) -> bool:
        test = f"part_no = {ENTERED.part_no} and line = ?"
        return correction["kind"] == "add" and self._has_row(test, correction["id"])

    def _holds(self, field: Field, text: str) -> bool:
        return self._has_row(f"lower({field.column}) = lower(?)", text)

    def _has_row(self, test: str, value: object) -> bool:
        with self.connection.cursor() as cursor:
            queries = (f"select 1 from {schema_of(day)}.fct_rows where {test} limit 1" for day in reversed(self.dates))
            return any(cursor.execute(query, [value]).fetchone() for query in queries)

    def _stored(self, day: date, mart: str) -> str:
        return parquet(self._whole._files_of(day)[mart])

    def _run(self, cursor: duckdb.DuckDBPyConnection, day: date, template: str, **arguments: object) -> None:
        dimensions = self._whole.columns_in(self._whole.manifest.books[day], "fct_category_totals")
        cursor.execute(statements(template, self.policy.all_fields, dimensions, **arguments))
