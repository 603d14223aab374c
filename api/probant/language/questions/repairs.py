"""Likely readings of a question that has none as it stands. They are offered, and never answered."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from probant.book.release.contents import Contents
from probant.language.questions.lexer import NOUNS, Scan, scan_question
from probant.language.questions.outcome import Outcome, outcome_of
from probant.language.questions.span import PUNCTUATION, Span, at, joined
from probant.language.questions.vocabulary import vocabulary_of
from probant.model.plan import Plan

_BOOK_WORDS = (
    *NOUNS,
    "NAME",
    "LIMIT",
    "LEND",
    "BREACH",
    "HEADROOM",
    "LARGE",
    "QUALITY",
    "DATE_FIELD",
    "CONCENTRATION",
    "FRESH",
    "DATA",
    "LEDGER",
    "SCHEDULE",
)
_LONGEST_NAME = 5
_MOST_STRETCHES = 3


class Diagnosis(NamedTuple):
    problem: str  # A key of refusals.toml.
    stretches: list[list[Span]]  # The words to quote.
    plans: list[Plan]


def diagnose(outcome: Outcome, contents: Contents, follows: Plan | None) -> Diagnosis:
    scan, error = outcome.scan, outcome.error
    if outcome.plans or not error:
        unsure = _stretches(scan, {index for index, span in enumerate(scan.spans) if span in outcome.unsure})
        problem = "asks_twice" if outcome.asks_twice else "several" if len(outcome.plans) > 1 else "likely"
        return Diagnosis(problem, unsure, outcome.plans)
    stretches = _stretches(scan, {index for item in error.items for index in range(item.first, item.end)})

    def plans_of(spans: list[Span]) -> list[Plan]:
        return outcome_of(replace(scan, spans=spans), contents, follows).plans

    rest = [span for span in scan.spans if not any(span in stretch for stretch in stretches)]
    if error.problem == "misplaced" and len(stretches) <= _MOST_STRETCHES:
        is_on_topic = follows or _is_about_the_book(scan)  # A fragment has the topic of the answer before.
        return Diagnosis("misplaced" if is_on_topic else "off_topic", stretches, plans_of(rest))
    if error.problem == "not_loaded" and error.items[0].value == "product":  # In a book of loans alone, they are deals.
        spans = [
            replace(one, senses={"DIM": ["deal"]}) if one.value("VALUE") == ("product", "loan") else one
            for one in scan.spans
        ]
        return Diagnosis("not_loaded", stretches, plans_of(spans))
    if error.problem != "unknown_words":
        return Diagnosis(error.problem, stretches, [])
    is_about_the_book = _is_about_the_book(scan) or (follows is not None and len(scan.unknown) * 2 < len(scan.spans))
    names = [name for stretch in stretches[:_MOST_STRETCHES] if (name := _as_a_name(scan, stretch, contents))]
    for name in names[:1] if is_about_the_book or len(scan.spans) <= _LONGEST_NAME else []:
        plans, is_near = _with_likely_names(scan, name, contents, follows)
        if is_near and (plans or not _without_asides(scan, stretches)):
            return Diagnosis("likely_name", [name], plans)
    if (kept := _without_asides(scan, stretches)) and (plans := plans_of(kept)):
        named = [span for span in scan.spans if span in kept or span.may_be("NAME", "VALUE", "CONDITION", *PUNCTUATION)]
        plans = [*(_without(outcome, rest, contents, follows) or plans_of(named)), *plans]  # The aside may say who.
        return Diagnosis(
            "aside", _stretches(scan, {at for at, span in enumerate(scan.spans) if span not in kept}), plans
        )
    guessed = scan_question(scan.text, contents, language=scan.language, guess=True) if is_about_the_book else scan
    likely = outcome_of(guessed, contents, follows).plans if guessed.guessed and not guessed.unknown else []
    if names and is_about_the_book and not likely:
        plans = _with_likely_names(scan, names[0], contents, follows)[0]
        return Diagnosis(
            "unknown_name",
            names[:1],
            plans or ([] if scan.stands_out(names[0][0]) or not scan.of_kind("NAME") else plans_of(rest)),
        )
    if not is_about_the_book:
        return Diagnosis("off_topic", [], [])
    return Diagnosis("unknown_words", stretches, likely + _without(outcome, rest, contents, follows))


def _without(outcome: Outcome, rest: list[Span], contents: Contents, follows: Plan | None) -> list[Plan]:
    """The plans of what is left, less any word that only made sense with those that are gone."""
    for _ in range(_MOST_STRETCHES):
        shorter = outcome_of(replace(outcome.scan, spans=rest), contents, follows)
        if shorter.plans or not shorter.error or shorter.error.problem not in ("misplaced", "unknown_words"):
            return shorter.plans
        gone = {index for item in shorter.error.items for index in range(item.first, item.end)}
        if len(gone) > _MOST_STRETCHES:
            break
        rest = [span for index, span in enumerate(rest) if index not in gone]
    return []


def _stretches(scan: Scan, places: set[int]) -> list[list[Span]]:
    """Runs of these spans, with the small words inside them."""
    runs: list[list[int]] = []
    for place in sorted(places):
        if runs and all(span.may_be("LINK") for span in scan.spans[runs[-1][-1] + 1 : place]):
            runs[-1].append(place)
        else:
            runs.append([place])
    return [scan.spans[run[0] : run[-1] + 1] for run in runs]


def _is_about_the_book(scan: Scan) -> bool:
    known = [span for span in scan.of_kind(*_BOOK_WORDS) if not span.may_be("LINK", "UNIT")]
    is_plain = any(span.value("FIELD") == "exposure" and span.words.startswith(("expos", "encours")) for span in known)
    is_ours = bool(scan.of_kind("WE")) and bool(scan.of_kind("HOW_MUCH"))
    return (
        is_plain
        or is_ours
        or (
            bool(known)
            and len(scan.unknown)
            <= len(known) + len(scan.of_kind("BY", "TOP", "TOTAL", "QUANTITY", "DATE", "NAME", "OUR", "WE"))
        )
    )


def _without_asides(scan: Scan, stretches: list[list[Span]]) -> list[Span]:
    """The question without each clause that has unread words, if those words are most of what it says."""
    unread = {span for stretch in stretches for span in stretch}
    clauses = list(_clauses(scan))
    asides = [clause for clause in clauses if not unread.isdisjoint(clause)]
    is_mere_talk = all(
        sum(span.may_be(*_BOOK_WORDS) and span not in unread for span in clause)
        <= max(1, len(unread.intersection(clause)))
        for clause in asides
    )
    kept = [span for clause in clauses if clause not in asides for span in clause]
    return (
        kept
        if is_mere_talk and any(span.may_be(*_BOOK_WORDS, "TOTAL", "TOP", "FRESH", "DATA") for span in kept)
        else []
    )


def _clauses(scan: Scan) -> Iterator[list[Span]]:
    clause: list[Span] = []
    for index, span in enumerate(scan.spans):
        clause.append(span)
        is_a_request = at(scan.spans, index + 1).may_be("ASK", "WHAT", "HOW_MUCH") and span.may_be("AND", "COURTESY")
        if span.may_be(*PUNCTUATION) or is_a_request or index == len(scan.spans) - 1:
            yield clause
            clause = []


def _as_a_name(scan: Scan, stretch: list[Span], contents: Contents) -> list[Span] | None:
    """The stretch with the capitalised words around it, if it stands where a name would."""
    spans = scan.spans
    first, end = spans.index(stretch[0]), spans.index(stretch[-1]) + 1
    if any(span.senses and not span.may_be("LINK") for span in stretch):
        return None
    is_capitalised = scan.text[stretch[0].start].isupper() or scan.text.islower() or not scan.case_tells
    while (
        first
        and is_capitalised
        and (scan.stands_out(spans[first - 1]) or spans[first - 1].may_be("NAME"))
        and not spans[first - 1].may_be("LINK")
    ):
        first -= 1
    while is_capitalised and end < len(spans) and scan.stands_out(spans[end]):
        end += 1
    before, after = at(spans, first - 1), at(spans, end)
    is_an_object = (
        before.may_be("TO", "ON", "WITH") and not after.may_be(*NOUNS, "DET", "QUANTITY") and not before.may_be("IN")
    )
    is_an_object = is_an_object and (is_capitalised or at(spans, first - 2).may_be("FIELD"))
    is_a_subject = (
        (after.value("FIELD") == "exposure" and first == 0 and not stretch[-1].words.endswith("ed"))
        or after.words == "s"
        or (after.value("DIM") == "group" and is_capitalised)
    )
    is_listed = (before.may_be("AND") and at(spans, first - 2).may_be("NAME")) or (
        before.value("DIM") == "group" and is_capitalised
    )
    is_last = after.may_be("STOP") or end == len(spans)
    is_terse = (
        is_last
        and (before.value("FIELD") == "exposure" or before.may_be("HEADROOM"))
        and not scan.stands_out(spans[first])
        and not spans[first].words.endswith(("s", "e", "ed"))
    )
    is_marked = any(
        scan.stands_out(span) and scan.text[span.start + 1 : span.end].islower() for span in spans[first:end]
    )
    is_partial = vocabulary_of(contents).names.resembling(scan.text[stretch[0].start : stretch[-1].end])[1]
    fits = is_partial or is_marked or is_an_object or is_a_subject or is_listed or is_terse
    return spans[first:end] if fits and end - first <= _LONGEST_NAME else None


def _with_likely_names(
    scan: Scan, name: list[Span], contents: Contents, follows: Plan | None
) -> tuple[list[Plan], bool]:
    """The plans for whoever may be meant, and whether the words are the start of a name or a slip for one."""
    bearers, is_near = vocabulary_of(contents).names.resembling(scan.text[name[0].start : name[-1].end])
    first, end = scan.spans.index(name[0]), scan.spans.index(name[-1]) + 1
    tops = {contents.directory.top(one).key: contents.directory.top(one) for one in bearers}
    options = [[joined(name, {"NAME": [bearers]})]] if bearers else []
    if len(tops) == 1 < len(bearers):  # They are one family, so its group is the likeliest.
        options.insert(0, [joined(name, {"NAME": [list(tops.values())]}), joined(name, {"GROUP_LEVEL": [""]})])
    scans = (replace(scan, spans=[*scan.spans[:first], *option, *scan.spans[end:]]) for option in options)
    return [plan for one in scans for plan in outcome_of(one, contents, follows).plans], is_near
