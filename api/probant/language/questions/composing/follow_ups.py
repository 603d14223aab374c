"""A follow-up is an edit of the last answered plan: what it says is set, added or removed, and the rest stays."""

import json
from dataclasses import replace

from probant.language.query import EXPOSURE, Json, Query, kind_of
from probant.language.questions.composing.nouns import FIGURES, UNITS, Head
from probant.language.questions.composing.sentence import (
    BREAKS,
    MOVES,
    QUESTION_WORDS,
    SHARES,
    VERBS,
    Item,
    Sentence,
    UnreadableError,
)

_MARKS = ("SAME", "INSTEAD", "INSTEAD_OF", "REVERSE", "UNFILTERED")
_OPENING_MARKS = ("ONLY", "TOO", "exclusion", "included", "by", "every", "VERSUS", "AS_SHARE", "IN_PERCENT")
_ASKING = (*QUESTION_WORDS, "NUMBER_OF", "LIST")
_FIGURES = ("measure", "threshold")
_ROWS = ("condition", "exclusion", "scope", "BOOK", "DATA", "transition", "entered", "threshold", "by")
_NOUNS = ("condition", "DIM", *_FIGURES, "WHO", "BOOK", "DATA", "QUANTITY")


def begin(sentence: Sentence, earlier: Query | None, topics: tuple[str, ...]) -> None:
    """Choose the plan to edit. A sentence that may go on from the last one, or stand alone, is read both ways."""
    first = sentence.items[0]
    opening = next((one.index for one in sentence.items if one.kind in (*_NOUNS, *topics)), len(sentence.items))
    pointers = [one for one in (*sentence.items, sentence.end)[: opening + 1] if _points_back(one)]
    pointers += (
        [sentence.end]
        if sentence.end.follows("THAT") and sentence.end.follows("BE", "HAVE") and not sentence.end.follows("WE")
        else []
    )
    is_unscoped = not sentence.has("condition", "scope", "exclusion", "TOP", "BOOK") and not sentence.has_link(
        "WE", "OUR"
    )
    pointers += (
        [sentence.end] if earlier and is_unscoped and sentence.end.follows("IT") else []
    )  # "Which deals are they?"
    orphans = _orphans(sentence)
    pointers += [first] if earlier and is_unscoped and "they" in first.hints else []  # "Ils sont à quel taux ?"
    those = [one for one in sentence.find("THOSE") if one.index < opening and sentence.after(one).kind != "DATA"]
    if earlier and not sentence.has("condition", "scope", "DIM", "by", "TOP") or sentence.has("WHICH", "WHO"):
        last = sentence.items[-1]  # "The provisions on those", "for each".
        those += [last] if earlier and (last.kind == "THOSE" or (last.kind == "APART" and earlier.by)) else []
    may_be_idle = sentence.is_french and sentence.has_link("WE", "OUR")  # "Ça fait combien, notre encours ?"
    is_pointing = bool(those or orphans) or (
        bool(pointers) and not (may_be_idle and (not earlier or sentence.either(first)))
    )
    if earlier is None:
        # In "is the PD drifting? Show it by month" the question itself says what "it" is.
        marks = [one for one in sentence.find(*_MARKS) if not (one.tagged("pointing") and one.index > opening)]
        if (
            stray := marks
            + orphans
            + [one for one in those if sentence.after(one).kind not in _NOUNS or sentence.after(one).lead]
        ):
            raise UnreadableError("no_earlier", *stray)
        if is_pointing and sentence.has("LIMIT", "BREACH", "HEADROOM") and not sentence.has(*_NOUNS):
            raise UnreadableError("no_subject")
        is_a_fragment = first.kind in ("EXCEPT", "exclusion") and not sentence.has(*FIGURES, *_ASKING, "DIM", *topics)
        sentence.doubt(first, when=is_a_fragment)
        sentence.doubt(*sentence.find("ABOUT"), when=[one.value for one in sentence.items[1:]] == [[EXPOSURE]])
    else:
        is_marked = (
            is_pointing
            or first.follows("AND")
            or "of_which" in first.hints
            or first.kind in (*_OPENING_MARKS, "GROUP_LEVEL")
            or sentence.has("ABOUT", *_MARKS)
        )
        is_marked = (
            is_marked
            or sentence.items[-1].kind == "TOO"
            or _only_narrows(sentence)
            or (sentence.has("DRIVERS") and earlier.looks_back and not sentence.has("measure", "time", "condition"))
            or (first.kind == "time" and first.value.when.use == "now" and not sentence.has_link("WE", "OUR"))
        )
        sentence.is_follow_up = is_marked or _goes_on(sentence, earlier, topics)
    if earlier and sentence.is_follow_up:
        sentence.query, sentence.earlier = replace(earlier), earlier
        sentence.use(*sentence.find("measure") if _only_narrows(sentence) else [])
        # "Is that without the bonds?" asks how the answer was made.
        is_a_check = first in pointers and first.follows("BE") and not sentence.has(*QUESTION_WORDS, *MOVES, *topics)
        sentence.doubt(first, when=is_a_check and not first.follows("HOW"))
        if earlier.says("counterparty") and [one.value for one in sentence.items if one.kind != "ABOUT"] == ["group"]:
            sentence.items[-1].kind = "GROUP_LEVEL"  # "And the group?"
    sentence.take("ABOUT", "SAME", "THOSE", "INSTEAD")


