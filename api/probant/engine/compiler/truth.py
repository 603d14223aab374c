"""What a test says of a row, as SQL."""

from collections.abc import Iterable
from typing import NamedTuple


def every(*tests: str) -> str:
    return _joined(tests, "and", neutral="true", decisive="false")


def some(*tests: str) -> str:
    return _joined(tests, "or", neutral="false", decisive="true")


def negated(test: str) -> str:
    return {"true": "false", "false": "true"}.get(test, f"(not {test})")


def _joined(tests: Iterable[str], word: str, neutral: str, decisive: str) -> str:
    left = [test for test in dict.fromkeys(tests) if test != neutral]
    if decisive in left or not left:
        return decisive if left else neutral
    return left[0] if len(left) == 1 else f"({f' {word} '.join(left)})"


class Truth(NamedTuple):
    """`counted` holds as the row was typed, `sure` under every reading of it, and `possible` under some. None is null.

    Counted rows make a figure's value, and the other two its range.
    """

    counted: str
    sure: str
    possible: str

    @classmethod
    def unless(cls, test: str, unknown: str) -> "Truth":
        """A test that says nothing of the rows for which `unknown` holds."""
        return cls(test, every(test, negated(unknown)), some(test, unknown))

    @classmethod
    def of_all(cls, parts: Iterable["Truth"]) -> "Truth":
        return cls(*(every(*tests) for tests in zip(ALWAYS, *parts, strict=True)))

    def __invert__(self) -> "Truth":
        return Truth(negated(self.counted), negated(self.possible), negated(self.sure))

    def state(self, *, is_possible: bool = False) -> str:
        """One number: 3 sure, 2 counted, 1 possible, 0 out. The state of two tests together is the lesser."""
        states: dict[str, int] = {}
        for test, state in zip((self.sure, self.counted, self.possible, "true"), (3, 2, 1, 0), strict=True):
            states.setdefault("true" if is_possible and test == self.possible else test, state)
        steps: list[str] = []
        for test, state in states.items():
            if test == "true":
                return f"(case {' '.join(steps)} else {state} end)::tinyint" if steps else f"{state}::tinyint"
            steps += [f"when {test} then {state}"] * (test != "false")
        raise AssertionError


ALWAYS = Truth("true", "true", "true")
