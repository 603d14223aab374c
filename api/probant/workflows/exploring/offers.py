"""The measures, splits and filters that one book can answer."""

from probant.book.release.release import Book
from probant.engine.compiler.lines import lacking
from probant.language.query import EXPOSURE, Json
from probant.model.analysis import Analysis
from probant.model.errors import InputError
from probant.model.fields import Field
from probant.model.units import NUMERIC, Checker

_STARTS: dict[str, Json] = {
    "countries": {"by": ["country"]},
    "groups": {"by": ["group"], "n": 10},
    "trend": {"by": ["date"]},
    "npl": {"by": ["date"], "measures": [{"metric": "npl_ratio"}]},
    "two_way": {"by": ["sector", "product"]},
    "ratings": {"by": ["rating_before", "rating"]},
    "stages": {"by": ["stage_before", "stage"]},
}
_CREDIT: list[Json] = [
    {"metric": "npl_ratio"},
    {"metric": "coverage_ratio"},
    {"metric": "expected_loss"},
    {"mean": "pd"},
    {"sum": "provision"},
    {"sum": "rwa"},
    {"sum": "undrawn"},
    {"sum": "collateral"},
]


def is_loaded(book: Book, analysis: Analysis) -> bool:
    """Whether the book has its fields, and an earlier date where it needs one."""
    checker, since = Checker(book.policy), book.release.date_before(book.date)
    try:
        checker.analysis(analysis)
    except InputError:  # The policy does not declare the field, or gives it another type.
        return False
    before = [field for field in checker.fields if field.origin == "earlier"]
    if (before or "date" in analysis.by) and (not since or lacking(book.release.book(since), before)):
        return False
    return not lacking(book, checker.fields)


def answers(book: Book, **parts: object) -> bool:
    return is_loaded(book, Analysis.model_validate({"measures": [EXPOSURE], **parts}))


def split_fields(book: Book) -> list[Field]:
    return [one for one in book.policy.all_fields.values() if one.is_category and answers(book, by=[one.name])]


def filter_fields(book: Book) -> list[Field]:
    return [one for one in book.policy.all_fields.values() if answers(book, where={"field": one.name, "blank": True})]


def numeric_fields(book: Book) -> list[Field]:
    return [one for one in filter_fields(book) if one.type in NUMERIC]


def segments(book: Book) -> list[Json]:
    named = ({"segment": name} for name in book.policy.definitions.segments)
    return [one for one in named if answers(book, where=one)]


def usual_measures(book: Book) -> dict[str, list[Json]]:
    numeric, metrics = numeric_fields(book), [{"metric": name} for name in book.policy.definitions.metrics]
    return {
        "amounts": [{"sum": one.name} for one in numeric if one.type == "money"],
        "counts": [{"count": name} for name in ("deal", "counterparty", "group")],
        "means": [{"mean": one.name} for one in numeric if one.type != "money"],
        "metrics": [one for one in metrics if answers(book, measures=[one])],
    }


def further_measures(book: Book) -> dict[str, list[Json]]:
    """Every statistic of every field that takes it."""
    numeric = numeric_fields(book)
    amounts, rates = ([one.name for one in numeric if one.type == kind] for kind in ("money", "fraction"))
    return {kind: [{kind: one.name} for one in numeric] for kind in ("mean", "median", "min", "max")} | {
        "unweighted": [{"mean": one.name, "weighted": False} for one in numeric if one.type != "money"],
        "count": [{"count": one.name} for one in split_fields(book) if one.name != "date"],
        "product": [{"sum": [amount, rate]} for amount in amounts for rate in rates],
    }


def credit_analyses(book: Book) -> list[Json]:
    """The credit fields at a glance, as far as the book has them."""
    figures = [one for one in _CREDIT if answers(book, measures=[one])]
    splits = [name for name in ("stage", "rating", "maturity_band") if answers(book, by=[name])]
    return [{"measures": figures}] * bool(figures) + [{"measures": [EXPOSURE], "by": [name]} for name in splits]


def starts(book: Book) -> dict[str, Json]:
    """One analysis of each form, to begin from."""
    return {name: {"measures": [EXPOSURE], **one} for name, one in _STARTS.items() if answers(book, **one)}
