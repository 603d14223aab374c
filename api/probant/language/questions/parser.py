"""Parsing spans into rows of phrases, with Lark's Earley parser and the rules of texts/rules.toml.

Every phrase costs something, so the cheapest row is the one whose phrases are longest. Rows that cost the same are
rival readings. A word that no rule takes is a phrase too, at a cost that makes it the last resort.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import product
from types import SimpleNamespace
from typing import Any, NamedTuple

from lark.common import ParserConf
from lark.grammar import NonTerminal, Rule, Terminal
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import SymbolNode

from probant.language.questions.lexicon import lexicon, read_texts
from probant.language.questions.span import PUNCTUATION, Span
from probant.model.plan import Language

LINK_COST, PHRASE_COST, UNREAD_COST = 1, 10, 100
_KEPT = 16  # Of the ways to read one stretch, the cheapest.
_ANY = "WORD"  # The terminal that every span is.


class Phrase(NamedTuple):
    kind: str  # A terminal, or in lower case what a rule has built.
    value: Any = None
    tags: frozenset[str] = frozenset()
    first: int = 0  # Its first span, and the one after its last.
    end: int = 0


Row = tuple[int, tuple[Phrase, ...]]  # With its cost.
Build = Callable[[str, tuple[Phrase, ...]], Phrase | list[Phrase] | None]


class _Rule(NamedTuple):
    origin: str
    symbols: tuple[str, ...]
    action: str
    is_passed: tuple[bool, ...]


def parse(spans: list[Span], language: Language, build: Build) -> list[Row]:
    """Cheapest first. `build` gives a rule's meaning from those of its parts, or None if they do not fit."""
    forest = _forest(tuple(frozenset(span.senses) & _terminals(language) for span in spans), language)
    return _Meanings(spans, language, build).of(forest)


@lru_cache(maxsize=256)
def _forest(senses: tuple[frozenset[str], ...], language: Language) -> SymbolNode:
    terminals = [{_ANY, *one} for one in senses]
    rules = _parser_rules(_live_rules(frozenset().union(*terminals), language))
    lexer_conf: Any = SimpleNamespace(lexer_type="basic", terminals_by_name={})
    # Lark gives a token one type, so each token is a place, and the matcher says what stands there.
    parser = Parser(lexer_conf, rules, lambda term, at: term.name in terminals[at], tree_class=None, ordered_sets=False)
    forest: SymbolNode = parser.parse(SimpleNamespace(lex=lambda _: range(len(senses))), "phrases")  # type: ignore[no-untyped-call]
    return forest


def _parser_rules(rules: tuple[_Rule, ...]) -> ParserConf:
    return ParserConf(list(map(_as_lark_rule, rules)), {}, ["phrases"])


@cache
def _as_lark_rule(rule: _Rule) -> Rule:
    symbols = [Terminal(name) if name.isupper() else NonTerminal(name) for name in rule.symbols]
    return Rule(NonTerminal(rule.origin), symbols, alias=rule)  # type: ignore[arg-type]


def _live_rules(terminals: frozenset[str], language: Language) -> tuple[_Rule, ...]:
    """Those that a question with these terminals can use. Earley's time grows with the number of rules."""
    known, live, waiting = set(terminals), [], _rules(language)
    while ready := [rule for rule in waiting if known.issuperset(rule.symbols)]:
        live += ready
        waiting = [rule for rule in waiting if not known.issuperset(rule.symbols)]
        known.update(rule.origin for rule in ready)
    return tuple(live)


