"""The parties of a document. Whatever it calls them, they are renamed `party0`, `party1`… before it is read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from probant.documents.assessment.cues import compile_cue, one_of, words_of
from probant.documents.assessment.model import Quote
from probant.documents.assessment.profile import Profile
from probant.model.folding import LEGAL_FORMS, plain

BOTH = "partyboth"

_BOTH = re.compile(
    r"\b(?:(?:each|either)(?: of the)? part(?:y|ies)|(?:each|either|both) of party\d|(?:both|the|les|chacune des"
    r"|l.une (?:ou l.autre )?des) parties"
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
_OTHER_AFTER = re.compile(r"\W+(?:centrale|nationale|de \^france|of \^england|holidays?|entrant|sortant|tiers)\b")
_TOWN = re.compile(  # A bare name after these is a place, or a party.
    r"\b(?:à|depuis) (?=[A-ZÀ-Ý][a-zà-ÿ]{2})|\b(?:in|from) (?!English|French|German\b|\w+(?:ber"
    r"|uary)\b)(?=[A-Z][a-zà-ž]{2,}(?:[,.]| and | or | only))"
)
_NAME = r"[A-ZÀ-Ý][\w&-]+(?: [A-Z]\b)?"
_ACTOR = re.compile(
    rf"\b({_NAME})(?: (?:shall|will|may|must|undertakes|agrees|s['’]engage|doit|devra|peut|pourra)\b(?! be | être)"
    rf"|['’]s )"
    rf"|(?:^|, )(?:(?:[Tt]he|[Ll][ea]) |[Ll]['’])?({_NAME}) (?!(?:is|are|est|sont|de|du|des|of|and|et)\b)[a-zé]"
)
_TERM = r"[\"“«]\s?(?:the |l[ea] |l['’])?(?P<term>[\w&' -]{2,30}?)\s?[\"”»]"
_DEFINED = (
    re.compile(rf"(?P<bearer>(?:[\w.&’'-]+,? ){{1,12}})(?:\(|ci-après|hereinafter)[^()\"“«]{{0,25}}{_TERM}"),
    re.compile(
        rf"(?P<bearer>(?:[\w.&’'-]+ ){{1,8}}[\w.]+), (?:ci-après |hereinafter |dite? )?(?:the |l[ea] |l['’]"
        rf"|« l[ea] )(?P<term>{_NAME})(?=[,.]| »)"
    ),
    re.compile(r"(?m)^(?P<term>[A-ZÀ-Ý]\w+) ?: (?P<bearer>[A-ZÀ-Ý][^\n,]{1,60})"),
    re.compile(rf"{_TERM}[^.;]{{0,25}}? (?:means?|is|refers? to|désignent?|désigne) (?P<bearer>[^.;\"“«]{{1,60}})"),
)
_BETWEEN_NAMES = re.compile(r"\b(?:and|et|between|entre)\b", re.IGNORECASE)
_NO_NAME = one_of(
    "it | il | elle | party | partie* | service* | agreement | contra* | convention | this | fee* | order | schedule"
    " | annexe | personnel | staff | user* | utilisateur* | auditor* | auditeur* | affiliate* | neither | each | any"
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
            f"party{n}": compile_cue(f"${role} | {profile.words.get(f'{role}_trade', f'${role}')}", profile.words)[0]
            for n, role in enumerate(profile.parties)
        }
        self._things = [compile_cue(f"${name}", profile.words)[0] for name in profile.words] + [_NO_NAME]
        self._own: dict[str, str] = {}  # The document's own names.
        if self._usual:
            self._learn_names([quote.text for quote in statements])
        names = "|".join([*(name.pattern for name in self._usual.values()), *self._own]).replace(" ", r"\W{1,3}")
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
        """A name takes the role that its definition tells. A role that is still free goes to whoever acts most."""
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
        for bearer, term in _definitions(texts[:_OPENING]):
            roles = [party for party, name in self._trades.items() if name.search(bearer)]
            if term in _PRONOUNS and len(roles) == 1 and len(self._usual) == 2:  # A buyer's own terms say "we".
                other = next(party for party in self._usual if party != roles[0])
                self._own |= {one: roles[0] if one == term else other for one in ("we", "you", "nous", "vous")}
            elif party := self._party(term):
                self._own |= {name: party for name in bearer.split() if name in actors and self._is_stranger(name)}
            elif len(roles) == 1 and roles[0] not in taken and (self._is_stranger(term) or actors[term] > 1):
                self._own[term] = roles[0]
            elif term in actors:
                actors[term] += 1
        free = [party for party in self._usual if party not in taken and party not in self._own.values()]
        often = [name for name, count in actors.most_common() if count > 1]
        strangers = list(filter(self._is_stranger, often))[: len(free)]
        if len(free) == 2:  # The second role is the one who pays.
            payers = [name for name in strangers if re.search(rf"\b{name} {_PAYS}", whole)]
            is_clear = len(payers) == 1 or (len(strangers) == 2 and actors[strangers[0]] >= 2 * actors[strangers[1]])
            strangers = sorted(strangers, key=payers.__contains__) if is_clear and len(strangers) == 2 else []
        self._own |= dict(zip(strangers, free, strict=False))

    def _is_stranger(self, name: str) -> bool:
        return (
            (name == "company" or name not in LEGAL_FORMS)
            and name not in self._own
            and not any(thing.fullmatch(name) for thing in self._things)
        )


def _definitions(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    for found in (found for text in texts for form in _DEFINED for found in form.finditer(text)):
        bearer = _BETWEEN_NAMES.split(found["bearer"])[-1 if found.start("bearer") < found.start("term") else 0]
        if term := words_of(found["term"]):
            yield words_of(bearer), term
