"""An open release: read-only SQL over the marts of each date."""

import glob
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import duckdb

from probant.book.duck import connect, literal, parquet
from probant.book.release.contents import Contents
from probant.book.release.directory import Directory
from probant.book.release.gold import select_gold
from probant.book.release.kept_directory import kept_directory
from probant.book.release.manifest import FORMAT, BookEntry, Manifest
from probant.book.release.name_index import CELL_END, ID_END, CounterpartyColumns
from probant.book.release.registry import NoReleaseError, current_id, read_manifest, upgraded_entry
from probant.model.clearance import WHOLE_BOOK
from probant.model.errors import CheckFailedError, NotFoundError
from probant.model.plan import Plan
from probant.model.policy import Policy
from probant.store.workspace import Workspace

Row = dict[str, Any]
Parameters = Sequence[Any] | Mapping[str, Any]

# The marts that a server holds in memory for the latest date, each in the order that lets a look-up skip most of it.
_IN_MEMORY = {
    "dim_counterparties": "counterparty_no",
    "dim_files": "source",
    "fct_category_totals": "source",
    "fct_doubtful_rows": "counterparty_no",
    "fct_large_exposures": "is_large desc, group_no",
    "fct_memberships": "level, subject_no",
    "fct_quality": "source",
    "fct_subject_totals": "level, size_rank",
    "fct_totals": "counterparty_no",
}
_ROLLUPS = ("fct_category_totals", "fct_totals")
_REMEMBERED_QUERIES = 512
_DOUBTS = """
    select
        exists (select 1 from fct_readings) as has_readings,
        exists (select 1 from fct_memberships where not is_certain) as has_candidates,
        exists (
            select 1 from fct_memberships join dim_counterparties using (counterparty_no)
            where not is_certain and doubt = 'crowd'
        ) as has_crowds,
        string_agg(distinct unsure_fields, ',') as unsure, string_agg(distinct unmapped_fields, ',') as unmapped
    from fct_category_totals
"""
_COLUMNS_OF_PEOPLE = f"""
    select string_agg(
        concat_ws(
            '{CELL_END}', one.counterparty_key, one.name, one.spellings,
            concat_ws('{ID_END}', nullif(one.lei, ''), nullif(one.counterparty_id, '')),
            coalesce(parents.counterparty_key, ''), one.is_listed
        ),
        '{CELL_END}' order by one.book_date desc, one.counterparty_no
    )
    from {{people}} as one
    left join {{parents}} as parents on one.book_date = parents.book_date and one.parent_no = parents.counterparty_no
"""
Kept = TypeVar("Kept")


class Doubts(NamedTuple):
    has_readings: bool
    has_candidates: bool
    has_crowds: bool
    unsure: frozenset[str]  # The columns in which some row may have another value.
    unmapped: frozenset[str]


class Book:
    """The marts of one date, under their dbt names. Threads may share it."""

    def __init__(self, release: "Release", day: date) -> None:
        self.release, self.date, self.schema = release, day, schema_of(day)
        self.entry = release.manifest.books[day]
        self.policy = release.policy
        self._connection = release.connection
        self._local = threading.local()
        # A release never changes, so neither does the result of a query. Callers must not alter it.
        self.recall = lru_cache(_REMEMBERED_QUERIES)(self.fetch)
        self._shelf: Callable[[Hashable], list[Any]] = lru_cache(_REMEMBERED_QUERIES)(lambda _: [])

    def remember(self, key: Hashable, work_out: Callable[[], Kept]) -> Kept:
        shelf: list[Kept] = self._shelf(key)
        if not shelf:
            shelf.append(work_out())
        return shelf[0]

    @cached_property
    def rollups(self) -> dict[str, set[str]]:
        """The marts that hold sums of its rows, smallest first, each with its columns."""
        with self.cursor() as cursor:
            return {mart: set(cursor.table(mart).columns) for mart in _ROLLUPS if not self.release.is_from_rows}

    @cached_property
    def columns(self) -> set[str]:
        """Of its rows."""
        with self.cursor() as cursor:
            return set(cursor.table("fct_rows").columns)

    @cached_property
    def doubts(self) -> Doubts:
        """Queries leave out what no row of this book calls for."""
        (row,) = self.fetch(_DOUBTS)
        unsure, unmapped = (frozenset((row[name] or "").split(",")) - {""} for name in ("unsure", "unmapped"))
        return Doubts(row["has_readings"], row["has_candidates"], row["has_crowds"], unsure, unmapped)

    @cached_property
    def sources_with_shared_ids(self) -> list[str]:
        """Those whose duplicate key lets one counterparty keep several rows under one id."""
        return [
            one
            for one in self.entry.sources
            if set(self.policy.duplicate_key_of(one)) - {"exposure_id", "counterparty"}
        ]

    def cursor(self) -> duckdb.DuckDBPyConnection:
        """A new cursor on this date, for a result that is read in pieces."""
        cursor = self._connection.cursor()
        cursor.execute(f"use {self.schema}; set enable_progress_bar = false")
        return cursor

    def fetch(self, sql: str, params: Parameters = ()) -> list[Row]:
        if not hasattr(self._local, "cursor"):
            self._local.cursor = self.cursor()
        result = self._local.cursor.execute(sql, params)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


