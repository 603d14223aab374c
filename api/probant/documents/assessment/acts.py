"""Whom a clause binds, and how: by a duty, a right or a ban. Its parties have been renamed."""

import re
from typing import NamedTuple

from probant.documents.assessment.cues import one_of
from probant.documents.assessment.modes import MODAL, NOT, VERB, Mode, mode_of
from probant.documents.assessment.polarity import Clause

_PARTY = r"party(?:\d+|both)"
_FIRST, _SECOND = "party0", "party1"
_STAFF = (
    "staff|people|personnel|employees|auditors?|representatives|agents|teams?|engineers|analysts|consultants"
    "|technicians|desk"
    "|inspecteurs|collaborateurs?|salaries|equipes?|intervenants|techniciens|ingenieurs|preposes|auditeurs|support"
    "|centre|cellule|employes|commis|ouvriers|informaticiens"
    "|functions?|inspectors|inspection|audit interne|internal audit|designees|operateurs|experts"
)
_MENTION = re.compile(rf"\b{_PARTY}\b")
_OBJECT = re.compile(
    r"\b(?:to|by|of|with|for|from|on|at|against|between|if|unless|when|where|a|de|d|par|avec|pour|chez|envers|entre"
    r"|si|aident|assistent|accompagnent) $"
)
_STAFF_OF = re.compile(rf"\b(?:{_STAFF}) (?:\w+ ){{0,2}}(?:de|d|of) $")
# "The Provider's staff" acts for the Provider. "The Provider's invoice" and "Customer data" do not.
_OWNS = re.compile(
    rf" s (?!(?:\w+ ){{0,3}}(?:{_STAFF})\b|(?:y |en )?(?:engage|oblige|interdi|assure|efforce|abstien|appuie|associe"
    rf"|oppos))"
    r"| (?:personal )?(?:data|information|content|records|materials|systems)\b"
)
_PRONOUN = re.compile(
    rf"\b(?:it(?= (?:{MODAL}|also|\w+s)\b)|ils?(?! (?:faut|appartient|incombe|revient|est (?!tenu)|sera|y a|n y))"
    rf"|elle|they|lui(?= meme)"
    rf"|(?:its|his|son|sa|ses) (?:\w+ )?(?:{_STAFF})|(?P<latter>celui ci|celle ci|ce dernier|cette derniere"
    rf"|the latter))\b"
    r"|^(?=(?:shall|will|must|may|is|has|does|ne|n|s engage|doit|peut)\b)"
)
_ACTS_AGAIN = re.compile(rf"(?: (?:and|or|et|ou) (?:\w+ ){{1,4}}?| _+ | )(?:{MODAL})\b")
_AND_ACTS = re.compile(r"(?<= et )\w+ (?!(?:a|de|d|des|du|en|dans|sur|pour|sans|par|et|ou|ses|les|au|aux)\b)")
_RELATIVE = re.compile(r"\b(?:that|which|whom|as|que|qu|dont|\w+quel\w*) $")
_LETS = re.compile(
    r"\b(?:(?P<may>allows?|permits?|enables?|entitles?|authori[sz]es?|lets?|lawful for|open to"
    r"|autorise\w*|(?:permet|laisse)\w*(?: a)?"
    r"|est loisible a)"
    r"|(?P<must_not>est interdit a)|appoints?|engages?|retains?|requires?|(?:confie|incombe|appartient|revient)\w* a"
    r"|charge|oblige) $"
)
_AGENT = re.compile(
    rf"\b(?:be|is|are|etre|est|sont|sera|seront) (?:(?!approv|authori|agree|request|requir|design|approuv|autoris"
    rf"|accept"
    rf"|valid|demand|notif|organi|chosen)\w+ ){{1,7}}?(?:by|par) ({_PARTY})\b(?! s )"
    rf"|\b(?:responsibility of|matter for|(?:responsabilite|charge|ressort|affaire) (?:\w+ )?de"
    rf"|incombe(?:nt)? (?:\w+ )?a"
    rf"|releve(?:nt)? de) (?:seule? )?({_PARTY})|\b({_PARTY}) s (?:\w+ )?responsibility"
    rf"|\bil ({_PARTY}) (?:revient|appartient|incombe)"
)
_DETERMINER = re.compile(
    r"(?:the|an?|all|any|each|such|no|this|these|les?|la|l|une?|ces?|cette|toute?s?|tous|aucune?|nothing) "
)
_ADVERBIAL = re.compile(
    r"(?:if|when|whenever|where|should|once|on|upon|in|at|for|after|before|following|during|within|however|as|subject"
    r"|si|s il|des|lors\w*|quand|en|a (?:la?|tout|defaut|compter|chaque|ce\w*|sa|son)|au|dans|pour|apres|avant|pendant"
    r"|durant|sur|sous|quel\w*"
    r"|(?:each|every|chaque|tous les|une fois par) (?:year|quarter|month|an\w*|trimestre|semestre|mois)"
    r"|le cas echeant) "
)
_IF_A_PARTY = re.compile(rf"(?:if|when|whenever|where|should) ({_PARTY}) (?!s |so |requests|asks|requires)")
_ITEM = re.compile(r"(?:(?:and|or|et|ou) )?(?:[a-h]|[ivx]+) ")
_MAY_BE = one_of("may | can | peut | pourra | peuvent | pourront")
_DEFINITION = re.compile(
    r"(?:(?!qu )\w+ ){1,6}(?:means|shall mean|has the meaning|designe|designent|s entend\w*|signifie)\b"
    r"|(?:\w+ ){0,3}(?:personnel|staff|representatives) (?:\w+ ){0,2}(?:includes?|comprend|inclut)\b"
    r"|(?:a )?references? to"
)
_INTRODUCES = re.compile(rf"(?:by and )?(?:between|entre) .*{_PARTY} .*\b(?:and|et) .*{_PARTY}$")
_GLOSSED = re.compile(r"\s*[\"“«][^\"“«»”]{1,40}[\"”»]\s*[:–—]")


