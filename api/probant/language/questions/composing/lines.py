"""The fields that a question's lines are taken by."""

from probant.language.query import PARTIES, one_of
from probant.language.questions.composing.nouns import FIGURES, UNITS, Head
from probant.language.questions.composing.sentence import Item, Sentence, UnreadableError

_DATED = ("SCHEDULE", "DATE_FIELD", "DATE_VERB", "NEW")


def read_fields(sentence: Sentence, head: Head | None) -> list[str]:
    """Those after "by", and those that stand alone: "country exposure", "the rating of Olmeda"."""
    fields: list[str] = []
    for item in [] if sentence.has("by", "TOTAL", "COMBINED") else sentence.find("every"):
        is_open = item.follows("FOR") and not item.tagged("confounded")  # "For all industries".
        if sentence.has("COMPARE") or (is_open and not sentence.either(item)):
            item.become("by", [item.value])
    for item in sentence.find("by", "by_noun", "DIM", "MEMBERS", "SCHEDULE", "BY_YEAR", "DATE_FIELD"):
        if item.kind == "by_noun":
            fields.append(item.value[0])
            item.become("condition", item.value[1], "count")
            # The companies of a group are its members, banks too.
            item.is_used = item.value == one_of("sector", ["corporate"]) and (
                sentence.query.says("group") or sentence.says("group")
            )
        elif item.kind == "DIM" and sentence.before(item).kind == "INSTEAD_OF":
            sentence.use(item)
        elif not item.is_used and not (head and item is head.item):
            found = _fields_of(sentence, item)
            fields, item.is_used = fields + (found or []), found is not None
    listed = [one["field"] for one in sentence.query.where if len(one.get("in", ())) > 1]
    fields += listed[:1] if [one.kind for one in sentence.items] == ["APART"] else []  # "Separately".
    moved = [name for name in (*fields, head and head.field) if name in ("stage", "rating")]
    if moved and sentence.take("MIGRATION"):
        fields = [f"{moved[0]}_before", str(moved[0]), *fields]
    for item in sentence.find("condition"):
        is_by_them = item.tagged("key") and not sentence.has("TOP", "ORDER")  # "By loans and bonds".
        sentence.doubt(item, when=is_by_them and not item.tagged("AND", "COMMA", "VERSUS"))
        is_compared = (
            is_by_them or sentence.has("COMPARE", "APART", "BETWEEN") or (sentence.has("SPLIT") and not fields)
        )
        is_compared = is_compared or (item.index == 0 and not item.tagged("AND", "OR"))  # "Paris, Milan: the RWA".
        is_compared = is_compared or (item.tagged("AND") and _are_all(sentence, item))
        is_which = item.tagged("OR") and item.follows("BE") and sentence.has(tag="name") and not sentence.has(*FIGURES)
        if "in" in item.value and (item.tagged("VERSUS") or is_which or (item.tagged("AND", "COMMA") and is_compared)):
            fields.append(item.value["field"])
    return list(dict.fromkeys(fields))


def _are_all(sentence: Sentence, item: Item) -> bool:
    """To name every value narrows nothing: "in stages 1, 2 and 3"."""
    vocabulary = sentence.context.vocabulary
    held = vocabulary.values_of(vocabulary.fields[item.subject]) if item.subject else []
    return len(held) > 1 and set(held) <= set(item.value.get("in", ()))


def _fields_of(sentence: Sentence, item: Item) -> list[str] | None:
    if item.kind == "by":
        return list(item.value)
    if item.kind == "MEMBERS":
        return _members(sentence, item)
    if item.kind != "DIM":
        return _calendar_of(sentence, item)
    return _unit_alone(sentence, item) if item.value in UNITS else _field_alone(sentence, item)


def _members(sentence: Sentence, item: Item) -> list[str] | None:
    """ "Olmeda's subsidiaries" are its group, less itself."""
    for name in sentence.find("condition", tag="name"):
        if name.subject and item.follows("AND", "WITH") and name.index < item.index:  # "And its subsidiaries".
            name.value = {**name.value, "field": "group"}
            return []
        if name.subject == "counterparty":
            name.value = {"all": [{**name.value, "field": "group"}, {"not": name.value}]}
            directory = sentence.context.contents.directory
            sentence.doubt(item, when=any(directory.find(one)[0].parent for one in name.value["all"][0]["in"]))
    return ["counterparty"] if sentence.query.says("group") or sentence.says("group") else None


def _calendar_of(sentence: Sentence, item: Item) -> list[str] | None:
    """ "The maturity profile", "new loans by year"."""
    words = sentence.every(*_DATED)
    names = {"start_date" if one.kind == "NEW" else one.value or "maturity_date" for one in words}
    if names not in ({"maturity_date"}, {"start_date"}):
        return None
    stem = names.pop().removesuffix("_date")
    if sentence.has("COMBINED") and sentence.has(tag="dated"):
        return []
    if sentence.has("BY_YEAR"):
        sentence.use(*words)
        return [f"{stem}_year"]
    if any(name.startswith(stem) for one in sentence.every("by") for name in one.value):
        return []
    return ["maturity_band"] if stem == "maturity" and sentence.has("SCHEDULE", "SPLIT") else None


