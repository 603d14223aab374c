"""Times, and conditions on a deal's own dates."""

from datetime import date

from probant.language.query import Json, joined, one_of
from probant.language.questions.dates import DAY, When, months_from
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import IN_DAYS, IN_MONTHS, Context, Time, phrase
from probant.language.questions.quantities import Quantity

_LONGEST = 100 * 365


def _length(amount: Quantity, sign: int) -> tuple[int, int] | None:
    """In months and days."""
    months, days = (amount.value * table.get(amount.unit, 0) for table in (IN_MONTHS, IN_DAYS))
    is_whole = months % 1 == days % 1 == 0 and 0 < months * 30 + days < _LONGEST
    return (sign * int(months), sign * int(days)) if is_whole else None


def _window(parts: tuple[Phrase, ...], sign: int, use: str = "") -> Phrase | None:
    amount = parts[0].value._replace(unit=parts[1].value) if len(parts) > 1 else parts[0].value
    length = _length(amount, sign)
    return Phrase("DATE", When(window=length, use=use)) if length else None


def past(context: Context, *parts: Phrase) -> Phrase | None:
    return _window(parts, -1)


def last_one(context: Context, part: Phrase) -> Phrase | None:
    """ "Last June"."""
    is_this_one = part.value.month == context.contents.dates[-1].month
    return part if part.value.month and not (part.value.year or is_this_one) else None


def coming(context: Context, *parts: Phrase) -> Phrase | None:
    return _window(parts, 1)


def ago(context: Context, *parts: Phrase) -> Phrase | None:
    return _window(parts, -1, "end")


def end(context: Context, part: Phrase) -> Phrase | None:
    when: When = part.value
    is_of_the_month = any(
        span.words in ("month", "mois") for span in context.scan.spans[max(0, part.first - 2) : part.first]
    )
    is_kept = when.use or (is_of_the_month and not any(span.words in ("fin", "end") for span in context.scan.spans))
    return part if is_kept else Phrase("DATE", when._replace(use="end"))


def year(context: Context, part: Phrase) -> Phrase | None:
    return part if part.value.year and part.value.months == 12 else None


def start(context: Context, part: Phrase) -> Phrase | None:
    return None if part.value.is_a_point else Phrase("DATE", part.value._replace(use="start"))


def at(context: Context, when: Phrase) -> Phrase:
    return phrase("time", Time("in", when.value))


def related(context: Context, relation: Phrase, when: Phrase) -> Phrase | None:
    """A bare length, as in "over six months", runs back unless it is said of a maturity."""
    if when.kind == "DATE":
        return phrase("time", Time(relation.value, when.value))
    is_said_better = relation.value == "until" and "within" in context.scan.spans[relation.first].senses.get(
        "RELATION", []
    )
    window = None if is_said_better else past(context, when)
    return window and phrase("time", Time(relation.value, window.value._replace(use="length")))


def corrected(context: Context, relation: Phrase, when: Phrase) -> Phrase | None:
    """ "Since the summer, say the end of July"."""
    return related(context, relation, when) if relation.value == "since" else None


def in_term(context: Context, amount: Phrase) -> Phrase | None:
    return related(context, Phrase("RELATION", "within"), amount)


def versus(context: Context, when: Phrase) -> Phrase:
    return phrase("time", Time("versus", when.value))


def since(context: Context, when: Phrase) -> Phrase:
    return phrase("time", Time("since", when.value))


def since_then(context: Context) -> Phrase:
    return phrase("time", Time("since", When(use="then")))


def period(context: Context, first: Phrase, second: Phrase) -> Phrase:
    """In "between January and March 2026" the year holds for both."""
    start, stop = first.value, second.value
    if start.month and stop.month and stop.year and not start.year:
        start = start._replace(year=stop.year - (start.month > stop.month))
    return phrase("time", Time("between", start, stop))


def onward(context: Context, when: Phrase, op: Phrase) -> Phrase | None:
    relation = {">=": "onward", "<=": "until"}.get(op.value)
    return phrase("time", Time(relation, when.value)) if relation else None