def _orphans(sentence: Sentence) -> list[Item]:
    """Where a pronoun stands for rows that nothing before it names: "what do we hold against them?"."""
    named = next(
        (one.index for one in sentence.items if one.kind in _ROWS and not one.tagged("naming")), len(sentence.items)
    )
    items = [*sentence.items[: named + 1], *([sentence.end] if named == len(sentence.items) else [])]
    return [
        sentence.before(one) if one is sentence.end else one
        for one in items
        if "anaphor" in one.hints and not _is_of_a_figure(sentence, one)
    ]


def _is_of_a_figure(sentence: Sentence, item: Item) -> bool:
    """ "The total, and how much of it is secured?"."""
    return item.follows("OF") and any(one.kind in ("measure", "TOTAL") for one in sentence.items[: item.index - 1])


def _only_narrows(sentence: Sentence) -> bool:
    """In "on defaulted exposures only" the exposures are rows, and no new measure."""
    kinds, first = {one.kind for one in sentence.items} - {"ONLY", "ABOUT", "SAME"}, sentence.items[0]
    is_a_fragment = (
        sentence.has("ONLY") or first.follows("ON", "FOR") or (first.kind == "SAME" and not first.lead - BREAKS)
    )
    are_rows = all(one.value == [EXPOSURE] for one in sentence.every("measure"))
    return is_a_fragment and are_rows and kinds == {"condition", "measure"} and not sentence.has(tag="name")


def _points_back(item: Item) -> bool:
    is_a_pronoun = item.follows("THAT") and (item.kind == "nothing" or item.follows("BE", "OF", "HAVE", "ASK", "HOW"))
    return (
        item.tagged("pointing")
        or (item.follows("IT", "ITS") and item.kind != "DATA")
        or (is_a_pronoun and "place" not in item.hints)
    )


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
        first.follows("BY", "WITH")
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


def lines_of(query: Query) -> Json:
    """The condition that a row is on one of a ranking's lines."""
    inner = replace(query, by=[], per=[], date=None, assume=[]).as_analysis()
    return {"field": query.by[-1], "among": json.loads(json.dumps(inner, default=str))}


def pick_from_list(sentence: Sentence) -> None:
    """Keep the earlier answer's lines as a condition."""
    query = sentence.query
    if query.n or query.having:
        if len(query.by) > 1 or query.by == ["date"]:
            raise UnreadableError("earlier_list", *sentence.items[:1])
        query.where = [*query.where, lines_of(query)]
    query.n, query.order, query.having, query.per = None, None, [], []


def edit_lines(
    sentence: Sentence, head: Head | None, fields: list[str], measures: list[Item], *, is_ranked: bool
) -> None:
    query, has, first = sentence.query, sentence.has, sentence.items[0]
    if not sentence.is_follow_up or not query.by:
        return
    is_pointing, is_cut = (
        has("THOSE", "SPLIT") or sentence.has_link("IT", "ITS", "THAT", "anaphor"),
        bool(query.n or query.having),
    )
    is_counted = (
        any(one.tagged("count") for one in measures)
        and not has("APART")
        and (is_pointing or query.by[-1] in UNITS or bool(head and head.field == query.by[-1]))
    )
    is_of_them = is_pointing and query.by[-1] in UNITS and first.kind in ("TOTAL", "COMBINED", "WHAT")
    is_summed = (is_of_them or not measures) and has("TOTAL", "COMBINED") and not has("BOOK", *SHARES)
    is_summed = is_summed or (
        is_pointing and query.by[-1] in UNITS and [one.kind for one in sentence.items] == ["HOW_MUCH"]
    )
    is_summed = is_summed or (
        is_cut
        and not has("APART")
        and has(*SHARES[:2], "HOW_MUCH", "TOTAL", "COMBINED")
        and not head
        and not has(*MOVES)
        and not (has("AS_SHARE") and (measures or has("TIER1") or sentence.either(first)))
    )
    sentence.doubt(*sentence.every("AS_SHARE"), when=is_cut and measures)  # Are the lines kept, or ranked anew?
    if (
        (is_summed or is_counted)
        and not fields
        and not (is_counted and not is_cut and query.by[-1] not in UNITS and head and head.field != query.by[-1])
    ):
        pick_from_list(sentence)
        query.by = []
        if is_cut and has(*SHARES) and not sentence.find("condition"):
            sentence.insert(len(sentence.items), Item("condition", query.where[-1], {"closed", "part"}))
            query.where = query.where[:-1]
    elif head.field == query.by[-1] if head else not fields:
        is_asking = has("WHICH", "WHO") or (
            first.follows("BE", "HAVE") and not has("ONLY", "ABOUT")
        )  # "Are any French?"
        is_picking = sentence.find("condition", "test") and not is_ranked and (is_asking or has("THOSE"))
        if query.n and is_picking and (is_asking or not sentence.either(first)):
            pick_from_list(sentence)
    elif (head and not head.item.tagged("count")) or (fields and not set(fields) <= set(query.by)):
        is_added = (
            sentence.take("TOO")
            or has(tag="each")
            or has("APART")
            or any(one.follows("ITS", "WITH") for one in sentence.every("DIM"))
            or (not is_cut and ["date"] in (fields, query.by))
        )
        if query.by[-1] in UNITS and head and head.field not in UNITS and sentence.has_link("ITS") and not is_ranked:
            fields.append(head.field)  # "What are their ratings?"
            return
        if not head and (
            is_added or (is_pointing and not is_cut and not has("INSTEAD", "SAME") and sentence.either(first))
        ):
            return
        if (is_pointing and not has("SAME", "INSTEAD")) or (head and head.is_asked and is_cut and not is_ranked):
            pick_from_list(sentence)
        elif (
            head
            and head.field == "deal"
            and [test["measure"] for test in query.having] == [0]
            and query.measures == [EXPOSURE]
        ):
            query.where = [
                *query.where,
                {"field": "exposure", **{key: one for key, one in query.having[0].items() if key != "measure"}},
            ]
            query.having = []
        query.by, query.per, query.having = [], [], [] if is_ranked else query.having


