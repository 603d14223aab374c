"""What people call the codes of rows and corrections."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from probant.book.catalog import EXPOSURE_FIELDS, split_row_id
from probant.engine.quantities import upper_first
from probant.store.corrections import RULINGS, Change
from probant.web.ui import formats
from probant.web.ui.texts import field_name, t, words
from probant.web.views import service
from probant.workflows.stewardship.doubts.doubt import doubt_words, problem_label
from probant.workflows.stewardship.ledger import Lapse
from probant.workflows.stewardship.summaries import other_side, ruling_text

# The first of these words that a reason or a flag holds tells which cell to look at.
_FIELD_BY_WORD = {
    "counterparty": "counterparty",
    "amount": "amount",
    "currency": "currency",
    "rate": "currency",
    "date": "as_of",
    "mitigation": "collateral",
}


def code_label(code: str) -> str:
    """Of a row's reason or flag, or of another doubt."""
    label = problem_label(code, words().language)
    return upper_first(t(f"rows.{code}", default=label))


def kind_label(kind: str) -> str:
    """Of a kind of doubt."""
    return upper_first(doubt_words(words().language).say(f"kind.{kind}"))


def field_label(name: str) -> str:
    return field_name(name, words().language)


def value_label(code: str, field: str) -> str:
    return words().label(field, code)


def exposure_fields() -> list[str]:
    """The cells of a row that a steward can correct."""
    return list(dict.fromkeys([*EXPOSURE_FIELDS, *(one.name for one in service().release().policy.all_fields.cells())]))


def cleaned(row: dict[str, Any], name: str) -> str:
    """A field of a cleaned row, as its type is written."""
    field = next((one for one in service().release().policy.all_fields.cells() if one.name == name), None)
    value = row.get(field.column if field else name)
    if value is None:
        return formats.NOTHING
    if isinstance(value, bool):
        return t("base.yes" if value else "base.no")
    if isinstance(value, Decimal):
        if not field or field.type == "money":
            return formats.money(value)
        number = (value * 100 if field.type == "fraction" else value).normalize()
        return formats.number(number, len(f"{number:f}".partition(".")[2])) + "\u202f%" * (field.type == "fraction")
    return formats.day(value) if isinstance(value, date) else words().label(name, value)


def field_at_fault(codes: Iterable[str]) -> str:
    return next((field for code in codes for word, field in _FIELD_BY_WORD.items() if word in code), "amount")


def correction(given: Change | dict[str, Any]) -> str:
    """What a correction changes, without its place."""
    change = given if isinstance(given, Change) else Change.model_validate(given)
    if change.label:
        return t(f"corrections.{change.kind}", label=change.label, source=change.source)
    if change.kind in RULINGS or change.text or change.cells:
        return ruling_text(change, words().language)
    if change.name:
        known = service().release().contents.directory.by_key.get(change.counterparty or "")
        return t(
            f"corrections.{change.kind}",
            name=change.name,
            other=other_side(change, known and known.name, words().language),
        )
    key = "blank" if change.kind == "set" and change.value is None else change.kind
    return t(f"corrections.{key}", field=change.field and field_label(change.field), value=change.value)


def lapse(lapsed: Lapse) -> str:
    one = lapsed.correction
    prefix, line = split_row_id(one.row_id) if one.row_id else ("", 0)
    place = f"{words().say('format.line', file=lapsed.files[prefix], line=line)} · " if prefix in lapsed.files else ""
    return t("corrections.lapse", number=one.id, who=one.author, what=place + correction(one))
