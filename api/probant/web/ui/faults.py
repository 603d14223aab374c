"""Failures as a page says them: in its language where they have one, and with no command to type."""

import re

from probant.model.errors import ProbantError
from probant.model.worded import WordedError
from probant.web.ui.texts import language

_SENTENCE_END = re.compile(r"(?<=[.?!]) +(?=[A-ZÀ-Ý`/])|(?=\n)")
_COMMAND = re.compile(r"`(probant|pip|dbt) |PROBANT_HOME|/docs ")


def told(error: ProbantError) -> str:
    """A decision of a sheet may hold an error of its own, so a cause loses its commands too."""
    parts = error.said(language()) if isinstance(error, WordedError) else (error.cause, error.next_step)
    return without_commands(" ".join(parts))


def language_of(error: ProbantError) -> str:
    return language() if isinstance(error, WordedError) else "en"


def without_commands(text: str) -> str:
    first, *rest = _SENTENCE_END.split(text)
    return " ".join([first, *(one for one in rest if not _COMMAND.search(one))]).replace(" \n", "\n").strip()
