"""The companies that a document's opening names, each with the terms that stand for it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probant.documents.assessment.cues import words_of
from probant.model.folding import LEGAL_FORMS

_FORMS = {*LEGAL_FORMS, "dac", "dd", "doo", "eg", "kft", "ou", "rl", "scs", "sia", "sro", "uab", "zrt"}
_WORD = r"\b(?!(?:AND|ET|BETWEEN|ENTRE|Between|Entre|The|L[ae])\b|L['’])[A-ZÀ-Ý][\w&/-]*(?:\.\w+)*"
_LINK = r" (?:(?:de|du|des|of|la|für|&) |[ld]['’])*"
_NAME = re.compile(rf"{_WORD}(?:{_LINK}{_WORD}|,? (?:plc|Inc|LLC|Ltd|\w\.\w\.?\w?)\b)*")
_TITLE = re.compile(r"AGREEMENT|CONTRA|CONVENTION|TERMS|CONDITIONS|SERVICE|AVENANT|ADDENDUM")
_SET_APART = re.compile(r"\([^()]*\)|[\"“«][^\"“«»”]{1,40}[\"”»]")
_THE = r"(?:[Tt]he |[Ll][ea] |[Ll]['’])"
_QUOTED = rf"[\"“«]\s?{_THE}?([\w&'’ -]{{2,35}}?)\s?[\"”»]"
_AFTER = re.compile(
    rf"{_QUOTED}|(?:\(|, |après |hereinafter |as |\b(?:dénommé|désigné|appelé|dit)e? )(?:{_THE}|(?<=\())"
    r"([A-ZÀ-Ý][\w'’-]*(?: [\w'’-]+){0,2}?)(?=[,.;)]|$| et | and )"
)
_BEFORE = re.compile(
    rf"(?:(?:^|\n|\| ){_THE}?([A-ZÀ-Ý][\w'’ ]{{2,25}}?) ?[:|]"
    rf"|{_QUOTED}[^.;]{{0,25}}? (?:means?|is|refers? to|désignent|désigne)) {_THE}?$"
)
_GOES_ON = re.compile(r" (?!hereinafter|ci-|of |dite? |dénomm|désign|dont |whose )[a-z]")  # A term is then a thing's.
_END = re.compile(  # Of what is said of one company.
    r"\n|\. (?=[A-ZÀ-Ý])|;|(?<=[,_]) (?:and|et|AND|ET)\b| (?:and|et|with|to|avec) (?:the|l[ae]|an?|une?|son|its)\b"
    r"|(?<=_) [a-zé]|\Z"
)


class Company(NamedTuple):
    name: str
    terms: list[str]
    is_sure: bool  # Its name ends with a legal form, or shows its trade.


def companies_in(texts: Sequence[str], trade: re.Pattern[str]) -> Iterator[Company]:
    for text in texts:
        bare = _SET_APART.sub(lambda found: ("_" if _AFTER.search(found[0]) else "~") * len(found[0]), text)
        names = [one for one in _NAME.finditer(bare) if _is_company(one[0], trade) or _has_a_term(one)]
        for name, following in zip(names, [*names[1:], None], strict=False):
            end = _END.search(bare, name.end(), following.start() if following else len(bare))
            after = "" if _GOES_ON.match(text, name.end()) else text[name.end() : end.start() if end else None]
            before = _BEFORE.search(text[: name.start()])
            terms = [*(before.groups("") if before else ()), *(term for one in _AFTER.findall(after) for term in one)]
            yield Company(words_of(name[0]), [*filter(None, map(words_of, terms))], _is_company(name[0], trade))


def _has_a_term(name: re.Match[str]) -> bool:
    return " " in name[0] and name.string.startswith((" _", ". _"), name.end())


def _is_company(name: str, trade: re.Pattern[str]) -> bool:
    *rest, last = name.split()
    shows_a_trade = trade.search(words_of(name)) and not _TITLE.search(name)
    return bool(rest) and (words_of(last).replace(" ", "") in _FORMS or bool(shows_a_trade))
