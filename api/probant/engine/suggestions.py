"""Questions to offer with a refusal. Each is tried first, so that it really would be answered."""

from collections.abc import Iterable
from datetime import date
from itertools import islice
from weakref import WeakKeyDictionary

from probant.book.release.release import Release
from probant.engine.draft import Draft
from probant.engine.steps import work_out
from probant.language.questions import example_questions, read_question
from probant.language.words import words_in
from probant.model.plan import Language

OFFERED = 3
_REMEMBERED = 4096
_TRIED: WeakKeyDictionary[Release, dict[tuple[str, date], bool]] = WeakKeyDictionary()


def suggest(draft: Draft) -> list[str]:
    """Those that the reader thought close to the question, else examples from the book."""
    close = draft.refusal.suggestions[: 2 * OFFERED] if draft.refusal else []
    offered = list(answerable(draft.release, draft.today, close))
    others = (question for question in examples(draft.release, draft.today, draft.language) if question not in offered)
    return offered + list(islice(others, max(0, OFFERED - len(offered))))


def examples(release: Release, today: date, language: Language) -> Iterable[str]:
    # The last two are answered even when the data is stale or poor.
    about_the_data = [words_in(language).say(f"suggestion.{intent}") for intent in ("freshness", "data_quality")]
    return answerable(release, today, [*example_questions(release.contents, language), *about_the_data])


def answerable(release: Release, today: date, questions: list[str]) -> Iterable[str]:
    tried = _TRIED.setdefault(release, {})
    if len(tried) > _REMEMBERED:
        tried = _TRIED[release] = {}
    for question in dict.fromkeys(questions):
        if (question, today) not in tried:
            plan = read_question(question, release.contents).plan
            tried[question, today] = work_out(Draft(release, today, plan=plan)).findings is not None
        if tried[question, today]:
            yield question
