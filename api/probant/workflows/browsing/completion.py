"""Completing what a question ends with: a field, a value, a named measure or segment, or a counterparty's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from probant.book.release.release import Book, Release, Row
from probant.engine.catalog import catalog_of
from probant.language.rendering import value_label
from probant.model.folding import fold
from probant.model.plan import Language
from probant.workflows.exploring import offers

_MOST_WORDS = 5
_LEAST_LETTERS = 3
_STARTING_SO = """
    select people.name, coalesce(people.lei, people.counterparty_id) as id, 'counterparty' as kind
    from dim_counterparties as people
    join fct_subject_totals as totals on totals.level = 'counterparty' and people.counterparty_no = totals.subject_no
    where contains(people.spellings, $1) and contains(' ' || replace(people.spellings, '|', ' '), ' ' || $1)
    order by starts_with(people.spellings, $1) desc, totals.size_rank limit $2
"""
_terms: WeakKeyDictionary[Release, dict[Language, dict[str, Row]]] = WeakKeyDictionary()


class Completion(NamedTuple):
    typed: str  # The end of the text, which a completion replaces.
    names: list[Row]  # Each has a `name` and a `kind`. A value has its `field`, and a counterparty its `id`.


def complete(release: Release, text: str, language: Language, most: int = 8) -> Completion:
    """Terms, then the largest counterparties, that begin as the text ends, taking as many of its words as fit."""
    book, known = release.book(), _terms.setdefault(release, {})
    if language not in known:
        known[language] = {fold(one["name"]): one for one in reversed(list(_terms_of(book, language)))}
    for word in list(re.finditer(r"\w+", text))[-_MOST_WORDS:]:
        typed = text[word.start() :]
        if len(start := fold(typed)) < _LEAST_LETTERS:
            continue
        terms = [known[language][key] for key in sorted(known[language]) if key.startswith(start) and key != start]
        names = book.fetch(_STARTING_SO, (start, most))
        if terms or names:
            return Completion(typed, [*terms[: max(most // 2, most - len(names))], *names][:most])
        if start in known[language]:  # It is whole, and its last word is not the start of something else.
            break
    return Completion("", [])


def _terms_of(book: Book, language: Language) -> Iterator[Row]:
    contents, definitions = book.release.contents, book.policy.definitions
    fields = {one.name: one for one in (*offers.filter_fields(book), *offers.split_fields(book))}
    yield from ({"name": one.wording[language].label, "kind": "field"} for one in fields.values())
    metrics = {one["metric"]: definitions.metrics[one["metric"]] for one in offers.usual_measures(book)["metrics"]}
    segments = {one["segment"]: definitions.segments[one["segment"]] for one in offers.segments(book)}
    for kind, named in (("metric", metrics), ("segment", segments)):
        for name, one in named.items():
            yield from ({"name": said, "kind": kind} for said in one.words_in(language) or [name.replace("_", " ")])
    for entry in (one for one in catalog_of(book.release).fields if one.name in fields):
        label = fields[entry.name].wording[language].label
        said = (value_label(entry.name, value, contents, language) for value in entry.values)
        yield from ({"name": one, "kind": "value", "field": label} for one in said)
