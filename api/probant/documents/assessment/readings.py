"""A document's clauses, each with whom it binds and the words around it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from probant.documents.assessment.acts import Act, acts_in, defines
from probant.documents.assessment.cues import words_of
from probant.documents.assessment.model import Quote
from probant.documents.assessment.modes import has_verb
from probant.documents.assessment.parties import Parties
from probant.documents.assessment.polarity import Clause, clauses_of
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.wording import PART

_NUMBER = re.compile(
    r"(?:(?:[A-Z][a-z]+\.?|[A-Z]{4,}|§) (?:\d+(?:er)?|[A-Z])(?:\.\d+)*(?: ?[.:–—-]+|(?= [A-ZÀ-Ý]))"
    r"|\w+(?:\.\d+)+\.?|\d+ [–—|•-]|\(?(?:\d+|[IVX]+|[A-Za-z])[.)°/]|[A-Z]?\d{1,2}(?= [A-ZÀ-Ý])|[-*•–])\s+"
)
_OWN_NUMBER = re.compile(rf"[-*|( ]*(?i:{PART} |§ ?)?(\d+(?:\.\d+)*)(?:[.)]? *$|[.):]?\s+[^a-zà-ÿ\d])")
ANNEXES = ("schedule", "annex", "appendix")
_LABEL = re.compile(
    r"(?P<line>(?:[^,\s]+ ){0,5}[^,\s]+)(?<!\bthe)(?<!\bl[ea])(?<!\bdu)(?=\n[A-ZÀ-Ý\d])|[^:.,]{3,40}(?=:\s*\S)"
)
_PREAMBLE = re.compile(
    r"\b(?:agree[sd]?|covenant|convenu|conviennent|arrêté)\b(?!.*\b(?:to|de|que?|that)\b)", re.IGNORECASE
)
_AMENDS = re.compile(
    r"^[^\"«“]{,90}(?:replac|insert|added|reads|remplac|ajout|insér|rédig|complét)[^\"«“]{,40}:\s*[\"«“]"
)
_OWN_VERB = re.compile(r"\b(?:shall|sera|seront)\b")
_DANGLES = re.compile(r"\b(?:that|que|if|si|unless|provided|condition|shall|will|must|to|à|de)\b[^.,]{0,12}:$")
_LONGEST_TITLE = 6  # Words.
_FEW = 8  # Statements. In a longer text, the first heading is its title.


class Reading(NamedTuple):
    clause: Clause
    acts: list[Act]


class Sentence(NamedTuple):
    """Its heading and its clauses name the parties by their roles."""

    quote: Quote
    heading: str
    readings: list[Reading]
    text: str
    words: str  # Of its heading and its text.
    number: str  # Of its clause.


def sentences_of(statements: Sequence[Quote], profile: Profile) -> Iterator[Sentence]:
    parties = Parties(profile, [*(one.section for one in statements[:1]), *(one.text for one in statements)])
    before: Clause | None = None
    earlier: Act | None = None
    kept = [quote for quote in statements if not quote.text.endswith(":") or len(quote.text.split()) > 4]
    headed = _with_titles(kept) if profile.parties else ((quote.section, quote, quote.text) for quote in kept)
    numbers = _numbers_of(statements)
    for title, quote, body in headed:
        readings, goes_on = [], False
        text, lead_in = parties.renamed(body), parties.renamed(_lead_in(quote))
        clauses = clauses_of(text, lead_in)
        for clause in clauses:
            acts = [] if defines(clauses[0]) else acts_in(clause, before, earlier, goes_on=goes_on)
            goes_on = any(act.party for act in acts)
            # "It" reaches over a passive sentence, but not over one whose subject is a stranger.
            before, earlier = clause, next((act for act in acts if act.party), earlier if has_verb(clause) else None)
            readings.append(Reading(clause, acts))
        if readings:
            heading, text = parties.renamed(title), f"{lead_in} {text}"
            words = f"{words_of(heading)}. {words_of(text)}"
            yield Sentence(quote, heading, readings, text, words, numbers[quote])


def _with_titles(statements: Sequence[Quote]) -> Iterator[tuple[str, Quote, str]]:
    """A title that runs into its paragraph ("4. Audit. The Bank may…") stands for the heading, and says nothing."""
    for index, (section, group) in enumerate(groupby(statements, lambda quote: quote.section)):
        names_the_whole = index == 0 and len(statements) > _FEW and not re.search(r"\d|\b[IVX]+\b", section[:12])
        title = heading = "" if names_the_whole else section
        quotes = list(group)
        for place, quote in enumerate(quotes):
            text = _unnumbered(quote.text)
            label, is_numbered = _LABEL.match(text), text != quote.text
            is_last = all(_NUMBER.match(after.text) for after in quotes[place + 1 : place + 2])
            heads_nothing = not is_numbered and text.endswith(tuple(".)]")) and is_last
            if not _lead_in(quote) and not heads_nothing and _is_title(text, is_numbered=is_numbered):
                title = text
            elif label and (label["line"] or _is_title(label[0], is_numbered=True)) and _states(label[0]):
                title = label[0] if label["line"] else title
                yield (
                    title if label["line"] else f"{title}. {label[0]}",
                    quote,
                    _unnumbered(text[label.end() + 1 :]) if label["line"] else text,
                )
            else:
                title = heading if re.match(r"\d+\. ", quote.text) else title
                yield title, quote, text


def _lead_in(quote: Quote) -> str:
    """ "The parties agree as follows:" opens the whole contract, and is no part of its sentences."""
    lead_in = _unnumbered(quote.lead_in or "")
    is_a_preamble = _PREAMBLE.search(lead_in) and _unnumbered(quote.text)[:1].isupper()
    stands_alone = _OWN_VERB.search(quote.text) and len(lead_in.split()) > _FEW and not _DANGLES.search(lead_in)
    return "" if (is_a_preamble or stands_alone) and _states(lead_in) else lead_in


def _is_title(text: str, *, is_numbered: bool) -> bool:
    is_bare = _states(text) and not any(map(has_verb, clauses_of(text)))
    is_short = len(text.split()) <= (_LONGEST_TITLE if is_numbered else _LONGEST_TITLE - 2)
    opens_a_sentence = re.match(r"(?:The|We|It|Ils?|Elle|Nous|Les?|La) \w+ \w+ |(?:Il|We|It) |L['’]\w+ \w+ ", text)
    return text.endswith("?") or (is_short and is_bare and not opens_a_sentence and not re.search(r"[:%]|,$", text))


def _states(text: str) -> bool:
    return all(clause.polarity() == "stated" for clause in clauses_of(text))


def _unnumbered(text: str) -> str:
    """Less its number, and less the words by which an amendment brings it in."""
    return _AMENDS.sub("", text[number.end() :] if (number := _NUMBER.match(text)) else text)


def _numbers_of(statements: Sequence[Quote]) -> dict[Quote, str]:
    """The number of the clause that each is in, if any. An annex counts apart: "annex 2"."""
    numbers, number, section = {}, "", None
    for quote in statements:
        if quote.section != section:
            number, section = _number(quote.section), quote.section
        if not (quote.lead_in and "." not in _number(quote.text)) and not number.startswith("annex"):
            number = _number(quote.text) or number
        numbers[quote] = number
    return numbers


def _number(text: str) -> str:
    found = _OWN_NUMBER.match(text)
    return "annex " * text.lower().startswith(ANNEXES) + found[1] if found else ""
