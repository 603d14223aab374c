"""Which reporting dates a question is about."""

from datetime import date

from probant.language.questions.composing.sentence import Item, Sentence, UnreadableError
from probant.language.questions.dates import DAY, TIMES, When, months_from
from probant.language.questions.phrases.context import Time

NOW = Time("in", TIMES["now"])


def times_of(sentence: Sentence) -> list[Item]:
    """But for "now", which is the default."""
    return [item for item in sentence.find("time") if item.value != NOW]


def is_a_stretch(time: Time) -> bool:
    """Whether it names a length of time, and not the day at its end."""
    is_running = time.when == TIMES["this_year"] or (time.when.window is not None and not time.when.is_a_point)
    return is_running or time.relation in ("since", "between", "over", "within")


def read_dates(sentence: Sentence) -> None:
    query, items, now = sentence.query, times_of(sentence), sentence.find("time", value=NOW)
    is_traced = query.intent == "limits" and query.since is not None
    is_series, is_a_move = "date" in query.by or is_traced, query.looks_back or sentence.has("flow", "GONE")
    for item in now:  # "Loans that are still current" have a status.
        if (
            item.tagged("adjective")
            and item.follows("BE")
            and not item.follows("DET", "OUR")
            and sentence.after(item).kind == "nothing"
        ):
            raise UnreadableError("misplaced", item)
    sentence.take("time")
    is_discourse = now == sentence.items[:1] and len(sentence.items) > 1 and query.date  # "Now by sector".
    if now and not (is_discourse and not sentence.either(now[0])):
        query.date = None
    if (
        is_series
        and not items
        and sentence.earlier
        and "date" not in sentence.earlier.by
        and not sentence.earlier.since
    ):
        query.date = None  # After one date, "every month" goes on past it.
    if is_series and len(items) > 2 and all(one.value.relation == "in" for one in items):
        items = sorted(items, key=lambda one: _point(sentence, one))[:: len(items) - 1]
    if len(items) > (2 if is_a_move or is_series else 1) or (
        now and items and not (is_a_move or is_series) and sentence.has_link("AND")
    ):
        raise UnreadableError("two_dates", *items, *now)
    sentence.doubt(*(one for one in now if one.index), when=items and not (is_a_move or is_series))
    sentence.doubt(*items, when=sentence.has(tag="dated") and any(one.value.relation == "versus" for one in items))
    if len(items) == 2:
        _read_pair(sentence, items)
    elif items and now and (is_a_move or is_series) and not is_a_stretch(items[0].value):
        query.since = _point(sentence, items[0])
    elif items:
        _read_one(sentence, items[0], is_series=is_series, is_a_move=is_a_move)
    if not (is_a_move or is_series):
        sentence.doubt(*items, when=query.intent != "analysis" and any(is_a_stretch(one.value) for one in items))
        query.since = None
    elif is_traced and not query.since:
        query.since = sentence.context.contents.dates[0]
    sentence.doubt(*items, when=is_series and query.since == (query.date or sentence.context.contents.dates[-1]))
    if query.since and query.since >= (query.date or sentence.context.contents.dates[-1]) and not is_series:
        raise UnreadableError("which_period", *items)


def _read_pair(sentence: Sentence, items: list[Item]) -> None:
    """One is the end. The other may count from it: "February, against the month before"."""
    query = sentence.query
    end, start = sorted(
        items,
        key=lambda item: (
            item.value.relation not in ("in", "until")
            or item.value.when.use in ("in_turn", "date_before")
            or is_a_stretch(item.value)
        ),
    )
    if end.value.relation not in ("in", "until") or start.value.to:
        raise UnreadableError("two_dates", *items)
    query.date, when = _point(sentence, end), start.value.when
    if when.window and not when.is_a_point:
        query.since = _in_month(sentence, start, when.period(query.date)[0] - DAY)
    else:
        query.since, query.date = sorted([_point(sentence, start), query.date])


