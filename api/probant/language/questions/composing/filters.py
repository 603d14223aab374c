"""Setting a query's conditions, beside or in place of those that the last plan had."""

import json
import re

from probant.language.query import PARTIES, Json, conjuncts, joined, negated, one_of, parts_of
from probant.language.questions.composing.contradictions import plainly
from probant.language.questions.composing.sentence import SHARES, Item, Sentence, UnreadableError
from probant.language.questions.parser import Phrase

_OPPOSITES = {"stage": "stage_before", "rating": "rating_before", "up": "down"}
_OPPOSITES |= {new: old for old, new in _OPPOSITES.items()}


def read_bare_code(sentence: Sentence) -> None:
    """After "stage 3", "and 2?"."""
    items, tests = (
        [one for one in sentence.find() if one.kind != "ONLY"],
        [*sentence.query.where, *({"field": name, "in": []} for name in sentence.query.by)],
    )
    if [one.kind for one in items] == ["QUANTITY"] and not (sentence.query.n or sentence.query.says("op")):
        text = sentence.context.words(Phrase("", first=items[0].first, end=items[0].end))
        codes = [
            (one["field"], sentence.context.vocabulary.value_in(one["field"], text)) for one in tests if "in" in one
        ]
        for name, code in codes:
            if code:
                items[0].become("condition", one_of(name, [code]))


def read_new_count(sentence: Sentence) -> None:
    """After the share of the top 20, "and the top 5?"."""
    items, query = [one for one in sentence.find() if one.kind != "TOP" or one.value != "desc"], sentence.query
    counts = {one["among"].get("n") for one in parts_of([query.measures, query.where]) if "among" in one} - {None}
    if (
        [one.kind for one in items] == ["QUANTITY"]
        and items[0].value.unit == "number"
        and len(counts) == 1
        and not query.n
    ):
        n, parts = int(items[0].value.value), json.dumps([query.measures, query.where])
        sentence.take()
        query.measures, query.where = json.loads(parts, object_hook=lambda one: one | {"n": n} if "n" in one else one)


def edit_conditions(sentence: Sentence) -> None:
    query, context = sentence.query, sentence.context
    had_names = any(one.get("field") in PARTIES and "in" in one for one in query.where)
    for item in sentence.take("every"):
        families = {context.family_of_field(item.value), *["industry"] * (item.value == "sector")}
        query.where = [one for one in query.where if context.family_of(one) not in families]
    if sentence.earlier:  # After one industry, "by industry" wants the others too.
        added = {name for name in query.by if name not in (*sentence.earlier.by, *PARTIES)}
        query.where = [one for one in query.where if one.get("field") not in added or len(one.get("in", ())) != 1]
    is_whole = sentence.has("BOOK") and not sentence.has(*SHARES, "condition")
    is_bare_total = [one.kind for one in sentence.items if one.kind not in ("WHAT", "ABOUT")] == [
        "TOTAL"
    ] and query == sentence.earlier
    is_bare_total = is_bare_total and not sentence.has_link("ITS")
    sentence.doubt(*sentence.every("TOTAL"), when=is_bare_total)
    if sentence.take("UNFILTERED") or is_whole or is_bare_total:
        query.where = []
    for item in sentence.take("included"):
        query.where = [edited for one in query.where for edited in _including(one, item.value)]
    for cue in sentence.take("INSTEAD_OF"):
        _take_out(sentence, sentence.use(sentence.after(cue))[0])
    if sentence.take("REVERSE"):
        _reverse(sentence)
    items, earlier = sentence.take("condition"), query.where
    if items and all(one.value in earlier and "whole_of" in one.hints for one in items):  # "And on all the loans?"
        earlier = []
    for item in items if sentence.is_follow_up else []:
        earlier = _kept_beside(sentence, earlier, item, had_names=had_names)
    query.where = _flattened([*earlier, *(item.value for item in items if not item.tagged("spent"))])
    _edit_level(sentence)


