"""A counterparty while names are being matched, and when two names or numbers are alike."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.distance import OSA

from probant.model.folding import split_legal_form, squash

# Two typos turn any short name into any other.
ONE_TYPO_FROM, TWO_TYPOS_FROM = 3, 6
# Past this many bearers of one name or id, they are no longer compared in pairs.
CROWD = 30
_NOT_OF_A_NUMBER = re.compile(r"^0+|[.,]0+$|[\W_]")


class Naming(NamedTuple):
    """How a row names its counterparty, as typed."""

    name: str | None
    lei: str | None
    client_id: str | None
    source: str | None = None  # Only beside a client number, which belongs to its source unless the list gives it.


@dataclass(eq=False, slots=True)
class Party:
    name: str
    spellings: list[str]  # Folded, its name's first. One may stand twice.
    lei: str | None = None
    client_id: str | None = None
    line: int | None = None  # In the reference list.
    source: str | None = None  # Whose number `client_id` is. None where it is the list's.
    merged_into: "Party | None" = None
    labels: Counter[str] | None = None  # For one that is not listed: rows by name as typed.
    key: str = ""
    # Every id that its rows bear, which others may bear too. A number comes after its source.
    leis: set[str] = field(default_factory=set)
    numbers: set[tuple[str | None, str]] = field(default_factory=set)
    listed_spellings: tuple[str, ...] = ()  # Those that it had before any row.

    def __post_init__(self) -> None:
        self.listed_spellings = tuple(self.spellings)
        self.note_ids(self.lei, self.client_id, self.source)

    @property
    def is_listed(self) -> bool:
        return self.line is not None

    @property
    def has_id(self) -> bool:
        return bool(self.lei or self.client_id)

    @property
    def is_nameless(self) -> bool:
        return not self.is_listed and not self.labels

    def survivor(self) -> "Party":
        party = self
        while party.merged_into:
            party = party.merged_into
        return party

    def has_other_lei(self, other: "Party") -> bool:
        """The one thing that proves two parties apart: a client may have a number in each system."""
        return bool(self.lei and other.lei and self.lei != other.lei)

    def contradicts(self, other: "Party") -> bool:
        ours, theirs = self.client_id, other.client_id
        return self.has_other_lei(other) or bool(ours and theirs and loose(ours) != loose(theirs))

    def note_ids(self, lei: str | None, client_id: str | None, source: str | None) -> None:
        if lei:
            self.leis.add(lei)
        if client_id:
            self.numbers.add((source, client_id))

    def take_ids(self, lei: str | None, client_id: str | None, source: str | None) -> None:
        self.lei = self.lei or lei
        if client_id and not self.client_id:
            self.client_id, self.source = client_id, source

    def absorb(self, other: "Party") -> None:
        other.merged_into = self
        self.take_ids(other.lei, other.client_id, other.source)
        self.leis |= other.leis
        self.numbers |= other.numbers
        self.spellings += other.spellings
        if self.labels is not None and other.labels:
            self.labels.update(other.labels)


def loose(client_id: str) -> str:
    """A client number without what a spreadsheet adds or drops: case, punctuation, leading zeros, a last `.0`."""
    return _NOT_OF_A_NUMBER.sub("", client_id).upper()


def typos_allowed(length: int) -> int:
    return (length >= ONE_TYPO_FROM) + (length >= TWO_TYPOS_FROM)


def are_alike(one: str, other: str) -> bool:
    """Whether two folded names that share an id are plainly one name."""
    (one, form), (other, other_form) = split_legal_form(one), split_legal_form(other)
    if form and other_form and form != other_form:
        return False
    if squash(one) == squash(other) or one.startswith(f"{other} ") or other.startswith(f"{one} "):
        return True
    # "Fund 1" and "Fund 2", "Oak A" and "Oak B" or "Elm" and "Elk" differ by no slip of the hand.
    if any(len(word) <= 3 or not word.isalpha() for word in set(one.split()) ^ set(other.split())):
        return False
    return OSA.distance(squash(one), squash(other)) <= typos_allowed(max(len(one), len(other)))
