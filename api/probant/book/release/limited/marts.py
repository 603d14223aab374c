"""The SQL that makes the marts of some rows. Where a dbt model holds the rule, that model is rendered."""

import functools
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader

from probant.book.project import DBT_PROJECT
from probant.book.release.gold import optional_columns
from probant.model.fields import Fields
from probant.model.units import NUMERIC


def statements(name: str, fields: Fields, dimensions: set[str], **arguments: object) -> str:
    """A template of this folder. `dimensions` holds the columns of the stored totals."""
    optional = list(optional_columns(fields))
    macros = {
        "config": lambda **_: "",
        "prefixed": lambda alias, columns: [f"{alias}.{one}" for one in columns],
        "field_columns": lambda: [one.column for one in optional],
        "dimension_columns": lambda: [one.column for one in optional if one.column in dimensions],
        "numeric_fields": lambda: [one for one in optional if one.type in NUMERIC],
    }

    def model(name: str, **refs: str) -> str:
        return _templates().get_template(f"{name}.sql").render(macros, ref=lambda mart: refs.get(mart, mart))

    return _templates().get_template(f"{name}.sql").render(macros | arguments, model=model)


@functools.cache
def _templates() -> Environment:
    loader = FileSystemLoader([Path(__file__).parent, DBT_PROJECT / "models" / "marts", DBT_PROJECT])
    templates = Environment(loader=loader, extensions=["jinja2.ext.do"], bytecode_cache=FileSystemBytecodeCache())

    def macros(file: str) -> Any:
        return templates.get_template(f"macros/{file}.sql").module

    templates.globals["cents_at"] = macros("engines").default__cents_at
    templates.globals.update(
        money=macros("money").money,
        of_crowd=macros("money").of_crowd,
        converted=macros("money").converted,
        is_listed=macros("fields").is_listed,
        names_where=macros("cells").names_where,
        is_undrawn_unreadable=macros("verdicts").is_undrawn_unreadable,
    )
    return templates
