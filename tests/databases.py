"""State on SQLite, and on PostgreSQL when PROBANT_TEST_POSTGRES names a server to make databases in."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, make_url
from tests.requirements import require

from probant.store.database import Store
from probant.store.engines import postgres_engine
from probant.store.workspace import Workspace


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, monkeypatch):
    """Whatever the test opens keeps its state in each database in turn."""
    monkeypatch.delenv("DATABASE_URL", raising=False)
    if request.param == "postgresql":
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue("postgres_url"))


@pytest.fixture
def store(database, tmp_path):
    store = Store(Workspace(tmp_path / "a home?é"))
    yield store
    store.close()


@pytest.fixture
def postgres_url():
    server = os.environ.get("PROBANT_TEST_POSTGRES")
    require("postgres", server, "PROBANT_TEST_POSTGRES is not set; `source .ci/postgres.sh` starts a server")
    name, engine = f"probant_{secrets.token_hex(6)}", postgres_engine(server)
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(f"create database {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"drop database {name} with (force)")
    engine.dispose()


PASSWORD = "s3cr/et:word"


class BankDatabase:
    """A warehouse to load from or publish to. The PostgreSQL of the tests takes any password."""

    def __init__(self, url):
        self.kind = make_url(url).get_backend_name()
        if self.kind == "sqlite":
            self.url, self.engine = url, create_engine(url, poolclass=NullPool)
        else:
            given = make_url(url)
            self.url = given.set(password=given.password or PASSWORD).render_as_string(hide_password=False)
            self.engine = postgres_engine(url)

    def run(self, *statements):
        """The rows of the last one."""
        with self.engine.begin() as connection:
            for statement in statements:
                result = connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
            return [tuple(row) for row in result] if result.returns_rows else None


@pytest.fixture(params=["sqlite", "postgresql"])
def bank(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    bank = BankDatabase(f"sqlite:///{tmp_path}/bank é.db" if is_sqlite else request.getfixturevalue("postgres_url"))
    yield bank
    bank.engine.dispose()


class Cluster:
    """A PostgreSQL that one test may stop and start. It listens only on a socket in its folder."""

    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        self.url = f"postgresql://probant@/postgres?host={folder}"
        self.owner = "nobody" if os.getuid() == 0 else None  # PostgreSQL does not run as root.
        if self.owner:
            shutil.chown(folder, self.owner)
        self._run("initdb", "--username=probant", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-c listen_addresses='' -c unix_socket_directories={self.folder} -c fsync=off"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self, mode, check=True):
        self._run("pg_ctl", "stop", f"--mode={mode}", check=check)

    def _run(self, program, *arguments, check=True):
        line = [self.programs / program, f"--pgdata={self.folder}/data", *arguments]
        subprocess.run(line, cwd=self.folder, user=self.owner, check=check)


@pytest.fixture
def cluster():
    prefix = os.environ.get("POSTGRES_PREFIX")
    require("initdb", prefix, "POSTGRES_PREFIX is not set; `source .ci/postgres.sh` installs PostgreSQL")
    # Under /tmp, because a socket's path is short and another user must reach it.
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="probant-cluster-") as folder:
        cluster = Cluster(Path(prefix, "bin"), folder)
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop("immediate", check=False)
