"""Which of a document's names stand for its two parties. Several signs vote, so that no one of them is needed."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from probant.documents.assessment.cues import one_of, words_of
from probant.model.folding import split_legal_form

_WORD = r"[A-ZÀ-Ý][\w&-]*"
_NAME = (
    r"(?!(?:The|THE|L[ae]s?|L[AE]|L|Une?|An?|Any|All|Each|If|On|Si|When|Where|Its|Such|That|At|In|Both|Only|Seule?)\b)"
    rf"{_WORD}(?: {_WORD}){{0,2}}"
)
_THE = r"(?:[Tt]he |[Ll][ea]s? |[Ll]['’] ?|[Cc]haque |[Ee]ach )"
_SUBJECT = re.compile(
    rf"\b({_NAME})(?: (?:shall|will|may|must|undertakes|agrees|s['’]engage|doit|devra|peut|pourra)\b(?! be | être)"
    rf"|['’]s )|(?:(?:^|[,.:;)*–-] | que? ){_THE}?|\b(?:The |L[ea] |L['’]|by the |par l[ea] |par l['’]))"
    rf"({_NAME}) (?!(?:is|are|est|sont|of|and|et|means)\b)[a-zé]",
    re.MULTILINE,
)
_INSIDE = re.compile(rf"(?<=[\w,:] |.['’(\"“]|« ){_WORD}")
_TERM = re.compile(  # Oak Ltd (the "Host"); Orme SA, ci-après le Producteur.
    rf"[\"“«]\s?{_THE}?(\w[\w&'’ -]{{0,35}}?)\s?[\"”»]"
    rf"|(?:(?:, |après |hereinafter |as |\b(?:dénommé|désigné|appelé|dit)e? ){_THE}|\({_THE}?|après |as )"
    rf"({_WORD}(?: [\w'’-]+){{0,2}}?)(?=[,.;)]|$| et | and )",
    re.MULTILINE,
)
_LABEL = re.compile(rf"(?:^|\| |\. ){_THE}?({_WORD}(?: [\w'’]+){{0,2}}) ?[:|] ?([^\n|:.]+)", re.MULTILINE)
_MEANS = re.compile(r"[^.;\n]{0,25}? (?:means?|is|refers? to|désignent|désigne|c['’]est) ([^.;,\n\"“«]+)")
_NEXT_COMPANY = re.compile(
    rf"\n|;|\. (?={_WORD} )| [-–/] |\b(?:AND|ET)\b| (?:and|et|with|avec|to) (?!Fils|Co\b|Cie|Sons|Trust)(?={_THE}"
    rf"|[A-Z])"
)
_COMPANY = re.compile(rf"{_WORD}(?: (?:(?:de|du|des|of|la|für|&) |[ld]['’])*{_WORD})*")
_THING = one_of(
    "it | il | elle | they | parties | services | agreement | contract | contrat | convention | this | fee* | order"
    " | schedule | annex* | personnel | staff | users | utilisateurs | auditor* | auditeur* | affiliate* | neither"
    " | either | data | donnees | information* | records | software | logiciel | platform | plateforme | system*"
    " | solution | application | prestation* | term | terms | addendum | avenant | article | clause | section | plan"
    " | authorit* | autorite* | regulat* | incident* | work | charges | eur | nothing | deliverables | livrables | date"
    " | subcontractor* | traitant* | successor | repreneur | no | from | to | materials | content | period | law | laws"
    " | levels | deed | audit | we | you | nous | vous | je | europe | france | england"
)
_NOBODY = re.compile(rf"(?<!\bde ){_THING.pattern}$|\b(?:central|national|europe|de france)|^(?:service|part(?:y|ie))$")
PRONOUNS = {"we": "we", "us": "we", "you": "you", "nous": "we", "je": "we", "vous": "you"}
_SHORT_NAME = 8  # Letters.
_MOST_NAMES = 20
_OPENING = 8  # Statements, in which the parties are named.
_BY_TRADE, _BY_NAME, _BY_OTHERS_TRADE, _MOST_BY_DEEDS = 4, 3, 3, 1  # Votes.


class Role(NamedTuple):
    """What shows that a name has it."""

    names: re.Pattern[str]
    trade: re.Pattern[str]  # In a company's name.
    does: re.Pattern[str]  # After a subject.


def own_names(texts: Sequence[str], roles: Sequence[Role]) -> dict[str, int | None]:
    """Each name with its role's index. A name that acts and gets no role has None."""
    whole, opening = "\n".join(texts), "\n".join(texts[:_OPENING])
    words, terms = words_of(whole), dict(reversed([*_introduced(opening)]))
    labels = {words_of(label): company for label, company in _LABEL.findall(opening) if company[:1].isupper()}
    companies = labels | terms
    actors = _actors(whole, terms, companies)
    named = {name: companies.get(name) or _bearers(name, opening) for name in actors}
    named |= {PRONOUNS[name]: companies[name] for name in companies if name in PRONOUNS}
    leanings = {name: _leaning(name, named.get(name, ""), opening, words, roles) for name in {*actors, "we", "you"}}
    lead = leanings.pop("we") - leanings.pop("you") - 1  # "We" is the first party, unless shown otherwise.
    found: dict[str, int | None] = {name: int(leanings[name] > 0) for name in actors if leanings[name]}
    played = Counter({role: sum(actors[name] for name in found if found[name] == role) for role in (0, 1)})
    for role, one in enumerate(roles):
        played[role] += len(re.findall(rf"\b(?:the|le|la|l|du|au) {one.names.pattern}", words)) * (not played[role])
        played[role] += len(re.findall(r"\b(?:we|nous)\b" if role == (lead > 0) else r"\b(?:you|vous)\b", words)) // 2
    strangers = [name for name, count in actors.most_common() if count > 1 and name not in found]
    free = [role for role in (0, 1) if strangers and 2 * played[role] <= actors[strangers[0]]]
    if len(free) == 1 or (len(strangers) > 1 and actors[strangers[0]] >= 2 * actors[strangers[1]]):
        found |= dict(zip(strangers, free, strict=False))  # The first party has the most to do.
    unplaced = [name for name in actors if name in terms and name not in found and not _is_defined(name, words)]
    left = {0, 1} - {*found.values()}
    found |= dict.fromkeys(unplaced, left.pop() if len(left) == len(unplaced) == 1 else None)
    return found | {"we": int(lead > 0), "you": int(lead <= 0)}


