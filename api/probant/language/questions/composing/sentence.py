"""A row of phrases on its way to a plan. Each must be used by some step, or there is no plan."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from probant.language.query import Query
from probant.language.questions.lexicon import lexicon
from probant.language.questions.parser import Phrase
from probant.language.questions.phrases.context import LIKELY, Context
from probant.language.questions.span import PUNCTUATION

BREAKS = PUNCTUATION
JOINTS = BREAKS | {"AND", "OR"}
VERBS = frozenset(["BE", "HAVE", "HOLD"])
ARTICLES = frozenset(["DET", "OUR", "ITS"])
PREPOSITIONS = frozenset(["IN", "ON", "TO", "WITH", "OF", "FOR", "AT"])
QUESTION_WORDS = ("WHAT", "WHICH", "WHO", "HOW_MUCH", "HOW_MANY")
SHARES = ("SHARE", "AS_SHARE", "RATIO", "IN_PERCENT")
MOVES = ("CHANGE", "DIRECTION")
_ANTECEDENTS = (
    "DIM",
    "condition",
    "by",
    "by_noun",
    "measure",
    "THOSE",
    "HOW_MUCH",
    "DATE_VERB",
    "SIZE",
    "BOOK",
    "WHAT",
)
_FRAMING = ("COURTESY", "ASK", "VIEW", "UNIT_SHOWN")


@dataclass(eq=False)
class Item:
    kind: str
    value: Any = None
    tags: set[str] = field(default_factory=set)  # What its rule found, and the traits of its words.
    lead: frozenset[str] = frozenset()  # The kinds of small words and of punctuation just before it.
    hints: frozenset[str] = frozenset()  # The traits of those small words.
    first: int = 0  # In spans.
    end: int = 0
    index: int = -1
    is_used: bool = False

    def follows(self, *links: str) -> bool:
        return not self.lead.isdisjoint(links)

    def tagged(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def become(self, kind: str, value: Any, *tags: str) -> None:
        self.kind, self.value, self.is_used = kind, value, False
        self.tags.update(tags)

    @property
    def subject(self) -> str | None:
        """The field that a simple condition tests."""
        return self.value.get("field") if self.kind == "condition" else None


class UnreadableError(Exception):
    """No plan would honour these phrases. `problem` is a key of refusals.toml."""

    def __init__(self, problem: str, *items: Item) -> None:
        super().__init__(problem)
        self.problem, self.items = problem, items


class Sentence:
    def __init__(self, phrases: Iterable[Phrase], context: Context, picks: tuple[int, ...] = ()) -> None:
        """`picks` says which way to go at each fork, in turn."""
        self.context, self.is_french, self._picks = context, context.scan.language == "fr", picks
        self.forks: list[tuple[Item, int]] = []
        self.query = Query()  # What the sentence edits: nothing yet, or the last answered plan.
        self.earlier: Query | None = None
        self.is_follow_up = False
        *self.items, self.end = _without_frame(list(_items(phrases, context)))
        self.said = [replace(item, tags=set(item.tags)) for item in self.items]  # As parsed: no step edits these.
        self.doubts = [item for item in self.items if LIKELY in item.tags]

    def find(self, *kinds: str, tag: str | None = None, value: object = None) -> list[Item]:
        """Those that are not used yet."""
        return [item for item in self.every(*kinds, tag=tag, value=value) if not item.is_used]

    def every(self, *kinds: str, tag: str | None = None, value: object = None) -> list[Item]:
        found = (item for item in self.items if not kinds or item.kind in kinds)
        return [item for item in found if (tag is None or tag in item.tags) and (value is None or item.value == value)]

    def has(self, *kinds: str, tag: str | None = None, value: object = None) -> bool:
        return bool(self.every(*kinds, tag=tag, value=value))

    def take(self, *kinds: str, tag: str | None = None, value: object = None) -> list[Item]:
        return self.use(*self.find(*kinds, tag=tag, value=value))

    def use(self, *items: Item) -> list[Item]:
        for item in items:
            item.is_used = True
        return list(items)

    def insert(self, index: int, item: Item) -> None:
        self.items.insert(index, item)
        for place, one in enumerate(self.items):
            one.index = place

    def says(self, *keys: str) -> bool:
        """Whether the meaning of some phrase has one of these keys or fields, at any depth."""
        meanings = repr([item.value for item in self.items if item.kind.islower()])
        return any(repr(key) in meanings for key in keys)

    def has_link(self, *links: str) -> bool:
        """A kind of small word, or a trait of one."""
        return any(not (item.lead | item.hints).isdisjoint(links) for item in (*self.items, self.end))

    def at(self, index: int) -> Item:
        return self.items[index] if 0 <= index < len(self.items) else self.end if index > 0 else Item("nothing")

    def before(self, item: Item) -> Item:
        return self.at(item.index - 1)

    def after(self, item: Item) -> Item:
        return self.at(item.index + 1)

    def between(self, one: Item, other: Item) -> frozenset[str]:
        """The kinds of small word and of phrase between two."""
        inside = self.items[min(one.index, other.index) + 1 : max(one.index, other.index) + 1]
        return frozenset().union(*(item.lead for item in inside), (item.kind for item in inside[:-1]))

    def run_from(self, index: int) -> Iterator[Item]:
        """The phrases from here on that have no small word between them."""
        for item in self.items[index:]:
            if item.index > index and item.lead and "possessive" not in item.hints:
                return
            yield item

    def either(self, item: Item, count: int = 2) -> int:
        """Which of several readings of an item to follow this time. The reader comes back for the others."""
        self.forks.append((item, count))
        return self._picks[len(self.forks) - 1] if len(self.forks) <= len(self._picks) else 0

    def doubt(self, *items: Item, when: object = True) -> None:
        """The reading goes on, but is only likely."""
        self.doubts += items if when else ()


def _items(phrases: Iterable[Phrase], context: Context) -> Iterator[Item]:
    """Each phrase with the small words before it, and last an item for the end."""
    lead: frozenset[str] = frozenset()
    hints: frozenset[str] = frozenset()
    last = ""
    for one in phrases:
        is_relative = (
            one.kind in ("WHO", "WHICH")
            and last in _ANTECEDENTS
            and lead.isdisjoint(JOINTS | VERBS)
            and any(not span.may_be(*BREAKS) for span in context.scan.spans[one.end : one.end + 1])
        )
        if one.kind == "link" or is_relative:
            lead, hints = (
                lead | (one.tags or {"THAT"}) | ({"BE"} if "PLACED" in one.tags else set()),
                hints | context.traits(one),
            )
            continue
        tags = {*one.tags, *context.traits(one), *(["plural"] if _is_plural(one, context) else [])}
        yield Item(one.kind, one.value, tags, lead | ({"BY"} if "key" in tags else set()), hints, one.first, one.end)
        lead, hints, last = frozenset(), frozenset(), one.kind
    yield Item("nothing", lead=lead, hints=hints)


def _is_plural(phrase: Phrase, context: Context) -> bool:
    spans, words = context.scan.spans, lexicon(context.scan.language)
    nouns = [span for span in spans[phrase.first : phrase.end] if span.may_be("DIM", "FIELD", "VALUE")]
    said = (nouns or spans[phrase.first : phrase.end])[-1].words.split() or [""]
    noun = said[0] if nouns and (context.scan.language == "fr" or "of" in said) else said[-1]
    if noun in words.listed("invariable"):
        before = " ".join(span.words for span in spans[max(0, phrase.first - 3) : phrase.first]).split()
        return not words.listed("plural_marks").isdisjoint(before)
    return noun.endswith(("s", "x")) and not noun.endswith(("ss", "us"))


def _without_frame(items: list[Item]) -> list[Item]:
    """Courtesy may open or close a clause, and a request may open one. Inside one they are not read."""
    kept: list[Item] = []
    lead, hints, has_begun = frozenset[str](), frozenset[str](), False
    for place, item in enumerate(items):
        has_begun = has_begun and not item.follows(*BREAKS) and not (item.kind == "ASK" and item.follows("AND"))
        if item.kind in _FRAMING and _is_in_place(item, items[place + 1 :], has_begun or item.follows("HOW")):
            lead, hints = lead | item.lead | {item.kind}, hints | (item.tags & {"seeking", "showing"})
            continue
        item.kind = "unread" if item.kind in _FRAMING else item.kind
        item.lead, item.index, lead = item.lead | lead, len(kept), frozenset()
        item.hints, hints = item.hints | hints, frozenset()
        has_begun = has_begun or item.kind not in (*QUESTION_WORDS, "ABOUT", "SAME", "ONLY", "time")
        kept.append(item)
    return kept


def _is_in_place(item: Item, rest: list[Item], has_begun: bool) -> bool:
    if item.follows(*ARTICLES, "TO", "ON") and not rest[0].lead and rest[0].kind in ("condition", "DIM"):
        return False  # It would qualify a noun: "our good loans".
    if item.kind == "COURTESY" and has_begun:
        if item.tagged("adjective"):
            return False  # "Is the book ok?"
        after = next(one for one in rest if one.kind not in _FRAMING or one.follows(*BREAKS))
        return (after.kind == "nothing" or after.follows(*BREAKS)) and not item.follows(*VERBS, *ARTICLES)
    return item.kind != "ASK" or not has_begun
