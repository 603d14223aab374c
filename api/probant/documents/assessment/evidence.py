"""Finding evidence with no language model. Examples tell what a clause is about, and grammar whom it binds."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from probant.documents.assessment.model import Evidence, Quote, Stance
from probant.documents.assessment.modes import has_verb
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.readings import Reading, Sentence, sentences_of
from probant.documents.assessment.recogniser import Recogniser, Scores
from probant.documents.assessment.rules import Found, Rule, as_hints, evidence_by_cues, rules_of
from probant.documents.assessment.warrant import Warrant

# Bars on scores, set by cross-validation over writers.
_MENTION, _SUBJECT, _PLAINLY = -0.5, -0.3, 0.3
_GRANT = {"right": -0.3, "unclear": -0.1, "wrong": np.inf}  # By whom the clause binds.
_ESSENTIAL = {True: 0.15, False: 0.45}  # Raises the bar on a grant, by whether a cue agrees.
_LEANS, _DENIES = -0.3, 0.2
_OUTWEIGHS = 0.3  # The lead by which a grant outweighs its leaning, unless it is essential.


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
        found[name] = _evidence(rules[name], index, clauses) or as_hints(found[name], ("against",))
    subjects = {one.quote: {name for name, rule in rules.items() if rule.is_named_in(one)} for one in sentences}
    for one in clauses:
        for scores in (one.own.subject, one.whole.subject):  # The likeliest subject, and any that is plain.
            is_about = scores >= min(0, max(_SUBJECT, scores.max()))
            subjects[one.sentence.quote].update(compress(recogniser.criteria, is_about))
    warrant = Warrant(profile, recogniser.vocabulary, sentences, [subjects[one.quote] for one in sentences], found)
    bound = (name for name, rule in rules.items() if profile.binds_of(rule.criterion))
    return found | {name: warrant.evidence(rules[name], is_learned=name in recogniser.criteria) for name in bound}


def _scored(sentences: Sequence[Sentence], recogniser: Recogniser) -> Iterator[_Scored]:
    for sentence in sentences:
        whole = recogniser.scores(sentence.heading, sentence.text)
        for one in sentence.readings:
            own = whole if len(sentence.readings) == 1 else recogniser.scores(sentence.heading, one.clause.text)
            yield _Scored(sentence, one, own, whole)


def _evidence(rule: Rule, index: int, clauses: Sequence[_Scored]) -> list[Evidence]:
    """The likeliest sentences first, each by its clause that is most about the criterion."""
    places = [n for n, one in enumerate(clauses) if max(one.own.subject[index], one.whole.subject[index]) > _MENTION]
    stances: dict[Quote, Stance] = {}
    for place in sorted(places, key=lambda place: -clauses[place].own.subject[index]):
        one = clauses[place]
        if one.sentence.quote not in stances:
            stance = _stance(rule, index, one)
            is_whole = stance == "against" or rule.has_what_it_needs(one.sentence)
            stances[one.sentence.quote] = stance if is_whole else "mention"
    return [Evidence(quote=quote, stance=stance, found_by="rules") for quote, stance in stances.items()]


def _stance(rule: Rule, index: int, one: _Scored) -> Stance:
    own, clause, is_essential = one.own, one.reading.clause, rule.criterion.essential
    subject, binding = max(own.subject[index], one.whole.subject[index]), rule.binding(one.reading)
    grant = max(own.grant[index], one.whole.grant[index])
    leaning = _LEANS if is_essential else max(_LEANS, grant - _OUTWEIGHS)
    worded = rule.stance_of_words(rule.unignored(clause))
    if worded == "against" and (grant < 0 or own.denied > _MENTION):
        return "against"
    if subject < _SUBJECT or rule.is_about_something_else(one.sentence):
        return "mention"
    if own.denied > max(leaning, own.reserved):
        return "against" if own.denied > _DENIES else "mention"
    if own.reserved > leaning:
        return "mention" if binding == "wrong" and (is_essential or subject < _PLAINLY) else "weak"
    bar = _GRANT[binding] + is_essential * _ESSENTIAL[worded == "for" and binding == "right"]
    if grant < bar or _is_a_caption(one, is_essential):
        return "mention"
    return "weak" if rule.is_reserved(clause) else "for"


def _is_a_caption(one: _Scored, is_essential: bool) -> bool:
    """A title, an address or a line of a list under no lead-in, which only names a thing."""
    text, (clause, acts) = one.sentence.text, one.reading
    names_nobody = not re.search(r"\bparty\w", text) and not any(act.party for act in acts)
    return not has_verb(clause) and (not re.search(r"[.;:|%]", text) or (is_essential and names_nobody))
