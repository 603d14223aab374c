"""Words that a contract holds and does not agree: its contents, a recital, a note, a law, a clause set aside."""

import re
from collections.abc import Iterator, Sequence

from probant.documents.assessment.model import Quote
from probant.model.folding import plain

_OFF = (
    r"not (?:applicable|used|selected|agreed|accepted|retained|in force)|n/a|deleted|struck out|rejected|withdrawn"
    r"|sans objet|non (?:applicable|retenu|accepte)\w*|supprime\w*|rejete\w*"
)
_TAG = rf"(?:[\[(] ?|[.:|–—] ?| - )(?:{_OFF}|no|non) ?(?:[\])]|[ .|]*$)|^\W*(?:{_OFF}) ?[:\]–—]"
_LAW = r"dora|regulation|reglement|directive|law|loi|act|code|guidelines|orientations"
_MARKED = re.compile(
    rf"{_TAG}|^\W{{,3}}(?:[☐□]|\[ \])|\.{{4}} ?\d*$|\t\d+$"
    r"|^\W*(?:whereas(?!.*:\n)|attendu que|considerant que|drafting note|note to draft|note de redaction"
    r"|for example|par exemple)\b"
    rf"|\b(?:{_LAW})\b[^,]{{,30}} (?:(?:provides|states|requires|says) that|(?:dispose|prevoit|exige|impose) qu)",
    re.MULTILINE,
)
_HEADING = re.compile(
    rf"{_TAG}|^\W*(?:rejected|deleted) \w+$|\b(?:(?:extra[ci]ts?|text|texte) (?:from|of|d\w*)) .{{,30}}\b(?:{_LAW})\b"
)
_ONLY_A_TAG = re.compile(rf"\W*(?:{_OFF})\W*")
_PART = r"(?:clause|section|article|paragraphe?|schedule|annexe?|appendix)s?"
_NUMBER = r"\d+(?:\.\d+)*"
_OWN_NUMBER = re.compile(rf"[-*|( ]*(?i:{_PART} |§ ?)?({_NUMBER})(?:[.)]? *$|[.):]?\s+[^a-zà-ÿ\d])")
_ANNEXES = ("schedule", "annex", "appendix")
_NAMED = rf"{_PART} {_NUMBER}(?:(?:,| and| et| to| a) {_NUMBER})*"
_ENDED = (
    r"(?:is|are|has been|have been|shall be) (?:hereby )?(?:deleted|replaced|struck|disapplied|suspended|waived|void"
    r"|excluded|superseded|not applicable)|(?:does|do|shall|will) (?:not|no longer) apply"
    r"(?! (?:to (?!this|the (?:order|services?|customer)\b)|if|where|when|in))"
    r"|(?:est|sont) (?:supprim|abrog|annul|remplac|suspendu|ecart|inapplicable|sans objet)"
    r"|ne (?:s.appliquen?t? (?:pas|plus)|sont pas applicables)(?! (?:aux?|en|si|lorsqu\w*)\b)|n.est pas applicable"
)
_SETS_ASIDE = re.compile(
    rf"({_NAMED})(?: \([^)]*\))?(?: (?:of the|du) \w+(?: \w+)?)? (?:{_ENDED})"
    rf"|\b(?:delete|supprimer l\w*\W)\s?({_NAMED})"
)
_WHAT_FOLLOWS = re.compile(rf"\b(?:following \w+|suivante?s?) (?:{_ENDED})(?<!replaced)(?<!remplac)")


def numbers_of(statements: Sequence[Quote]) -> dict[Quote, str]:
    """The number of the clause that each is in, if any. An annex counts apart: "annex 2"."""
    numbers, number, section = {}, "", None
    for quote in statements:
        if quote.section != section:
            number, section = _number(quote.section), quote.section
        if not (quote.lead_in and "." not in _number(quote.text)) and not number.startswith("annex"):
            number = _number(quote.text) or number
        numbers[quote] = number
    return numbers


def voids_in(numbers: dict[Quote, str]) -> set[Quote]:
    quotes, texts = list(numbers), [plain(f"{one.lead_in or ''}\n{one.text}") for one in numbers]
    ended = tuple(f"{number}." for text in texts for number in _set_aside(" ".join(text.split())))
    return {
        quote
        for quote, text, after in zip(quotes, texts, [*quotes[1:], None], strict=False)
        if _MARKED.search(text)
        or _WHAT_FOLLOWS.search(text)
        or _HEADING.search(plain(quote.section))
        or (f"{numbers[quote]}.".startswith(ended) and not _SETS_ASIDE.search(text))
        or (after and after.section == quote.section and _ONLY_A_TAG.fullmatch(plain(after.text)))
    }


def _number(text: str) -> str:
    found = _OWN_NUMBER.match(text)
    return "annex " * text.lower().startswith(_ANNEXES) + found[1] if found else ""


def _set_aside(text: str) -> Iterator[str]:
    for named in (one[1] or one[2] for one in _SETS_ASIDE.finditer(text)):
        spans = re.findall(r" (\d{1,2}) (?:to|a) (\d{1,2})\b", named)
        between = (str(one) for first, last in spans for one in range(int(first), int(last)))
        yield from ("annex " * named.startswith(_ANNEXES) + one for one in (*re.findall(_NUMBER, named), *between))
