"""The named analyses: limits, headroom, concentration, the ledger, and the state of the data."""

from collections.abc import Callable

from probant.language.query import EXPOSURE, PARTIES, Query
from probant.language.questions.composing.filters import edit_conditions
from probant.language.questions.composing.follow_ups import pick_from_list
from probant.language.questions.composing.nouns import things_of
from probant.language.questions.composing.periods import is_a_stretch, times_of
from probant.language.questions.composing.scope import read_conditions
from probant.language.questions.composing.sentence import (
    BREAKS,
    MOVES,
    QUESTION_WORDS,
    SHARES,
    Item,
    Sentence,
    UnreadableError,
)
from probant.language.questions.phrases.measures import DRAWN
from probant.model.plan import DEFAULT_N, RECORDS

_SIFTS = ("near_limit", "UNDETERMINED", "SINCE_WHEN")
_ON_LIMITS = ("LIMIT", "BREACH", "WITHIN", "USAGE")
TOPICS = (
    *_ON_LIMITS,
    *_SIFTS,
    "RULE",
    "HEADROOM",
    "ROOM",
    "CAN",
    "LARGE",
    "CONCENTRATION",
    "FRESH",
    "AGE",
    "QUALITY",
    "SOUND",
    "LEDGER",
    "RECORD",
)
_OF_AN_ANALYSIS = ("measure", "by", "TOP", *MOVES, "TREND", *SHARES, "TOTAL", "threshold", "bound", "SPLIT")
_OF_TIER1 = {"ratio": [EXPOSURE, "tier1"]}
_A_TENTH_OF_TIER1 = [(_OF_TIER1, {"op": op, "value": "0.1"}) for op in (">", ">=")]
# The words that each may take besides its own, as they add nothing to it.
_TAKES = {
    "reconciliation": ("LEDGER", "VERSUS", "COMPARE", "DATA", "TOTAL", "BETWEEN", "DRIVERS"),
    "data_quality": ("QUALITY", "SOUND", "DATA", "DRIVERS", "SHARE", "CAN", "RATIO", "AGGREGATE"),
    "freshness": ("FRESH", "AGE", "DATA", "SHARE", "WITHIN"),
    "headroom": (
        *_ON_LIMITS,
        "HEADROOM",
        "ROOM",
        "LEFT",
        "CAN",
        "MORE",
        "IF",
        "WOULD",
        "NEW",
        "LEND",
        "TOO",
        "VERSUS",
        "REGULATION",
        "SHARE",
    ),
    "large_exposures": ("LARGE", "REGULATION", "TIER1", *_ON_LIMITS),
    "limits": (*_ON_LIMITS, "VERSUS", "COMPARE", "HEADROOM", "ROOM", "LEFT", "NEAR"),
    **dict.fromkeys(RECORDS, ("RECORD", "DATA")),
    "concentration": ("CONCENTRATION", "SHARE"),
}


def read_named(sentence: Sentence) -> bool:
    """Whether the sentence asks for a named analysis, which is then in its query."""
    for cue in (
        one for one in sentence.find("BREACH", "WITHIN", tag="limit") if one.value
    ):  # "Over the country limit".
        sentence.insert(cue.index + 1, Item("DIM", cue.value, first=cue.first, end=cue.end))
        sentence.insert(cue.index + 2, Item("LIMIT", first=cue.first, end=cue.end))
    query, topic = sentence.query, _topic_of(sentence)
    if not topic:
        if query.intent != "analysis":  # An analysis of what the earlier answer was about.
            if query.intent not in ("headroom", "freshness", "data_quality", "reconciliation", *RECORDS) and not (
                query.intent == "concentration" and sentence.has("TOP")
            ):
                raise UnreadableError("earlier_list", *sentence.find(*_OF_AN_ANALYSIS)[:1])
            sentence.doubt(*sentence.items[:1], when=not sentence.has("measure"))
            sentence.query = Query(where=query.where, date=query.date)
        return False
    if topic in RECORDS:
        sentence.query = query = Query(topic)
        if filters := sentence.find("condition", "exclusion"):
            raise UnreadableError("misplaced", *filters)
    if query.intent == "analysis":
        pick_from_list(sentence)
        sentence.query = query = Query(
            where=query.where, date=query.date, level="group" if "group" in query.by else "counterparty"
        )
    query.extras, query.n = (query.extras, query.n) if topic == query.intent else ({}, None)
    query.intent = topic
    sentence.take(*_TAKES.get(topic, ()), *QUESTION_WORDS, "LIST", "NUMBER_OF", "SIZE")
    if topic in _READERS:
        _READERS[topic](sentence)
    _take_nouns(sentence)
    read_conditions(sentence, None)
    edit_conditions(sentence)
    _settle(sentence)
    _check_topic(sentence, topic)
    return True


