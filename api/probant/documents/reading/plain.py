"""Markdown and plain text. A form feed starts a new page."""

import re

from probant.documents.reading.blocks import Block, Contents, check_length
from probant.documents.reading.headings import guessed_level, named_level

_MARKED = re.compile(r" {0,3}(#{1,6})\s+(\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|\s+.*\n){1,40}?)---\n")
_STRUCK = re.compile(r"(?<![~\w])~~(?=[^\s~])(?:[^~\n\f]|\n(?!\n))+(?<=\S)~~")
_ITEM = re.compile(r"\s*(?:[-*•–▪]|\(?\w{1,4}\)|\d{1,3}(?:\.\d+)*\.)\s")


def read_plain(text: str) -> Contents:
    check_length(len(text) - sum(map(text.count, " \t\n\f")))  # First, since each paragraph takes memory.
    title = None
    if front := _FRONT_MATTER.match(text[:4096]):
        named = re.search(r"^title:(.*)", front[1], re.M)
        text, title = text[front.end() :], named[1].strip(" \"'") if named else None
    pages = _STRUCK.sub("", text).rstrip("\f\n").split("\f")
    numbered = len(pages) > 1
    blocks = [block for number, page in enumerate(pages, 1) for block in _blocks(page, number if numbered else None)]
    return Contents([block for block in blocks if block.text], title, len(pages) if numbered else None)


def starts_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def _blocks(text: str, page: int | None) -> list[Block]:
    blocks: list[Block] = []
    lines: list[str] = []
    in_code = False

    def close(level: int = 0) -> None:
        blocks.append(Block("\n".join(lines), page, level))
        lines.clear()

    for line in text.split("\n"):
        in_code ^= line.startswith("```")
        bare = line.strip()
        if in_code:
            lines.append(line)
        elif marked := _MARKED.fullmatch(line):
            close()
            blocks.append(Block(marked[2].rstrip("# "), page, len(marked[1])))
        elif len(lines) == 1 and len(lines[0]) < 120 and _UNDERLINE.fullmatch(bare):
            close(1 if bare[0] == "=" else 2)
        elif not bare:
            close()
        elif _may_break(lines) and (named_level(bare) or guessed_level(bare)):
            close()
            blocks.append(Block(bare, page))
        else:
            if starts_item(line) or (len(lines) == 1 and _is_subtitle(blocks, lines[0], bare)):
                close()
            lines.append(line)
    close()
    return blocks


def _may_break(lines: list[str]) -> bool:
    """A wrapped sentence can leave "Article 5." alone on a line."""
    return not lines or lines[-1].rstrip().endswith((".", ":", ";", "!", "?")) or len(lines[-1]) < 50


def _is_subtitle(blocks: list[Block], line: str, following: str) -> bool:
    return bool(blocks and named_level(blocks[-1].text)) and len(line) < 60 and following[0].isupper()
