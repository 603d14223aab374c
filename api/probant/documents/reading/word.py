"""Word. Its pages are those that Word recorded when it last laid the file out, or else its page breaks."""

import io
import re
import zipfile

import docx
from defusedxml.ElementTree import iterparse
from docx.oxml.ns import qn
from docx.table import Table
from docx.text.paragraph import Paragraph

from probant.documents.reading.blocks import (
    MAX_CHARACTERS,
    OTHER_FORMAT,
    UNLOCK,
    USE_OCR,
    Block,
    Contents,
    UnreadableError,
    check_length,
)

_MAX_UNPACKED_BYTES = 500 * 2**20
_BODY = "word/document.xml"
_HEADING = re.compile(r"(?:heading|titre) ?(\d)", re.I)
_RECORDED, _TYPED = ".//w:lastRenderedPageBreak", './/w:br[@w:type="page"]'
# Insertions that are still tracked count, which `Paragraph.text` would leave out. Struck or hidden words do not.
_UNSEEN = 'w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish][not(@w:val="0" or @w:val="false")]'
_RUNS = f".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent or {_UNSEEN})]"


def read_word(data: bytes) -> Contents:
    try:
        has_images = _check_archive(data)
        contents = _read(data)
    except UnreadableError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the parser.
        raise UnreadableError("is a damaged Word file.", "Save it again from Word.") from error
    if has_images and not contents.blocks:
        raise UnreadableError("is scanned: it holds images and no text.", USE_OCR)
    return contents


def _check_archive(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise UnreadableError("is encrypted.", UNLOCK)
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise UnreadableError("is not a Word document.", OTHER_FORMAT)
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise UnreadableError(f"is too large: over {_MAX_UNPACKED_BYTES // 2**20} MB unpacked.", "Split it.")
        if _BODY in archive.namelist() and archive.getinfo(_BODY).file_size > MAX_CHARACTERS:
            _check_body(archive)
        return any(name.startswith("word/media/") for name in archive.namelist())


def _check_body(archive: zipfile.ZipFile) -> None:
    """Counted as a stream, since the parsed body takes many times its size."""
    characters = 0
    with archive.open(_BODY) as body:
        for _, element in iterparse(body):
            if element.tag == qn("w:t"):
                check_length(characters := characters + len(element.text or ""))
            element.clear()


def _read(data: bytes) -> Contents:
    document = docx.Document(io.BytesIO(data))
    body = document.element.body
    breaks = next((path for path in (_RECORDED, _TYPED) if body.xpath(path)), None)
    blocks, page = [], 1
    for element in body.xpath("./w:p | ./w:tbl | ./w:sdt/w:sdtContent/w:p | ./w:sdt/w:sdtContent/w:tbl"):
        turned = len(element.xpath(breaks)) if breaks else 0
        at_start = len(element.xpath(f"({breaks} | .//w:t)[1][not(self::w:t)]")) if turned else 0
        number = page + at_start if breaks else None
        if element.tag.endswith("}tbl"):
            blocks += [Block(row, number) for row in _rows(Table(element, document))]
        else:
            paragraph = Paragraph(element, document)
            blocks.append(Block(_text(paragraph), number, _level(paragraph)))
        page += turned
    return Contents([one for one in blocks if one.text], document.core_properties.title, page if breaks else None)


def _text(paragraph: Paragraph) -> str:
    return "".join(run.text for run in paragraph._p.xpath(_RUNS))


def _rows(table: Table) -> list[str]:
    """A merged cell is given once for each column that it spans."""
    rows = ({cell._tc: "\n".join(map(_text, cell.paragraphs)).strip() for cell in row.cells} for row in table.rows)
    return [" | ".join(filter(None, cells.values())) for cells in rows]


def _level(paragraph: Paragraph) -> int:
    style = (paragraph.style.name if paragraph.style else None) or ""
    if heading := _HEADING.fullmatch(style):
        return int(heading[1]) + 1
    return 1 if style.lower() in ("title", "titre") else 0
