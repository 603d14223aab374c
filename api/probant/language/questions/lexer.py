"""From a question to spans: at each place, the longest name or phrase, with all that it may be."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from probant.book.release.contents import Contents
from probant.book.release.directory import Counterparty
from probant.language.questions.dates import with_dates
from probant.language.questions.detection import language_of
from probant.language.questions.lexicon import lexicon
from probant.language.questions.quantities import Quantity, with_quantities
from probant.language.questions.small_words import in_their_places
from probant.language.questions.span import Senses, Span, at
from probant.language.questions.spelling import corrections
from probant.language.questions.tokens import Token, case_tells, tidy, tokenise
from probant.language.questions.vocabulary import Vocabulary, vocabulary_of
from probant.model.plan import Language

_MARKS = dict.fromkeys(",|[]", "COMMA") | dict.fromkeys(".?!;", "STOP") | {"(": "OPEN", ")": "CLOSE", ":": "COLON"}
PREPOSITIONS = ("TO", "ON", "WITH", "OF", "FOR", "IN", "EXCEPT", "VERSUS", "ABOUT")
NOUNS = ("VALUE", "DIM", "FIELD", "MEASURE", "BOOK", "CONDITION")
# What a French question may say in English.
_BORROWED = {*NOUNS, "DATE_FIELD", "TIER1", "PERIOD", "TIME", "SCALE", "CHANGE", "TREND", "QUALITY", "BREACH", "LARGE"}
_TURNING = ("DIRECTION", "DEFAULTS", "GONE", "WOULD")  # A real word one letter away from these would turn a question.
_VANISHING = ("LINK", "ASK", "COURTESY", "SIZE", "VIEW")  # Nothing would show that the word was another.
_OF_LIMITS = ("LIMIT", "BREACH", "WITHIN", "HEADROOM", "USAGE", "NEAR", "UNDETERMINED")
_MOST_TYPOS = 4
_FEWEST_DIGITS, _LEI_LENGTH = 3, 20


@dataclass(frozen=True)
class Scan:
    text: str  # The question, in the normal form that the spans' positions refer to.
    language: Language
    spans: list[Span]  # In order. Every word is in one.
    case_tells: bool
    guessed: tuple[str, ...] = ()  # Words that were corrected, though they may be words of their own.

    def of_kind(self, *terminals: str) -> list[Span]:
        return [span for span in self.spans if span.may_be(*terminals)]

    @property
    def unknown(self) -> list[Span]:
        return [span for span in self.spans if not span.senses]

    def is_titled(self, span: Span) -> bool:
        """Whether it stands out as a name does, and not as a code."""
        return self.stands_out(span) and self.text[span.start + 1 : span.start + 2].islower()

    def stands_out(self, span: Span) -> bool:
        """Whether it has a capital that neither the start of a sentence nor shouting explains."""
        before = self.text[: span.start].rstrip()
        return self.case_tells and bool(before) and before[-1] not in ".?!:" and self.text[span.start].isupper()


def scan_question(
    question: str,
    contents: Contents,
    *,
    language: Language | None = None,
    otherwise: Language = "en",
    guess: bool = False,
    typos: bool = True,
    recut: int | None = None,
) -> Scan:
    """Type every word of a question, with no judgement on whether it can be answered.

    The phrase that begins at the position `recut` is taken one word shorter or longer than it would be.
    """
    text = tidy(question)
    tokens = tokenise(text)
    lexer = _Lexer(tokens, language or language_of(tokens, otherwise), vocabulary_of(contents))
    lexer.recut = recut
    spans = lexer.spans()
    if lexer.correct_typos(spans, guess) if typos else False:
        spans = lexer.spans()
    spans = in_their_places(with_quantities(with_dates(spans), lexer.language), lexer.lexicon)
    return Scan(text, lexer.language, spans, lexer.case_tells, tuple(lexer.guessed))


class _Lexer:
    def __init__(self, tokens: list[Token], language: Language, vocabulary: Vocabulary, *, is_stand_in: bool = False):
        self.tokens, self.language, self.vocabulary, self.is_stand_in = tokens, language, vocabulary, is_stand_in
        self.case_tells, self.lexicon = case_tells(tokens), lexicon(language)
        self.words = [self._word_of(token) for token in tokens]
        self.declared, self.values = vocabulary.tables(language)
        self.guessed: list[str] = []
        self.recut: int | None = None

    def _word_of(self, token: Token) -> str:
        """Without its accent "où" would be "ou"."""
        after = next((one.word for one in self.tokens if one.start >= token.end), "") if token.word == "+" else ""
        is_plus = self.language == "fr" and token.gap and after and f"plus {after}" in self.lexicon.phrases.senses
        return "where" if token.text.lower() == "où" else "plus" if is_plus else token.word

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        index = 0
        while index < len(self.tokens):
            length, senses = self._longest_at(index, spans)
            first, last = self.tokens[index], self.tokens[index + length - 1]
            span = Span(first.start, last.end, " ".join(self.words[index : index + length]), senses, first.gap)
            spans += self._paraphrased(span) if "PARAPHRASE" in senses else [span]
            index += length
        return spans

    def correct_typos(self, spans: list[Span], may_guess: bool) -> bool:
        starts, before = {span.start for span in spans if not span.senses}, list(self.words)
        unknown = [index for index, token in enumerate(self.tokens) if token.start in starts]
        tables = [self.lexicon.phrases, self.declared, self.values, lexicon("en").phrases]
        for index in unknown if len(unknown) <= _MOST_TYPOS else []:
            word = self.words[index]
            is_talk = word in self.lexicon.listed("small_talk") | self.lexicon.listed("around_a_request")
            if (
                is_talk
                or word in self.lexicon.echoes
                or any(word in table.words for table in tables)
                or self.vocabulary.names.begins_a_name(word)
            ):
                continue
            near, is_sure = corrections(word, [one for table in tables[:3] for one in table.words])
            is_sure = is_sure and self._is_a_slip(index, near)
            senses = {str(self._phrase_of([one], 0)[1]) for one in near} - {"{}"}
            if near and (may_guess or (is_sure and len(senses) <= 1)):
                self.words[index] = max(near, key=lambda one: bool(self._phrase_of([one], 0)[1]))
                self.guessed += [] if is_sure and len(senses) <= 1 else [self.tokens[index].text]
        return self.words != before

    def _is_a_slip(self, index: int, near: list[str]) -> bool:
        """One letter for another may make a word of its own: "feel" for "fell", "obligatoires" for "obligataires"."""
        word, kinds = self.words[index], {kind for one in near for kind in self._phrase_of([one], 0)[1]}
        if self._stands_out(index) and len(word) < len("France"):
            return False
        if not kinds.isdisjoint(_VANISHING) and len(word) < len("volumes"):
            return set(word) == set(near[0])
        is_a_value = "VALUE" in kinds or any(one in self.values.senses for one in near)
        if is_a_value and self.case_tells and self.tokens[index].text.islower() and self._is_a_proper_noun(near[0]):
            return False  # "Nos pairs" are not in Paris.
        if sorted(word) == sorted(near[0]):
            return True
        if len(word) == len(near[0]):
            return len(word) > len("fell") + 1 and not is_a_value and kinds.isdisjoint([*_TURNING, "CONDITION"])
        is_akin = set(word) == set(near[0]) or word[:5] == near[0][:5] or kinds.isdisjoint(_TURNING)
        return is_akin and (not is_a_value or len(word) >= len("Portugal") - 1)

    def _is_a_proper_noun(self, word: str) -> bool:
        return any(field == "entity" for field, _ in self.values.senses.get(word, {}).get("VALUE", []))

    def _longest_at(self, index: int, before: list[Span]) -> tuple[int, Senses]:
        length, senses = self._phrase_at(index)
        value_length, values = self.values.longest(self.words, index)
        is_apart = (
            value_length > 1 and "LINK" in senses and "VALUE" not in values and self.tokens[index + 1].gap
        )  # "À 1 M€".
        if value_length >= length and values and not is_apart:
            length, senses = (
                value_length,
                self._with_values(index, value_length, senses if value_length == length else {}, values, before),
            )
        name_length, bearers = self.vocabulary.names.longest(self.tokens, index)
        own_length, own = self.vocabulary.stand_ins.longest(self.words, index)
        if own and own_length >= max(length, name_length) and not self.is_stand_in:
            return own_length, own
        if bearers and name_length >= length and (found := self._as_name(index, name_length, bearers, before)):
            return name_length, found
        if not senses and (top := self._family_at(index, before)):
            return 1, {"NAME": [[top]]}
        typed = self.tokens[index].text
        if length == 1 and self.case_tells and len(typed) > 1 and typed.isupper() and "LINK" in senses:
            return 1, values  # An abbreviation that is spelt like a small word: "RE".
        if self.words[index] == "us" and length == 1 and not self._is_the_country(index):
            return 1, {}
        return self._id_at(index, length, before) or (length or 1, senses or self._lone_token(index))

    def _phrase_at(self, index: int) -> tuple[int, Senses]:
        usual = self._fitting_phrase_at(index)
        if self.tokens[index].start != self.recut:
            return usual
        longest = self._phrase_of(self.words, index)
        return longest if longest != usual else self._phrase_of(self.words[: index + max(1, usual[0] - 1)], index)

    def _fitting_phrase_at(self, index: int) -> tuple[int, Senses]:
        """The longest, unless it takes a word that belongs to what follows: "the quarter" in "the quarter end"."""
        length, senses = self._phrase_of(self.words, index)
        end = index + length
        if length > 1 and end < len(self.words):
            after = self._phrase_of(self.words, end)[1]
            is_loose = not {"LINK", "BY", "EACH", "WHO"}.isdisjoint(
                self._phrase_of(self.words[index : index + 1], 0)[1]
            )
            is_crossed = is_loose and any(inner + self._reach(inner) > end for inner in range(index + 1, end))
            last = self._phrase_of(self.words[end - 1 : end], 0)[1]
            # "With US banks", "the bank sector", "at least one million".
            qualifies = (
                ("LINK" in senses or "UNREAD" in senses) and "VALUE" in last and any(noun in after for noun in NOUNS)
            )
            qualifies = qualifies or ("BY" in last and "DIM" in after and "LINK" in senses)  # "Issued by country".
            is_its_owner = "counterparty" in last.get("DIM", ()) and senses.get("DIM", last["DIM"]) != last["DIM"]
            qualifies = qualifies or (
                is_its_owner and not {*after, *after.get("LINK", ())}.isdisjoint(["TOP", "WHO", "THAT", "WITH", "HAVE"])
            )  # "Du client le plus".
            if (
                is_crossed
                or (
                    "MOVE_INTO" in senses and ("PERIOD" in after or "UNIT" in self._phrase_of(self.words, end + 1)[1])
                )  # "Dégradés en mars".
                or qualifies
                or (not senses.keys().isdisjoint(["OP_AFTER", "DIRECTION"]) and self._opens_a_bound(end - 1))
                or ("SCALE" in after and "LINK" in senses and ("ONE" in last or "NUMBER_WORD" in last))
            ):
                return self._phrase_of(self.words[: end - 1], index)
        if length > 1 and self.case_tells and self.tokens[end - 1].text in ("US", "A") and "VALUE" not in senses:
            return self._phrase_of(self.words[: end - 1], index)
        return length, senses

    def _opens_a_bound(self, index: int) -> bool:
        """ "More" in "stage 1 and more than 30 days late"."""
        length, senses = self._phrase_of(self.words, index)
        return "OP" in senses and any(word[:1].isdigit() for word in self.words[index + length : index + length + 1])

    def _reach(self, index: int) -> int:
        phrase, senses = self._phrase_of(self.words, index)
        return max(phrase * {"LINK", "OP"}.isdisjoint(senses), self.vocabulary.names.longest(self.tokens, index)[0])

    def _phrase_of(self, words: list[str], index: int) -> tuple[int, Senses]:
        length, senses = self.lexicon.phrases.longest(words, index)
        if self.language != "en":
            borrowed_length, borrowed = lexicon("en").phrases.longest(words, index)
            borrowed = {key: values for key, values in self._typed(borrowed).items() if key in _BORROWED}
            length, senses = (borrowed_length, borrowed) if borrowed and borrowed_length > length else (length, senses)
        declared_length, declared = self.declared.longest(words, index)
        if "RULE" in declared and senses and not self._speaks_of_limits:  # A limit may be called "Stage 3 share".
            declared_length, declared = self.declared.longest(words, index, index + declared_length - 1)
        if declared and declared_length >= length:
            kept = {key: values for key, values in senses.items() if declared_length == length}
            own = {key: values for key, values in self._typed(kept).items() if key not in (*NOUNS, "DATE_FIELD")}
            return declared_length, {
                key: values for key, values in own.items() if key in ("UNIT", "END", "RATE")
            } | declared
        return length, self._typed(senses)

    @cached_property
    def _speaks_of_limits(self) -> bool:
        said = (self.lexicon.phrases.longest(self.words, at)[1] for at in range(len(self.words)))
        return any(not senses.keys().isdisjoint(_OF_LIMITS) for senses in said)

    def _typed(self, senses: Senses) -> Senses:
        """Give a field its terminal, and a small word the terminal LINK."""
        typed = {key: values for key, values in senses.items() if key not in ("SUBJECT", "STAND_IN")}
        names = [name for name in senses.get("SUBJECT", []) if name in self.vocabulary.fields]
        if "STAND_IN" in senses and self.vocabulary.loaded.isdisjoint(names):
            names = senses["STAND_IN"]
        if self.vocabulary.is_of_loans and ("product", "loan") in typed.get("VALUE", []):
            return {"DIM": ["deal"]}
        for name in names:
            typed.setdefault(self.vocabulary.terminal_of(name), []).append(self.vocabulary.fields[name].name)
        if not self.lexicon.links.isdisjoint(senses.keys() - {"AND", "OR"}):
            typed["LINK"] = [""]
        return typed

    def _with_values(self, index: int, length: int, usual: Senses, values: Senses, before: list[Span]) -> Senses:
        """A value that is also a word of the grammar must be marked as a value: by its capitals, or by its place."""
        codes = [*values.get("VALUE", []), *values.get("CODE", [])]
        if "VALUE" in usual:  # "Luxembourg" may be an entity too. "Loans" are the product, unless a source is named.
            others = [one for one in values.get("VALUE", []) if one not in usual["VALUE"] and one[0] != "source"]
            return usual | {"VALUE": usual["VALUE"] + others, "CODE": [one for one in codes if one not in others]}
        token, is_elided = self.tokens[index], self._is_elided(index)
        if usual.keys() <= {"UNREAD"} or (
            self._stands_out(index) and not is_elided and any(token.text == code for _, code in codes)
        ):
            return values
        if "LINK" in usual or "AND" in usual or "OR" in usual:
            is_graded = "rated" in self.words[max(0, index - 1) : index + 2] or (token.text.isupper() and not is_elided)
            return usual | {"CODE": codes} if is_graded else usual
        if len(token.text) <= len("USD") and length == 1 and not token.text.isupper():  # "No" is not Norway.
            return usual
        last = next((span for span in before[:-3:-1] if not span.may_be("DET")), at([], 0))
        is_called_for = last.may_be(*PREPOSITIONS) and not any(noun in usual for noun in (*NOUNS, "DATE_FIELD"))
        if is_called_for and "VALUE" in values:
            return values
        after = self._phrase_of(self.words, index + length)[1]
        may_qualify = (
            last.may_be("BE") or "VALUE" in after or "DIM" in after or "CONDITION" in usual
        )  # "Current loans".
        return usual | values if may_qualify else usual | {"CODE": codes}

    def _as_name(self, index: int, length: int, bearers: list[Counterparty], before: list[Span]) -> Senses | None:
        """A name made of ordinary words ("Total", "Next", "3M") is one only where the sentence calls for a name."""
        name: Senses = {"NAME": [bearers]}
        typed, end = self.tokens[index : index + length], index + length
        last, after = at(before, len(before) - 1), self._phrase_of(self.words, end)[1]
        if length == 2 and typed[0].word.isdigit() and (scale := self._phrase_of([typed[1].word], 0)[1].get("SCALE")):
            if any(field == "currency" for field, _ in [*last.senses.get("VALUE", []), *after.get("VALUE", [])]):
                return name if typed[1].text == "M" and last.may_be("TO", "ON") else None
            amount = Quantity(Decimal(typed[0].word) * scale[0], "money", scale[0])
            return name | {"QUANTITY": [amount]}
        usual = [self._phrase_of([word], 0)[1] or self.values.senses.get(word, {}) for word in self.words[index:end]]
        is_spelt_so = any(f"{one} ".startswith(" ".join(self.words[index:end]) + " ") for one in bearers[0].spellings)
        if not all(usual) and (is_spelt_so or self._phrase_of(self.words, index)[0] < length):
            return name
        if length > 1:  # "De la" is not Dela, and "total se" is not Total SE.
            return name if (is_spelt_so and "LINK" not in usual[0]) or typed[-1].text[0].isupper() else None
        if "VALUE" in usual[0]:
            return usual[0] | name
        is_a_modifier = any(noun in after for noun in (*NOUNS, "SIZE"))
        is_in_a_list = last.may_be("AND", "COMMA", "OR") and at(before, len(before) - 2).may_be("NAME")
        is_called_for = last.may_be(*PREPOSITIONS) or is_in_a_list or self.words[end : end + 1] == ["s"]
        is_first_of_a_list = (
            ("AND" in after or self.words[end : end + 1] == [","])
            and end + 1 < len(self.words)
            and self.vocabulary.names.longest(self.tokens, end + 1)[0]
        )
        is_run_on = end < len(self.words) and self._stands_out(end) and "VALUE" in after
        if self._stands_out(index):
            is_sure = is_run_on or (
                not is_a_modifier and (is_called_for or is_first_of_a_list or last.may_be("FIELD", "CHANGE", "BE"))
            )
            return name if is_sure else usual[0] | name
        if is_first_of_a_list or (is_in_a_list and is_a_modifier):
            return usual[0] | name
        is_a_noun = is_a_modifier or "LINK" in usual[0] or last.words in self.lexicon.listed("articles")
        return name if is_called_for and not is_a_noun else None

    def _family_at(self, index: int, before: list[Span]) -> Counterparty | None:
        """Beside the word "group", the name that its members share: "the Valdorne group"."""
        step = index + 1 + (self.words[index + 1 : index + 2] == [","])
        beside = (at(before, len(before) - 1).senses, self._phrase_of(self.words, step)[1])
        is_a_group = "GROUP_LEVEL" in beside[1] or any(one.get("DIM") == ["group"] for one in beside)
        return self.vocabulary.names.family(self.words[index]) if is_a_group else None

    def _id_at(self, index: int, length: int, before: list[Span]) -> tuple[int, Senses] | None:
        """An LEI or a client number. Digits alone are one only after "client" or "exposure to"."""
        tokens, end = self.tokens, index + 1
        while end < min(len(tokens), index + 20) and tokens[end].is_alphanumeric and tokens[end].gap in ("", "-", "_"):
            end += 1
        is_coded = any(token.kind == "numeral" for token in tokens[index:end]) or tokens[index].text.isupper()
        last = at(before, len(before) - 1)
        is_called_for = (last.value("DIM") == "counterparty" and not last.words.endswith("s")) or (
            last.may_be("TO", "ON") and at(before, len(before) - 2).value("FIELD") == "exposure"
        )
        code = tokens[index].text + "".join(token.gap + token.text for token in tokens[index + 1 : end])
        digits = sum(map(str.isdigit, code))
        is_of_a_deal = any(span.value("DIM") == "deal" and not span.words.endswith("s") for span in before[-2:])
        if code[0].isalpha() and digits >= (_FEWEST_DIGITS if is_of_a_deal else 2 * _FEWEST_DIGITS):
            bearers = self.vocabulary.names.with_id(tokens[index:end])
            if not bearers and (is_of_a_deal or len(code) != _LEI_LENGTH):
                return end - index, {"VALUE": [("deal", code)]}  # The engine turns away one that no row has.
        if (
            end - index <= length
            or not is_coded
            or (tokens[index].kind == "numeral" and end - index < 4 and not is_called_for)
        ):
            return None
        bearers = self.vocabulary.names.with_id(tokens[index:end])
        return (end - index, {"NAME": [bearers]}) if bearers else None

    def _lone_token(self, index: int) -> Senses:
        token = self.tokens[index]
        terminal = {"numeral": "NUMERAL", "dash": "COMMA"}.get(token.kind) or _MARKS.get(token.word)
        return {terminal: [""]} if terminal else {}

    def _is_the_country(self, index: int) -> bool:
        is_a_modifier = any(noun in self._phrase_of(self.words, index + 1)[1] for noun in NOUNS)
        is_marked = self.case_tells and self.tokens[index].text == "US"
        return is_marked or is_a_modifier or self.words[index - 1] in ("the", "in", "ex", "non", "and", "or", "aux")

    def _stands_out(self, index: int) -> bool:
        opens = not index or self.words[index - 1] in ".?!:"
        return self.case_tells and not opens and self.tokens[index].is_capitalised

    def _is_elided(self, index: int) -> bool:
        return index + 1 < len(self.tokens) and self.tokens[index + 1].gap in ("'", "’")

    def _paraphrased(self, place: Span) -> list[Span]:
        """What a word of the policy's, or a turn of the language, stands for, at its place in the question."""
        tokens = tokenise(tidy(place.value("PARAPHRASE")))
        lexer = _Lexer(tokens, language_of(tokens, self.language), self.vocabulary, is_stand_in=True)
        return [replace(span, start=place.start, end=place.end) for span in lexer.spans()]