class Act(NamedTuple):
    """The stretch of a clause that says what one subject does."""

    party: str | None
    mode: Mode | None
    start: int
    end: int


def acts_in(clause: Clause, before: Clause | None, earlier: Act | None, *, goes_on: bool) -> list[Act]:
    """`earlier` is the last act of a party, which "it" takes up. `goes_on` if it is just before, in this sentence."""
    main, end = clause.main, len(clause.main)
    doers = _doers(clause, before, earlier)
    verb = VERB.search(main)
    acts = []
    if not doers and goes_on and earlier and not verb and (_ITEM.match(main) or not _DETERMINER.match(main)):
        return [earlier._replace(start=0, end=end)]
    if not doers or (doers[0].mode and _DETERMINER.match(main) and not _AGENT.search(main)):
        acts.append(_of_a_thing(clause, end, verb))
    elif verb and verb.end() <= doers[0].start and not doers[0].mode and not _ADVERBIAL.match(main):
        acts.append(_of_a_thing(clause, doers[0].start, verb))
    for doer, after in zip(doers, [*doers[1:], None], strict=False):
        is_apart = after and not after.mode and not _RELATIVE.search(main, 0, after.start)
        stop = after.start if after and is_apart else end
        is_denied = bool(NOT.search(main, max(0, doer.start - 22), doer.start))
        mode = mode_of(clause, doer.end, stop, is_denied=is_denied, is_owed=doer.party == _SECOND)
        if doer.mode:  # "The Provider shall not let the Customer audit" gives no right.
            mode = doer.mode if all(one.mode == "must" for one in acts) else None
        elif acts and _RELATIVE.search(main, 0, doer.start):  # "…any test that the Provider runs" lays no duty on it.
            mode = None
        agent = None if doer.mode else _AGENT.search(main, doer.end, stop)
        is_passive = agent and agent[1] and main.count(" ", doer.end, agent.start()) < 3
        acts.append(Act(agent[1] if agent and is_passive else doer.party, mode, doer.end, stop))
    return acts


