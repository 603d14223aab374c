"""dbt's documentation of a release, as one page. It is made when it is first asked for."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from probant.book.build.own.own_code import OwnCode
from probant.book.build.own.results import DATABASE, show_marts
from probant.book.duck import connect, literal, parquet
from probant.book.project import DBT_PROJECT, digest_of_files, package_files
from probant.book.release.gold import optional_columns, select_gold
from probant.book.release.release import Release
from probant.book.release.tables import check_sound, identifier
from probant.model.errors import CheckFailedError


def dbt_docs_of(release: Release) -> Path:
    """It has the bank's code as the release recorded it, and the models of the installed Probant."""
    workspace, own = release.workspace, release.manifest.own
    fields = [(one.column, one.description) for one in release.policy.all_fields.values()]
    facts = repr((digest_of_files(package_files()), own and own.digest, fields))
    page = workspace.cache / "dbt-docs" / f"{hashlib.sha256(facts.encode()).hexdigest()[:20]}.html"
    if page.exists():
        return page
    with workspace.lock("dbt-docs"):
        if not page.exists():
            check_sound(release)
            page.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=page.parent) as name:
                _generate(release, Path(name)).replace(page)
    return page


def _generate(release: Release, folder: Path) -> Path:
    own = release.manifest.own
    project = OwnCode.unzip(own.code_in(release.workspace.releases)).lay_out(folder / "project") if own else DBT_PROJECT
    _show_columns(release, folder / DATABASE)
    arguments = [
        *("docs", "--no-use-colors", "--log-level-file", "none"),
        *("--project-dir", project, "--profiles-dir", DBT_PROJECT, "--profile", "probant", "--target", "duckdb"),
        *("--target-path", folder / "target", "--log-path", folder / "logs"),
    ]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "probant.book.build.dbt_process", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PROBANT_DB": DATABASE},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise CheckFailedError(
            f"dbt could not make its docs. {(done.stdout + done.stderr)[-600:]}", "Run `probant build --full`."
        )
    return folder / "target" / "static_index.html"


def _show_columns(release: Release, database: Path) -> None:
    """dbt lists the columns of what it finds in the database. Only there can a policy's fields be described."""
    fields, own = release.policy.all_fields, release.manifest.own
    with connect(database) as connection:
        show_marts(connection, release.workspace, [release.manifest.books[release.dates[-1]]])
        connection.execute(f"create view fct_exposures as {select_gold(fields)}")
        for field, name in optional_columns(fields).items():
            if name and field.description:
                column = f"fct_exposures.{identifier(name)}"
                connection.execute(f"comment on column {column} is {literal(field.description)}")
        if own:
            for name in own.models:
                files = parquet([own.path_of(release.workspace.releases, name)])
                connection.execute(f"create view if not exists {identifier(name)} as from {files}")
