"""What the working papers say of themselves: their words, their cautions, and the columns that they could not fill."""

from collections.abc import Iterator
from pathlib import Path

from probant.language.advice import for_pages
from probant.language.words import Words
from probant.model.plan import Language
from probant.workflows.reporting.article_394 import shadow_banks
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.corep import columns as c
from probant.workflows.reporting.corep.papers import Papers
from probant.workflows.stewardship.doubts.doubt import field_word
from probant.workflows.texts import words_with

_NAMED_AT_MOST = 8
_SPLITS = {"direct": c.DIRECT, "indirect": c.INDIRECT, "substituted": c.SUBSTITUTED}
# The columns that are filled only where some source has one of these fields.
_NEEDS = {
    (c.DEFAULTED,): ("stage", "days_past_due"),
    (c.PROVISIONS,): ("provision",),
    (c.FUNDED,): ("collateral",),
    (c.REAL_ESTATE,): ("collateral_type",),
}


def corep_words(language: Language) -> Words:
    return words_with(Path(__file__).parent, language, "corep_")


def column_title(words: Words, code: int) -> str:
    for kind, first in _SPLITS.items():
        if 0 <= (place := (code - first) // 10) < len(c.INSTRUMENTS):
            return words.say(f"corep_column.{kind}", instrument=words.say(f"corep_instrument.{c.INSTRUMENTS[place]}"))
    return words.say(f"corep_column.{code}")


def empty_columns(basis: Basis) -> dict[int, str]:
    """Those of C 28.00 that the data cannot fill, each with the reason. Any other that is blank is zero."""
    words, fields = corep_words(basis.words.language), basis.book.entry.fields
    empty = dict.fromkeys(c.NEVER_FILLED, words.say("corep_unfilled.no_input"))
    for codes, needed in _NEEDS.items():
        if not any(fields.get(name) for name in needed):
            empty |= dict.fromkeys(
                codes,
                words.say(
                    "corep_unfilled.no_field",
                    fields=words.listed((field_word(one, words.language) for one in needed), "or"),
                ),
            )
    rule = basis.release.policy.limits.undrawn
    if rule in (None, "in_amount") or not fields.get("undrawn"):
        reason = f"undrawn_{rule or 'unstated'}" if fields.get("undrawn") else "no_field"
        empty[c.DIRECT + 30] = words.say(f"corep_unfilled.{reason}", fields=field_word("undrawn", words.language))
    return dict(sorted(empty.items()))


def unfilled(basis: Basis, papers: Papers) -> Iterator[tuple[str, str, str]]:
    """Each place, its title, and why."""
    words = corep_words(basis.words.language)

    def names(people: list[str]) -> str:
        more = [words.counted("format.more", len(people) - _NAMED_AT_MOST)] if len(people) > _NAMED_AT_MOST else []
        return words.listed([*people[:_NAMED_AT_MOST], *more])

    for name in ("framework", "level"):
        if not getattr(papers.filer, name):
            yield "C 00.01", words.say(f"corep_filer.{name}"), words.say("corep_unfilled.option")
    for number, column in (("011", "kind"), ("040", "country"), ("050", "sector")):
        if lacking := [one["name"] for one in papers.people if not identity(words, one, column)]:
            reason = words.say(f"corep_unfilled.{column}", names=names(lacking))
            yield f"C 27.00 {number}", words.say(f"corep_who.{number}"), reason
    yield "C 27.00 060", words.say("corep_who.060"), words.say("corep_unfilled.no_input")
    yield "C 28.00 030, C 29.00 030", words.say("corep_column.30"), words.say("corep_unfilled.no_input")
    for code, reason in empty_columns(basis).items():
        yield (
            f"C 28.00 {c.code_text(code)}, C 29.00 {c.code_text(code, of_member=True)}",
            column_title(words, code),
            reason,
        )
    wholes = (group.whole for group in papers.groups)
    if unclassed := [one.person["name"] for one in wholes if c.UNCLASSED in one.cells]:
        reason = words.say("corep_unfilled.product", names=names(unclassed))
        yield "C 28.00 060-170, 240-290", words.say(f"corep_column.{c.UNCLASSED}"), reason


def identity(words: Words, person: dict[str, str | None], column: str) -> str | None:
    """A value of C 27.00, as the EBA's lists have it."""
    value = person[column]
    if column == "country":
        return f"eba_GA:{value}" if value and words.label("country", value) != value else None
    return words.sentences.get(f"corep_{column}.{value}")


def cautions(basis: Basis, papers: Papers) -> list[str]:
    """What the checked answer on large exposures warns of, and what else bears on who is listed."""
    words, answer = corep_words(basis.words.language), basis.answer("large_exposures")
    texts = [answer.refusal.reason] if answer.refusal else [one.text for one in answer.warnings]
    if any(group.verdict["status"] == "breach" for group in papers.groups):
        texts.insert(0, words.say("large_exposures.report"))
    if unknown := shadow_banks(basis.release)[1]:
        texts.append(basis.say("remark.unknown_shadow_banks", names=words.listed(unknown)))
    elif papers.filer.level == "consolidated" and not basis.release.policy.limits.shadow_banking:
        texts.append(basis.say("remark.no_shadow_banks"))
    return [for_pages(text, words.language) for text in texts]
