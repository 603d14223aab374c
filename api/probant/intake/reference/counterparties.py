"""The reference list of counterparties: checked as a whole, with each one's parent and top parent resolved."""

import re
from decimal import ROUND_HALF_UP, Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from probant.book.placeholders import is_error, is_placeholder_id
from probant.intake.deliveries.drafts import Draft, Original, Pending
from probant.intake.formats import open_sheets
from probant.intake.layout.columns import is_blank
from probant.intake.layout.sheets import choose_sheets
from probant.intake.layout.units import spellings
from probant.intake.layout.vocabulary import is_label, total_label
from probant.intake.options import LoadOptions
from probant.intake.questions import about, stop_if_asked
from probant.intake.reference.entries import Entry, Finder, name_key
from probant.intake.reference.limits import check_currency, read_limits
from probant.intake.reference.list_changes import compare_with_the_last
from probant.intake.reference.list_columns import account_for_columns
from probant.intake.reference.table import Listing, find_columns
from probant.model.errors import InputError
from probant.store.workspace import ROWS, Workspace

_TEXT_FIELDS = ("name", "aliases", "lei", "counterparty_id", "country", "sector", "gsii")
_SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("line", "parent_line", "top_line")]
    + [("own_limit", pa.decimal128(18, 2))]
    + [(name, pa.string()) for name in (*_TEXT_FIELDS, "other")]
)
_FAULTS_SHOWN = 10


def read_list(original: Original, options: LoadOptions) -> list[Listing]:
    """One for each sheet that is read."""
    sheets = open_sheets(original.path, original.scratch, options.encoding, options.separator)
    chosen = choose_sheets(sheets, options.sheets, lambda sheet: find_columns(sheet, options, ("name",)))
    return [Listing.read(original, *one) for one in chosen]


def land_counterparties(listings: list[Listing], draft: Draft, options: LoadOptions, workspace: Workspace) -> Pending:
    policy = workspace.policy()
    sheets: list[list[Entry]] = []
    for listing in listings:
        with about(listing.original.name):
            check_currency(listing, options, policy.reporting_currency)
            sheets.append(_entries(listing, options, sheets[-1][-1].line if sheets else 0, len(listings) > 1))
    if len(sheets) < len(listings):
        stop_if_asked()
    entries = [entry for sheet in sheets for entry in sheet]
    _refuse(listings, [fault for entry in entries for fault in _own_faults(entry)])
    entries = _without_copies(entries)
    finder = Finder(entries)
    _refuse(listings, _clashes(entries) + _link_parents(entries, finder))
    _refuse(listings, _find_tops(entries))
    for listing, own in zip(listings, sheets, strict=True):
        with about(listing.original.name):
            account_for_columns(listing, own, finder, options, policy)
    with about(listings[0].original.name):
        compare_with_the_last(workspace, listings, entries, options, policy)
    pending = Pending(options.date, draft.new_folder())
    pq.write_table(pa.Table.from_pylist([_landed(entry) for entry in entries], _SCHEMA), pending.folder / ROWS)
    for part_no, listing in enumerate(listings, 1):
        pending.parts.append(listing.part(part_no, len(listing.rows)))
        pending.keep(listing.original)
    return pending


def _entries(listing: Listing, options: LoadOptions, offset: int, name_the_file: bool) -> list[Entry]:
    cells = {name: listing.cells(name) for name in (*_TEXT_FIELDS, "parent", "limit")}
    for name in cells.keys() - {"name"}:
        # A parent or a limit that is `TBD` is not known to be absent, so it stays, and is turned away.
        is_none = is_placeholder_id if name in ("lei", "counterparty_id", "aliases") else _says_none
        cells[name] = ["" if is_blank(cell) or is_none(cell) or is_error(cell) else cell for cell in cells[name]]
    cells["country"] = listing.cells("country")  # NA is Namibia.
    cells["parent"] = ["" if cell == "0" else cell for cell in cells["parent"]]
    cells["aliases"] = [re.sub(r"\s*[;\n]", "|", cell) for cell in cells["aliases"]]
    cells["lei"] = ["".join(lei.split()).upper() for lei in cells["lei"]]
    limits = read_limits(listing, options)
    prefix = "".join(f"{name}, " for name in (listing.original.name, listing.sheet.name) if name and name_the_file)
    entries = [
        Entry(offset + row.line, f"{prefix}line {row.line}", dict(zip(cells, values, strict=True)), limit, other)
        for row, limit, other, *values in zip(listing.rows, limits, listing.others(), *cells.values(), strict=True)
    ]
    return entries[:-1] if _is_their_total(entries[-1], entries[:-1]) else entries


