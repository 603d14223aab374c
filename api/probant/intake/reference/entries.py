"""The entries of a list of counterparties, and finding the one that a cell names."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from probant.model.folding import fold, split_legal_form, squash


@dataclass(eq=False)
class Entry:
    line: int  # Unique in the list: the lines of a second file follow those of the first.
    place: str  # For messages.
    cells: dict[str, str]
    limit: Decimal | None
    other: str | None  # The cells that no field of the list takes, as JSON.
    parent: "Entry | None" = None
    top: "Entry | None" = None

    def __str__(self) -> str:
        return f"{self.cells['name']!r} ({self.place})"

    @property
    def aliases(self) -> list[str]:
        return [alias.strip() for alias in self.cells["aliases"].split("|") if name_key(alias)]


class Finder:
    """By LEI, client number, name or alias, and last with a legal form on one side only."""

    def __init__(self, entries: list[Entry]) -> None:
        self._by_code, self._by_name, self._by_stem = (defaultdict[str, dict[Entry, None]](dict) for _ in range(3))
        for entry in entries:
            self._by_code[entry.cells["lei"]][entry] = self._by_code[entry.cells["counterparty_id"]][entry] = None
            self._by_stem[squash(split_legal_form(fold(entry.cells["name"]))[0])][entry] = None
            for name in (entry.cells["name"], *entry.aliases):
                self._by_name[name_key(name)][entry] = None

    def named(self, cell: str) -> list[Entry]:
        stem, form = split_legal_form(fold(cell))
        found = self._by_code.get(cell) or self._by_code.get(cell.upper()) or self._by_name.get(name_key(cell))
        return list(found or (self._by_name if form else self._by_stem).get(squash(stem)) or {})


def name_key(name: str) -> str:
    return squash(fold(name))
