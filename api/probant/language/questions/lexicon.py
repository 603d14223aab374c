"""The words that the grammar knows, read from each language's files."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, get_args

from probant.language.questions.span import Senses
from probant.model.folding import plain
from probant.model.plan import Language

LANGUAGES: tuple[Language, ...] = get_args(Language)
TEXTS = Path(__file__).parents[1] / "texts"
Entry = tuple[str, str, Any]  # A phrase, a terminal and its value.
_CHOICE = re.compile(r"\(([^()]*)\)")


class Phrases:
    """A table of phrases that finds the longest one at a place."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.senses: dict[str, Senses] = {}
        self._beginnings: set[str] = set()
        for phrase, terminal, value in entries:
            values = self.senses.setdefault(phrase, {}).setdefault(terminal, [])
            if value not in values:
                values.append(value)
            while (phrase := phrase.rpartition(" ")[0]) and phrase not in self._beginnings:
                self._beginnings.add(phrase)

    def longest(self, words: Sequence[str], start: int, end: int | None = None) -> tuple[int, Senses]:
        """How many words it covers, and what it may be."""
        found: tuple[int, Senses] = 0, {}
        phrase = ""
        for index in range(start, len(words) if end is None else end):
            phrase = f"{phrase} {words[index]}" if phrase else words[index]
            if phrase in self.senses:
                found = index - start + 1, self.senses[phrase]
            if phrase not in self._beginnings:
                break
        return found

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(" ".join(self.senses).split(" "))


class Lexicon:
    """One language's words. A field's word has the terminal SUBJECT until a release gives the field its type."""

    def __init__(self, language: Language) -> None:
        self.file: dict[str, Any] = read_texts(f"{language}/words.toml")
        self.file["values"] |= read_texts(f"{language}/places.toml")
        self._verbs = [(re.compile(ending), forms.split("|")) for ending, forms in self.file["verbs"].items()]
        self.superlatives = {one: entry for entry in self.file["superlatives"] for one in self.expand(entry["words"])}
        self.links = frozenset(self.file["links"])
        self.traits, self.echoes = (
            Phrases((one, name, None) for name, entry in self.file[table].items() for one in self.expand(entry)).senses
            for table in ("traits", "echoes")
        )

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self._entries())

    @cache  # noqa: B019  There is one instance per language.
    def listed(self, name: str) -> frozenset[str]:
        return frozenset(self.expand(self.file["lists"][name]))

    def expand(self, entry: str) -> Iterator[str]:
        """With every form of a verb that is marked: "earn~"."""
        for phrase in expand(entry):
            verb, mark, rest = phrase.partition("~")
            if not mark:
                yield phrase
                continue
            ending, forms = next(one for one in self._verbs if one[0].search(verb))
            yield from (ending.sub(form, verb, count=1) + rest for form in forms)

    def _entries(self) -> Iterator[Entry]:
        for entry, terminal, value in self._groups():
            yield from ((phrase, terminal, value) for phrase in self.expand(entry))

    def _groups(self) -> Iterator[Entry]:
        file, numbers, calendar = self.file, self.file["numbers"], self.file["calendar"]
        for key, entry in (file["links"] | file["courtesy"] | file["words"]).items():
            yield entry, key.partition(" ")[0], key.partition(" ")[2]
        yield from ((entry, "SCALE", int(scale)) for scale, entry in file["scales"].items())
        for name in ("percent", "points", "basis_points", "half"):
            yield numbers[name], name.upper(), None
        for number, entry in [*enumerate(numbers["words"].split()), *numbers["others"].items()]:
            yield entry, "NUMBER_WORD", Decimal(number)
        yield from ((entry, "FRACTION", Decimal(share)) for share, entry in numbers["fractions"].items())
        for name, length in (("months", 1), ("quarters", 3), ("halves", 6)):
            yield from ((entry, "PERIOD", (length * at, length)) for at, entry in enumerate(calendar[name], 1))
        yield from ((entry, "TIME", name) for name, entry in file["times"].items())
        yield from ((entry, "SUBJECT", name) for name, entry in file["fields"].items())
        yield from ((entry, "STAND_IN", name) for name, entry in file["stand_ins"].items())
        for field, codes in file["values"].items():
            yield from ((entry, "VALUE", (field, code)) for code, entry in codes.items())
        yield from ((entry, "CONDITION", {"where": {"segment": name}}) for name, entry in file["segments"].items())
        yield from ((one["words"], "CONDITION", one) for one in file["conditions"])
        yield from ((one["words"], "MEASURE", one) for one in file["measures"])
        yield from ((one["words"], "TOP", one["order"]) for one in file["superlatives"])
        yield from ((entry, "PARAPHRASE", text) for text, entry in file["paraphrases"].items())


def read_texts(name: str) -> dict[str, Any]:
    return tomllib.loads((TEXTS / name).read_text("utf-8"))


@cache
def lexicon(language: Language) -> Lexicon:
    return Lexicon(language)


def expand(entry: str) -> Iterator[str]:
    """Every phrase of an entry: "loan(s|), lending" gives loans, loan and lending."""
    for pattern in plain(entry).split(","):
        parts = _CHOICE.split(pattern)
        for chosen in product(*(part.split("|") if index % 2 else (part,) for index, part in enumerate(parts))):
            if (phrase := " ".join("".join(chosen).split())) not in ("", "-"):
                yield phrase