@cache
def _rules(language: Language) -> list[_Rule]:
    rules = {
        ("phrases", ("item",)): _Rule("phrases", ("item",), "row", (True,)),
        ("phrases", ("phrases", "item")): _Rule("phrases", ("phrases", "item"), "row", (True, True)),
        ("item", ("phrase",)): _Rule("item", ("phrase",), "item", (True,)),
        ("item", (_ANY,)): _Rule("item", (_ANY,), "word", (True,)),
    }
    for origin, action, symbols in _alternatives(language):
        names, is_passed = tuple(one.lstrip("_") for one in symbols), tuple(one[0] != "_" for one in symbols)
        # Lark's forest keeps one of two rules that cover the same single token, or have the same symbols.
        if (origin, names) in rules or (len(names) == 1 and names[0].isupper()):
            inner = f"{origin} {len(rules)}"
            rules[origin, (inner,)] = _Rule(origin, (inner,), "same", (True,))
            rules[inner, names] = _Rule(inner, names, action, is_passed)
        else:
            rules[origin, names] = _Rule(origin, names, action, is_passed)
    return list(rules.values())


def _alternatives(language: Language) -> Iterator[tuple[str, str, list[str]]]:
    for origin, actions in _file().items():
        for action, texts in actions.items() if origin != "alone" else ():
            for only, _, text in (one.rpartition(":") for one in texts):
                options = [(one[:-1], "") if one.endswith("?") else (one,) for one in text.split()]
                chosen = product(*options) if only in ("", language) else []
                yield from ((origin, action, list(filter(None, symbols))) for symbols in chosen)


@cache
def _file() -> dict[str, Any]:
    return read_texts("rules.toml")


@cache
def _terminals(language: Language) -> frozenset[str]:
    return frozenset(name for rule in _rules(language) for name in rule.symbols if name.isupper())


@cache
def _alone() -> frozenset[str]:
    return frozenset(_file()["alone"].split())


class _Meanings:
    """Walks the shared forest once, so that its parses are never listed."""

    def __init__(self, spans: list[Span], language: Language, build: Build) -> None:
        self._spans, self._build = spans, build
        self._links = lexicon(language).links | PUNCTUATION
        self._known: dict[int, list[Row]] = {}

    def of(self, node: SymbolNode) -> list[Row]:
        if id(node) not in self._known:
            rows: list[Row] = []
            for row in sorted(self._rows(node), key=lambda row: row[0]):
                if row not in rows and len(rows) < _KEPT:
                    rows.append(row)
            self._known[id(node)] = rows
        return self._known[id(node)]

    def _rows(self, node: SymbolNode) -> Iterator[Row]:
        for packed in sorted(node, key=lambda packed: (packed.rule.alias, packed.left.end if packed.left else 0)):
            rule: _Rule = packed.rule.alias
            place = node.s[1] - 1 if node.is_intermediate else len(rule.symbols) - 1
            if rule.action == "word":
                yield from self._word(node.start)
                continue
            lefts = self.of(packed.left) if packed.left else [(0, ())]
            rights = self._rights(packed.right, rule.symbols[place], node.end) if lefts else []
            for (cost, left), (more, right) in product(lefts, rights if rule.is_passed[place] else rights[:1]):
                parts = left + right if rule.is_passed[place] else left
                if node.is_intermediate or rule.action in ("row", "same", "item"):
                    yield cost + more + PHRASE_COST * (rule.action == "item"), parts
                elif rule.action == "nothing":
                    yield cost + more, ()
                elif built := self._build(rule.action, parts):
                    for one in built if isinstance(built, list) else [built]:
                        yield cost + more, (one._replace(first=node.start, end=node.end),)

    def _rights(self, right: Any, symbol: str, end: int) -> list[Row]:
        if isinstance(right, SymbolNode):
            return self.of(right)
        return [(0, (Phrase(symbol, value, first=end - 1, end=end),)) for value in self._spans[end - 1].senses[symbol]]

    def _word(self, place: int) -> Iterator[Row]:
        senses = self._spans[place].senses
        if links := self._links.intersection(senses):
            yield LINK_COST, (Phrase("link", tags=links, first=place, end=place + 1),)
            return
        alone = [
            Phrase(key, one, first=place, end=place + 1) for key in senses if key in _alone() for one in senses[key]
        ]
        yield from ((PHRASE_COST, (one,)) for one in alone)
        if not alone:
            yield UNREAD_COST, (Phrase("unread", first=place, end=place + 1),)
