"""Where a build finds the optional fields: in columns of their own, or in `other`, as earlier loads left them."""

import pytest
from tests.steward_book import load

from probant.book.build.run import current_inputs
from probant.book.build.same_rows import Lines
from probant.book.build.sources import prepare_sources
from probant.book.catalog import read_catalog
from probant.book.duck import connect, parquet
from probant.intake.deliveries import row_writer
from probant.store.database import Store
from probant.store.workspace import Workspace

FILE = "exposure_id,counterparty,amount,Rating,PD,Agency,Memo\nA,Oak,5,BB,0.1,B,hi\nB,Elm,6,,0.2,,\n"


def loaded(home, monkeypatch, *, is_apart, text=FILE):
    with monkeypatch.context() as patch:
        if not is_apart:
            for module in (row_writer.__name__, "probant.intake.layout.exposures"):
                patch.setattr(f"{module}.columns_apart", lambda *_: {})
        load(home, "a.csv", text, "--currency", "EUR", "--date", "2026-03-31")
    return Workspace(home)


def laid_out(workspace, folder):
    store = Store(workspace)
    prepare_sources(workspace, current_inputs(workspace, store), folder)
    store.close()
    (path,) = folder.glob("exposures/*/rows.parquet")
    with connect() as connection:
        cells = "rating, pd, other ->> 'memo', other ->> 'agency', other ->> 'rating', other is null"
        return connection.sql(f"select {cells} from {parquet([path])} order by line").fetchall(), path


@pytest.mark.parametrize("is_apart", [True, False])
def test_the_cells_are_the_same_wherever_they_were_landed(tmp_path, monkeypatch, is_apart):
    workspace = loaded(tmp_path / "home", monkeypatch, is_apart=is_apart)
    rows, path = laid_out(workspace, tmp_path / "first")
    assert rows == [("BB", "0.1", "hi", "B", None, False), (None, "0.2", None, None, None, True)]
    assert path.samefile(workspace.rows_of(read_catalog(workspace).deliveries[0].id)) == is_apart

    # A column that its field gives up still tells one row from another.
    (workspace.home / "probant.toml").write_text('[fields.rating]\ncolumn = "Agency"\n')
    rows, _ = laid_out(Workspace(workspace.home), tmp_path / "second")
    assert rows == [("B", "0.1", "hi", None, "BB", False), (None, "0.2", None, None, None, True)]


def test_a_row_is_found_again_however_each_delivery_was_landed(tmp_path, monkeypatch):
    header, first, second = FILE.splitlines()
    loaded(tmp_path / "home", monkeypatch, is_apart=False)
    again = "\n".join([header, second.replace("0.2", "0.3"), first, ""])
    workspace = loaded(tmp_path / "home", monkeypatch, is_apart=True, text=again)
    old, new = read_catalog(workspace).deliveries
    ids = [f"{old.parts[0].row_prefix}{line}" for line in (2, 3)]
    lines = Lines(workspace, old, new, ids)
    assert [[one.line for one in lines.same_as(own)] for own in lines.at_home(ids)] == [[3], []]
