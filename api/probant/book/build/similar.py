"""The listed names that a name resembles."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from probant.book.build.party import Party, typos_allowed
from probant.model.folding import split_legal_form, squash

PAIRS_AT_ONCE = 20_000_000
_NARROWEST_FIELD = 18  # A system may cut a name this long in the middle of a word.


def resembled(unlisted: list[Party], listed: list[Party]) -> dict[Party, list[set[Party]]]:
    """For each party, the listed ones that each of its names resembles. Namesakes share one look-up."""
    if not listed or not unlisted:
        return {}
    bearers = defaultdict(list)
    for party in listed:
        for name in _with_stems(party):
            bearers[name].append(party)
    names = {party: _with_stems(party) for party in unlisted}
    sought, found = set().union(*names.values()), defaultdict[str, set[Party]](set)
    for name, known in chain(_beginning_alike(sought, sorted(bearers)), _within_typos(sought, bearers)):
        found[name].update(bearers.get(known, []))
    return {party: [found[name] for name in names[party] if name in found] for party in unlisted}


def _beginning_alike(names: Iterable[str], known: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs where the words of one name begin the other."""
    for name in names:
        words = name.split(" ")
        shorter = (" ".join(words[:count]) for count in range(1, len(words) + 1))
        is_cut = len(name) >= _NARROWEST_FIELD and name[-1].isalpha()
        longer = known[bisect_left(known, name + " ") : bisect_left(known, name + ("~" if is_cut else "!"))]
        yield from ((name, other) for other in (*shorter, *longer))


def _within_typos(names: Iterable[str], known_names: Iterable[str]) -> Iterator[tuple[str, str]]:
    known = _by_length(known_names)
    for length, (letters, sought) in _by_length(names).items():
        near = [known[other] for other in range(length - 2, length + 3) if other in known]
        choices = [one for letters_of_length, _ in near for one in letters_of_length]
        spelt = [one for _, names_of_length in near for one in names_of_length]
        step = max(1, PAIRS_AT_ONCE // max(1, len(choices)))
        for start in range(0, len(letters) if choices else 0, step):
            batch = letters[start : start + step]
            typos = process.cdist(batch, choices, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8, workers=-1)
            for place in np.flatnonzero(typos <= 2):
                row, column = divmod(int(place), len(choices))
                if typos[row, column] <= typos_allowed(max(length, len(choices[column]))):
                    yield sought[start + row], spelt[column]


def _with_stems(party: Party) -> set[str]:
    return {name for spelling in party.spellings for name in (spelling, split_legal_form(spelling)[0]) if name}


def _by_length(names: Iterable[str]) -> dict[int, tuple[list[str], list[str]]]:
    """Each name's letters, and the name."""
    buckets: dict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name in names:
        letters = squash(name)
        buckets[len(letters)][0].append(letters)
        buckets[len(letters)][1].append(name)
    return dict(buckets)
