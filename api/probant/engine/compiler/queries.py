"""Running the SQL templates. A template gives a query its shape; every value from a question is bound."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from probant.book.project import DBT_PROJECT
from probant.book.release.deals import Pairing, parties
from probant.book.release.release import Book, Row
from probant.engine.compiler.measures import addend
from probant.engine.compiler.relations import Bind, Kind, Source, kinds_for
from probant.engine.compiler.scope import Scope, columns_of

_TEMPLATES = Environment(
    loader=FileSystemLoader([Path(__file__).parents[1] / "sql", DBT_PROJECT / "macros"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    bytecode_cache=FileSystemBytecodeCache(),  # Compiling them would add a fifth to a cold `ask`.
)
_TEMPLATES.filters["numbers"] = lambda numbers: ", ".join(f"{number:d}" for number in numbers) or "null"
_TEMPLATES.globals.update(addend=addend, parties=parties, Pairing=Pairing, NUMBER="decimal(38, 12)")
_TEMPLATES.globals["FAR"] = f"{10**24}::decimal(38, 12)"  # Beyond any figure.
Kept = TypeVar("Kept")


class Query(NamedTuple):
    sql: str
    params: tuple[object, ...]


_RECORDED: ContextVar[list[Query] | None] = ContextVar("recorded_queries", default=None)


def run(book: Book, template: str, **arguments: Hashable) -> list[Row]:
    """Callers must not alter the result, which is remembered."""
    return remembered(book, (template, *arguments.items()), lambda: fetch(book, render(book, template, **arguments)))


def fetch(book: Book, query: Query) -> list[Row]:
    _record([query])
    return book.fetch(*query)


def remembered(book: Book, key: Hashable, work_out: Callable[[], Kept]) -> Kept:
    """A release never changes, so neither does anything that is worked out from it."""

    def with_its_queries() -> tuple[Kept, list[Query]]:
        with recording_queries() as queries:
            return work_out(), queries

    result, queries = book.remember(key, with_its_queries)
    _record(queries)
    return result


def render(book: Book, template: str, **arguments: object) -> Query:
    def written(bind: Bind) -> str:
        names = {name: ScopeSql(one, book, bind) if isinstance(one, Scope) else one for name, one in arguments.items()}
        return _TEMPLATES.get_template(f"{template}.sql").render(names, bind=bind, book=book)

    return bound(written)


def bound(write: Callable[[Bind], str]) -> Query:
    """The SQL that a function writes, with the values that it binds and then uses."""
    offered: dict[tuple[type, str], tuple[int, object]] = {}

    def bind(value: object) -> str:
        return f"${offered.setdefault((type(value), str(value)), (len(offered), value))[0]}"

    used: dict[int, int] = {}
    sql = re.sub(r"\$(\d+)", lambda found: f"${used.setdefault(int(found[1]), len(used) + 1)}", write(bind))
    values = dict(offered.values())
    return Query(re.sub(r"\n\s*\n", "\n", sql), tuple(values[number] for number in used))


@dataclass
class ScopeSql:
    """A scope inside one query. `counted` tests the rows of `rows`, aliased `t`."""

    scope: Scope
    book: Book
    bind: Bind

    def source(self, kind: Kind, *more: str) -> Source:
        return Source(self.book, kind, self.bind, self.scope, more)

    def sources(self, *more: str) -> list[Source]:
        """Where it is quickest to read, together with these columns."""
        return [self.source(kind, *more) for kind in kinds_for(self.book, {*columns_of(self.scope), *more})]

    def at(self, book: Book) -> "ScopeSql":
        return ScopeSql(self.scope, book, self.bind)

    @cached_property
    def rows(self) -> str:
        return self.source("rows").relation

    @property
    def selected(self) -> str:
        return f"select t.* from {self.rows} as t where {self.counted}"

    @cached_property
    def counted(self) -> str:
        return self.scope.tests(self.source("rows")).counted

    @property
    def is_whole_book(self) -> bool:
        return not self.scope.filters


@contextmanager
def recording_queries() -> Iterator[list[Query]]:
    """Collect the queries that run inside the block, to show how a figure was reached."""
    queries: list[Query] = []
    token = _RECORDED.set(queries)
    try:
        yield queries
    finally:
        _RECORDED.reset(token)


def _record(queries: list[Query]) -> None:
    if (recorded := _RECORDED.get()) is not None:
        recorded.extend(query for query in queries if query not in recorded)
