"""Whether a question asks for a level, a change or a series of dates."""

from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from probant.language.query import EXPOSURE, Json, kind_of, one_of
from probant.language.questions.composing.nouns import things_of
from probant.language.questions.composing.periods import NOW, is_a_stretch, times_of
from probant.language.questions.composing.sentence import ARTICLES, MOVES, Item, Sentence, UnreadableError
from probant.language.questions.dates import TIMES, reporting_day
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import Bound
from probant.language.questions.phrases.times import related
from probant.language.questions.quantities import Quantity
from probant.language.rendering import unit_of

_LOOKING_BACK = ("stage_before", "rating_before", "rating_move", "change", "growth")
_WAYS = {"worse": "up", "better": "down"}  # For a measure of risk.
_RELATIVE = ("growth", "change")


class Move(NamedTuple):
    cue: Item
    kinds: tuple[str, ...] = ("change",)
    direction: str | None = None  # up or down.

    def of(self, measure: Json) -> list[Json]:
        inner = measure[kind_of(measure)] if kind_of(measure) in _RELATIVE else measure
        return [{kind: inner} for kind in self.kinds]


def read_comparisons(sentence: Sentence) -> None:
    """Words of change that compare things and not dates, and others that compare nothing."""
    if sentence.has("SPLIT", tag="break"):  # "Break the book down".
        sentence.take("DIRECTION", tag="particle")
    for cue in sentence.find("VERSUS", "DIRECTION", "MORE"):  # "Higher than the average".
        mean = sentence.after(cue)
        is_bare = mean.kind == "AGGREGATE" and mean.follows("DET") and sentence.after(mean).kind == "nothing"
        if is_bare and sentence.has("DIRECTION", "MORE"):
            raise UnreadableError("misplaced", cue, mean)
    _read_worsening(sentence)
    for item in sentence.find("threshold", tag="field"):  # "Cut their exposure by over 2m" bounds the change.
        verb, first = sentence.before(item), sentence.context.scan.spans[item.first]
        if verb.kind == "DIRECTION" and item.lead and item.lead <= ARTICLES and first.may_be("FIELD"):
            measure, test = item.value
            unit = "money" if unit_of(measure, sentence.context.contents) == "money" else "points"
            sizes = [Quantity(Decimal(test[key]), unit) for key in ("value", "to") if key in test]
            item.become("measure", [measure])
            sentence.insert(item.index + 1, Item("bound", Bound(test["op"], *sizes), first=item.first, end=item.end))
    for cue in sentence.find("FACTOR") if times_of(sentence) else []:  # "Doubled since June".
        rate = Decimal(cue.value) - 1
        cue.become("DIRECTION", "up" if rate > 0 else "down")
        sentence.insert(cue.index + 1, Item("bound", Bound(">=", Quantity(abs(rate), "percent"))))
    for length in sentence.find("QUANTITY") if sentence.has("TREND") else []:  # "Historique 12 mois".
        if time := related(sentence.context, Phrase("RELATION", "over"), Phrase("QUANTITY", length.value)):
            length.become("time", time.value)
    steps = [one for one in times_of(sentence) if one.value.when == TIMES["over_month"] and one.tagged("stepping")]
    is_a_series = sentence.has("TREND") or sentence.says("date")
    if steps and (is_a_series or any(is_a_stretch(one.value) for one in times_of(sentence) if one not in steps)):
        steps[0].become("TREND", None)  # "Month on month since November".
    if times_of(sentence):
        return
    extremes = [one for one in sentence.every("AGGREGATE") if one.value in ("min", "max")]
    sentence.doubt(*sentence.find("CHANGE", tag="gap"), when=extremes)  # Both are given, and not their difference.
    two = sentence.query.measures if not sentence.query.looks_back and len(sentence.find()) == 1 else []
    for cue in sentence.find("CHANGE", tag="gap") if len(two) == 2 else []:  # After two measures, "the difference?"
        cue.become("measure", [*two, {"minus": two}], "closed")
    for pair in sentence.find("condition", tag="between") if sentence.has("CHANGE", tag="gap") else []:
        ends = [pair.value["value"], pair.value["to"]]  # "The difference between stage 2 and stage 3".
        pair.become("condition", one_of(pair.value["field"], ends), "VERSUS")
    is_across = (
        sentence.items[0].kind == "DIM" and sentence.items[0].tagged("plural") and sentence.items[0].follows("IN")
    )
    sentence.doubt(*sentence.find("CHANGE", tag="gap"), when=is_across)  # "Across ratings, how does it differ?"
    is_a_pair = sentence.has("BETWEEN") or sentence.has("VERSUS") or sentence.has("condition", tag="VERSUS")
    for cue in sentence.find("CHANGE", tag="gap") if is_a_pair else []:
        cue.kind = "COMPARE"
        sentence.take("BETWEEN")
    choices = sentence.find("condition", tag="OR")
    for cue in sentence.find("TOP", "DIRECTION", "MORE", tag="comparative") if choices else []:
        cue.kind = "COMPARE"  # "Which is larger, A or B?"
        noun = sentence.after(cue)
        if noun.kind == "DIM" and noun.tagged("plural") and not noun.lead:  # "More clients in Spain or in Italy?"
            noun.become("measure", [{"count": noun.value}], "count")
        choices[0].tags.add("VERSUS")


