"""A doubt that is neither one row nor one name, and its words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal, get_args

from probant.language.words import Words
from probant.model.fields import built_in_fields
from probant.model.plan import Language
from probant.workflows.texts import words_with

Kind = Literal["rejected", "conflict", "doubtful", "name", "overlap", "lapsed", "total", "field", "code", "break"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Doubt:
    kind: Kind
    problem: str  # Names its label under [problem] and its sentence under [text], in en.toml and fr.toml.
    slots: Mapping[str, str | int | Decimal | date]  # For the sentence. A Decimal is in the reporting currency.
    at_stake: Decimal | None  # None where nothing bounds it.
    owners: Sequence[int] | None = ()  # Whose range it widens, by counterparty_no. None where it may be anyone's.
    rows: Sequence[tuple[str, str]] = ()  # A few rows to show and correct, each by its source and id.
    actions: Sequence[str] = ()  # The decisions that settle it.
    decision: Mapping[str, str] = field(default_factory=dict)  # Their fields. The steward fills in an empty one.
    fails_check: bool = False  # For one that no range holds, so that no verdict would show it.

    def text(self, words: Words, currency: str) -> str:
        def worded(value: str | int | Decimal | date) -> str:
            if isinstance(value, Decimal):
                return words.money(value, currency)
            return words.day(value) if isinstance(value, date) else str(value)

        slots = {name: worded(value) for name, value in self.slots.items() if name != "count"}
        if "field" in slots and words.language != "en":
            name = slots["field"]
            slots["field"] = field_word(name, words.language)
            slots["codes"] = ", ".join(words.label(name, code) for code in slots.get("codes", "").split(", "))
        count, key = self.slots.get("count"), f"text.{self.problem}"
        return words.counted(key, count, **slots) if isinstance(count, int) else words.say(key, **slots)


def doubt_words(language: Language) -> Words:
    """The sentences of answers, and those of doubts."""
    return words_with(Path(__file__).parent, language)


def field_word(name: str, language: Language) -> str:
    """English keeps a field's name, which is what commands take."""
    if language == "en":
        return name
    built_in = built_in_fields().get(name)
    return doubt_words(language).sentences.get(f"cell.{name}", built_in.wording[language].label if built_in else name)


def problem_label(code: str, language: Language) -> str:
    """Of a row's reason or flag, or of any other problem in the queue."""
    sentences = doubt_words(language).sentences
    return sentences.get(f"reason.{code}") or sentences.get(f"problem.{code}", code.replace("_", " "))
