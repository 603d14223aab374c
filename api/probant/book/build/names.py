"""Deciding who each name in a book is. Whatever is not sure stays apart, for `candidates` to link.

This is the one cleaning step outside dbt: engines do not fold text alike, and merging on names and ids that must not
contradict each other is no single join.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from stdnum import lei as lei_number

from probant.book.build.party import CROWD, Naming, Party, are_alike, loose
from probant.book.build.stray_names import Lists, strays_of
from probant.book.placeholders import is_placeholder_id, is_placeholder_name
from probant.model.folding import fold, split_legal_form, squash

DEFAULT_SOURCE = "main"
Number = tuple[str | None, str]


@dataclass
class Resolution:
    parties: list[Party]  # Listed ones first.
    owners: dict[Naming, Party]
    disputes: dict[Naming, Party]  # Where the list gives a row's id to another than its owner: that other.
    strays: set[
        Party
    ]  # Each stands for a name whose rows went to the listed holder of their number, and disputes them.


def resolve(listed: list[Party], namings: Mapping[Naming, int], earlier_lists: Lists = tuple) -> Resolution:
    """Merge on ids, then on names. `namings` counts rows."""
    register = _Register(listed, namings)
    register.enter_by_ids()
    register.merge_identified_by_name()
    register.enter_by_name()
    owners = {naming: party.survivor() for naming, party in register.owners.items()}
    strays = register.dispute_strays(owners, earlier_lists)
    return Resolution(register.named_and_keyed(), owners, register.disputes, strays)


class _Register:
    def __init__(self, listed: list[Party], namings: Mapping[Naming, int]) -> None:
        self.listed, self.rows = listed, namings
        self.unlisted: list[Party] = []
        self.owners: dict[Naming, Party] = {}
        self.disputes: dict[Naming, Party] = {}
        self.by_lei = {party.lei: party for party in listed if party.lei}
        self.by_client_id = {party.client_id: party for party in listed if party.client_id}
        self.listed_names = _bearers((squash(spelling), party) for party in listed for spelling in party.spellings)
        forms = ((split_legal_form(spelling), party) for party in listed for spelling in party.spellings)
        self.listed_stems = _bearers((squash(stem), party) for (stem, form), party in forms if form)
        self.fits: dict[str, list[Party]] = {}
        self.meant = {naming: self._meant(naming) for naming in namings}
        self.folded = {naming: fold(meant.name or "") for naming, meant in self.meant.items()}
        for party in listed:
            party.key = _key(party)

    def enter_by_ids(self) -> None:
        # Sorting makes the result that of any row order.
        identified = [naming for naming, meant in self.meant.items() if meant.lei or meant.client_id]
        identified.sort(key=lambda one: (self.meant[one].source not in (None, DEFAULT_SOURCE), repr(one)))
        leis = self._leis_by_number(identified)
        groups: dict[Party | str | Number, list[Naming]] = defaultdict(list)
        for naming in identified:
            _, lei, client_id, source = self.meant[naming]
            number, by_number = (source, client_id or ""), self.by_client_id.get(client_id or "")
            lei = lei or (None if by_number else leis.get(number))
            holder = self.by_lei.get(lei) if lei else by_number
            groups[holder or lei or number].append(naming)
            if holder and by_number and holder is not by_number:
                self.disputes[naming] = by_number
        for group, namings in groups.items():
            self._share_out(namings, group if isinstance(group, Party) else None)

    def merge_identified_by_name(self) -> None:
        """Parties with ids that bear one name are one, unless their ids differ."""
        claims: dict[Party | str, list[Party]] = defaultdict(list)
        for party in self.unlisted:
            bearers = [self._listed_as(name) for name in party.spellings]
            fits = {one for some in bearers if len(some) <= CROWD for one in some if not one.contradicts(party)}
            if len(fits) == 1:
                claims[fits.pop()].append(party)
            elif party.spellings:
                claims[squash(min(party.spellings))].append(party)
        for claimed, claimants in claims.items():
            by_number = _bearers((loose(one.client_id), one) for one in claimants if one.client_id)
            everyone = [claimed, *claimants] if isinstance(claimed, Party) else claimants
            for heir, *others in [everyone] if len(by_number) <= 1 else by_number.values():
                if len({one.lei for one in others if one.lei} | {heir.lei} - {None}) <= 1:
                    for other in others:
                        heir.absorb(other)

    def enter_by_name(self) -> None:
        identified = (party for party in (*self.listed, *self.unlisted) if party.has_id and not party.merged_into)
        identified_names = _bearers((squash(name), party) for party in identified for name in party.spellings)
        bare: dict[str, Party] = {}
        for naming, folded in self.folded.items():
            if naming in self.owners or not folded:
                continue
            squashed = squash(folded)
            fits = self._listed_as(folded) or identified_names.get(squashed, [])
            if len(fits) == 1 and fits[0].is_listed:
                self.owners[naming] = fits[0]
                continue
            if len(fits) != 1 and squashed not in bare:
                bare[squashed] = self._enter()
            self._give(naming, fits[0] if len(fits) == 1 else bare[squashed])

    def dispute_strays(self, owners: dict[Naming, Party], earlier_lists: Lists) -> set[Party]:
        """An LEI has a checksum and is the same everywhere, so it vouches for any name."""
        bare = {
            naming: (self.folded[naming], party)
            for naming, party in owners.items()
            if party.is_listed and self.folded[naming] and not self._listed_as(self.folded[naming])
        }
        vouched = {pair for naming, pair in bare.items() if self.meant[naming].lei}
        strays = strays_of(sorted(set(bare.values()) - vouched, key=lambda pair: (pair[0], pair[1].key)), earlier_lists)
        for naming, pair in bare.items():
            if stray := strays.get(pair):
                self.disputes.setdefault(naming, stray)
                stray.labels = (stray.labels or Counter()) + Counter({self.meant[naming].name or "": self.rows[naming]})
        for holder in {holder for _, holder in strays}:
            holder.spellings = [name for name in holder.spellings if (name, holder) not in strays]
        self.unlisted += dict.fromkeys(strays.values())
        return set(strays.values())

    def named_and_keyed(self) -> list[Party]:
        unlisted = [party for party in self.unlisted if not party.merged_into]
        for party in unlisted:
            labels = party.labels or Counter([party.lei or party.client_id or ""])
            party.name = min(labels, key=lambda label: (-labels[label], label))
            party.spellings = list(dict.fromkeys([fold(party.name), *sorted(party.spellings)]))
            party.key = _key(party)
        bearers, taken = Counter(party.key for party in (*self.listed, *unlisted)), set[str]()
        for party in unlisted:
            # Unlike names may share an id, and a bare name may have the key of one of two listed namesakes.
            if bearers[party.key] > 1:
                party.key += f"~{squash(party.spellings[0])}" if party.has_id else "?"
            while party.key in taken:
                party.key += "?"
            taken.add(party.key)
        for party in self.listed:
            party.spellings = list(dict.fromkeys(party.spellings))
        return [*self.listed, *sorted(unlisted, key=lambda party: party.key)]

    def _meant(self, naming: Naming) -> Naming:
        """Without what names nobody. An LEI with a wrong checksum merges nothing; alone, it is a name."""
        name, lei, client_id = (cell and " ".join(cell.split()) for cell in naming[:3])
        if name and is_placeholder_name(name) and squash(fold(name)) not in self.listed_names:
            name = None
        lei, client_id = (code if code and not is_placeholder_id(code) else None for code in (lei, client_id))
        source = naming.source if client_id and client_id not in self.by_client_id else None
        if lei and len(compact := lei_number.compact(lei)) == 20 and lei_number.is_valid(compact):
            return Naming(name, compact, client_id, source)
        return Naming(name or (None if client_id else lei), None, client_id, source)

    def _leis_by_number(self, namings: list[Naming]) -> dict[Number, str]:
        """Rows with both ids tie a number to an LEI, if they all agree. A listed party with no LEI gains it."""
        found: dict[Number, set[str]] = defaultdict(set)
        for _, lei, client_id, source in map(self.meant.__getitem__, namings):
            if lei and client_id:
                found[source, client_id].add(lei)
        agreed = {number: leis.pop() for number, leis in found.items() if len(leis) == 1}
        for (_, client_id), lei in agreed.items():
            if (holder := self.by_client_id.get(client_id)) and not holder.lei and lei not in self.by_lei:
                holder.lei, self.by_lei[lei] = lei, holder
        return agreed

    def _share_out(self, namings: list[Naming], holder: Party | None) -> None:
        """The rows under one id are one party's only if their names agree. `holder` has that id in the list."""
        names = sorted({self.folded[naming] for naming in namings} - {""})
        owners = self._listed_owners(names, holder) if holder else {}
        for cluster in self._clusters([name for name in names if name not in owners]):
            owners |= dict.fromkeys(cluster, self._enter())
        if any(not self.folded[naming] for naming in namings):
            named = set(owners.values())
            owners[""] = holder or (named.pop() if len(named) == 1 else self._enter())
        for naming in namings:
            party, ids = owners[self.folded[naming]], self.meant[naming][1:]
            self._give(naming, party)
            party.note_ids(*ids)
            if holder and party is not holder and party.is_listed:
                self.disputes[naming] = holder
            else:
                party.take_ids(*ids)

    def _listed_owners(self, names: list[str], holder: Party) -> dict[str, Party]:
        """The list's word holds for every name under its id, unless one of them is another listed name."""
        own = set(map(squash, holder.spellings))
        fits = {name: [holder] if squash(name) in own else self._listed_as(name) for name in names}
        if all(not bearers or holder in bearers for bearers in fits.values()):
            return dict.fromkeys(names, holder)
        owners = {name: bearers[0] for name, bearers in fits.items() if len(bearers) == 1}
        unlisted = (name for name in names if not fits[name])
        return owners | {name: holder for name in unlisted if any(are_alike(name, one) for one in holder.spellings)}

    def _clusters(self, names: list[str]) -> list[list[str]]:
        clusters: list[list[str]] = []
        for name in names:
            near = clusters if len(names) <= CROWD else []
            if found := next((one for one in near if all(self._agree(name, other) for other in one)), None):
                found.append(name)
            else:
                clusters.append([name])
        return clusters

    def _agree(self, name: str, other: str) -> bool:
        ours, theirs = self._listed_as(name), self._listed_as(other)
        return ours == theirs if ours and theirs else are_alike(name, other)

    def _give(self, naming: Naming, party: Party) -> None:
        self.owners[naming] = party
        if folded := self.folded[naming]:
            party.spellings.append(folded)
            if party.labels is not None:
                party.labels[self.meant[naming].name or ""] += self.rows[naming]

    def _enter(self) -> Party:
        self.unlisted.append(Party("", [], labels=Counter()))
        return self.unlisted[-1]

    def _listed_as(self, folded: str) -> list[Party]:
        """The listed bearers of this name, else those that have it with a legal form on one side only."""
        if bearers := self.listed_names.get(squash(folded)):
            return bearers
        stem, form = split_legal_form(folded)
        if not form:
            return self.listed_stems.get(squash(stem), [])
        if folded not in self.fits:
            bare, fuller = (index.get(squash(stem), []) for index in (self.listed_names, self.listed_stems))
            fits = [one for one in bare if _form(one) in ("", form)] + [one for one in fuller if _form(one) == form]
            self.fits[folded] = list(dict.fromkeys(fits))
        return self.fits[folded]


def _form(party: Party) -> str:
    return split_legal_form(party.spellings[0])[1]


def _key(party: Party) -> str:
    if party.lei:
        return f"lei:{party.lei}"
    if party.client_id:
        return f"id:{party.client_id}" + ("" if party.source in (None, DEFAULT_SOURCE) else f"@{party.source}")
    return f"name:{squash(party.spellings[0])}"


def _bearers(pairs: Iterable[tuple[str, Party]]) -> dict[str, list[Party]]:
    index: dict[str, list[Party]] = {}
    for text, party in pairs:
        bearers = index.setdefault(text, [])
        if not bearers or bearers[-1] is not party:
            bearers.append(party)
    return index