def _read_worsening(sentence: Sentence) -> None:
    """ "Dégradé" and "relevé" are said of a rating, and of any figure too."""
    figures = [one for one in sentence.find("measure") if one.value != [EXPOSURE] and not one.tagged("count")]
    for item in sentence.find("condition") if figures and not sentence.has("DIM", value="rating") else []:
        ways = item.tags & {"worse", "up", "down"}
        is_an_epithet = not item.lead and sentence.before(item).kind in ("DIM", "condition", "measure")
        is_of_the_figure = item.follows("BE") and not any(map(things_of, sentence.items)) and not item.tagged("plural")
        is_of_the_figure = is_of_the_figure and unit_of(figures[0].value[0], sentence.context.contents) == "fraction"
        if ways and not is_an_epithet and (is_of_the_figure or not sentence.either(item)):
            item.become("DIRECTION", ways.pop())


def read_move(sentence: Sentence, measures: list[Item], *, is_listed: bool) -> tuple[Move | None, bool]:
    """The change that is asked for, and whether the lines are dates."""
    times, cues = times_of(sentence), sentence.take(*MOVES)
    closed = [one for one in measures if one.tagged("change")]
    is_dated = sentence.has("DIM", value="date") or any("date" in one.value for one in sentence.every("by"))
    trends = sentence.take("TREND")
    is_series, is_soft = is_dated or bool(trends), bool(cues) and all(one.value == "soft" for one in cues)
    is_soft = is_soft and (is_series or not sentence.has("IN_PERCENT") or sentence.has("condition"))
    if len(times) == 1 and times[0].value.relation == "in" and cues:
        is_compared = cues[0].tagged("comparative") or (
            times[0].follows("ON") and not sentence.is_french
        )  # "Up on last month".
        times[0].value = times[0].value._replace(relation="versus" if is_compared else "in")
    if trends and not is_dated and any(one.value.relation == "versus" for one in times):  # "March against February".
        is_series = not trends[0].tagged("monthly") and bool(sentence.either(trends[0]))
    elif trends and trends[0].tagged("monthly") and not (is_dated or times or is_soft) and (cues or closed):
        is_series = bool(sentence.either(trends[0]))  # "The monthly change" may be the last month's.
    elif is_soft and not (is_series or is_listed):
        is_long = any(one.tagged("dates") or (one.value.when.window or (0,))[0] < -3 for one in times)
        is_long = is_long or (cues[0].tagged("history") and any(_spans_a_quarter(sentence, one) for one in times))
        is_a_history = cues[0].tagged("history") and not times and len(sentence.context.contents.dates) > 2
        is_a_year = any(one.value.relation == "over" and one.value.when.months == 12 for one in times)
        is_series = is_long or ((is_a_history or is_a_year) and not sentence.either(cues[0]))
    if (
        cues
        and not is_series
        and any(one.tagged("stepping") and one.follows("COMMA") for one in times)
        and sentence.either(times[0])
    ):
        sentence.use(times[0])  # "The growth, month on month".
        is_series = True
    if (
        cues
        and not is_listed
        and any(one.tagged("dates") or (one.follows("ASK") and one.value.when.window) for one in times)
    ):  # "Rising? Last three month-ends".
        is_series = True
    if is_series and (is_soft or not (cues or closed)):
        return None, True
    if not (cues or closed):
        return _implied(sentence, times)
    sentence.take("COMPARE", "DRIVERS", "VERSUS")
    # In "the change in the loans started from 2020 to 2021" it may be those years that are compared.
    periods = [
        one for one in sentence.every("condition", tag="dated") if sentence.context.family_of(one.value) == "start_date"
    ]
    sentence.doubt(*periods, when=not times)
    is_relative = (
        sentence.take("IN_PERCENT") or sentence.has("TOP", value="fastest") or sentence.has("CHANGE", value="growth")
    )
    is_relative = is_relative or any(one.value.value.unit == "percent" for one in sentence.find("bound"))
    directions = {_WAYS.get(one.value, one.value) for one in cues if one.kind == "DIRECTION"}
    ways = [one for one in cues if one.kind == "DIRECTION"]
    is_twice = any(sentence.between(*pair) & {"AND"} for pair in pairwise(ways))
    sentence.doubt(*ways, when=is_twice and (is_listed or len(directions) > 1))  # "Exposure fell but provisions rose".
    move = Move(
        (cues or closed)[0],
        _RELATIVE if is_relative else ("change",),
        directions.pop() if len(directions) == 1 else None,
    )
    return move if cues or is_relative or sentence.find("bound") else None, is_series


