"""Cells that could not be read, and values that map to no code."""

from collections.abc import Iterator

from probant.book.release.release import Book, Release
from probant.book.seeds import known_value
from probant.model.errors import InputError
from probant.model.fields import Field, Fields, value_key
from probant.store.corrections import Change
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.doubts.doubt import Doubt

# Cover that cannot be read is in the queue with its row, as it bears on verdicts.
_UNREADABLE = """
    select
        source, field, count(*) as count, sum(abs(value)) as at_stake,
        arg_max(row_prefix || line, (abs(value), -line), 20) as rows
    from (
        select *, unnest(string_split(unreadable_fields, ',')) as field from fct_rows
        where unreadable_fields is not null and status = 'kept'
    ) join dim_files using (source, part_no)
    where not (is_mitigation_ignored and field in ('provision', 'collateral', 'guaranteed'))
    group by all order by all
"""
_UNMAPPED = """
    select
        field, case field when 'product' then product when 'sector' then sector else country end as text,
        count(*) as count, sum(abs(value)) as at_stake
    from (
        select *, unnest(string_split(unmapped_fields, ',')) as field from fct_rows
        where unmapped_fields is not null and status = 'kept'
    )
    group by all order by at_stake desc, field, text limit 1000
"""


def unreadable_cells(release: Release, book: Book) -> Iterator[Doubt]:
    names = {one.column: one.name for one in book.policy.all_fields.values()}
    for one in book.recall(_UNREADABLE):
        slots = {"count": one["count"], "field": names[one["field"]], "source": one["source"]}
        rows = [(one["source"], row) for row in one["rows"]]
        yield Doubt("field", "unreadable_field", slots, one["at_stake"], rows=rows, decision={"field": slots["field"]})


def unmapped_values(release: Release, book: Book) -> Iterator[Doubt]:
    for one in book.recall(_UNMAPPED):
        codes = ", ".join(book.policy.all_fields[one["field"]].codes) or "FR, DE…"
        yield Doubt(
            "code",
            "unmapped_value",
            {"count": one["count"], "field": one["field"], "text": one["text"], "codes": codes},
            one["at_stake"],
            actions=("map",),
            decision={"field": one["field"], "text": one["text"], "value": ""},
        )


def change_for(decision: Decision, fields: Fields) -> Change:
    """A text that is mapped to itself is a value of its own, and none of the codes."""
    field, text, meant = fields.get(decision.field or ""), decision.text or "", decision.value or ""
    if not field or not field.is_read_as_category:
        names = ", ".join(one.name for one in fields.values() if one.is_read_as_category)
        raise InputError(f"{decision.field!r} is no category whose values can be mapped.", f"These are: {names}.")
    is_itself = value_key(text) == value_key(meant) and not field.order
    value = " ".join(meant.split()) if is_itself and not known_value(field, meant) else category_value(field, meant)
    return Change(kind="map_value", field=field.name, text=" ".join(text.split()), value=value, reason=decision.reason)


def category_value(field: Field, text: str) -> str:
    """Where a category has codes or a scale, one of those."""
    if value := known_value(field, text):
        return value
    if field.origin == "core" or (field.order and not field.dimension):
        values = ", ".join(field.order or field.codes) or "an ISO 3166 code, such as FR"
        own = "" if field.order else " If it is none of them, map it to itself."
        raise InputError(f"{text!r} is no value of {field.name}.", f"Give one of: {values}.{own}")
    return " ".join(text.split())
