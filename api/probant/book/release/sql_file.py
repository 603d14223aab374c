"""book.duckdb: the current release as views, for any SQL client.

A new file takes its name, so a client that holds the old one blocks nothing. Every command checks it first, so the
heavy imports wait until there is something to write.
"""

import logging
import os
from contextlib import suppress
from pathlib import Path

from probant.book.release.registry import current_id, opens_as_it_is
from probant.model.errors import ProbantError
from probant.store.files import flush
from probant.store.workspace import Workspace

NAME = "book.duckdb"
_LAYOUT = 1  # Raise it when the views change, and every workspace's file is written again.


def refresh_sql_file(workspace: Workspace) -> None:
    """Make it show the current release at the workspace's present path, or remove it: a stale one would mislead."""
    path, stamp = workspace.home / NAME, workspace.home / f".{NAME}.stamp"
    with suppress(OSError):  # Such as a workspace that is read-only.
        if _is_fresh(workspace, path, stamp):
            return
        with workspace.lock("sql_file"):
            if _is_fresh(workspace, path, stamp):
                return
            wanted = _wanted(workspace)
            stamp.unlink(missing_ok=True)
            if wanted and _write(workspace, wanted[0], path):
                stamp.write_text(repr(wanted), "utf-8")
            else:
                path.unlink(missing_ok=True)


def _wanted(workspace: Workspace) -> tuple[str, str, int] | None:
    release_id = current_id(workspace)
    return (release_id, str(workspace.home), _LAYOUT) if release_id else None


def _is_fresh(workspace: Workspace, path: Path, stamp: Path) -> bool:
    if not (wanted := _wanted(workspace)):
        return not stamp.exists()
    return path.exists() and stamp.exists() and stamp.read_text("utf-8", "replace") == repr(wanted)


def _write(workspace: Workspace, release_id: str, path: Path) -> bool:
    import duckdb

    from probant.book.duck import connect, literal
    from probant.book.release.release import Release
    from probant.book.release.tables import check_sound, identifier, tables_of

    draft = path.with_name(f".{NAME}.draft")
    try:
        if not opens_as_it_is(workspace, release_id):  # An upgrade runs dbt, and is for the commands that read it.
            return False
        release = Release.open(workspace, release_id)
        check_sound(release)
        _remove(draft)
        with connect() as connection:
            # In the oldest format, since BI tools bring a DuckDB of their own.
            connection.execute(f"attach {literal(str(draft))} as book (storage_version 'v1.0.0'); use book; begin")
            for table in tables_of(release):
                view = identifier(table.name)
                connection.execute(f"create view {view} as {table.query}")
                comments = [f"comment on view {view} is {literal(table.description)}"] + [
                    f"comment on column {view}.{identifier(column)} is {literal(text)}"
                    for column in connection.table(view).columns
                    if (text := table.comments.get(column))
                ]
                connection.execute(";".join(comments))
            connection.execute("commit; checkpoint book")
        flush(draft)
        if os.name == "posix":  # A client that wrote here would lock the others out, then lose its work.
            draft.chmod(draft.stat().st_mode & 0o444)
        Path(f"{path}.wal").unlink(missing_ok=True)
        draft.replace(path)
    except ProbantError:  # A damaged release. The commands that read it say so.
        return False
    except (OSError, duckdb.Error) as error:
        logging.getLogger(__name__).warning("%s could not be written, so the next command will try: %s", path, error)
        return False
    finally:
        _remove(draft)
    return True


def _remove(draft: Path) -> None:
    for path in draft.parent.glob(f"{draft.name}*"):
        path.unlink()