def _implied(sentence: Sentence, times: list[Item]) -> tuple[Move | None, bool]:
    """With no word of change, "versus December" still asks for one, and "over six months" for a series."""
    query = sentence.query
    if query.says("change"):
        sentence.take("DRIVERS")
        if cues := sentence.take("IN_PERCENT"):
            return Move(cues[0], _RELATIVE), False
    has_moved = sentence.has("flow", "GONE", "MIGRATION") or sentence.says(*_LOOKING_BACK) or query.looks_back
    if has_moved or "date" in query.by or not times:
        return None, False
    item, time = times[0], times[0].value
    if (time.relation, time.when.use) == ("within", "length"):  # "In three months" is a forecast.
        raise UnreadableError("no_such_date", item)
    is_late = query.says("past_due") or sentence.says("past_due")
    if is_late and time.when.use == "length" and time.when.window and time.when.window[1]:  # "Over 90 days" late.
        raise UnreadableError("misplaced", item)
    sentence.doubt(item, when=time.when.use == "then" and not sentence.is_follow_up)
    # In "compare France and Italy over six months" it is not the dates that are compared.
    is_of_things = is_a_stretch(time) and any(one.tagged("AND", "VERSUS") for one in sentence.every("condition"))
    is_compared = (not is_of_things and sentence.take("COMPARE", "VERSUS")) or any(
        one.value.relation == "versus" for one in sentence.find("time")
    )
    if is_compared and (len(sentence.find("time")) > 1 or time.relation != "in" or item.follows("WITH", "TO")):
        item.value = time._replace(relation="versus") if len(times) == 1 and time.relation == "in" else time
        return Move(item), False
    if (len(times) > 1 or (sentence.has("time", value=NOW) and sentence.has_link("AND"))) and not is_a_stretch(time):
        if _follow_each_other(sentence, times):
            return None, True
        sentence.doubt(*times)
        return (None, True) if len(times) > 2 or sentence.either(item) else (Move(item), False)
    if not is_a_stretch(time) or (time.relation in ("over", "within") and time.when.month and time.when.months == 1):
        return None, False  # "Sur mars".
    if time.when.window and time.when.use != "over":
        sentence.doubt(item, when=sentence.has(tag="aggregate"))  # It may be an average over time.
        return (None, True) if time.when.window[0] < -1 else (Move(item), False)
    if item.tagged("stepping") and not sentence.either(item):
        sentence.use(item)
        return None, True  # With no word of change, "month on month" may be each month.
    sentence.doubt(item, when=time.when.window and item.follows("FOR"))  # "For the last quarter" may be its end.
    if time.when.window or sentence.take("DRIVERS") or time.when.use == "then":
        return Move(item), False
    return (None, True) if sentence.either(item) else (Move(item), False)


def _spans_a_quarter(sentence: Sentence, item: Item) -> bool:
    dates, (relation, when, to) = sentence.context.contents.dates, item.value
    first, last = reporting_day(when, dates), reporting_day(to, dates) if to else dates[-1]
    return relation in ("since", "between") and bool(first and last and dates.index(last) - dates.index(first) > 2)


def _follow_each_other(sentence: Sentence, times: list[Item]) -> bool:
    """ "In January, February and March" is a series with no date left out."""
    dates = sentence.context.contents.dates
    days = [reporting_day(one.value.when, dates) for one in sentence.find("time")]
    places = sorted(dates.index(day) for day in days if day)
    is_plain = all(one.value.relation == "in" for one in times)
    is_plain = is_plain and all(second.index == first.index + 1 for first, second in pairwise(times))
    return is_plain and len(places) == len(days) and places == list(range(places[0], places[0] + len(days)))


def test_of_move(sentence: Sentence, move: Move, measure: Json) -> list[tuple[Json, Json]]:
    """ "Fell by more than 10%", or only "fell": a measure and its test."""
    moved, bounds = move.of(measure)[0], sentence.take("bound")
    if not bounds:
        return [(moved, {"op": ">" if move.direction == "up" else "<", "value": "0"})] if move.direction else []
    test = sentence.context.test_of(bounds[0].value, moved)
    if not test or len(bounds) > 1 or (move.direction and not test["op"].startswith(">")):
        raise UnreadableError("misplaced", *bounds)
    if move.direction == "down":
        test = {"op": test["op"].replace(">", "<"), "value": f"{-Decimal(test['value']):f}"}
    return [(moved if move.direction or move.cue.value == "growth" else {"abs": moved}, test)]
