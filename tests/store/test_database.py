import importlib
import pkgutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import probant.store
from probant.model.errors import InputError
from probant.store.database import Store, StoreError
from probant.store.tables import metadata
from probant.store.workspace import Workspace

OPENER = """
import sys
from probant.store.database import Store
from probant.store.workspace import Workspace
with Store(Workspace.locate(sys.argv[1])).read():
    print("alembic" in sys.modules)
"""


def test_the_migrations_make_the_tables_that_the_code_declares(store):
    for module in pkgutil.iter_modules(probant.store.__path__):
        importlib.import_module(f"probant.store.{module.name}")
    with store.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "probant_version"})
        assert compare_metadata(context, metadata) == []


def test_a_current_store_opens_without_alembic(store):
    with store.read():
        assert subprocess.check_output([sys.executable, "-c", OPENER, store.workspace.home], text=True) == "False\n"


def test_a_later_version_is_turned_away(store):
    with store.write() as connection:
        connection.exec_driver_sql("update probant_version set version_num = '9999'")
    with pytest.raises(InputError, match="later Probant"), Store(store.workspace).read():
        pass


def test_a_damaged_file_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    store = Store(Workspace(tmp_path))
    store.file.write_text("not a database" * 100)
    with pytest.raises(StoreError, match=r"state\.sqlite cannot be used"), store.read():
        pass


@pytest.mark.parametrize("url", ["secret", "mysql://ana:secret@db/probant"])
def test_a_bad_address_is_explained_without_its_password(tmp_path, monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(InputError, match="DATABASE_URL") as raised, Store(Workspace(tmp_path)).read():
        pass
    assert "secret" not in str(raised.value)
