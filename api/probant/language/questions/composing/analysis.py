"""Putting an analysis together from a sentence's measures, conditions, lines and ranking."""

from dataclasses import replace

from probant.language.query import EXPOSURE, PARTIES, kind_of
from probant.language.questions.composing import follow_ups, ranking
from probant.language.questions.composing.counts import read_counts
from probant.language.questions.composing.definitions import read_definitions
from probant.language.questions.composing.figures import write_measures
from probant.language.questions.composing.filters import edit_conditions, read_bare_code, read_new_count
from probant.language.questions.composing.flows import read_calendar
from probant.language.questions.composing.moves import read_comparisons, test_of_move
from probant.language.questions.composing.parts import ANY_AT_ALL, Parts, add_tests
from probant.language.questions.composing.selection import is_listed, picked_from_ranking, select_through_head
from probant.language.questions.composing.sentence import BREAKS, SHARES, Sentence
from probant.language.questions.composing.shares import read_holding, read_percent, read_weight
from probant.language.questions.composing.what_if import read_what_if, show_the_shocked


def read_analysis(sentence: Sentence) -> None:
    for step in (
        read_definitions,
        read_bare_code,
        read_new_count,
        read_calendar,
        read_what_if,
        read_percent,
        read_holding,
        read_weight,
        read_comparisons,
        ranking.read_superlatives,
        read_counts,
    ):
        step(sentence)
    _write(Parts(sentence))
    edit_conditions(sentence)
    _list_named(sentence)
    ranking.leave_out_the_first(sentence)
    _rank_before_splitting(sentence)
    show_the_shocked(sentence)


def _write(parts: Parts) -> None:
    sentence, head = parts.sentence, parts.head
    sentence.doubt(
        *sentence.every("measure", tag="key"), when=not (head or parts.ranking or parts.fields or parts.query.by)
    )
    picked = picked_from_ranking(parts)
    if head and (picked or not is_listed(parts)):
        select_through_head(parts, picked)
        parts.head = head if picked and (head.is_asked or not sentence.has("HOW_MUCH", "measure", *SHARES)) else None
    _write_lines(parts)
    write_measures(parts)
    _write_tests(parts)


def _write_lines(parts: Parts) -> None:
    sentence, query, head, rank = parts.sentence, parts.query, parts.head, parts.ranking
    if (
        head
        and head.field == "counterparty"
        and rank
        and not sentence.says("counterparty")
        and sentence.take("GROUP_LEVEL")
    ):
        head = head._replace(field="group")
    if head and head.field == "rating" and sentence.says("rating_move"):  # "Which ratings were raised?"
        head = head._replace(field="counterparty")
    said = sentence.every("by")
    is_regrouped = head and head.field == "deal" and not rank and sentence.has("SIZE", "TOTAL") and said
    if head and is_regrouped and not sentence.either(said[0]):  # "Which loans are new? The amount by client".
        head = None
    is_sorted_by_them = head and rank and rank.cue.kind == "ORDER" and not parts.key and not sentence.has(tag="each")
    sentence.doubt(
        *said, when=is_sorted_by_them and head and head.field not in parts.fields
    )  # Only figures give an order.
    if head and head.field not in parts.fields:  # "The top 3 clients by country" are three in each.
        per = (
            [name for name in parts.fields if any(name in one.value for one in said)]
            if rank and rank.cue.kind == "TOP"
            else []
        )
        query.by, query.per = [*per, head.field, *(name for name in parts.fields if name not in per)], per
    elif parts.fields:
        query.by = list(dict.fromkeys([*query.by, *parts.fields]))
        each = [name for one in said if one.tagged("each") and (rank or one.tagged("inside")) for name in one.value]
        query.per = each if 0 < len(each) < len(query.by) else query.per
    if (
        sentence.has("DRIVERS")
        and not query.by
        and (
            sentence.is_follow_up or any(one.value[0].get("change", one.value[0]) != EXPOSURE for one in parts.measures)
        )
    ):
        query.by = ["counterparty"]  # The change in exposure has a bridge of its own.
    sentence.doubt(*sentence.every("NEW"), when=parts.is_series)  # No field holds the month in which a deal began.
    if parts.is_series and "date" not in query.by:
        query.by = [*query.by, "date"]
    if rank:
        query.n = rank.count(sentence, head)
        query.order = rank.order if rank.order == "asc" or not query.n else None
        sentence.doubt(
            rank.cue, when=query.n and "date" in query.by and len(query.by) > 1 and not rank.cue.follows(*BREAKS)
        )


