"""A limit in words, read once into the plan that the policy stores."""

from datetime import date
from decimal import Decimal

from probant.book.release.contents import Contents
from probant.engine.quantities import is_money
from probant.language.query import EXPOSURE, query_of
from probant.language.questions import read_question, scan_question
from probant.language.questions.quantities import Quantity
from probant.language.rendering import reading_of
from probant.model.analysis import Analysis, Measure
from probant.model.errors import InputError
from probant.model.plan import Language, Plan
from probant.model.units import unit_of

_SAY_WHAT = 'Say what to measure, such as "exposure by country outside France" or "NPL ratio".'


def read_plan(words: str, threshold: str, contents: Contents, spoken: Language = "en") -> tuple[Analysis, Language]:
    """Where the words give an amount and its share, the threshold's unit says which is meant."""
    reading = read_question(words, contents, spoken=spoken)
    if not reading.plan:
        assert reading.refusal
        choices = "".join(f"\n  {without_date(one.reading)}" for one in reading.refusal.choices)
        raise InputError(reading.refusal.reason, f"Use the words that you mean:{choices}" if choices else _SAY_WHAT)
    query = query_of(reading.plan)
    if query.intent != "analysis" or query.assume or "date" in query.by:
        raise InputError(f"“{words}” asks for a report, a trend or a what-if, and not for a measure.", _SAY_WHAT)
    before: date | None = contents.dates[-2] if len(contents.dates) > 1 else None
    if query.date not in (None, contents.dates[-1]) or query.since not in (None, before):
        raise InputError(
            "A limit holds at every reporting date.", "Leave the date out, and give the threshold a first day instead."
        )
    query.date = query.since = None
    if reading.plan.intent == "breakdown" and scan_question(words, contents).of_kind("SHARE", "AS_SHARE"):
        query.measures = [{"share": EXPOSURE}]
    plan = Analysis.model_validate(query.as_analysis())
    if len(plan.measures) > 1:
        is_percent = _quantity(threshold, contents, reading.language).unit == "percent"
        fitting = [one for one in plan.measures if (unit_of(one, contents.policy) == "ratio") == is_percent]
        if len(fitting) != 1 or plan.having or plan.n:
            raise InputError(f"That is several measures: {said(plan, contents, reading.language)}.", "Name one.")
        plan = plan.model_copy(update={"measures": fitting})
    return plan, reading.language


def said(plan: Analysis, contents: Contents, language: Language = "en") -> str:
    return without_date(reading_of(Plan.of(plan), contents, language))


def without_date(reading: str) -> str:
    """A reading ends on its dates."""
    return reading.rpartition(", ")[0] or reading


def unit_in(measure: Measure, contents: Contents) -> str:
    unit = unit_of(measure, contents.policy)
    return contents.policy.reporting_currency if unit == "money" else unit


def read_amount(text: str, unit: str, contents: Contents, language: Language = "en") -> Decimal:
    """ "400m", "1,5 Md€" or "5%", which must be in the unit of what it bounds."""
    found = _quantity(text, contents, language)
    if unit == "ratio":
        if found.unit == "number" and abs(found.value) >= 1:
            raise InputError(f"This limit is a ratio, and {text} would be {f'{found.value:.0%}'}.", f"Write {text}%.")
        is_fitting = found.unit in ("number", "percent", "points")
    elif is_money(unit):
        is_fitting = found.unit in ("number", "money") and found.currency in ("", unit)
    else:
        is_fitting = found.unit in ("number", unit)
    if not is_fitting:
        if unit == "ratio":
            raise InputError(f"This limit is a ratio, and {text} is not.", "Give it in that unit.")
        hint = ' For a ratio, say "share of..." or "... as a share of Tier 1".' * (found.unit == "percent")
        raise InputError(f"This limit is in {unit}, and {text} is not.", "Give it in that unit." + hint)
    return Decimal(f"{found.value.normalize():f}")


def _quantity(text: str, contents: Contents, language: Language) -> Quantity:
    bare = text.strip().replace("_", "")
    spans = scan_question(bare.removeprefix("-"), contents, language=language, typos=False).spans
    senses = spans[0].senses.get("QUANTITY", []) if len(spans) == 1 else []
    if len({one.value for one in senses}) != 1 or abs(senses[0].value) >= 10**16:
        raise InputError(f"{text[:80]!r} is not an amount.", "Write it as 400m, 400000000, 2.5bn or 5%.")
    found: Quantity = senses[0]
    return found._replace(value=-found.value) if bare.startswith("-") else found
