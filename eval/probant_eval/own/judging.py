"""Whether the book answers a case as it says."""

from collections import Counter, defaultdict
from decimal import Decimal

from probant.model.answer import Answer, Figure
from probant.model.errors import InputError
from probant_eval.own.cases import Case
from probant_eval.own.rehearsal import Rehearsal

_Series = Counter[tuple[frozenset[str | None], Decimal]]


def miss_of(case: Case, rehearsal: Rehearsal) -> str | None:
    """What is amiss, if anything."""
    try:
        rehearsal.go_to(case.date, case.today)
    except InputError as error:
        return error.cause
    follows = None
    for question in case.conversation:
        answer = rehearsal.ask(question, user="eval", language=case.language, follows=follows)
        follows = answer.id
    if case.refuse:
        return None if answer.refusal else f"It was answered, as: {answer.reading}"
    if answer.refusal:
        return f"It was refused ({answer.refusal.code}): {answer.refusal.reason}"
    if case.plan:
        meant = rehearsal.preview(case.plan, language=answer.language)
        if meant.refusal:
            return f"The case's plan is refused ({meant.refusal.code}): {meant.refusal.reason}"
        if not _says_the_same(answer, meant):
            return f"It was read as: {answer.reading}\nThe plan means: {meant.reading}"
    if case.value is not None:
        if not answer.figures:
            return f"It has no figure. It was read as: {answer.reading}"
        if abs((found := answer.figures[0].value) - case.value) > case.tolerance:
            return f"Its first figure is {found:f}, not {case.value:f}. It was read as: {answer.reading}"
    return None


def _says_the_same(answer: Answer, meant: Answer) -> bool:
    """Several plans can say one thing, so another one passes if it gives the same lines and values.

    Zeros prove nothing: any two filters that match no row would agree.
    """
    if answer.plan == meant.plan or answer.reading == meant.reading:
        return True
    given, is_telling = _series(answer), any(figure.value for figure in meant.figures)
    return is_telling and answer.date == meant.date and all(one in given for one in _series(meant))


def _series(answer: Answer) -> list[_Series]:
    """The lines of each measure."""
    series: defaultdict[tuple[str, int | None], _Series] = defaultdict(Counter)
    for figure in answer.figures:
        series[figure.name, figure.measure][_line(figure), figure.value] += 1
    return list(series.values())


def _line(figure: Figure) -> frozenset[str | None]:
    return frozenset(figure.keys.values() if figure.keys else filter(None, [figure.subject]))