def _write_tests(parts: Parts) -> None:
    sentence, query, head, move = parts.sentence, parts.query, parts.head, parts.move
    is_of_those = any(not sentence.after(one).follows("OF") for one in sentence.every("THOSE"))
    is_a_list = (head and head.field != "date") or (query.by and (sentence.has("ONLY", "WHICH") or is_of_those))
    if move and ((query.by and sentence.find("bound")) or (is_a_list and not parts.ranking)):
        parts.tests += test_of_move(
            sentence, move, next(one for one in query.measures if kind_of(one) in ("change", "growth"))
        )
    elif move and query.n and move.direction and not parts.ranking:
        query.order = "asc" if move.direction == "down" else None
    for bound in sentence.find("bound") if query.by else []:  # "A stage 2 share above 15%".
        if test := sentence.context.test_of(bound.value, query.measures[0]):
            parts.tests.append((query.measures[0], test))
            sentence.use(bound)
    held = [
        one
        for one in parts.measures
        if (one.follows("HAVE", "WITH") or one.lead >= {"THAT", "BE", "OF"})
        and one.tagged("field")
        and not (one.follows("ITS") or (one.follows("WE") and not one.follows("THAT")))
    ]
    if (
        head
        and held
        and (head.is_asked or held[0].follows("THAT", "HAVE"))
        and "sum" in held[0].value[0]
        and held[0].value != [EXPOSURE]
        and not (parts.tests or parts.ranking or move)
    ):
        parts.tests.append((held[0].value[0], ANY_AT_ALL))  # "Which clients have collateral?"
    if not parts.tests:
        return
    if not query.by:  # "Is the ratio above 3%?" is likely to want the ratio.
        gap = parts.tests[0][0].get("minus", []) if parts.tests[0][1]["value"] == "0" else []  # "Is A above B?"
        is_whether = gap and sentence.items[0].follows("BE") and sentence.items[0].kind == "test"
        sentence.doubt(*sentence.every("test", "having") or sentence.items, when=not is_whether)
        query.measures = [*(measure for measure, _ in parts.tests), *gap]
        sentence.take("BOTH")
        return
    sentence.doubt(*sentence.every(tag="of_book"), when=query.where or sentence.find("condition"))
    if query.measures == [EXPOSURE] and not (parts.measures or query.n or sentence.is_follow_up):
        query.measures = []
    follow_ups.edit_tests(sentence, parts.tests)
    add_tests(query, parts.tests)


def _list_named(sentence: Sentence) -> None:
    """Several names get a line each, unless they are to be added. So do the values of a ratio or a mean."""
    query = sentence.query
    is_additive = all(kind_of(one.get("change", one)) in ("sum", "count", "minus", "plus") for one in query.measures)
    for item in [] if sentence.take("COMBINED") else sentence.every("condition"):
        name = item.subject
        is_several = item.tagged("AND", "COMMA", "added") and any(
            one.get("field") == name and len(one.get("in", ())) > 1 for one in query.where
        )
        is_apart = (
            query.by in ([], ["date"])
            if name in PARTIES
            else name == "rating_move" or not (is_additive or query.by or name in ("stage", "rating"))
        )
        if name and is_several and is_apart and name not in PARTIES and query.says("tier1"):  # Such shares add up.
            is_apart = not sentence.has("TOTAL") and bool(sentence.either(item))
        query.by = [*query.by, name] if name and is_several and is_apart else query.by
    alone = [one["field"] for one in query.where if one.get("field") in PARTIES and len(one.get("in", ())) == 1]
    if alone and query.by == alone and not (query.n or query.having or sentence.has("by")):
        query.by = []


def _rank_before_splitting(sentence: Sentence) -> None:
    """ "The top 5 clients with their currencies" ranks clients, and not pairs of a client and a currency."""
    query = sentence.query
    traits = [name for name in query.by[1:] if not sentence.context.is_of_parties({"field": name})]
    if query.n and traits and query.by[0] in PARTIES and not (query.per or sentence.has("by") or "date" in traits):
        ranked = follow_ups.lines_of(replace(query, by=query.by[:1], measures=query.measures[:1], having=[]))
        query.where, query.n = [*query.where, ranked], None
