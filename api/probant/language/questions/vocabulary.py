"""The words that a release adds to the grammar: its names, fields, values, segments and metrics."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

from probant.book.release.contents import Contents
from probant.language.query import Json, one_of
from probant.language.questions.lexicon import LANGUAGES, Entry, Phrases, expand, lexicon
from probant.language.questions.names import Names
from probant.language.questions.tokens import words_of
from probant.model.fields import Field, value_key
from probant.model.folding import fold
from probant.model.plan import Language

_TERMINALS = {"date": "DATE_FIELD", "category": "DIM", "ordered": "DIM"}
_YES, _NO = {"y", "yes", "true", "oui", "o", "1"}, {"n", "no", "false", "non", "0"}
_NAMED_BY_ROWS = ("counterparty", "group", "deal", "date")


class Vocabulary:
    def __init__(self, contents: Contents) -> None:
        self.fields, self.loaded = contents.policy.all_fields, contents.fields
        self._policy, self._directory, self._values = contents.policy, contents.directory, contents.values
        self._tables: dict[Language, tuple[Phrases, Phrases]] = {}
        turns = dict(self._turns_of_own_fields()) | self._policy.lexicon
        self.stand_ins = Phrases((_phrase(word), "PARAPHRASE", text) for word, text in turns.items())

    @cached_property
    def is_of_loans(self) -> bool:
        """Whether the book has no products, and one source, whose name or whose columns call its rows loans."""
        sources = self._values.get("source", [])
        own = [f"{name} {self.fields[name].claims or ''}" for name in self._policy.fields]
        said = set(words_of(" ".join([*sources, *own])))
        is_plain = "product" not in self.loaded and len(sources) < 2
        return is_plain and any(not said.isdisjoint(lexicon(one).listed("loans")) for one in LANGUAGES)

    @cached_property
    def names(self) -> Names:
        return Names(self._directory)

    def tables(self, language: Language) -> tuple[Phrases, Phrases]:
        """The words for fields, segments and metrics, then those for values."""
        if language not in self._tables:
            self._tables[language] = Phrases(self._declared(language)), Phrases(self._value_words(language))
        return self._tables[language]

    def terminal_of(self, name: str) -> str:
        return _TERMINALS.get(self.fields[name].type, "FIELD")

    def values_of(self, field: Field) -> list[str]:
        held = [] if field.name in _NAMED_BY_ROWS else self._values.get(field.name, [])
        held = [] if field.name == "source" and len(held) < 2 else held  # A lone source's name narrows nothing.
        return [value for value in dict.fromkeys([*field.order, *field.codes, *held]) if value]

    def value_in(self, name: str, text: str) -> str | None:
        field = self.fields[name]
        if name.endswith("_year") and field.of:
            return text if len(text) == len("2027") and text.isdigit() else None
        held = (value for value in self.values_of(field) if value_key(value) == value_key(text))
        return field.value_of(text) or next(held, None)

    def truth_of(self, field: Field) -> Json | None:
        """For a field that says yes or no, the condition that it says yes."""
        values = self.values_of(field) if field.type == "category" else []
        yes = [value for value in values if fold(value) in _YES]
        return one_of(field.name, yes) if yes and all(fold(value) in _YES | _NO for value in values) else None

    def _turns_of_own_fields(self) -> Iterator[tuple[str, str]]:
        """Where there is an income, "earning over 30,000" is about it, and not about the interest rate."""
        own = [name for name in self._policy.fields if name in self.loaded and not self.fields[name].is_built_in]
        for names, turns in lexicon("en").file["with_a_field"].items() if own else ():
            found = [name for name in own if words_of(name)[-1] in expand(names)]
            for meaning, words in turns.items() if found else ():
                if len(found) == 1 or "…" not in meaning:
                    yield from ((word, meaning.replace("…", found[0].replace("_", " "))) for word in expand(words))

    def _declared(self, language: Language) -> Iterator[Entry]:
        """A built-in word yields to the language's own sense of it: "amount" is not always the exposure."""
        usual = lexicon(language).phrases.senses
        for text, is_own, terminal, value in self._declarations(language):
            for phrase in (_phrase(text), *_other_number(_phrase(text))):
                if phrase and (phrase not in usual or (is_own and _may_take_over(phrase, language, text))):
                    yield phrase, terminal, value

    def _declarations(self, language: Language) -> Iterator[tuple[str, bool, str, object]]:
        for field in self.fields.values():
            said, declared = field.wording[language], self._policy.fields.get(field.name)
            own = [*(declared.words if declared else []), *filter(None, [field.dimension, field.claims])]
            names = [said.label, said.plural, field.name.replace("_", " "), *said.words, *own]
            if not field.is_built_in and field.is_category:  # "Each home ownership type".
                names += [kind.replace("…", said.label) for kind in lexicon(language).file["lists"]["kinds_of"]]
            for text in dict.fromkeys(names):
                is_own = text in own or not field.is_built_in
                yield text, is_own, self.terminal_of(field.name), field.name
                if truth := self.truth_of(field):
                    yield text, is_own, "CONDITION", {"where": truth}
                    yield f"un{text}", is_own, "CONDITION", {"where": {"not": truth}}
        heads = [(name, words_of(name)) for name in self._policy.fields if not self.fields[name].is_built_in]
        for name, parts in heads:  # "Status" is `loan_status`, since every row is a loan.
            if len(parts) > 1 and parts[0] in lexicon(language).listed("prefixes"):
                yield " ".join(parts[1:]), True, self.terminal_of(name), name
        yield from ((rule.name, True, "RULE", rule.name) for rule in self._policy.limits.rules)
        definitions = self._policy.definitions
        for name, segment in definitions.segments.items():
            for text in (name, *(word for one in LANGUAGES for word in segment.words_in(one))):
                yield text, name in self._policy.segments, "CONDITION", {"where": {"segment": name}}
        for name, metric in definitions.metrics.items():
            for text in (name, *(word for one in LANGUAGES for word in metric.words_in(one))):
                yield text, name in self._policy.metrics, "MEASURE", {"are": [{"metric": name}]}

    def _value_words(self, language: Language) -> Iterator[Entry]:
        """A VALUE means its field wherever it stands. A CODE does so only beside the field's name."""
        spellings = {fold(value): entry for value, entry in lexicon(language).file["spellings"].items()}
        for field in self.fields.values():
            is_coded = field.name in ("sector", "product", "region", "rating_move")  # The language has their words.
            declared = self._policy.fields.get(field.name)
            for value in self.values_of(field) if field.is_category and field.origin != "earlier" else []:
                texts = [value, *field.wording[language].values.get(value, ()), *expand(spellings.get(fold(value), ""))]
                texts += declared.values.get(value, []) if declared else []
                for text in (*texts, *field.spellings.get(value, ())):
                    phrase = _phrase(text)
                    is_word = len(phrase) > 1 and any(map(str.isalpha, phrase)) and not self.truth_of(field)
                    is_usual = text in texts or (len(text) > len("Ba1") and text[-1].isdigit()) or text[0] == "S"
                    is_free = is_word and is_usual and not (is_coded and text in field.codes)
                    is_free = is_free and not (field.name == "source" and phrase in lexicon(language).phrases.senses)
                    if phrase and not phrase.isdigit():
                        short = (
                            [f"{phrase}s"]
                            if text.islower() and len(text) == len("car") and not field.is_built_in
                            else []
                        )
                        for one in (phrase, *([*_other_number(phrase), *short] if is_free else ())):
                            yield one, "VALUE" if is_free else "CODE", (field.name, value)


