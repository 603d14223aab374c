"""Who is in a release, and finding them by name, alias, LEI or client number."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from probant.book.release.name_index import CELL_END, ID_END, CounterpartyColumns, Index
from probant.book.release.name_index import Counterparty as Counterparty
from probant.model.folding import LEGAL_FORMS, fold, split_legal_form, squash

_LEI_LENGTH = 20
_TOO_MANY_TO_TELL = 100


class Directory:
    def __init__(
        self,
        counterparties: CounterpartyColumns | Iterable[Counterparty],
        past: Iterable[Counterparty] = (),
        dates_of: Callable[[], dict[str, set[object]]] = dict,
        letters: Index | None = None,
    ) -> None:
        """`past` holds those whose key the latest book lacks, last seen first. `dates_of` tells when keys occur."""
        self._dates_of = cache(dates_of)
        self.by_key = (
            counterparties
            if isinstance(counterparties, CounterpartyColumns)
            else CounterpartyColumns.of(counterparties)
        )
        if letters:
            self.letters = letters
        self.former_keys: dict[str, list[str]] = {}
        self._heirs: dict[str, Counterparty] = {}
        for counterparty in past:
            self._add_past(counterparty)

    def find(self, text: str) -> list[Counterparty]:
        """All who bear this key, name, alias or id. A legal form on one side only is dropped; a typo finds nobody."""
        if text in self.by_key or text in self._heirs:
            return [self.bearer_of(text)]
        folded = fold(text)
        if found := self._spelt(folded) or self.with_id(text.strip().removeprefix("id:")):
            return found
        stem, form = split_legal_form(folded)
        if not form:
            return self._with_stem(stem)
        return [one for one in self._spelt(stem) if not split_legal_form(one.spellings[0])[1]]

    def with_id(self, code: str) -> list[Counterparty]:
        return list(map(self.by_key.at, self._ids.places(code.upper())))

    @cached_property
    def letters(self) -> Index:
        """Every spelling without its spaces, which tells cheaply where a name may be."""
        return letters_of(self.by_key)

    def spellings(self) -> set[str]:
        return set("|".join(self.by_key.spellings).split("|")) - {""}

    def bearer_of(self, key: str) -> Counterparty:
        """Whoever has this key, or had it at an earlier date."""
        return self.by_key.get(key) or self._heirs[key]

    def label(self, counterparty: Counterparty) -> str:
        """Its name, or its key where the name would also fit another."""
        is_alone = not self._is_common(counterparty) and self.find(counterparty.name) == [counterparty]
        return counterparty.name if is_alone else counterparty.key

    def parent_of(self, counterparty: Counterparty) -> Counterparty | None:
        return self.by_key.get(counterparty.parent or "")

    def has_members(self, counterparty: Counterparty) -> bool:
        return counterparty.key in self.by_key.parents

    def top(self, counterparty: Counterparty) -> Counterparty:
        """The head of its group, at the latest date."""
        seen = {counterparty.key}
        while (parent := self.parent_of(counterparty)) and parent.key not in seen:
            seen.add(parent.key)
            counterparty = parent
        return counterparty

    def _is_common(self, one: Counterparty) -> bool:
        return self.letters.count(one.spellings[0].replace(" ", "")) > _TOO_MANY_TO_TELL

    def _heir_of(self, old: Counterparty) -> Counterparty:
        """A key changes with a new list, number or name. Two that stood in one book are never one counterparty."""
        codes = [code for code in old.ids if self._ids.count(code.upper()) <= _TOO_MANY_TO_TELL]
        same_id = list({one.key: one for code in codes for one in self.with_id(code)}.values())
        named = [] if self._is_common(old) else self.find(old.name)
        signs = (
            [one for one in same_id if one in named],
            [one for one in same_id if _lei(one) and _lei(one) == _lei(old)],
            named,
            [one for one in same_id if _numbers_agree(one, old)],
        )
        for fits in filter(None, signs):
            dates = self._dates_of()
            fits = [one for one in fits if len({_lei(one), _lei(old)} - {None}) < 2]
            fits = [one for one in fits if dates.get(one.key, set()).isdisjoint(dates.get(old.key, ()))]
            if len(fits) == 1:
                dates.setdefault(fits[0].key, set()).update(dates.get(old.key, ()))
                return fits[0]
        return old

    def _add_past(self, old: Counterparty) -> None:
        heir = self._heir_of(old)
        letters, ids = self.letters, self._ids
        if heir is old:
            self.by_key.add(old)
        else:
            self._heirs[old.key] = heir
            self.former_keys.setdefault(heir.key, []).append(old.key)
        place = self.by_key.place_of(heir.key)
        for spelling in old.spellings:
            letters.add(spelling.replace(" ", ""), place)
            if spelling not in heir.spellings:
                self.by_key.add_spelling(heir.key, spelling)
        for code in old.ids:
            ids.add(code.upper(), place)

    def _spelt(self, folded: str) -> list[Counterparty]:
        near = map(self.by_key.at, self.letters.places(folded.replace(" ", "")))
        return [one for one in near if squash(folded) in map(squash, one.spellings)]

    def _with_stem(self, stem: str) -> list[Counterparty]:
        """Those who bear this name with a legal form after it."""
        letters = stem.replace(" ", "")
        if not letters or not self.letters.has_one_beginning(letters):
            return []
        places = sorted({place for form in LEGAL_FORMS for place in self.letters.places(letters + form)})
        return [
            one
            for one in map(self.by_key.at, places)
            if any(form and squash(own) == squash(stem) for own, form in map(split_legal_form, one.spellings))
        ]

    @cached_property
    def _ids(self) -> Index:
        return Index.of(map(str.upper, self.by_key.ids), ID_END)


def letters_of(people: CounterpartyColumns) -> Index:
    return Index.of(CELL_END.join(people.spellings).replace(" ", "").split(CELL_END), "|")


def _lei(one: Counterparty) -> str | None:
    return next((code for code in one.ids if len(code) == _LEI_LENGTH and code.isalnum()), None)


def _numbers_agree(one: Counterparty, other: Counterparty) -> bool:
    """Whether a number that both bear is the same system's: a list gives it, or their keys name one source."""
    if any(party.is_listed and not party.key.startswith("name:") for party in (one, other)):
        return True
    return one.key.partition("~")[0].partition("@")[2] == other.key.partition("~")[0].partition("@")[2]
