"""The warning on an answer whose date was signed with other figures."""

import time
from datetime import date

from probant.book.release.release import Release
from probant.language.words import words_in
from probant.model.answer import Answer, Notice
from probant.store.database import Store
from probant.store.signoffs import Signoff, standing_signoffs

_REREAD_S = 1


class RestatementWatch:
    """Reads the sign-offs at most once a second and compares each with a release once, so that answers stay quick."""

    def __init__(self, store: Store) -> None:
        self._store, self._read_at = store, -float("inf")
        self._signoffs: dict[date, Signoff] = {}
        self._notices: dict[tuple[str, int, str], list[Notice]] = {}

    def notices(self, release: Release, answer: Answer) -> list[Notice]:
        if release.clearance.is_limited:  # What was signed is the whole book.
            return []
        if time.monotonic() - self._read_at > _REREAD_S:
            self._signoffs, self._read_at = standing_signoffs(self._store), time.monotonic()
        signoff = self._signoffs.get(answer.date) if answer.date and not answer.refusal else None
        if signoff is None or signoff.release == release.id:
            return []
        key = (release.id, signoff.entry, answer.language)
        if key not in self._notices:
            self._notices[key] = _compare(release, signoff, answer)
        return self._notices[key]


def _compare(release: Release, signoff: Signoff, answer: Answer) -> list[Notice]:
    from probant.engine.restatements.restatement import restatement

    found, words = restatement(release, signoff), words_in(answer.language)
    if found is None or found.total is None:
        return []
    totals = {"signed": words.money(signoff.total, signoff.currency), "now": words.money(found.total, found.currency)}
    key = "warning.restated_within" if found.difference == 0 else "warning.restated"
    text = words.say(key, date=words.day(signoff.date), author=signoff.author, release=signoff.release, **totals)
    return [Notice(code="restated", text=text)]