def _introduced(opening: str) -> Iterator[tuple[str, str]]:
    """Each term that the opening gives, with the words that it stands for."""
    company, start = "", 0
    for term in _TERM.finditer(opening):
        before = opening[start : term.start()]
        if len(before) > 8 or not start:  # Otherwise it is a second term for the same.
            company = _NEXT_COMPANY.split(before.rstrip(" .(\n"))[-1]
        means = _MEANS.match(opening, term.end()) if term[1] and not _COMPANY.search(company[1:]) else None
        if means or re.search(r"[A-Z](?!.* (?:an?|une?) \w+ ?\(?(?:the)? ?$)", company):
            yield words_of(term[1] or term[2]), means[1] if means else company
        start = term.end()


def _actors(whole: str, terms: Mapping[str, str], companies: Mapping[str, str]) -> Counter[str]:
    """How often each name occurs, if it is a term or a subject. A capital that only opens sentences makes no name."""
    inside = {words_of(word).split()[0] for word in _INSIDE.findall(whole)}
    subjects = {words_of(sure) for sure, _ in _SUBJECT.findall(whole) if sure}
    subjects |= {name for _, one in _SUBJECT.findall(whole) if (name := words_of(one)) and name.split()[0] in inside}
    counts = Counter[str]()
    for found in re.finditer(rf"\b{_NAME}", whole):
        ahead = f"{words_of(whole[found.start() : found.start() + 60])} "
        counts[max((one for one in terms if ahead.startswith(f"{one} ")), key=len, default=words_of(found[0]))] += 1
    names = {name for name in counts if any(f"{name} ".startswith(f"{one} ") for one in subjects) and name in terms}
    names |= subjects | {name for name, company in companies.items() if counts[name] > _fewest(company, name in terms)}
    kept = [(name, count) for name, count in counts.most_common() if name in names and not _NOBODY.search(name)]
    return Counter(dict(kept[:_MOST_NAMES]))


def _fewest(company: str, is_a_term: bool) -> float:
    """Mentions that a name must exceed, by how much what it stands for looks like a company."""
    if split_legal_form(words_of(company))[1]:
        return 1
    return math.inf if len("".join(_COMPANY.findall(company))) <= _SHORT_NAME else 1 if is_a_term else 2


def _is_defined(name: str, words: str) -> bool:
    return bool(re.search(rf"\b{name} (?:means|includes|designe|s entend)", words))


def _bearers(name: str, opening: str) -> str:
    """The company whose name starts with a short name, if only one does."""
    found = {one for one in _COMPANY.findall(opening) if words_of(one).startswith(f"{name} ") and not one.isupper()}
    return found.pop() if len(found) == 1 else ""


def _leaning(name: str, company: str, opening: str, words: str, roles: Sequence[Role]) -> int:
    """Above 0 for the second party, and below for the first."""
    votes, subject = [0, 0], "|".join(key for key in PRONOUNS if PRONOUNS[key] == name and key != "us") or name
    trade = words_of(" ".join(_COMPANY.findall(company)))
    for index, role in enumerate(roles):
        is_its_name = role.names.fullmatch(name) or role.names.fullmatch(name.split()[-1]) or role.trade.search(name)
        votes[index] += _BY_NAME * bool(is_its_name and name not in PRONOUNS)
        others = [one for one in _COMPANY.findall(opening) if role.trade.search(words_of(one)) and one not in company]
        if role.trade.search(trade):
            # "Bank Tools Ltd" may well serve a bank, which the text then calls by its role.
            is_sole = any(f" {words_of(one)} " in f" {name} " for one in others) or not _acts(role.names, words, name)
            votes[index] += _BY_TRADE * is_sole
        elif others and " " in trade:
            votes[1 - index] += _BY_OTHERS_TRADE
        deeds = re.findall(rf"\b(?:{subject}) (?:shall |will |must |agrees to |s engage a )?{role.does.pattern}", words)
        votes[index] += min(len(deeds), _MOST_BY_DEEDS)
    return votes[1] - votes[0]


def _acts(names: re.Pattern[str], words: str, but: str) -> bool:
    found = re.findall(rf"\b(?:the|le|la|l) ({names.pattern}) (?:shall|will|may|must|s engage|doit|peut)\b", words)
    return any(one != but and one not in but.split() for one in found)
