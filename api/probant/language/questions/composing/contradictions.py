"""Conditions that no row can meet. Nobody asks for those, so two phrases were joined amiss."""

from decimal import Decimal
from itertools import permutations
from operator import ge, gt, le, lt

from probant.language.query import Json, conjuncts, negated
from probant.language.questions.phrases.context import Context

_OPS = {">": gt, ">=": ge, "<": lt, "<=": le}


def holds_for_no_row(context: Context, conditions: list[Json]) -> bool:
    tests = [test for one in conditions for test in conjuncts(plainly(context, one))]
    return any(_excludes(context, *pair) for pair in permutations(tests, 2))


def plainly(context: Context, condition: Json) -> Json:
    """With no segment, so that "secured" is the opposite of "without collateral"."""
    return negated(plainly(context, condition["not"])) if "not" in condition else context.spelled_out(condition)


def _excludes(context: Context, first: Json, second: Json) -> bool:
    if first == negated(second):
        return True
    if "field" not in first or first["field"] != second.get("field") or {"among", "blank"} & {*first, *second}:
        return False
    if order := list(context.vocabulary.fields[first["field"]].order):
        return _values(first, order).isdisjoint(_values(second, order))
    if "in" in first or "in" in second:
        return "in" in first and "in" in second and set(first["in"]).isdisjoint(second["in"])
    key = str if context.type_of(first["field"]) == "date" else Decimal
    is_a_range = first["op"] not in ("<", "<=") and second["op"] not in (">", ">=")
    return is_a_range and key(str(first["value"])) > key(str(second.get("to", second["value"])))  # type: ignore[operator]


def _values(test: Json, order: list[str]) -> set[str]:
    if "in" in test:
        return set(test["in"])
    place = order.index(test["value"])
    if test["op"] == "between":
        return set(order[place : order.index(test["to"]) + 1])
    return {one for at, one in enumerate(order) if _OPS[test["op"]](at, place)}
