"""Telling which corrections a change to the deliveries leaves without a row."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from probant.book.catalog import read_catalog
from probant.cli.printing import inert
from probant.store.workspace import Workspace


@contextmanager
def telling_lapses(workspace: Workspace) -> Iterator[None]:
    """Wrap a load, a withdrawal or a retirement. The list goes to standard error, so that `--json` stays whole."""
    before = read_catalog(workspace)
    yield
    if not before.deliveries:
        return
    from probant.store.database import Store
    from probant.workflows.stewardship.ledger import lapsing

    with closing(Store(workspace)) as store:
        for lapse in lapsing(store, before, read_catalog(workspace)):
            click.echo(inert(str(lapse)), err=True)
