"""Which delivery each correction to a row is about now, and which of its rows.

A correction belongs to one delivery. When another takes its place, it goes to the same row there, or else lapses.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from probant.book.build.same_rows import Line, Lines, says
from probant.book.catalog import Catalog, Delivery, split_row_id
from probant.model.policy import Policy
from probant.store.corrections import Correction
from probant.store.workspace import Workspace


class Assignment(NamedTuple):
    correction: Correction
    home: Delivery  # Where it was made.
    delivery: Delivery  # What stands for that one now.


class Placement(NamedTuple):
    correction: Correction
    delivery: Delivery
    lines: list[Line]  # Those that it applies to. If it has lapsed, those that may have taken its row's place.
    is_lapsed: bool


def assign(catalog: Catalog, corrections: Iterable[Correction]) -> list[Assignment]:
    """It reads no rows. A correction whose delivery has gone, with nothing in its place, has no assignment."""
    slots = {(one.source, one.date): one for one in catalog.current("exposures")}
    holders: dict[str, list[Delivery]] = defaultdict(list)
    for delivery in catalog.deliveries:
        for prefix in {part.row_prefix for part in delivery.parts} if delivery.kind == "exposures" else ():
            holders[prefix].append(delivery)
    found = []
    for correction in corrections:
        same_file = holders[split_row_id(correction.row_id)[0]] if correction.row_id else []
        current = [one for one in same_file if one.state == "current"]
        # One that names no delivery is from an earlier Probant, in which it held wherever its file was loaded.
        for home in (one for one in same_file if correction.delivery in (one.id, None)):
            heir = slots.get((home.source, home.date))
            if correction.delivery and home.state == "withdrawn" and heir not in current:
                reloaded = [one for one in current if one.loaded_at > correction.made_at]
                heir = next((one for one in reloaded if one.date == home.date), heir or next(iter(reloaded), None))
            is_news = heir and heir not in current and heir.loaded_at > correction.made_at
            if heir and (correction.delivery or heir is home or is_news):
                found.append(Assignment(correction, home, heir))
    return found


def place(workspace: Workspace, policy: Policy, assignments: Iterable[Assignment]) -> list[Placement]:
    """Oldest first. A lapse that a later correction or the new file has settled is left out."""
    batches: dict[tuple[str, str], list[Assignment]] = defaultdict(list)
    for assignment in assignments:
        batches[assignment.home.id, assignment.delivery.id].append(assignment)
    placements = [placed for batch in batches.values() for placed in _place(workspace, policy, batch)]
    placements.sort(key=lambda one: one.correction.id)
    decided: set[tuple[str, str | None, str | None]] = set()
    standing = []
    for one in reversed(placements):
        field, rows = one.correction.field, [line.row_id for line in one.lines] or [one.correction.row_id or ""]
        is_settled = any((one.delivery.id, row, about) in decided for row in rows for about in (field, None))
        if not one.is_lapsed or not (is_settled or _is_heeded(one)):
            standing.append(one)
        decided.update((one.delivery.id, row, field) for row in rows if field or not one.is_lapsed)
    return standing[::-1]


def _place(workspace: Workspace, policy: Policy, batch: list[Assignment]) -> Iterable[Placement]:
    _, home, delivery = batch[0]
    row_ids = {row for one in batch for row in _rows_of(one.correction)}
    lines = Lines(workspace, home, delivery, row_ids)
    key = policy.duplicate_key_of(delivery.source)
    for correction, *_ in batch:
        own = lines.at_home(_rows_of(correction))
        same = [line for one in own for line in lines.same_as(one)]
        if correction.delivery and correction.field != "exposure_id":  # A new id is what tells two rows apart.
            same += [line for one in own if one.has_key(key) for line in lines.equal_to(one)]
        carries = delivery is home or (correction.delivery and delivery.date == home.date)
        if same and carries:
            yield Placement(correction, delivery, list(dict.fromkeys(same)), False)
        else:
            heirs = same or [line for one in own for line in lines.heirs_of(one)]
            yield Placement(correction, delivery, list(dict.fromkeys(heirs)), True)


def _rows_of(correction: Correction) -> list[str]:
    return [correction.row_id or "", *(correction.copies or [])]


def _is_heeded(lapse: Placement) -> bool:
    """Whether the new file itself says what the correction said."""
    field, value = lapse.correction.field, lapse.correction.value
    return bool(field and lapse.lines) and all(says(line, field or "", value) for line in lapse.lines)
