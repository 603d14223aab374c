"""A whole workspace in one tar file, taken while it serves, and put back."""

import errno
import hashlib
import io
import secrets
import shutil
import sqlite3
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from probant.book.build.own.own_code import own_files
from probant.model.errors import CheckFailedError, InputError
from probant.store.database import Store
from probant.store.files import flush, sha256_of
from probant.store.policy_file import finish_saving
from probant.store.workspace import Workspace

FORMAT = 1
_LABEL = "BACKUP.json"
_TRANSIENT = ("locks", "cache", "build-", "book.duckdb", "dbt.log", "state.sqlite")


class Label(BaseModel):
    """What a backup holds."""

    format: int = FORMAT
    taken_at: datetime
    has_state: bool  # False where the state lives in PostgreSQL.
    files: dict[str, str]  # Path to SHA-256.


def back_up(workspace: Workspace, out: Path) -> Label:
    """Loads, builds and edits of the policy wait meanwhile. Questions do not."""
    if not workspace.deliveries.is_dir():
        raise InputError(f"{workspace.home} holds nothing to back up.", "Point --home at a workspace.")
    if out.exists() or out.resolve().is_relative_to(workspace.home):
        raise InputError(f"{out} exists, or is inside the workspace.", "Name a new file somewhere else.")
    if not out.parent.is_dir():
        raise InputError(f"The folder {out.parent} does not exist.", "Make it, or name a file in another.")
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".probant-backup-") as scratch:
        draft = Path(scratch, "backup.tar")
        with _held_still(workspace) as is_locked:
            state = _snapshot(Store(workspace), Path(scratch), is_locked)
            paths = {path.relative_to(workspace.home).as_posix(): path for path in _lasting_files(workspace)} | state
            label = _write(draft, paths, bool(state))
        draft.chmod(0o600)
        flush(draft)
        draft.replace(out)
    return label


def restore(backup: Path, workspace: Workspace) -> Label:
    """The workspace appears whole or not at all, and never over another."""
    if workspace.home.exists() and any(workspace.home.iterdir()):
        raise InputError(f"{workspace.home} is not empty.", "Restore into a new folder with --home, then swap the two.")
    workspace.home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=workspace.home.parent, prefix=".probant-restore-") as scratch:
        draft = Path(scratch, secrets.token_hex(4))
        label = _unpack(backup, draft)
        for name, expected in label.files.items():
            if not (draft / name).is_file() or sha256_of(draft / name) != expected:
                raise CheckFailedError(f"{backup} is damaged: {name} is missing or altered.", "Use another backup.")
            flush(draft / name)
        draft.replace(workspace.home)
    return label


@contextmanager
def _held_still(workspace: Workspace) -> Iterator[bool]:
    """Whether it could be locked. A read-only workspace cannot, so it must be the same afterwards."""
    with ExitStack() as locks:
        before = None
        try:
            if workspace.staged_policies():
                finish_saving(workspace)
            for name in ("build", "catalog", "policy"):
                locks.enter_context(workspace.lock(name))
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            before = _stamps(*_lasting_files(workspace))
        yield before is None
        if before is not None and before != _stamps(*_lasting_files(workspace)):
            raise _changed(workspace)


def _stamps(*paths: Path) -> list[tuple[Path, int, int]]:
    return [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()]


def _changed(workspace: Workspace) -> CheckFailedError:
    return CheckFailedError(
        f"{workspace.home} changed while it was copied, and it is read-only here, so it cannot be locked.",
        "No backup was written. Try again, or back it up as a user who may write to it.",
    )


def _copy_of_state(store: Store, folder: Path) -> Path:
    """SQLite must write beside its file even to read it, so it reads a copy of the file and its journal."""
    files = store.file, store.file.with_name(f"{store.file.name}-wal")
    folder.mkdir()
    before = _stamps(*files)
    for path, *_ in before:
        shutil.copyfile(path, folder / path.name)
    if before != _stamps(*files):
        raise _changed(store.workspace)
    return folder / store.file.name


def _snapshot(store: Store, scratch: Path, is_locked: bool) -> dict[str, Path]:
    if store.is_postgres or not store.file.exists():
        return {}
    source, copy = store.file if is_locked else _copy_of_state(store, scratch / "live"), scratch / store.file.name
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(copy)) as frozen:
            live.backup(frozen)
    except sqlite3.Error as error:
        raise InputError(
            f"{store.file} cannot be copied: {error}.", "Check free space, then run `probant doctor`."
        ) from None
    return {store.file.name: copy}


def _lasting_files(workspace: Workspace) -> Iterator[Path]:
    own = workspace.own_project
    for path in sorted(workspace.home.rglob("*")):
        steps = path.relative_to(workspace.home).parts
        is_draft = any(step.startswith(".") for step in steps[:2])
        if path.is_file() and not is_draft and not steps[0].startswith(_TRANSIENT) and steps[0] != own.name:
            yield path
    yield from sorted(own_files(own))


class _HashedFile(io.FileIO):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.hash = hashlib.sha256()

    def read(self, size: int | None = -1, /) -> bytes:
        self.hash.update(block := super().read(size))
        return block


def _write(target: Path, paths: dict[str, Path], has_state: bool) -> Label:
    """Each hash is of the bytes that went in, since no lock holds a file that people edit by hand."""
    label = Label(taken_at=datetime.now(UTC), has_state=has_state, files={})
    with tarfile.open(target, "w", dereference=True) as archive:
        for name, path in paths.items():
            with _HashedFile(path) as file:
                archive.addfile(_without_owner(archive.gettarinfo(arcname=name, fileobj=file)), file)
            label.files[name] = file.hash.hexdigest()
        text, entry = label.model_dump_json(indent=1).encode(), tarfile.TarInfo(_LABEL)
        entry.size = len(text)
        archive.addfile(entry, io.BytesIO(text))
    return label


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def _unpack(backup: Path, folder: Path) -> Label:
    try:
        with tarfile.open(backup) as archive:
            label = Label.model_validate_json((archive.extractfile(_LABEL) or io.BytesIO()).read())
            if label.format > FORMAT:
                raise InputError(f"{backup} was made by a later Probant.", "Upgrade Probant to restore it.")
            archive.extractall(folder, [one for one in archive if one.name in label.files], filter="data")
    except (tarfile.TarError, EOFError, KeyError, ValidationError):
        raise InputError(f"{backup} is not a whole Probant backup.", "Give a file made by `probant backup`.") from None
    return label
