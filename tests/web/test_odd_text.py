"""Text that a request can carry and a database cannot, in every field of every route."""

import re

import pytest
from tests.databases import database, postgres_url

from probant.web.background import background

__all__ = ["database", "postgres_url"]

NUL, HALF_A_CHARACTER, HUGE = "\0", "\ud800", 10**30


def spoiled(value, odd):
    """The value once for each text in it, with that one made odd."""
    if isinstance(value, dict):
        yield from (value | {key: one} for key, item in value.items() for one in spoiled(item, odd))
    elif isinstance(value, list):
        yield from ([one] for one in spoiled(value[0], odd))
    else:
        yield value + odd if isinstance(value, str) else HUGE


def bodies(client):
    answer = client.post("/api/ask", json={"question": "Total exposure"}).json
    signed, ids = {"author": "ana", "reason": "Why"}, {"release": answer["release"]}
    row = {"action": "set", "row": "march.csv:3", "field": "counterparty", "value": "Oak", "reason": "Why"}
    name = {"action": "confirm", "name": "Boréal Energei", "counterparty": "Boréal Énergie", "reason": "Why"}
    plan = {"intent": "breakdown", "by": "Desk", "subjects": ["Calder Mills"], "only": {"Desk": ["Lyon"]}}
    return [
        ("documents/text", {"name": "rules", "text": "# Rules\n\nThe bank may audit the provider."}),
        ("assessments", {"document": "rules", "profile": "dora-article-30", "version": 1}),
        ("ask", {"question": "Exposure to Calder Mills", "follows": answer["id"], **ids}),
        ("query", {"plan": plan, **ids}),
        ("query", {"plan": {"intent": "rule", "query": "audit"}}),
        (f"answers/{answer['id']}/feedback", {"rating": 1, "comment": "Why", "plan": plan}),
        ("corrections", {"author": "ana", "decisions": [row]}),
        ("corrections", {"decisions": [name]}),
        ("corrections/1/withdrawal", signed),
        ("signoffs", {"author": "ana", "note": "Why", **ids}),
        ("tickets", {"title": "Figures", "text": "What is the total exposure?"}),
    ]


@pytest.fixture
def api(database, client):
    yield client
    background(client.application).critic.stop()


def test_no_body_is_a_fault_of_the_server(api):
    faults = []
    for path, body in bodies(api):
        assert api.post(f"/api/{path}", json=body).status_code == 200, path
        for odd in [*spoiled(body, NUL), *spoiled(body, HALF_A_CHARACTER)]:
            if api.post(f"/api/{path}", json=odd).status_code >= 500:
                faults.append((path, odd))
    assert faults == []


def test_no_path_or_query_is_a_fault_of_the_server(api):
    api.post("/api/documents/text", json={"text": "The bank may audit the provider."})
    calls = []
    for path, operations in api.get("/openapi.json").json["paths"].items():
        for method, operation in operations.items():
            if "{" in path:
                calls += [(method, re.sub(r"\{\w+}", odd, path)) for odd in ("a%00", "a%00-1", str(HUGE))]
            names = [one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"]
            calls += [(method, f"{path}?{name}=a%00{'&q=a' * ('q' in names and name != 'q')}") for name in names]
    assert len(calls) > 50
    assert [call for call in calls if api.open(call[1], method=call[0], json={"rating": 1}).status_code >= 500] == []