def _kept_beside(sentence: Sentence, earlier: list[Json], item: Item, *, had_names: bool) -> list[Json]:
    """The earlier conditions that stay beside a new one."""
    context, query = sentence.context, sentence.query
    families = set(map(context.family_of, conjuncts(item.value)))
    rivals = [one for one in earlier if context.family_of(one) in families and "among" not in one.get("not", one)]
    if "not" in item.value or item.tagged("negated"):
        return _kept_beside_exclusion(sentence, earlier, item, rivals)
    if negated(item.value) in earlier and item.follows("WITH"):  # "And with derivatives?"
        item.tags.add("spent")
        return [one for one in earlier if one != negated(item.value)]
    is_one_more = rivals and "not" in rivals[0] and negated(item.value) not in rivals and item.follows("AND")
    sentence.doubt(item, when=is_one_more and not sentence.has("ONLY"))  # Is it to be left out too?
    if (
        rivals
        and "in" in rivals[0]
        and item.lead <= {"WITH", "DET"}
        and item.follows("WITH")
        and "at_home" not in item.hints
        and sentence.either(item)
    ):
        item.tags.add("added")  # "With Spain" may add it.
    is_dated = any(context.family_of(one).endswith("_date") for one in earlier if one not in rivals)
    sentence.doubt(item, when=is_dated and item.tagged("dated") and item.follows("AND"))
    if rivals and "in" in rivals[0] and (sentence.take("TOO", "VERSUS", "COMPARE") or item.tagged("added", "rival")):
        item.become("condition", joined("any", [rivals[0], item.value]), "added")
        item.is_used, query.by = (
            True,
            [*query.by, item.value["field"]]
            if (sentence.has("VERSUS", "COMPARE", "APART") or sentence.has(tag="beside") or item.tagged("rival"))
            and item.subject
            else query.by,
        )
    is_narrowing = (
        sentence.has("ONLY", "WHICH", "HOW_MUCH", "HOW_MANY", "SHARE")
        or any(one.tagged("partitive") or not one.follows("AND") for one in sentence.every("THOSE"))
        or item.tagged("part", "count")
        or sentence.has_link("THAT")
    )
    if not rivals and (not is_narrowing or sentence.has("ONLY")) and _swap_inside(sentence, item):
        return earlier
    is_finer = is_narrowing and rivals and rivals[0].get("field") != item.subject and negated(item.value) not in rivals
    if rivals and "op" in rivals[0] and "op" in item.value and {rivals[0]["op"][0], item.value["op"][0]} == {"<", ">"}:
        is_finer = is_narrowing or not sentence.either(item)
    kept = earlier if is_finer else [one for one in earlier if one not in rivals]
    classes = [one for one in kept if context.is_of_parties(one) and "not" not in one and "among" not in one]
    if rivals or not classes or not context.is_of_parties(item.value) or is_narrowing or sentence.has("INSTEAD_OF"):
        return kept
    if item.tagged("name"):  # "Exposure to banks", "and Olmeda?"
        query.n, query.having = (None, []) if query.by[-1:] == [item.subject] else (query.n, query.having)
    elif (item.follows("IN") and not had_names) or sentence.either(item):
        return kept
    return [one for one in kept if one not in classes]


def _kept_beside_exclusion(sentence: Sentence, earlier: list[Json], item: Item, rivals: list[Json]) -> list[Json]:
    if sentence.has("INSTEAD") or (sentence.has("ABOUT") and any("not" in one for one in rivals)):
        return [one for one in earlier if "not" not in one]
    if opposite := [
        one for one in earlier if plainly(sentence.context, negated(one)) == plainly(sentence.context, item.value)
    ]:
        # "Secured loans", "and unsecured?"
        sentence.doubt(
            item,
            when=item.tagged("name")
            or (item.tagged("negated") and not item.follows("AND") and not sentence.has("ABOUT")),
        )
        return [one for one in earlier if one not in opposite]
    kept = [edited for one in earlier for edited in _without(one, item.value.get("not", {}))]
    item.tags |= {"spent"} if kept != earlier else set()
    return kept


