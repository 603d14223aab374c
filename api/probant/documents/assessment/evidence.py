"""Finding evidence with no language model. Examples tell what a clause is about, and grammar whom it binds."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from probant.documents.assessment.model import Evidence, Quote, Stance
from probant.documents.assessment.modes import has_verb
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.readings import Reading, Sentence, sentences_of
from probant.documents.assessment.recogniser import Recogniser, Scores
from probant.documents.assessment.rules import Found, Rule, as_hints, evidence_by_cues, rules_of

# Bars on scores, set by cross-validation over writers.
_MENTION, _SUBJECT, _PLAINLY = -0.5, -0.3, 0.3
_GRANT = {"right": -0.35, "unclear": -0.1, "wrong": np.inf}  # By whom the clause binds.
_ESSENTIAL = {True: 0.15, False: 0.45}  # Raises the bar on a grant, by whether a cue agrees.
_LEANS, _TAKES_BACK, _DENIES = -0.3, -0.1, 0.2
_OUTWEIGHS = 0.3  # The lead by which a grant outweighs its leaning, unless it is essential.
# The more clauses, the likelier that one looks right by chance. So bars rise each time that a short text doubles.
_SHORT, _DOUBT, _MOST_DOUBT = 32, 0.2, 0.4
_NEXT = 3  # Clauses that may take a grant back.
_GOES_ON = re.compile(
    r"^(?:that|these|such|ce|ces|cet|cette)\b|\b(?:however|nevertheless|toutefois|neanmoins|cependant)\b"
)
_REPLY = re.compile(r"\W*[a-z ]{,15}(?:answer|res?ponse|position|statu|decision|outcome|retenu)[a-z ]{,15}[:|] ?")
_ANSWER = re.compile(  # To a question or a request: "Final position: rejected."
    rf"(?:{_REPLY.pattern}|\W*)(?:(?:accept|agree)\w* )?(?:(?P<against>no|non|none|neant|rejected|refused?e?s?|rejetee?"
    r"|declined|exclue?|excluded|not (?:agreed|accepted|included|offered|applicable|provided|permitted)|sans objet"
    r"|non (?:retenu|inclus|compris|accept|souscrit)\w*)"
    r"|in part|partial\w*|partly|partiel\w*|en partie|(?:sous|avec) reserves?|amendee?) ?(?:[,.|(]|$)"
)


class _Scored(NamedTuple):
    sentence: Sentence
    reading: Reading
    own: Scores
    whole: Scores  # Of its sentence.


def evidence_by_rules(profile: Profile, statements: Sequence[Quote], recogniser: Recogniser) -> Found:
    """Where a criterion is learned, its cues only find what the examples missed, and that never meets it."""
    rules, sentences = {rule.criterion.id: rule for rule in rules_of(profile)}, list(sentences_of(statements, profile))
    found = evidence_by_cues(list(rules.values()), sentences)
    clauses = list(_scored(sentences, recogniser)) if recogniser.criteria else []
    for index, name in enumerate(recogniser.criteria):
        found[name] = _evidence(rules[name], index, clauses, recogniser) or as_hints(found[name], ("against",))
    return found


def _scored(sentences: Sequence[Sentence], recogniser: Recogniser) -> Iterator[_Scored]:
    for sentence in sentences:
        whole = recogniser.scores(sentence.heading, sentence.text)
        for one in sentence.readings:
            own = whole if len(sentence.readings) == 1 else recogniser.scores(sentence.heading, one.clause.text)
            yield _Scored(sentence, one, own, whole)


def _evidence(rule: Rule, index: int, clauses: Sequence[_Scored], recogniser: Recogniser) -> list[Evidence]:
    """The likeliest sentences first, each by its clause that is most about the criterion."""
    places = [n for n, one in enumerate(clauses) if max(one.own.subject[index], one.whole.subject[index]) > _MENTION]
    doubt = min(_MOST_DOUBT, _DOUBT * np.log2(max(1, len(clauses) / _SHORT)))
    stances: dict[Quote, Stance] = {}
    unsure = set()
    for place in sorted(places, key=lambda place: -clauses[place].own.subject[index]):
        one = clauses[place]
        if one.sentence.quote not in stances:
            stance = _stance(rule, index, one, doubt)
            taken_back = (_taken_back(index, one, after) for after in clauses[place + 1 : place + 1 + _NEXT])
            stance = next(filter(None, taken_back), stance) if stance == "for" else stance
            is_read = rule.is_in_full(one.sentence) or recogniser.is_familiar(one.sentence.text, stance)
            stances[one.sentence.quote] = "mention" if one.sentence.is_void and stance != "against" else stance
            if not (is_read and rule.has_what_it_needs(one.sentence)):
                unsure.add(one.sentence.quote)
    sure: dict[Quote, Stance] = {
        quote: "mention" if quote in unsure and one != "against" else one for quote, one in stances.items()
    }
    if rule.criterion.essential and "for" in sure.values():  # What could not grant may still limit.
        grants = {quote for quote in sure if sure[quote] == "for"}
        limits = [*(quote for quote in stances if stances[quote] == "weak"), *_limits(rule, index, clauses, grants)]
        sure |= {quote: "weak" for quote in limits if sure.get(quote) != "against"}
    return [Evidence(quote=quote, stance=stance, found_by="rules") for quote, stance in sure.items()]


def _limits(rule: Rule, index: int, clauses: Sequence[_Scored], grants: set[Quote]) -> Iterator[Quote]:
    for number, group in groupby(clauses, lambda one: one.sentence.number):  # A schedule may count anew.
        run = list(group)
        has_a_grant = bool(number) and any(one.sentence.quote in grants for one in run)
        yield from (one.sentence.quote for one in run if _narrows(rule, index, one, is_in_its_clause=has_a_grant))


def _narrows(rule: Rule, index: int, one: _Scored, *, is_in_its_clause: bool) -> bool:
    """A limit on an essential grant may stand anywhere. In the grant's own clause, it need not name it."""
    subject, others = one.own.subject[index], np.delete(one.own.subject, index).max(initial=_MENTION)
    is_named = rule.is_named_in(one.sentence) or subject > _SUBJECT
    if one.sentence.is_void or rule.is_about_something_else(one.sentence) or others > max(subject, _SUBJECT):
        return False
    leans = subject > _SUBJECT and max(one.own.reserved, one.own.denied) > _TAKES_BACK
    return leans or ((is_named or is_in_its_clause) and rule.is_reserved(one.reading.clause))


