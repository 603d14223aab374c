"""Whether a sentence goes on from the last answer or stands alone. One that may do either is read both ways."""

from dataclasses import replace

from probant.language.query import EXPOSURE, Query, conjuncts
from probant.language.questions.composing.nouns import FIGURES
from probant.language.questions.composing.sentence import (
    MOVES,
    QUESTION_WORDS,
    SHARES,
    VERBS,
    Item,
    Sentence,
    UnreadableError,
)

_MARKS = ("SAME", "INSTEAD", "INSTEAD_OF", "REVERSE", "UNFILTERED")
_OPENING_MARKS = (
    "ONLY",
    "TOO",
    "exclusion",
    "included",
    "by",
    "every",
    "VERSUS",
    "AS_SHARE",
    "IN_PERCENT",
    "GROUP_LEVEL",
)
_ASKING = (*QUESTION_WORDS, "NUMBER_OF", "LIST")
_FIGURES = ("measure", "threshold")
_SCOPES = ("condition", "exclusion", "scope")
_ROWS = (*_SCOPES, "BOOK", "DATA", "transition", "entered", "threshold")
_NOUNS = ("condition", "DIM", *_FIGURES, "WHO", "BOOK", "DATA", "QUANTITY")


def begin(sentence: Sentence, earlier: Query | None, topics: tuple[str, ...]) -> None:
    """Choose the plan to edit."""
    opening = next((one.index for one in sentence.items if one.kind in (*_NOUNS, *topics)), len(sentence.items))
    pointers = [one for one in (*sentence.items, sentence.end)[: opening + 1] if _points_back(one)]
    those = [one for one in sentence.find("THOSE") if one.index < opening and sentence.after(one).kind != "DATA"]
    if earlier is None:
        _check_that_it_stands_alone(sentence, opening, those, topics)
        if (pointers or those) and sentence.has("LIMIT", "BREACH", "HEADROOM") and not sentence.has(*_NOUNS):
            raise UnreadableError("no_subject")
    elif those or _is_marked(sentence, earlier, pointers) or _goes_on(sentence, earlier, topics):
        _go_on(sentence, earlier)
        first = sentence.items[0]  # "Is that without the bonds?" asks how the answer was made.
        is_a_check = first in pointers and first.follows("BE") and not sentence.has(*QUESTION_WORDS, *MOVES, *topics)
        sentence.doubt(first, when=is_a_check and not first.follows("HOW"))
    sentence.take("ABOUT", "SAME", "THOSE", "INSTEAD")


def _check_that_it_stands_alone(sentence: Sentence, opening: int, those: list[Item], topics: tuple[str, ...]) -> None:
    # In "is the PD drifting? Show it by month" the question itself says what "it" is.
    marks = [one for one in sentence.find(*_MARKS) if not (one.tagged("pointing") and one.index > opening)]
    bare = [one for one in those if sentence.after(one).kind not in _NOUNS or sentence.after(one).lead]
    if stray := marks + _orphans(sentence) + [one for one in bare if not sentence.after(one).follows("THAT")]:
        raise UnreadableError("no_earlier", *stray)
    first = sentence.items[0]
    is_a_fragment = first.kind in ("EXCEPT", "exclusion") and not sentence.has(*FIGURES, *_ASKING, "DIM", *topics)
    sentence.doubt(first, when=is_a_fragment)
    sentence.doubt(*sentence.find("ABOUT"), when=[one.value for one in sentence.items[1:]] == [[EXPOSURE]])


def _go_on(sentence: Sentence, earlier: Query) -> None:
    earlier = _as_its_part(sentence, earlier)
    sentence.query, sentence.earlier, sentence.is_follow_up = replace(earlier), earlier, True
    sentence.use(*sentence.find("measure") if _only_narrows(sentence) else [])
    for item in sentence.find("TOTAL", tag="whole_bank") if earlier.says("entity") else []:
        item.become("every", "entity", "confounded")
    for cue in sentence.find("INSTEAD_OF"):  # "In euros rather than per cent".
        if sentence.after(cue).kind in SHARES:
            sentence.after(cue).kind = "unit"
    if earlier.says("counterparty") and [one.value for one in sentence.items if one.kind != "ABOUT"] == ["group"]:
        sentence.items[-1].kind = "GROUP_LEVEL"  # "And the group?"


def _as_its_part(sentence: Sentence, earlier: Query) -> Query:
    """After an amount with its weight in the book, "how much of it…?" is about that amount."""
    amount, *others = earlier.measures or [{}]
    whole = {key: one for key, one in amount.items() if key != "where"}
    is_partitive = sentence.has("HOW_MUCH", "SHARE") and sentence.has("condition")
    if "where" not in amount or others != [{"ratio": [amount, whole]}] or not is_partitive:
        return earlier
    return replace(earlier, measures=[whole], where=[*earlier.where, *conjuncts(amount["where"])])


def _is_marked(sentence: Sentence, earlier: Query, pointers: list[Item]) -> bool:
    first, last, has = sentence.items[0], sentence.items[-1], sentence.has
    is_ours, is_scoped = sentence.has_link("WE", "OUR"), has(*_SCOPES, "BOOK")
    has_a_pronoun = sentence.has_link("IT") or "they" in first.hints or _points_back(sentence.end)
    is_of_those = last.kind == "THOSE" or (last.kind == "APART" and earlier.by)
    if (
        _orphans(sentence)
        or (has_a_pronoun and not (is_scoped or is_ours or has("DATA")))
        or (is_of_those and (has("WHICH", "WHO") or not has(*_SCOPES, "DIM", "by", "TOP")))
        or first.follows("AND")
        or (first.kind == "IF" and not has(*QUESTION_WORDS, "WOULD", "TOTAL") and len(sentence.every("measure")) < 2)
        or "of_which" in first.hints
        or first.kind in _OPENING_MARKS
        or has("ABOUT", *_MARKS)
        or last.kind == "TOO"
        or _only_narrows(sentence)
        or (has("DRIVERS") and earlier.looks_back and not has("measure", "time", "condition"))
        or (first.kind == "time" and first.value.when.use == "now" and not is_ours)
    ):
        return True
    may_be_idle = sentence.is_french and is_ours  # "Ça fait combien, notre encours ?"
    return bool(pointers) and not (may_be_idle and sentence.either(first))


