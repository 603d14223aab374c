"""The folder in which a load works. Nothing in it counts until the catalog names it."""

import datetime
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from probant.book.catalog import Part, Remark
from probant.intake.formats import bounds
from probant.model.errors import InputError
from probant.store.files import flush, sha256_of
from probant.store.workspace import Workspace

_PREFIX = ".draft-"
_SECONDS_TO_LOCK = 5


@dataclass
class Original:
    """A user's file, copied before it is read, so that what is kept is what was read."""

    name: str
    path: Path
    scratch: Path
    digest: Future[str]

    @property
    def sha256(self) -> str:
        return self.digest.result()


@dataclass
class Pending:
    """A delivery that is written, but not yet entered in the catalog."""

    date: datetime.date | None
    folder: Path
    parts: list[Part] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    def keep(self, original: Original) -> None:
        target = original_path(self.folder, original.sha256, original.name)
        if not target.exists():
            try:
                os.link(original.path, target)
            except OSError:
                shutil.copyfile(original.path, target)


class Draft:
    def __init__(self, folder: Path, thread: ThreadPoolExecutor) -> None:
        self._folder, self._thread = folder, thread

    def new_folder(self) -> Path:
        folder = self._folder / secrets.token_hex(6)
        folder.mkdir()
        return folder

    def receive(self, path: Path) -> Original:
        if not path.exists():
            raise InputError(f"{path} does not exist.", "Check the path.")
        if path.is_dir():
            raise InputError(f"{path} is a folder.", f"Name the files in it, as in {path / '*.csv'}.")
        copy = self.new_folder() / "original"
        _copy(path, copy)
        name = path.name.encode("utf-8", "replace").decode()
        return Original(name, copy, copy.parent, self._thread.submit(_seal, copy))


def original_path(delivery_folder: Path, sha256: str, name: str) -> Path:
    suffix = Path(name).suffix
    return delivery_folder / f"original-{sha256[:12]}{suffix if suffix[1:].isalnum() and len(suffix) < 10 else ''}"


@contextmanager
def drafting(workspace: Workspace, dry_run: bool) -> Iterator[Draft]:
    """A draft that is removed at the end, with the workspace itself if a failed load was all that made it."""
    parent = Path(tempfile.gettempdir()) if dry_run else workspace.deliveries
    made = [folder for folder in (parent, *parent.parents) if not folder.exists()]
    folder = parent / f"{_PREFIX}{secrets.token_hex(8)}"
    folder.mkdir(0o700 if dry_run else 0o777, parents=True)
    try:
        with FileLock(folder / "lock"), ThreadPoolExecutor(1) as thread:
            if not dry_run:
                _sweep(parent, folder)
            yield Draft(folder, thread)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        for empty in made:
            with suppress(OSError):
                empty.rmdir()


def _sweep(parent: Path, own: Path) -> None:
    """Remove the drafts of killed loads, whose locks the system has freed."""
    for folder in set(parent.glob(f"{_PREFIX}*")) - {own}:
        with suppress(Timeout, OSError):
            has_begun = any(path.name != "lock" for path in folder.iterdir())
            if has_begun or time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK:
                with FileLock(folder / "lock", timeout=0):
                    shutil.rmtree(folder, ignore_errors=True)


def _copy(path: Path, copy: Path) -> None:
    if path.stat().st_size > bounds.MAX_FILE_BYTES:
        raise bounds.too_large(str(path), bounds.MAX_FILE_BYTES)
    if path.is_file():
        shutil.copyfile(path, copy)
        return
    with path.open("rb") as pipe, copy.open("wb") as out:
        while chunk := pipe.read(2**20):
            if out.write(chunk) and out.tell() > bounds.MAX_FILE_BYTES:
                raise bounds.too_large(str(path), bounds.MAX_FILE_BYTES)


def _seal(copy: Path) -> str:
    digest = sha256_of(copy)
    flush(copy)
    return digest
