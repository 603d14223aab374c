"""Scoring a header against the words of vocabulary.toml."""

import functools
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probant.book.macros import render
from probant.intake.layout.units import split_unit
from probant.model.fields import built_in_fields
from probant.model.folding import fold, split_legal_form
from probant.model.headers import BRACKETS, header_words, phrases

_LANGUAGES = re.compile(r" / | - |\n")
_DATED = re.compile(r"(\b(as (of|at|on)|at|au|per|zum) )?\b\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b")
_SO_MANY_OF = re.compile(
    r"(?i)\b(?:page|seite|showing|rows)\W(?:\d+ ?(?:-|to) ?)?(\d{1,9}) ?(?:of|sur|von|/) ?(\d{1,9})\b(?!/)"
)
_LONGEST_HEADER = 200
BEST = 100


@dataclass(frozen=True)
class Term:
    names: dict[str, int]  # Without spaces, to their score.
    within: list[str]
    within_score: int
    lesser: list[str]
    never: list[str]

    def score(self, header: str) -> int:
        """From 0, for a header that is not this term, to BEST."""
        whole, *shortened = _readings(header)
        if exact := self.names.get(whole.replace(" ", "")):
            return exact
        if _holds(whole, self.never):
            return 0
        best = max((self.names.get(one.replace(" ", ""), 0) for one in shortened), default=0)
        best = max(best, self.within_score if _holds(whole, self.within) else 0)
        return min(self.names.values()) if best and _holds(whole, self.lesser) else best


def score(term: str, header: str) -> int:
    """How well a header fits a term, such as "exposures.amount"."""
    return _term(term).score(header) if 0 < len(header) <= _LONGEST_HEADER else 0


def has(term: str) -> bool:
    group, name = term.split(".")
    return name in _entries()[group]


def known_headers(cells: Iterable[str]) -> int:
    return sum(_is_known(cell) for cell in cells if 0 < len(cell) <= _LONGEST_HEADER)


def line_pattern(*names: str) -> str:
    """A pattern for a whole cell that is any of these kinds of label."""
    either = "|".join(_entries()["lines"][name] for name in names)
    return rf"(?is)^[\s*]*(?:{either})[\s:.*]*$"


def is_label(cell: str, *names: str) -> bool:
    return bool(_compiled(names).match(cell[:300]))


def total_label(cell: str) -> str | None:
    """Which kind of total a cell announces, surest first."""
    if not is_label(cell, "grand_total", "sure_total", "total", "maybe_total"):
        return None
    stem, form = split_legal_form(fold(cell))
    if not stem.endswith(" total") and (is_label(cell, "company_called_total") or (form and " " not in stem)):
        return "company" if stem == "total" else None  # "Total SA" may also be the total of the SA.
    if form:  # "Total Alstom SA" may be Alstom's subtotal.
        return "maybe_total"
    return next(kind for kind in ("grand_total", "sure_total", "total", "maybe_total") if is_label(cell, kind))


def names_a_part(cell: str) -> bool:
    """As "of which secured" and "dont Aster SA" do, and the company "Davon Holdings Ltd" does not."""
    may_be_a_company = cell.lstrip().startswith(("Dont ", "DONT ", "Davon ", "DAVON "))
    return is_label(cell, "part") and not (may_be_a_company and split_legal_form(fold(cell))[1])


def notice_of_more(texts: list[str]) -> str | None:
    """The text that says that rows are missing, as a last "Page 1 of 2" or a database's error does."""
    counts = [count for text in texts for count in _SO_MANY_OF.finditer(text)]
    if counts and int(counts[-1][1]) < int(counts[-1][2]):
        return counts[-1][0]
    return next((text[:120] for text in texts if is_label(text, "cut_short")), None)


@functools.cache
def _compiled(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(line_pattern(*names))


@functools.cache
def _entries() -> dict[str, Any]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    entries["exposures"] |= {one.name: one.headers for one in built_in_fields().values() if one.headers}
    entries["lines"]["placeholder"] = f"na|{render('blanks')}"
    return entries


def _entry(term: str) -> dict[str, Any]:
    group, name = term.split(".")
    entry: dict[str, Any] = _entries()[group][name]
    return {"names": _entry(entry["like"])["names"] + entry.get("names", [])} if "like" in entry else entry


@functools.cache
def _term(term: str) -> Term:
    entry = _entry(term)
    ranked = list(enumerate(entry.get("names", [])))
    names = {one.replace(" ", ""): BEST - 10 * rank for rank, text in reversed(ranked) for one in phrases(text)}
    within, lesser, never = (phrases(entry.get(key, "")) for key in ("within", "lesser", "never"))
    return Term(names, within, BEST + 5 - 10 * entry.get("within_after", 1), lesser, never)


@functools.cache
def _all_names() -> frozenset[str]:
    terms = [f"{group}.{name}" for group, names in _entries().items() if group != "lines" for name in names]
    single_words = _term("other.identifier").within + _term("other.weight").within
    return frozenset(name for term in terms for name in _term(term).names).union(single_words)


@functools.lru_cache(4096)
def _is_known(cell: str) -> bool:
    return any(reading.replace(" ", "") in _all_names() for reading in _readings(cell))


@functools.lru_cache(4096)
def _readings(header: str) -> list[str]:
    """A header's words; then without its brackets, and in each of its languages."""
    variants = dict.fromkeys([header, BRACKETS.sub(" ", header), *_LANGUAGES.split(header)[:4]])
    return [header_words(_DATED.sub(" ", split_unit(variant.replace("%", " pct "))[1])) for variant in variants]


def _holds(words: str, listed: list[str]) -> bool:
    return any(f" {phrase} " in f" {words} " for phrase in listed)
