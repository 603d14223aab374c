"""Comparing text without regard to case, accents, spacing or punctuation."""

import re
import unicodedata

# Latin accents only: in other scripts a combining mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\ufeff]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "œ": "oe", "æ": "ae", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a])+")
_ASCII_WORDS = "".join(one if _WORD.match(one) else " " for one in map(chr, range(128)))
_NEEDLESS_SPACE = re.compile(r"(?<!\d) | (?!\d)")

# fmt: off
LEGAL_FORMS = frozenset([
    "ab", "ag", "aps", "as", "asa", "bv", "co", "coltd", "company", "corp", "corporation", "eurl", "gie", "gmbh",
    "gmbhcokg", "inc", "incorporated", "kg", "kgaa", "kk", "lda", "limited", "llc", "llp", "lp", "ltd", "ltda", "nv",
    "oy", "oyj", "plc", "pteltd", "ptyltd", "sa", "sadecv", "sarl", "sas", "sasu", "sca", "sci", "se", "sl", "snc",
    "spa", "srl",
])
# fmt: on
_SAME_FORM = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co"}
_FORM_ENDINGS = frozenset(form[start:] for form in LEGAL_FORMS for start in range(len(form) + 1))
_LONGEST_FORM = 5  # In words: "S.A. de C.V."


def plain(text: str) -> str:
    """Lower case with no accents. Everything else stays."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)


def fold(text: str) -> str:
    """The words of a text, plain and one space apart: "Crédit-Vörde S.A." gives "credit vorde s a"."""
    text = plain(text)
    return " ".join(text.translate(_ASCII_WORDS).split() if text.isascii() else _WORD.findall(text))


def squash(folded: str) -> str:
    """A folded name without its spaces, which is what equal names share. "Fund 1 2" stays apart from "Fund 12"."""
    joined = folded.replace(" ", "")
    return joined if joined.isalpha() else _NEEDLESS_SPACE.sub("", folded)


def split_legal_form(folded: str) -> tuple[str, str]:
    """A folded name's stem and its legal form, which is empty where it has none."""
    words = folded.split(" ")
    if words[-1] not in _FORM_ENDINGS:
        return folded, ""
    for start in range(max(1, len(words) - _LONGEST_FORM), len(words)):
        form = "".join(words[start:])
        if form in LEGAL_FORMS:
            return " ".join(words[:start]), _SAME_FORM.get(form, form)
    return folded, ""