def defines(clause: Clause) -> bool:
    """A term, or who the parties are."""
    return bool(_DEFINITION.match(clause.words) or _INTRODUCES.match(clause.words) or _GLOSSED.match(clause.text))


def _doers(clause: Clause, before: Clause | None, earlier: Act | None) -> list[Act]:
    """Where the subjects are. One has a mode already if another lets it act, or tells it to."""
    main, doers = clause.main, []
    for one in _MENTION.finditer(main):
        ahead = main[max(0, one.start() - 50) : one.start()]
        if _OWNS.match(main, one.end()):
            continue
        if lets := _LETS.search(ahead):
            doers.append(Act(one[0], "may" if lets["may"] else "must_not" if lets["must_not"] else "must", *one.span()))
        elif not _OBJECT.search(ahead) or (_STAFF_OF.search(ahead) and not doers):
            is_first = not doers and not _RELATIVE.search(ahead) and _opens(clause, one)
            if is_first or _ACTS_AGAIN.match(main, one.end()) or _AND_ACTS.match(main, one.start()):
                doers.append(Act(one[0], None, *one.span()))
    pronoun = _PRONOUN.search(main)
    if pronoun and (not doers or pronoun.start() < doers[0].start) and _is_subject(clause, pronoun):
        named = _MENTION.findall(clause.words[: pronoun.start()] or (before.words if before else ""))
        if pronoun["latter"]:
            party = named[-1] if named else None
        elif pronoun[0] == "it" and (subject := _IF_A_PARTY.match(clause.words)):
            party = subject[1]
        else:
            party = earlier.party if earlier else None
        if party and not pronoun["latter"] and re.search(rf"\b{party}\b", clause.words[pronoun.end() :]):
            party = {_FIRST: _SECOND, _SECOND: _FIRST}.get(
                party, party
            )  # Nobody says "it informs the Bank" of the Bank.
        if party:
            acts_again = [one for one in doers if one.mode or _ACTS_AGAIN.match(main, one.end)]
            return [Act(party, None, *pronoun.span()), *acts_again]
    return doers


def _is_subject(clause: Clause, pronoun: re.Match[str]) -> bool:
    """In "the Society and its auditors may", "its" is not the party of the sentence before."""
    main, start = clause.main, pronoun.start()
    follows_a_noun = start > 0 and _DETERMINER.match(main) and not _ADVERBIAL.match(main)
    return not follows_a_noun and not _RELATIVE.search(main, 0, start) and _opens(clause, pronoun)


def _opens(clause: Clause, word: re.Match[str]) -> bool:
    """Whether no other subject comes before a word."""
    is_set_off = re.search(rf"(?:[,:|.)]| and| et) {word[0]}", clause.text)
    if word.start() == 0 or (_ADVERBIAL.match(clause.main) and is_set_off):
        return True
    is_set_off = is_set_off or _STAFF_OF.search(clause.main, 0, word.start())
    is_early = clause.main.count(" ", 0, word.start()) < 2 and not _DETERMINER.match(clause.main)
    return not VERB.search(clause.main, 0, word.start()) and bool(is_set_off or is_early)


def _of_a_thing(clause: Clause, end: int, verb: re.Match[str] | None) -> Act:
    """A passive names its party after the verb, if at all."""
    start, agent = verb.start() if verb else clause.main.find(" ") + 1, _AGENT.search(clause.main, 0, end)
    mode = mode_of(clause, start, end, is_denied=bool(NOT.search(clause.main, 0, start)))
    if mode == "may" and not _MAY_BE.search(clause.main, 0, end):  # "Help is given" is no right of help's.
        mode = "must"
    return Act(agent[agent.lastindex or 0] if agent else None, mode, 0, end)
