"""The tables that a release shows to SQL, in book.duckdb and in a warehouse. Each holds every reporting date once."""

import functools
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

import yaml

from probant.book.duck import literal, parquet
from probant.book.project import DBT_PROJECT
from probant.book.release.gold import optional_columns, select_gold, select_model
from probant.book.release.release import Release
from probant.model.errors import CheckFailedError

REGISTER = "probant_tables"  # In a warehouse, the list of the tables that were published. No other is ever changed.
_ONE_DATE = "It holds every reporting date: filter or group on reporting_date."
_OF_COUNTERPARTIES = {
    "counterparty": "The same as name, as the rows have it.",
    "parent": "The name of its parent.",
    "group_name": "The name of its top parent.",
}
_OF_DATES = {
    "reporting_date": "The date of a book.",
    "is_latest": "Whether no book is later.",
    "exposure": "The sum of exposures.exposure at this date.",
    "currency": "The reporting currency.",
    "rows_kept": "How many rows exposures has at this date.",
    "rows_rejected": "How many rejected_rows has.",
    "rows_duplicate": "How many duplicate_rows has.",
    "release_id": "The release that these tables show.",
}


class Table(NamedTuple):
    name: str
    query: str  # It names its files, so it runs in any DuckDB.
    description: str
    comments: dict[str, str]  # By column. It may hold more than the table has.


def tables_of(release: Release) -> list[Table]:
    fields, said = release.policy.all_fields, _descriptions()
    marts = ", ".join(
        f"{mart} as not materialized (from {parquet(_files(release, mart))})"
        for mart in ("fct_rows", "dim_files", "dim_counterparties")
    )
    gold = {name: one.description for one, name in optional_columns(fields).items() if name} | said["fct_exposures"]
    gold["reporting_date"] = gold["book_date"]

    def left_out(status: str, columns: str, meaning: str) -> Table:
        """They have gold's columns too, so they pass through its model as if they were kept."""
        model = f"fct_{status}_rows"
        rows = f"(select * replace ('kept' as status) from fct_rows where status = '{status}')"
        query = f"""
            with {marts} select gold.*, {columns} from {select_gold(fields, rows)} as gold
            join {select_model(model, fields)} as fate
                on gold.book_date = fate.book_date and gold.source = fate.source and gold.row_id = fate.row_id
        """
        return Table(f"{status}_rows", query, f"{meaning} No total counts them. {_ONE_DATE}", gold | said[model])

    counterparties = f"""
        with {marts} select
            one.book_date as reporting_date, one.name as counterparty, parents.name as parent,
            heads.name as group_name, one.* exclude (book_date)
        from dim_counterparties as one
        left join dim_counterparties as parents
            on one.book_date = parents.book_date and one.parent_no = parents.counterparty_no
        left join dim_counterparties as heads
            on one.book_date = heads.book_date and one.group_no = heads.counterparty_no
    """
    ours = [
        Table("exposures", f"with {marts} from {select_gold(fields)}", f"One row per kept row. {_ONE_DATE}", gold),
        left_out("rejected", "reasons", "One row per rejected row, with its reasons."),
        left_out("duplicate", "reasons, winner_row_id, winner_file, winner_line", "One row per duplicate."),
        Table(
            "counterparties",
            counterparties,
            f"One row per counterparty, listed or not. {_ONE_DATE}",
            gold | said["dim_counterparties"] | _OF_COUNTERPARTIES,
        ),
        Table("reporting_dates", _select_dates(release), "One row per reporting date, with its totals.", _OF_DATES),
    ]
    return [*ours, *_own_tables(release, {one.name for one in ours} | {REGISTER})]


def check_sound(release: Release, *, thorough: bool = False) -> None:
    for part in release.manifest.parts:
        for path in part.damaged_files(release.workspace.releases, thorough=thorough):
            raise CheckFailedError(
                f"The release {release.id} is damaged: {path}.", "Run `probant build --full`, or restore the file."
            )


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _own_tables(release: Release, ours: set[str]) -> Iterable[Table]:
    """The bank's models. One that bears a name of ours gives way."""
    if own := release.manifest.own:
        taken = ours | {name.lower() for name in own.models}
        for name, model in own.models.items():
            query = f"from {parquet([own.path_of(release.workspace.releases, name)])}"
            if name.lower() in ours:
                while name.lower() in taken:
                    name = f"own_{name}"
            yield Table(name, query, model.description, model.columns)


def _select_dates(release: Release) -> str:
    def row(day: date) -> str:
        entry = release.manifest.books[day]
        counts = (
            sum(getattr(source, f"rows_{fate}") for source in entry.sources.values())
            for fate in ("kept", "rejected", "duplicate")
        )
        total, currency = f"'{entry.total:f}'::decimal(38, 2)", literal(release.policy.reporting_currency)
        cells = (f"'{day}'::date", day == release.dates[-1], total, currency, *counts, literal(release.id))
        return f"({', '.join(map(str, cells))})"

    return f"from (values {', '.join(map(row, release.dates))}) as dates({', '.join(_OF_DATES)})"


def _files(release: Release, mart: str) -> Iterable[Path]:
    for entry in release.manifest.books.values():
        folder = release.workspace.releases / "books" / entry.folder
        yield from (folder / name for name in entry.files if name.startswith(f"{mart}/"))


@functools.cache
def _descriptions() -> dict[str, dict[str, str]]:
    """By model and column, as dbt's docs give them."""
    files = (DBT_PROJECT / "models" / "marts" / f"{name}.yml" for name in ("fct_exposures", "rows", "counterparties"))
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # Ten times faster, where it was compiled.
    return {
        model["name"]: {one["name"]: " ".join(one.get("description", "").split()) for one in model.get("columns", ())}
        for file in files
        for model in yaml.load(file.read_text("utf-8"), loader)["models"]
    }
