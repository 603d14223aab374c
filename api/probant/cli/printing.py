"""Writing to a terminal. Names come from users' files, so none of their characters may act on it."""

import json
import re
from collections.abc import Container, Sequence
from decimal import Decimal
from typing import Any

import click

# Control characters, those that turn the direction of writing, and halves of surrogate pairs.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FRENCH_MARKS = str.maketrans({",": "\u00a0", ".": ","})


def inert(text: object) -> str:
    """The text on one line, with any character that a terminal would obey spelled out."""
    return _ACTIVE.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], str(text))


def say(text: object = "", **style: Any) -> None:
    click.echo(click.style(inert(text), **style) if style else inert(text))


def say_lines(text: str, *, err: bool = False) -> None:
    """For a text whose line breaks are meant."""
    click.echo("\n".join(map(inert, text.split("\n"))), err=err)


def print_json(content: object) -> None:
    """UTF-8 whatever the locale, since programs read it."""
    lines = json.dumps(content, ensure_ascii=False, indent=2).split("\n")
    click.echo("\n".join(_ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines).encode())


def print_table(
    headers: Sequence[str],
    rows: Sequence[Sequence[object]],
    right: Container[int] = (),
    colours: Sequence[str | None] = (),
) -> None:
    """Aligned columns, less the empty ones. No cell is ever cut to fit: half a number is a wrong number."""
    from rich.cells import cell_len

    lines = [list(headers), *(["" if cell is None else inert(cell) for cell in row] for row in rows)]
    shown = [column for column in range(len(headers)) if any(line[column] for line in lines[1:])]
    widths = {column: max(cell_len(line[column]) for line in lines) for column in shown}

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return gap + cell if column in right else cell + gap

    for line, colour in zip(lines, [None, *(colours or [None] * len(rows))], strict=True):
        text = "  ".join(padded(line[column], column) for column in shown).rstrip()
        click.secho(f"  {text}", fg=colour, bold=line is lines[0])


def grouped(number: Decimal | int | None, language: str = "en") -> str:
    """All of a number's digits, grouped by thousands."""
    text = "" if number is None else f"{Decimal(number):,f}"
    return text.translate(_FRENCH_MARKS) if language == "fr" else text
