"""Which corrections are about the same thing. Of those, the last holds."""

from collections.abc import Hashable, Iterable

from probant.model.fields import value_key
from probant.store.corrections import RULINGS, Change, topic_of_ruling
from probant.workflows.stewardship.names import name_key, sides_of


def topic_of(change: Change) -> Hashable:
    """What a change settles: a row and a field, two counterparties, or some deals."""
    if change.text:
        return "value of", change.field, value_key(change.text)
    if change.cells:
        return change.source, change.date, change.rows_sha256, frozenset(change.cells.items())
    if change.label:
        return f"total in {change.source}", name_key(change.label)
    if change.row_id:
        return change.delivery, change.row_id, change.field
    return topic_of_ruling(change) if change.kind in RULINGS else frozenset(sides_of(change))


def marks_of(change: Change) -> Iterable[Hashable]:
    """Two changes that share a mark may bear on each other."""
    if change.row_id:
        return [(change.delivery, row) for row in (change.row_id, *(change.copies or ()))]
    return [name_key(change.name) if change.name else topic_of(change)]
