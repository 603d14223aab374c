"""The gold table of a release: a view on its rows, from dbt's own models. A second copy would double its size."""

import functools
from types import SimpleNamespace

from probant.book.project import DBT_PROJECT
from probant.model.fields import Field, Fields, built_in_fields

# Its own columns, which no field of a policy takes.
_OWN = {"reporting_date", "book_date", "row_id", "file", "line", "group_name", "rate", "value", "low", "high"}
_OWN |= {"flags", "score"}


def optional_columns(fields: Fields) -> dict[Field, str | None]:
    """The optional fields of fct_rows, each with its name in gold.

    A built-in field that the policy replaces keeps its column in fct_rows, empty, and gives up its name.
    """
    every = {one.column: one for one in (*built_in_fields().values(), *fields.values())}
    names = {
        one: one.column if (name := one.column.removeprefix("field_")) in _OWN else name
        for one in every.values()
        if one.origin in ("cell", "derived")
    }
    last = {name: one for one, name in names.items()}
    return {one: name if last[name] is one else None for one, name in names.items()}


def select_gold(fields: Fields, rows: str = "fct_rows") -> str:
    """The query of fct_exposures, over `rows`: fct_rows, or a subquery with its columns."""
    return select_model("fct_exposures", fields, rows)


@functools.lru_cache(8)
def select_model(view: str, fields: Fields, rows: str = "fct_rows") -> str:
    """The same for any of the views that dbt makes on fct_named_rows."""
    from jinja2 import Environment

    def model(name: str) -> str:
        if name not in (view, "fct_named_rows"):
            return rows if name == "fct_rows" else name
        text = (DBT_PROJECT / "models" / "marts" / f"{name}.sql").read_text("utf-8")
        return f"({Environment().from_string(text).render(context)})"

    columns = [{"column": one.column, "gold_column": name} for one, name in optional_columns(fields).items()]
    context = {
        "ref": model,
        "config": lambda **_: "",
        "optional_fields": lambda: columns,
        "adapter": SimpleNamespace(quote=lambda name: f'"{name}"'),
    }
    return model(view)
