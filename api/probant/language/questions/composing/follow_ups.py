"""A follow-up is an edit of the last answered plan: what it says is set, added or removed, and the rest stays."""

import json
from dataclasses import replace

from probant.language.query import EXPOSURE, Json, Query, conjuncts, joined, kind_of
from probant.language.questions.composing.nouns import UNITS, Head
from probant.language.questions.composing.sentence import (
    MOVES,
    SHARES,
    Item,
    Sentence,
    UnreadableError,
)


def lines_of(query: Query) -> Json:
    """The condition that a row is on one of a ranking's lines."""
    inner = replace(query, by=[], per=[], date=None, assume=[]).as_analysis()
    return {"field": query.line, "among": json.loads(json.dumps(inner, default=str))}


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
        and (is_pointing or query.line in UNITS or bool(head and head.field == query.line))
    )
    is_of_them = is_pointing and query.line in UNITS and first.kind in ("TOTAL", "COMBINED", "WHAT")
    is_summed = (is_of_them or not measures) and has("TOTAL", "COMBINED") and not has("BOOK", "every", *SHARES)
    is_summed = is_summed or (
        is_pointing and query.line in UNITS and [one.kind for one in sentence.items] == ["HOW_MUCH"]
    )
    is_summed = is_summed or (
        is_cut
        and not has("APART")
        and has(*SHARES[:2], "HOW_MUCH", "TOTAL", "COMBINED")
        and not head
        and not has(*MOVES)
        and not (has("AS_SHARE") and (measures or has("TIER1") or sentence.either(first)))
    )
    is_summed = is_summed and not any(one.follows("WITH") for one in sentence.every(*SHARES))  # "With their share".
    sentence.doubt(*sentence.every("AS_SHARE"), when=is_cut and measures)  # Are the lines kept, or ranked anew?
    if (
        (is_summed or is_counted)
        and not fields
        and not (is_counted and not is_cut and query.line not in UNITS and head and head.field != query.line)
    ):
        if [one.kind for one in sentence.items] == ["HOW_MUCH"] and first.tagged("or_many") and query.line in UNITS:
            query.measures = [*query.measures[:1], {"count": query.line}]  # "Ça en fait combien ?"
        pick_from_list(sentence)
        query.by = []
        if is_cut and has(*SHARES) and not sentence.find("condition"):
            sentence.insert(len(sentence.items), Item("condition", query.where[-1], {"closed", "part"}))
            query.where = query.where[:-1]
    elif query.per and fields and fields[0] in UNITS and not (head or has("TOO") or has(tag="each")):
        query.by = list(query.per)  # After the top 3 clients of each entity, "by group".
    elif query.per and fields and not (head or has("TOO")):  # Or "of each country".
        query.by, query.per = [*fields, *(name for name in query.by if name not in query.per)], fields
    elif head.field == query.line if head else not fields:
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
        if query.line in UNITS and head and head.field not in UNITS and sentence.has_link("ITS") and not is_ranked:
            fields.append(head.field)  # "What are their ratings?"
            return
        if not head and (
            is_added or (is_pointing and not is_cut and not has("INSTEAD", "SAME") and sentence.either(first))
        ):
            return
        is_same_question = query.n == 1 and first.follows("AND") and len(sentence.items) == 2  # "And which country?"
        if (is_pointing and not has("SAME", "INSTEAD")) or (
            head and head.is_asked and is_cut and not (is_ranked or is_same_question)
        ):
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
        is_edited = has("time") or (has("condition") and sentence.items[0].follows("AND"))
        is_edited = is_edited and not has("SIZE") and bool(old) and "count" not in old[0]
        is_counted = has("condition", "time") and has("HOW_MUCH", tag="or_many") and not has("SIZE")  # "Combien ?"
        is_money = any(not one.tagged("figures") for one in sentence.every("HOW_MUCH", "SIZE", "COMBINED"))
        is_money = is_money and not (has(*MOVES) or is_edited or (is_counted and bool(old) and "count" in old[0]))
        whole = sentence.context.definition_of(old[0]) if old else {}
        part = whole["ratio"][0] if "ratio" in whole else {}
        if has("SIZE") and not has(*MOVES) and old and kind_of(old[0]) in ("change", "growth"):  # "And the level?"
            return [old[0][kind_of(old[0])], *old[:1]]
        if is_money and old and "share" in old[0]:
            sentence.take("TOO")
            return [*old[:1], old[0]["share"]]
        if is_money and isinstance(part, dict) and "where" in part:  # After a share, "how much is that?"
            return [part]
        if head and head.is_asked and head.field in UNITS and isinstance(part, dict) and "where" in part:
            query.where = [*query.where, part["where"]]  # After a share, "which clients?" are those of its part.
            return [{key: one for key, one in part.items() if key != "where"}]
        if (
            old
            and "count" in old[0]
            and head
            and not (head.is_asked or head.item.tagged("naming"))
            and len(sentence.items) == 1
        ):
            query.by = sentence.earlier.by if sentence.earlier else []  # After a count of deals, "and clients?"
            return [{"count": head.field}]
        if head and head.is_asked and old and kind_of(old[0]) in ("min", "max") and not query.n:  # "Whose is it?"
            query.n, query.order = 1, "asc" if "min" in old[0] else None
        tested = next(
            (
                one
                for one in query.where
                if head and one.get("field") == head.field and "having" in one.get("among", {})
            ),
            None,
        )
        if tested and old and "count" in old[0] and tested["among"].keys() <= {"measures", "having", "where", "by"}:
            query.where, query.having = (
                conjuncts(
                    joined(
                        "all",
                        [*(one for one in query.where if one is not tested), *conjuncts(tested["among"].get("where"))],
                    )
                ),
                tested["among"]["having"],
            )
            return list(tested["among"]["measures"])  # After "how many are above...", "which?"
        is_spent = old and "count" in old[0] and (is_money or head is not None)
        return [EXPOSURE] if is_spent or not old else old
    if not old or is_whole or not sentence.is_follow_up:
        return said
    is_ranked = (query.n or query.having) and not has("TOP", "SAME", "INSTEAD") and not has(tag="key")
    is_theirs = is_ranked and (
        sentence.has_link("ITS") or has("THOSE", "APART") or not sentence.either(sentence.items[0])
    )
    if sentence.take("TOO") or sentence.items[0].follows("WITH") or is_theirs or "beside" in sentence.end.hints:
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
