"""Whether the verb after a subject lays a duty, gives a right or sets a ban."""

import re
from typing import Literal

from probant.documents.assessment.cues import one_of
from probant.documents.assessment.polarity import Clause

Mode = Literal["must", "may", "must_not"]

MODAL = (
    "shall|will|ll|must|may|can|cannot|agrees?|undertakes?|enjoys?|is|are|has|have|does|do|was|were|had|ne|n"
    "|s engage|s oblige|doit"
    "|doivent|devra|devront|peut|peuvent|pourra|pourront|pouvez|pouvons|est|sont|ont|sera|seront|dispose|disposent"
)
VERB = re.compile(rf"\b(?:{MODAL})\b")
_AND = re.compile(
    r" ?(?:and|or|et|ou|its|ses|son|ainsi|s \w+ de meme|any|toute?|acting|itself|directly|lui|elle|directement)\b"
)
_SUBORDINATE = re.compile(r"\b(?:that|que|qu|as|whether)\b")
NOT = re.compile(
    r"\b(?:not|never|cannot|t|no|neither|nothing|none|aucun\w*|nul|interdi\w+|refrain|abstient|prohibited)\b"
)
_NE = re.compile(r"\bne?\b(?:(?= .*\b(?:pas|jamais|ni)\b)|(?!.*\bqu[e ]))")
_MAY = re.compile(
    r"\b(?:may|can|entitled|at liberty|(?:free|welcome|permitted|authori[sz]ed|allowed) to|(?:be|is|are) (?:given"
    r"|granted|afforded"
    r"|furnished)"
    r"|peut|pourra|peuvent|pourront|pouvez|pourrez|pouvons|en droit|libre|(?:est|sont|sera) (?:autorise|habilite"
    r"|fonde)\w*"
    r"|(?:has|have|holds?|retains?|jouissent|reserves?|enjoys?|possesses|^a|ont|avez|aurez|aura|auront|dispos\w+"
    r"|benefici\w+|conserve)"
    r" (?:\w+ ){0,5}(?:rights?|access|entry|droits?|faculte|acces|days|months|jours|mois))\b"
)
_RECEIVES = re.compile(  # It is owed the thing, which is a right.
    r"(?:(?:shall|will|must|is|are|est|sont|sera|seront|etes|serez|be|then|kept|tenue?s?|promptly|alors) )*"
    r"(?:receives?|gets?|(?<!shall )(?<!must )obtains?|recovers?|informed|notified|told|warned|alerted|apprised"
    r"|advertised|advised (?:of|in)"
    r"|keeps the|continues? (?:to be|d etre)|recoi\w+|recev\w+|obt(?:ien|en)\w+|recouvr\w+|recuper\w+|repart\w+"
    r"|jouis?\w+"
    r"|rentre|beneficie\w*|conserve\w* l[ae] (?:benef|possib)\w+|(?:informe|alerte|prevenu|averti|avise"
    r"|instruit)e?s? (?:sans|de|d|par"
    r"|sous|dans|aussitot)|accede\w*|resilie)\b(?!.{0,30}\b(?:consent|approval|licen[cs]e|permi|accord|autoris))"
)
_ENJOYS = one_of("jouissent | beneficient | accedent | librement | enjoy")
_GIVES = one_of(
    "grant | grants | give | gives | provide* | ensure* | accord* | reconnai* | garanti* | confere* | consent"
)
_LEAD = 5  # Words from the first verb, in which its mode shows.


def has_verb(clause: Clause) -> bool:
    return bool(VERB.search(clause.main))


def mode_of(clause: Clause, start: int, end: int, *, is_denied: bool, is_owed: bool = False) -> Mode | None:
    """From the words that follow a subject, up to a little past its first verb."""
    text = clause.main[start:end]
    if _AND.match(text) and not VERB.search(text):  # "The Bank and anyone whom it names may…"
        text = clause.words[start:end]
    if is_owed and _AND.match(text) and not VERB.search(text) and _ENJOYS.search(text):
        return None if NOT.search(text) and _NE.search(text) else "may"
    verb = VERB.search(text if _AND.match(text) else _SUBORDINATE.split(text)[0])
    words = [word for word in text[verb.start() if verb else 0 :].split() if word.strip("_")]
    lead = _SUBORDINATE.split(" ".join(words[:_LEAD]))[0]
    if is_denied or NOT.search(" ".join(words[:4])) or _NE.match(" ".join(words)):
        return "must_not"
    if is_owed and _RECEIVES.match(" ".join(words)):
        return "may"
    lead = (
        " ".join(words[: _LEAD + 3])
        if re.match(r"(?:shall |will )?(?:has|have|be|dispos|benefici|conserve|a |ont|aur|av|retain|hold|enjoy)", lead)
        else lead
    )
    return "may" if _MAY.search(_GIVES.split(lead)[0]) else "must"
