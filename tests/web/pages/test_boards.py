import io
import json

import openpyxl
import pytest
from tests.steward_book import load, probant

from probant.model.clearance import Clearance
from probant.model.plan import Plan
from probant.service import Service
from probant.store import audit
from probant.store.boards import all_boards
from probant.store.workspace import Workspace
from probant.web.callers import Caller
from probant.workflows.upkeep.backup import back_up, restore

TOTAL = {"intent": "portfolio_total"}
ANA, BO, SAM = Caller("ana", "reader"), Caller("bo", "reader"), Caller("sam", "steward")


@pytest.fixture
def post(desk, visit):
    def send(caller, path="", status=200, **body):
        response = visit(desk, caller).client.post(f"/api/boards{path}", json=body)
        assert response.status_code == status, response.text
        return f"/{response.json['id']}" if status == 200 else response.json["detail"]

    return send


def test_a_board_follows_the_latest_release(desk, visit):
    ana, plan = (
        visit(desk, ANA),
        {"intent": "counterparty_exposure", "subjects": ["Boréal Énergie"], "date": "2026-03-31"},
    )
    assert "700.00" in ana.post(f"/boards?plan={json.dumps(plan)}", name="Monday")
    board = ana.path
    april = "exposure_id,counterparty,amount,currency,Desk\nB1,Boréal Énergie,1234,EUR,Paris\n"
    load(desk.workspace.home, "april.csv", april, "--date", "2026-04-01")
    probant(desk.workspace.home, "build")
    assert "1,234.00" in (text := ana.get(board)) and "Breach" in text and "700.00" not in text
    assert "700.00" in ana.get(f"{board}?date=2026-03-31")
    assert "Stays at 31 Mar 2026" in ana.post(f"/boards?plan={json.dumps(plan)}", name=" monday ")
    assert ana.path == board


def test_pins_are_titled_moved_and_taken_off(desk, visit, post):
    board, ana = post(ANA, name="Monday", plan=TOTAL), visit(desk, ANA)
    for _ in range(2):
        post(ANA, board=board[1:], plan={"intent": "top_counterparties"}, title="<b>Largest</b>")
    total, largest = (one["id"] for one in ana.client.get(f"/api/boards{board}").json["pins"])
    ana.post(f"/boards{board}", action="retitle", pin=total, title="All in")
    text = ana.post(f"/boards{board}", action="earlier", pin=largest)
    assert text.index("<b>Largest</b>") < text.index("All in")
    assert "All in" not in ana.post(f"/boards{board}", action="unpin", pin=total)
    assert "n’est plus sur ce tableau" in visit(desk, ANA, "fr").post(f"/boards{board}", 404, action="later", pin=total)
    assert "No board yet" in ana.post(f"/boards{board}", action="delete")


def test_who_sees_and_changes_a_board(desk, visit, post):
    board = post(ANA, name="Monday", plan=TOTAL)
    assert "Monday" not in visit(desk, BO).get("/boards") + visit(desk, BO).get(f"/boards{board}", 404)
    post(SAM, board, 403, shared=True)
    post(ANA, board, shared=True)
    assert "Monday" in visit(desk, BO).get("/boards")
    assert "Only its owner" in post(BO, board, 403, name="Mine")
    assert "Only a steward" in post(ANA, board, 403, in_pack=True)
    post(SAM, board, in_pack=True)
    assert "feeds the pack" in post(ANA, f"{board}/deletion", 403)
    assert "auditor" in post(Caller("al", "auditor"), status=403, name="Notes", plan=TOTAL)
    post(ANA, status=400, name="Odd", plan={"intent": "analysis", "measures": [{"sum": "nothing"}]})
    assert [one.name for one in all_boards(desk.store)] == ["Monday"]


def test_somebody_limited_to_some_rows_sees_those_alone(desk, visit, post):
    board = post(SAM, name="Avenir watch", plan=TOTAL, title="With Avenir")
    post(SAM, board=board[1:], plan={"intent": "counterparty_exposure", "subjects": ["Avenir Bail"]})
    post(SAM, board, shared=True)
    mia = visit(desk, lyon := Caller("mia", "reader", Clearance.of({"Desk": ["Lyon"]})))
    total = desk.seen_by(*lyon[:3]).preview(Plan(**TOTAL)).figures[0].value
    assert total < desk.preview(Plan(**TOTAL)).figures[0].value
    assert f"{total:,.2f}" in (text := mia.get(f"/boards{board}")) and "A board of sam" in text
    seen = [mia.html, mia.get("/boards"), *(mia.client.get(f"/api/boards{path}").text for path in ("", board))]
    seen += [mia.client.get(path).text for path in ("/ask/names?q=ave", "/explore?part=where&field=counterparty")]
    assert "Calder Mills" in seen[-1] and not any("Avenir" in text for text in seen)
    assert "My desk" in mia.get("/boards" + post(lyon, name="My desk", plan=TOTAL))


def test_a_board_feeds_the_pack_on_the_record_and_is_in_a_backup(desk, visit, post, tmp_path):
    board, client = post(SAM, name="Desks: [a/b]", plan={"intent": "breakdown", "by": "Desk"}), visit(desk, SAM).client
    for plan in (TOTAL, {"intent": "limits"}, {"intent": "change"}):
        post(SAM, board=board[1:], plan=plan)
    assert "Desks: [a/b]" not in client.get("/api/report").text
    post(SAM, board, shared=True, in_pack=True)
    section = client.get("/api/report").text.partition('<section id="board-')[2].partition("</section>")[0]
    assert all(text in section for text in ("Paris", "900.00", "Counterparty limit · Avenir Bail", "Undetermined"))
    sheets = openpyxl.load_workbook(io.BytesIO(client.get("/api/report?format=xlsx").data))
    assert any(row[:2] == ("Paris", 900) for one in sheets if one.title.startswith("Desks") for row in one.values)
    with desk.store.read() as connection:
        last = audit.find(connection, "board")[-1]
    assert (last.actor, last.content()["is_in_pack"]) == ("sam", True)

    back_up(desk.workspace, tmp_path / "backup.tar")
    restore(tmp_path / "backup.tar", restored := Workspace(tmp_path / "restored"))
    store = Service(restored).store
    assert all_boards(store) == all_boards(desk.store) != []
    store.close()
    post(SAM, board, shared=False)
    assert "Desks: [a/b]" not in client.get("/api/report").text
