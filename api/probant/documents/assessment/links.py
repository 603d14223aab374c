"""Which sentences of a document may qualify a grant."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from probant.documents.assessment.cues import words_of
from probant.documents.assessment.readings import ANNEXES, Sentence
from probant.documents.assessment.wording import PART

# It points at the grant; it follows it in its clause; it has its subject; the grant leans on it.
Link = Literal["refers", "follows", "names", "supports"]

_REACH = {False: 2, True: 8}  # Sentences after a grant, by whether it is essential.
_REPLY, _SHORT = 6, 14  # Words. "Final position: rejected." follows a grant, whatever its label.
_NUMBER = r"\d+(?:\.\d+)*"
_CITED = re.compile(rf"\b({PART}) ({_NUMBER}(?:(?:,| and| et| to| a) {_NUMBER})*)")
_WHOLE = r"(?:agreement|contra|order|letter|lettre|addendum|avenant|document|deed)"
_POINTS_BACK = re.compile(
    rf"^\W*(?:that|this|these|such|ce|ces|cet|cette|cela|ceci)\b(?! (?:{_WHOLE}|derni))"
    r"|\b(?:however|nevertheless|toutefois|neanmoins|cependant|foregoing|above|preceding|precede\w*|ci.dessus"
    rf"|(?:this|that|these|such|ce|ces|cet|cette|present) (?:{PART}|rights?|obligations?|undertakings?|commitments?"
    r"|droits?|engagements?|stipulations?|faculte))\b"
)
_POINTS_ON = re.compile(r"\b(?:the following|below|suivant\w*|ce qui suit|ci.dessous)\b(?! (?:addit|engagem))")
_SWEEPS = re.compile(  # Over the whole document.
    r"\b(?:notwithstanding any|nonobstant tout)|party0 (?:may|peut) .*\b(?:any right|tout droit)"
    r"|(?:party0|standard|general|online|polic\w+) (?:\w+ ){,4}(?:prevail|prevalent|prevaut|takes? precedence|overrid)"
    rf"|\b(?:{_WHOLE}|{PART}|present|herein).* (?:non binding|not (?:legally|binding)|non contraignant"
    r"|(?:sans|aucune|pas de) valeur|information only)"
)
_DEFINES = re.compile(r"[\"“«] ?([^\"”»]{2,40}?) ?[\"”»] ?(?::|(?:shall )?means?|designe|s.entend|signifie|refers)")


class Links:
    """`subjects` are the criteria that each sentence is about. Sentences are known by their places."""

    def __init__(self, sentences: Sequence[Sentence], subjects: Sequence[set[str]]) -> None:
        self._sentences, self._subjects = sentences, subjects
        self._numbers = {number for one in sentences for number in _within(one.number)}
        self._cited = [set(_cited(one.text)) for one in sentences]
        self._terms = [(term := _DEFINES.search(one.text)) and f" {words_of(term[1])} " for one in sentences]
        self._sweeps = [
            not some and _SWEEPS.search(words_of(one.text)) for one, some in zip(sentences, subjects, strict=True)
        ]

    def to(
        self, grants: Sequence[int], criterion: str, is_apart: Callable[[int], bool], *, is_essential: bool
    ) -> dict[int, Link]:
        """`is_apart` tells a sentence that is known to be about something else."""
        numbers = {one for grant in grants for one in _within(self._sentences[grant].number)}
        cited = {one for grant in grants for one in self._cited[grant]}
        words = f" {words_of(' '.join(self._sentences[grant].text for grant in grants))} "
        links: dict[int, Link] = {}
        for place, (sentence, term) in enumerate(zip(self._sentences, self._terms, strict=True)):
            # Word's automatic numbers are not read, so a clause that is not found may be the grant's.
            may_cite_it = is_essential and "" in numbers and self._cited[place] - self._numbers
            if self._cited[place] & numbers:
                links[place] = "refers"
            elif criterion in self._subjects[place]:
                links[place] = "names"
            elif self._sweeps[place] or (term and term in words) or cited & _within(sentence.number) or may_cite_it:
                links[place] = "supports"
        for place, link in (one for grant in grants for one in self._near(grant, criterion, is_essential=is_essential)):
            if links.get(place) != "refers" and (link == "refers" or not is_apart(place)):
                links[place] = link
        return {place: links[place] for place in sorted(links.keys() - set(grants))}

    def _near(self, grant: int, criterion: str, *, is_essential: bool) -> Iterator[tuple[int, Link]]:
        """Up to the end of its clause, or a change of subject."""
        own = self._sentences[grant]
        if grant and _POINTS_ON.search((before := self._sentences[grant - 1]).text) and _clause(before) == _clause(own):
            yield grant - 1, "supports"
        for distance, one in enumerate(self._sentences[grant + 1 : grant + 1 + _REACH[True]], 1):
            subjects, length = self._subjects[grant + distance], len(one.text.split())
            is_in_it = _clause(one) == _clause(own) or (distance == 1 and length <= _REPLY and one.number == own.number)
            is_close = distance <= 2 if is_essential else distance == 1 and length <= _SHORT
            if (is_in_it or distance == 1) and _POINTS_BACK.search(one.text):
                yield grant + distance, "refers"
            elif is_in_it and distance <= _REACH[is_essential] and (is_close or not subjects - {criterion}):
                yield grant + distance, "follows"
            if subjects and criterion not in subjects:
                return


def _clause(sentence: Sentence) -> tuple[str, str]:
    return sentence.heading, sentence.number.split(".")[0]


def _within(number: str) -> set[str]:
    """Clause 9.1 is also in clause 9."""
    parts = number.split(".")
    return {".".join(parts[: length + 1]) for length in range(len(parts))}


def _cited(text: str) -> Iterator[str]:
    for part, numbers in _CITED.findall(text):
        spans = re.findall(r"\b(\d{1,2}) (?:to|a) (\d{1,2})\b", numbers)
        between = (str(one) for first, last in spans for one in range(int(first), int(last)))
        yield from ("annex " * part.startswith(ANNEXES) + one for one in (*re.findall(_NUMBER, numbers), *between))