def _stance(rule: Rule, index: int, one: _Scored, doubt: float) -> Stance:
    own, clause, is_essential = one.own, one.reading.clause, rule.criterion.essential
    subject, binding = max(own.subject[index], one.whole.subject[index]), rule.binding(one.reading)
    grant = max(own.grant[index], one.whole.grant[index])
    leaning = _LEANS if is_essential else max(_LEANS, grant - _OUTWEIGHS)
    worded = rule.stance_of_words(rule.unignored(clause))
    if worded == "against" and (grant < 0 or own.denied > _MENTION):
        return "against"
    if subject < _SUBJECT + doubt or rule.is_about_something_else(one.sentence):
        return "mention"
    if own.denied > max(leaning, own.reserved):
        return "against" if own.denied > _DENIES else "mention"
    if own.reserved > leaning:
        return "mention" if binding == "wrong" and (is_essential or subject < _PLAINLY) else "weak"
    bar = _GRANT[binding] + max(doubt, is_essential * _ESSENTIAL[worded == "for" and binding == "right"])
    if grant < bar or _is_a_caption(one, is_essential):
        return "mention"
    return "weak" if rule.is_reserved(clause) else "for"


def _is_a_caption(one: _Scored, is_essential: bool) -> bool:
    """A title, an address or a line of a list under no lead-in, which only names a thing."""
    text, (clause, acts) = one.sentence.text, one.reading
    names_nobody = not re.search(r"\bparty\w", text) and not any(act.party for act in acts)
    return not has_verb(clause) and (not re.search(r"[.;:|%]", text) or (is_essential and names_nobody))


def _taken_back(index: int, one: _Scored, after: _Scored) -> Stance | None:
    """By "but it need not test it", in the same sentence or just after."""
    is_its_reply = not one.sentence.quote.text.endswith((".", ";", "|")) and _REPLY.match(after.sentence.text)
    if after.sentence.heading.split(". ")[0] != one.sentence.heading.split(". ")[0] and not is_its_reply:
        return None
    if answer := _ANSWER.match(after.reading.clause.text):
        return "against" if answer["against"] else "weak"
    others = np.delete(after.own.subject, index).max(initial=_MENTION)
    goes_on = after.sentence is one.sentence or _GOES_ON.search(after.reading.clause.words)
    is_on_it = after.own.subject[index] > others or (goes_on and others < _SUBJECT)
    return "weak" if (is_on_it or is_its_reply) and max(after.own.reserved, after.own.denied) > _TAKES_BACK else None
