"""Finding evidence by a profile's cues."""

import re
from collections.abc import Sequence
from typing import Literal

from probant.documents.assessment.amounts import NUMBERS
from probant.documents.assessment.cues import Cue, compile_cue, matches, words_of
from probant.documents.assessment.model import Evidence, Stance
from probant.documents.assessment.parties import BOTH, words_with_parties
from probant.documents.assessment.polarity import Clause, clauses_of
from probant.documents.assessment.profile import ANY, Criterion, Profile
from probant.documents.assessment.readings import Reading, Sentence

Found = dict[str, list[Evidence]]  # By criterion.

_NUMBER = rf"(\d{{1,9}}|{'|'.join(NUMBERS)})"
_QUANTITY = re.compile(rf"\b{_NUMBER}(?: (?:to |a |and |et )?{_NUMBER})? $")  # Of "3 to 5", the least.
_LONGEST_HEADING = 8  # Words.


class Rule:
    def __init__(self, criterion: Criterion, profile: Profile) -> None:
        self.criterion, lists = criterion, words_with_parties(profile)

        def compiled(*cues: str) -> list[Cue]:
            return [compile_cue(cue, lists) for cue in cues]

        self._cues, self._if_denied = compiled(*criterion.cues), compiled(*criterion.if_denied)
        self._against, self._weak = compiled(*criterion.against), compiled(*criterion.weak)
        self._ignore, self._needs = compiled(*criterion.ignore), compiled(*criterion.needs)
        self._named_by, self._boilerplate = compiled(*criterion.named_by), compiled(*criterion.boilerplate)
        self._unless = compiled(*criterion.unless, *profile.unless)
        self._unit = compile_cue(criterion.amount.unit, lists)[0] if criterion.amount else None
        self._binds: set[tuple[str | None, str]] = {
            (party, how)
            for who, how in map(str.split, profile.binds_of(criterion))
            for party in ((None,) if who == ANY else (lists[who], BOTH))
        }

    def stance(self, sentence: Sentence, read: Reading) -> Stance | None:
        worded = self.stance_of_words(self.unignored(read.clause))
        if worded and self.is_about_something_else(sentence):
            return "mention"
        is_bound = self.binding(read) == "right" and self.has_what_it_needs(sentence)
        return "mention" if worded in ("for", "weak") and not is_bound else worded

    def binding(self, read: Reading) -> Literal["right", "unclear", "wrong"]:
        """It is unclear where the clause names no party that acts."""
        allowed = [act for act in read.acts if (act.party, act.mode) in self._binds]
        parties = [act for act in read.acts if act.party]
        if not self._binds or (any(act.party for act in allowed) and parties[0].mode):
            return "right"
        is_denied = (None, "must_not") not in self._binds and read.clause.polarity() == "denied"
        return "unclear" if allowed and not parties and not is_denied else "wrong"

    def unignored(self, clause: Clause) -> Clause:
        return clause.without([one.span() for cue in self._ignore for one in cue[0].finditer(clause.words)])

    def is_about_something_else(self, sentence: Sentence) -> bool:
        return any(matches(self._unless, self._unignored_words(sentence.words)))

    def has_what_it_needs(self, sentence: Sentence) -> bool:
        return not self._needs or any(matches(self._needs, words_of(sentence.text)))

    def is_boilerplate(self, sentence: Sentence) -> bool:
        return any(matches(self._boilerplate, words_of(sentence.text)))

    def is_cued_in(self, text: str) -> bool:
        return any(matches(self._cues, self._unignored_words(words_of(text))))

    def is_whole(self, text: str) -> bool:
        """It says all that a grant must."""
        cues = self._needs if self._needs and not self.criterion.essential else self._cues
        return any(matches(cues, words_of(text)))

    def wants_a_ban(self, text: str) -> bool:
        return any(matches(self._if_denied, words_of(text)))

    def is_named_in(self, sentence: Sentence) -> bool:
        return any(matches(self._named_by or self._cues, self._unignored_words(words_of(sentence.text))))

    def _unignored_words(self, words: str) -> str:
        return self.unignored(Clause(words, words, "")).words

    def is_reserved(self, clause: Clause) -> bool:
        return clause.is_hedged or any(matches(self._weak, self.unignored(clause).words))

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

    def _states(self, cues: Sequence[Cue], clause: Clause) -> bool:
        return any(clause.polarity(cue) == "stated" for cue in matches(cues, clause.words))

    def _strength(self, clause: Clause) -> Stance | None:
        if self._unit:
            return self._by_amount(self._unit, clause.words)
        return "weak" if self.is_reserved(clause) else "for"

    def _by_amount(self, unit: re.Pattern[str], words: str) -> Stance | None:
        bounds = self.criterion.amount
        for found in unit.finditer(words):
            if bounds and (quantity := _QUANTITY.search(words[: found.start()])):
                value = int(NUMBERS.get(quantity[1], quantity[1]))
                is_within = bounds.at_least <= value and (bounds.at_most is None or value <= bounds.at_most)
                return "for" if is_within else "against"
        return None


def rules_of(profile: Profile) -> list[Rule]:
    return [Rule(criterion, profile) for criterion in profile.criteria]


def evidence_by_cues(rules: Sequence[Rule], sentences: Sequence[Sentence]) -> Found:
    # A heading gives its subject to the first sentence under it: "Warranty", then "None."
    headed = [
        one._replace(readings=[Reading(clause, [])])
        for heading, one in {words_of(one.heading): one for one in reversed(sentences)}.items()
        if len(heading.split()) <= _LONGEST_HEADING
        for clause in clauses_of(one.quote.text, f"{heading} {one.quote.lead_in or ''}")[:1]
    ]
    return {rule.criterion.id: _evidence(rule, sentences) or _evidence(rule, headed) for rule in rules}


def as_hints(evidence: Sequence[Evidence], kept: Sequence[Stance] = ()) -> list[Evidence]:
    """A likeness or a model's word does not show who is bound."""
    return [one if one.stance in kept else one.model_copy(update={"stance": "mention"}) for one in evidence]


def _evidence(rule: Rule, sentences: Sequence[Sentence]) -> list[Evidence]:
    stances = dict.fromkeys((one.quote, rule.stance(one, read)) for one in sentences for read in one.readings)
    return [Evidence(quote=quote, stance=stance, found_by="rules") for quote, stance in stances if stance]
