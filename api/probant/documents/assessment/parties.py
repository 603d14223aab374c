"""The parties of a document. Whatever it calls them, they are renamed `party0`, `party1`… before it is read."""

import re
from collections import Counter
from collections.abc import Sequence

from probant.documents.assessment.companies import Company, companies_in
from probant.documents.assessment.cues import compile_cue, one_of, words_of
from probant.documents.assessment.model import Quote
from probant.documents.assessment.profile import Profile
from probant.model.folding import LEGAL_FORMS, plain

BOTH = "partyboth"
_UNKNOWN = "party99"  # A party with no role. Left as it is, it would pass for a thing.

_BOTH = re.compile(
    r"\b(?:(?:each|either)(?: of the)? part(?:y|ies)|(?:each|either|both) of party\d|(?:both|the|les|chacune des"
    r"|l.une (?:ou l.autre )?des) parties|(?:either|each) side|l.une ou l.autre partie|chacune?(?= (?:peut|pourra))"
    r"|chaque partie|(?<=neither )party|(?<=aucune )(?:partie|des parties))\b"
)
_CAPITAL = re.compile(r"\b(?=[A-ZÀ-Ý])")  # Marked with ^, since folding loses it.
_PRONOUNS = {"we": "we", "us": "we", "you": "you", "nous": "nous", "vous": "vous"}
_POSSESSIVES = {"our": "we", "your": "you", "notre": "nous", "nos": "nous", "votre": "vous", "vos": "vous"}
_PRONOUN = re.compile(rf"\b(?:{'|'.join(_PRONOUNS | _POSSESSIVES)})\b")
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
_NAME = r"[A-ZÀ-Ý][\w&-]+(?: [A-Z]\b)?"
_ACTOR = re.compile(
    rf"\b({_NAME})(?: (?:shall|will|may|must|undertakes|agrees|s['’]engage|doit|devra|peut|pourra)\b(?! be | être)"
    rf"|['’]s )"
    rf"|(?:^|, )(?:(?:[Tt]he|[Ll][ea]) |[Ll]['’])?({_NAME}) (?!(?:is|are|est|sont|de|du|des|of|and|et)\b)[a-zé]"
)
_NO_NAME = one_of(
    "it | il | elle | party | partie* | service* | agreement | contra* | convention | this | fee* | order | schedule"
    " | annexe | personnel | staff | users | utilisateurs | auditor* | auditeur* | affiliate* | neither | each | any"
)
_PAYS = r"(?:shall |will |must |agrees to |s engage a |doit )?(?:pay|paie|paye|regle|verse|acquitte)"
_OPENING = 8  # Statements, in which the parties are named.


def words_with_parties(profile: Profile) -> dict[str, str]:
    """The profile's lists, for a text in which the parties are renamed."""
    return profile.words | {role: f"party{index}" for index, role in enumerate(profile.parties)}


