"""A slip in a field's name must not pass for a field that is blank."""

import difflib

from probant.book.build.inputs import BookInputs
from probant.model.errors import InputError
from probant.model.fields import Field
from probant.model.folding import fold


def require_declared_columns(books: list[BookInputs]) -> None:
    found = {name for book in books for name in book.sources_with}
    found |= {name for book in books for places in book.listed_places.values() for name in places}
    for field in books[0].policy.all_fields.values():
        if field.claims and not field.dimension and field.name not in found:
            raise _no_column(field, books)


def _no_column(field: Field, books: list[BookInputs]) -> InputError:
    deliveries = [one for book in reversed(books) for one in (*book.deliveries, book.reference) if one]
    headers = {fold(header): header for one in deliveries for part in one.parts for header in part.headers if header}
    near = [headers[one] for one in difflib.get_close_matches(fold(field.claims or ""), headers, 1)]
    if near and fold(near[0]) == fold(field.claims or ""):
        hint = "One that a load ignored, or that gives money in the list of counterparties does not count."
    else:
        hint = (
            f"Did you mean {near[0]!r}?"
            if near
            else f"The files have {', '.join(map(repr, [*headers.values()][:40]))}."
        )
    return InputError(
        f"The policy declares the field {field.name!r}, but no source has a column headed {field.claims!r}.",
        f"{hint} Set `column` under [fields.{field.name}], load with --column, or remove the field.",
    )
