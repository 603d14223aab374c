"""Counterparties held as columns of text. A question names few, so only those become objects."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

# Python takes both for spaces, so no name or id holds one once it is tidied.
CELL_END, ID_END = "\x1e", "\x1f"


class Counterparty(NamedTuple):
    key: str  # It changes with an id: see Directory. A name is only a label: two counterparties may bear one.
    name: str
    spellings: list[str]  # Folded: its name first, then its aliases and whatever else its rows call it.
    ids: list[str]  # Its LEI and its client number, as typed.
    parent: str | None  # A key.
    is_listed: bool  # Whether the reference list has it.


class CounterpartyColumns(Mapping[str, Counterparty]):
    """Counterparties by key, in order."""

    def __init__(self, text: str = "") -> None:
        """`text` holds the fields of one counterparty after another, with spellings a bar apart."""
        cells, width = text.split(CELL_END) if text else [], len(Counterparty._fields)
        self._keys, self._names, self.spellings, self.ids, self.parents, self._listed = (
            cells[start::width] for start in range(width)
        )
        self._places = dict(zip(self._keys, range(len(self._keys)), strict=True))
        self._made: dict[int, Counterparty] = {}

    @classmethod
    def of(cls, counterparties: Iterable[Counterparty]) -> "CounterpartyColumns":
        roll = cls()
        for counterparty in counterparties:
            roll.add(counterparty)
        return roll

    def __getitem__(self, key: str) -> Counterparty:
        return self.at(self._places[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def place_of(self, key: str) -> int:
        return self._places[key]

    def at(self, place: int) -> Counterparty:
        """Always the same object."""
        return self._made.get(place) or self._made.setdefault(
            place,
            Counterparty(
                self._keys[place],
                self._names[place],
                self.spellings[place].split("|"),
                self.ids[place].split(ID_END) if self.ids[place] else [],
                self.parents[place] or None,
                self._listed[place] == "true",
            ),
        )

    def add(self, counterparty: Counterparty) -> None:
        place = self._places[counterparty.key] = len(self._keys)
        self._made[place] = counterparty
        self._keys.append(counterparty.key)
        self.spellings.append("|".join(counterparty.spellings))
        self.ids.append(ID_END.join(counterparty.ids))

    def add_spelling(self, key: str, spelling: str) -> None:
        self[key].spellings.append(spelling)
        self.spellings[self._places[key]] += f"|{spelling}"


class Index:
    """The places in a roll of each text. One sorted list is far quicker to make than a dictionary of lists."""

    def __init__(self, entries: list[str]) -> None:
        self.entries = entries

    @classmethod
    def of(cls, cells: Iterable[str], separator: str) -> "Index":
        texts = ((place, text) for place, cell in enumerate(cells) if cell for text in cell.split(separator))
        return cls(sorted(f"{text}{CELL_END}{place}" for place, text in texts))

    def places(self, text: str) -> list[int]:
        entries = self.entries[slice(*self._span(text))] if text else []
        return sorted({int(entry.rpartition(CELL_END)[2]) for entry in entries})

    def count(self, text: str) -> int:
        start, end = self._span(text)
        return end - start

    def _span(self, text: str) -> tuple[int, int]:
        return bisect_left(self.entries, text + CELL_END), bisect_left(self.entries, text + ID_END)

    def has_one_beginning(self, text: str) -> bool:
        place = bisect_left(self.entries, text)
        return place < len(self.entries) and self.entries[place].startswith(text)

    def add(self, text: str, place: int) -> None:
        insort(self.entries, f"{text}{CELL_END}{place}")