def edit_measures(sentence: Sentence, said: list[Json], head: Head | None, *, is_whole: bool) -> list[Json]:
    """A new measure takes the old one's place, and its form: a change stays a change."""
    query, has, old = sentence.query, sentence.has, sentence.query.measures
    if not said:
        is_edited = has("time", "condition") and not has("SIZE") and old and "count" not in old[0] and sentence.items[0].follows("AND")
        is_money = has("HOW_MUCH", "SIZE", "COMBINED") and not (has(*MOVES) or is_edited)
        whole = sentence.context.definition_of(old[0]) if old else {}
        part = whole["ratio"][0] if "ratio" in whole else {}
        if has("SIZE") and not has(*MOVES) and old and kind_of(old[0]) in ("change", "growth"):  # "And the level?"
            return [old[0][kind_of(old[0])], *old[:1]]
        if is_money and isinstance(part, dict) and "where" in part:  # After a share, "how much is that?"
            return [part]
        if head and head.is_asked and head.field in UNITS and isinstance(part, dict) and "where" in part:
            query.where = [*query.where, part["where"]]  # After a share, "which clients?" are those of its part.
            return [{key: one for key, one in part.items() if key != "where"}]
        if old and "count" in old[0] and head and not head.is_asked and len(sentence.items) == 1 and not query.by[:-1]:
            query.by = []  # After a count of deals, "and clients?"
            return [{"count": head.field}]
        is_spent = old and "count" in old[0] and (is_money or head is not None)
        return [EXPOSURE] if is_spent or not old else old
    if not old or is_whole or not sentence.is_follow_up:
        return said
    is_ranked = (query.n or query.having) and not has("TOP", "SAME", "INSTEAD") and not has(tag="key")
    is_theirs = is_ranked and (
        sentence.has_link("ITS") or has("THOSE", "APART") or not sentence.either(sentence.items[0])
    )
    if sentence.take("TOO") or sentence.items[0].follows("WITH") or is_theirs:
        return [*old, *said]
    part = old[0].get("ratio", [{}])[0]
    if "count" in said[0] and isinstance(part, dict) and "where" in part:  # After a share, "and in number of deals?"
        counted = {**said[0], "where": part["where"]}
        return [{"ratio": [counted, said[0]]}, counted] if sentence.items[0].follows("IN", "BY") else [counted]
    query.having, kind = [], kind_of(old[0].get("abs", old[0]))
    if kind in ("change", "growth") and "count" not in said[0]:
        return [one if kind_of(one) in ("change", "growth") else {kind: one} for one in said]
    if has("measure", tag="field") and kind in ("max", "min", "median"):
        return [{kind: one[kind_of(one)]} for one in said]
    if has("measure", tag="field") and (kind == "share" or (kind == "ratio" and "sum" in said[0])):
        sentence.doubt(*sentence.every("measure"))  # The same share of it, or itself?
    return said


def edit_tests(sentence: Sentence, tests: list[tuple[Json, Json]]) -> None:
    """A new bound replaces the one on its side. One on the other side may close the range, or replace it too."""
    query = sentence.query
    sides = {test["op"][0] for _, test in tests}
    others = [old for old in query.having if old["op"][0] not in sides and "b" not in {*sides, old["op"][0]}]
    is_kept = others and (sentence.has("THOSE", "WHICH", "ONLY") or not sentence.either(sentence.items[0]))
    query.having = others if is_kept else []
