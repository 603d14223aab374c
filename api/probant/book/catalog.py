"""The list of everything that was loaded. Landed files never change; only this list does, in one step."""

import datetime
import json
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel

from probant.model.errors import CheckFailedError, InputError
from probant.store.files import write_atomically
from probant.store.workspace import Workspace

FORMAT = 2
Kind = Literal["exposures", "counterparties", "rates", "ledger"]

# The text columns of landed exposures. A blank cell is null; any other is as typed. Beside them stand:
#   part_no integer, line integer, is_malformed boolean (more fields than the header),
#   other: the unmapped cells as a JSON object by folded header, or null if there are none,
#   and CREDIT_FIELDS, which hold some of those cells apart (see Part.apart). An earlier version's rows lack these.
EXPOSURE_FIELDS = (
    "exposure_id",
    "counterparty",
    "lei",
    "counterparty_id",
    "amount",
    "currency",
    "as_of",
    "product",
    "country",
    "sector",
    "provision",
    "collateral",
    "guarantor",
    "guaranteed",
    "exempt",
)
CREDIT_FIELDS = (
    *("undrawn", "rwa", "pd", "lgd", "interest_rate", "days_past_due", "maturity_date", "start_date"),
    *("entity", "netting_set", "collateral_type", "collateral_issuer", "rating", "stage"),
)
# Landed counterparties: line, parent_line and top_line (integers; a top parent's top_line is its own line),
#   own_limit decimal(18, 2), and the text columns name, aliases, lei, counterparty_id, country, sector, gsii,
#   and other (as for exposures; lists that an earlier version loaded lack it).
# Landed rates: date date, currency text (an ISO code), rate decimal(16, 9) (units per euro, above 0).
# A landed ledger: part_no, line, currency text (null for the reporting one), amount decimal(21, 6), and keys, a JSON
#   object of each field's text as typed.


class Part(BaseModel):
    """One table of one file, and how to read its cells."""

    part_no: int  # From 1, within its delivery.
    file: str  # The file's name, without its folder.
    sha256: str  # Of the file.
    sheet: str = ""
    unread_sheets: list[str] = []  # The file's others.
    rows: int
    headers: list[str] = []
    columns: dict[str, str] = {}  # Field to header.
    declined: list[str] = []  # Headers that the load would take for no field.
    decimal_mark: Literal[".", ",", "mixed"] = "mixed"
    date_order: Literal["dmy", "mdy"] = "dmy"
    scale: Decimal = Decimal(1)
    currency: str | None = None  # For rows that name none.
    # For the sign, the unit and the currency, each cell as typed that multiplies a row's money. "" is a blank.
    factors: dict[str, dict[str, Decimal]] = {}
    header_scales: dict[str, Decimal] = {}  # The headers whose scale is not the amount's.
    codes: dict[str, dict[str, str]] = {}  # By field, the cells that stand for another: a source's own, or GBp.
    keys: dict[str, str] = {}  # Where `other` holds the sign, the unit and the credit.
    apart: dict[str, str] = {}  # By key, the column that holds a cell in place of `other`: JSON is slow to read.
    encoding: str | None = None  # This and the separator, only where the user named them.
    separator: str | None = None

    @property
    def row_prefix(self) -> str:
        """A row's id is this, then its line."""
        return f"{self.sha256[:12]}:{self.sheet}:" if self.sheet else f"{self.sha256[:12]}:"


# The deals that stewards entered. A row's line is its correction's number, so its id reads "corrections:7".
ENTERED = Part(part_no=0, file="corrections", sha256="corrections", rows=0, decimal_mark=".")


def split_row_id(row_id: str) -> tuple[str, int]:
    """A row's `Part.row_prefix` and its line."""
    prefix, _, line = row_id.rpartition(":")
    return f"{prefix}:", int(line)


