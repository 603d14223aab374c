"""What the grammar makes of a question: no plan, one, or several."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from probant.book.release.contents import Contents
from probant.language.query import Query, is_plain, parts_of, plan_of, query_of
from probant.language.questions.composing import Item, Sentence, UnreadableError, compose
from probant.language.questions.composing.additions import NoAdditionError, add_to
from probant.language.questions.composing.contradictions import holds_for_no_row
from probant.language.questions.composing.named import TOPICS
from probant.language.questions.cuts import Cut, cuts_of
from probant.language.questions.expectation import Said
from probant.language.questions.lexer import NOUNS, Scan, scan_question
from probant.language.questions.parser import PHRASE_COST, Phrase, parse
from probant.language.questions.phrases import Context, build
from probant.language.questions.span import MOST_SPANS, SEALED, Span
from probant.model.plan import Plan

Composer = Callable[[Sentence, Query | None], Query]
MOST_CHOICES = 3
_MOST_NOUNS = 32  # The time to parse a list grows as the cube of its length.
_MOST_TRIES, _MOST_RECUTS = 24, 4
_TERMS = (
    *NOUNS,
    "NAME",
    "UNREAD",
    "COMMAND",
    "QUANTITY",
    "DATE_FIELD",
    "LARGE",
    "LIMIT",
    "TIER1",
    "OP",
    "EXCEPT",
    "NO",
)


@dataclass
class Outcome:
    """A plan is certain only if it is the one plan, and nothing was guessed on the way to it."""

    scan: Scan
    plans: list[Plan] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)  # One for each plan.
    unsure: list[Span] = field(default_factory=list)  # What has several readings, or only a likely one.
    error: UnreadableError | None = None
    asks_twice: bool = False
    said: Said | None = None  # For the second opinion, which knows only analyses and no follow-ups.

    @property
    def is_certain(self) -> bool:
        return len(self.plans) == 1 and not self.unsure


def outcome_of(scan: Scan, contents: Contents, follows: Plan | None) -> Outcome:
    """A question that goes on to ask for more is read in its parts, so that neither bends the other."""
    if not 0 < len(scan.spans) <= MOST_SPANS or len(scan.of_kind("VALUE", "NAME", "FIELD")) > _MOST_NOUNS:
        return Outcome(scan, error=UnreadableError("too_long" if scan.spans else "off_topic"))
    earlier = query_of(follows) if follows else None
    apart: list[tuple[Cut, Outcome, UnreadableError | None]] = []
    for cut in cuts_of(scan.spans):
        start = None if cut.is_a_heading else earlier
        main = _whole(replace(scan, spans=cut.main), contents, start) if cut.main else _given(scan, follows)
        added = [_whole(replace(scan, spans=cut.addition), contents, query, add_to) for query in main.queries]
        if added and all(one.plans for one in added):
            parts = _together(scan, main, added)
            if parts.is_certain or any(one.unsure for one in added):
                return parts
            whole = _whole(scan, contents, earlier)  # The addition may tell what the main question means.
            return whole if whole.is_certain and whole.plans[0] in parts.plans else parts
        apart += [(cut, main, added[0].error)] if added and cut.asks_again else []
    whole = _whole(scan, contents, earlier)
    return _as_two(whole, *apart[0], contents) if apart else whole


def _given(scan: Scan, plan: Plan | None) -> Outcome:
    return Outcome(scan, [plan], [query_of(plan)]) if plan else Outcome(scan)


def _together(scan: Scan, main: Outcome, added: list[Outcome]) -> Outcome:
    plans, queries = [plan for one in added for plan in one.plans], [query for one in added for query in one.queries]
    return Outcome(scan, plans, queries, [span for one in (main, *added) for span in one.unsure], said=main.said)


def _as_two(whole: Outcome, cut: Cut, main: Outcome, error: UnreadableError | None, contents: Contents) -> Outcome:
    """One answer may not hold both asks. Each is offered, and then whatever the sentence makes as one."""
    is_named = any(one.intent != "analysis" for one in whole.queries) or any(
        one.may_be(*TOPICS) for one in cut.addition
    )
    if whole.plans and (is_named or isinstance(error, NoAdditionError)):
        return whole
    second = _whole(replace(whole.scan, spans=cut.addition), contents, main.queries[0])
    if not (whole.plans or second.plans):
        return whole
    plans = [*main.plans[:1], *second.plans[:1], *whole.plans[:1], *second.plans[1:]]
    return Outcome(
        whole.scan, [one for at, one in enumerate(plans) if one not in plans[:at]], unsure=cut.addition, asks_twice=True
    )


def _whole(scan: Scan, contents: Contents, earlier: Query | None, composer: Composer = compose) -> Outcome:
    if not scan.spans:
        return Outcome(scan)
    outcome = _at(contents.dates[-1], scan, contents, earlier, composer)
    day = outcome.plans[0].date if outcome.plans else None
    # "The next 90 days" run from the question's own reporting date, which only the plan tells.
    if day and day != contents.dates[-1] and "_date" in repr(outcome.plans):
        return _at(day, scan, contents, earlier, composer)
    return outcome


def recut(outcome: Outcome, contents: Contents, follows: Plan | None) -> Outcome:
    """The longest phrase may be the wrong one: "hold on" in "what we hold on Olmeda". Terms are never taken apart."""
    scan, error = outcome.scan, outcome.error
    if outcome.plans or not error or error.problem != "unknown_words":
        return outcome
    near = sorted({at for item in error.items for at in range(max(0, item.first - 1), item.end + 1)})
    spans = [span for span in scan.spans if scan.spans.index(span) in near and not span.may_be(*_TERMS)]
    for span in spans[:_MOST_RECUTS] if len(error.items) < _MOST_RECUTS else []:
        other = scan_question(scan.text, contents, language=scan.language, recut=span.start)
        is_new = [one.words for one in other.spans] != [one.words for one in scan.spans]
        if is_new and not other.unknown and (found := outcome_of(other, contents, follows)).plans:
            return found
    return outcome


def _at(anchor: date, scan: Scan, contents: Contents, earlier: Query | None, composer: Composer) -> Outcome:
    def inner(phrases: tuple[Phrase, ...]) -> Query | None:
        found = (
            one for one in _readings(phrases, context, None, compose) if isinstance(one, tuple) and not one[1].doubts
        )
        return next(found, (None, None))[0]

    context = Context(contents, scan, anchor, inner)
    rows, outcome = parse(scan.spans, scan.language, partial(build, context)), Outcome(scan)
    cheapest, found_at, slack = rows[0][0], None, 2 * PHRASE_COST if composer is compose else PHRASE_COST - 3
    unsure: list[Item] = []
    for cost, phrases in rows:
        if cost > (cheapest + slack if found_at is None else found_at):
            break
        readings = list(_readings(phrases, context, earlier, composer))
        errors = [one for one in readings if isinstance(one, UnreadableError)]
        outcome.error = outcome.error or next(iter(errors), None)
        for query, sentence in _side_by_side([one for one in readings if isinstance(one, tuple)]):
            try:
                plan = _checked(query, sentence)
            except UnreadableError as error:
                outcome.error = outcome.error or error
                continue
            found_at = cost
            is_a_fallback = cost >= cheapest + PHRASE_COST - 2  # It breaks up a phrase that the grammar had found.
            unsure += sentence.doubts + (sentence.items[:1] if is_a_fallback else [])
            # That a fork's other way gives no plan does not show that it was not meant.
            unsure += [item for item, _ in sentence.forks] if errors else []
            if plan not in outcome.plans:
                unsure += [item for item, _ in sentence.forks] or sentence.items if outcome.plans else []
                outcome.plans.append(plan)
                outcome.queries.append(query)
                is_open = query.intent == "analysis" and not (sentence.earlier or scan.of_kind(*SEALED))
                outcome.said = outcome.said or (Said(scan.spans, query) if is_open else None)
        if (
            outcome.error
            and outcome.error.problem in ("not_loaded", "no_such_date", "command", "unknown_name")
            and found_at is None
        ):
            found_at = cost
    # A step may have made an item that no word stands for.
    outcome.unsure = [span for item in unsure for span in scan.spans[item.first : item.end] or scan.spans]
    return outcome


def _readings(
    phrases: tuple[Phrase, ...], context: Context, earlier: Query | None, composer: Composer
) -> Iterator[tuple[Query, Sentence] | UnreadableError]:
    """One for each way through the sentence's forks."""
    waiting: list[tuple[int, ...]] = [()]
    for picks in waiting:
        sentence = Sentence(phrases, context, picks)
        try:
            yield composer(sentence, earlier and replace(earlier)), sentence
        except UnreadableError as error:
            yield error
        for place, (_, count) in list(enumerate(sentence.forks))[len(picks) :]:
            taken = (*picks, *[0] * (place - len(picks)))
            waiting += [(*taken, other) for other in range(1, count) if len(waiting) < _MOST_TRIES]


