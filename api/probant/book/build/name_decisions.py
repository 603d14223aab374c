"""Applying the stewards' decisions on names to one book, whatever has become of the names, numbers and lists since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from probant.book.build.names import Resolution
from probant.book.build.party import Party, loose
from probant.book.build.stray_names import Lists
from probant.model.folding import fold, squash
from probant.store.corrections import Bearer, Change


@dataclass
class Rulings:
    """What the decisions leave to say about candidates."""

    apart: set[frozenset[Party]] = field(default_factory=set)
    scattered: set[str] = field(default_factory=set)  # Names and ids whose many bearers are all different.
    overruled: list[tuple[Party, Party]] = field(default_factory=list)  # Confirmed as one, but listed as two.

    def are_apart(self, party: Party, other: Party) -> bool:
        if self.scattered and squash(party.spellings[0]) == squash(other.spellings[0]) in self.scattered:
            return True
        return bool(self.apart) and frozenset((party, other)) in self.apart


def apply_decisions(resolution: Resolution, decisions: Sequence[Change], every_list: Lists = tuple) -> Rulings:
    """The last word on each pair holds. `every_list` gives all the lists that were ever loaded, oldest first."""
    rulings = Rulings()
    if not decisions:
        return rulings
    finder = _Finder(resolution.parties, every_list)
    last: dict[frozenset[Party], tuple[Change, Party, Party]] = {}
    for decision in decisions:
        bearers, other = finder.sides(decision)
        if other:
            last |= {frozenset((one, other)): (decision, one, other) for one in bearers if one is not other}
        if _is_of_a_crowd(decision):
            update = rulings.scattered.add if decision.kind == "deny_name" else rulings.scattered.discard
            update(_letters(decision.name or ""))
    for decision, party, other in last.values():
        if decision.kind == "confirm_name":
            _confirm(resolution, rulings, decision, party.survivor(), other.survivor())
    denied = (pair for pair, (decision, *_) in last.items() if decision.kind == "deny_name")
    rulings.apart = {frozenset(party.survivor() for party in pair) for pair in denied}
    resolution.parties = [party for party in resolution.parties if not party.merged_into]
    resolution.owners = {naming: party.survivor() for naming, party in resolution.owners.items()}
    for naming, other in list(resolution.disputes.items()):
        owner = resolution.owners[naming]
        if other in resolution.strays and (other.merged_into or rulings.are_apart(owner, other)):
            resolution.owners[naming] = resolution.disputes.pop(naming).survivor()
        elif rulings.are_apart(owner, other):
            del resolution.disputes[naming]
    return rulings


def _confirm(resolution: Resolution, rulings: Rulings, decision: Change, party: Party, other: Party) -> None:
    if party is other:
        return
    if party.is_listed and other.is_listed and decision.bearer and decision.bearer.is_listed:
        # The list keeps them apart, so this is about the rows that name one and bear the id of the other.
        for naming in [one for one, rival in resolution.disputes.items() if rival is other]:
            if resolution.owners[naming] is party:
                resolution.owners[naming] = resolution.disputes.pop(naming)
    elif party.is_listed and other.is_listed:
        rulings.overruled.append((party, other))
    elif not party.has_other_lei(other):
        heir, merged = (party, other) if party.is_listed else (other, party)
        heir.absorb(merged)


def _is_of_a_crowd(decision: Change) -> bool:
    """Whether it says of all the bearers of a name or an id that they are one, or that they are not."""
    return decision.target is not None and decision.bearer is None and decision.target == Bearer(name=decision.name)


def _known_by(key: str) -> Bearer:
    """All that the decisions of an earlier Probant tell of their counterparty."""
    kind, _, text = key.rstrip("?").partition(":")
    return Bearer.model_validate({{"lei": "lei", "id": "client_id"}.get(kind, "name"): text, "is_listed": True})


def _letters(name: str) -> str:
    return squash(fold(name))


class _Finder:
    def __init__(self, parties: list[Party], every_list: Lists) -> None:
        self._every_list = every_list
        self._earlier: list[_Finder] | None = None
        self._by_key = {party.key: party for party in parties}
        self._by_name, self._by_id = (defaultdict[str, list[Party]](list) for _ in range(2))
        for party in parties:
            for name in set(map(squash, party.spellings)):
                self._by_name[name].append(party)
            for code in party.leis | {loose(number) for _, number in party.numbers}:
                self._by_id[code].append(party)

    def sides(self, decision: Change) -> tuple[list[Party], Party | None]:
        """Those that a decision is about, and the one that they are or are not."""
        name, key = decision.name or "", decision.counterparty or ""
        bearer, target = decision.bearer or Bearer(name=name), decision.target or _known_by(key)
        if decision.target and not decision.bearer:
            everyone = self._by_name.get(_letters(name)) or self._by_id.get(loose(name), [])
            bearers = [party for party in everyone if not party.is_listed]
            if _is_of_a_crowd(decision) and decision.kind == "confirm_name" and everyone:
                return bearers, everyone[0]
            return bearers, self._find(target) if bearers else None
        if not (self._by_name.get(_letters(name)) or self._match(bearer)):
            return [], None
        # The two may bear one name, so each is sought apart from the other.
        surely = self._match(bearer.model_copy(update={"has_namesakes": True}))
        other = self._by_key.get("" if decision.target else key) or self._find(target, but=surely)
        party = self._match(bearer, but=other)
        return [party] if party else [], other

    def _find(self, bearer: Bearer, but: Party | None = None) -> Party | None:
        found = self._match(bearer, but)
        if not bearer.is_listed or (found and found.is_listed):
            return found
        # Lists may change a name and a number, one after the other.
        if self._earlier is None:
            self._earlier = [_Finder(parties, tuple) for parties in self._every_list()]
        for earlier in self._earlier:
            if party := earlier._match(bearer):
                bearer = bearer.model_copy(update={"name": party.name, "lei": party.lei, "client_id": party.client_id})
                if (heir := self._match(bearer, but)) and heir.is_listed:
                    return heir
        return found

    def _match(self, bearer: Bearer, but: Party | None = None) -> Party | None:
        """By the surest sign that one party alone has. Names change and numbers are reused, but seldom at once."""
        name, number = _letters(bearer.name or ""), bearer.client_id
        by_lei = self._by_id.get(bearer.lei or "", [])
        numbered = self._by_id.get(loose(number), []) if number else []
        # A number is its source's, until a list gives it.
        own = [one for one in numbered if not name or {(bearer.source, number), (None, number)} & one.numbers]
        with_id = [one for one in by_lei or numbered if name in map(squash, one.spellings)]
        by_lei, own = ([], []) if bearer.shares_id else (by_lei, own)
        if not bearer.has_namesakes:
            named = [one for one in self._by_name.get(name, []) if one is not but]
        else:
            named = [] if bearer.lei or number else [one for one in self._by_name.get(name, []) if not one.has_id]
        alike = [one for one in named if one.is_listed == bearer.is_listed]
        by_name = (
            [alike, own, named] if bearer.is_listed else [alike, [one for one in alike if not one.has_id], named, own]
        )
        for parties in (with_id, by_lei, *by_name):
            if len(parties) == 1 and not (bearer.lei and parties[0].lei and bearer.lei != parties[0].lei):
                return parties[0]
        return None
