"""Finding evidence that no cue matches, by its likeness to a profile's examples."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probant.assistant.embeddings import Embedder, Vectors
from probant.assistant.embeddings.ngrams import NgramEmbedder
from probant.documents.assessment.model import Evidence, Quote, Stance
from probant.documents.assessment.polarity import clauses_of
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.rules import Found

# Likeness runs from 0, that of two examples of different criteria, to 1. So one bar serves any model.
_LEAST_LIKENESS = 0.4
_LEAST_LEAD = 0.05  # Over the nearest example of anything else.
_AS_NEAR = 0.1
_FEWEST_WORDS = 4
MOST_STATEMENTS = 400


class _Example(NamedTuple):
    text: str
    criterion: str  # Empty for one that meets nothing.
    is_for: bool


def evidence_by_similarity(profile: Profile, statements: Sequence[Quote], embedder: Embedder) -> Found:
    examples = _examples(profile)
    texts, owners = tuple(one.text for one in examples), np.array([one.criterion for one in examples])
    candidates = _shortlist([quote for quote in statements if len(quote.text.split()) >= _FEWEST_WORDS], texts)
    found: Found = {}
    if not candidates:
        return found
    known = _embedded(embedder, texts)
    apart = (known @ known.T)[owners[:, None] != owners]
    floor = min(float(apart.mean()), 0.99) if apart.size else 0.5
    likeness = (embedder.embed([quote.text for quote in candidates]) @ known.T - floor) / (1 - floor)
    for quote, row in zip(candidates, likeness, strict=True):
        nearest = examples[int(row.argmax())]
        lead = row.max() - row[owners != nearest.criterion].max(initial=0)
        if nearest.criterion and row.max() >= _LEAST_LIKENESS and lead >= _LEAST_LEAD:
            near = (examples[index] for index in np.argsort(-row) if row[index] >= row.max() - _AS_NEAR)
            close = [one for one in near if one.criterion == nearest.criterion]
            evidence = Evidence(quote=quote, stance=_stance(quote, close), found_by="similarity")
            found.setdefault(nearest.criterion, []).append(evidence)
    return found


def _examples(profile: Profile) -> list[_Example]:
    examples = [_Example(text, "", False) for text in profile.unrelated]
    for one in profile.criteria:
        if not one.amount:  # Likeness cannot compare numbers.
            examples += [_Example(text, one.id, True) for text in one.examples or dict.fromkeys(one.text.values())]
            examples += [_Example(text, one.id, False) for text in one.counter_examples]
    return examples


@functools.lru_cache(maxsize=8)
def _embedded(embedder: Embedder, texts: tuple[str, ...]) -> Vectors:
    return embedder.embed(texts)


def _shortlist(statements: list[Quote], examples: Sequence[str]) -> list[Quote]:
    """A model is slow, so in a long document spelling picks what it reads."""
    if len(statements) <= MOST_STATEMENTS or not examples:
        return statements if examples else []
    spelling = NgramEmbedder()
    nearness = (spelling.embed([quote.text for quote in statements]) @ spelling.embed(examples).T).max(axis=1)
    return [statements[index] for index in np.sort(np.argsort(-nearness)[:MOST_STATEMENTS])]


def _stance(quote: Quote, close: Sequence[_Example]) -> Stance:
    """Vectors barely tell a sentence from its negation, so grammar does. `close` starts with the nearest."""
    is_negative = _is_negative(quote.text, quote.lead_in)
    alike = next((one for one in close if _is_negative(one.text) == is_negative), None)
    if alike is None:
        return "against" if is_negative and close[0].is_for else "weak"
    if not alike.is_for:
        return "against"
    return "weak" if any(one.is_hedged for one in clauses_of(quote.text)) else "for"


def _is_negative(text: str, lead_in: str | None = None) -> bool:
    return any(one.polarity() == "denied" for one in clauses_of(text, lead_in))
