"""The three prepared sources about counterparties: who is in a book, under which names, and who each may be."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import duckdb

from probant.book.build.candidates import Candidates
from probant.book.build.inputs import BookInputs
from probant.book.build.name_decisions import apply_decisions
from probant.book.build.names import resolve
from probant.book.build.party import Naming, Party
from probant.book.build.placements import Placement
from probant.book.catalog import Delivery
from probant.book.duck import parquet
from probant.book.placeholders import is_placeholder_id
from probant.book.release.directory import Counterparty, Directory
from probant.model.folding import fold

Records = list[tuple[Any, ...]]
_OWNER_FIELDS, _PROTECTOR_FIELDS = ("counterparty", "lei", "counterparty_id"), ("guarantor", "collateral_issuer")
_UNLISTED = (None,) * 6


@dataclass
class Namings:
    """How a book's rows name people."""

    counts: Counter[Naming]
    lapses: list[tuple[Naming, Naming]]  # Each row as it is, and as it would be had no correction lapsed.

    def facts(self, book: BookInputs) -> object:
        """All that `party_sources` rests on."""
        lists = [(one.id, one.rows_sha256, book.rows_of(one).is_file()) for one in book.lists]
        decisions = [one for one in book.corrections if one.name]
        reference, exempt = book.reference and book.reference.id, book.policy.limits.exempt_counterparties
        counts = sorted(repr((*naming, rows)) for naming, rows in self.counts.items())
        return counts, self.lapses, reference, lists, decisions, exempt


def namings_in(connection: duckdb.DuckDBPyConnection, book: BookInputs, feeds: dict[str, Path]) -> Namings:
    """`feeds` gives each source's rows, as they are laid out for dbt."""
    namings: Counter[Naming] = Counter()
    for source, rows in feeds.items():
        namings.update(_count_namings(connection, source, rows))
    applied = [one for one in book.placements if not one.is_lapsed]
    for before, after in _renamings(applied):
        namings.update({before: -1})
        namings.update({after: 1})
    both_ways = zip(_renamings(book.placements, applied), _renamings(book.placements), strict=True)
    lapses = [(now, otherwise) for (_, now), (_, otherwise) in both_ways if now != otherwise]
    return Namings(+namings + Counter(otherwise for _, otherwise in lapses), lapses)


def party_sources(
    connection: duckdb.DuckDBPyConnection, book: BookInputs, namings: Namings, reference: Path | None
) -> dict[str, Records]:
    listed, details = _read_reference(connection, reference)

    def read(lists: Iterable[Delivery]) -> Iterator[list[Party]]:
        return (_read_reference(connection, path)[0] for path in map(book.rows_of, lists) if path.is_file())

    earlier = list(takewhile(lambda one: one != book.reference, book.lists))
    resolution = resolve(listed, namings.counts, lambda: read(earlier))
    rulings = apply_decisions(resolution, [one for one in book.corrections if one.name], lambda: read(book.lists))
    candidates, owners = Candidates(resolution, rulings), resolution.owners
    for now, otherwise in namings.lapses:
        if now in owners and otherwise in owners and owners[now] is not owners[otherwise]:
            candidates.of[owners[now]].add(owners[otherwise])
    numbers = {party: number for number, party in enumerate(resolution.parties, 1)}
    by_line = {party.line: numbers[party] for party in listed}
    exempt = _exempt_keys(book, resolution.parties)

    def counterparty(party: Party) -> tuple[Any, ...]:
        parent_line, top_line, *rest = details.get(party.line, _UNLISTED)
        is_listed = party.line is not None
        is_unresolved = not is_listed and (bool(listed) or party in candidates.doubts)
        doubt = candidates.doubts.get(party, "unresolved_name" if is_unresolved else None)
        review = (party.source, None if party in candidates.crowded else doubt)
        identity = (party.key, party.name, "|".join(dict.fromkeys(party.spellings)), party.lei, party.client_id)
        family = (by_line.get(parent_line), by_line.get(top_line, numbers[party]))
        standing = (is_listed, is_unresolved, party.key in exempt, party.line, *review)
        return (book.date, numbers[party], *identity, *family, *rest, *standing)

    return {
        "counterparties": [counterparty(party) for party in resolution.parties],
        "names": [(book.date, *naming, numbers[owners[naming]], naming in resolution.disputes) for naming in owners],
        "candidates": [(book.date, numbers[party], numbers[one]) for party, of in candidates.of.items() for one in of],
    }


def _read_reference(
    connection: duckdb.DuckDBPyConnection, path: Path | None
) -> tuple[list[Party], dict[int | None, list[Any]]]:
    if path is None:
        return [], {}
    columns = "line, name, aliases, lei, counterparty_id, parent_line, top_line, country, sector, gsii, own_limit"
    listed, details = [], {}
    for line, name, aliases, lei, client_id, *rest in connection.sql(
        f"select {columns} from {parquet([path])} order by line"
    ).fetchall():
        spellings = dict.fromkeys([fold(name), *filter(None, map(fold, aliases.split("|") if aliases else []))])
        lei, client_id = lei and "".join(lei.split()).upper(), client_id and " ".join(client_id.split())
        client_id = None if is_placeholder_id(client_id or "") else client_id
        listed.append(Party(" ".join(name.split()), list(spellings), lei, client_id, line))
        details[line] = rest
    return listed, details


def _count_namings(connection: duckdb.DuckDBPyConnection, source: str, rows: Path) -> Counter[Naming]:
    table, counts = parquet([rows]), Counter[Naming]()
    protectors = [name for name in _PROTECTOR_FIELDS if name in connection.sql(f"from {table}").columns]
    queries = [f"select counterparty, lei, counterparty_id, count(*) from {table} group by all"]
    queries += [
        f"select {one}, null, null, count(*) from {table} where {one} is not null group by 1" for one in protectors
    ]
    for name, lei, client_id, count in connection.sql(" union all ".join(queries)).fetchall():
        counts[Naming(name, lei, client_id, client_id and source)] += count
    return counts


def _renamings(placements: list[Placement], heeded: list[Placement] | None = None) -> Iterator[tuple[Naming, Naming]]:
    """How corrected rows named their counterparty and their protectors, and how they do under the `heeded` ones."""
    rows: dict[tuple[str, str], tuple[dict[str, Any], dict[str, Any]]] = {}
    applying = {one.correction.id for one in (placements if heeded is None else heeded)}
    for correction, delivery, lines, _ in placements:
        for line in lines if correction.field in (*_OWNER_FIELDS, *_PROTECTOR_FIELDS) else []:
            _, cells = rows.setdefault((delivery.source, line.row_id), (line.cells, dict(line.cells)))
            if correction.id in applying:
                cells[correction.field or ""] = correction.value
    for (source, _), both in rows.items():
        before, after = (
            Naming(cells["counterparty"], cells["lei"], cells["counterparty_id"], cells["counterparty_id"] and source)
            for cells in both
        )
        yield before, after
        for field in _PROTECTOR_FIELDS:
            yield Naming(both[0].get(field), None, None), Naming(both[1].get(field), None, None)


def _exempt_keys(book: BookInputs, parties: list[Party]) -> set[str]:
    """A name that several counterparties bear exempts none of them."""
    names = book.policy.limits.exempt_counterparties
    if not names:
        return set()
    directory = Directory(
        Counterparty(one.key, one.name, one.spellings, [code for code in (one.lei, one.client_id) if code], None, True)
        for one in parties
    )
    return {found[0].key for found in map(directory.find, names) if len(found) == 1}
