"""The words that may go to a provider. Any other may be a name, however it is typed."""

import re
from functools import cache
from pathlib import Path

from babel.dates import get_day_names, get_month_names
from babel.numbers import is_currency

import probant
from probant.model.folding import fold

_OWN_TEXTS = (
    "language/texts/**/*.toml",
    "assistant/**/*.toml",
    "model/**/*.toml",
    "workflows/**/*.toml",
    "**/guard.py",
)
_NUMBER = re.compile(r"\d+(?:k|m|mn|bn|mds?|st|nd|rd|th|er?)?")


def is_own_word(word: str) -> bool:
    folded = fold(word)
    return folded in _own_words() or is_currency(word) or bool(_NUMBER.fullmatch(folded))


@cache
def _own_words() -> frozenset[str]:
    files = [path for pattern in _OWN_TEXTS for path in Path(probant.__file__).parent.glob(pattern)]
    dates = [get(locale=language).values() for language in ("en", "fr") for get in (get_day_names, get_month_names)]
    return frozenset(fold(" ".join([*map(" ".join, dates), *(path.read_text("utf-8") for path in files)])).split())
