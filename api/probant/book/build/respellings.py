"""How another system would write the same name."""

import contextlib
import html
import re

from probant.model.folding import LEGAL_FORMS, fold

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_ANDS = ("", "and", "et", "und")
_ARTICLES = ("the", "le", "la", "les", "l", "die", "ste", "societe", "ets", "firma")
_SHORT = {
    "intl": "international", "natl": "national", "hldg": "holding", "hldgs": "holdings", "grp": "group", "bk": "bank",
    "bros": "brothers", "mfg": "manufacturing", "mgmt": "management", "svcs": "services", "st": "saint",
    "ste": "societe", "cie": "compagnie", "bq": "banque", "bque": "banque", "ets": "etablissements",
    "gebr": "gebruder",
}  # fmt: skip
_SIGNS = re.compile("[äöü&,ÃÂ]", re.IGNORECASE)


def respellings(name: str) -> set[str]:
    """Folded: with umlauts, `&` and short forms spelled out, a legal form last, no article, and a surname last."""
    found = {folded := fold(name)}
    if _SIGNS.search(name):
        name = html.unescape(name)
        with contextlib.suppress(UnicodeError):  # UTF-8 that was once read as Windows-1252.
            name = name.encode("cp1252").decode()
        last, _, first = name.partition(",")
        forms = (name, name.lower().translate(_UMLAUTS), f"{first} {last}")
        found |= {fold(one.replace("&", f" {word} ")) for one in forms for word in _ANDS}
    for one in list(found):
        first, *rest = words = one.split(" ")
        if not _SHORT.keys().isdisjoint(words):
            found.add(" ".join(_SHORT.get(word, word) for word in words))
        if rest and first in LEGAL_FORMS:
            found.add(" ".join([*rest, first]))
        if rest and first in _ARTICLES:
            found.add(" ".join(rest))
    return found - {folded}
