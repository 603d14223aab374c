"""Laying out dbt's sources for the dates that need building."""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from probant.book.build.conventions import conventions_of
from probant.book.build.decision_sources import corrections_of, deal_decisions
from probant.book.build.entered_deals import append_entries, entered_in, marks_of_entries, part_of
from probant.book.build.field_sources import FieldSources
from probant.book.build.inputs import BookInputs
from probant.book.build.kept_names import Tables, kept_or_matched
from probant.book.build.ledger import ledger_sources
from probant.book.build.limits import book_limits, controls_of
from probant.book.build.parties import Records, namings_in, party_sources
from probant.book.build.recording import LATE_SOURCES
from probant.book.build.total_lines import marks_of
from probant.book.catalog import Delivery
from probant.book.duck import connect
from probant.model.errors import CheckFailedError
from probant.model.policy.model import Penalties
from probant.store.files import sha256_of
from probant.store.workspace import Workspace

_TEXT, _INT, _DATE, _BOOL = pa.string(), pa.int32(), pa.date32(), pa.bool_()
_MONEY, _TEXTS = pa.decimal128(22, 4), pa.list_(pa.string())
# stg_exposures tells from a feed's number which feeds are of one book.
FEEDS_PER_BOOK = 10_000
_CORRECTION = {"feed_no": _INT, "part_no": _INT, "line": _INT, "correction_id": _INT, "field": _TEXT, "value": _TEXT}
# fmt: off
SCHEMAS = {
    "policy": {
        "reporting_currency": _TEXT, "trusts_currency_column": _BOOL,
        **{f"{flag}_penalty": pa.decimal128(5, 4) for flag in Penalties.model_fields},
    },
    "books": {
        "book_date": _DATE, "tier1": _MONEY, "concentration": _MONEY, "institution": _MONEY, "is_reporter_gsii": _BOOL,
        "is_protection_stated": _BOOL, "institution_countries": _TEXTS, "has_equivalent_countries": _BOOL,
        "undrawn_rule": _TEXT, "tolerance": _MONEY,
    },
    "controls": {
        "book_date": _DATE, "control_no": _INT, "source": _TEXT, "delivery_date": _DATE, "kind": _TEXT, "file": _TEXT,
        "line": _INT, "currency": _TEXT, **dict.fromkeys(("expected", "loaded", "tolerance"), pa.decimal128(32, 6)),
        "first_place": pa.int64(), "last_place": pa.int64(),
    },
    "ledger_entries": {
        "book_date": _DATE, "line_no": _INT, "line_keys": _TEXT, "file": _TEXT, "line": _INT, "currency": _TEXT,
        "amount": pa.decimal128(21, 6),
    },
    "ledger_keys": {"book_date": _DATE, "line_no": _INT, "field": _TEXT, "value": _TEXT},
    "parts": {
        "feed_no": _INT, "part_no": _INT, "book_date": _DATE, "source": _TEXT, "delivery_id": _TEXT,
        "delivery_date": _DATE, "file": _TEXT, "row_prefix": _TEXT, "row_count": _INT, "decimal_mark": _TEXT,
        "date_order": _TEXT, "scale": pa.decimal128(18, 6), "default_currency": _TEXT, "has_id_column": _BOOL,
        "duplicate_key": _TEXTS, "is_keyed_on_id": _BOOL, "sla_days": _INT,
    },
    "conventions": {
        "feed_no": _INT, "part_no": _INT, "field": _TEXT, "cell_key": _TEXT, "typed": _TEXT,
        "factor": pa.decimal128(18, 6), "code": _TEXT,
    },
    "rates": {"rate_date": _DATE, "currency": _TEXT, "rate": pa.decimal128(16, 9), "load_order": _INT},
    "corrections": _CORRECTION,
    "lapses": _CORRECTION,
    "deal_decisions": {"book_date": _DATE, "source": _TEXT, "other_source": _TEXT, "deal": _TEXT, "ruling": _TEXT},
    "counterparties": {
        "book_date": _DATE, "counterparty_no": _INT, "counterparty_key": _TEXT, "name": _TEXT, "spellings": _TEXT,
        "lei": _TEXT, "counterparty_id": _TEXT, "parent_no": _INT, "group_no": _INT, "country": _TEXT, "sector": _TEXT,
        "gsii": _TEXT, "own_limit": _MONEY, "is_listed": _BOOL, "is_unresolved": _BOOL, "is_exempt": _BOOL,
        "list_line": _INT, "id_source": _TEXT, "doubt": _TEXT,
    },
    "names": {
        "book_date": _DATE, "counterparty": _TEXT, "lei": _TEXT, "counterparty_id": _TEXT, "source": _TEXT,
        "counterparty_no": _INT, "is_disputed": _BOOL,
    },
    "fields": {
        "field_no": _INT, "field": _TEXT, "type": _TEXT, "sql_type": _TEXT, "origin": _TEXT, "gold_column": _TEXT,
        "is_landed": _BOOL, "in_rows": _BOOL, "in_list": _BOOL, "is_dimension": _BOOL, "is_closed": _BOOL,
        "is_probability": _BOOL,
    },
    "field_values": {"field": _TEXT, "spelling": _TEXT, "value": _TEXT, "is_decided": _BOOL, "precedence": _INT},
    "fraction_units": {"feed_no": _INT, "part_no": _INT, "field": _TEXT, "unit": pa.decimal128(5, 4)},
    "listed_cells": {"book_date": _DATE, "part_no": _INT, "list_line": _INT, "field": _TEXT, "typed": _TEXT},
    "candidates": {"book_date": _DATE, "counterparty_no": _INT, "candidate_no": _INT},
}
# fmt: on


