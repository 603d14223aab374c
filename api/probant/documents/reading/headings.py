"""Headings that nothing marks but their wording: "Article 12", "3. Durée", "TERMINATION"."""

import re

from probant.documents.reading.blocks import Block

PART, ARTICLE, NUMBERED = 10, 20, 30  # Levels, below any that a format marks.
_NUMBER = r"(?:[LRD]\.? ?)?(?:\d+(?:[.-]\d+)*(?:er|[a-z])?(?: (?:bis|ter|quater))?|(?-i:[IVXLC]+|[A-Z])|premier)"
_REST = r"(?:\.?|\s*[:.–—-]\s*\S.*|\s+(?-i:[A-ZÀ-Ý]).*)"
_ARTICLE = re.compile(rf"(?:article|art\.|clause|§)\s*{_NUMBER}(?P<rest>{_REST})", re.I)
_PARTS = "part|partie|livre|title|titre|annex|annexe|appendix|schedule", "chapter|chapitre", "section"
_PART = [re.compile(rf"(?:{names})\s+{_NUMBER}(?P<rest>{_REST})", re.I) for names in _PARTS]
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*|[IVX]+)[.)]?\s+[A-ZÀ-Ý][^.;:]*")
_CONTENTS_LINE = re.compile(r"(\.{4}|…|\. \. \.|\t)\s*\d+$")
_LONGEST = 200


def named_level(line: str) -> int:
    """The level of a line such as "Article 5: Scope" or "CHAPTER II", else 0."""
    line = line.strip("*_ ")
    if len(line) > _LONGEST or _CONTENTS_LINE.search(line) or line.endswith((",", ";")):
        return 0
    for level, pattern in [(ARTICLE, _ARTICLE), *enumerate(_PART, PART)]:
        if match := pattern.fullmatch(line):
            is_sentence = line.endswith((".", ":")) and len(match["rest"].split()) > 8
            return 0 if is_sentence else level
    return 0


def guessed_level(line: str) -> int:
    """The level of a short line that is numbered, bold or in capitals, else 0."""
    bare = line.strip("*_ ")
    if len(bare) > 80 or len(bare.split()) > 9 or "\n" in bare or bare.endswith((".", ",", ";")):
        return 0
    if match := _NUMBERED.fullmatch(bare):
        return NUMBERED + match[1].count(".")
    is_bold = line.startswith("**") and line.endswith("**") and "**" not in bare
    return NUMBERED if is_bold or (bare.isupper() and sum(map(str.isalpha, bare)) > max(4, len(bare) * 0.7)) else 0


def find_headings(blocks: list[Block]) -> list[Block]:
    """Guess only in a document that has neither marked headings nor articles."""
    for block in blocks:
        block.level = block.level or named_level(block.text)
    if sum(bool(block.level) for block in blocks if not PART <= block.level < ARTICLE) < 2:
        for block in blocks:
            block.level = block.level or guessed_level(block.text)
    found: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if found and following and _is_bare(found[-1]) and _is_subtitle(block):
            found[-1].text += f": {block.text.strip('*_ ')}"
        else:
            found.append(Block(block.text.strip("*_ "), block.page, block.level) if block.level else block)
    return found


def is_article(heading: str) -> bool:
    return bool(_ARTICLE.fullmatch(heading))


def _is_bare(block: Block) -> bool:
    matches = (pattern.fullmatch(block.text) for pattern in (_ARTICLE, *_PART))
    return bool(block.level) and any(match and not match["rest"] for match in matches)


def _is_subtitle(block: Block) -> bool:
    """The Official Journal puts an article's title on the line after its number."""
    text = block.text.strip("*_ ")
    return len(text) <= _LONGEST and text[:1].isupper() and text[-1] not in ".:;," and not named_level(text)
