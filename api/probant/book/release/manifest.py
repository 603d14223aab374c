"""What a release is: a small list of immutable files, one folder per date, and all that they rest on."""

import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from probant.book.catalog import Delivery
from probant.store.files import sha256_of

FORMAT = 2
EXAMPLE_NAMES = 8


class Stamp(BaseModel):
    sha256: str
    size: int
    mtime_ns: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        status = path.stat()
        return cls(sha256=sha256_of(path), size=status.st_size, mtime_ns=status.st_mtime_ns)

    def fits(self, path: Path, *, thorough: bool) -> bool:
        """Whether the file is as it was written. Unless `thorough`, an untouched one is not read."""
        try:
            status = path.stat()
            untouched = status.st_mtime_ns == self.mtime_ns and not thorough
            if status.st_size != self.size or not (untouched or sha256_of(path) == self.sha256):
                return False
        except OSError:
            return False
        self.mtime_ns = status.st_mtime_ns  # A restored copy has another time. Having read it once is enough.
        return True


class SourceSummary(BaseModel):
    rows_loaded: int = 0
    rows_kept: int = 0
    rows_rejected: int = 0
    rows_duplicate: int = 0
    value_kept: Decimal = Decimal(0)
    value_duplicate: Decimal = Decimal(0)
    mean_score: Decimal | None = None


class Placed(BaseModel):
    """Where a correction to a row stands in a book."""

    correction: int
    source: str
    rows: list[str]  # Those that it applies to or, if it has lapsed, that may have taken its row's place.
    is_lapsed: bool


class BookEntry(BaseModel):
    """The book of one date."""

    fingerprint: str  # Of its inputs, decisions on names aside.
    name_decisions: dict[int, str] = {}  # Those in force: each one's id, and its name and ids a bar apart.
    placed: list[Placed] = []
    folder: str  # Under releases/books/, with one folder of Parquet files per mart.
    files: dict[str, Stamp]
    recipes: dict[str, str] = {}  # By mart, a digest of all that went into it.
    deliveries: list[Delivery]
    reference: str | None  # The delivery of its list of counterparties.
    ledger: str | None = None  # That of its ledger.
    sources: dict[str, SourceSummary]
    reasons: dict[str, int]
    values: dict[str, list[str]]  # By field, what the kept rows hold in each category.
    fields: dict[str, list[str]] = {}  # By field, the sources that have it. One that none has is left out.
    rates: dict[str, Decimal] = {}  # Units per euro, for a deal in a currency that no row has.
    largest: list[str]

    @property
    def total(self) -> Decimal:
        return sum((source.value_kept for source in self.sources.values()), Decimal(0))

    def damaged_files(self, releases: Path, *, thorough: bool = False, mart: str = "") -> list[Path]:
        folder = releases / "books" / self.folder
        names = (name for name in self.files if name.startswith(mart))
        return [folder / name for name in names if not self.files[name].fits(folder / name, thorough=thorough)]


class Bridge(BaseModel):
    """What moved the whole book since the date before."""

    since: datetime.date
    basis: str  # A hash of what it rests on.
    steps: dict[str, Decimal]


class OwnModel(BaseModel):
    description: str
    columns: dict[str, str]  # Those that are described.


class OwnProject(BaseModel):
    """The bank's own dbt project as it was built: its code, and its models' results over every date."""

    digest: str  # Of its code.
    folder: str  # Under releases/books/.
    files: dict[str, Stamp]
    models: dict[str, OwnModel]
    rules: dict[str, str]  # What each rule says of itself.

    def path_of(self, releases: Path, model: str) -> Path:
        return releases / "books" / self.folder / f"{model}.parquet"

    def code_in(self, releases: Path) -> Path:
        return releases / "books" / self.folder / "code.zip"

    def damaged_files(self, releases: Path, *, thorough: bool = False) -> list[Path]:
        folder = releases / "books" / self.folder
        return [folder / name for name, stamp in self.files.items() if not stamp.fits(folder / name, thorough=thorough)]


class Manifest(BaseModel):
    format: int = FORMAT
    id: str
    built_at: datetime.datetime
    built_by: str
    policy: dict[str, Any]
    corrections: list[dict[str, Any]]
    books: dict[datetime.date, BookEntry]  # Oldest first.
    bridges: dict[datetime.date, Bridge] = {}  # Of the large books.
    own: OwnProject | None = None

    @property
    def parts(self) -> list[BookEntry | OwnProject]:
        """Each has a folder of files."""
        return [*self.books.values(), *filter(None, [self.own])]
