"""Sums under names that say nothing of it: a desk above its clients, or a total in another language."""

import itertools
import statistics
from collections.abc import Iterator
from decimal import Decimal

from probant.intake.layout.spans import Stated

_SHARE_COVERED = 0.75
_CHANCE = Decimal("0.005")  # That a table holds such a sum by accident.
_BEYOND_CHANCE = 6  # The digits of a lone sum, plus the rows that it adds up.
Traits = list[set[int]]  # For each thing that may set a sum's line apart, the positions of the rows that have it.
Section = tuple[Stated, int]  # A sum, and how many rows it covers.


def sections_of(rows: list[Stated]) -> list[Section]:
    """Each row that equals the sum of those right after it."""
    ends = list(itertools.accumulate(one.amount for one in rows))
    places: dict[Decimal, list[int]] = {}
    for place, end in enumerate(ends):
        places.setdefault(end, []).append(place)
    sections, place = [], 0
    while place < len(rows):
        later = (last for last in places.get(ends[place] + rows[place].amount, []) if last > place)
        covered = next(later, place) - place if rows[place].amount else 0
        sections += [(rows[place], covered)] * bool(covered)
        place += covered + 1
    return sections


def hidden_sums(rows: list[Stated], traits: Traits) -> list[Stated]:
    """Rows add up to a neighbour by chance too. So such sections make up most of the table, or be evident."""
    rows = [one for one in rows if one.amount]
    ways = [(ordered, sections_of(ordered)) for ordered in (rows, rows[::-1])]
    patterns = ([one for one, _ in sections] for _, sections in ways if _is_a_pattern(sections, len(rows)))
    if sums := next(patterns, None) or [one for way in ways for one in _evident(*way, traits)]:
        places = {one.claim.position: one for one in sums}
        return [*places.values(), *hidden_sums([one for one in rows if one.claim.position not in places], traits)]
    return []


def _evident(rows: list[Stated], sections: list[Section], traits: Traits) -> Iterator[Stated]:
    """Sums with too many digits to be met by chance, and those whose lines share a trait that their rows lack."""
    places = {one.claim.position: place for place, one in enumerate(rows)}
    order = list(places)
    usual = statistics.median(abs(one.amount) for one in rows) if sections else Decimal(0)
    for one, count in sections:
        step = Decimal(10) ** int(one.amount.normalize().as_tuple().exponent)
        if count > 1 and len(rows) * step < _CHANCE * usual:
            yield one
    for bearers in traits:
        heads = [
            (one, count)
            for one, count in sections
            if one.claim.position in bearers
            and bearers.isdisjoint(order[(start := places[one.claim.position] + 1) : start + count])
        ]
        if any(count > 1 for _, count in heads) and 2 * len(heads) >= len(bearers & places.keys()):
            yield from (one for one, _ in heads)


def _is_a_pattern(sections: list[Section], rows: int) -> bool:
    wide = [(one, covered) for one, covered in sections if covered > 1]
    if not wide or sum(covered + 1 for _, covered in sections) < _SHARE_COVERED * rows:
        return False
    if len(wide) == 1:
        return len(wide[0][0].amount.normalize().as_tuple().digits) + wide[0][1] >= _BEYOND_CHANCE
    # Among many small or round amounts, nearly any row is the sum of some that follow.
    amounts = {one.amount for one, _ in wide}
    return len(amounts) > len(wide) / 2