def _is_their_total(last: Entry, above: list[Entry]) -> bool:
    limits = [entry.limit for entry in above if entry.limit]
    return len(limits) > 1 and last.limit == sum(limits) and bool(total_label(last.cells["name"]))


def _says_none(cell: str) -> bool:
    return is_label(cell, "nothing", "null")


def _own_faults(entry: Entry) -> list[str]:
    cells, faults = entry.cells, []
    if not name_key(cells["name"]):
        return [f"{entry.place} has no name"]
    if cells["lei"] and not _is_lei(cells["lei"]):
        faults.append(f"{entry} has the LEI {cells['lei']!r}, whose length or checksum is wrong")
    if cells["limit"] and (entry.limit is None or entry.limit < 0):
        faults.append(f"{entry} has the limit {cells['limit']!r}, which is not an amount of 0 or more")
    if cells["gsii"] and cells["gsii"].lower() not in spellings("answer"):
        faults.append(f"{entry} has {cells['gsii']!r} under gsii, which is neither yes nor no")
    return faults


def _is_lei(text: str) -> bool:
    from stdnum import lei

    return len(text) == 20 and text.isascii() and text.isalnum() and bool(lei.is_valid(text))


def _without_copies(entries: list[Entry]) -> list[Entry]:
    first: dict[tuple[str, ...], Entry] = {}
    return [entry for entry in entries if first.setdefault(tuple(entry.cells.values()), entry) is entry]


def _clashes(entries: list[Entry]) -> list[str]:
    """Two entries may bear one name only if an LEI or a client number tells them apart."""
    faults = []
    for field, what in (("lei", "LEI"), ("counterparty_id", "client number")):
        owners: dict[str, Entry] = {}
        for entry in entries:
            if (key := entry.cells[field]) and (other := owners.setdefault(key, entry)) is not entry:
                faults.append(f"the {what} {key!r} is claimed by both {other} and {entry}")
    bearers: dict[str, Entry] = {}
    for entry in entries:
        other = bearers.setdefault(name_key(entry.cells["name"]), entry)
        if other is not entry and not all(one.cells["lei"] or one.cells["counterparty_id"] for one in (other, entry)):
            faults.append(f"{other} and {entry} have one name, and no LEI or client number tells them apart")
    for entry in entries:
        for alias in entry.aliases:
            if (
                name_key(alias) != name_key(entry.cells["name"])
                and (other := bearers.setdefault(name_key(alias), entry)) is not entry
            ):
                faults.append(f"the alias {alias!r} is claimed by both {other} and {entry}")
    return faults


def _link_parents(entries: list[Entry], finder: Finder) -> list[str]:
    faults = []
    for entry in entries:
        if parent := entry.cells["parent"]:
            found = finder.named(parent)
            if len(found) == 1:  # A top parent is often listed as its own parent.
                entry.parent = next((one for one in found if one is not entry), None)
            elif found:
                faults.append(f"{entry} has the parent {parent!r}, which may be {' or '.join(map(str, found))}")
            else:
                faults.append(f"{entry} has the parent {parent!r}, which is not in the list")
    return faults


def _find_tops(entries: list[Entry]) -> list[str]:
    faults = []
    for entry in entries:
        path: dict[Entry, None] = {}
        current = entry
        while current.top is None and current.parent and current not in path:
            path[current], current = None, current.parent
        if current in path:
            loop = list(path)[list(path).index(current) :]
            faults.append(f"parents form a loop: {' > '.join(map(str, [*loop[:20], current]))}")
        for member in (*path, current):
            member.top = current.top or current
    return faults


def _refuse(listings: list[Listing], faults: list[str]) -> None:
    if faults:
        files = ", ".join(dict.fromkeys(listing.original.name for listing in listings))
        more = f"; and {len(faults) - _FAULTS_SHOWN:,} more" if len(faults) > _FAULTS_SHOWN else ""
        raise InputError(f"{files}: {'; '.join(faults[:_FAULTS_SHOWN])}{more}.", "Mend the list and load it again.")


def _landed(entry: Entry) -> dict[str, object]:
    return {name: entry.cells[name] or None for name in _TEXT_FIELDS} | {
        "line": entry.line,
        "other": entry.other,
        "parent_line": entry.parent.line if entry.parent else None,
        "top_line": (entry.top or entry).line,
        "own_limit": None if entry.limit is None else entry.limit.quantize(Decimal("0.01"), ROUND_HALF_UP),
    }
