"""Whether what an earlier build made of a date, or one of its marts, is what a new one would make."""

import shutil
import zlib
from collections import defaultdict
from datetime import date
from pathlib import Path

from probant.book.build.inputs import BookInputs
from probant.book.build.recording import FILE, Recording
from probant.book.duck import connect, parquet
from probant.book.release.manifest import BookEntry, Manifest
from probant.store.files import sha256_of
from probant.store.workspace import Workspace

_NAMES = "dim_counterparties"


def reusable_entry(workspace: Workspace, book: BookInputs, manifests: list[Manifest]) -> BookEntry | None:
    for manifest in reversed(manifests):
        entry = manifest.books.get(book.date)
        if entry and is_up_to_date(workspace, entry, book) and not entry.damaged_files(workspace.releases):
            return entry.model_copy(update={"name_decisions": book.name_decisions})
    return None


def is_up_to_date(workspace: Workspace, entry: BookEntry, book: BookInputs) -> bool:
    """A decision on a name holds at every date, but changes only those at which the name occurs."""
    if entry.fingerprint != book.fingerprint:
        return False
    changed = [
        mark for _, marks in entry.name_decisions.items() ^ book.name_decisions.items() for mark in marks.split("|")
    ]
    return not changed or not _may_hold_any(workspace, entry, changed)


def recipes_in(folder: Path, compiled: Path) -> dict[str, str]:
    """Of the marts of a build's folder, once it has its sources. None if its recorded SQL cannot be read."""
    try:
        recording = Recording.read(folder / FILE)
    except (OSError, EOFError, ValueError, zlib.error):
        return {}
    raw, sources = folder / "raw", defaultdict[str, str](str)
    for path in sorted(raw.rglob("*.parquet")):
        place = path.relative_to(raw)
        sources[place.parts[0].removesuffix(".parquet")] += f"{place} {sha256_of(path)} "
    return recording.recipes(sources, compiled.name)


def copy_unchanged_marts(
    workspace: Workspace, days: list[date], recipes: dict[str, str], manifests: list[Manifest], marts: Path
) -> None:
    """Into a build's folder, each mart that the last release of these dates made in just the same way."""
    marts.mkdir()
    last = next((one for one in reversed(manifests) if one.books.keys() >= set(days)), None)
    entries = {day: last.books[day] for day in days} if last else {}
    for mart, recipe in recipes.items():
        if all(
            one.recipes.get(mart) == recipe
            and not one.damaged_files(workspace.releases, thorough=True, mart=f"{mart}/")
            for one in entries.values()
        ):
            for day, entry in entries.items():
                (copy := marts / mart / f"book_date={day}").mkdir(parents=True)
                for name in (name for name in entry.files if name.startswith(f"{mart}/")):
                    shutil.copy(workspace.releases / "books" / entry.folder / name, copy)


def _may_hold_any(workspace: Workspace, entry: BookEntry, names: list[str]) -> bool:
    if entry.damaged_files(workspace.releases, mart=_NAMES):
        return True
    folder = workspace.releases / "books" / entry.folder
    table = parquet(folder / name for name in entry.files if name.startswith(f"{_NAMES}/"))
    ids = "regexp_replace(lower(concat_ws('|', lei, counterparty_id)), '[^\\pL\\pN|]', '', 'g')"
    query = f"""
        select 1
        from (select unnest(string_split(replace(spellings, ' ', '') || '|' || {ids}, '|')) as mark from {table})
        where ltrim(mark, '0') in (select ltrim(unnest(?), '0')) limit 1
    """
    with connect() as connection:
        return bool(connection.execute(query, [names]).fetchall())
