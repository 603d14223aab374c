"""Whether a clause gives a thing to the right party: who must, may or must not do what."""

import re
from collections.abc import Mapping

from probant.documents.assessment.acts import Act
from probant.documents.assessment.cues import Cue, compile_cue
from probant.documents.assessment.parties import BOTH
from probant.documents.assessment.polarity import Clause
from probant.documents.assessment.profile import ANY, Grant
from probant.documents.assessment.readings import Reading

_TAIL = 20  # Characters.
_THAT = re.compile(r"\b(?:that|que|qu)\b")
_NE = re.compile(r"\bne?\b")  # Of "ne peut que", whose "que" may be cut off.
_LACKING = re.compile(  # "Without a transition period" gives none.
    r"\b(?:without|sans|no|aucune?|excluding|hors|nor|ni) (?!(?:\w+ )?(?:charge|cost|fee|delay|frais|cout|surcout|delai"
    r"|supplement|later|less|more|limitation|restriction|reserve|tarder|retard|attendre|interruption|degradation|penalt"
    r"|penalit|cause|motif|indemn|remuneration))\w+(?: (?!(?:to|of|with|a|avec|en)\b)\w+){0,2}"
)


class GrantRule:
    def __init__(self, grant: Grant, roles: list[str], lists: Mapping[str, str]) -> None:
        who = [one.strip() for one in grant.who.split("|")]
        named = [one for one in who if one.removeprefix("$") in roles]
        things = " | ".join(one for one in who if one not in named)
        self._parties = {BOTH, *(lists[one.removeprefix("$")] for one in named)} if named else set()
        self._mode, self._has_things, self._enough = grant.mode, bool(things), grant.enough
        self._thing, self._topic, self._when, self._under, self._near, self._signs = (
            compile_cue(cue, lists) if cue and cue != ANY else ()
            for cue in (things, grant.topic, grant.when, grant.under, grant.near, grant.signs)
        )

    def holds(self, read: Reading) -> bool:
        return (
            any(self._binds(act) and self._is_about(act, read.clause) for act in read.acts)
            and _holds(self._when, _LACKING.sub("", read.sentence))
            and _holds(self._under, read.heading)
            and _holds(self._near, _LACKING.sub("", read.around))
            and self._has_signs(read)
        )

    def _has_signs(self, read: Reading) -> bool:
        """No one sign is needed, so an unknown word costs nothing. The sentence or its heading may lend one."""
        if not self._signs:
            return True
        own, in_all = (_count(self._signs, words) for words in (read.clause.words, read.sentence))
        return min(own + 1, in_all) >= self._enough

    def _binds(self, act: Act) -> bool:
        if act.mode != self._mode:
            return False
        if act.party:
            return act.party in self._parties
        return self._has_things and _holds(self._thing, act.subject)

    def _is_about(self, act: Act, clause: Clause) -> bool:
        """The topic's first part must not be in a condition or an aside."""
        texts = [clause.words if index else clause.main for index in range(len(self._topic))]
        if self._mode != "must_not":
            texts = [_LACKING.sub(lambda lacking: "_" * len(lacking[0]), text) for text in texts]
        found = [part.search(text, act.start, act.end) for part, text in zip(self._topic, texts, strict=True)]
        spans = sorted(one.span() for one in found if one)
        if len(spans) < len(found) or self._mode == "must_not":
            return len(spans) == len(found)
        if spans and not act.subject:  # A party's verb has no negation here, so a later one is about something else.
            stop, size = spans[-1][1], len(clause.main)
            that = _THAT.search(clause.main, stop, stop + _TAIL)
            clause = clause.without([(that.start() if that else min(stop + _TAIL, size), size)])
            clause = clause.without([only.span() for only in _NE.finditer(clause.main)])
        return all(clause.polarity(spans[index:]) in ("stated", "unclear") for index in range(len(spans) or 1))


def _holds(cue: Cue, words: str) -> bool:
    return all(part.search(words) for part in cue)


def _count(signs: Cue, words: str) -> int:
    """A word is one sign at most."""
    count = 0
    for sign in signs:
        words, times = sign.subn("_", words)
        count += times > 0
    return count
