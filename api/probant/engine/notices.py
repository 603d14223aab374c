"""Warnings on an answer: what its figures leave out, and what would settle its verdicts."""

from collections.abc import Iterable
from decimal import Decimal

from probant.book.release.release import Row
from probant.engine.compiler.queries import run
from probant.engine.compiler.totals import Tally, Total, nameless_rows
from probant.engine.request import Request
from probant.engine.subjects import Subject
from probant.model.answer import Notice

NAMED_AT_MOST = 8


def notice(request: Request, code: str, count: int | Decimal | None = None, /, **slots: object) -> Notice:
    words, key = request.words, f"warning.{code}"
    return Notice(code=code, text=words.say(key, **slots) if count is None else words.counted(key, count, **slots))


def names_notice(request: Request, code: str, rows: list[Row], at_most: int = NAMED_AT_MOST) -> list[Notice]:
    names = [row["name"] for row in rows[:at_most]] + [request.words.say("format.others")] * (len(rows) > at_most)
    return [notice(request, code, names=request.words.listed(names))] if rows else []


def places(request: Request, rows: list[Row], count: int) -> str:
    """Rows by file and line, or an unresolved name, and how many more there are."""
    words = request.words
    said = [words.say("format.line" if row["file"] else "format.unresolved", **row) for row in rows]
    return words.listed([*said, words.counted("format.more", count - len(rows))] if count > len(rows) else said)


def doubts(request: Request, overall: Tally) -> Iterable[Notice]:
    if overall.rows_rejected:
        yield notice(request, "rows_left_out", overall.rows_rejected)
    if (others := overall.rows_doubtful - overall.rows_rejected) > 0:
        yield notice(request, "rows_in_doubt", others)


def verdict_doubts(request: Request, undetermined: dict[str, set[int]]) -> Iterable[Notice]:
    """`undetermined` holds, per level, the subjects whose verdict the doubtful rows could tip."""
    for level, numbers in sorted(undetermined.items())[-1:]:  # A group's rows include its members'.
        with_cover = level == "group" and request.plan.intent in ("large_exposures", "headroom", "limits")
        arguments = {"level": level, "numbers": tuple(sorted(numbers)), "with_cover": with_cover}
        if rows := run(request.book, "rows_to_fix", n=NAMED_AT_MOST, **arguments):
            yield notice(request, "rows_to_fix", rows=places(request, rows, rows[0]["doubt_count"]))
    if unreadable := nameless_rows(request.book).rows_unbounded:
        yield notice(request, "nameless_rows", unreadable)


def weak_subjects(request: Request, totals: dict[Subject, Total]) -> Iterable[Notice]:
    """Among several subjects, those that would be refused if asked about alone."""
    floor, day = request.release.policy.confidence_floor, request.reference_day
    for subject, total in totals.items() if len(totals) > 1 else ():
        if total.fresh_until and total.fresh_until < day:
            yield notice(request, "stale_subject", name=subject.name)
        if total.confidence is not None and total.confidence < floor:
            yield notice(request, "doubtful_subject", name=subject.name)
