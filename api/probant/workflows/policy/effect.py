"""What a draft of the policy would do, worked out by the same models as a build."""

import datetime
from collections import Counter
from collections.abc import Hashable

from pydantic import BaseModel, Field

from probant.book.build.trial import Trial
from probant.book.release.release import Release
from probant.engine.limits.line import LimitLine
from probant.engine.limits.parties import EVERYONE
from probant.engine.limits.selection import lines_asked
from probant.engine.limits.wording import sentence
from probant.engine.request import Request
from probant.language.words import Words, words_in
from probant.model.answer import Figure, Status
from probant.model.plan import Language
from probant.service import Service
from probant.store.signoffs import standing_signoffs
from probant.workflows.limits.standing import request_on
from probant.workflows.policy.draft import Draft, needs_build
from probant.workflows.policy.text import RULES

QUICK_ROWS = 300_000
_MOST_LINES = 30


class Moved(BaseModel):
    figure: Figure = Field(description="As it would stand or, if it would have no limit, as it stands.")
    text: str
    before: Status | None
    after: Status | None


class Effect(BaseModel):
    dates_to_build: list[datetime.date]
    signed_dates: list[datetime.date] = Field(description="Those of them that were signed off.")
    date: datetime.date | None = Field(default=None, description="That of the verdicts. Null if none were worked out.")
    is_slow: bool = Field(default=False, description="Whether they were left out for the size of the book.")
    before: dict[Status, int] = Field(default={}, description="Lines of every limit, in the release in use.")
    after: dict[Status, int] = {}
    lines: list[Moved] = Field(default=[], description="The worst of those that change verdict, or of an edited rule.")
    line_count: int = 0
    values: dict[str, list[str]] = Field(default={}, description="Those that each edited category would have.")


def effect_of(service: Service, draft: Draft, language: Language = "en", *, at_any_cost: bool = False) -> Effect:
    """It takes up whatever else awaits a build, as the build will."""
    if not needs_build(draft.changes):
        return Effect(dates_to_build=[], signed_dates=[])
    trial, words = Trial(service.store, draft.policy), words_in(language)
    signed = [day for day in trial.dates_to_build if day in standing_signoffs(service.store)]
    effect = Effect(dates_to_build=trial.dates_to_build, signed_dates=signed)
    effect.is_slow = trial.rows_to_build > QUICK_ROWS and not at_any_cost
    if effect.is_slow or not trial.dates:
        return effect
    before = _lines_in(current, words) if (current := service.release_if_any()) else {}
    edited = {one.key[2].casefold() for one in draft.changes if one.key[:2] == RULES}
    with trial.release() as release:
        after = _lines_in(release, words)
        was, now = ({key: line.status for key, (line, _) in lines.items()} for lines in (before, after))
        shown = [
            (key, line, request)
            for key, (line, request) in (before | after).items()
            if was.get(key) != now.get(key) or line.rule.casefold() in edited
        ]
        for key, line, request in sorted(shown, key=lambda one: one[1].rank)[:_MOST_LINES]:
            figure = line.figure(request)
            effect.lines += [
                Moved(figure=figure, text=sentence(words, figure), before=was.get(key), after=now.get(key))
            ]
        effect.date, effect.line_count = release.dates[-1], len(shown)
        effect.before, effect.after = Counter(was.values()), Counter(now.values())
        fields = (draft.policy.all_fields.get(one.key[1]) for one in draft.changes if one.key[0] == "fields")
        values = release.book().entry.values
        effect.values = {one.name: values[one.name][:_MOST_LINES] for one in fields if one and one.name in values}
    return effect


def _lines_in(release: Release, words: Words) -> dict[Hashable, tuple[LimitLine, Request]]:
    request = request_on(release, words=words)
    return {
        (one.rule, one.ids): (one, request) for lines in lines_asked(request, request.book, EVERYONE) for one in lines
    }
