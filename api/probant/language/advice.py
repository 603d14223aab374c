"""Advice for a reader who has no terminal: where a text names a command or a key of the policy, its page."""

import re
import tomllib
from functools import cache
from pathlib import Path

from probant.model.plan import Language

# A stored answer of an earlier release may advise a command in words that advice.toml lacks.
_COMMAND = re.compile(r"(?<=[.?]) +(?:(?![.?] ).)*`probant .*?\.(?= |$)", re.MULTILINE)


def for_pages(text: str, language: Language) -> str:
    for old, new in replacements(language).items():
        before, slot, after = old.partition("{name}")
        if before in text:
            text = re.sub(re.escape(before) + r"\w+" * bool(slot) + re.escape(after), new, text)
    return _COMMAND.sub("", text)


@cache
def replacements(language: Language) -> dict[str, str]:
    return tomllib.loads((Path(__file__).with_name("texts") / language / "advice.toml").read_text("utf-8"))
