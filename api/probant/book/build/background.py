"""A build that nobody waits for. It is a process of its own, and any server worker can read how far it is."""

import datetime
import gc
import subprocess
import sys
import threading
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from probant.book.build.run import BookEmptied, build
from probant.book.release.registry import current_id
from probant.model.errors import ProbantError
from probant.store.files import write_atomically
from probant.store.workspace import Workspace

__all__ = ["Job", "latest_job", "start_build"]

_TIME_TO_START = datetime.timedelta(seconds=90)


class Job(BaseModel):
    format: Literal[1] = 1
    state: Literal["starting", "running", "done", "failed", "interrupted"] = "starting"
    user: str
    started_at: datetime.datetime
    before: str | None  # The release in use when it started.
    release: str | None = None
    step: str = ""
    fault: str = ""

    @property
    def is_under_way(self) -> bool:
        return self.state in ("starting", "running")

    @property
    def fault_and_output(self) -> tuple[str, str]:
        """Our words, and apart from them what dbt or a bank's own tests said."""
        if self.fault.startswith("dbt failed") or "\n" in self.fault:
            return "dbt failed. Nothing was published, and the last release still stands.", self.fault
        return self.fault, ""


def start_build(workspace: Workspace, user: str) -> None:
    """Start one. If one is under way, it has read its inputs already, so it runs again before it ends."""
    with workspace.lock("job-start"):
        if (job := latest_job(workspace)) and job.is_under_way:
            write_atomically(_again(workspace), user)
            return
        _again(workspace).unlink(missing_ok=True)
        _save(workspace, Job(user=user, started_at=_now(), before=current_id(workspace)))
        command = [sys.executable, "-P", "-m", __name__, str(workspace.home)]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    threading.Thread(target=process.wait, daemon=True).start()


def latest_job(workspace: Workspace) -> Job | None:
    job = _read(workspace)
    if job and job.state == "running":
        try:
            # The build holds this lock for as long as it lives. It may also have ended since the first look.
            with _life(workspace).acquire(timeout=0):
                job = _read(workspace)
        except Timeout:
            return job
        if job and job.state == "running":
            job.state = "interrupted"
    elif job and job.state == "starting" and _now() - job.started_at > _TIME_TO_START:
        job.state = "interrupted"
    return job


def _work(workspace: Workspace) -> None:
    with _life(workspace):
        if (job := _read(workspace)) is None:
            return

        while True:
            ended = _build(workspace, job)
            with workspace.lock("job-start"):  # So that no request falls between this look and the job's end.
                if not _again(workspace).exists():
                    _save(workspace, ended)
                    return
                job.user = _again(workspace).read_text("utf-8")
                _again(workspace).unlink()


def _build(workspace: Workspace, job: Job) -> Job:
    """The job as it ended, which is not saved yet."""

    def note(step: str) -> None:
        job.state, job.step = "running", step
        _save(workspace, job)

    note("")
    try:
        return job.model_copy(update={"state": "done", "release": build(workspace, user=job.user, progress=note).id})
    except BookEmptied:
        return job.model_copy(update={"state": "done"})
    except (ProbantError, OSError) as error:
        return job.model_copy(update={"state": "failed", "fault": str(error)})


def _again(workspace: Workspace) -> Path:
    """It names who asked for a build while one was under way."""
    return workspace.home / "locks" / "job-again"


def _life(workspace: Workspace) -> FileLock:
    return FileLock(workspace.home / "locks" / "job")


def _read(workspace: Workspace) -> Job | None:
    try:
        return Job.model_validate_json((workspace.home / "job.json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _save(workspace: Workspace, job: Job) -> None:
    write_atomically(workspace.home / "job.json", job.model_dump_json())


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


if __name__ == "__main__":
    gc.set_threshold(200_000)  # Matching names makes many objects, and few of them are garbage.
    _work(Workspace(Path(sys.argv[1])))
