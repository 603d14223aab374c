"""Replacing the policy's file together with the audit entry that says so.

The new text is put on disk beside the file, then the entry is written, then the text takes the file's place. The entry
decides: after a kill, the next reading of the policy puts a recorded text in place, and throws away any other.
"""

import hashlib
import secrets
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from probant.model.decoding import decode
from probant.model.errors import InputError
from probant.store import audit
from probant.store.database import Store
from probant.store.files import flush
from probant.store.workspace import STAGED_POLICY, Workspace

MADE, APPROVED, REJECTED = "policy_edit", "policy_edit_approved", "policy_edit_rejected"


def policy_text(workspace: Workspace) -> str:
    return decode(workspace.policy_file.read_bytes()) if workspace.policy_file.exists() else ""


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def save_policy(store: Store, text: str, seen: str, kind: str, user: str, told: Mapping[str, object], ref: str) -> None:
    """The caller holds the lock `policy`. `seen` is the version that the text was made from."""
    path = store.workspace.policy_file.resolve()
    staged = path.with_name(STAGED_POLICY + secrets.token_hex(8))
    try:
        staged.touch(0o600 if path.exists() else 0o666)
        staged.write_text(text, "utf-8", newline="")
        flush(staged)
        if path.exists():
            staged.chmod(path.stat().st_mode)
        flush(path.parent)
    except OSError as error:
        staged.unlink(missing_ok=True)
        raise _unwritten(error.strerror) from None
    try:
        audit.record(store, kind, user, {**told, "staged": staged.name, "replaces": seen}, ref)
    except OSError as error:
        raise _unwritten(error.strerror) from None
    finally:
        fault = _settle(store, staged)
    if fault:
        raise _unwritten(fault)


def finish_saving(workspace: Workspace) -> None:
    """Unless the edit is still under way."""
    (workspace.home / "locks").mkdir(exist_ok=True)
    with suppress(Timeout), FileLock(workspace.home / "locks" / "policy", 0), closing(Store(workspace)) as store:
        for staged in workspace.staged_policies():
            _settle(store, staged)


def _settle(store: Store, staged: Path) -> str:
    """Why a recorded text could not be put in place, if so. The log then says that too."""
    entries = audit.entries_of(store, MADE, APPROVED)
    fault = ""
    if entry := next((one for one in entries if one.content().get("staged") == staged.name), None):
        if entry.content()["replaces"] != version_of(policy_text(store.workspace)):
            fault = "the file was edited by hand meanwhile"
        else:
            try:
                staged.replace(store.workspace.policy_file.resolve())
            except OSError as error:
                fault = str(error.strerror)
        if fault:
            audit.record(store, REJECTED, "probant", {"reason": f"Not written: {fault}."}, entry.ref)
    staged.unlink(missing_ok=True)
    flush(staged.parent)
    return fault


def _unwritten(cause: str | None) -> InputError:
    return InputError(
        f"The policy could not be written ({cause}), and is as it was.",
        "Check the workspace's free space and rights, then save again.",
    )
