"""Showing how far a build has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.text import Text


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda step: None if step.startswith("dbt ") else click.echo(step, err=True)
        return
    with Console(stderr=True).status("Building") as status:
        yield lambda step: status.update(Text(step))
