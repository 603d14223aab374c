"""Callers as the whole application meets them: through the gate, then the routes."""

import asyncio
import datetime
import json
import re
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from tests.steward_book import probant

from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.model.policy.access import ROLES
from probant.store import audit, tokens
from probant.store.feedback import list_feedback
from probant.web import callers, server
from probant.web.app import create_app, create_asgi_app
from probant.web.gate import is_open
from probant.web.rate_limit import RateLimit
from probant.web.roles import declared_need

TOTAL = {"plan": {"intent": "portfolio_total"}}
PROXY = '[access.proxy]\naddresses = ["127.0.0.8/30"]\nstewards = ["Bea@bank.example"]\n'
# Routes that change nothing but the log of questions, or the caller's own session or boards.
READERS_MAY_POST = re.compile(r"ask|query|replay|feedback|rat(e|ing)|sign-out|sharing$|tickets$|^/run$|/boards")


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def call(app, method, target, body=None, *, form=None, address="127.0.0.1", token=None, **headers):
    content, sent = (urlencode(form) if form else json.dumps(body) if body is not None else "").encode(), []
    headers = {
        "host": "localhost",
        "content-type": "application/x-www-form-urlencoded" if form else "application/json",
        "content-length": str(len(content)),
        **({"authorization": f"Bearer {token}"} if token else {}),
        **{name.replace("_", "-"): value for name, value in headers.items()},
    }
    path, _, query = target.partition("?")
    scope = {"type": "http", "http_version": "1.1", "method": method, "path": path, "query_string": query.encode()}
    scope |= {"client": (address, 1), "headers": [(name.encode(), value.encode()) for name, value in headers.items()]}

    async def receive():
        return {"type": "http.request", "body": content}

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope, receive, send))
    text = b"".join(message.get("body", b"") for message in sent).decode(errors="replace")
    return Reply(sent[0]["status"], {name.decode(): value.decode() for name, value in sent[0]["headers"]}, text)


def create(home, name, role="reader"):
    return probant(home, "token", "create", name, "--role", role).split()[0]


def sign_in(app, token):
    return call(app, "POST", "/sign-in", form={"token": token}).headers["set-cookie"].partition(";")[0]


def csrf_of(app, **credentials):
    return re.search(r'data-csrf="(\w+)"', call(app, "GET", "/docs", **credentials).text)[1]


def extend_policy(desk, text):
    desk.workspace.policy_file.write_text(desk.workspace.policy_file.read_text() + text)


def routes_of(flask):
    for rule in flask.url_map.iter_rules():
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            path = re.sub(r"<any\(\W*(\w+)[^>]*>", r"\1", rule.rule)
            yield method, re.sub(r"<[^>]*>", "1", path), declared_need(flask, rule.endpoint)


@pytest.fixture
def app(desk):
    return create_asgi_app(desk)


def test_every_route_declares_its_role(desk):
    routes = list(routes_of(create_app(desk)))
    assert [(method, path) for method, path, need in routes if need is None] == []
    opened = [path for _, path, need in routes if (need == "nothing") != is_open(path)]
    assert opened == ["/docs/assets/1"]  # Flask's own view of a folder, which the gate still closes.
    changes = [path for method, path, need in routes if method != "GET" and need == "reader"]
    assert [path for path in changes if not READERS_MAY_POST.search(path)] == []
    assert [path for method, path, need in routes if method != "GET" and need == "auditor"] == ["/audit"]  # A check.


def test_each_role_reaches_its_routes_and_no_others(desk, home, monkeypatch):
    flask = create_app(desk)
    routes = [route for route in routes_of(flask) if not is_open(route[1])]
    # Only the guards are under test, so no view runs.
    monkeypatch.setattr(type(flask), "dispatch_request", lambda _: "reached")
    secrets, app = {role: create(home, role, role) for role in ROLES}, create_asgi_app(desk)
    for method, path, need in [*routes, ("POST", "/mcp", None), ("GET", "/nowhere", None)]:
        assert call(app, method, path).status == call(app, method, path, token="wrong").status == 401, path
        for rank, role in enumerate(ROLES if need in ROLES else ()):
            wanted = 200 if rank >= ROLES.index(need) else 403
            assert call(app, method, path, token=secrets[role]).status == wanted, (role, method, path)


