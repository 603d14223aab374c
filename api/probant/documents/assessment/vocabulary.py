"""What the plain grants of each criterion are known to say. Whatever else a sentence says is not understood."""

from collections.abc import Collection, Sequence
from typing import Literal

from pydantic import BaseModel

from probant.documents.assessment.cues import compile_cue
from probant.documents.assessment.examples import Example
from probant.documents.assessment.parties import BOTH, Parties, words_with_parties
from probant.documents.assessment.profile import UNRELATED, Profile
from probant.documents.assessment.wording import Item, items_in

# The words that a sentence may hold: those of the criterion's own grants; those of any grant, and hardly another; all
# but those of reservations; all. At no level may it hold a phrase or an amount that is not known.
Level = Literal["own", "usual", "harmless", "any"]
_STRANGE = 2  # Words that no grant has. One that no example has counts twice.
_COMMON = 4  # Grants that use a word. A rarer one, if a reservation has it too, is known only beside the same word.


class Lore(BaseModel):
    """What the examples say. A key is an item's, after a criterion's id where it is by criterion."""

    values: dict[str, list[float]] = {}  # In grants, by criterion.
    reserved: set[str] = set()  # In a criterion's other examples.
    beside: dict[str, list[set[str]]] = {}  # The keys of each example that takes nothing from a grant.
    ordinary: set[str] = set()  # In any grant.
    leaning: dict[str, int] = {}  # How many more reservations than other examples have it.


class Vocabulary:
    def __init__(self, profile: Profile, learned: Collection[str]) -> None:
        lists, self.lore = words_with_parties(profile), Lore()
        self._plain, self._rights = {}, {}
        for one in profile.criteria:
            cues = [*profile.plain, *one.plain]
            if one.id not in learned:  # Its own wording is then all that is known.
                cues += [*one.cues, *one.if_denied, *["duration | percentage | money"] * bool(one.amount)]
            self._plain[one.id] = [part for cue in cues for part in compile_cue(cue, lists)]
            holders = [lists.get(bound.split()[0], "") for bound in profile.binds_of(one) if bound.endswith(" may")]
            self._rights[one.id] = tuple(party + " may " for holder in holders for party in (holder, BOTH))

    def learn(self, profile: Profile, examples: Sequence[Example]) -> None:
        parties = Parties(profile, [])
        self.lore.ordinary |= {one.key for one in items_in(parties.renamed(profile.ordinary))}
        for example in examples:
            self._learn(example, parties.renamed(example.text))
        for item in items_in(parties.renamed(". ".join(dict.fromkeys(one.heading for one in examples)))):
            self.lore.leaning.setdefault(item.key, 0)

    def unread(
        self, text: str, criteria: Collection[str], level: Level, names: Collection[str], *, is_beside: bool = False
    ) -> list[Item]:
        """What no plain grant of these criteria says. `names` are the document's proper names."""
        items = list(items_in(text, list(dict.fromkeys(cue for name in criteria for cue in self._plain[name]))))
        keys, beside = (
            {one.key for one in items},
            (some for name in criteria for some in self.lore.beside.get(name, [])),
        )
        alike = {
            key for some in beside if is_beside and len(keys & some) * 2 >= min(len(keys), len(some)) for key in some
        }
        unknown = [
            one for one in items if one.key not in alike and not any(self._says(name, one, level) for name in criteria)
        ]
        if level == "own":
            return unknown
        words = [one for one in unknown if one.kind == "word" and one.key not in self.lore.ordinary and level != "any"]
        strange = [one for one in words if one.text not in names and level == "usual"]
        is_strange = len(strange) + sum(map(self.is_new, strange)) > _STRANGE
        words = strange if is_strange else [one for one in words if self.lore.leaning.get(one.key, 0) > 1]
        # "When…" only says when a grant applies, if most of what follows is what such grants speak of.
        governed = [one in unknown and level != "any" for one in items if one.kind == "word" and one.is_governed]
        if sum(governed) * 2 < len(governed):
            unknown = [
                one for one in unknown if one.kind != "trigger" and not (one.kind == "denial" and one.is_governed)
            ]
        return [one for one in unknown if one.kind != "word" or one in words]

    def may_stand_beside(self, text: str, criterion: str) -> bool:
        """Most of its words are those of one example that is marked so."""
        keys = {one.key for one in items_in(text) if one.kind != "party"}
        return any(
            len(keys & some) >= max(len(keys) * 2 / 3, min(3, len(keys)))
            for some in self.lore.beside.get(criterion, [])
        )

    def is_boilerplate(self, text: str) -> bool:
        return self.may_stand_beside(text, UNRELATED)

    def is_new(self, item: Item) -> bool:
        """A word that no example has, even in its heading."""
        return item.kind == "word" and item.key not in self.lore.leaning and item.key not in self.lore.ordinary

    def _says(self, criterion: str, item: Item, level: Level) -> bool:
        key = f"{criterion} {item.key}"
        values = self.lore.values.get(key, [])
        if item.kind == "word" and level == "own" and len(values) < _COMMON and key in self.lore.reserved:
            return any(f"{criterion} {pair}" in self.lore.values for pair in item.pairs)
        return bool(values and min(values) <= item.value <= max(values)) or item.key.startswith(self._rights[criterion])

    def _learn(self, example: Example, text: str) -> None:
        items = list(items_in(text))
        keys = {one.key for one in items}
        for name, stance in (example.stances or {UNRELATED: "mention"}).items():
            if stance != "for":
                self.lore.reserved.update(f"{name} {key}" for key in keys)
                self.lore.beside.setdefault(name, []).extend([keys] * (stance == "mention"))
                continue
            self.lore.ordinary |= keys
            # "Cost" in "at no cost" is plain, and teaches nothing of any other cost.
            phrases = [one for one in items_in(text, self._plain[name]) if one.kind not in ("word", "amount")]
            for item in (*phrases, *(one for one in items if one.kind in ("word", "amount"))):
                for key in (item.key, *item.pairs):
                    self.lore.values.setdefault(f"{name} {key}", []).append(item.value)
        step = 1 if {"weak", "against"} & set(example.stances.values()) else -1
        self.lore.leaning.update({key: self.lore.leaning.get(key, 0) + step for key in keys})
