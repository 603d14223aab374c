import io
import re
from decimal import Decimal

import pytest

from probant.store import audit
from probant.web.gate import Caller

EXCLUSION = {"action": "exclude", "row": "march.csv:3", "reason": "A test deal"}


def test_an_answer_is_stored_with_its_caller_its_evidence_and_its_replay(client_of, desk):
    client = client_of(Caller("bo", "reader"))
    answer = client.post("/api/ask", json={"question": "Total exposure", "language": "fr"}).json
    assert answer["language"] == "fr"
    assert client.get(f"/api/answers/{answer['id']}").json == answer
    assert client.post(f"/api/answers/{answer['id']}/replay").json["matches"] is True
    rows, page = [], answer["figures"][0]["evidence"] + "?limit=4"
    while page:
        reply = client.get(page).json
        rows, page = rows + reply["rows"], reply["next"]
    assert sum(Decimal(row["value"]) for row in rows) == Decimal(answer["figures"][0]["value"]) == Decimal("2145.87")
    with desk.store.read() as connection:
        assert [entry.actor for entry in audit.find(connection, "answer")] == ["bo"]


def test_a_number_in_a_plan_never_becomes_a_float(client):
    body = '{"plan": {"intent": "exposures_above", "op": ">", "amount": 12345678901234567.89}}'
    answer = client.post("/api/query", data=body, content_type="application/json").json
    assert answer["plan"]["amount"] == "12345678901234567.89"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/ask", "{", 400, "line 1"),
        ("/api/ask", b"\xff\xff\xff", 400, "JSON"),
        ("/api/ask", "[" * 100_000, 400, "too deep"),
        ("/api/ask", '"Total"', 400, "not a JSON object"),
        ("/api/ask", '{"question": " "}', 422, "question"),
        ("/api/ask", '{"question": "\\ud800"}', 422, "question"),
        ("/api/ask", f'{{"question": "{"a" * 2001}"}}', 422, "2000"),
        ("/api/ask", '{"question": "Total", "lang": "fr"}', 422, "lang"),
        ("/api/ask", '{"question": "Total exposure", "release": "../x"}', 404, "no release"),
        ("/api/ask", '{"question": "And in USD?", "follows": "x"}', 404, "No answer"),
        ("/api/query", '{"plan": {"intent": "breakdown"}}', 422, "breakdown needs by"),
        ("/api/query", '{"plan": {"only": {}, "only": {}}}', 400, "twice"),
        ("/api/corrections", '{"decisions": [{"action": "set", "reason": "x"}]}', 422, "set needs"),
        ("/api/corrections/9/withdrawal", '{"reason": "x"}', 404, "no correction 9"),
        ("/api/nothing", "{}", 404, "no such route"),
        ("/healthz", "{}", 405, "method"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_problem_that_names_its_cause(client, path, body, status, cause):
    reply = client.post(path, data=body, content_type="application/json")
    assert (reply.status_code, reply.mimetype, reply.json["status"]) == (status, "application/problem+json", status)
    assert cause in reply.json["detail"]


def test_a_fault_is_a_500_that_tells_nothing(client, desk, monkeypatch):
    monkeypatch.setattr(desk, "ask", lambda *_, **__: {}["secret"])
    reply = client.post("/api/ask", json={"question": "Total exposure"})
    assert (reply.status_code, reply.mimetype) == (500, "application/problem+json") and "secret" not in reply.text


def test_health_needs_a_release(client, home):
    assert client.get("/healthz").json["status"] == "ok"
    (home / "releases" / "CURRENT").unlink()
    assert client.get("/healthz").status_code == 503


def test_a_steward_corrects_under_their_own_name(client_of, client):
    body, steward = {"decisions": [EXCLUSION]}, client_of(Caller("bo", "steward"))
    assert client_of(Caller("cy", "reader")).post("/api/corrections", json=body).status_code == 403
    assert steward.post("/api/corrections", json=body | {"author": "ana"}).status_code == 403
    assert steward.post("/api/releases/rollback", json={}).status_code == 403
    assert steward.post("/api/corrections", json=body).json["made"][0]["author"] == "bo"
    assert client.get("/api/review?limit=1").json["items"][0]["is_decided"]
    assert client.get("/api/status").json["pending"]["corrections"] == [1]
    client.post("/api/corrections/1/withdrawal", json={"reason": "A real deal", "author": "ana"})
    assert client.get("/api/corrections?state=withdrawn").json["corrections"][0]["withdrawal"]["author"] == "ana"
    assert client.get("/api/audit/verify").json["intact"]


def test_the_sheet_goes_out_and_comes_back(client):
    sheet = client.get("/api/review/sheet?format=csv").data.replace(b",,amount,,,,", b",,amount,50,,Checked,")
    assert client.post("/api/review/sheet", data=sheet, content_type="text/csv").json["made"][0]["value"] == "50"
    assert client.post("/api/review/sheet", data={"file": (io.BytesIO(sheet), "a.csv")}).json["unchanged"] == 1


def test_the_description_is_whole(client):
    reply = client.get("/openapi.json")
    assert set(re.findall(r"#/components/schemas/(\w+)", reply.text)) <= set(reply.json["components"]["schemas"])


def test_no_two_models_of_the_description_share_a_name(client):
    described = client.get("/openapi.json").json["components"]["schemas"]
    areas = [area for area in client.application.blueprints.values() if hasattr(area, "components_schemas")]
    fields = [(name, set(one.properties or ())) for area in areas for name, one in area.components_schemas.items()]
    assert fields
    assert [name for name, own in fields if own != set(described[name].get("properties", ()))] == []


def test_the_description_says_how_to_send_a_token(client):
    schemes = client.get("/openapi.json").json["components"]["securitySchemes"]
    assert schemes == {"token": {"type": "http", "scheme": "bearer"}}


def test_the_reference_page_takes_its_assets_from_this_server(client):
    assets = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', client.get("/docs").text)
    assert [client.get(asset, buffered=True).status_code for asset in assets] == [200] * 3
