"""Dates and periods as people write them. Relative ones count from a reporting date, never from the clock."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from probant.language.questions.span import Span, at, joined

_YEAR_FIRST = re.compile(r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?", re.ASCII)
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2(?P<year>(?:19|20)?\d\d)", re.ASCII)
_MONTH_AND_YEAR = re.compile(r"(?P<month>\d\d?)/(?P<year>20\d\d)", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(?P<day>\d\d?)/(?P<month>\d\d?)", re.ASCII)
_YEAR = re.compile(r"(?:19|20)\d\d", re.ASCII)
_TWO_DIGITS = re.compile(r"\d\d?", re.ASCII)
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er")
_FIRST = ("1 er", "premier")
DAY = timedelta(1)


class When(NamedTuple):
    """A day, a calendar period or a rolling window, before it is placed in time."""

    year: int | None = None
    month: int | None = None  # The period's last.
    day: int | None = None
    months: int = 1  # The period's length.
    shift: int | None = None  # For "last quarter": so many periods from the one that holds the reporting date.
    window: tuple[int, int] | None = None  # Months and days from the reporting date, negative for the past.
    use: str = ""  # end, start, now, date_before, last_year, or in_turn: it counts from the conversation's date.

    @property
    def is_a_point(self) -> bool:
        return self.day is not None or self.use in ("end", "start", "now", "date_before")

    def period(self, anchor: date, *, ahead: bool = False) -> tuple[date, date]:
        """Its first and last day. With no year it is the last such period, or the next. Raises ValueError."""
        if self.window:
            far = months_from(anchor, self.window[0]) + self.window[1] * DAY
            first, last = (far + DAY, anchor) if far < anchor else (anchor + DAY, far)
            return (far, far) if self.use == "end" else (first, last)
        if self.shift is not None:
            index = ((anchor.year * 12 + anchor.month - 1) // self.months + self.shift + 1) * self.months - 1
            is_unfinished = index > anchor.year * 12 + anchor.month - 1
            index -= self.months * (self.use == "end" and self.shift == 0 and is_unfinished and not ahead)
            year, month = index // 12, index % 12 + 1
        elif self.month:
            month, begins = self.month, self.month - self.months + 1
            year = self.year or anchor.year + (month < anchor.month if ahead else -(begins > anchor.month))
            year = anchor.year - 1 if self.use == "last_year" else year
        else:
            return anchor, anchor
        if self.day is not None:
            return date(year, month, self.day), date(year, month, self.day)
        return date(year, month - self.months + 1, 1), date(year, month, monthrange(year, month)[1])


TIMES = {
    "now": When(use="now"),
    "date_before": When(use="date_before"),
    "month_before": When(shift=-1, use="in_turn"),
    "month_after": When(shift=1, use="in_turn"),
    "quarter_end": When(months=3, shift=0, use="end"),
    "year_end": When(months=12, shift=0, use="end"),
}
for _unit, _months in (("month", 1), ("quarter", 3), ("year", 12)):
    TIMES |= {f"{word}_{_unit}": When(months=_months, shift=at) for at, word in enumerate(("last", "this", "next"), -1)}
    TIMES |= {f"over_{_unit}": When(window=(-_months, 0), use="over"), f"coming_{_unit}": When(window=(_months, 0))}


def months_from(day: date, months: int) -> date:
    """A month's last day leads to a month's last day."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = monthrange(year, month + 1)[1]
    return date(year, month + 1, last if (day + DAY).day == 1 else min(day.day, last))


def with_dates(spans: list[Span]) -> list[Span]:
    result: list[Span] = []
    index = 0
    while index < len(spans):
        end, when = _date_at(spans, index) or (index + 1, None)
        others = spans[index].senses if end == index + 1 else {}  # 2027 may be a number, and "may" a verb.
        result.append(joined(spans[index:end], {**others, "DATE": [when]}) if when else spans[index])
        index = end
    return result


def _date_at(spans: list[Span], index: int) -> tuple[int, When] | None:
    span = spans[index]
    if name := span.value("TIME"):
        end, year = _year_at(spans, index + 1) if name == "year_end" else (index + 1, None)
        return end, When(year, 12, months=12, use="end") if year else TIMES[name]
    if span.may_be("PERIOD"):
        return _month_first(spans, index)
    if span.value("NUMBER_WORD") == 20 and (tens := at(spans, index + 1).value("NUMBER_WORD") or 0) in (20, 30, 40):
        units = at(spans, index + 2).value("NUMBER_WORD") or 0  # "Twenty twenty-seven".
        return index + 2 + (0 < units < 10), When(int(2000 + tens + units * (units < 10)), 12, months=12)
    if span.may_be("NUMERAL", "NUMBER_WORD") or span.words in _FIRST:
        return _in_digits(spans, index) or _day_first(spans, index)
    return None