def _points_back(item: Item) -> bool:
    is_a_pronoun = item.follows("THAT") and (item.kind == "nothing" or item.follows("BE", "OF", "HAVE", "ASK", "HOW"))
    is_a_pronoun = is_a_pronoun and "place" not in item.hints and not (item.kind == "nothing" and item.follows("WE"))
    return item.tagged("pointing") or (item.follows("IT", "ITS") and item.kind != "DATA") or is_a_pronoun


def _orphans(sentence: Sentence) -> list[Item]:
    """Where a pronoun stands for rows that nothing before it names: "what do we hold against them?"."""
    found = []
    for item in (*sentence.items, sentence.end):
        before = sentence.items[: item.index] if item is not sentence.end else sentence.items
        is_of_a_figure = item.follows("OF") and any(one.kind in ("measure", "TOTAL") for one in before[:-1])
        if "anaphor" in item.hints and not (is_of_a_figure or any(one.kind in (*_ROWS, "by") for one in before)):
            found.append(before[-1] if item is sentence.end else item)
    return found


def _only_narrows(sentence: Sentence) -> bool:
    """In "on defaulted exposures only" the exposures are rows, and no new measure."""
    kinds, first = {one.kind for one in sentence.items} - {"ONLY", "ABOUT", "SAME"}, sentence.items[0]
    is_a_fragment = (sentence.has("ONLY", "SAME") and first.lead != {"IN"}) or first.follows("ON", "FOR")
    are_rows = all(one.value == [EXPOSURE] for one in sentence.every("measure"))
    return is_a_fragment and are_rows and kinds == {"condition", "measure"} and not sentence.has(tag="name")


def _goes_on(sentence: Sentence, earlier: Query, topics: tuple[str, ...]) -> bool:
    """With nothing that points back: a fragment goes on, and a whole question does not."""
    has, first = sentence.has, sentence.items[0]
    is_named, has_scope = has(tag="name"), has("condition", "scope", "exclusion")
    is_ours = sentence.has_link("WE", "OUR") or has("BOOK", "TOTAL")
    has_noun = has("DIM", *_FIGURES) or has(tag="deal") or has(tag="counterparty")
    if (has("HEADROOM", "ROOM", "CAN", "MORE", "WITHIN") and not is_named) or (first.kind == "WHICH" and not has_noun):
        return True
    if (
        has("BREACH")
        and first.follows("BE")
        and not (has_noun or has_scope or is_ours or sentence.has_link("existing"))
    ):
        return len(sentence.items) == 1 and not first.tagged("plural")  # "Est-il en dépassement ?"
    is_elliptic = not (has_scope or is_ours or has(*topics) or sentence.has_link(*VERBS))
    if is_elliptic and (
        first.follows("BY", "WITH", "IN")
        or (first.tagged("naming") and first.follows("DET"))
        or first.kind == "ORDER"
        or (first.kind in _ASKING and len(sentence.items) < 3)
        or (len(sentence.items) == 1 and first.kind == "measure" and not first.lead and first.value != [EXPOSURE])
    ):
        return True  # "By RWA", "which deals?", "PD?"
    if has_scope and has("by") and not (has(*_FIGURES, *QUESTION_WORDS, "TOP", *topics) or is_ours):
        is_another_measure = earlier.intent == "analysis" and earlier.measures != [EXPOSURE]
        return has("ONLY") or (is_another_measure and bool(sentence.either(first)))  # "Corporates, by industry".
    if has_scope and (has(*_FIGURES, "TOP", *topics) or has("by")):
        return False
    if (
        has("measure", tag="count") and not (is_ours or has(*QUESTION_WORDS)) and first.follows("IN")
    ):  # "In number of deals".
        return True
    if not has(*_FIGURES, *QUESTION_WORDS, "LIST", "TOP", "SIZE", "TOTAL", *SHARES, *MOVES, *topics):
        return not (is_ours and has("by"))
    if earlier.where and {one.kind for one in sentence.items} == {"TOTAL", "by"} and not sentence.has_link("WE", "OUR"):
        return not sentence.either(first)  # "The total by product".
    is_anybody_s = not (has_scope or has("BOOK", "TOTAL", "TOP", "by", "DIM", *topics) or sentence.has_link("OUR"))
    if is_anybody_s and earlier.where and has(*_FIGURES):  # "How much collateral do we hold?"
        return not sentence.either(first)
    if (
        is_named
        or (is_ours and (has_scope or has(*_FIGURES, "TOP", "by", "DIM", *topics)))
        or (has(*topics) and (has("WHO", "WHICH", "WHAT") or sentence.has_link("existing")))
    ):
        return False
    is_definite = sentence.has_link("DET") and not has(*_FIGURES, "WHICH", *topics)
    # On their own, "which clients?" would be all of them.
    is_definite |= first.kind in ("WHO", "WHICH") and not (has_scope or has("threshold", "TOP", *MOVES, *topics))
    return not (has_noun or has(*topics)) or is_definite or not sentence.either(first)
