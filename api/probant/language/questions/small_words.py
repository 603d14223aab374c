"""Words that add nothing to a question, and the only places where they may do so.

A request opens a clause. A remark is a clause with no word of the book. An echo repeats what the question says anyway.
A small verb stands where a verb does: elsewhere it is a qualifier, as in "holding companies", and is not read.
"""

from dataclasses import replace
from itertools import takewhile

from probant.language.questions.lexicon import Lexicon
from probant.language.questions.span import MOST_SPANS, NOTHING, PUNCTUATION, Span, at, joined

_VERBS = ("BE", "HAVE", "HOLD", "PLACED")
_PREPOSITIONS = ("TO", "ON", "WITH", "OF", "FOR", "IN", "AT", "AS")
_SMALL = ("LINK", *_VERBS)
_LONGEST_ECHO, _LONGEST_PREAMBLE = 5, 8
_OF_THE_BOOK = ("NAME", "VALUE", "QUANTITY", "FIELD", "MEASURE", "CONDITION")


def in_their_places(spans: list[Span], words: Lexicon) -> list[Span]:
    if len(spans) > MOST_SPANS:  # It is refused anyway.
        return spans
    polite = words.listed("anywhere")
    kept = [
        span for at, span in enumerate(spans) if not (at and span.words in polite and span.may_be("ASK", "COURTESY"))
    ]
    spans = _with_echoes(_framed(kept, words), words)
    articles = words.listed("before_a_noun")
    return [
        span if _is_in_place(spans, index, articles) else _without(span, *_SMALL) for index, span in enumerate(spans)
    ]


def _without(span: Span, *terminals: str) -> Span:
    return replace(span, senses={key: values for key, values in span.senses.items() if key not in terminals})


def _framed(spans: list[Span], words: Lexicon) -> list[Span]:
    """With each request, and each remark, as one span."""
    result: list[Span] = []
    index = 0
    while index < len(spans):
        last = at(result, len(result) - 1)
        clause = list(takewhile(lambda span: not span.may_be(*PUNCTUATION), spans[index:]))
        opens = not result or last.may_be(*PUNCTUATION)
        is_a_remark = (opens or spans[index].may_be("PURPOSE", "PREAMBLE")) and len(clause) < len(spans) - 1
        if spans[index].may_be("PREAMBLE") and opens:  # With no comma, it ends where the request begins.
            clause = [clause[0], *takewhile(lambda span: not span.may_be("ASK", "WHAT"), clause[1:])]
        names = [span for span in clause if span.may_be("NAME")]
        is_pointed_at = any(
            span.may_be("IT", "ITS") or span.words.rpartition(" ")[2] in words.listed("pronouns")
            for span in spans[index + len(clause) :]
        )
        if (
            is_a_remark
            and len(names) == 1
            and is_pointed_at
            and _is_a_remark([one for one in clause if one not in names], words)
        ):
            result.append(names[0])  # "I am seeing Olmeda tomorrow. What do they owe?"
            index += len(clause)
            continue
        if is_a_remark and (
            _is_a_remark(clause, words) or _is_a_preamble(clause, at(spans, index + len(clause)), words)
        ):
            run, terminal = clause, "COURTESY"
        else:
            run, terminal = _request_in(clause, words) if opens or last.may_be("AND", "COURTESY") else [], "ASK"
        # It keeps the words of its last verb, whose traits say how it asks.
        result.append(replace(joined(run, {terminal: [""]}), words=run[-1].words) if len(run) > 1 else spans[index])
        index += len(run) or 1
    return result


def _is_among(span: Span, listed: frozenset[str]) -> bool:
    is_a_word = span.words in listed or (
        listed.issuperset(span.words.split()) and not span.may_be("DIM", "DATE", "UNREAD")
    )
    return span.may_be("ASK", "COURTESY", "OCCASION", "WANTS") or (is_a_word and not span.may_be(*_OF_THE_BOOK))


def _request_in(clause: list[Span], words: Lexicon) -> list[Span]:
    """ "We would be grateful to receive", up to its last verb."""
    run = list(takewhile(lambda span: _is_among(span, words.listed("around_a_request")), clause))
    while run and (not run[-1].may_be("ASK", "WANTS") or at(run, len(run) - 2).words in words.listed("before_a_noun")):
        run.pop()
    return run if any(not span.may_be("ASK", "COURTESY") for span in run) or (run[1:] and run[-1].may_be("ASK")) else []