def _side_by_side(readings: list[tuple[Query, Sentence]]) -> list[tuple[Query, Sentence]]:
    """Readings that differ only in what they measure fit in one answer, where each figure has its name."""
    queries = [replace(query, measures=[]) for query, _ in readings]
    measures = [one for query, _ in readings for one in query.measures]
    if len(readings) < 2 or any(one != queries[0] or one.n or one.having or one.assume for one in queries):
        return readings
    if any(
        sentence.doubts or sentence.is_follow_up or is_plain(query, sentence.context.contents)
        for query, sentence in readings
    ):
        return readings
    return [
        (
            replace(queries[0], measures=[one for at, one in enumerate(measures) if one not in measures[:at]]),
            readings[0][1],
        )
    ]


def _checked(query: Query, sentence: Sentence) -> Plan:
    context = sentence.context
    try:
        plan = plan_of(query, context.contents)
    except ValueError:
        raise UnreadableError("too_much", *sentence.items) from None
    is_spelled_out = context.scan.of_kind("COUNTING", "COMES_FROM")
    scopes = [query.where, *([*query.where, one["where"]] for one in parts_of(query.measures) if "where" in one)]
    if not is_spelled_out and any(holds_for_no_row(context, one) for one in scopes):
        raise UnreadableError("misplaced", *sentence.every("condition"))
    needed = context.fields_in([query.measures, query.where, query.by, query.assume, query.extras.get("by")])
    needed |= query.extras.get("deal", {}).keys() - {"new"}
    if lacking := sorted(needed - context.contents.fields - {"date"}):
        items = [
            one
            for one in sentence.items
            if lacking[0] in context.fields_in([one.value] if one.kind != "threshold" else list(one.value))
        ]
        raise UnreadableError("not_loaded", Item("field", lacking[0]), *(items or sentence.items))
    return plan