def _swap_inside(sentence: Sentence, item: Item) -> bool:
    """After a share or a what-if, "and in sterling?" replaces the condition that it holds."""
    query, family_of = sentence.query, sentence.context.family_of

    def swapped(part: Json) -> Json:
        new = [item.value if family_of(one) == family_of(item.value) else one for one in conjuncts(part.get("where"))]
        return {**part, "where": joined("all", new)} if new else part

    measures, assume = json.loads(json.dumps([query.measures, query.assume]), object_hook=swapped)
    if (measures, assume) == (query.measures, query.assume):
        return False
    query.measures, query.assume = [one for at, one in enumerate(measures) if one not in measures[:at]], assume
    item.tags.add("spent")
    return True


def _take_out(sentence: Sentence, old: Item) -> None:
    """ "Norhaven instead of Olmeda". Anything but a condition is replaced by what is said anyway."""
    query = sentence.query
    if old.kind != "condition":
        return
    found = next((one for one in query.where if _without(one, old.value) != [one]), None)
    if not found:
        raise UnreadableError("not_in_the_earlier", old)
    rest = _without(found, old.value)
    query.where = [one for one in query.where if one is not found] + rest
    for item in sentence.find("condition") if rest else []:
        item.tags.add("added")


def _without(condition: Json, removed: Json) -> list[Json]:
    if "in" not in condition or "in" not in removed or condition["field"] != removed["field"]:
        return [] if condition == removed else [condition]
    rest = [value for value in condition["in"] if value not in removed["in"]]
    return [one_of(condition["field"], rest)] if rest else []


def _including(condition: Json, added: Json) -> list[Json]:
    if "not" in condition:
        return list(map(negated, _without(condition["not"], added)))
    is_alike = "in" in condition and "in" in added and condition["field"] == added["field"]
    return [one_of(added["field"], condition["in"] + added["in"]) if is_alike else condition]


def _reverse(sentence: Sentence) -> None:
    """ "The other way round", of a migration or of a ranking."""
    query = sentence.query
    if query.compares_deals:
        sentence.doubt(*sentence.items, when=query.says("not", "segment"))
        text = re.sub(r'(?<=")\w+(?=")', lambda word: _OPPOSITES.get(word[0], word[0]), json.dumps(query.where))
        query.where = json.loads(text)
    elif query.n:
        query.order = None if query.order == "asc" else "asc"
    else:
        raise UnreadableError("not_in_the_earlier", *sentence.items)


def _edit_level(sentence: Sentence) -> None:
    """ "At group level" turns each name into its group, and counterparties into groups. "Alone" turns them back."""
    query = sentence.query
    for cue in sentence.take("GROUP_LEVEL", "SOLO"):
        old, new = PARTIES if cue.kind == "GROUP_LEVEL" else PARTIES[::-1]
        are_members = sentence.has("by") or sentence.has("DIM", value="counterparty")
        if not (are_members and any(one.get("field") in PARTIES and "in" in one for one in query.where)):
            query.by = [new if name == old else name for name in query.by]
        query.where = json.loads(json.dumps(query.where).replace(f'"field": "{old}", "in"', f'"field": "{new}", "in"'))
        query.level = new if query.intent != "analysis" else query.level


def _flattened(conditions: list[Json]) -> list[Json]:
    """With the exclusions on one field as one."""
    found: list[Json] = []
    for one in (part for condition in conditions for part in conjuncts(condition)):
        out = one.get("not", {})
        twins = [
            old for old in found if "in" in out and "in" in old.get("not", {}) and old["not"]["field"] == out["field"]
        ]
        if twins:
            found[found.index(twins[0])] = negated(one_of(out["field"], twins[0]["not"]["in"] + out["in"]))
        elif one not in found:
            found.append(one)
    return found