def _field_alone(sentence: Sentence, item: Item) -> list[str]:
    context, after = sentence.context, sentence.after(item)
    beside = [
        one.value[0] if one.kind == "rivals" else one.value
        for one in (after, sentence.before(item))
        if one.kind in ("condition", "rivals")
    ]
    families = {context.family_of(one) for one in beside}
    is_a_class = (
        item.value == "sector"
        and any(context.is_of_parties(one) for one in beside)
        and families.isdisjoint(["country", "counterparty"])
    )
    if item.follows("THAT", "IT"):  # "Stress transport: what is the loss for that industry?"
        families = {context.family_of(one.value) for one in sentence.every("condition") if not one.is_used}
    split = {context.family_of_field(name) for one in sentence.every("by") for name in one.value}
    if not item.follows("ITS") and (
        is_a_class
        or context.family_of_field(item.value) in families
        or (item.tagged("adjectival") and context.family_of_field(item.value) in split)
    ):
        return []  # "EU countries", "the geographical split by region".
    is_a_modifier = not after.lead and (
        after.kind in ("condition", "DIM") or (item.tagged("participle") and after.kind == "measure")
    )
    before = sentence.before(item)
    is_a_compound = before.kind == "condition" and not (item.lead or before.tagged("name") or item.tagged("plural"))
    is_an_object = (
        is_a_compound
        or (after.kind == "ONLY" and not after.lead and item.follows("ON", "TO", "IN"))
        or (  # "The banking system".
            item.index > 0
            and not item.tagged("plural")
            and (
                item.follows("TO", "ON", "IN", "WITH", "FOR")
                or ("counterparty" in families and sentence.before(item).follows("TO"))
            )
        )
    )
    is_a_truth = context.vocabulary.truth_of(context.vocabulary.fields[item.value])
    if is_a_truth and not (sentence.has("SPLIT") or before.kind == "WHAT"):  # "Verified clients" are those that are.
        raise UnreadableError("misplaced", item)
    is_sure = item.follows("ITS") or (
        sentence.has("SPLIT", "MIGRATION")
        and (after.kind in ("SPLIT", "DIM", "MIGRATION", "nothing") or before.kind == "SPLIT")
    )
    sentence.doubt(item, when=item.tagged("loose"))
    sentence.doubt(
        item, when=not is_sure and (is_a_modifier or is_an_object or is_a_truth or item.follows("IT", "THAT"))
    )
    return [item.value]


def _is_one_deal(sentence: Sentence, item: Item) -> bool:
    """ "The figures of the deal", but not "the average deal" or "the deal count"."""
    is_a_modifier = sentence.after(item).kind != "nothing" and not sentence.after(item).lead
    return not (is_a_modifier or sentence.has("AGGREGATE", "TOP") or sentence.has(tag="aggregate"))


def _unit_alone(sentence: Sentence, item: Item) -> list[str] | None:
    """ "Clients" mostly only carry a condition: "exposure to French clients"."""
    is_plural, before, after = item.tagged("plural"), sentence.before(item), sentence.after(item)
    is_shown = item.tagged("shown") or (item.follows("WITH", "AND") and (item.tagged("naming") or item.follows("ITS")))
    is_a_column = item.value in PARTIES and not is_plural and item.lead - {"DET"} in ({"COMMA"}, {"AND"})
    is_shown = is_shown or (is_a_column and before.kind in ("DIM", "SIZE") and sentence.has("DIM", value="deal"))
    is_split = (after.kind in ("SPLIT", "APART") and not after.lead) or (
        is_plural and before.kind == "SPLIT" and (item.follows("IN") or not sentence.has("by"))
    )
    if (
        is_shown
        or is_split
        or (
            is_plural
            and sentence.has("APART")
            and len(sentence.every("DIM", "by")) == 1
            and not sentence.has(tag="AND")
        )
    ):
        return [item.value]
    is_pointed_at = (item.follows("IT", "THAT") and not item.follows("HAVE")) or (
        item.follows("DET", "OF") and not sentence.has("condition", "test", "scope", "measure", "by")
        if item.value == "deal"
        else item.follows("DET") and not sentence.has("condition", "test", "scope")
    )
    if not (sentence.is_follow_up or sentence.has("TOP")) and (
        before.kind == "THOSE"
        or (is_pointed_at and not is_plural and (item.value != "deal" or _is_one_deal(sentence, item)))
    ):
        raise UnreadableError("no_subject", item)
    is_beside_names = any(one.tagged("name") for one, gap in ((after, after.lead), (before, item.lead)) if not gap)
    if item.value == "group" and (is_beside_names or not is_plural):
        item.kind = "GROUP_LEVEL"
        return None
    return []
