"""Recognising what a clause is about, and how it leans, from a profile's examples."""

import hashlib
import os
import threading
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from probant.documents.assessment.examples import Example, examples_of
from probant.documents.assessment.features import Features
from probant.documents.assessment.linear import Matrix, Row, trained
from probant.documents.assessment.parties import Parties
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.vocabulary import Lore, Vocabulary

_FEWEST_EXAMPLES = 20  # That meet a criterion. With fewer, it is not learned.
_RARE = 3.0  # What a mistake costs on the rarer class, against 1.
_PRIOR = -1.0  # The score of a text that is like no example.


class Scores(NamedTuple):
    """Each is about 1 where the examples clearly say so, and about -1 where none does."""

    subject: Matrix  # By criterion: it bears on it.
    grant: Matrix  # By criterion: it meets it.
    reserved: float
    denied: float


class _Weights(NamedTuple):
    hashes: NDArray[np.intp]  # Of the features, in order.
    values: NDArray[np.float32]


class Recogniser:
    def __init__(self, profile: Profile, file: Path | None = None) -> None:
        """`file` keeps what is learned, since thousands of clauses take seconds to learn."""
        examples, self.key = examples_of(profile), _key(profile)
        met = [name for one in examples for name, stance in one.stances.items() if stance == "for"]
        learned = [one for one in profile.criteria if profile.learns_from and not one.amount]
        self.criteria = [one.id for one in learned if met.count(one.id) >= _FEWEST_EXAMPLES]
        self.vocabulary = Vocabulary(profile, self.criteria)
        roles = tuple(profile.parties)
        self._features = Features({name: words for name, words in profile.words.items() if not name.startswith(roles)})
        if kept := file and _read(file, self.key):
            self._weights, self.vocabulary.lore = kept
            return
        self.vocabulary.learn(profile, examples)
        if self.criteria:
            self._weights = self._learn(
                [one for one in examples if "mention" not in one.stances.values()], Parties(profile, [])
            )
            if file:
                _keep(self._weights, self.vocabulary.lore, file, self.key)

    def scores(self, heading: str, text: str) -> Scores:
        row, count = _known(self._features.of(heading, text), self._weights.hashes), len(self.criteria)
        sums = row.values @ self._weights.values[row.columns] + _PRIOR
        return Scores(sums[:count], sums[count:-2], sums[-2], sums[-1])

    def _learn(self, examples: Sequence[Example], parties: Parties) -> _Weights:
        rows = [self._features.of(parties.renamed(one.heading), parties.renamed(one.text)) for one in examples]
        hashes, counts = np.unique(np.concatenate([row.columns for row in rows]), return_counts=True)
        hashes, costs = hashes[counts > 1], np.array([self._costs(one) for one in examples])
        values = trained([_known(row, hashes) for row in rows], costs, len(hashes), _PRIOR)
        return _Weights(hashes, values.astype(np.float32))

    def _costs(self, example: Example) -> list[float]:
        """Reservations and denials sound alike whatever their subject, so all criteria teach them together."""
        own, stances = [example.stances.get(name) for name in self.criteria], set(example.stances.values())
        classes = [*map(bool, own), *(one == "for" for one in own), stances == {"weak"}, stances == {"against"}]
        costs = [_RARE if is_in else -1 for is_in in classes]
        return costs if len(stances) == 1 else [*costs[:-2], 0, 0]


_latest: dict[str, Recogniser] = {}  # By profile.
_learning = threading.Lock()


def recogniser_for(profile: Profile, folder: Path | None = None) -> Recogniser:
    with _learning:
        if profile.name not in _latest or _latest[profile.name].key != _key(profile):
            _latest[profile.name] = Recogniser(profile, folder and folder / f"{profile.name}.npz")
        return _latest[profile.name]


def _known(row: Row, hashes: NDArray[np.intp]) -> Row:
    places = np.searchsorted(hashes, row.columns).clip(max=len(hashes) - 1)
    is_known = hashes[places] == row.columns
    return Row(places[is_known], row.values[is_known])


def _key(profile: Profile) -> str:
    taught = [_code(), profile.model_dump_json(), *(text for file in profile.clauses for text in file)]
    return hashlib.sha256("\0".join(taught).encode()).hexdigest()


@cache
def _code() -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()


def _read(file: Path, key: str) -> tuple[_Weights, Lore] | None:
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), file.open("rb") as stream:
        kept = np.load(stream)
        if kept["key"] == key:
            return _Weights(kept["hashes"], kept["values"]), Lore.model_validate_json(kept["lore"].tobytes())
    return None


def _keep(weights: _Weights, lore: Lore, file: Path, key: str) -> None:
    with suppress(OSError):  # They are then learned each time.
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}.npz")
        known = np.frombuffer(lore.model_dump_json().encode(), np.uint8)
        np.savez(draft, key=key, lore=known, hashes=weights.hashes, values=weights.values)
        draft.replace(file)
