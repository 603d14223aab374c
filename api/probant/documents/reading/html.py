"""HTML: the text that a reader would see, without menus or struck words."""

import re

from probant.documents.reading.blocks import Block, Contents
from probant.intake.formats.html import parse_html, passages

_UNSEEN = {"script", "style", "nav", "noscript", "template", "svg", "select", "button", "del", "s", "strike"}
_BREAKS = {"p", "div", "li", "tr", "br", "section", "article", "blockquote", "pre", "dt", "dd", "table", "body", "hr"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LABEL = re.compile(r"\(?\w{1,4}[.)]|[—–•-]")


def read_html(text: str) -> Contents:
    root = parse_html(text, _UNSEEN)
    for element in root.xpath("//*[contains(@style, 'line-through')]"):
        element.clear(keep_tail=True)
    for element in root.xpath("//*[self::td or self::th]") + [
        br for one in root.iter(*_HEADINGS) for br in one.iter("br")
    ]:
        element.tag, element.text = "span", f" {element.text or ''}"
    blocks, title, label, level = [], None, "", 0
    for event, element, passage in passages(root, {*_BREAKS, *_HEADINGS, "title"}):
        words = " ".join(f"{label} {passage}".split())
        level = _HEADINGS.get(element.tag, level) if event == "start" else 0
        if (event, element.tag) == ("start", "title"):
            title = title or words
        elif not level and _LABEL.fullmatch(words):
            label = words  # EUR-Lex puts "(a)" in a cell of its own.
        elif words:
            blocks.append(Block(words, level=level))
            label = ""
    return Contents(blocks, title or None)
