"""The pack as plain tables, which the page and the workbook both draw, so that the two cannot differ."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from probant.model.answer import Figure

# A heading is text that the page shows once for a run of equal cells.
Kind = Literal["text", "heading", "code", "date", "count", "money", "change", "range", "share", "use", "verdict"]
Tone = Literal["plain", "within", "warn", "breach", "undetermined"]


class Ranged(NamedTuple):
    value: Decimal
    low: Decimal | None  # None where nothing bounds it.
    high: Decimal | None
    unit: str = ""  # The default is the pack's currency.

    @classmethod
    def of(cls, figure: Figure) -> "Ranged":
        return cls(figure.value, figure.low, figure.high, figure.unit)


class Quantity(NamedTuple):
    """In a column whose lines differ in unit."""

    value: Decimal
    unit: str


class Badge(NamedTuple):
    text: str
    tone: Tone = "plain"


Cell = str | int | Decimal | datetime.date | Ranged | Quantity | Badge | None


class Column(NamedTuple):
    title: str
    kind: Kind


@dataclass
class Table:
    tab: str  # The name of its sheet. With none, it is for the page alone.
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    note: str = ""
    if_empty: str = ""  # With none, an empty table is left out.
    printed: int | None = None  # How many rows the page shows. The workbook has them all.
    barred: int | None = None  # The column that the page also draws as bars.


@dataclass
class Section:
    key: str
    title: str
    tables: list[Table]
    remarks: list[Badge] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tables = [table for table in self.tables if table.rows or table.if_empty]


class Headline(NamedTuple):
    label: str
    value: str
    detail: str
    tone: Tone = "plain"


@dataclass
class Pack:
    title: str
    subtitle: str
    date: datetime.date
    signature: Badge
    headlines: list[Headline]
    sections: list[Section]  # The summary comes first.
