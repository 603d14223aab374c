"""Moving one date's marts from a finished dbt run into the releases folder."""

import shutil
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from probant.book.build.inputs import BookInputs
from probant.book.build.rates import chosen_rates
from probant.book.duck import connect, parquet
from probant.book.release.manifest import EXAMPLE_NAMES, BookEntry, Placed, SourceSummary, Stamp
from probant.model.fields import Field
from probant.model.plan import CATEGORIES
from probant.store.files import flush


def publish_book(book: BookInputs, marts: Path, folder: Path) -> BookEntry:
    """Nothing reads the new folder until a manifest names it."""
    names = []
    for mart in sorted(marts.iterdir()):
        (folder / mart.name).mkdir(parents=True)
        written = sorted([*mart.glob(f"*={book.date}/*.parquet"), *mart.glob("all/*.parquet")])
        # The empty file names every column. Those of fct_rows leave out the fields that the book lacks.
        empty = [*mart.glob("_empty*.parquet"), *mart.glob("empty/*.parquet")]
        for number, path in enumerate(written if written and mart.name != "fct_rows" else empty + written):
            names.append(name := f"{mart.name}/{number}.parquet")
            (shutil.move if path in written else shutil.copyfile)(path, folder / name)
    with ThreadPoolExecutor() as threads:  # The disk takes many flushes at once, while files are hashed.
        flushes = threads.map(flush, [*folder.rglob("*"), folder, folder.parent])
        files = dict(zip(names, threads.map(Stamp.of, map(folder.joinpath, names)), strict=True))
        list(flushes)
    return _describe(book, folder, files)


def _describe(book: BookInputs, folder: Path, files: dict[str, Stamp]) -> BookEntry:
    """Note what most answers need, so that they need no query for it."""
    with connect() as connection:

        def select(mart: str, columns: str, rest: str = "") -> list[tuple]:  # type: ignore[type-arg]
            table = parquet((folder / mart).glob("*.parquet"))
            return connection.sql(f"select {columns} from {table} {rest}").fetchall()

        fields = list(SourceSummary.model_fields)
        sources = {delivery.source: SourceSummary() for delivery in book.deliveries}
        for source, *figures in select("fct_quality_summary", f"source, {', '.join(fields)}"):
            sources[source] = SourceSummary(**dict(zip(fields, figures, strict=True)))
        reasons: Counter[str] = Counter()
        for listed, count in select(
            "fct_quality", "reasons, sum(row_count)", "where reasons != '' group by 1 order by 1"
        ):
            reasons.update(dict.fromkeys(listed.split(","), count))
        values, holders = _fields_held(book, select)
        top = f"where level = 'counterparty' and rows_kept > 0 and size_rank <= {EXAMPLE_NAMES} order by size_rank"
        return BookEntry(
            fingerprint=book.fingerprint,
            name_decisions=book.name_decisions,
            placed=[
                Placed(correction=one.id, source=held.source, rows=[row.row_id for row in rows], is_lapsed=is_lapsed)
                for one, held, rows, is_lapsed in book.placements
            ],
            folder=folder.name,
            files=files,
            deliveries=book.deliveries,
            reference=book.reference.id if book.reference else None,
            ledger=book.ledger.id if book.ledger else None,
            sources=sources,
            reasons=dict(reasons.most_common()),
            values=values,
            fields=holders,
            rates=chosen_rates(book.date, book.rates),
            largest=[name for (name,) in select("fct_subject_totals", "name", top)],
        )


def _fields_held(
    book: BookInputs, select: Callable[..., list[tuple[Any, ...]]]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The values of each category, and the sources that have each field: in a column, or in any kept row."""
    fields, sources = book.policy.all_fields, [delivery.source for delivery in book.deliveries]
    own = [one for one in fields.values() if one.origin in ("cell", "derived") or one.name in CATEGORIES]
    values: dict[str, set[str]] = {one.name: set() for one in own if one.is_category}
    holders = {one.name: set(book.sources_with.get(one.name, ())) for one in own}
    names = {one.column: one.name for one in own}
    for column, source, value in select("fct_field_values", "field, source, value", "where rows_kept > 0"):
        holders[names[column]].add(source)
        if value is not None:
            values[names[column]].add(value)

    def having(field: Field) -> list[str]:
        return having(fields[field.of]) if field.of else sorted(holders.get(field.name, sources))

    held = {one.name: found for one in fields.values() if (found := having(one))}
    return {name: sorted(found) for name, found in values.items()}, held