def test_a_route_that_declares_nothing_is_for_admins(client_of):
    for role, status in (("steward", 403), ("admin", 200)):
        client = client_of(callers.Caller("ana", role))
        client.application.add_url_rule("/forgotten", view_func=lambda: "secret")
        assert client.get("/forgotten").status_code == status


def test_running_servers_follow_tokens_and_never_reopen(desk, home, app):
    workers = [app, create_asgi_app(desk)]

    def statuses(**credentials):
        return {call(worker, "GET", "/api/releases", **credentials).status for worker in workers}

    assert statuses() == {200}
    token = create(home, "bea")
    assert (statuses(), statuses(token=token), statuses(token=token, host="risk.example")) == ({401}, {200}, {200})
    assert "stays closed" in probant(home, "token", "revoke", "bea")
    workers.append(create_asgi_app(desk))
    assert statuses() == statuses(token=token) == {401}
    assert [call(app, "GET", path).status for path in ("/healthz", "/sign-in", "/static/layout.css")] == [200] * 3


def test_with_no_token_only_this_machine_is_served(desk, app, monkeypatch):
    assert call(app, "GET", "/api/releases", address="192.0.2.7").status == 421
    monkeypatch.setattr(server, "_listen", lambda *_: pytest.fail("it must refuse before it listens"))
    with pytest.raises(InputError, match="not a loopback address"):
        server.serve(desk.workspace, host="192.0.2.7")


def test_no_secret_is_kept_or_listed(home, app):
    token = create(home, "bea", "admin")
    cookie = sign_in(app, token).partition("=")[2]
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    listed = probant(home, "token", "list") + call(app, "GET", "/api/tokens", token=token).text
    assert [secret for secret in (token, cookie) if secret.encode() in kept or secret in listed] == []
    assert listed.count("bea") == 2
    assert call(app, "GET", "/api/releases", token=cookie).status == 401


def test_tokens_that_cannot_be_are_explained(home):
    assert "1 to 100" in probant(home, "token", "create", " ", status=2)
    assert "token list" in probant(home, "token", "revoke", "nobody", status=2)


def test_a_browser_signs_in_and_comes_back_to_its_page(home, app):
    token = create(home, "bea")
    turned = call(app, "GET", "/docs?a=1", accept="text/html")
    assert (turned.status, turned.headers["location"]) == (303, "/sign-in?next=/docs%3Fa%3D1")
    assert "unknown, expired or revoked" in call(app, "POST", "/sign-in", form={"token": "wrong"}).text
    entered = call(app, "POST", "/sign-in", form={"token": token, "next": "/docs?a=1"}, origin="https://localhost")
    cookie = SimpleCookie(entered.headers["set-cookie"])[callers.COOKIE]
    assert entered.headers["location"] == "/docs?a=1"
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Lax", True)


@pytest.mark.parametrize("elsewhere", ["//other.example", "https://other.example", "/\\other.example", "/\t/x"])
def test_sign_in_leads_only_to_this_server(client, elsewhere):
    assert client.get("/sign-in", query_string={"next": elsewhere}).location == "/"


def test_a_browsers_change_needs_its_own_csrf_token(home, app):
    token = create(home, "bea")
    cookie, other = sign_in(app, token), sign_in(app, token)
    csrf = csrf_of(app, cookie=cookie)
    for wrong in ({}, {"x_csrf_token": csrf_of(app, cookie=other)}, {"x_csrf_token": csrf, "origin": "null"}):
        assert call(app, "POST", "/api/query", TOTAL, cookie=cookie, **wrong).status == 403
    assert call(app, "POST", "/api/query", TOTAL, cookie=cookie, x_csrf_token=csrf).status == 200
    assert call(app, "POST", "/sign-out", form={"csrf_token": "é"}, cookie=cookie).status == 403
    assert call(app, "POST", "/sign-out", form={"csrf_token": csrf}, cookie=cookie).status == 303
    assert [call(app, "GET", "/api/releases", cookie=one).status for one in (cookie, other)] == [401, 200]


