"""Telling French from English."""

from probant.language.questions.lexicon import lexicon
from probant.language.questions.tokens import Token, case_tells, tidy, tokenise
from probant.model.plan import Language

_NAME_WEIGHT = 0.2  # "Société Générale" and "Bank of America" say little about the sentence around them.


def detect_language(question: str) -> Language:
    """The language that more of the words belong to. English where nothing tells."""
    return language_of(tokenise(tidy(question)), "en")


def language_of(tokens: list[Token], otherwise: Language) -> Language:
    english = (
        token.text.isascii() and token.word in lexicon("en").phrases.words for token in tokens if token.kind == "word"
    )
    if otherwise == "en" and all(english):  # Nothing could lean to French, whose words take time to load.
        return "en"
    names_stand_out = case_tells(tokens)
    lead = 0.0
    for index, token in enumerate(tokens):
        if token.kind == "word":
            lead += _leaning(token) * (_NAME_WEIGHT if index and names_stand_out and token.is_capitalised else 1)
    return otherwise if abs(lead) <= _NAME_WEIGHT else "fr" if lead > 0 else "en"


def _leaning(token: Token) -> float:
    """Above zero for French, below for English."""
    is_french, is_english = token.word in lexicon("fr").phrases.words, token.word in lexicon("en").phrases.words
    if is_french == is_english:
        return 0 if token.text.isascii() else 0.5
    return (1 if is_french else -1) * (1 if len(token.word) > 1 else 0.3)
