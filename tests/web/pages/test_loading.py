import io
import os

import pytest
from tests.steward_book import MARCH, probant

from probant.book.catalog import read_catalog
from probant.intake.deliveries.uploads import receive, waiting_uploads
from probant.service import Service
from probant.store.workspace import Workspace


@pytest.fixture
def empty(tmp_path):
    service = Service(Workspace(tmp_path / "home"))
    yield service
    service.store.close()


def drop(visitor, name, content, kind="exposures"):
    return visitor.post("/data", kind=kind, files=(io.BytesIO(content), name))


@pytest.mark.parametrize(
    "address", ["/", "/overview", "/counterparties", "/data/quality", "/data/review", "/committee"]
)
def test_before_the_first_release_a_page_leads_to_loading(empty, visit, address):
    assert "Drop an exposure file" in visit(empty).get(address)
    assert not empty.workspace.home.exists()


def test_a_file_that_needs_answers_is_kept_until_they_are_given(empty, visit):
    visitor = visit(empty)
    text = drop(visitor, "été.csv", b"Client;Brut;Net\nAlpha;12,5;11\nBeta;3;2\n")
    assert "3 questions need your answer" in text and "--" not in text
    assert 'name="answer_1" value="--column amount=Net"' in visitor.html

    address = visitor.path
    text = visitor.post(address, action="check", answer_1="--column amount=Net", blank_3="?--currency", typed_3="eur")
    assert "One question needs your answer" in text and 'name="typed_1" type="date"' in visitor.html
    answers = {"column_amount": "Net", "currency": "eur", "set": "product=loan\r\ncountry=FR"}
    visitor.post(address, 400, action="load", **answers)
    assert "Rows read 2" in visitor.post(address, action="check", blank_1="?--date", typed_1="2026-03-31", **answers)
    assert read_catalog(empty.workspace).deliveries == []

    text = visitor.post(address, action="load", date="2026-03-31", **answers)
    assert "Loaded été.csv: 2 rows." in text and "A build is due" in text
    (delivery,) = read_catalog(empty.workspace).deliveries
    assert (delivery.loaded_by, delivery.parts[0].columns["amount"]) == ("local", "Net")
    assert delivery.options["constants"] == {"product": "loan", "country": "FR"}
    assert waiting_uploads(empty.workspace) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "it is empty"), (b"%PDF-1.7", "it is a PDF"), (b"PK\x03\x04xl/cut", "bad.xlsx"), (b"a,b\n", "bad.xlsx")],
)
def test_a_bad_upload_explains_itself_and_loads_nothing(desk, steward, content, cause):
    before = read_catalog(desk.workspace)
    drop(steward, "bad.xlsx", content)
    assert cause in steward.html.partition('role="alert"')[2].partition("</div>")[0]
    assert "Load and build" not in steward.html
    steward.post(steward.path, action="discard")
    assert (read_catalog(desk.workspace), waiting_uploads(desk.workspace)) == (before, [])


def test_replacing_a_file_says_which_corrections_lapse_and_waits(steward):
    steward.post("/data/review", action="exclude", row="march.csv:3", reason="A test deal")
    header, first_row, _, *others = MARCH.splitlines(keepends=True)
    assert "replaces an earlier delivery" in drop(steward, "march.csv", "".join([header, first_row, *others]).encode())
    assert "lapses: march.csv line 3" in steward.post(steward.path, action="build")


def test_an_upload_stays_in_its_folder_whatever_its_name_and_goes_after_a_week(empty):
    upload = receive(empty.workspace, [(name, io.BytesIO(b"x")) for name in ("../../a.csv", "C:\\b\0.csv", "..")])
    assert [path.name for path in upload.files] == ["a.csv", "b_.csv", "upload"]
    os.utime(upload.folder, (0, 0))
    assert waiting_uploads(empty.workspace) == [upload]
    later = receive(empty.workspace, [("c.csv", io.BytesIO(b"x"))])
    assert waiting_uploads(empty.workspace) == [later]


def test_a_delivery_gives_back_its_file_and_can_be_withdrawn(desk, steward):
    steward.get("/data/deliveries")
    link = steward.links("/data/deliveries/")[0]
    with steward.client.get(link) as response:
        assert response.data.startswith(b"exposure_id,counterparty")
    probant(desk.workspace.home, "correct", "exclude", "march.csv:6", "--reason", "Checked")
    page = steward.post(f"{link.rpartition('/')[0]}/withdrawal", reason="Wrong month")
    assert "Withdrawn" in page and "march.csv line 6" in page
    assert read_catalog(desk.workspace).books() == {}


def test_next_months_file_takes_no_source_by_default(empty, visit):
    visitor = visit(empty)
    drop(visitor, "february.csv", b"name,amount,date\nA,1 EUR,2026-02-28\n")
    visitor.post(visitor.path, action="load", new_source="loans")
    assert "Choose the “Source”" in drop(visitor, "march.csv", b"name,amount,date\nA,2 EUR,2026-03-31\n")
    assert '<option value="loans">' in visitor.html and "Load and build" not in visitor.html
    address = visitor.path
    visitor.post(address, 400, action="load")
    assert "bonds (new)" in visitor.post(address, action="check", source="loans", new_source="bonds")
    visitor.post(address, action="load", source="loans")
    assert [one.source for one in read_catalog(empty.workspace).deliveries] == ["loans", "loans"]

    drop(visitor, "april.csv", b"name,amount,date\nA,3 EUR,2026-04-30\n")
    assert "Stop carrying it forward" in visitor.post(visitor.path, action="load", new_source="bonds")
    assert "Carry it forward again" in visitor.post("/data/sources", source="loans", reason="Sold")
    assert [one.source for one in max(read_catalog(empty.workspace).books().items())[1]] == ["bonds"]
    visitor.post("/data/sources", source="loans", action="resume")
    assert read_catalog(empty.workspace).retired == {}
