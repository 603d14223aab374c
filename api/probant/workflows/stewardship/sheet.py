"""The queue as a sheet to fill in, and the decisions in a sheet that comes back."""

import codecs
import tempfile
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, Literal, get_args

from probant.book.spreadsheets import csv_line, unguarded, write_workbook
from probant.intake.formats import open_sheets
from probant.language.advice import for_pages
from probant.model.errors import InputError
from probant.model.folding import fold
from probant.model.plan import Language
from probant.workflows.stewardship.decisions import Action, Decision, fields_of
from probant.workflows.stewardship.doubts.doubt import problem_label
from probant.workflows.stewardship.review import Item, Queue

SheetFormat = Literal["xlsx", "csv"]
FORMAT = 1
MOST_ITEMS = 20_000
MOST_BYTES = 20 * 2**20
_AT, _AU = "at ", "au "  # Before a date, so that a spreadsheet leaves it as it is.
_TYPED = ("exposure_id", "counterparty", "amount", "currency", "as_of")
_ACTIONS = tuple(one for one in get_args(Action) if one != "add")  # A line of the sheet is about what is in the book.
_TO_FILL = {"action": _ACTIONS, "field": (), "value": (), "counterparty": (), "reason": ()}
# What else a decision may take, which the export proposes.
_PROPOSED = [name for name in Decision.model_fields if name not in (*_TO_FILL, "name", "row", "source")]
_HEADERS = (
    *("rank", "problem", "name", "verdicts", "at_stake", "exposure", "typed", *_TO_FILL, "how"),
    *("row", "status", "source", "file", "line", *(f"typed_{field}" for field in _TYPED), *_PROPOSED),
    *("doubt", "other_actions", "decided", "sheet_format"),
)
_NEEDED = {"row", "name", *_TO_FILL}
# The cell that most often mends each problem.
_FIELD_AT_FAULT = {
    "missing_counterparty": "counterparty",
    **dict.fromkeys(("unreadable_amount", "malformed_line"), "amount"),
    **dict.fromkeys(("missing_currency", "unknown_currency", "currency_conflict", "currency_doubtful"), "currency"),
    **dict.fromkeys(("invalid_date", "future_date"), "as_of"),
    "possible_duplicate": "exposure_id",
}


def write_sheet(queue: Queue, format: SheetFormat, out: BinaryIO, language: Language = "en") -> None:
    """One line per cell to mend, per version of a deal, and per candidate of a name."""
    guide = _guides()[language]
    told = (line | {"how": guide[_remedy(item)]} for item in queue.items for line in _lines_of(item, queue))
    lines = ([_shown(header, line.get(header), language) for header in _HEADERS] for line in told)
    headers = [guide["headers"].get(one, one) for one in _HEADERS]
    if format == "xlsx":
        to_fill = {
            guide["headers"].get(header, header): [guide["action"].get(one, one) for one in choices]
            for header, choices in _TO_FILL.items()
        }
        title = guide["title"].format(date=queue.date)
        return write_workbook(out, title, headers, lines, to_fill, guide["instructions"])
    out.write(codecs.BOM_UTF8)  # Without it, Excel garbles accents.
    return out.writelines(csv_line(line).encode() for line in (headers, *lines))


@cache
def _guides() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("sheet.toml").read_text("utf-8"))


def _shown(header: str, cell: object, language: Language) -> object:
    """An English sheet has the codes themselves, as programs read them."""
    if header == "doubt" and isinstance(cell, str):
        return for_pages(cell, language)
    if language == "en" or not isinstance(cell, str):
        return cell
    if header == "problem":
        return ", ".join(problem_label(code, language) for code in cell.split(", "))
    if header == "date":
        return cell.replace(_AT, _AU)
    words = _guides()[language].get("action" if header == "other_actions" else header)
    return ", ".join(words.get(one, one) for one in cell.split(", ")) if isinstance(words, dict) else cell


@cache
def _codes(table: str) -> dict[str, str]:
    """By their French, whatever its case and accents."""
    return {fold(word): code for code, word in _guides()["fr"][table].items()}


def _remedy(item: Item) -> str:
    if item.actions:
        return "ruling"
    return "row" if item.rows else "lone_name" if item.own_rows else "name" if item.kind == "name" else "none"