def _check_topic(sentence: Sentence, topic: str) -> None:
    """Its word may only tell why one asks: "I am reconciling. What was the total?"."""
    cues = sentence.every(*TOPICS)
    sentence.doubt(*cues, when="of_which" in sentence.items[0].hints and topic in RECORDS)
    if topic not in ("limits", "reconciliation") or not cues:
        sentence.doubt(*sentence.every("condition"), when=topic == "data_quality" and sentence.says("rating_move"))
        return
    later = sentence.items[cues[-1].index + 1 :]
    sentence.doubt(*cues, when=any(one.kind == "THOSE" for one in later[:1]))  # "Dépasse celui de la banque".
    asks_again = any(one.follows(*BREAKS) and (one.follows("ASK") or one.kind in ("WHAT", "HOW_MUCH")) for one in later)
    is_a_purpose = cues[0].follows("TO") and sentence.before(cues[0]).kind == "TOTAL" and sentence.has_link("ASK")
    sentence.doubt(
        *cues, when=(asks_again and sentence.has("TOTAL", "condition") and not sentence.has(tag="name")) or is_a_purpose
    )


def _topic_of(sentence: Sentence) -> str | None:
    has, intent = sentence.has, sentence.query.intent
    if any(one.value != [EXPOSURE] for one in sentence.find("measure")) and not has("LIMIT", "RULE", "bound"):
        sentence.take("USAGE", tag="consuming")  # "How much RWA do the bonds use?"
    for cue in [] if has("LIMIT", "RULE", "bound", "TOP") else sentence.find("USAGE"):
        before, after = sentence.before(cue), sentence.after(cue)  # "Les devises utilisées", "who uses two products".
        is_an_epithet = before.kind == "DIM" and before.value in ("currency", "product") and not cue.lead
        cue.is_used = is_an_epithet or (after.kind == "threshold" and "count" in after.value[0])
    _read_lines_in_use(sentence)
    is_of_data = has("DATA") or has(tag="figures") or (sentence.is_follow_up and not has("condition"))
    has_an_amount = any(one.value.unit in ("money", "number") for one in sentence.find("QUANTITY"))
    is_a_deal = (
        has_an_amount
        and has("CAN", "MORE", "NEW", "IF", "WOULD", "LEND", "DIRECTION", "WITHIN")
        and has("CAN", "ROOM", *_ON_LIMITS)
    )
    is_left = (has("LEFT") or sentence.has_link("left_over")) and (
        has("HOW_MUCH", "WHAT", "LEFT") or sentence.items[0].follows("THAT")
    )
    is_room = (
        has("HEADROOM")
        or (has("CAN") and has("MORE", "LEND"))
        or (has("ROOM") and (is_left or has(*_ON_LIMITS)))
        or (has("HOW_MUCH") and has("WITHIN", tag="limit") and has(tag="name"))
        or (is_left and (has("LIMIT") or has("WITHIN", tag="short_of")))
    )
    is_split = any(
        (one.value[0] if one.kind == "by" else one.value) not in PARTIES for one in sentence.every("by", "DIM")
    )
    tenths = [one for one in sentence.find("threshold") if one.value in _A_TENTH_OF_TIER1]
    is_large = bool(tenths) and not (is_split or has("APART")) and not has("DIM", value="counterparty")
    is_large = is_large and (
        has("REGULATION", "LARGE") or tenths[0].value[1]["op"] == ">=" or has("DIM", value="group")
    )
    is_of_a_rule = not (has_an_amount or has(tag="name") or sentence.query.says(*PARTIES)) and (
        has("RULE") or (has("LIMIT") and (has("condition") or is_split or has("DIM", tag="plural")))
    )
    topics = {
        "record": has("RECORD"),
        "reconciliation": has("LEDGER"),
        "data_quality": has("QUALITY") or (has("SOUND") and is_of_data),
        "freshness": has("FRESH") or (has("AGE") and is_of_data),
        "headroom": (is_a_deal or is_room) and not has(*_SIFTS) and not is_of_a_rule,
        "large_exposures": has("LARGE") or is_large,
        "limits": has(tag="limit")
        or bool(sentence.find("LIMIT", "BREACH", "USAGE", "near_limit", "UNDETERMINED", "RULE", "NEAR")),
        "concentration": has("CONCENTRATION") and not (is_split or _is_a_list(sentence) or _is_a_share(sentence)),
    }
    if topic := next((name for name, applies in topics.items() if applies), None):
        return sentence.every("RECORD")[0].value if topic == "record" else topic
    for cue in sentence.take("CONCENTRATION"):  # "Concentration by country" is a breakdown.
        sentence.doubt(cue, when=cue.tagged("index"))
    is_analysed = any(one.value not in (["group"], ["counterparty"]) for one in sentence.find(*_OF_AN_ANALYSIS))
    is_kept = intent != "analysis" and (not is_analysed or (intent == "concentration" and not has("measure", "by")))
    return intent if is_kept else None