class Parties:
    def __init__(self, profile: Profile, statements: Sequence[Quote]) -> None:
        self._usual = {f"party{n}": compile_cue(f"${role}", profile.words)[0] for n, role in enumerate(profile.parties)}
        self._trades = {  # What shows a role in a company's name.
            f"party{n}": compile_cue(f"${role}_trade", profile.words)[0]
            for n, role in enumerate(profile.parties)
            if f"{role}_trade" in profile.words
        }
        self._things = [compile_cue(f"${name}", profile.words)[0] for name in profile.words] + [_NO_NAME]
        self._own: dict[str, str] = {}  # The document's own names.
        if self._usual:
            self._learn_names([quote.text for quote in statements])
        own = sorted(self._own, key=len, reverse=True)
        names = "|".join([*own, *(name.pattern for name in self._usual.values())]).replace(" ", r"\W{1,3}")
        self._names = re.compile(rf"{_ARTICLE}(?P<capital>\^)?\b(?P<name>{names})\b")

    def renamed(self, text: str) -> str:
        if not self._usual:
            return text
        text = plain(_CAPITAL.sub("^", _TOWN.sub(r"\g<0>town ", text.replace("^", " "))))
        text = self._names.sub(self._renamed_noun, text).replace("town party", "party")
        text = _BOTH.sub(BOTH, _PRONOUN.sub(self._renamed_pronoun, text.replace("^", "")))
        return re.sub(r"\b(party\d)(?: \1\b)+", r"\1", text)

    def _renamed_noun(self, found: re.Match[str]) -> str:
        text, name, article = found.string, words_of(found["name"]), words_of(found["article"] or "")
        is_other = _OTHER_BEFORE.search(text[max(0, found.start() - 30) : found.start()]) and not article
        if name in _PRONOUNS or is_other or _OTHER_AFTER.match(text, found.end()) or not (article or found["capital"]):
            return found[0]
        return {"du": "de ", "au": "a "}.get(article, "") + (self._party(name) or name)

    def _renamed_pronoun(self, found: re.Match[str]) -> str:
        is_country = found[0] == "us" and found.string.endswith("the ", 0, found.start())
        party = None if is_country else self._party((_PRONOUNS | _POSSESSIVES)[found[0]])
        return f"{party}'s" if party and found[0] in _POSSESSIVES else party or found[0]

    def _party(self, name: str) -> str | None:
        return self._own.get(name) or next((party for party, one in self._usual.items() if one.fullmatch(name)), None)

    def _learn_names(self, texts: Sequence[str]) -> None:
        """The opening tells the roles. One that is still free goes to whoever acts most."""
        whole = words_of(" ".join(texts))
        inside = Counter(map(words_of, re.findall(rf"(?<=[\w,] |.['’(\"“]|« ){_NAME}", "\n".join(texts))))
        actors = Counter(
            name
            for text in texts
            for sure, likely in _ACTOR.findall(text)
            if (name := words_of(sure or likely)) and (sure or inside[name] or self._party(name))
        )
        taken = {self._party(name) for name in [*actors, *(name for name in inside if inside[name] > 2)]}
        taken |= {party for party, name in self._usual.items() if sum(" " in one for one in name.findall(whole)) > 2}
        unplaced = self._learn_companies(texts[:_OPENING], actors)
        actors.update(term for term in unplaced if term in actors)
        free = [party for party in self._usual if party not in taken and party not in self._own.values()]
        often = [name for name, count in actors.most_common() if count > 1]
        strangers = list(filter(self._is_stranger, often))[: len(free)]
        if len(free) == 2:  # The second role is the one who pays.
            payers = [name for name in strangers if re.search(rf"\b{name} {_PAYS}", whole)]
            is_clear = len(payers) == 1 or (len(strangers) == 2 and actors[strangers[0]] >= 2 * actors[strangers[1]])
            strangers = sorted(strangers, key=payers.__contains__) if is_clear and len(strangers) == 2 else []
        self._own |= dict(zip(strangers, free, strict=False))
        self._own |= {term: _UNKNOWN for term in unplaced if not self._party(term)}

    def _learn_companies(self, opening: Sequence[str], actors: Counter[str]) -> list[str]:
        """A company's terms or its trade tell its role, or the other leaves it one. Gives the terms that get none."""
        trade = re.compile("|".join(one.pattern for one in self._trades.values()) or "(?!)")
        found: dict[str, Company] = {}
        for one in companies_in(opening, trade):
            if one.is_sure or any(self._party(t) or (t in actors and self._is_stranger(t)) for t in one.terms):
                found.setdefault(one.name, one._replace(terms=[])).terms.extend(one.terms)
        companies = sorted(found.values(), key=lambda one: not one.terms)[: len(self._usual)]
        roles = [
            next(filter(None, (self._party(t) for t in one.terms if t not in _PRONOUNS)), None) for one in companies
        ]
        acting = {self._party(name) for name in actors if name not in _PRONOUNS}
        for party, shows in self._trades.items():
            bearers = [n for n, one in enumerate(companies) if shows.search(one.name) and not roles[n]]
            if len(bearers) == 1 and party not in roles and (len(companies) > 1 or party not in acting):
                roles[bearers[0]] = party
        left = [party for party in self._usual if party not in roles and party not in acting]
        if len(left) == roles.count(None) == 1 and any(roles):
            roles[roles.index(None)] = left[0]
        brands = [one.name.split()[0] for one in companies]
        for company, brand, role in zip(companies, brands, roles, strict=True):
            if not role:
                continue
            is_used = brand in actors and brands.count(brand) == 1 and self._is_stranger(brand)
            names = [company.name, *company.terms, *[brand] * is_used]
            self._own |= {name: role for name in names if not self._party(name) and not _NO_NAME.fullmatch(name)}
            if {"we", "nous"} & set(company.terms):  # A buyer's own terms say "we".
                other = next((party for party in self._usual if party != role), role)
                self._own |= {"we": role, "nous": role, "you": other, "vous": other}
        return [term for one, role in zip(companies, roles, strict=True) if not role for term in one.terms]

    def _is_stranger(self, name: str) -> bool:
        return (
            (name == "company" or name not in LEGAL_FORMS)
            and name not in self._own
            and not any(thing.fullmatch(name) for thing in self._things)
        )
