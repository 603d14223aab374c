"""Finding evidence by a profile's cues."""

import re
from collections.abc import Sequence

from probant.documents.assessment.cues import Cue, compile_cue, matches
from probant.documents.assessment.grants import GrantRule
from probant.documents.assessment.model import Evidence, Quote, Stance
from probant.documents.assessment.parties import words_with_parties
from probant.documents.assessment.polarity import Clause, clauses_of
from probant.documents.assessment.profile import Criterion, Profile
from probant.documents.assessment.readings import Reading, readings_of

Found = dict[str, list[Evidence]]  # By criterion.

_NUMBERS = {
    word: value
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen",
        "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze",
    )
    for value, word in enumerate(words.split())
} | {"une": 1, "twenty": 20, "vingt": 20, "thirty": 30, "trente": 30, "sixty": 60, "soixante": 60, "ninety": 90}
_NUMBER = rf"(\d{{1,9}}|{'|'.join(_NUMBERS)})"
_QUANTITY = re.compile(rf"\b{_NUMBER}(?: (?:to |a |and |et )?{_NUMBER})? $")  # Of "3 to 5", the least.
_LONGEST_HEADING = 8  # Words.


class Rule:
    def __init__(self, criterion: Criterion, profile: Profile) -> None:
        self.criterion, lists = criterion, words_with_parties(profile)
        self._cues, self._if_denied, self._against, self._weak, self._ignore, self._unless, self._despite = (
            [compile_cue(cue, lists) for cue in getattr(criterion, key)]
            for key in ("cues", "if_denied", "against", "weak", "ignore", "unless", "despite")
        )
        self._never = [compile_cue(cue, lists) for cue in profile.unless]
        self._grants = [GrantRule(grant, profile.parties, lists) for grant in criterion.grants]
        self._unit = compile_cue(criterion.amount.unit, lists)[0] if criterion.amount else None

    def stance(self, read: Reading) -> Stance | None:
        clause = read.clause.without([one.span() for cue in self._ignore for one in cue[0].finditer(read.clause.words)])
        worded = self.stance_of_words(clause)
        if not self._grants:
            return worded
        is_granted = any(grant.holds(read._replace(clause=clause)) for grant in self._grants)
        if (worded or is_granted) and self._is_about_something_else(read.sentence):
            return "mention"
        if not is_granted or self._states(self._against, clause):
            return "against" if worded == "against" else worded and "mention"
        return self._strength(clause)

    def stance_of_words(self, clause: Clause) -> Stance | None:
        """By the cues alone, whoever the clause binds."""
        cues = {clause.polarity(cue) for cue in matches(self._cues, clause.words)}
        if self._states(self._against, clause) and not ("stated" in cues and self.criterion.any_is_enough):
            return "against"
        if any(clause.polarity(cue) == "denied" for cue in matches(self._if_denied, clause.words)):
            return "for"
        if "stated" not in cues:
            return "against" if "denied" in cues else "weak" if "unclear" in cues else None
        return self._strength(clause)

    def _is_about_something_else(self, sentence: str) -> bool:
        unless = [] if any(matches(self._despite, sentence)) else self._unless
        return any(matches([*unless, *self._never], sentence))

    def _states(self, cues: Sequence[Cue], clause: Clause) -> bool:
        return any(clause.polarity(cue) == "stated" for cue in matches(cues, clause.words))

    def _strength(self, clause: Clause) -> Stance | None:
        if self._unit:
            return self._by_amount(self._unit, clause.words)
        return "weak" if clause.is_hedged or any(matches(self._weak, clause.words)) else "for"

    def _by_amount(self, unit: re.Pattern[str], words: str) -> Stance | None:
        bounds = self.criterion.amount
        for found in unit.finditer(words):
            if bounds and (quantity := _QUANTITY.search(words[: found.start()])):
                value = int(_NUMBERS.get(quantity[1], quantity[1]))
                is_within = bounds.at_least <= value and (bounds.at_most is None or value <= bounds.at_most)
                return "for" if is_within else "against"
        return None


def rules_of(profile: Profile) -> list[Rule]:
    return [Rule(criterion, profile) for criterion in profile.criteria]


def evidence_by_rules(profile: Profile, statements: Sequence[Quote]) -> Found:
    read = list(readings_of(statements, profile))
    # A heading gives its subject to the first sentence under it: "Warranty", then "None."
    headed = [
        Reading(one.quote, clause, [])
        for heading, one in {one.heading: one for one in reversed(read)}.items()
        if len(heading.split()) <= _LONGEST_HEADING
        for clause in clauses_of(one.quote.text, f"{heading} {one.quote.lead_in or ''}")[:1]
    ]
    return {
        rule.criterion.id: _evidence(rule, read) or as_hints(rule.criterion, _evidence(rule, headed), ("against",))
        for rule in rules_of(profile)
    }


def as_hints(criterion: Criterion, evidence: Sequence[Evidence], kept: Sequence[Stance] = ()) -> list[Evidence]:
    """A heading, a likeness or a model's word does not show who is bound."""
    mention = {"stance": "mention"}
    return [one.model_copy(update=mention) if criterion.grants and one.stance not in kept else one for one in evidence]


def _evidence(rule: Rule, read: Sequence[Reading]) -> list[Evidence]:
    stances = dict.fromkeys((one.quote, rule.stance(one)) for one in read)
    return [Evidence(quote=quote, stance=stance, found_by="rules") for quote, stance in stances if stance]