def prepare_sources(
    workspace: Workspace,
    books: list[BookInputs],
    folder: Path,
    seen: Mapping[str, list[str]] | None = None,
    anew: bool = False,
    before_names: Callable[[], None] = lambda: None,
) -> None:
    """`seen` has each category's values at the dates that are already built. `anew` matches every name again.

    `before_names` is called once only the LATE_SOURCES are left to write.
    """
    policy = books[0].policy
    fields = FieldSources(books)
    sources = _settings(books, fields)
    sources["field_values"] = fields.values(seen or {})
    parties: list[Tables] = []
    laid_out = []
    with connect(memory_limit=f"{policy.build.memory_limit_mb}MB") as connection:
        for book_no, book in enumerate(books):
            sources["controls"] += controls_of(book.date, book.deliveries)
            feeds = {}
            sources["deal_decisions"] += deal_decisions(book)
            for feed_no, delivery in enumerate(book.deliveries, book_no * FEEDS_PER_BOOK + 1):
                rows = _checked_rows(workspace, delivery)
                copy = folder / "exposures" / f"feed_no={feed_no}" / "rows.parquet"
                copy.parent.mkdir(parents=True)
                if not fields.lay_out(connection, delivery, rows, copy):
                    share(rows, copy)
                if entries := entered_in(delivery, book.decisions):
                    append_entries(connection, copy, entries, policy.all_fields)
                    for name, lapsed in (("corrections", False), ("lapses", True)):
                        sources[name] += [
                            (feed_no, *mark) for mark in marks_of_entries(entries, delivery, lapsed=lapsed)
                        ]
                sources["fraction_units"] += fields.fraction_units(delivery, feed_no)
                feeds[delivery.source] = copy
                sources["corrections"] += corrections_of(book, delivery, feed_no, lapsed=False)
                sources["lapses"] += corrections_of(book, delivery, feed_no, lapsed=True)
                sources["corrections"] += [(feed_no, *mark) for mark in marks_of(delivery)]
                sources["conventions"] += conventions_of(delivery, feed_no, policy.all_fields)
            reference = _checked_rows(workspace, book.reference) if book.reference else None
            for name, records in (fields.listed(connection, book, reference) if reference else {}).items():
                sources[name] += records
            laid_out.append((book, feeds, reference))
        _write(_tables(sources), folder, SCHEMAS.keys() - LATE_SOURCES)
        before_names()
        sources.clear()
        for book, feeds, reference in laid_out:
            parties.append(_parties(connection, book, feeds, reference, anew))
            if book.ledger:
                people, rows = parties[-1]["counterparties"].to_pylist(), _checked_rows(workspace, book.ledger)
                for name, records in ledger_sources(connection, book, rows, people).items():
                    sources[name] += records
    named = {name: pa.concat_tables(one[name] for one in parties) for name in parties[0]}
    _write(_tables(sources) | named, folder, LATE_SOURCES)


