"""Finding counterparties among a question's words, however many the release has."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from probant.book.release.directory import Counterparty, Directory
from probant.language.questions.tokens import Token
from probant.model.folding import LEGAL_FORMS, fold

_SEPARATORS = frozenset(",;:?!")
_LONGEST_FORM = 5  # In tokens.
_LONGEST_NAME = 60
_MOST_CANDIDATES = 4
_MOST_COMPARED = 5000
_LARGEST_FAMILY = 200


class Names:
    """A sorted list of spellings tells cheaply where a name may be. The directory has the last word."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._letters = directory.letters

    def longest(self, tokens: list[Token], start: int) -> tuple[int, list[Counterparty]]:
        """How many tokens the longest name that starts here covers, and who bears it."""
        if not tokens[start].is_alphanumeric or _is_inside_word(tokens, start):
            return 0, []
        for end in reversed(list(self._possible_ends(tokens, start))):
            typed = tokens[start:end]
            found = self._directory.find(" ".join(token.word for token in typed))
            if found and _keeps_its_separators(typed, found[0]) and not _ends_on_as_of(tokens, end):
                return end - start, found
        return 0, []

    def with_id(self, tokens: list[Token]) -> list[Counterparty]:
        code = (tokens[0].text + "".join(token.gap + token.text for token in tokens[1:])).upper()
        return self._directory.find(code) if self._directory.with_id(code) else []

    def begins_a_name(self, word: str) -> bool:
        return bool(self._beginning_with(word + " "))

    def family(self, word: str) -> Counterparty | None:
        """The top parent, if it and some of its members begin with this word, and nobody else does."""
        spellings = self._beginning_with(word + " ", most=_MOST_COMPARED)
        bearers = {one.key: one for spelling in spellings[:_LARGEST_FAMILY] for one in self._directory.find(spelling)}
        tops = {self._directory.top(one).key for one in bearers.values()}
        is_one = len(tops) == 1 < len(bearers) and len(spellings) <= _LARGEST_FAMILY
        return bearers.get(tops.pop()) if is_one else None

    def resembling(self, text: str) -> tuple[list[Counterparty], bool]:
        """Whom a name that nobody bears may mean, and whether it is only cut short or mistyped."""
        folded = fold(text)[:100]
        longer = self._bearers(self._beginning_with(folded + " "))
        words = folded.split(" ")
        shorter = self._bearers([" ".join(words[:count]) for count in range(len(words) - 1, 0, -1)])
        near = longer or self._bearers(self._within_a_typo_or_two(folded))
        return near or shorter, bool(near)

    def _possible_ends(self, tokens: list[Token], start: int) -> Iterator[int]:
        key, stems = "", list[tuple[str, int]]()
        for index in range(start, min(len(tokens), start + _LONGEST_NAME)):
            token = tokens[index]
            if not token.is_alphanumeric:
                continue
            key += token.word if token.kind == "word" else "".join(filter(str.isdigit, token.word))
            stems = [(stem, place) for stem, place in stems if index - place <= 2 * _LONGEST_FORM]
            is_a_beginning = self._letters.has_one_beginning(key)
            if not is_a_beginning and not stems:
                return
            if self._letters.places(key):
                stems.append((key, index))
            adds_a_form = any(key == stem or key[len(stem) :] in LEGAL_FORMS for stem, _ in stems)
            lacks_a_form = is_a_beginning and any(self._letters.places(key + form) for form in LEGAL_FORMS)
            if (adds_a_form or lacks_a_form) and not _is_inside_word(tokens, index + 1):
                yield index + 1

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted(self._directory.spellings())

    def _beginning_with(self, text: str, most: int = 4 * _MOST_CANDIDATES) -> list[str]:
        place = bisect_left(self._spellings, text)
        return [one for one in self._spellings[place : place + most] if one.startswith(text)]

    def _within_a_typo_or_two(self, folded: str) -> list[str]:
        from rapidfuzz import distance, process  # Only refusals pay for this import.

        typos = min(2, len(folded) // 4)
        alike = self._beginning_with(folded[:2], most=_MOST_COMPARED)
        starts = [" ".join(one.split(" ")[: folded.count(" ") + 1]) for one in alike]
        near = process.extract(folded, self._spellings, scorer=distance.OSA.distance, score_cutoff=typos)
        begun = process.extract(folded, starts, scorer=distance.OSA.distance, score_cutoff=min(typos, 1))
        return [spelling for spelling, _, _ in near] or [alike[place] for _, _, place in begun]

    def _bearers(self, spellings: list[str]) -> list[Counterparty]:
        known = (spelling for spelling in spellings if self._letters.places(spelling.replace(" ", "")))
        found = {one.key: one for spelling in known for one in self._directory.find(spelling)}
        return list(found.values())[:_MOST_CANDIDATES]


def _is_inside_word(tokens: list[Token], index: int) -> bool:
    """Whether this token is glued to the one before, like the M of 3M."""
    if not 0 < index < len(tokens):
        return False
    before, token = tokens[index - 1], tokens[index]
    return before.end == token.start and before.is_alphanumeric and token.is_alphanumeric


def _keeps_its_separators(typed: list[Token], counterparty: Counterparty) -> bool:
    """ "BNP Paribas, Fortis" is a list of two. "Apple, Inc." is one name."""
    for index, token in enumerate(typed):
        if token.word in _SEPARATORS and token.word not in counterparty.name:
            return "".join(one.word for one in typed[index:] if one.is_alphanumeric) in LEGAL_FORMS
    return True


def _ends_on_as_of(tokens: list[Token], end: int) -> bool:
    """AS is a Norwegian legal form, but not in "as of"."""
    return tokens[end - 1].word == "as" and end < len(tokens) and tokens[end].word in ("of", "at", "well")
