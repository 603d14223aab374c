"""Who a party may be. A candidate widens a range and goes to review; it never merges anything."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from probant.book.build.name_decisions import Rulings
from probant.book.build.names import Resolution
from probant.book.build.party import CROWD, Party, are_alike, loose
from probant.book.build.respellings import respellings
from probant.book.build.similar import resembled
from probant.model.folding import fold, split_legal_form, squash


class Candidates:
    """`of` gives those in whose range a party's rows are, and `doubts` why each is in the review queue.

    Pairs of a crowd would be too many to hold. One party stands for it: it is the candidate of all the others, and
    brings them all into the range of each.
    """

    def __init__(self, resolution: Resolution, rulings: Rulings) -> None:
        self.of: dict[Party, set[Party]] = defaultdict(set)
        self.doubts: dict[Party, str] = {}
        self.crowded: set[Party] = set()  # Each is reviewed under the party that stands for its crowd.
        self._heads: set[Party] = set()
        self._parties, self._rulings = resolution.parties, rulings
        self._keys = {party.key for party in self._parties}
        listed, unlisted = ([one for one in self._parties if one.is_listed == wanted] for wanted in (True, False))
        self._link_namesakes(listed, unlisted)
        self._link_by_ids()
        self._link_respellings()
        for party, groups in resembled(unlisted, listed).items():
            for candidate in (
                one for group in groups if party not in self.crowded or len(group) <= CROWD for one in group
            ):
                if not party.has_other_lei(candidate):
                    self._link(party, candidate, "unresolved_name")
        disputes = [(resolution.owners[naming], other) for naming, other in resolution.disputes.items()]
        for doubt, pairs in (("shared_id", disputes), ("listed_apart", rulings.overruled)):
            for party, other in pairs:
                if self._link(party, other, doubt) and self._link(other, party, doubt):
                    self.doubts[party] = doubt
        # The rows of a stray name are with the holder of their number, and may be those of whoever it resembles.
        for holder, stray in disputes:
            if stray in resolution.strays and stray not in self.crowded:
                self.of[holder] |= self.of[stray] - {holder}
        self.doubts |= dict.fromkeys(self._heads, "crowd")
        self.crowded -= self._heads

    def _link(self, party: Party, candidate: Party, doubt: str) -> bool:
        if party is candidate or self._rulings.are_apart(party, candidate):
            return False
        self.of[party].add(candidate)
        if not party.is_listed:
            self.doubts.setdefault(party, doubt)
        return True

    def _link_namesakes(self, listed: list[Party], unlisted: list[Party]) -> None:
        ours, theirs = _by_stem(unlisted), _by_stem(listed if unlisted else [])
        for stem, bearers in ours.items():
            everyone = bearers + theirs.get(stem, [])
            if len(bearers) > CROWD:
                self._gather(list(dict.fromkeys(party for party, _ in everyone)), None, "shared_name")
                continue
            for party, form in bearers:
                for other, other_form in everyone:
                    if (form and other_form and form != other_form) or party.has_other_lei(other):
                        continue
                    if party.has_id and (other.has_id or other.is_listed):
                        self._link(party, other, "shared_name")
                        self._link(other, party, "shared_name")
                    elif other.has_id or (other_form and form in ("", other_form)):  # Ltd and Limited are one form.
                        self._link(party, other, "unresolved_name")

    def _link_respellings(self) -> None:
        respelled = {
            party: found for party in self._parties if not party.is_nameless and (found := respellings(party.name))
        }
        bearers = _by_stem(self._parties if respelled else [])
        for party, spellings in respelled.items():
            own = squash(split_legal_form(fold(party.name))[0])
            for stem, form in set(map(split_legal_form, spellings)):
                others = bearers.get(squash(stem), []) if squash(stem) != own else []
                for other, other_form in others if len(others) <= CROWD else []:
                    is_apart = party.has_other_lei(other) or (form and other_form and form != other_form)
                    for one, candidate in () if is_apart else ((party, other), (other, party)):
                        if not one.is_listed:
                            self._link(one, candidate, "unresolved_name")

    def _link_by_ids(self) -> None:
        by_id, by_digits = defaultdict[tuple[str | None, str], list[Party]](list), defaultdict[str, list[Party]](list)
        for party in self._parties:
            for code in (*party.numbers, *(("", lei) for lei in party.leis)):
                by_id[code].append(party)
            for digits in {loose(number) for _, number in party.numbers}:
                by_digits[digits].append(party)
        for code in sorted((code for code in by_id if len(by_id[code]) > 1), key=repr):
            if len(by_id[code]) > CROWD:
                self._gather(by_id[code], code[1], "shared_id")
            for party, other in _pairs(by_id[code]):
                if self._link(party, other, "shared_id") and party.is_listed and other.is_listed:
                    self.doubts[max(party, other, key=lambda one: one.key)] = "shared_id"
        # Two systems may use one number for two clients, so it takes more than the number to link them.
        for bearers in by_digits.values():
            for party, other in _pairs(bearers):
                is_like = party.is_nameless or other.is_nameless or are_alike(party.spellings[0], other.spellings[0])
                if is_like and not (party.is_listed and other.is_listed):
                    self._link(party, other, "unresolved_name")

    def _gather(self, crowd: list[Party], code: str | None, doubt: str) -> None:
        """`code` is the id that they share, if it is not a name."""
        label = code or Counter(party.name for party in crowd).most_common(1)[0][0]
        if squash(fold(label)) in self._rulings.scattered or len({party.lei for party in crowd} - {None}) == len(crowd):
            return
        plain = [party for party in crowd if party.is_listed or (party.is_nameless if code else not party.has_id)]
        head = plain[0] if len(plain) == 1 else self._new_head(label)
        for party in crowd:
            if party is not head and self._link(party, head, doubt):
                self.of[head].add(party)
                self.crowded.add(party)
                self._heads.add(head)

    def _new_head(self, label: str) -> Party:
        head = Party(label, [fold(label)], labels=Counter([label]), key=f"name:{squash(fold(label))}")
        while head.key in self._keys:
            head.key += "?"
        self._keys.add(head.key)
        self._parties.append(head)
        return head


def _pairs(bearers: list[Party]) -> Iterator[tuple[Party, Party]]:
    """Both ways round, and none of a crowd."""
    for party, other in combinations(bearers if len(bearers) <= CROWD else [], 2):
        if not party.has_other_lei(other):
            yield from ((party, other), (other, party))


def _by_stem(parties: list[Party]) -> dict[str, list[tuple[Party, str]]]:
    """The bearers of each name without its legal form, each with that form."""
    bearers = defaultdict(list)
    for party in parties:
        names = [] if party.is_nameless else map(split_legal_form, party.spellings)
        for stem, form in dict.fromkeys((squash(stem), form) for stem, form in names):
            bearers[stem].append((party, form))
    return bearers