@pytest.mark.parametrize(("end", "token_status"), [("revoked", 401), ("token expired", 401), ("session expired", 200)])
def test_a_session_ends(home, app, monkeypatch, end, token_status):
    token = create(home, "bea")
    cookie = sign_in(app, token)
    assert call(app, "GET", "/api/releases", cookie=cookie).status == 200
    if end == "revoked":
        probant(home, "token", "revoke", json.loads(probant(home, "token", "list", "--json"))[0]["id"])
    else:
        module, days = (tokens, 91) if end == "token expired" else (callers, 1)
        later = tokens.moment(datetime.timedelta(days))
        monkeypatch.setattr(module, "moment", lambda: later)
    assert call(app, "GET", "/api/releases", cookie=cookie).status == 401
    assert call(app, "GET", "/api/releases", token=token).status == token_status


def test_a_proxy_is_believed_only_from_its_addresses(desk):
    extend_policy(desk, PROXY)
    app, proxy = create_asgi_app(desk), {"address": "127.0.0.9", "x_forwarded_user": "bea@bank.example"}
    assert call(app, "GET", "/api/audit/verify", **proxy).status == 200
    assert call(app, "GET", "/api/audit/verify", **proxy | {"x_forwarded_user": "cy"}).status == 403
    assert call(app, "GET", "/api/releases", **proxy | {"address": "127.0.0.1"}).status == 401
    assert call(app, "GET", "/api/releases", address="127.0.0.9").status == 401
    assert call(app, "POST", "/api/query", TOTAL, **proxy).status == 403
    answer = call(app, "POST", "/api/query", TOTAL, x_csrf_token=csrf_of(app, **proxy), **proxy).json
    with desk.store.read() as connection:
        assert audit.find(connection, "answer", ref=answer["id"])[0].actor == "bea@bank.example"


def test_the_rate_limit_is_for_each_caller(desk, home):
    extend_policy(desk, "[access]\nrequests_per_minute = 2\n")
    bea, cy, app = create(home, "bea"), create(home, "cy"), create_asgi_app(desk)
    replies = [call(app, "GET", "/api/releases", token=token) for token in (bea, bea, bea, cy, "x", "y", "z")]
    assert [reply.status for reply in replies] == [200, 200, 429, 200, 401, 401, 429]
    assert 0 < int(replies[2].headers["retry-after"]) <= 30
    assert call(app, "GET", "/healthz").status == 200


def test_a_bucket_fills_again():
    limit = RateLimit(2, iter([0, 0, 0, 20.5, 31.5, 31.5]).__next__)
    assert [limit.wait_s("bea") for _ in range(6)] == [0, 0, 30, 10, 0, 29]


def test_anyone_rates_and_only_a_steward_gives_a_plan(desk, client_of):
    path = f"/api/answers/{desk.query(Plan(intent='freshness'), user='reader').id}/feedback"
    reader, steward = (client_of(callers.Caller(role, role)) for role in ("reader", "steward"))
    rated = reader.post(path, json={"rating": 5}).json
    faults = [{}, {"rating": 0}, {"rating": True}, {"rating": 2, **TOTAL}]
    assert [reader.post(path, json=body).status_code for body in faults] == [400, 422, 422, 403]
    assert reader.post("/api/answers/none/feedback", json={"rating": 1}).status_code == 404
    steward.post(path, json=TOTAL)
    assert [(one.author, one.rating) for one in list_feedback(desk.store)] == [("reader", 5), ("steward", None)]
    assert [one.plan for one in list_feedback(desk.store) if one.entry > rated["entry"]] == [TOTAL["plan"]]
