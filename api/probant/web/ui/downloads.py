"""A table, sent as a file for a spreadsheet."""

import io
from collections.abc import Iterator
from itertools import islice

from flask import Response

from probant.book.spreadsheets import csv_line, write_workbook
from probant.web.api.files import XLSX


def download(name: str, kind: str, table: Iterator[list[object]]) -> Response:
    """`table` gives the headers, then the rows. `name` must be the program's own, not a user's."""
    headers = [str(header) for header in next(table, ["row"])]
    attached = {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
    if kind == "csv":
        return Response(_csv(headers, table), headers=attached, mimetype="text/csv")
    workbook = io.BytesIO()
    write_workbook(workbook, "Probant", headers, table)
    return Response(workbook.getvalue(), headers=attached, mimetype=XLSX)


def _csv(headers: list[str], rows: Iterator[list[object]]) -> Iterator[str]:
    yield "\ufeff" + csv_line(headers)  # Without the mark, Excel misreads accents.
    while lines := "".join(map(csv_line, islice(rows, 2000))):
        yield lines
