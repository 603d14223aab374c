"""From SQLite to PostgreSQL, and several servers on it."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from sqlalchemy import inspect, select
from tests.serving import TOTAL, serving
from tests.steward_book import desk, home, probant

from probant.model.plan import Plan
from probant.store import documents
from probant.store.answer_search import answers_given
from probant.store.database import Store
from probant.store.tokens import signing_key
from probant.store.vectors import Neighbours
from probant.store.verification import verify

__all__ = ["desk", "home"]


def contents(store):
    with store.read() as connection:
        names = inspect(connection).get_table_names()
        counts = {name: connection.exec_driver_sql(f"select count(*) from {name}").scalar() for name in names}
        return counts, connection.scalar(select(signing_key))


def test_all_state_is_copied_once(postgres_url, desk, home, monkeypatch):
    answer = desk.query(Plan(intent="portfolio_total"), user="ana")
    probant(home, "correct", "set", "march.csv:3", "amount", "200", "--reason", "Per the contract")
    probant(home, "token", "create", "risk-desk")
    vector = np.array([0.6, 0.8], np.float32)
    with desk.store.write() as connection:
        passage = {"section": 0, "start": 0, "stop": 1, "terms": "x", "embedding": vector}
        documents.put_document(connection, {"id": "rules"}, ["{}"], [passage])
    monkeypatch.setenv("DATABASE_URL", postgres_url)

    assert str(verify(desk.store)) in probant(home, "state", "copy")

    assert "already holds state" in probant(home, "state", "copy", status=2)
    with closing(Store(desk.workspace)) as target:
        counts, key = contents(desk.store)
        assert contents(target) == (counts | {"audit_entries": counts["audit_entries"] + 1}, key)
        with target.read() as connection:
            assert Neighbours({"rules": 0}).nearest(connection, vector, 1)[1] == pytest.approx([1])
    assert "Per the contract" in probant(home, "correct", "list", "--json")
    probant(home, "replay", answer.id)


def test_a_broken_chain_is_not_copied(postgres_url, desk, home, monkeypatch):
    with desk.store.write() as connection:
        connection.exec_driver_sql("update audit_entries set actor = 'someone else' where seq = 1")
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    assert "entry 1" in probant(home, "state", "copy", status=1)
    assert "0 entries" in probant(home, "audit", "verify")


def test_servers_under_load_share_one_chain(postgres_url, desk, home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    probant(home, "state", "copy")
    with serving(home) as first, serving(home, "--workers", "2") as second, ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(lambda one: one.call("POST", "/api/query", json=TOTAL), [first, second] * 150))
        assert {reply.text for reply in replies if not reply.ok} == set()
        answers = [reply.json() for reply in replies]
        assert second.call("GET", f"/api/answers/{answers[0]['id']}").json() == answers[0]
    assert {answer["figures"][0]["value"] for answer in answers} == {"2145.87"}
    with closing(Store(desk.workspace)) as store:
        assert sorted(asked.id for asked in answers_given(store)) == sorted(answer["id"] for answer in answers)
        before = verify(desk.store)
        assert verify(store, before).seq == before.seq + 1 + 300


@pytest.mark.parametrize("command", [("state", "copy"), ("serve", "--port", 0), ("build",), ("prune",)])
def test_an_unreachable_database_is_explained(home, monkeypatch, command):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DATABASE_URL", f"postgresql://ana:hush@127.0.0.1:{unheard.getsockname()[1]}/probant")
        said = probant(home, *command, status=2)
    assert "PostgreSQL database cannot be used" in said and "hush" not in said


def test_a_copy_needs_a_database(home):
    assert "DATABASE_URL is not set" in probant(home, "state", "copy", status=2)
