"""What every intent does: retrieve its figures, reach them a second way, state them, and point to their rows."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from probant.book.release.release import Book
from probant.engine.compiler.lines import Line
from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import Tally
from probant.engine.figures import ranged, subject_figure
from probant.engine.request import Request
from probant.engine.subjects import Subject, subject_in
from probant.engine.verdicts import verdict_words
from probant.model.answer import Figure, Headings, Notice

if TYPE_CHECKING:
    from probant.engine.limits.line import LimitLine

STATED_ITEMS = 10
Check = tuple[Decimal | int | None, Decimal | int | None]


@dataclass
class Findings:
    figures: list[Figure]
    overall: Tally  # Of the whole scope: freshness and confidence are judged on it.
    truncated: bool = False
    warnings: list[Notice] = field(default_factory=list)
    headings: Headings | None = None
    listed: dict[int, Figure] = field(default_factory=dict)  # The figures about a subject, by its number.
    others: list["LimitLine"] = field(default_factory=list)  # Limits beside the figures, which its subjects are over.

    def named(self, name: str) -> list[Figure]:
        return [figure for figure in self.figures if figure.name == name]


@dataclass(frozen=True)
class Trail:
    """Where a figure's evidence is: a template with its arguments, and the scope of the doubtful rows beside it."""

    scope: Scope
    template: str = "evidence_rows"
    arguments: dict[str, Hashable] = field(default_factory=dict)
    has_doubts: bool = True
    book: Book | None = None  # The default is the request's.


class Intent:
    is_about_the_data = False  # Such answers are never refused as stale or low in confidence.

    def retrieve(self, request: Request) -> Findings:
        raise NotImplementedError

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        """Beside the recount of each analysis that it ran: pairs that must be equal, each side from another mart."""
        return ()

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        """Whole sentences, each of which stands alone."""
        raise NotImplementedError

    def spellings(self, request: Request, findings: Findings) -> Iterable[str]:
        """Texts with numbers that its sentences may hold, beyond those of money figures."""
        return ()

    def trails(self, request: Request, figure: Figure, index: int) -> list[Trail]:
        return [self.trail(request, figure)]

    def trail(self, request: Request, figure: Figure) -> Trail:
        subject = subject_of(request, figure)
        return Trail(request.scope.narrowed(subject.people) if subject else request.subjects_scope)


def subject_of(request: Request, figure: Figure, level: str | None = None) -> Subject | None:
    if figure.key is None:
        return None
    return subject_in(request.book, request.directory, request.directory.bearer_of(figure.key), level or request.level)


def listed_subjects(request: Request, lines: list[Line]) -> dict[int, Figure]:
    """Lines by counterparty or by group as figures, each with the verdict on its whole exposure."""
    keys = request.binder.every_key(line.keys[0] or "" for line in lines)
    rows = run(request.book, "subjects", level=request.level, keys=keys)
    wholes = {request.directory.bearer_of(row["counterparty_key"]).key: row for row in rows}
    found = ((wholes[line.keys[0] or ""], line.ends(0)) for line in lines)
    return {whole["subject_no"]: subject_figure(request, whole, ends) for whole, ends in found if ends}


def stated_list(request: Request, figures: list[Figure], *, all_verdicts: bool = False) -> Iterable[str]:
    """The first few subjects of a list. A breach is always said."""
    for figure in figures[:STATED_ITEMS]:
        verdict = verdict_words(request.words, figure) if all_verdicts or figure.status == "breach" else ""
        key = "item" if not verdict else "item_verdict" if all_verdicts or not request.scope.filters else "item_whole"
        yield request.words.say(f"list.{key}", subject=figure.subject, value=ranged(request, figure), verdict=verdict)
    if len(figures) > STATED_ITEMS:
        yield request.words.say("list.more")
