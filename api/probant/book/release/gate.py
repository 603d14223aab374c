"""The one gate to rows: a release is opened for a clearance, and all that is remembered of it hangs on that object."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import cache

from probant.book.release.registry import NoReleaseError, current_id, require_release
from probant.book.release.release import Release
from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.store.workspace import Workspace

_MOST_WHOLE, _MOST_LIMITED = 3, 16
Key = tuple[str, Clearance]


class ReleaseGate:
    """Threads may share it. `warm` keeps the latest marts of the current release in memory."""

    def __init__(self, workspace: Workspace, *, warm: bool = False) -> None:
        self._workspace, self._warm = workspace, warm
        self._open: OrderedDict[Key, Callable[[], Release]] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, release_id: str | None, clearance: Clearance) -> Release:
        """The named release, or the one that is current at this moment."""
        current = current_id(self._workspace)
        wanted = release_id or current
        if wanted is None:
            raise NoReleaseError(self._workspace)
        if wanted != current:
            require_release(self._workspace, wanted)  # It may have been pruned since it was opened.

        def first_opening() -> Release:
            if clearance.is_limited:
                return _limited(self.open(wanted, WHOLE_BOOK), clearance)
            return Release.open(self._workspace, wanted, warm=self._warm and wanted == current)

        with self._lock:
            opening = self._open.setdefault((wanted, clearance), _once(first_opening))
            self._open.move_to_end((wanted, clearance))
            alike = [key for key in self._open if key[1].is_limited == clearance.is_limited]
            # One that is let go stays open for as long as a request still holds it.
            if len(alike) > (_MOST_LIMITED if clearance.is_limited else _MOST_WHOLE):
                del self._open[next(key for key in alike if key != (current, WHOLE_BOOK))]
        return opening()  # It may take seconds, for which questions on the others need not wait.

    def open_from_rows(self, release_id: str | None, clearance: Clearance) -> Release:
        """For a replay: nothing is remembered, every file is read against its hash, and sums come from the rows."""
        whole = Release.open(self._workspace, release_id, from_rows=True)
        return _limited(whole, clearance) if clearance.is_limited else whole


def _limited(whole: Release, clearance: Clearance) -> Release:
    from probant.book.release.limited.release import LimitedRelease

    return LimitedRelease(whole, clearance)


def _once(work_out: Callable[[], Release]) -> Callable[[], Release]:
    lock, remembered = threading.Lock(), cache(work_out)

    def locked() -> Release:
        with lock:
            return remembered()

    return locked
