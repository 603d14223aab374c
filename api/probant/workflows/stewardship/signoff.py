"""Signing one date of a release."""

from datetime import date

from probant.engine.breaks import BREAKS_TOLD, breaks_of
from probant.engine.restatements.restatement import total_at
from probant.language.words import words_in
from probant.model.counting import counted
from probant.model.errors import InputError
from probant.model.plan import Language
from probant.service import Service
from probant.store.signoffs import Signed, Signoff, add_signoff, all_signoffs


def sign_off(
    service: Service,
    author: str,
    *,
    day: date | None = None,
    release_id: str | None = None,
    note: str = "",
    language: Language = "en",
) -> Signoff:
    """The default is the latest date of the current release. Several people may sign; a repeat adds nothing."""
    if not author.strip():
        raise InputError("The signer's name is blank.", "A sign-off is by a named person.")
    release = service.release(release_id)
    day = release.book(day).date
    release.check_files(day, thorough=True)
    currency, breaks = (
        release.policy.reporting_currency,
        [one.text(words_in(language)) for one in breaks_of(release.book(day))],
    )
    if breaks and not note.strip():
        raise InputError(
            f"The book at {day} has {counted(len(breaks), 'break')}. {' '.join(breaks[:BREAKS_TOLD])}",
            "Mend it and build again, or give the reason for signing all the same as the note (--note).",
        )
    total = total_at(release, day)
    signed = Signed(release=release.id, date=day, total=total, currency=currency, note=note.strip(), breaks=len(breaks))
    for last in all_signoffs(service.store, day)[-1:]:
        if (last.release, last.author, last.note) == (signed.release, author.strip(), signed.note):
            return last
    return add_signoff(service.store, signed, author.strip())
