"""The sentences of answers, together with a workflow's own."""

import tomllib
from functools import cache
from pathlib import Path

from probant.language.words import Words
from probant.model.plan import Language


@cache
def words_with(folder: Path, language: Language, prefix: str = "") -> Words:
    """`folder` has a TOML file for each language. Its keys gain the prefix."""
    words, tables = Words(language), tomllib.loads((folder / f"{language}.toml").read_text("utf-8"))
    words.sentences |= {f"{prefix}{table}.{key}": text for table in tables for key, text in tables[table].items()}
    return words
