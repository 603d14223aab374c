"""Cutting a question into words, numerals and marks."""

import re
import unicodedata
from typing import NamedTuple

from probant.model.folding import plain

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\ufe0f\ufeff]")
_TOKEN = re.compile(
    r"""
    (?P<numeral> \d{1,4}-\d{1,2}-\d{1,4} | \d{4}-[01]\d(?!\d)
      | (?<![\d/.,])\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)? | \d+(?:[.,/]\d+)* )
    | (?P<word> (?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a])+ )
    | (?P<sign> (?<=[A-Za-z])[-−](?![\w-]) | (?<![\w€$£%])[-−](?=[\d€$£]) | (?<=[A-Za-z])\+(?!\w) )
    | (?P<dash> (?<!\S)[-–—]+(?!\S) | [–—](?!\d) | \n )
    | (?P<mark> [^\s\-–'’‘`´"“”«»_*] | (?<=[\w)]\s)\*(?=\s) | (?<=[\w)])\*(?=[\w(]) )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    word: str  # Plain: lower case, no accents.
    text: str  # As typed.
    start: int
    end: int
    kind: str  # numeral, word, sign (as in BBB- or -5), dash or mark.
    gap: str  # What separates it from the token before.

    @property
    def is_alphanumeric(self) -> bool:
        return self.kind in ("word", "numeral")

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper()


def tidy(question: str) -> str:
    """The text that all positions refer to."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", question.replace("´", "'"))).strip()


def tokenise(text: str) -> list[Token]:
    """Hyphens, apostrophes, quotes and pictures only separate words."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        if match.lastgroup != "mark" or match[0] == "°" or unicodedata.category(match[0]) != "So":
            gap = text[tokens[-1].end if tokens else 0 : match.start()]
            tokens.append(Token(plain(match[0]), match[0], match.start(), match.end(), str(match.lastgroup), gap))
    return tokens


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(tidy(text))]


def case_tells(tokens: list[Token]) -> bool:
    """Whether a capital means something here: not in SHOUTING, nor In A Title."""
    return any(token.kind == "word" and token.text[0].islower() for token in tokens)
