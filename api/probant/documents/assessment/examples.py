"""A profile's example clauses. They are in its file, or in a folder of its name, one to a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from probant.documents.assessment.model import Stance
from probant.documents.assessment.profile import UNRELATED, Profile

_LINE = re.compile(r"(?:(?P<mark>[-~+=]) +)?(?:\[(?P<heading>[^\]]*)\] +)?(?P<text>.+)")
_MARKS: dict[str | None, Stance] = {None: "for", "+": "for", "~": "weak", "-": "against", "=": "mention"}


class Example(NamedTuple):
    heading: str
    text: str
    stances: dict[str, Stance]  # By criterion. It is no clause for any other.


def examples_of(profile: Profile) -> list[Example]:
    """A clause that is listed for several criteria is one example. Its last listing for each counts."""
    found: dict[str, Example] = {}
    for criterion, stance, heading, text in _listed(profile):
        stances = found.setdefault(text, Example(heading, text, {})).stances
        if criterion == UNRELATED:
            stances.clear()
        else:
            stances[criterion] = stance
    return list(found.values())


def _listed(profile: Profile) -> Iterator[tuple[str, Stance, str, str]]:
    for name, lines in profile.clauses:
        for line in filter(None, (_LINE.fullmatch(one.strip()) for one in lines.splitlines() if one[:1] != "#")):
            yield name, _MARKS[line["mark"]], line["heading"] or "", line["text"]
    yield from ((UNRELATED, "for", "", text) for text in profile.unrelated)
    for one in profile.criteria:
        yield from ((one.id, "for", "", text) for text in one.examples)
        yield from ((one.id, "against", "", text) for text in one.counter_examples)
