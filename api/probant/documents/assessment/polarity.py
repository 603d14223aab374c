"""Whether a French or English clause states a thing, denies it, or promises it only weakly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from probant.documents.assessment.cues import Span, one_of, words_of
from probant.model.folding import plain

Polarity = Literal["stated", "denied", "unclear", "silent"]

_NEW_CLAUSE = re.compile(
    r";|\s[—–]\s|\b(?:but(?! not limited| you can)|mais(?! pas seulement)|whereas|although|tandis que|bien que)\b"
    r"|,\s*(?:however|toutefois|cependant)\b"
    r"|\b(?:and|et)\s(?=(?:shall|will|may|must|does|do|is|has|no|we|you|it|ne|n['’]|nous|vous|il|elle|aucune?)\b)"
    r"|,\s(?=(?:no|aucune?|pas d\w?)\b)|\band\s(?=\w+ no\b)"
    r"|,\s*(?:and|et)\s(?=(?:the|le|la|les|l)\b)"
)
_DEFINED_TERM = re.compile(r"\(([^()]{0,20}[\"“«][^()]{1,40}[\"”»])\)")  # It names the subject, and is no aside.
_OPENING_DENIAL = re.compile(r"^(pas d[^,]*),(?! ni\b)")  # "Pas de parking, bureaux à Paris."
# A negation in a condition or a relative clause says nothing about the main one.
_ASIDE = re.compile(
    r"(?:\b(?:if|when|where|whenever|des qu\w*|should(?= the)|in the event|in case|provided that|which|that(?= (?:is"
    r"|are|do"
    r"|does|has|have|can|cannot)\b)|so that|si|s['’]ils?|lorsqu\w*|quand|en cas(?![^,]*\best )|qui|dont|afin)\b"
    r"|\()[^,)]*"
    r"|\b(?:who|that (?:may|might|could)) \w+(?:(?! shall | will | must )[^,)])*"
)
_IDIOMS = re.compile(
    r"\b(?:(?:not?|pas|ne \w+(?: pas)?) (?:\w+ ){0,2}(?:later|less|more|fewer|lower|below|under|exceed\w*|inferieur\w*"
    r"|superieur\w*|exced\w+|depass\w+|moins de)|no (?:\w+ )?(?:costs?|charges?|fees?|penalty|delay)"
    r"|aucun\w? (?:frais|cout|surcout|penalite)|not (?:only|limited to|limitatively)|or not|ou non|pas seulement"
    r"|or none|sans (?:\w+ aucune?|aucune? (?:limite|restriction|reserve|entrave))"
    r"|without (?:\w+ )?(?:limitation|restriction|delay|prejudice|charge|cost|penalty|cause|liability)"
    r"|sans (?:\w+ )?(?:delai|restriction|prejudice|tarder|retard|reserve|frais|surcout|supplement|motif|indemnite"
    r"|penalite)"
    r"|no \d+|n \d+|(?:peut|pouvant|pourra|droit de) (?:s y|y faire) oppos\w+|(?:may|can|right to) refuse (?:it"
    r"|them))\b"
)
_NOT = one_of(
    "not | no | never | none | neither | nor | nothing | nobody | cannot | can t | won t | don t | doesn t | isn t"
    " | aren t | shan t | pas | aucun* | jamais | ni | rien | nul | nulle* | neant | non applicable | sans objet | n/a"
)
_BARE_NE = re.compile(r"\bne?\b(?!.*\bqu[e ])")  # "ne peut", unlike "ne peut que".
_REFUSAL = one_of(
    "refus* | exclude* | exclusions | exclu | exclue* | exclus | exclut | waive* | renonc* | prohibit* | forbid*"
    " | interdit* | deny | denie* | disclaim* | decline* | impossible | unavailable | out of scope | hors perimetre"
    " | exempt* | dispense de | barred | ruled out | lack | lacks | absence d* | depourvu* | oppos*"
)
_HINDRANCE = one_of(  # Denying one of these grants the thing.
    "not limit | shall limit | limits | limited | limiter | ne limite | pas limite* | restrict* | restrei*"
    " | prevent* | imped* | hinder* | obstruct*"
    " | object | empech* | entrav* | obstacle | withh* | fail | stop | cease | cesse* | interromp* | suspend*"
)
_PROVISO = one_of("without | unless | until | except with | sans | a moins | sauf accord | sauf autorisation")
_UNLESS = one_of("unless | a moins")
_EXCEPTION = one_of("except | save where | other than | sauf | hormis")
_SILENCE = one_of(
    "no provision* | no mention | silent on | not mention* | not address* | says nothing | ne dit rien | ne precise pas"
    " | ne mentionne pas | aucune mention"
)
_WITHOUT = re.compile(
    r"\b(?:without|sans|hors|non|except|sauf|excluding|instead of|rather than|plutot que) (?:\w+ ){0,2}$"
)
_GRANTING = one_of(
    "allow* | permit* | grant* | provid* | includ* | offer* | possible | availab* | appl* | guarant* | requir* | need*"
    " | accept* | support* | cover* | used | given | made | exist* | part of | take place | carried out | conduct*"
    " | perform* | maintain* | option* | warrant* | autoris* | permis* | accord* | fourni* | inclu* | compris* | prevu*"
    " | propos* | offert* | garanti* | assur* | requis* | exig* | necessaire* | admis* | utilis* | lieu | partie"
    " | envisag* | realis* | effectu*"
)
_NOT_GRANTED = re.compile(rf"(?: \w+){{0,3}} {_GRANTING.pattern}|(?: \w+)?$")
_REACH = 14  # Words from a negation to what it denies.
_HEDGE = one_of(
    "reasonable efforts | best effort* | endeavo* | sole discretion | its discretion | where possible | if possible"
    " | where feasible | aims to | visons | try to | strive* | may consider | to be agreed | indicative | efforc*"
    " | meilleurs efforts | discretion du | seule discretion | mesure du possible | si possible | titre indicatif"
    " | sees fit | deems appropriate | considers appropriate | juge opportun | juge utile"
    " | it deems necessary | it considers necessary | where practicable | commercially practicable"
)


@dataclass(frozen=True)
class Clause:
    words: str
    main: str  # The same words, with those of asides and idioms blanked, so that spans hold in both.
    text: str  # With its punctuation.

    @property
    def is_hedged(self) -> bool:
        return bool(_HEDGE.search(self.words))

    def without(self, spans: Sequence[Span]) -> "Clause":
        return Clause(_blanked(self.words, spans), _blanked(self.main, spans), self.text) if spans else self

    def polarity(self, cue: Sequence[Span] = ()) -> Polarity:
        """Of what a cue names, else of the whole. The cue's own words do not count, so that it may hold a negation."""
        main = _blanked(self.main, cue)
        if _SILENCE.search(main):
            return "silent"
        head = _UNLESS.split(main)[0]
        negation, refusal = _NOT.search(head) or _BARE_NE.search(head), _REFUSAL.search(head)
        if cue and _WITHOUT.search(main[: cue[0][0]]) and (not negation or negation.start() > cue[0][0]):
            return "denied"
        if negation and (refusal or _HINDRANCE.search(main) or _PROVISO.search(main, negation.end())):
            return "stated"
        if negation:
            is_denied = self._reaches(negation, cue) and not _EXCEPTION.search(main, negation.end())
            return "denied" if is_denied else "unclear"
        if refusal:
            return "denied" if self._reaches(refusal, cue) or self._is_near(refusal, cue) else "unclear"
        return "stated"

    def _reaches(self, negation: re.Match[str], cue: Sequence[Span]) -> bool:
        """Tells "Visits are not allowed" and "You may not visit" from "Visits may not disturb the staff"."""
        following = [self.words.count(" ", negation.end(), start) for start, _ in cue if start > negation.start()]
        if following:
            return min(following) <= _REACH
        return not cue or bool(_NOT_GRANTED.match(self.words, negation.end()))

    def _is_near(self, refusal: re.Match[str], cue: Sequence[Span]) -> bool:
        return any(self.words.count(" ", end, refusal.start()) <= _REACH for _, end in cue if end <= refusal.start())


def clauses_of(text: str, lead_in: str | None = None) -> list[Clause]:
    """A list's lead-in is read with each of its items."""
    opening = f"{plain(lead_in)}, " if lead_in else ""
    parts = _NEW_CLAUSE.split(_OPENING_DENIAL.sub(r"\1;", _DEFINED_TERM.sub(r"\1", plain(text))))
    return [_clause(opening + part) for part in parts if words_of(part)]


def _clause(text: str) -> Clause:
    pieces, start = [], 0
    for aside in _ASIDE.finditer(text):
        # With no comma to end it, an opening condition cannot be told from its main clause.
        if aside.end() < len(text) or words_of(text[: aside.start()]):
            pieces += [(words_of(text[start : aside.start()]), True), (words_of(aside[0]), False)]
            start = aside.end()
    pieces.append((words_of(text[start:]), True))
    main = " ".join(words if is_main else "_" * len(words) for words, is_main in pieces if words)
    main = _blanked(main, [idiom.span() for idiom in _IDIOMS.finditer(main)])
    return Clause(" ".join(words for words, _ in pieces if words), main, text)


def _blanked(words: str, spans: Sequence[Span]) -> str:
    for start, end in spans:
        words = words[:start] + "_" * (end - start) + words[end:]
    return words