_vocabularies: WeakKeyDictionary[Contents, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(contents: Contents) -> Vocabulary:
    if contents not in _vocabularies:
        _vocabularies[contents] = Vocabulary(contents)
    return _vocabularies[contents]


def _phrase(text: str) -> str:
    return " ".join(words_of(text))


def _may_take_over(phrase: str, language: Language, text: str) -> bool:
    """A policy may give any word to a field of its own, but for the small words that hold a sentence together."""
    usual = lexicon(language).phrases.senses[phrase]
    return lexicon(language).links.isdisjoint(usual) and (
        phrase == _phrase(text) or not {"SUBJECT", "STAND_IN", "OCCASION"}.isdisjoint(usual)
    )


def _other_number(phrase: str) -> list[str]:
    """The plural of a singular, or the reverse: on the last word as in English, and on the first as in French."""
    words, forms = phrase.split(" "), []
    for index in {0, len(words) - 1}:
        if len(word := words[index]) > len("gas") and word.isalpha():
            other = word + "s"
            if word.endswith(("ies", "y")):
                other = word[:-1] + "ies" if word.endswith("y") else word[:-3] + "y"
            elif word.endswith("s"):
                other = word + "es" if word.endswith(("ss", "us")) else word[:-1]
            forms.append(" ".join([*words[:index], other, *words[index + 1 :]]))
    return forms