def _parties(
    connection: DuckDBPyConnection, book: BookInputs, feeds: dict[str, Path], reference: Path | None, anew: bool
) -> Tables:
    namings = namings_in(connection, book, feeds)

    def match() -> Tables:
        return _tables(party_sources(connection, book, namings, reference))

    return kept_or_matched(book, namings.facts(book), match, anew=anew)


def prepare_settings(books: list[BookInputs], folder: Path) -> None:
    """For a run that starts from rows that are already cleaned. The other sources are empty."""
    folder.mkdir()
    _write(_tables(_settings(books, FieldSources(books))), folder, SCHEMAS)


def _settings(books: list[BookInputs], fields: FieldSources) -> dict[str, Records]:
    policy = books[0].policy
    penalties = policy.cleaning.penalties.model_dump().values()
    sources: dict[str, Records] = defaultdict(list)
    sources["policy"] = [(policy.reporting_currency, policy.cleaning.currency_conflict == "trust_column", *penalties)]
    sources["rates"] = sorted({rate for book in books for rate in book.rates})
    sources["fields"] = fields.fields()
    for book_no, book in enumerate(books):
        sources["books"] += book_limits(book.date, policy)
        for feed_no, delivery in enumerate(book.deliveries, book_no * FEEDS_PER_BOOK + 1):
            sources["parts"] += _parts_of(book, delivery, feed_no)
    return sources


def _tables(sources: dict[str, Records]) -> Tables:
    tables = {}
    for name, records in sources.items():
        columns = list(zip(*records, strict=True)) or [()] * len(SCHEMAS[name])
        arrays = [pa.array(column, kind) for column, kind in zip(columns, SCHEMAS[name].values(), strict=True)]
        tables[name] = pa.table(arrays, names=list(SCHEMAS[name]))
    return tables


def _write(tables: Tables, folder: Path, names: Iterable[str]) -> None:
    for name, table in (_tables({name: [] for name in names}) | tables).items():
        pq.write_table(table, folder / f"{name}.parquet")


def _checked_rows(workspace: Workspace, delivery: Delivery) -> Path:
    path = workspace.rows_of(delivery.id)
    if not path.is_file() or sha256_of(path) != delivery.rows_sha256:
        raise CheckFailedError(
            f"The delivery {delivery.id} ({delivery.parts[0].file}) is damaged: {path} is not what was loaded.",
            f"Restore that folder from a backup, or run `probant deliveries withdraw {delivery.id}` and load it again.",
        )
    return path


def share(original: Path, copy: Path) -> None:
    try:
        os.link(original, copy)
    except OSError:
        shutil.copyfile(original, copy)


def _parts_of(book: BookInputs, delivery: Delivery, feed_no: int) -> Records:
    policy = book.policy
    key = policy.duplicate_key_of(delivery.source)
    return [
        (
            *(feed_no, part.part_no, book.date, delivery.source, delivery.id, delivery.date),
            *(part.file, part.row_prefix, part.rows, part.decimal_mark, part.date_order, part.scale, part.currency),
            *("exposure_id" in part.columns, key, "exposure_id" in key),
            policy.sla_days_of(delivery.source),
        )
        for part in (*part_of(entered_in(delivery, book.decisions)), *delivery.parts)
    ]