def _read_lines_in_use(sentence: Sentence) -> None:
    """What is used of credit lines is no matter of limits."""
    lines, cues = sentence.find("DIM", tag="committed"), sentence.find("USAGE")
    drawn = sentence.find("measure", tag="in_use")
    if lines and drawn and (sentence.has(*SHARES) or sentence.has_link("HOW")):
        sentence.use(*lines, *sentence.find(*SHARES))
        drawn[0].tags.clear()
        drawn[0].become("measure", [DRAWN])
    elif sentence.has("threshold", tag="drawn"):
        sentence.use(*cues, *sentence.find("measure", value=[EXPOSURE]))
    elif lines and cues and not sentence.has("LIMIT"):
        sentence.use(*lines)
        cues[0].become("measure", [DRAWN])


def _is_a_list(sentence: Sentence) -> bool:
    """ "Where are we concentrated? Show the largest groups" asks who they are."""
    cue = sentence.find("CONCENTRATION")[0]
    is_apart = any(
        sentence.between(cue, one) & BREAKS and "showing" in one.hints for one in sentence.find("TOP", "QUANTITY")
    )
    is_asked = sentence.has("WHO", "LIST") or sentence.has_link("place") or is_apart
    return is_asked and not cue.tagged("index") and sentence.has("TOP") and (is_apart or not sentence.either(cue))


def _is_a_share(sentence: Sentence) -> bool:
    """ "How concentrated are we in real estate?" may ask for its share, or about the names within it."""
    cue = sentence.find("CONCENTRATION")[0]
    places = [
        one
        for one in sentence.find("condition")
        if one.follows("IN", "ON", "TO") and sentence.after(one).kind != "BOOK"
    ]
    if not places or cue.tagged("index") or sentence.has("TOP", "DIM") or sentence.either(cue):
        return False
    cue.kind = "SHARE"
    return True


def _take_nouns(sentence: Sentence) -> None:
    query = sentence.query
    has_no_lines = query.intent in ("data_quality", "freshness")
    for item in sentence.find("DIM", *["by"] * (not has_no_lines)):
        if item.value in ("group", ["group"]):
            item.kind = "GROUP_LEVEL"
        elif item.value in ("counterparty", ["counterparty"]):
            item.is_used, query.level = True, "counterparty" if sentence.is_follow_up else query.level
        elif item.value in ("deal", "date") and has_no_lines:
            item.is_used = True
    topic = next(iter(sentence.every(*TOPICS)), sentence.end)
    for item in sentence.find("measure"):
        is_its_own = item.value == [EXPOSURE] or item.value[0].get("count") in (
            ("deal",) if query.intent == "data_quality" else PARTIES
        )
        item.is_used = is_its_own and "AND" not in sentence.between(item, topic)


