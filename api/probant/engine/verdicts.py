"""Verdicts in answers. The rule is in dbt_project/macros/verdicts.sql; this says what they are, and what they await."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from probant.book.release.release import Row
from probant.language.words import Words
from probant.model.answer import Figure, Notice, Status

WORST_FIRST: tuple[Status, ...] = ("breach", "undetermined", "within")


def verdict_of(least_room: Decimal, most_room: Decimal) -> Status:
    """The macro `verdict`, for the rooms that are worked out here. An end with no bound is infinite."""
    return "breach" if most_room < 0 else "within" if least_room >= 0 else "undetermined"


def fields_of_verdict(row: Row) -> dict[str, Any]:
    """From a row shaped like fct_subject_totals or fct_large_exposures."""
    limit = row["limit_amount"]
    fields = {
        "status": row["status"],
        "limit": None if limit is None else limit.quantize(Decimal("0.01"), "ROUND_HALF_UP"),
    }
    if row["settled_by"]:
        fields["settled_by"] = causes_of(row)
    if row["status"] and row.get("counted") != row.get("value"):
        fields["counted"] = row["counted"]
    return fields


def causes_of(row: Row) -> list[str]:
    return row["settled_by"].split(",") if row["settled_by"] else []


def verdict_words(words: Words, figure: Figure) -> str:
    if figure.status is None or figure.limit is None:
        return ""
    said = words.say(f"verdict.{figure.status}", limit=words.money(figure.limit, figure.unit))
    if figure.counted is not None:
        said = words.say("verdict.counted", verdict=said, counted=words.money(figure.counted, figure.unit))
    return with_excess(words, with_causes(words, said, figure.settled_by or []), figure)


def with_excess(words: Words, said: str, figure: Figure) -> str:
    return words.say("excess.beside", verdict=said, excess=excess_words(words, figure)) if figure.excess else said


def excess_words(words: Words, figure: Figure) -> str:
    mark = figure.excess
    return words.say(f"excess.{mark.state}", id=mark.id, until=words.day(mark.until), owner=mark.owner) if mark else ""


def with_causes(words: Words, said: str, causes: list[str]) -> str:
    return words.say("verdict.because", verdict=said, causes=cause_words(words, causes)) if causes else said


def cause_words(words: Words, causes: list[str]) -> str:
    """Such as "the policy does not state `protection` or `undrawn`"."""
    keys = [f"`{cause}`" for cause in causes if f"cause.{cause}" not in words.sentences]
    unstated = [words.say("cause.unstated", keys=words.listed(keys, "or"))] if keys else []
    return words.listed([*unstated, *filter(None, (words.sentences.get(f"cause.{cause}") for cause in causes))])


def advice_on(words: Words, causes: Iterable[str]) -> list[str]:
    """What to do about each cause, once."""
    return [words.say(f"advice.{cause}") for cause in dict.fromkeys(causes)]


def unstated_notices(words: Words, figures: Iterable[Figure]) -> list[Notice]:
    causes = (cause for figure in figures for cause in figure.settled_by or [] if cause != "ledger_break")
    advice = advice_on(words, causes)
    return [Notice(code="unstated_fact", text=" ".join(advice))] if advice else []