def within(context: Context, name: str, time: Time) -> Json | None:
    """The condition that a date of the deal lies in this time."""
    when, relation, ahead = time.when, time.relation, name == "maturity_date"
    if when.use == "length" and when.window and ahead:
        when = when._replace(window=(-when.window[0], -when.window[1]))
    try:
        first, last = when.period(context.anchor, ahead=ahead)
        stop = time.to.period(context.anchor, ahead=ahead)[1] if time.to else last
    except ValueError:
        return None
    if when.use == "date_before":
        first = last = max((day for day in context.contents.dates if day < context.anchor), default=first)
    is_an_end = when.use in ("end", "date_before", "now") or (when.day is not None and last in context.contents.dates)
    opening = last + DAY if is_an_end and not time.to else last if when.use == "end" else first
    if relation in ("in", "over", "within"):
        if when.use == "end" and relation == "within":  # "D'ici fin 2026".
            return {"field": name, "op": "<=", "value": str(last)}
        if when.is_a_point and (when.day is None or is_an_end):
            return None
        is_a_year = (
            when.months == 12 and when.year and (year := name.replace("date", "year")) in context.vocabulary.fields
        )
        return one_of(year, [str(when.year)]) if is_a_year and year != name else _between(name, first, last)
    bounds = {
        "since": (">=", opening),
        "onward": (">=", first),
        "after": (">", first - DAY if when.window and not ahead else last),
        "before": ("<=", last) if when.use == "end" else ("<", last if when.window and ahead else first),
        "until": ("<=", last),
    }
    if relation == "between":
        return _between(name, opening, stop) if opening <= stop else None
    return {"field": name, "op": bounds[relation][0], "value": str(bounds[relation][1])} if relation in bounds else None


def also_within(context: Context, name: str, time: Time) -> list[Json]:
    """Early in April, what began "last month" may have begun in the month that ends at the latest date."""
    is_last = time.relation == "in" and time.when.shift == -1 and not time.when.use and time.when.months < 12
    other = within(context, name, Time("in", time.when._replace(shift=0))) if is_last else None
    return [other] if other else []


def _between(name: str, first: date, last: date) -> Json:
    return {"field": name, "op": "between", "value": str(first), "to": str(last)}


def dated(context: Context, *parts: Phrase) -> list[Phrase]:
    word, time = sorted(parts, key=lambda part: part.kind in ("time", "DATE"))
    said: Time = time.value if time.kind == "time" else Time("in", time.value)
    is_a_bound = said.when.use == "length" and context.scan.spans[time.first].may_be("OP")  # "Over five years".
    is_a_day = word.kind == "DATE_FIELD" and said.to and said.when.day  # Both ends count, as the renderer means it.
    condition = None if is_a_bound else within(context, word.value, said)
    if condition and is_a_day:
        condition["value"] = str(said.when.period(context.anchor, ahead=word.value == "maturity_date")[0])
    conditions = [condition, *also_within(context, word.value, said)] if condition else []
    return [phrase("condition", one, "dated", *["rolling"] * bool(said.when.window)) for one in conditions]


def in_years(context: Context, word: Phrase, first: Phrase, joint: Phrase, second: Phrase) -> Phrase | None:
    """ "Maturing in 2026 and 2027"."""
    tests = [within(context, word.value, Time("in", one.value)) or {} for one in (first, second)]
    is_a_list = all("in" in one for one in tests) and not any(span.may_be("BETWEEN") for span in context.scan.spans)
    return phrase("condition", joined("any", tests), "dated", joint.kind) if is_a_list else None


def term(context: Context, bound: Phrase) -> Phrase | None:
    """ "L'encours à plus de cinq ans"."""
    before = context.scan.spans[bound.first - 1]
    is_of_deals = bound.first and (
        before.value("FIELD") == "exposure" or before.may_be("VALUE") or before.value("DIM") == "deal"
    )
    is_a_term = bound.value.value.unit == "years" and context.words(bound).startswith("a ")
    return dated_by_term(context, bound) if is_of_deals and is_a_term else None


def dated_by_term(context: Context, *parts: Phrase) -> Phrase | None:
    """ "Maturing in more than five years", "under six months to run"."""
    bound, *words = sorted(parts, key=lambda part: part.kind != "bound")
    name = words[0].value if words else "maturity_date"
    sign = 1 if name == "maturity_date" else -1
    lengths = [_length(one, sign) for one in (bound.value.value, bound.value.to) if one]
    if not all(lengths) or sign < 0 or bound.value.op == "=":
        return None
    days = [months_from(context.anchor, one[0]) + one[1] * DAY for one in lengths if one]
    test = (
        _between(name, days[0] + DAY, days[1])
        if bound.value.to
        else {"field": name, "op": bound.value.op, "value": str(days[0])}
    )
    return phrase("condition", test, "dated", "rolling")