class Release:
    """With `from_rows`, every file is read against its hash, and sums come from the rows again."""

    clearance = WHOLE_BOOK

    def __init__(
        self, workspace: Workspace, manifest: Manifest, *, warm: bool = False, from_rows: bool = False
    ) -> None:
        self.workspace, self.manifest, self.id = workspace, manifest, manifest.id
        self.policy = Policy.model_validate(manifest.policy)
        self.dates = list(manifest.books)
        self.is_upgraded = manifest.format < FORMAT  # If so, it keeps the rules of the Probant that built it.
        self.is_warm, self.is_from_rows = warm, from_rows
        self._books: dict[date, Book] = {}
        self._lock = threading.RLock()

    @classmethod
    def open(cls, workspace: Workspace, release_id: str | None = None, **how: bool) -> "Release":
        """The named release, or the current one."""
        release_id = release_id or current_id(workspace)
        if release_id is None:
            raise NoReleaseError(workspace)
        stored = read_manifest(workspace, release_id)
        return cls(workspace, stored.model_copy(update={"books": books_of(workspace, stored, stored.books)}), **how)

    def book(self, day: date | None = None) -> Book:
        day = day or self.dates[-1]
        if day not in self.manifest.books:
            known = ", ".join(map(str, self.dates[-12:]))
            raise NotFoundError(f"No delivery is dated {day}.", f"The latest reporting dates are {known}.")
        if day not in self._books:
            with self._lock:
                if day not in self._books:
                    self.check_files(day, thorough=self.is_from_rows)
                    self._lay_out(day)
                    self._books[day] = Book(self, day)
        return self._books[day]

    def date_before(self, day: date) -> date | None:
        return max((known for known in self.dates if known < day), default=None)

    def _lay_out(self, day: date) -> None:
        schema, in_memory = schema_of(day), self.is_warm and day == self.dates[-1]
        statements = [f"create schema if not exists {schema}"]
        for mart, paths in self._files_of(day).items():
            held = in_memory and mart in _IN_MEMORY
            kind, order = ("table", f"order by {_IN_MEMORY[mart]}") if held else ("view", "")
            statements.append(f"create or replace {kind} {schema}.{mart} as from {parquet(paths)} {order}")
        statements.append(f"create or replace view {schema}.fct_exposures as {select_gold(self.policy.all_fields)}")
        with self._lock, self.connection.cursor() as cursor:
            cursor.execute(";".join(statements))

    def over(self, entry: BookEntry, query: str) -> str:
        """A query whose `{mart}` slots read the files of a book, which may be of another release of the workspace."""
        return query.format_map({mart: parquet(paths) for mart, paths in self._files_in(entry).items()})

    def columns_in(self, entry: BookEntry, mart: str) -> set[str]:
        with self._lock, self.connection.cursor() as cursor:
            return set(cursor.sql(f"from {parquet(self._files_in(entry)[mart])}").columns)

    def check_files(self, day: date, *, thorough: bool = False, mart: str = "") -> None:
        if damaged := self.manifest.books[day].damaged_files(self.workspace.releases, thorough=thorough, mart=mart):
            raise CheckFailedError(
                f"The release {self.id} is damaged: {damaged[0]} is missing or is not what was published.",
                "Run `probant build --full` for a sound one, or restore the file from a backup.",
            )

    @cached_property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """It can read this workspace's releases and nothing else."""
        self._spill = tempfile.TemporaryDirectory(prefix="probant-")
        connection = connect(
            memory_limit=f"{self.policy.build.memory_limit_mb}MB",
            temp_directory=self._spill.name,
        )
        allowed = ", ".join(literal(path) for path in _both_spellings(self.workspace.releases))
        connection.execute("set global parquet_metadata_cache = true")
        connection.execute(f"set allowed_directories = [{allowed}]; set enable_external_access = false")
        return connection

    @cached_property
    def contents(self) -> Contents:
        entries = list(self.manifest.books.values())
        values = {
            name: sorted({value for one in entries for value in one.values.get(name, ())})
            for name in entries[-1].values
        }
        values |= {one.dimension: values[one.name] for one in self.policy.all_fields.values() if one.dimension}
        values["source"] = sorted({source for entry in entries for source in entry.sources})
        fields = frozenset(name for entry in entries for name in entry.fields)
        return Contents(self.policy, self.dates, self.directory, values, entries[-1].largest, fields)

    @cached_property
    def directory(self) -> Directory:
        """Everyone at any date, as last seen."""
        table = self._everyone()
        latest = f"(from {table} where book_date = date '{self.dates[-1]}')"
        past = f"""(
            from {table} anti join {latest} using (counterparty_key)
            qualify book_date = max(book_date) over (partition by counterparty_key)
        )"""

        def gather(people: str = latest, parents: str = latest) -> str:
            query = _COLUMNS_OF_PEOPLE.format(people=people, parents=parents)
            with self._lock, self.connection.cursor() as cursor:
                return str(cursor.execute(query).fetchall()[0][0] or "")

        def dates_of() -> dict[str, set[object]]:
            with self._lock, self.connection.cursor() as cursor:
                found = cursor.execute(f"select counterparty_key, list(book_date) from {table} group by 1").fetchall()
            return {key: set(dates) for key, dates in found}

        gone = CounterpartyColumns(gather(past, table)).values() if self.dates[1:] else ()
        if self.clearance.is_limited or self.is_from_rows:
            return Directory(CounterpartyColumns(gather()), gone, dates_of)
        present, letters = kept_directory(self.workspace.cache, self.manifest.books[self.dates[-1]], gather)
        return Directory(present, gone, dates_of, letters)

    def may_name(self, plan: Plan) -> bool:
        """Whether a plan that somebody else wrote may be shown to whoever this is open for."""
        return True

    def _everyone(self) -> str:
        for day in self.dates:
            self.check_files(day, mart="dim_counterparties")
        return parquet(path for day in self.dates for path in self._files_of(day)["dim_counterparties"])

    def _files_of(self, day: date) -> dict[str, list[Path]]:
        return self._files_in(self.manifest.books[day])

    def _files_in(self, entry: BookEntry) -> dict[str, list[Path]]:
        marts: dict[str, list[Path]] = {}
        for name in entry.files:
            marts.setdefault(name.partition("/")[0], []).append(self.workspace.releases / "books" / entry.folder / name)
        return marts


def schema_of(day: date) -> str:
    return f"on_{day:%Y%m%d}"


def books_of(workspace: Workspace, stored: Manifest, days: Iterable[date]) -> dict[date, BookEntry]:
    """A release's books in today's format. Those of an earlier one are upgraded, if they have not been yet."""
    if stored.format == FORMAT:
        return {day: stored.books[day] for day in days}
    found = {day: upgraded_entry(workspace, stored.books[day]) for day in days}
    if waiting := [day for day, entry in found.items() if not entry]:
        from probant.book.upgrade import upgrade_books

        upgrade_books(workspace, stored, waiting)
        return books_of(workspace, stored, found)
    return {day: entry for day, entry in found.items() if entry}


def _both_spellings(folder: Path) -> set[str]:
    """DuckDB checks a path before and after it expands the escapes that `parquet` adds."""
    return {f"{folder}/", f"{glob.escape(str(folder))}/"}
