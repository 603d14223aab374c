"""A grant stands only if all of it is understood, and so is all that may qualify it. Else it is for a person."""

import re
from collections.abc import Sequence

from probant.documents.assessment.cues import compile_cue, matches, words_of
from probant.documents.assessment.links import Link, Links
from probant.documents.assessment.model import Evidence, Quote
from probant.documents.assessment.parties import words_with_parties
from probant.documents.assessment.profile import Profile
from probant.documents.assessment.readings import Sentence
from probant.documents.assessment.rules import Found, Rule, as_hints
from probant.documents.assessment.vocabulary import Level, Vocabulary
from probant.documents.assessment.wording import Item, as_written, items_in
from probant.model.folding import split_legal_form

_ADDS = re.compile(  # What follows a whole grant only adds to it, unless it holds a phrase that is not known.
    r"\b(?:including|such as|or (?:on|if|at any)|and (?:shall|will|must|may)|y compris|notamment"
    r"|ou (?:en cas|si|a tout)|et (?:lui|leur|s.engage|repond\w*))\b|, (?:and|et)\b"
)
_TAG = 2  # Words. "Withdrawn." says too little for any of it to be passed over.
_NAME = re.compile(r"(?<=[\w,] |\w['’])[A-ZÀ-Ý][\w-]+")


class Warrant:
    def __init__(
        self,
        profile: Profile,
        vocabulary: Vocabulary,
        sentences: Sequence[Sentence],
        subjects: Sequence[set[str]],
        found: Found,
    ) -> None:
        self._vocabulary, self._sentences, self._subjects, self._found = vocabulary, sentences, subjects, found
        self._links, self._essential = Links(sentences, subjects), {one.id for one in profile.criteria if one.essential}
        self._boilerplate = [compile_cue(cue, words_with_parties(profile)) for cue in profile.boilerplate]
        self._names = set(words_of(" ".join(_NAME.findall("\n".join(one.quote.text for one in sentences)))).split())
        self._opening = words_of(" ".join(one.text for one in sentences[:5]))  # It heads a text that has no title.
        self._settled = {
            one.quote for evidence in found.values() for one in evidence if one.stance in ("weak", "against")
        }
        self._granted: dict[Quote, set[str]] = {one.quote: set() for one in sentences}
        for name, evidence in found.items():
            for quote in (one.quote for one in evidence if one.stance == "for"):
                self._granted[quote].add(name)

    def evidence(self, rule: Rule, *, is_learned: bool) -> list[Evidence]:
        """What was found, if a grant in it stands. Else no more than mentions, after the sentences at fault."""
        name, is_essential, is_open = rule.criterion.id, rule.criterion.essential, rule.criterion.open_ended
        level: Level = "any" if is_open or not is_learned else "own" if is_essential else "usual"
        grants = [place for place, one in enumerate(self._sentences) if name in self._granted[one.quote]]
        doubts = {place: self._in_grant(rule, self._sentences[place], level) for place in grants}
        if plain := [place for place in grants if not doubts[place]]:
            links = self._links.to(plain, name, self._is_apart, is_essential=is_essential)
            kept = {place: link for place, link in links.items() if not is_open or link in ("refers", "supports")}
            doubts = {place: self._beside(rule, place, link, level) for place, link in kept.items()}
        unread = {self._sentences[place].quote: items for place, items in doubts.items() if items}
        if not unread:
            return self._found[name]
        rest = {one.quote: one for one in as_hints(self._found[name], ("against",))}
        first = [rest.pop(one, Evidence(quote=one, stance="mention", found_by="rules")) for one in unread]
        words = {one: as_written(items, one.in_full) or as_written(items, one.section) for one, items in unread.items()}
        first = [one.model_copy(update={"unread": words[one.quote] or ("…",)}) for one in first]
        return [*first[:2], *rest.values(), *first[2:]]  # Only a few are shown, and the grant must be one.

    def _in_grant(self, rule: Rule, sentence: Sentence, level: Level) -> list[Item]:
        """A sentence that grants several things may use the words of each."""
        criteria, text, known = self._granted[sentence.quote], sentence.text, self._vocabulary
        criteria = criteria & self._essential if level == "own" else criteria
        cut = next((one.start() for one in _ADDS.finditer(text) if rule.is_whole(text[: one.start()])), len(text))
        items = known.unread(text[:cut], criteria, level, self._names)
        items += known.unread(text[cut:], criteria, _looser(level), self._names, is_beside=True)
        if rule.wants_a_ban(text):
            items = [one for one in items if one.kind != "denial" and not one.key.startswith("not party0 may")]
        heading = words_of(sentence.heading)
        is_no_title = self._opening.startswith(heading) or split_legal_form(heading)[1]  # As a letterhead.
        for one in [] if is_no_title else known.unread(sentence.heading.replace("?", ""), criteria, "own", ()):
            is_new = level == "own" and known.is_new(one) and one.text not in self._names
            items += [one] * (is_new or one.kind in ("denial", "undoing"))
        return [one for one in items if one.kind != "party" or level == "own"]

    def _beside(self, rule: Rule, place: int, link: Link, level: Level) -> list[Item]:
        """Next to an essential grant, known words are not enough: the sentence as a whole must be known."""
        sentence, subjects = self._sentences[place], self._subjects[place]
        name, text, granted = rule.criterion.id, sentence.text, self._granted[sentence.quote]
        is_close = link in ("refers", "follows")
        if link == "follows" and name not in subjects:
            granted = granted | subjects & self._essential
        if link == "names" and rule.is_boilerplate(sentence):
            return []
        if level == "own" and name in granted:
            return self._in_grant(rule, sentence, level)
        if level == "own" and not granted and (is_close or rule.is_cued_in(text)):
            is_boilerplate = not is_close and self._vocabulary.is_boilerplate(text)
            if not is_boilerplate and not self._vocabulary.may_stand_beside(text, name):
                lifts_a_limit = any(one.kind == "denial" for one in items_in(text))  # If all its phrases are known.
                whole = [] if lifts_a_limit else [one for one in items_in(text) if one.kind == "word"]
                return self._vocabulary.unread(text, [name], level, ()) or whole
        own: Level = "usual" if level == "own" or (level, link) == ("usual", "refers") else _looser(level)
        own = "own" if link == "follows" and level != "any" and len(text.split()) <= _TAG else own
        items = self._vocabulary.unread(text, {name, *granted}, own, self._names, is_beside=True)
        passed = ("party", "amount") if level != "own" and link == "supports" else ("party",)
        # "Its own" turns a grant round, and takes nothing from another.
        return [one for one in items if one.kind not in passed and not one.key.startswith(("own ", "propr "))]

    def _is_apart(self, place: int) -> bool:
        sentence = self._sentences[place]
        return sentence.quote in self._settled or any(matches(self._boilerplate, words_of(sentence.text)))


def _looser(level: Level) -> Level:
    return "usual" if level == "own" else "harmless" if level == "usual" else level
