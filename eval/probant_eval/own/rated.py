"""Cases from feedback: the answers that people rated well, and the plans that stewards gave."""

import datetime
from collections import defaultdict
from collections.abc import Iterator

from probant.book.release.registry import read_manifest
from probant.model.answer import Answer
from probant.model.errors import NotFoundError
from probant.store.answers import load_answer
from probant.store.database import Store
from probant.store.feedback import Feedback, list_feedback
from probant_eval.own.cases import Case

WELL_RATED = 4
# The other refusals depend on the data of the day.
_OF_THE_QUESTION = (
    "out_of_scope",
    "unknown_counterparty",
    "ambiguous",
    "unsupported",
)


def rated_cases(store: Store, *, with_values: bool) -> list[Case]:
    """One for each question, from its answer that got feedback last. If that was poor, there is none."""
    by_answer: defaultdict[str, list[Feedback]] = defaultdict(list)
    for one in list_feedback(store):
        if one.question:
            by_answer[one.answer_id].append(one)
    cases = {}
    for feedback in sorted(by_answer.values(), key=lambda each: each[-1].entry):
        answer = load_answer(store, feedback[0].answer_id)
        conversation = tuple(reversed([*_questions_back_from(answer, store)]))
        if None not in conversation:  # One that began with a plan cannot be asked again in words.
            cases[conversation] = _case(store, answer, conversation, feedback, with_values)
    return [case for case in cases.values() if case]


def _questions_back_from(answer: Answer, store: Store) -> Iterator[str | None]:
    yield answer.question
    while answer.follows:
        answer = load_answer(store, answer.follows)
        yield answer.question


def _case(
    store: Store, answer: Answer, conversation: tuple[str | None, ...], feedback: list[Feedback], with_values: bool
) -> Case | None:
    ratings = {one.author: one.rating for one in feedback if one.rating}  # Each person's last.
    expected: dict[str, object]
    if taught := [one.plan for one in feedback if one.plan]:
        expected = {"plan": taught[-1]}
    elif min(ratings.values()) < WELL_RATED or (answer.refusal and answer.refusal.code not in _OF_THE_QUESTION):
        return None
    elif answer.refusal:
        if answer.only:  # Its asker saw only some rows, and a case is asked of them all.
            return None
        expected = {"refuse": True}
    else:
        has_value = with_values and answer.figures and not answer.only
        expected = {"plan": answer.plan, "value": answer.figures[0].value if has_value else None}
    # "Last month" is a date in the plan, so the case keeps the latest date and the day that it was asked on.
    moment = {"date": _latest_date(store, answer), "today": answer.today}
    asked = {"q": conversation[-1], "after": conversation[:-1], "language": answer.language}
    return Case.model_validate(asked | moment | expected)


def _latest_date(store: Store, answer: Answer) -> datetime.date | None:

    try:
        return max(read_manifest(store.workspace, answer.release).books) if answer.release else None
    except NotFoundError:  # Its release was pruned.
        return answer.date
