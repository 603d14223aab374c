"""The folder that holds one user's policy, deliveries, releases and state."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from probant.model.errors import InputError
from probant.model.policy import Policy, read_policy

DEFAULT_HOME = ".probant"
ROWS = "rows.parquet"  # A delivery's cells, as text.
STAGED_POLICY = ".probant.toml.edit-"


@dataclass(frozen=True)
class Workspace:
    home: Path

    @classmethod
    def locate(cls, home: str | os.PathLike[str] | None = None) -> "Workspace":
        """Return the workspace at `home`, else at `PROBANT_HOME`, else the default one. Nothing is created."""
        path = Path(home or os.environ.get("PROBANT_HOME") or DEFAULT_HOME).expanduser().resolve()
        if path.exists() and not path.is_dir():
            raise InputError(f"The workspace {path} is a file.", "Point --home or PROBANT_HOME at a folder.")
        return cls(path)

    @property
    def policy_file(self) -> Path:
        return self.home / "probant.toml"

    @property
    def deliveries(self) -> Path:
        return self.home / "deliveries"

    def rows_of(self, delivery_id: str) -> Path:
        return self.deliveries / delivery_id / ROWS

    @property
    def releases(self) -> Path:
        return self.home / "releases"

    @property
    def own_project(self) -> Path:
        return self.home / "dbt"

    @property
    def cache(self) -> Path:
        """All that is here can be made again."""
        return self.home / "cache"

    @property
    def lessons_file(self) -> Path:
        return self.home / "lessons.json"

    @property
    def latest_eval_file(self) -> Path:
        return self.home / "evals" / "latest.json"

    def policy(self) -> Policy:
        """The policy as it stands now. A release keeps its own copy."""
        if self.staged_policies():
            from probant.store.policy_file import finish_saving

            finish_saving(self)
        return read_policy(self.policy_file)

    def staged_policies(self) -> list[Path]:
        """Texts that an edit is about to put in the policy's place, or was when it was killed."""
        return list(self.policy_file.resolve().parent.glob(f"{STAGED_POLICY}*"))

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Wait for a turn at `name`. The system frees the lock of a killed process."""
        from filelock import FileLock

        folder = self.home / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / name):
            yield
