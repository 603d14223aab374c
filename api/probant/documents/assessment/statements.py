"""A document as sentences and list items, each a verbatim quote with its place."""

import re
from collections.abc import Iterable, Iterator

from probant.documents.assessment.model import Quote
from probant.documents.model import Section
from probant.model.folding import plain

_MARK = r"(?:[-*•–·]|\(?[a-z]\)|\([ivx]+\)|\(?\d{1,2}[.)])\s"
_ITEM = re.compile(rf"\s*{_MARK}")
_BLOCK_END = re.compile(
    rf"\n\s*\n|\n(?=[ \t]*{_MARK})|\n(?=[^\n:]{{2,45}}:\s)|\n(?=[^\n]*\|)|(?<=[;:])\n|\n(?=[A-Z]?\d+\.[\d.]* [A-Z])"
)
_NUMBERED = re.compile(r"^\s*[A-Z]?\d[\d.]*[°)]?\s+")
_SENTENCE_END = re.compile(r"(?<=[.!?。])[”»\"]?\s+(?=[«“\"(]?\s?[A-ZÀ-Ý0-9§])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]\.[A-Z]|M|Mrs?|Ms|[Aa]rt|No|(?:(?<=\()|ny )no|cf|e\.g|i\.e|incl|para)|^\W*[\d.]+)\.$"
)
_PLACEHOLDER = re.compile(
    r"""(?:^|[.:–—\[(-])\W*
        (?:(?:this\ \w+\ (?:is|has\ been)\ )?(?:intentionally|deliberately)\ (?:omitted|left\ blank|deleted|blank)
          |reserved|omitted|deleted|not\ used|tb[cd]|to\ be\ (?:completed|agreed|confirmed)
          |(?:article\ |clause\ )?(?:reserve|supprime)e?|a\ (?:completer|definir)
          |(?:intentionnellement|volontairement)\ (?:omis|laisse)[\w ]*
        )\W*$""",
    re.VERBOSE,
)
_LONGEST = 1000  # Characters. A text with no full stop is still quoted in parts that can be read.


def statements_in(sections: Iterable[Section]) -> list[Quote]:
    """Less those that only stand where a clause would be."""
    quotes = dict.fromkeys(quote for section in sections for quote in _quotes(section))
    return [quote for quote in quotes if len(quote.text) > 120 or not _PLACEHOLDER.search(plain(quote.text))]


def _quotes(section: Section) -> Iterator[Quote]:
    lead_in, offset, marks = None, 0, ""
    for block in _BLOCK_END.split(section.text):
        if not (_ITEM.match(block) or _NUMBERED.sub("", block)[:1].islower()):
            lead_in = None
        kind = "1" if block.lstrip()[:1].isdigit() else "a"
        marks = (marks or kind) if lead_in else ""
        if marks == "a" and kind == "1":  # "(a), (b), 2." has left the list.
            lead_in = None
        for text in _sentences(block):
            offset = section.text.index(text, offset)
            if text.endswith(":") and len(text) < _LONGEST / 4 and lead_in is None and block.rstrip().endswith(text):
                lead_in = text
                yield Quote(text=text, section=section.heading, section_id=section.id, page=section.page_at(offset))
            elif any(map(str.isalpha, text)):
                page = section.page_at(offset)
                yield Quote(text=text, lead_in=lead_in, section=section.heading, section_id=section.id, page=page)


def _sentences(block: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(block):
        is_tagged = _PLACEHOLDER.match(plain(block[end.end() : end.end() + 60]))  # "…may audit. [Deleted]"
        if not is_tagged and not _ABBREVIATION.search(block[max(start, end.start() - 12) : end.start()]):
            yield from _parts(block[start : end.end()])
            start = end.end()
    yield from _parts(block[start:])


def _parts(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > _LONGEST:
        cuts = (sentence.rfind(mark, start + 1, start + _LONGEST) + 1 for mark in "\n;, ")
        cut = next(filter(None, cuts), start + _LONGEST)
        yield sentence[start:cut].strip()
        start = cut
    yield sentence[start:].strip()
