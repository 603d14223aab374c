"""Whether a file stops where its writer meant it to. A file that was cut short would load as a smaller book."""

import re
import zlib

from probant.intake.formats.grid import Record
from probant.intake.layout.columns import is_figure
from probant.intake.layout.vocabulary import is_label, known_headers
from probant.intake.questions import confirm, is_loading
from probant.model.errors import InputError

_DECIMALS = re.compile(r"[0-9][.,]([0-9]+)\D*$")
_CUT_FIGURE = re.compile(r"[-+(]|\(?-?[0-9][0-9., ']*[.,]|\([0-9., ']+")
_CLOSING_WORDS = ("footer", "row_count", "count_in_words", "grand_total", "sure_total", "total")


def check_last_line(records: list[Record], typed: str) -> None:
    """Of a text with no final line end, given its last records. Many such files are whole."""
    *above, last = records
    rows = [record for record in above if len(record.filled) > 1 and known_headers(record.filled) < 2]
    if not rows or rows[-1] is not above[-1] or not last.filled or is_label(last.filled[0], *_CLOSING_WORDS):
        return
    if len(last.cells) < len(rows[-1].cells):  # Unless it is a remark, or other rows are as short.
        is_a_remark = not last.cells[1:] and last.cells[0].count(" ") > max(row.cells[0].count(" ") for row in rows) + 1
        is_cut = not is_a_remark and not any(len(one.cells) == len(last.cells) for one in rows)
    else:
        is_cut = _is_a_stump(last.cells[-1], [row.cell(len(last.cells) - 1) for row in rows])
    is_quote_open = last.cells[-1].startswith('"') and typed.count('"') % 2 == 1
    if (is_cut or is_quote_open) and is_loading():
        confirm("cut_line", mark_of(typed), line=last.line, text=typed[-60:])


def _is_a_stump(cell: str, above: list[str]) -> bool:
    """Whether a cell is only the start of what its column holds."""
    if cell in above or not all(above):
        return False
    if not cell or _CUT_FIGURE.fullmatch(cell):
        return bool(cell) or len(above) > 4 or all(map(is_figure, above)) or len(set(above)) == 1 < len(above)
    decimals = [_decimals(one) for one in above]
    if all(map(is_figure, above)) and not all(re.fullmatch("(19|20)[0-9]{6}", one) for one in above):
        is_fixed = len(set(map(len, decimals))) == 1 and (len(above) > 4 or any(one.endswith("0") for one in decimals))
        has_lost_its_unit = all(one[-1].isalpha() or one[-1] in "€$£" for one in above) and cell[-1].isdigit()
        lacking = min(len(one) - len(_decimals(one)) - bool(_decimals(one)) for one in above) - len(cell)
        is_stunted = min(lacking, len(above)) > 1 and lacking + len(above) > 4 and cell.strip("0") != ""
        return (is_fixed and len(_decimals(cell)) < len(decimals[0])) or has_lost_its_unit or is_stunted
    shapes = {re.sub("[0-9]", "9", one) for one in above}
    return (len(shapes) == 1 or len(above) > 2 * len(shapes)) and any(
        shape.startswith(start := re.sub("[0-9]", "9", cell)) and start not in shapes for shape in shapes
    )


def _decimals(cell: str) -> str:
    return found[1] if (found := _DECIMALS.search(cell)) else ""


def check_last_tag(text: str) -> None:
    """Of a web page or an XML workbook."""
    if not is_loading():
        return
    line, rest = text.count("\n") + 1, text[text.rfind(">") + 1 :]
    if re.search(r"<(/?\w|/?$)", rest):
        raise InputError(f"it is cut short within a tag, on line {line} of its text.", "Copy or export it again.")
    tags = re.findall(r"<(/?)(?:\w+:)?(table|workbook)\b[^<>]*(?<!/)>", text, re.IGNORECASE)
    if tags and (not tags[-1][0] or sum(name.lower() == "workbook" for _, name in tags) % 2):
        confirm("open_table", "")


def mark_of(text: str) -> str:
    """What an answer is remembered by, so that it holds for this text and no other."""
    return f"{zlib.crc32(text.encode()):08x}"