def _read_one(sentence: Sentence, item: Item, *, is_series: bool, is_a_move: bool) -> None:
    query, (relation, when, to), latest = sentence.query, item.value, sentence.context.contents.dates[-1]
    if when.window and when.window > (0, 0):
        raise UnreadableError("no_such_date", item)
    sentence.doubt(
        item,
        when=(relation == "until" or (item.follows("TO") and not item.follows("AT"))) and sentence.has(tag="dated"),
    )  # It may close that period.
    is_after_a_term = sentence.is_follow_up and query.says("maturity_date") and not sentence.has(tag="dated")
    sentence.doubt(item, when=is_after_a_term and not (item.follows("AT") or is_a_move or is_series))
    if relation in ("before", "after") or (relation == "onward" and not is_series):
        raise UnreadableError("misplaced", item)
    if when.use == "then":
        query.since, query.date = query.date or query.since, None
    elif relation == "between":
        query.since, query.date = sorted([_point(sentence, item), _point(sentence, item, to)])
    elif relation in ("since", "versus", "onward") and (when.is_a_point or not when.window):
        query.since = _point(sentence, item)
        if query.since == latest:  # Nothing has moved since the latest date, so "since March" means in it.
            sentence.doubt(item, when=when.use != "now" and not query.date)
            query.since, query.date = query.date or _start(sentence, item), None
        elif query.date and query.since >= query.date:
            query.since, query.date = query.date, query.since if query.since > query.date else None
    elif when.is_a_point or relation == "until" or not (is_series or is_a_move):
        is_averaged = (
            when.months > 1 and query.says("mean", "max", "min", "median") and (item.tagged("during") or not when.use)
        )
        sentence.doubt(item, when=is_averaged or (when.months == 12 and not when.use))  # It may be meant over time.
        is_just_ahead = not when.year and when.month == latest.month % 12 + 1 and when.use != "last_year"
        sentence.doubt(
            item,
            when=is_just_ahead
            and not (
                sentence.has_link("past") or {"last", "dernier"} & set(sentence.context.scan.text.lower().split())
            ),
        )  # Next month, or a year ago?
        day = _point(sentence, item)
        is_compared = is_a_move and (when.use == "date_before" or (when.window and not sentence.is_follow_up))
        query.since, query.date = (
            (day, None) if is_compared else (query.since if query.since and query.since < day else None, day)
        )
    else:
        _read_period(sentence, item, is_series=is_series)


def _read_period(sentence: Sentence, item: Item, *, is_series: bool) -> None:
    query, when, dates = sentence.query, item.value.when, sentence.context.contents.dates
    first, last = _period(sentence, item, when)
    inside = [day for day in dates if first <= day <= last]
    if not inside:
        raise UnreadableError("no_such_date", item)
    if when.shift == -1 and not is_series and not sentence.is_follow_up and sentence.either(item):
        query.since, query.date = (
            inside[-1],
            None,
        )  # Early in April, "last month" is the one that ends at the latest date.
        return
    sentence.doubt(item, when=is_series and first < dates[0].replace(day=1) and when.window)  # The book is younger.
    since = inside[0] if is_series else _start(sentence, item)
    default = dates[0] if is_series else max((day for day in dates if day < inside[-1]), default=None)
    query.since, query.date = (
        None if since == default else since,
        None if when.window or when.shift == 0 else inside[-1],
    )


def _period(sentence: Sentence, item: Item, when: When) -> tuple[date, date]:
    latest = sentence.context.contents.dates[-1]
    try:
        return when.period((sentence.query.date or latest) if when.use == "in_turn" else latest)
    except ValueError:
        raise UnreadableError("no_such_date", item) from None


def _start(sentence: Sentence, item: Item) -> date:
    """The reporting date just before a period. Where the book begins within it, its first date is likely meant."""
    dates, (first, _) = sentence.context.contents.dates, _period(sentence, item, item.value.when)
    if item.value.when.is_a_point:
        return _checked(sentence, item, dates[-2] if len(dates) > 1 else None)
    if first <= dates[0] < dates[-1]:
        sentence.doubt(item)
        return dates[0]
    return _in_month(sentence, item, first - DAY)


def _point(sentence: Sentence, item: Item, other: When | None = None) -> date:
    dates, when = sentence.context.contents.dates, other or item.value.when
    if when.use == "date_before":
        return _checked(
            sentence, item, max((day for day in dates if day < (sentence.query.date or dates[-1])), default=None)
        )
    first, last = _period(sentence, item, when)
    is_an_opening = when.day == 1 and item.value.relation in ("since", "between") and not other and last not in dates
    if when.use == "start" or is_an_opening:
        return _in_month(sentence, item, first - DAY)
    if when.day is not None or (when.window and when.window[1]):
        return _checked(sentence, item, last)
    is_running = first <= dates[-1] <= last and (when.use != "end" or months_from(dates[-1], 1) > last)
    return dates[-1] if is_running else _in_month(sentence, item, last)


def _in_month(sentence: Sentence, item: Item, day: date) -> date:
    inside = (one for one in sentence.context.contents.dates if one.replace(day=1) == day.replace(day=1))
    return _checked(sentence, item, max(inside, default=None))


def _checked(sentence: Sentence, item: Item, day: date | None) -> date:
    if day is None or day not in sentence.context.contents.dates:
        raise UnreadableError("no_such_date", item)
    return day
