"""A list replaces the last one whole. What would be lost or rescaled by that is asked about first."""

import datetime
import statistics
from decimal import Decimal

import pyarrow.parquet as pq

from probant.book.catalog import Catalog, read_catalog
from probant.intake.options import LoadOptions
from probant.intake.questions import Answer, ask, confirm
from probant.intake.reference.entries import Entry, name_key
from probant.intake.reference.table import Listing
from probant.model.policy import Policy
from probant.store.workspace import Workspace

_ANOTHER_SCALE = 300


def compare_with_the_last(
    workspace: Workspace, listings: list[Listing], entries: list[Entry], options: LoadOptions, policy: Policy
) -> None:
    catalog = read_catalog(workspace)
    last = catalog.counterparties_at(options.date or datetime.date.max)
    path = last and workspace.rows_of(last.id)
    columns = ["name", "counterparty_id", "parent_line", "own_limit"]
    old = pq.ParquetFile(path).read(columns).to_pylist() if path and path.is_file() else []
    if not options.date:
        _check_numbers(listings[0], entries, {row["counterparty_id"]: row["name"] for row in old}, catalog)
    if last and not options.replace:
        replace, files = Answer("replace", "--replace"), ", ".join(last.files)
        if len(entries) * 2 < len(old):
            ask("shorter_list", replace, count=len(entries), before=len(old), files=files)
        for field, column in (("parent", "parent_line"), ("limit", "own_limit")):
            if all(one.columns.is_open(field) for one in listings) and any(row[column] is not None for row in old):
                named, none = Answer("named", "--column", f"{field}=", typed="HEADER"), ["--column", f"{field}="]
                ask("list_loses_column", named, Answer("none", *none), field=field, files=files)
    _check_scale(listings[0], entries, {row["name"]: row["own_limit"] for row in old}, options, policy)


def _check_numbers(listing: Listing, entries: list[Entry], bearers: dict[str, str], catalog: Catalog) -> None:
    """A list with no date speaks for the past too, and would hand a number's old rows to its new bearer.

    An unknown name under an old number is a new name. Rows that give a name beside the number are a doubt at the build.
    """
    if all("counterparty" in part.columns for one in catalog.current("exposures") for part in one.parts):
        return
    names, old_names = {name_key(entry.cells["name"]) for entry in entries}, set(map(name_key, bearers.values()))
    for entry in entries:
        number, name = entry.cells["counterparty_id"], entry.cells["name"]
        old = bearers.get(number) if number else None
        if old and name_key(old) != name_key(name) and (name_key(old) in names or name_key(name) in old_names):
            since = Answer("since", "--date", typed="YYYY-MM-DD")
            confirm("number_moved", listing.original.sha256[:8], since, number=number, old=old, new=name)
            return


def _check_scale(
    listing: Listing, entries: list[Entry], before: dict[str, Decimal | None], options: LoadOptions, policy: Policy
) -> None:
    """By the same names' last limits or, for a first list, by the bank's own."""
    limits = {entry.cells["name"]: entry.limit for entry in entries if entry.limit}
    if not limits:
        return
    ratios = [limit / old for name, limit in limits.items() if (old := before.get(name))]
    own = policy.limits.concentration or (policy.limits.tier1_at(options.date or datetime.date.max) or Decimal(0)) / 4
    this_file, largest = listing.original.sha256[:8], max(limits.values())
    scale = Answer("scale", "--scale", typed="N")
    if ratios and not 1 / _ANOTHER_SCALE < statistics.median(ratios) < _ANOTHER_SCALE:
        confirm("limits_rescaled", this_file, scale, largest=largest)
    elif not ratios and not options.scale and largest * _ANOTHER_SCALE < own:
        confirm("limits_tiny", this_file, scale, largest=largest, own=own)
