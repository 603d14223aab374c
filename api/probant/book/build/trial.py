"""The book as a draft of the policy would make it. Nothing is published, and nothing is left behind."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from probant.book.build.dates import build_dates, manifest_of
from probant.book.build.inputs import gather_inputs
from probant.book.build.reuse import reusable_entry
from probant.book.catalog import read_catalog
from probant.book.duck import naming_a_full_disk
from probant.book.release.registry import list_releases
from probant.book.release.release import Release
from probant.model.policy import Policy
from probant.store.corrections import active_corrections
from probant.store.database import Store


class Trial:
    def __init__(self, store: Store, policy: Policy) -> None:
        self._workspace = workspace = store.workspace
        books = gather_inputs(workspace, read_catalog(workspace), active_corrections(store), policy)
        self._earlier = earlier = list_releases(workspace)
        self._entries = {one.date: entry for one in books if (entry := reusable_entry(workspace, one, earlier))}
        self.dates = [one.date for one in books]
        self.dates_to_build = [day for day in self.dates if day not in self._entries]
        # A rule may compare with the date before.
        self._books = books[-2:] if policy.limits.rules else books[-1:]
        self._to_build = [one for one in self._books if one.date not in self._entries]

    @property
    def rows_to_build(self) -> int:
        return sum(one.rows for one in self._to_build)

    @contextmanager
    def release(self) -> Iterator[Release]:
        """Of the latest date. If this is killed, the next build sweeps what it made."""
        entries = dict(self._entries)
        with ExitStack() as stack:
            if self._to_build:
                stack.enter_context(self._workspace.lock("build"))
                with naming_a_full_disk():
                    made = build_dates(self._workspace, self._to_build, entries, self._earlier)
                for entry in made.values():
                    stack.callback(shutil.rmtree, self._workspace.releases / "books" / entry.folder)
                entries |= made
            yield Release(self._workspace, manifest_of(self._books, entries, "trial"))
