"""The parties of a document. Whatever it calls them, they are renamed `party0`, `party1`… before it is read."""

import re
from collections.abc import Sequence

from probant.documents.assessment.cues import compile_cue, words_of
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.roles import PRONOUNS, Role, own_names
from probant.model.folding import plain

BOTH = "partyboth"
_UNKNOWN = "party99"  # A party with no role. Left as it is, it would pass for a thing.

_BOTH = re.compile(
    r"\b(?:(?:each|either)(?: of the)? part(?:y|ies)|(?:each|either|both) of party\d|(?:both|the|les|chacune des"
    r"|l.une (?:ou l.autre )?des) parties|(?:either|each) side|l.une ou l.autre partie|chacune?(?= (?:peut|pourra))"
    r"|chaque partie|(?<=neither )party|(?<=aucune )(?:partie|des parties))\b"
)
_CAPITAL = re.compile(r"\b(?=[A-ZÀ-Ý])")  # Marked with ^, since folding loses it.
_POSSESSIVES = {"our": "we", "your": "you", "notre": "we", "nos": "we", "votre": "you", "vos": "you"}
_PRONOUN = re.compile(rf"\b(?:{'|'.join(PRONOUNS | _POSSESSIVES)})\b")
_FRENCH_SUBJECT = re.compile(  # In "nous vous aidons", only one of them acts.
    r"nous\W+(?:(?!nous )\w+\W+|nous ){0,3}?(?:\w+ons|sommes)\b|vous\W+(?:(?!nous )\w+\W+){0,6}?(?:\w+ez|etes|faites)\b"
)
_ARTICLE = r"(?P<article>\^?\b(?:(?:the|le|la|du|au)\s+|l['’]))?"
_OTHER_BEFORE = re.compile(
    r"\b(?:replacement|new|successor|incoming|outgoing|previous|former|incumbent|another|other|alternative|central"
    r"|national|sub|party|nouveau|nouvel|autre|ancien|precedent|futur)\W+(?:service\W+)?$"
)
_OTHER_AFTER = re.compile(r"\W+(?:centrale|nationale|de \^france|of \^england|holidays?|entrant|tiers)\b")
_TOWN = re.compile(  # A bare name after these is a place, or a party.
    r"\b(?:à|depuis|(?:centres?|sites?|locaux|datacenters?) de) (?=[A-ZÀ-Ý][a-zà-ÿ]{2})"
    r"|\b(?:in|from|near|out of|at) (?!English|French|German\b|Dutch|Spanish|Italian|\w+(?:ber"
    r"|uary)\b)(?=[A-Z][a-zà-ž]{2,}(?:[,.]| and | or | only))"
)


def words_with_parties(profile: Profile) -> dict[str, str]:
    """The profile's lists, for a text in which the parties are renamed."""
    return profile.words | {role: f"party{index}" for index, role in enumerate(profile.parties)}


class Parties:
    def __init__(self, profile: Profile, texts: Sequence[str]) -> None:
        roles = [Role(*(_list(profile, role + part) for part in ("", "_trade", "_does"))) for role in profile.parties]
        self._usual = {f"party{index}": role.names for index, role in enumerate(roles)}
        own = own_names(texts, roles) if len(roles) == 2 else {}
        # "…as the Provider permits." names no party, and renaming must lose no word.
        lower = set(words_of(" ".join(re.findall(r"\b[a-zà-ÿ]\w+", " ".join(texts)))).split())
        own = {name: role for name, role in own.items() if not self._goes_on(name, lower)}
        self._own = {name: _UNKNOWN if role is None else f"party{role}" for name, role in own.items()}
        names = [*sorted(self._own, key=len, reverse=True), *(name.pattern for name in self._usual.values())]
        any_name = "|".join(names).replace(" ", r"\W{1,3}")
        self._names = re.compile(rf"{_ARTICLE}(?P<capital>\^)?\b(?P<name>{any_name})\b")

    def renamed(self, text: str) -> str:
        if not self._usual:
            return text
        text = plain(_CAPITAL.sub("^", _TOWN.sub(r"\g<0>town ", text.replace("^", " ").replace(" Limited", " Ltd"))))
        text = self._names.sub(self._renamed_noun, text).replace("town party", "party")
        text = _BOTH.sub(BOTH, _PRONOUN.sub(self._renamed_pronoun, text.replace("^", "")))
        return re.sub(r"\b(party\d)(?: \1\b)+", r"\1", text)

    def _goes_on(self, name: str, lower: set[str]) -> bool:
        first, _, rest = name.partition(" ")
        return rest.rpartition(" ")[2] in lower and any(one.fullmatch(first) for one in self._usual.values())

    def _renamed_noun(self, found: re.Match[str]) -> str:
        text, name, article = found.string, words_of(found["name"]), words_of(found["article"] or "")
        is_other = _OTHER_BEFORE.search(text[max(0, found.start() - 30) : found.start()]) and not article
        if name in PRONOUNS or is_other or _OTHER_AFTER.match(text, found.end()) or not (article or found["capital"]):
            return found[0]
        return {"du": "de ", "au": "a "}.get(article, "") + (self._party(name) or name)

    def _renamed_pronoun(self, found: re.Match[str]) -> str:
        is_country = found[0] == "us" and found.string.endswith("the ", 0, found.start())
        party = None if is_country else self._party((PRONOUNS | _POSSESSIVES)[found[0]])
        if party and found[0] in ("nous", "vous") and not _FRENCH_SUBJECT.match(found.string, found.start()):
            return found[0] if found.string.endswith("rendez-", 0, found.start()) else f"a {party}"
        return f"{party}'s" if party and found[0] in _POSSESSIVES else party or found[0]

    def _party(self, name: str) -> str | None:
        return self._own.get(name) or next((party for party, one in self._usual.items() if one.fullmatch(name)), None)


def _list(profile: Profile, name: str) -> re.Pattern[str]:
    return compile_cue(f"${name}", profile.words)[0] if name in profile.words else re.compile("(?!)")