def _is_a_remark(clause: list[Span], words: Lexicon) -> bool:
    """ "I am new here", "so that I can brief my boss". It is about the speaker, and so cannot narrow the book."""
    talk = words.listed("around_a_request") | words.listed("small_talk")
    said = {word for span in clause for word in span.words.split()}
    is_personal = not said.isdisjoint(words.listed("personal")) or any(span.may_be("OCCASION") for span in clause)
    is_a_lead_in = all(span.may_be("ASK", "COURTESY", "LINK") and not span.may_be("OCCASION") for span in clause)
    return (
        is_personal
        and not is_a_lead_in
        and not (clause[0].may_be("ASK") and clause[-1].may_be("DIM"))  # "Donnez-moi la note".
        and not any(span.may_be("BY") and at(clause, place + 1).may_be("DIM") for place, span in enumerate(clause))
        and all(span.may_be("PURPOSE", "OCCASION_KIND", "BEFORE_OCCASION") or _is_among(span, talk) for span in clause)
    )


def _is_a_preamble(clause: list[Span], after: Span, words: Lexicon) -> bool:
    """ "Ahead of the offsite, ...". Its first words say that it tells why one asks, whatever the occasion is called."""
    is_closed = (
        (after is NOTHING and bool(clause) and clause[0].words.split()[0] in words.listed("purposes"))
        or after.may_be(*PUNCTUATION, "ASK", "WHAT")
    ) and len(clause) <= _LONGEST_PREAMBLE
    return (
        is_closed
        and bool(clause)
        and clause[0].may_be("PREAMBLE")
        and not any(
            span.may_be(*_OF_THE_BOOK, "IF", "WOULD", "DIRECTION") and not span.may_be("DATE") for span in clause
        )
    )


def _with_echoes(spans: list[Span], words: Lexicon) -> list[Span]:
    """ "Earning" is a small word beside a rate, and is not read anywhere else."""
    for index in reversed(range(len(spans))):
        run = list(takewhile(lambda span: not span.may_be(*_OF_THE_BOOK), spans[index : index + _LONGEST_ECHO]))
        while run and joined(run, {}).words not in words.echoes:
            run.pop()
        said = repr([span.senses for span in spans if span not in run]) if run else ""
        if run and any(repr(name) in said for name in words.echoes[joined(run, {}).words]):
            echo = joined(run, (run[0].senses if len(run) == 1 else {}) | {"LINK": [""], "SAID": [""]})
            spans = [*spans[:index], echo, *spans[index + len(run) :]]
    return spans


def _is_in_place(spans: list[Span], index: int, articles: frozenset[str]) -> bool:
    span, before, after = spans[index], at(spans, index - 1), at(spans, index + 1)
    if not span.may_be(*_VERBS) or span.may_be(*_PREPOSITIONS, "DET"):
        return True
    if (
        before.words.rpartition(" ")[2] in articles
        and not before.may_be(*_VERBS)
        and not before.may_be("CODE", "VALUE")
    ):  # "Le siège", "the feature".
        return False
    is_before_a_noun = _is_a_noun(after) and not after.may_be("LINK")
    if span.may_be("PLACED") and not span.may_be("HAVE"):
        is_completed = (
            after.may_be(*_PREPOSITIONS, "CONDITION", "VALUE", "OP", "EXCEPT", "RELATION", "NON", "DIM", "EACH", "BY")
            and not is_before_a_noun
        )
        return (is_completed or any(one.may_be("BE", "HAVE") for one in spans[:index])) and not (
            is_before_a_noun and not before.may_be("BE", "HAVE", "WE")
        )
    is_a_participle = span.words.endswith(("ing", "ed")) and not (
        _is_a_noun(before) or before.may_be("NAME", "WE", "BE", "HAVE", "WHO")
    )
    return not (is_before_a_noun and (is_a_participle or before.may_be("OUR") or before.words == "the"))


def _is_a_noun(span: Span) -> bool:
    is_a_class = any(field in ("product", "sector") for field, _ in span.senses.get("VALUE", []))
    return is_a_class or span.may_be("FIELD", "BOOK") or span.value("DIM") in ("counterparty", "group", "deal")
