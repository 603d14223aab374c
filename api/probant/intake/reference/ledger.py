"""The ledger: balances by date, each for the rows that its keys name."""

import datetime
import difflib
import json
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from probant.book.field_places import claimed_by, usual_places
from probant.intake.deliveries.drafts import Draft, Original, Pending
from probant.intake.formats import open_sheets
from probant.intake.formats.grid import Record, Sheet
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import Columns, is_blank
from probant.intake.layout.lines import Kind
from probant.intake.layout.sheets import choose_sheets
from probant.intake.options import FIELDS, LoadOptions
from probant.intake.reference.balances import read_balances, read_days
from probant.intake.reference.table import Listing, find_columns
from probant.intake.report import FileReport
from probant.model.errors import InputError
from probant.model.fields import CODED, Field, Fields
from probant.model.folding import fold
from probant.store.workspace import ROWS

MOST_KEYS = 10_000  # Each is compared with every combination of those fields in the book.
_SCHEMA = pa.schema(
    {
        "part_no": pa.int32(),
        "line": pa.int32(),
        "currency": pa.string(),
        "amount": pa.decimal128(21, 6),
        "keys": pa.string(),
    }
)
_ROUNDING = Decimal("0.005")


@dataclass(frozen=True)
class Balance:
    row: Record
    day: datetime.date
    currency: str | None  # None for the reporting currency.
    amount: Decimal
    keys: dict[str, str]  # By field. A blank key is left out.


@dataclass
class Ledger:
    listing: Listing
    balances: list[Balance]

    @property
    def report(self) -> FileReport:
        dates = sorted({one.day for one in self.balances})
        return self.listing.report.model_copy(update={"rows": len(self.balances), "dates": dates})


def read_ledger(original: Original, options: LoadOptions, fields: Fields) -> list[Ledger]:
    """One for each sheet that is read."""
    keyed = {one.name: one for one in fields.values() if _may_be_a_key(one)}
    for name in options.columns:
        if name not in FIELDS["ledger"] and not (name in fields and fields[name].name in keyed):
            near = "".join(f" Did you mean {one}?" for one in difflib.get_close_matches(name, keyed, 1))
            raise InputError(f"--column: a ledger has no field {name!r}.{near}", f"Its keys may be {', '.join(keyed)}.")
    named = {fields[name].name if name not in FIELDS["ledger"] else name: one for name, one in options.columns.items()}
    options = options.model_copy(update={"columns": named})
    sheets = open_sheets(original.path, original.scratch, options.encoding, options.separator)
    chosen = choose_sheets(sheets, options.sheets, lambda sheet: _columns(sheet, options, keyed))
    return [_read(Listing.read(original, sheet, columns), options) for sheet, columns in chosen]


def land_ledger(ledgers: list[Ledger], draft: Draft) -> list[Pending]:
    """A delivery for each date."""
    landed = []
    for day in sorted({one.day for ledger in ledgers for one in ledger.balances}):
        pending, rows = Pending(day, draft.new_folder()), list[tuple[object, ...]]()
        for ledger in ledgers:
            if balances := [one for one in ledger.balances if one.day == day]:
                pending.parts.append(part := ledger.listing.part(len(pending.parts) + 1, len(balances)))
                pending.keep(ledger.listing.original)
                rows += [
                    (part.part_no, one.row.line, one.currency, one.amount, json.dumps(one.keys)) for one in balances
                ]
        if len({row[-1] for row in rows}) > MOST_KEYS:
            raise InputError(
                f"The ledger has over {MOST_KEYS:,} different keys at {day}.", "Leave out a key with --ignore HEADER."
            )
        pq.write_table(pa.table(list(zip(*rows, strict=True)), schema=_SCHEMA), pending.folder / ROWS)
        landed.append(pending)
    return landed


def _may_be_a_key(field: Field) -> bool:
    return field.is_category and field.origin != "earlier" and field.name not in ("currency", "deal", "date")


def _columns(sheet: Sheet, options: LoadOptions, keyed: dict[str, Field]) -> Columns:
    columns = find_columns(sheet, options, ("amount",))
    # A net balance beside its debits and credits needs neither.
    if "credit" not in options.columns and not vocabulary.score("other.debit", columns.title_of("amount")):
        columns.found.pop("credit", None)
    for field in sorted(keyed.values(), key=lambda one: not one.claims):
        labels = {fold(field.name), *(fold(said.label) for said in field.wording.values())}
        places = claimed_by(field, columns.headers) or [
            n for n, one in enumerate(columns.headers) if fold(one) in labels
        ]
        scores = dict.fromkeys(places or usual_places(field, columns.headers), 1)
        scores = scores or (columns.ranked(f"exposures.{field.name}") if field.name in CODED else {})
        columns.take_best(
            field.name, {place: score for place, score in scores.items() if place in columns.free}, ask=False
        )
    return columns


def _read(listing: Listing, options: LoadOptions) -> Ledger:
    columns = listing.columns
    keys = {name: place for name, place in columns.found.items() if name not in FIELDS["ledger"]}
    figures = [columns.found[name] for name in ("amount", "credit") if name in columns.found]
    for row in (row for row in listing.rows if not any(map(row.cell, figures))):
        listing.skipped["line with no amount"].add(row)
    listing.rows = [row for row in listing.rows if any(map(row.cell, figures))]
    if not listing.rows:
        raise InputError("it holds no balance.", "Check that it is the right file.")
    balances = [
        Balance(row, day, *money, {name: row.cell(n).strip() for name, n in keys.items() if not is_blank(row.cell(n))})
        for row, day, money in zip(
            listing.rows, read_days(listing, options), read_balances(listing, options), strict=True
        )
    ]
    if unused := [place for place in listing.unused if place in columns.free]:
        listing.notes.append(
            f"No key: {columns.listed(unused)}. Lines that differ only there add up (see --column FIELD=HEADER)."
        )
    return Ledger(listing, _without_totals(listing, balances))


def _without_totals(listing: Listing, balances: list[Balance]) -> list[Balance]:
    """A total is known by its label. One with a doubtful label or fewer keys must also be the sum of some lines."""
    most_keys = max(len(one.keys) for one in balances)
    lines: list[Balance] = []
    start = 0  # Of the lines since the last total.
    for one in balances:
        label = next(filter(None, map(vocabulary.total_label, one.row.filled)), None)
        may_be_one = label or len(one.keys) < most_keys
        adds_up = may_be_one and any(_is_sum(one, some, bool(label)) for some in (lines[start:], lines))
        if not adds_up and label not in ("grand_total", "sure_total", "total"):
            lines.append(one)
            continue
        start = len(lines)
        listing.skipped[Kind.TOTAL].add(one.row)
        if not adds_up:
            listing.notes.append(f"Line {one.row.line} is a total, and not the sum of the lines above. They are read.")
    if not lines:
        raise InputError("it holds only totals.", "Load the lines under them, or take out the word that says so.")
    return lines


def _is_sum(total: Balance, above: list[Balance], is_labelled: bool) -> bool:
    """Of the lines of its date, in one currency. With no label, only of those that have its keys and more."""
    sums: dict[str | None, Decimal] = defaultdict(Decimal)
    for one in above:
        if one.day == total.day and (is_labelled or one.keys.items() > total.keys.items()):
            sums[one.currency] += one.amount
    return any(amount and abs(amount - total.amount) <= _ROUNDING * len(above) for amount in sums.values())
