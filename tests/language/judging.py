"""Whether a plan gives the figures that a question meant, worked out by the oracle on the demo's truth."""

import json
import re
from collections import Counter
from decimal import Decimal

from probant.language.query import EXPOSURE, query_of
from probant.language.questions import read_question
from probant.model.plan import Plan
from probant_eval.oracle.study import Study
from probant_eval.oracle.worlds import kept_world

LATEST, BEFORE = "2026-03-31", "2026-02-28"
_NUMBERS = ("value", "to", "times", "plus")


class Judge:
    def __init__(self, truth, contents):
        self.truth, self.contents, self.world = truth, contents, kept_world(truth)

    def outcome(self, case):
        """right, offered, declined, refused or wrong; then the reading."""
        earlier = case.get("after") and Plan.model_validate({"intent": "analysis", **case["after"]["plan"]})
        reading = read_question(case["q"], self.contents, follows=earlier)
        if reading.plan:
            return "right" if "plan" in case and self.fits(reading.plan, case) else "wrong", reading
        if "plan" not in case:
            return "refused", reading
        plans = [Plan.model_validate(one.plan) for one in reading.refusal.choices]
        is_offered = any(is_a_label(plan, case) for plan in plans) or any(self.fits(plan, case) for plan in plans)
        return "offered" if is_offered else "declined", reading

    def fits(self, plan, case):
        given, labels = as_analysis(plan), [case["plan"], *case.get("also", [])]
        if not given or is_a_label(plan, case):
            return bool(given)
        offered = self.series(given)
        offered += [Counter({((), Decimal(offered[0].total())): 1})] if plan.intent == "exposures_above" else []
        if plan.intent == "change" and not plan.subjects:  # Its answer names those that moved most.
            offered += self.series({**given, "by": ["counterparty"]})
        if plan.intent == "breakdown" and "where" not in given:  # Each line has its share of the book.
            offered += self.series({**given, "measures": [{"share": EXPOSURE}]})
        if case.get("lines_only"):
            return any(
                _lines(self.series(label, with_zeros=True)[0]) in map(_lines, self.series(given, with_zeros=True))
                for label in labels
            )
        return any(
            all(any(_is_alike(one, other) for other in offered) for one in self.series(label)) for label in labels
        )

    def series(self, analysis, with_zeros=False):
        """For each measure, its lines with their figures. Lines of zero may be listed or not."""
        lines = Study(analysis, self.truth, self.world).lines()
        return [
            Counter(
                (tuple(sorted(map(str, keys.values()))), round(values[index], 6))
                for keys, values in lines
                if values[index] or (with_zeros and values[index] is not None)
            )
            for index in range(len(analysis["measures"]))
        ]


def is_a_label(plan, case):
    """Whether it is one but for spelling, or for more measures. That spares the oracle, which is slow."""
    given = as_analysis(plan)
    for label in [case["plan"], *case.get("also", [])] if given else []:
        ours, theirs = _normal(given), _normal(label)
        wanted, held = theirs.pop("measures"), ours.pop("measures")
        is_ordered_alike = wanted[0] == held[0] or not ours.keys() & {"n", "having"}
        if ours == theirs and is_ordered_alike and (case.get("lines_only") or all(one in held for one in wanted)):
            return True
    return False


def _normal(analysis):
    def tidy(part):
        part.get("among", {}).pop("by", None)  # It is by its field anyway.
        part = {
            key: str(float(one)) if key in _NUMBERS and re.fullmatch(r"-?[\d.]+", str(one)) else one
            for key, one in part.items()
        }
        return {
            key: sorted(one, key=repr) if key in ("all", "any", "in", "by") else one
            for key, one in sorted(part.items())
        }

    found = json.loads(json.dumps(analysis), object_hook=tidy)
    found["having"] = [test | {"measure": found["measures"][test["measure"]]} for test in found.get("having", [])]
    is_moving = "date" not in found.get("by", [])
    defaults = {"date": LATEST, "order": "desc", "having": []} | (
        {"since": BEFORE} if is_moving and found.get("date", LATEST) == LATEST else {}
    )
    return {key: one for key, one in found.items() if one != defaults.get(key)}


def as_analysis(plan):
    query = query_of(plan)
    analysis = json.loads(json.dumps(query.as_analysis(), default=str))
    if query.intent == "concentration":
        largest = {"field": query.level, "among": {**analysis, "measures": [EXPOSURE], "n": analysis.pop("n", 10)}}
        return {**analysis, "measures": [{"ratio": [{**EXPOSURE, "where": largest}, EXPOSURE]}]}
    return analysis if query.intent == "analysis" else None


def _lines(series):
    return {keys for keys, _ in series}


def _is_alike(wanted, offered):
    """A line may say more of itself than was asked: a deal's counterparty, for one."""
    same = sorted(value for _, value in wanted.elements()) == sorted(value for _, value in offered.elements())
    return same and all(
        any(value == other and set(keys) <= set(labels) for labels, other in offered) for keys, value in wanted
    )