def _in_digits(spans: list[Span], index: int) -> tuple[int, When] | None:
    text = spans[index].words
    if _YEAR.fullmatch(text):
        period = at(spans, index + 1).value("PERIOD")
        if period and period[1] > 1:  # "2026 Q1".
            return index + 2, When(int(text), period[0], months=period[1])
        is_a_quantity = at(spans, index + 1).may_be("SCALE", "PERCENT")
        return None if is_a_quantity else (index + 1, When(int(text), 12, months=12))
    patterns = (_YEAR_FIRST, _DAY_FIRST, _MONTH_AND_YEAR, _DAY_AND_MONTH)
    if not (match := next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)):
        return None
    parts = {name: int(digits) for name, digits in match.groupdict().items() if digits}
    year, month, day = parts.get("year"), parts["month"], parts.get("day")
    if month > 12 and day:
        month, day = day, month
    return index + 1, When(year + 2000 if year is not None and year < 100 else year, month or 13, day)


def _day_first(spans: list[Span], index: int) -> tuple[int, When] | None:
    end, day = _day_at(spans, index)
    end += at(spans, end).words == "of"
    month, length = at(spans, end).value("PERIOD") or (0, 0)
    is_a_count = at(spans, index - 1).may_be("TOP") or at(spans, index - 1).value("DIM") == "stage"
    if day is None or length != 1 or is_a_count:
        return None
    end, year = _year_at(spans, end + 1, may_be_short=True)
    return end, When(year, month, day)


def _month_first(spans: list[Span], index: int) -> tuple[int, When]:
    month, length = spans[index].value("PERIOD")
    end, day = _day_at(spans, index + 1)
    if day is None or length > 1 or at(spans, end).may_be("SCALE", "PERCENT", "UNIT"):
        end, year = _year_at(spans, index + 1, may_be_short=length > 1)
        if not year and at(spans, end).value("TIME") == "last_year":
            return end + 1, When(month=month, months=length, use="last_year")
        return end, When(year, month, months=length)
    end, year = _year_at(spans, end)
    # "Feb-26" and "fin février 26" name a year, and "Feb 28" a day.
    is_a_year = year is None and 20 <= day < 28 and at(spans, index + 2).words not in _ORDINAL_ENDINGS
    return end, When(2000 + day, month) if is_a_year else When(year, month, day)


def _day_at(spans: list[Span], index: int) -> tuple[int, int | None]:
    span = at(spans, index)
    if span.words in _FIRST and at(spans, index + 1).may_be("PERIOD"):
        return index + 1, 1
    if span.may_be("NUMERAL") and _TWO_DIGITS.fullmatch(span.words):
        return index + 1 + (at(spans, index + 1).words in _ORDINAL_ENDINGS), int(span.words)
    if span.may_be("NUMBER_WORD") and at(spans, index + 1).may_be("PERIOD"):
        return index + 1, int(span.value("NUMBER_WORD"))
    return index, None


def _year_at(spans: list[Span], index: int, *, may_be_short: bool = False) -> tuple[int, int | None]:
    step = index + at(spans, index).may_be("COMMA", "OF")
    if _YEAR.fullmatch(at(spans, step).words):
        return step + 1, int(spans[step].words)
    if may_be_short and re.fullmatch("2[0-9]", at(spans, index).words):
        return index + 1, 2000 + int(spans[index].words)
    return index + (at(spans, index).words == "dernier"), None


def reporting_day(when: When, dates: list[date]) -> date | None:
    """The one reporting date that it names on its own, if there is one. A window names the date before it."""
    if when.use == "date_before":
        return dates[-2] if len(dates) > 1 else None
    try:
        first, last = when.period(dates[-1])
    except ValueError:
        return None
    day = first - DAY if when.window and not when.is_a_point else min(last, dates[-1]) if first <= dates[-1] else last
    fitting = (one for one in dates if one == day or (when.day is None and one.replace(day=1) == day.replace(day=1)))
    return max(fitting, default=None)