class Remark(BaseModel):
    """Something found while loading that answers on this delivery must repeat, such as a control total not met."""

    code: Literal["control_total", "control_rows", "doubtful_total"]
    file: str
    expected: Decimal
    found: Decimal
    currency: str | None = None  # That of both figures, where rows in several were converted to compare them.
    tolerance: Decimal = Decimal(0)  # What rounding, or another day's rates, could explain.
    # The file's own total line, if it is one. A doubtful total was landed as a row.
    line: int | None = None
    sheet: str | None = None
    label: str = ""  # The name on it.
    is_likely: bool = False  # Of a doubtful total: it is more likely a total than a row.
    is_decided: bool = False  # In a release: a steward has said that it is one.
    # The rows that it covers: by default, all of the delivery. The lines are those of the first and the last part.
    part_nos: list[int] = []
    first_line: int | None = None
    last_line: int | None = None

    @property
    def is_open(self) -> bool:
        """Whether there is anything to warn of."""
        return not self.is_decided if self.code == "doubtful_total" else self.expected != self.found


class Delivery(BaseModel):
    """What one load brought for one source and one reporting date."""

    id: str  # Also its folder under deliveries/, which holds rows.parquet.
    kind: Kind
    source: str
    date: datetime.date | None  # For counterparties, the first day that the list applies; None for always.
    loaded_at: datetime.datetime
    loaded_by: str
    parts: list[Part]
    rows_sha256: str  # Of rows.parquet.
    remarks: list[Remark] = []
    state: Literal["current", "replaced", "withdrawn"] = "current"
    replaces: list[str] = []  # The deliveries that come back if this one is withdrawn.
    options: dict[str, Any] = {}  # What the source remembers for its next load.

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(part.file for part in self.parts))


class Catalog(BaseModel):
    format: int = FORMAT
    deliveries: list[Delivery] = []  # Oldest load first.
    retired: dict[str, datetime.date] = {}  # Source to the first date at which it is no longer in the book.

    def current(self, kind: Kind) -> list[Delivery]:
        return [delivery for delivery in self.deliveries if delivery.kind == kind and delivery.state == "current"]

    def books(self) -> dict[datetime.date, list[Delivery]]:
        """For each reporting date, oldest first, every source's latest delivery up to it."""
        dated = sorted(((one.date, one) for one in self.current("exposures") if one.date), key=lambda pair: pair[0])
        books: dict[datetime.date, list[Delivery]] = {}
        latest: dict[str, Delivery] = {}
        for day, delivery in dated:
            latest[delivery.source] = delivery
            books[day] = [latest[name] for name in sorted(latest) if day < self.retired.get(name, datetime.date.max)]
        return {day: deliveries for day, deliveries in books.items() if deliveries}

    def ledger_at(self, day: datetime.date) -> Delivery | None:
        return next((one for one in self.current("ledger") if one.date == day), None)

    def counterparties_at(self, day: datetime.date) -> Delivery | None:
        """The last list loaded that applies on this day."""
        lists = [one for one in self.current("counterparties") if one.date is None or one.date <= day]
        return max(reversed(lists), key=lambda one: one.date or datetime.date.min, default=None)


def read_catalog(workspace: Workspace) -> Catalog:
    path = workspace.deliveries / "catalog.json"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"{path} was written by a later Probant.", "Upgrade Probant to open this workspace.")
        return Catalog.model_validate(stored)
    except FileNotFoundError:
        return Catalog()
    except (ValueError, KeyError, TypeError):
        raise CheckFailedError(f"{path} is damaged.", "Restore it from a backup.") from None


@contextmanager
def editing_catalog(workspace: Workspace) -> Iterator[Catalog]:
    """Change the catalog under its lock. Nothing is written if the block fails."""
    with workspace.lock("catalog"):
        catalog = read_catalog(workspace)
        yield catalog
        catalog.format = FORMAT
        workspace.deliveries.mkdir(exist_ok=True)
        write_atomically(workspace.deliveries / "catalog.json", catalog.model_dump_json(indent=1))
