"""Where a question that is complete goes on to ask for more: "…, with their RWA", "…, and how much is late?"."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from probant.language.questions.lexer import NOUNS
from probant.language.questions.span import PUNCTUATION, SEALED, Span, at

_ASKING = ("WHAT", "WHICH", "WHO", "HOW_MUCH", "HOW_MANY")
_RELATIVES = ("who", "whose", "which", "qui")
_WITH, _DEFINITE = ("with", "w", "avec"), ("the", "le", "la", "les", "l")
_OF_WHICH = ("of which", "o / w", "dont")
_MOST_CUTS = 4


class Cut(NamedTuple):
    main: list[Span]  # Empty where the whole sentence adds to the last answer.
    addition: list[Span]
    is_a_heading: bool  # "Poland: exposure and provisions" starts afresh.
    asks_again: bool  # Such words cannot be a part of the main question, as "with collateral" can.


def cuts_of(spans: list[Span]) -> list[Cut]:
    """The earliest first, and of those the longest. What is set off after an addition belongs to the main question."""
    if any(span.may_be(*SEALED) for span in spans):
        return []
    return list(_cuts(spans))[:_MOST_CUTS]


def _cuts(spans: list[Span]) -> Iterator[Cut]:
    for index, span in enumerate(spans):
        is_a_question = any(one.may_be(*NOUNS, *_ASKING, "NAME", "TOP", "ORDER") for one in spans[:index])
        if (index and not is_a_question) or (span.may_be(*PUNCTUATION) and at(spans, index + 1).may_be("AND", "WITH")):
            continue
        asks_again = _asks_again(spans, index)
        if asks_again or _attaches(spans, index):
            start = index + (not span.may_be("TOO") and span.words not in _OF_WHICH)
            main = spans[: index - at(spans, index - 1).may_be(*PUNCTUATION)]
            breaks = [end for end in range(start + 1, len(spans) - 1) if spans[end].may_be(*PUNCTUATION)]
            for end in (len(spans), *breaks[::-1][: 2 * bool(index)]):
                is_sorted = any(one.may_be("ORDER") for one in spans[end:])  # By which of the measures?
                if is_sorted and not any(one.may_be("BY") for one in spans[end:]):
                    continue
                if asks_again or not _may_be_held(spans, index, end):
                    yield Cut([*main, *spans[end:]], spans[start:end], span.may_be("COLON"), asks_again)


def _asks_again(spans: list[Span], index: int) -> bool:
    if spans[index].words in _OF_WHICH:
        return bool(index) and (spans[index - 1].may_be(*PUNCTUATION) or spans[index].words != "dont")
    has_asked = any(
        span.may_be(*_ASKING) and not (span.words in _RELATIVES and at(spans, place - 1).may_be(*NOUNS))
        for place, span in enumerate(spans[:index])
    )
    if not (index and (spans[index].may_be("AND") or (has_asked and spans[index].may_be("COMMA", "STOP")))):
        return False
    links = list(takewhile(lambda span: span.may_be("LINK", "ASK"), spans[index + 1 :]))
    word = at(spans, index + 1 + len(links))
    if word.words in _RELATIVES and not links:
        is_apart = at(spans, index - 1).may_be(*PUNCTUATION) or at(spans, index + 2).may_be("IT")
        is_the_first = not any(span.may_be("WHO", "WHICH", "THAT") for span in spans[:index]) and has_asked
        return (is_apart or is_the_first) and spans[index].may_be("AND")
    if word.may_be("HOW_MANY") and not word.words.startswith(("how", "combien")):  # "In number".
        return False
    is_inverted = (
        bool(links)
        and links[0].may_be("BE", "HAVE")
        and any(one.may_be("IT", "THOSE") for one in spans[index + 2 : index + 4])
    )
    is_inverted = is_inverted or (at(links, 0).words == "que" and at(links, 1).may_be("HAVE"))
    return word.may_be(*_ASKING) or is_inverted or any(span.may_be("HOW") for span in links)


def _attaches(spans: list[Span], index: int) -> bool:
    span, after, rest = spans[index], at(spans, index + 1), spans[index + 1 :]
    if span.may_be("WITH", "AND") and span.words.rpartition(" ")[2] in _WITH:
        return True
    if span.may_be("AND") and index and not any(one.may_be("BETWEEN", "RATIO") for one in spans[:index]):
        noun = at(rest, 1) if after.may_be("DET") else after
        is_a_table = any(one.may_be("BY", "PER", "EACH", "TOP") for one in spans[:index])
        return after.may_be("ITS", "TOO") or (is_a_table and noun.may_be("SHARE", "CHANGE"))
    if span.may_be("COLON"):  # Plain measures need no cut, as the heading holds for them all.
        is_a_list = any(one.may_be("AND", "COMMA") for one in rest) and not any(one.may_be(*_ASKING) for one in rest)
        return is_a_list and any(one.may_be("SHARE") or one.value("DIM") in ("rating", "stage") for one in rest)
    return span.may_be("TOO") and not index


def _may_be_held(spans: list[Span], index: int, end: int) -> bool:
    """ "Deals with collateral" are those that have some. A comma, an article or a list says that it is to be shown."""
    is_apart = not index or spans[index - 1].may_be(*PUNCTUATION) or spans[index].may_be("AND", "COLON")
    is_a_list = any(one.may_be("AND", "COMMA") for one in spans[index + 2 : min(end, index + 4)])
    after = at(spans, index + 1)
    is_a_table = any(one.may_be("BY", "PER", "TOP", "LIST") for one in spans[:index])
    is_held = after.may_be("DET") or after.value("FIELD") not in (None, "provision")
    is_shown = after.may_be("ITS") or after.words in _DEFINITE or (is_a_table and not is_held)
    return not (is_apart or is_a_list or is_shown)
