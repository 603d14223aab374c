"""Failures whose words exist in both languages, in messages.toml."""

import tomllib
from functools import cache
from pathlib import Path

from probant.model.errors import InputError


class WordedError(InputError):
    """It reads in English. A door that knows its user's language calls `said`."""

    def __init__(self, key: str, /, **slots: object) -> None:
        self.key, self.slots = key, slots
        super().__init__(*self.said("en"))

    def said(self, language: str) -> tuple[str, str]:
        """The cause and the next step."""
        cause, next_step = (text.format(**self.slots) for text in messages()[self.key][language])
        return cause, next_step


class ConflictError(WordedError):
    """What was asked for rests on a state that has changed since."""

    http_status = 409


@cache
def messages() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8"))
