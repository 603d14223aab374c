"""A plugin of dbt-duckdb that gives plain dbt a workspace's data, as views in the schema `prepared`."""

import glob
import hashlib
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from probant.book.build.declared_columns import require_declared_columns
from probant.book.build.own.own_code import PACKAGE, OwnCode
from probant.book.build.run import current_inputs, require_exposures
from probant.book.build.sources import SCHEMAS, prepare_sources
from probant.book.duck import literal, parquet
from probant.book.project import digest_of_files, package_files
from probant.model.errors import InputError, ProbantError
from probant.store.database import Store
from probant.store.workspace import Workspace


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        """`home` is the workspace, seen from the project. Without it, PROBANT_HOME says."""
        project, home = Path(get_flags().PROJECT_DIR), plugin_config.get("home")  # type: ignore[no-untyped-call]
        try:
            workspace = Workspace.locate(home and project / home)
            _check_project(workspace, project)
            self._inputs = _prepared_inputs(workspace)
        except ProbantError as error:
            raise DbtRuntimeError(f"{error.cause} {error.next_step}") from None

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        stamp = literal(str(self._inputs))
        if conn.sql(f"from duckdb_views() where schema_name = 'prepared' and comment = {stamp}").fetchall():
            return
        rows = literal(f"{glob.escape(str(self._inputs))}/exposures/*/*.parquet")
        views = {name: parquet([self._inputs / f"{name}.parquet"]) for name in SCHEMAS}
        views["exposures"] = f"read_parquet({rows}, hive_partitioning = true)"
        # The macro check_tables_are_current reads this mark, which goes when dbt builds the table again.
        built = conn.sql("""
            select format('comment on table "{}"."{}" is ''out of date''', schema_name, table_name)
            from duckdb_tables() where database_name = current_database()
        """).fetchall()
        statements = [
            *("begin", "create schema if not exists prepared"),
            *(mark for (mark,) in built),
            *(f"create or replace view prepared.{name} as from {files}" for name, files in views.items()),
            *(f"comment on view prepared.exposures is {stamp}", "commit"),
        ]
        conn.execute(";".join(statements))


def _check_project(workspace: Workspace, project: Path) -> None:
    if (project / PACKAGE).exists():
        if digest_of_files(package_files(project / PACKAGE)) != digest_of_files(package_files()):
            raise InputError(f"{PACKAGE} is not that of the installed Probant.", "Run `probant dbt init` to renew it.")
    elif (code := OwnCode.read(workspace)) and code.rules_digest:
        raise InputError(
            f"The workspace has rules of its own in {code.folder}, and its figures would differ here.", "Run dbt there."
        )


def _prepared_inputs(workspace: Workspace) -> Path:
    """Of every date, in a folder named after all that they rest on."""
    require_exposures(workspace)
    with workspace.lock("dbt-inputs"), closing(Store(workspace)) as store:
        books = [replace(book, own=None) for book in current_inputs(workspace, store)]
        facts = repr([(book.fingerprint, book.name_decisions) for book in books])
        folder = workspace.cache / "dbt-inputs" / hashlib.sha256(facts.encode()).hexdigest()[:20]
        if not folder.is_dir():
            again = " again, as it has changed" * folder.parent.exists()
            fire_event(Note(msg=f"Probant is preparing the inputs from {workspace.home}{again}."))
            require_declared_columns(books)
            shutil.rmtree(folder.parent, ignore_errors=True)
            prepare_sources(workspace, books, folder.with_name("draft"))
            folder.with_name("draft").rename(folder)
    return folder
