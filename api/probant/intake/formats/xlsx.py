"""Excel's workbooks, a row at a time. `load_workbook` would give a formula or its value, and no merged cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import COMMENTS_NS

from probant.intake.formats.archives import Room
from probant.intake.formats.cells import UNCALCULATED
from probant.intake.formats.worksheet import Cell, Worksheet

_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")
_PRINT_CODES = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])|\n')
_STRICT = {
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}
_XML = etree.XMLParser(resolve_entities=False)


def read_xlsx(file: IO[bytes], room: Room) -> Iterator[Worksheet]:
    book: Any = ExcelReader(_transitional(file), read_only=True, keep_links=False)
    book.read_manifest()
    book.read_strings()
    book.read_workbook()
    styles, struck = _styles(book)
    formats = [styles.custom_formats.get(style.numFmtId, "") for style in styles.cellXfs.xf]
    # A program that cannot calculate stores 0 for each formula, and asks Excel to do so on opening.
    settings = etree.fromstring(book.archive.read(book.parser.workbook_part_name), _XML).find("{*}calcPr")
    is_zero_unsure = settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")
    for entry, link in book.parser.find_sheets():
        if not link.Type.endswith("/worksheet"):
            continue
        sheet = Worksheet(entry.name, room, entry.state != "visible", book.wb.epoch.year == 1904)
        with book.archive.open(link.target) as source, warnings.catch_warnings(action="ignore"):
            parser = WorkSheetParser(
                source, book.shared_strings, True, book.wb.epoch, styles.date_formats, styles.timedelta_formats
            )
            tags = (ROW_TAG, "{*}mergeCell", "{*}oddHeader", "{*}oddFooter")
            for _, element in etree.iterparse(source, tag=tags, resolve_entities=False, remove_comments=True):
                if element.tag == ROW_TAG:
                    line, cells = parser.parse_row(element)
                    sheet.add(line, (_cell(*one, formats, is_zero_unsure) for one in zip(cells, element, strict=True)))
                    for cell in cells if struck else ():
                        if cell["style_id"] in struck and cell["value"]:
                            sheet.struck.setdefault(cell["column"] - 1, line)
                elif element.text and element.text.strip():
                    sheet.asides += filter(None, _PRINT_CODES.split(element.text))
                elif element.get("ref"):
                    column, top, _, bottom = (place or 1 for place in range_boundaries(element.get("ref")))
                    sheet.merges.append((top, bottom, column - 1))
                element.clear()
        sheet.asides += _comments(book, link.target)
        yield sheet


def _comments(book: Any, sheet: str) -> Iterator[str]:
    if (links := get_rels_path(sheet)) in book.valid_files:  # type: ignore[no-untyped-call]
        for link in get_dependents(book.archive, links).find(COMMENTS_NS):
            if link.target in book.valid_files:
                for comment in etree.fromstring(book.archive.read(link.target), _XML).iter("{*}comment"):
                    yield from "".join(text.text or "" for text in comment.iter("{*}t")).splitlines()


def _transitional(file: IO[bytes]) -> IO[bytes]:
    """Excel's "Strict Open XML" differs by its namespaces, which openpyxl does not know."""
    source = zipfile.ZipFile(file)
    if "_rels/.rels" not in source.namelist() or b"purl.oclc.org" not in source.read("_rels/.rels"):
        return file
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(b"|".join(_STRICT), lambda found: _STRICT[found[0]], source.read(name)))
    return copy


def _styles(book: Any) -> tuple[Any, set[int]]:
    """The number formats, and the styles that strike through. openpyxl turns a workbook away for an odd font."""
    root: Any = etree.Element("styleSheet")
    lines = []
    if "xl/styles.xml" in book.valid_files:
        whole = etree.fromstring(book.archive.read("xl/styles.xml"), _XML)
        lines = [font.find("{*}strike") for font in whole.iterfind("{*}fonts/{*}font")]
        root.extend(list(whole.iterchildren("{*}numFmts", "{*}cellXfs")))
        etree.strip_elements(root, "{*}alignment", "{*}protection", "{*}extLst")
    fonts = {number for number, line in enumerate(lines) if line is not None and line.get("val") not in ("0", "false")}
    styles = Stylesheet.from_tree(root)
    return styles, {number for number, style in enumerate(styles.cellXfs.xf) if style.fontId in fonts}


def _cell(cell: dict[str, Any], element: Any, formats: list[str], is_zero_unsure: bool) -> Cell:
    value, style = cell["value"], cell["style_id"] or 0
    if isinstance(value, str):
        value = _ESCAPED_CONTROL.sub(" ", value) if "_x00" in value else value
    elif not value and element.find(FORMULA_TAG) is not None:
        is_empty_text = cell["data_type"] == "str" and element.find("{*}v") is not None
        if (value is None and not is_empty_text) or (value is not None and is_zero_unsure):
            value = UNCALCULATED
    return cell["column"] - 1, value, formats[style] if style < len(formats) else ""