def _reconciliation(sentence: Sentence) -> None:
    sentence.take("CHANGE", tag="gap")


def _large(sentence: Sentence) -> None:
    sentence.use(*(one for one in sentence.find("threshold") if one.value in _A_TENTH_OF_TIER1))


def _concentration(sentence: Sentence) -> None:
    sentence.take("TOP", value="desc")
    for item in sentence.find("QUANTITY")[:1]:
        if item.value.unit == "number" and item.value.value % 1 == 0:
            sentence.query.n, item.is_used = None if item.value.value == DEFAULT_N else int(item.value.value), True


def _headroom(sentence: Sentence) -> None:
    query, amounts = sentence.query, sentence.find("QUANTITY")
    deal = dict(query.extras.get("deal", {}))
    supposed = [*sentence.every(tag="scenario"), *([] if amounts else sentence.every("IF"))]
    if supposed:  # Only a new deal can be supposed.
        raise UnreadableError("misplaced", *supposed)
    if len(amounts) == 1 and amounts[0].value.unit in ("money", "number"):
        item = sentence.use(*amounts)[0]
        is_no_new_deal = "target" in item.hints or "away" in sentence.after(item).hints  # "Go to 50m", "5m out of".
        sentence.doubt(
            item, when=is_no_new_deal or (query.extras and (sentence.has("MORE") or item.value.unit == "number"))
        )
        query.extras = {"amount": f"{item.value.value.normalize():f}"}
        is_foreign = item.value.currency not in ("", sentence.context.contents.policy.reporting_currency)
        deal |= {"currency": item.value.currency} if is_foreign else {}
    sentence.take("DIRECTION", value="up")
    sentence.take("DATE_VERB", value="start_date")
    sentence.use(*(one for one in sentence.find("DIM", value="deal") if not one.tagged("plural")))
    for item in sentence.find("condition"):  # Anything else that is said describes the new deal.
        is_a_trait = "amount" in query.extras and len(item.value.get("in", ())) == 1 and not item.tagged("name")
        is_of_the_limit = sentence.before(item).kind in _ON_LIMITS
        sentence.doubt(
            item, when=not item.tagged("name") and (is_of_the_limit or not is_a_trait or item.subject == "currency")
        )
        if is_a_trait:
            deal[item.subject] = sentence.use(item)[0].value["in"][0]
    if any(things_of(sentence.after(cue)) in PARTIES for cue in sentence.every("NEW")) and not sentence.has(tag="name"):
        deal["new"] = True
    query.extras |= {"deal": deal} if deal else {}


def _limits(sentence: Sentence) -> None:
    """Somebody's verdict, who is over their limit, or the limits on anything else."""
    query, has = sentence.query, sentence.has
    is_listing = has("WHO", "WHICH", "LIST", "HOW_MANY", "NUMBER_OF")
    sentence.doubt(*sentence.every(tag="appetite"), when=len(sentence.every(*TOPICS, "condition", "DIM", "by")) == 1)
    cues, earlier = sentence.every(*_ON_LIMITS), sentence.earlier
    is_among_many = is_listing or bool(earlier and earlier.intent == "limit_breaches" and not has(tag="name"))
    sentence.doubt(*sentence.every("WITHIN"), when=is_among_many and not has("BREACH", "HEADROOM", *_SIFTS))
    had_names = any(one.get("field") in PARTIES and "in" in one for one in query.where)
    if had_names and is_listing and not has("THOSE") and not has("WHICH"):  # "And who is over the limit?"
        query.where, had_names = [], False
    has_parties = has("WHO") or any(
        things_of(one) in PARTIES
        and (one.kind == "DIM" or one.tagged("plural", "AND") or "indefinite" in sentence.items[0].hints)
        for one in sentence.items
    )
    classes = [
        one for one in sentence.find("DIM", "by") if (one.value[0] if one.kind == "by" else one.value) not in PARTIES
    ]
    is_of_a_class = classes or (has("condition") and not has_parties and not has("BREACH", tag="plural"))
    is_checked = has("BREACH") or (not is_listing and any(one.kind == "WITHIN" or one.follows("IN") for one in cues))
    is_of_a_class = (
        is_of_a_class
        or has("RULE")
        or any(one.value != [EXPOSURE] and not one.tagged("count") for one in sentence.find("measure"))
    )
    periods = [one for one in times_of(sentence) if is_a_stretch(one.value) and one.value.when.use != "now"]
    if has(*_SIFTS, "TREND") or periods:
        sentence.doubt(*periods, when=has("BREACH") and not has("TREND"))  # All along, or at some time?
        _pick_limits(sentence, classes)
        _sift_limits(sentence, is_traced=bool(periods))
    elif (has(tag="name") or had_names) and not (has("USAGE", "RULE") or classes):
        query.intent, query.measures = "analysis", [EXPOSURE]
        sentence.doubt(*cues, when=has("IF", "WOULD"))
    elif is_checked and not is_of_a_class:
        query.intent = "limit_breaches"
    else:
        _pick_limits(sentence, classes)
    sentence.use(*classes)