def _lines_of(item: Item, queue: Queue) -> Iterator[dict[str, object]]:
    shared = {"rank": item.rank, "problem": ", ".join(item.problems), "name": item.name, "sheet_format": FORMAT}
    shared |= {"verdicts": item.verdicts, "at_stake": "unbounded" if item.at_stake is None else item.at_stake}
    shared |= {"doubt": item.text, "other_actions": ", ".join(item.actions), **item.decision}
    shared["date"] = f"{_AT}{queue.date}"
    shared |= {"seen": queue.seen, "decided": "yes" * item.is_decided, "exposure": item.value}
    if item.own_rows:  # No figure hangs on who it is, but its rows may not belong in the book.
        shared["at_stake"] = item.at_stake or None
    elif not item.rows:
        yield from (
            {**shared, "counterparty": candidate}
            for candidate in item.candidates or [item.decision.get("counterparty", "")]
        )
    fields = dict.fromkeys(_FIELD_AT_FAULT[problem] for problem in item.problems if problem in _FIELD_AT_FAULT)
    fields = fields or {item.decision.get("field", ""): None}
    for row in item.rows or item.own_rows:
        about = row.model_dump(exclude={"typed", "value"}) | {f"typed_{one}": row.typed.get(one) for one in _TYPED}
        about["exposure"] = row.value
        yield from ({**shared, **about, "field": field, "typed": row.typed.get(field)} for field in fields)


def read_sheet(path: Path, name: str) -> dict[str, Decision | InputError]:
    """The filled-in lines by their place, each as a decision or as its fault. `name` is what to call the file."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"it is over {MOST_BYTES // 2**20} MB.", "Keep only the lines that are filled in.")
        with tempfile.TemporaryDirectory(prefix="probant-") as scratch:
            lines = dict(_read_lines(path, Path(scratch)))
    except InputError as error:
        raise InputError(f"{name}: {error.cause}", error.next_step) from None
    filled = {place: line for place, line in lines.items() if line["action"] or line["value"] or line["reason"]}
    if not filled:
        raise InputError(f"No line of {name} is filled in.", "Give an action or a value, and a reason, then save it.")
    return {place: _decision(line) for place, line in filled.items()}


def read_sent_sheet(content: bytes, name: str) -> dict[str, Decision | InputError]:
    """The same for an upload."""
    with tempfile.TemporaryDirectory(prefix="probant-") as folder:
        path = Path(folder) / "sheet"
        path.write_bytes(content)
        return read_sheet(path, name)


def _read_lines(path: Path, scratch: Path) -> Iterator[tuple[str, dict[str, str]]]:
    sheets = open_sheets(path, scratch)
    is_queue = is_french = False
    for sheet in sheets:
        headers: list[str] = []
        for record in sheet.records():
            if headers:
                line = {header: unguarded(record.cell(index)) for index, header in enumerate(headers)}
                for header in ("action", "field") if is_french else ():
                    line[header] = _codes(header).get(fold(line[header]), line[header])
                _check_line(line, record.line, is_too_wide=any(record.cells[len(headers) :]))
                yield f"{sheet.name}, line {record.line}" if len(sheets) > 1 else f"line {record.line}", line
            elif set(found := [_codes("headers").get(fold(cell), cell.lower()) for cell in record.cells]) >= _NEEDED:
                headers, is_queue, is_french = found, True, "reason" not in map(str.lower, record.cells)
    if not is_queue:
        raise InputError(
            f"it has no header with all of {', '.join(sorted(_NEEDED))}.",
            "Start from the queue's own sheet, and keep its header. `probant review --out review.xlsx` writes it.",
        )


def _check_line(line: dict[str, str], number: int, is_too_wide: bool) -> None:
    if is_too_wide:
        raise InputError(f"line {number} has more cells than the header.", "Put quotes around a cell with a comma.")
    if line.get("sheet_format", "") not in ("", str(FORMAT)):
        raise InputError(f"line {number} is shifted, or a later Probant wrote it.", "Export the queue again.")


def _decision(line: dict[str, str]) -> Decision | InputError:
    """Cells that the export fills for the eye alone are passed over; all that a steward may have typed counts."""
    action = line["action"].lower() or ("set" if line["value"] else "")
    line["date"] = line.get("date", "").removeprefix(_AT).removeprefix(_AU)
    try:
        given = {key: line.get(key) for key in ("value", "counterparty", "reason", *fields_of(action))}
        # A sheet that an earlier Probant wrote does not say what it saw. One made by hand claims nothing.
        return Decision.of(action=action, seen=line.get("seen") or ("0" if line.get("sheet_format") else ""), **given)
    except InputError as error:
        return error
