"""A delivery that was cut short may say so itself, or differ from its source's last one."""

import os
from pathlib import Path

from probant.book.catalog import Catalog, Delivery
from probant.intake.deliveries.drafts import Pending, original_path
from probant.intake.layout.exposures import ReadFile
from probant.intake.options import LoadOptions
from probant.intake.questions import confirm
from probant.store.workspace import Workspace

_SHARE_KEPT = 2 / 3
_FEW_ROWS, _LARGE_BOOK = 20, 2000
_MANY_ROWS = 200  # A smaller book is edited by hand, and changes as much by itself.
_BINARY = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf", b"PAR1")


def check_ending(workspace: Workspace, file: ReadFile, last: Delivery) -> None:
    """Asks of a text with no final line end, if the source's files had one."""
    if not file.report.format.startswith("text") or file.ends_in_a_total or last.rows < _MANY_ROWS:
        return
    kept = {original_path(workspace.deliveries / last.id, part.sha256, part.file) for part in last.parts}
    if _ends_its_line(file.original.path) is False and all(path.is_file() and _ends_its_line(path) for path in kept):
        confirm("no_line_end", file.original.sha256[:8], date=last.date)


def check_notices(files: list[ReadFile]) -> None:
    """Of the pages of one export, only the last does not say that more follows."""
    if files and all(file.notice for file in files):
        confirm("more_follows", files[-1].original.sha256[:8], name=files[-1].original.name, text=files[-1].notice)


def check_sizes(catalog: Catalog, pending: list[Pending], files: list[ReadFile], options: LoadOptions) -> None:
    """Asks of a delivery with far fewer rows than the one that it follows or replaces."""
    has_controls = options.control_rows is not None or options.control_total is not None
    if has_controls or all(file.ends_in_a_total for file in files):
        return
    loaded = {one.date: one for one in catalog.current("exposures") if one.source == options.source and one.date}
    sizes = {day: one.rows for day, one in loaded.items()}
    for day, rows in sorted((one.date, one.rows) for one in pending if one.date):
        last = max((other for other in sizes if other <= day), default=None)
        # Whoever loads a handful of rows sees them all.
        is_meant = (last == day and options.replace) or (last and rows < _FEW_ROWS and sizes[last] < _LARGE_BOOK)
        if last and not is_meant and rows < min(sizes[last] * _SHARE_KEPT, sizes[last] - _MANY_ROWS):
            confirm("fewer_rows", f"{day}:{rows}", rows=rows, day=day, before=sizes[last], date=last)
        sizes[day] = rows


def _ends_its_line(path: Path) -> bool | None:
    """None for an archive or a workbook, which shows a cut by itself."""
    with path.open("rb") as file:
        if file.read(4).startswith(_BINARY):
            return None
        file.seek(max(0, file.seek(0, os.SEEK_END) - 64))
        return file.read().rstrip(b"\0").endswith((b"\n", b"\r", b"\x1a"))