def _sift_limits(sentence: Sentence, *, is_traced: bool) -> None:
    """Those that are undetermined, or nearly used up, or their history."""
    query, dates = sentence.query, sentence.context.contents.dates
    if sentence.take("UNDETERMINED"):
        sentence.take("DRIVERS")
        sentence.doubt(*sentence.every("BREACH"))
        query.extras = {**query.extras, "undetermined": True}
    for item in sentence.find("near_limit")[:1]:
        test = sentence.context.test_of(sentence.use(item)[0].value, _OF_TIER1) or {}
        query.extras = {**query.extras, "op": test.get("op"), "utilisation": test.get("value")}
    if sentence.take("SINCE_WHEN", "TREND") or is_traced:
        query.since = dates[0]
    nouns = [one.value for one in sentence.every("DIM", tag="plural") if one.value in PARTIES]
    query.extras = {"by": nouns[0], **query.extras} if nouns else query.extras


def _pick_limits(sentence: Sentence, classes: list[Item]) -> None:
    """ "Our country limits", "the NPL ratio limit", or a limit by its name."""
    query, measures = sentence.query, [one for one in sentence.find("measure") if one.value != [EXPOSURE]]
    fields = [one.value[0] if one.kind == "by" else one.value for one in classes]
    fields += [
        one.value for one in sentence.find("DIM") if one.value in PARTIES and sentence.after(one).kind == "LIMIT"
    ]
    given = {
        "rules": [one.value for one in sentence.take("RULE")],
        "measures": [one.value[0] for one in sentence.use(*measures[:1])],
    }
    query.extras = {
        **query.extras,
        **{key: value for key, value in given.items() if value},
        **({"by": fields[0]} if fields else {}),
    }
    sentence.doubt(*classes, when=len(set(fields)) > 1)
    for item in classes:  # "La succursale de Singapour" is one entity, and no country.
        owner = sentence.after(item)
        sentence.doubt(item, when=owner.lead == {"OF"} and owner.subject not in (None, item.value, *PARTIES))
    sentence.use(*(one for one in sentence.find("DIM", "by") if one.value in fields))


def _settle(sentence: Sentence) -> None:
    query = sentence.query
    names = next((one for one in query.where if one.get("field") in PARTIES and "in" in one), None)
    if query.intent == "limit_breaches" and names and sentence.is_follow_up:
        query.intent, query.measures = "analysis", [EXPOSURE]
    if query.intent == "headroom" and not names and "new" not in query.extras.get("deal", {}):
        raise UnreadableError("no_subject")
    query.level = names["field"] if names else query.level
    if query.intent == "analysis":
        query.by, query.level = [query.level] if names and len(names["in"]) > 1 else [], "counterparty"
    elif query.intent in ("large_exposures", "reconciliation") and not query.says("group"):
        query.level = "counterparty"


_READERS: dict[str, Callable[[Sentence], None]] = {
    "reconciliation": _reconciliation,
    "large_exposures": _large,
    "concentration": _concentration,
    "headroom": _headroom,
    "limits": _limits,
}
