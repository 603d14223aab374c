"""PDF: lines of text, joined back into paragraphs."""

import io
import logging
import re
from collections import Counter

from pypdf import PdfReader

from probant.documents.reading.blocks import SAME_AGAIN, UNLOCK, USE_OCR, Block, Contents, UnreadableError
from probant.documents.reading.headings import guessed_level, named_level
from probant.documents.reading.plain import starts_item
from probant.documents.reading.struck import standing_text

MAX_PAGES = 3000
_FEWEST_LETTERS = 20  # A scanner may stamp a number or a date on each page.
_PAGE_NUMBER = re.compile(r"(?:page\s*)?-?\s*\d{1,4}\s*(?:(?:/|of|sur)\s*\d{1,4})?\s*-?", re.I)
_NUMBERED_PARAGRAPH = re.compile(r"\d{1,2}(?:\.\d+)*\.\s+[A-ZÀ-Ý]")
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(data: bytes) -> Contents:
    try:
        reader = _open(data)
        pages = [[" ".join(line.split()) for line in standing_text(page).splitlines()] for page in reader.pages]
        pages = _without_margins([[line for line in lines if line] for lines in pages])
        scanned = [
            number
            for number, (page, lines) in enumerate(zip(reader.pages, pages, strict=True), 1)
            if sum(map(str.isalpha, "".join(lines))) < _FEWEST_LETTERS and (not lines or len(page.images))
        ]
        title = reader.metadata.title if reader.metadata else None
    except UnreadableError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the parser.
        raise UnreadableError("is a damaged PDF.", SAME_AGAIN) from error
    if len(scanned) == len(pages):
        raise UnreadableError("is scanned: its pages hold no text.", USE_OCR)
    listed = ", ".join(map(str, scanned[:20])) + ("…" if len(scanned) > 20 else "")
    notices = [f"These pages are scanned or blank, and cannot be searched: {listed}."] if scanned else []
    return Contents(_paragraphs(pages), str(title) if title else None, len(pages), notices)


def _open(data: bytes) -> PdfReader:
    reader = PdfReader(io.BytesIO(data))
    # Many files are locked against editing only, and open with no password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnreadableError("is encrypted.", UNLOCK)
    if len(reader.pages) > MAX_PAGES:
        raise UnreadableError(f"is too large: over {MAX_PAGES:,} pages.", "Split it.")
    return reader


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers, and the headers and footers that most pages repeat."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line) if re.search(r"\bpage\b|\d/\d", line, re.I) else line

    seen = Counter(one for lines in pages for one in {shape(line) for line in lines[:2] + lines[-2:]})

    def is_margin(line: str) -> bool:
        return bool(_PAGE_NUMBER.fullmatch(line)) or seen[shape(line)] >= max(3, len(pages) * 0.4)

    return [
        [line for place, line in enumerate(lines) if 2 <= place < len(lines) - 2 or not is_margin(line)]
        for lines in pages
    ]


def _paragraphs(pages: list[list[str]]) -> list[Block]:
    lengths = sorted(len(line) for lines in pages for line in lines)
    full = lengths[len(lengths) * 9 // 10] * 0.8
    blocks: list[Block] = []
    previous = ""
    for number, lines in enumerate(pages, 1):
        for line in lines:
            if blocks and blocks[-1].page == number and _goes_on(previous, line, full):
                blocks[-1].text += Block(line).text if previous.endswith("-") else f" {Block(line).text}"
            else:
                blocks.append(Block(line, number))
            previous = line
    return blocks


def _goes_on(previous: str, line: str, full: float) -> bool:
    if not previous.endswith((".", ":", ";", "!", "?")) and len(previous) >= full:
        return not _NUMBERED_PARAGRAPH.match(line) and not (named_level(line) and line[-1] != ".")
    if named_level(line) or named_level(previous) or guessed_level(line) or starts_item(line):
        return False
    return len(previous) >= full or line[0].islower()
