"""Finding evidence with no language model. Examples tell what a clause is about, and grammar whom it binds."""

import re
from collections.abc import Iterator, Sequence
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
        found[name] = list(_evidence(rules[name], index, clauses)) or as_hints(found[name], ("against",))
    return found


def _scored(sentences: Sequence[Sentence], recogniser: Recogniser) -> Iterator[_Scored]:
    for sentence in sentences:
        whole = recogniser.scores(sentence.heading, sentence.text)
        for one in sentence.readings:
            own = whole if len(sentence.readings) == 1 else recogniser.scores(sentence.heading, one.clause.text)
            yield _Scored(sentence, one, own, whole)


def _evidence(rule: Rule, index: int, clauses: Sequence[_Scored]) -> Iterator[Evidence]:
    """The likeliest sentences first, each by its clause that is most about the criterion."""
    places = [n for n, one in enumerate(clauses) if max(one.own.subject[index], one.whole.subject[index]) > _MENTION]
    seen, doubt = set(), min(_MOST_DOUBT, _DOUBT * np.log2(max(1, len(clauses) / _SHORT)))
    for place in sorted(places, key=lambda place: -clauses[place].own.subject[index]):
        one = clauses[place]
        if one.sentence.quote not in seen:
            seen.add(one.sentence.quote)
            stance = _stance(rule, index, one, doubt)
            taken_back = (_taken_back(index, one, after) for after in clauses[place + 1 : place + 1 + _NEXT])
            stance = next(filter(None, taken_back), stance) if stance == "for" else stance
            yield Evidence(quote=one.sentence.quote, stance=stance, found_by="rules")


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
    if grant < bar or _is_a_caption(one, is_essential) or not rule.has_what_it_needs(one.sentence):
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
