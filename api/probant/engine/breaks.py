"""Breaks: the figures that a book should meet, and does not."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Literal, Self

from probant.book.release.release import Book, Row
from probant.book.seeds import known_value
from probant.engine.compiler.queries import run
from probant.language.words import Words
from probant.model.analysis import All, AnyOf, Condition, In, Not
from probant.model.answer import Figure, Notice
from probant.model.fields import PARTIES, Fields, value_key
from probant.model.plan import Plan

BREAKS_TOLD = 5


@dataclass(frozen=True)
class Balance:
    """A figure that the book should meet: a row of fct_reconciliation."""

    kind: Literal["ledger", "ledger_total", "control_total", "control_rows", "total_line"]
    line_no: int
    keys: dict[str, str]  # What is known of the rows that it is about.
    source: str | None
    file: str | None
    line: int | None
    currency: str | None
    unconverted: str | None  # A currency of it that has no rate.
    expected: Decimal
    book: Decimal
    unexplained: Decimal
    rows_kept: int | None
    is_break: bool
    missing: Decimal | None  # What may be anyone's, in the reporting currency. None where nothing bounds it.
    surplus: Decimal | None  # What the book has too much.

    @classmethod
    def of(cls, book: Book, row: Row) -> Self:
        """Its keys are spelled as the book spells them."""
        keys = {"source": row["source"]} if row["source"] else json.loads(row["line_keys"] or "{}")
        for name, text in keys.items():
            keys[name] = next(
                (one for one in book.entry.values.get(name, ()) if value_key(one) == value_key(text)), text
            )
        return cls(**{one.name: row[one.name] for one in fields(cls) if one.name != "keys"}, keys=keys)

    def label(self, words: Words) -> str:
        return ", ".join(words.label(name, value) for name, value in self.keys.items())

    def heading(self, words: Words) -> str:
        return words.say("break.of_keys", keys=self.label(words)) if self.keys else words.say("break.whole")

    def text(self, words: Words) -> str:
        """What is wrong, for a break."""

        def said(amount: Decimal) -> str:
            if self.currency:
                return words.money(amount, self.currency)
            return words.number(amount, 0 if self.kind == "control_rows" else 2)

        slots = {"expected": said(self.expected), "found": said(self.book), "gap": said(abs(self.unexplained))}
        slots["ledger"] = self.heading(words)
        has_no_rows = self.kind == "ledger" and not self.rows_kept
        key = "no_rate" if self.unconverted else "no_rows" if has_no_rows else self.kind
        told = words.say(f"break.{key}", file=self.file, line=self.line, currency=self.unconverted, **slots)
        effect = "unbounded" if self.missing is None else "lacks" if self.missing else None
        return f"{told} {words.say(f'break.{effect}', **slots)}" if effect else told


def breaks_of(book: Book) -> list[Balance]:
    """The gravest first."""
    return [Balance.of(book, row) for row in run(book, "breaks")]


def outside_ledger(book: Book) -> Decimal:
    """The value of the kept rows that no line of the ledger stands for."""
    (whole,) = run(book, "ledger_lines", kind="ledger_total")
    return book.entry.total - Decimal(whole["book"])


def break_notices(book: Book, plan: Plan, figures: Iterable[Figure], words: Words) -> list[Notice]:
    """On the breaks that the plan's scope meets, and on those that leave one of its verdicts open."""
    tips_a_verdict = any("ledger_break" in (figure.settled_by or []) for figure in figures)
    met = [
        one
        for one in breaks_of(book)
        if (tips_a_verdict and one.missing != 0) or may_meet(plan, one.keys, book.policy.all_fields)
    ]
    texts = [one.text(words) for one in met[:BREAKS_TOLD]]
    if len(met) > BREAKS_TOLD:
        texts.append(words.counted("break.more", len(met) - BREAKS_TOLD))
    return [Notice(code="ledger_break", text=" ".join(texts))] if met else []


def may_meet(plan: Plan, keys: Mapping[str, str | None], known: Fields) -> bool:
    """Whether a row of which only these values are known may be in the plan's scope."""
    values = {known[name].name: value for name, value in keys.items() if name in known}
    return all(_holds(one, values, known) is not False for one in conditions_of(plan))


def conditions_of(plan: Plan) -> list[Condition]:
    tests: list[Condition] = [In(field=name, in_=values) for name, values in plan.only.items()]
    tests += [Not(not_=In(field=name, in_=values)) for name, values in plan.except_.items()]
    return [*tests, plan.where] if plan.where else tests


def _holds(condition: Condition, values: Mapping[str, str | None], known: Fields) -> bool | None:
    """None where the known values do not settle it."""
    if isinstance(condition, In):
        field = known.get(condition.field)
        # A name has many spellings, and what a break lacks may be anyone's.
        if not field or field.name in PARTIES or not (value := values.get(field.name)):
            return None
        return value_key(value) in {value_key(known_value(field, text) or text) for text in condition.in_}
    if isinstance(condition, Not):
        return None if (holds := _holds(condition.not_, values, known)) is None else not holds
    if isinstance(condition, All | AnyOf):
        parts, decisive = (condition.any, True) if isinstance(condition, AnyOf) else (condition.all, False)
        results = {_holds(one, values, known) for one in parts}
        return decisive if decisive in results else None if None in results else not decisive
    return None
