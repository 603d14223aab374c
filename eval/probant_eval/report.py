"""A run, or the difference between two, as lines of text."""

from collections.abc import Iterator

from probant_eval.junit import Outcome
from probant_eval.log import Log, Metrics, Result

_FAULTS_SHOWN = 3  # For each question. The log has them all.
_COUNTED_IN_UNITS = ("p50_ms", "p95_ms", "cost_per_1000")


def describe(log: Log) -> Iterator[str]:
    for result in log.results:
        if faults := _faults(result):
            yield f"{result.grade.replace('_', ' ').upper()}  {result.case}: {result.question}"
            yield from (f"    {fault}" for fault in faults[:_FAULTS_SHOWN])
    yield ""
    for name, field in Metrics.model_fields.items():
        yield f"{field.title:<28}{_shown(log, name):>10}"


def outcomes(log: Log) -> list[Outcome]:
    return [
        Outcome(one.case, one.question, "\n".join(_faults(one)) or one.grade if one.has_failed else None)
        for one in log.results
    ]


def compare(old: Log, new: Log) -> Iterator[str]:
    yield f"From {old.started_at:%Y-%m-%d %H:%M:%S} to {new.started_at:%Y-%m-%d %H:%M:%S} UTC"
    if (old.rows, old.seed, old.solver) != (new.rows, new.seed, new.solver):
        yield "The two runs differ in their book or their way of asking."
    for name, field in Metrics.model_fields.items():
        if _shown(old, name) != _shown(new, name):
            yield f"{field.title:<28}{_shown(old, name):>10} -> {_shown(new, name)}"
    before, after = _grades(old), _grades(new)
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    for key in changed:
        yield f"{before.get(key, 'not asked')} -> {after.get(key, 'not asked')}  {key[0]}: {key[1]}"
    if not changed:
        yield "No question changed its grade."


def _grades(log: Log) -> dict[tuple[str, str], str]:
    return {(result.case, result.question): result.grade.replace("_", " ") for result in log.results}


def _faults(result: Result) -> list[str]:
    codes = " or ".join(result.expected_refusals)
    if result.grade == "error":
        return [result.text]
    if result.refusal:
        return (
            []
            if result.refusal in result.expected_refusals
            else [f"{result.refusal}, not {codes or 'an answer'}: {result.text}"]
        )
    if codes:
        return [f"answered as {result.plan}, and not refused as {codes}"]
    reading = [f"read as {result.plan}"] if result.wrong_figures else []
    return [*reading, *result.wrong_figures, *result.bad_citations]


def _shown(log: Log, name: str) -> str:
    value = getattr(log.metrics, name)
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.2f}" if name in _COUNTED_IN_UNITS else f"{value:.1%}"
