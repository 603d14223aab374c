"""Building some reporting dates, for a release or for a trial: sources, then dbt, then the marts' files."""

import secrets
import shutil
import tempfile
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path

from pydantic_core import to_jsonable_python

from probant.book.build import recording
from probant.book.build.compiled_sql import place_in
from probant.book.build.dbt import Part, finish_dbt, keep_compiled, rerun_compiled, start_early, starting_dbt
from probant.book.build.field_sources import FieldSources
from probant.book.build.inputs import BookInputs, rules_digest
from probant.book.build.publish import publish_book
from probant.book.build.reuse import copy_unchanged_marts, recipes_in
from probant.book.release.manifest import BookEntry, Manifest
from probant.model.errors import InputError
from probant.store.workspace import Workspace

Progress = Callable[[str], None]


def build_dates(
    workspace: Workspace,
    books: list[BookInputs],
    built: dict[date, BookEntry],
    earlier: list[Manifest],
    progress: Progress = lambda _: None,
    target: str | None = None,
    full: bool = False,
) -> dict[date, BookEntry]:
    """`built` are the other dates of the release, so far."""
    shape = FieldSources(books).fields(), len(books) == 1, any(book.ledger for book in books), books[0].policy.build
    part = _rules_part(workspace, books[0], target)
    compiled = None if target or part else place_in(workspace.cache, shape, rules_digest())
    log, target = workspace.home / "dbt.log", "recording" if compiled else target
    with tempfile.TemporaryDirectory(prefix="build-", dir=workspace.home) as name:
        folder = Path(name)

        def prepare(before_names: Callable[[], None] = lambda: None) -> None:
            from probant.book.build.sources import prepare_sources  # Heavy, so it loads while dbt does.

            if not (folder / "raw").exists():
                progress(f"Matching names for {', '.join(str(book.date) for book in books)}")
                prepare_sources(workspace, books, folder / "raw", _values_in(built), full, before_names)

        is_made, recipes = False, {}
        if compiled and compiled.is_file() and not full:
            prepare()
            shutil.copyfile(compiled, folder / recording.FILE)
            recipes = recipes_in(folder, compiled)
            copy_unchanged_marts(workspace, [book.date for book in books], recipes, earlier, folder / "marts")
            is_made = rerun_compiled(folder, log, progress)
        if not is_made:
            with starting_dbt(folder, books[0].policy, target, part=part) as dbt:
                prepare(lambda: start_early(dbt) if compiled else None)
                finish_dbt(dbt, folder, log, progress, target, part=part)
            if compiled:
                keep_compiled(folder, compiled)
                recipes = recipes_in(folder, compiled)
        progress("Publishing")
        places = {book.date: workspace.releases / "books" / f"{book.date}-{secrets.token_hex(5)}" for book in books}
        entries = {book.date: publish_book(book, folder / "marts", places[book.date]) for book in books}
        return {day: entry.model_copy(update={"recipes": recipes}) for day, entry in entries.items()}


def manifest_of(books: list[BookInputs], entries: dict[date, BookEntry], user: str) -> Manifest:
    now = datetime.now(UTC)
    corrections = {one.id: one for book in books for one in book.corrections}
    return Manifest(
        id=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        built_at=now,
        built_by=user,
        policy=books[0].policy.for_release(),
        corrections=[to_jsonable_python(corrections[number]) for number in sorted(corrections)],
        books={book.date: entries[book.date] for book in books},
    )


def _values_in(entries: dict[date, BookEntry]) -> dict[str, list[str]]:
    names = {name for entry in entries.values() for name in entry.values}
    return {name: sorted({one for entry in entries.values() for one in entry.values.get(name, ())}) for name in names}


def _rules_part(workspace: Workspace, book: BookInputs, target: str | None) -> Part | None:
    if not (book.own and book.own_rules):
        return None
    if target not in (None, "duckdb"):
        raise InputError(f"The rules in {book.own.folder} run only on DuckDB.", "Leave --target out, or turn them off.")
    return Part("rules", book.own.lay_out(workspace.cache / "project"), book.own.folder)
