"""A real server is killed, or loses its disk or its database, while clients write. Nothing acknowledged is lost."""

import itertools
import json
import resource
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest
import requests
from tests.databases import cluster
from tests.serving import TOTAL, serving, started
from tests.steward_book import home, probant

from probant.store.answers import load_answer
from probant.store.corrections import all_corrections
from probant.store.database import Store
from probant.store.workspace import Workspace
from probant.workflows.tickets.drafting import ticket_of

__all__ = ["cluster", "home"]

# Dies inside the transaction that writes the Nth audit entry of a kind: the entry is in, and the head has not moved.
DYING = """
import itertools, os, signal
from probant.store import audit
written, run = itertools.count(1), audit.run
def run_and_die(connection, statement, values):
    rows = run(connection, statement, values)
    if statement.startswith("insert") and values["kind"] == {kind!r} and next(written) == {number}:
        os.kill(os.getpid(), signal.SIGKILL)
    return rows
audit.run = run_and_die
"""
ANSWERS, CORRECTIONS, TICKETS = "/api/ask", "/api/corrections", "/api/tickets"
QUESTION = "What is the total exposure?"


class Clients:
    """They ask, correct two rows at a time and file tickets, and keep what the server acknowledges."""

    def __init__(self):
        self.kept = {ANSWERS: [], CORRECTIONS: [], TICKETS: []}
        self.statuses = Counter()  # By path and status, which is None where no reply came.
        self._amounts, self._replied = itertools.count(1), threading.Condition()

    def send(self, server, path):
        change = {"action": "set", "field": "amount", "value": next(self._amounts), "reason": "Per the contract"}
        bodies = {
            ANSWERS: {"question": QUESTION},
            CORRECTIONS: {"decisions": [change | {"row": f"march.csv:{line}"} for line in (2, 4)]},
            TICKETS: {"text": QUESTION},
        }
        try:
            reply = server.call("POST", path, json=bodies[path])
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            reply = None
        with self._replied:
            self.statuses[path, getattr(reply, "status_code", None)] += 1
            if reply:
                self.kept[path].append(reply.json())
            self._replied.notify_all()
        return reply

    @contextmanager
    def writing(self, server):
        done = threading.Event()

        def keep_sending(path):
            while not done.wait(0.02):
                self.send(server, path)

        with ThreadPoolExecutor() as pool:
            senders = [pool.submit(keep_sending, path) for path in self.kept]
            try:
                yield
            finally:
                done.set()
        for sender in senders:
            sender.result()

    def until_each_gets(self, status):
        with self._replied:
            before = self.statuses.copy()
            is_met = self._replied.wait_for(
                lambda: all(self.statuses[path, status] > before[path, status] for path in self.kept), timeout=120
            )
            assert is_met, self.statuses

    def assert_nothing_lost(self, home, *, other_status):
        assert set(self.statuses) == set(itertools.product(self.kept, (200, other_status)))
        assert "intact" in probant(home, "audit", "verify")
        with closing(Store(Workspace(home))) as store:
            for answer in self.kept[ANSWERS]:
                assert load_answer(store, answer["id"]).as_json() == answer
            for ticket in self.kept[TICKETS]:
                assert ticket_of(store, ticket["id"]).model_dump(mode="json") == ticket
            ledger = [one.model_dump(mode="json") for one in all_corrections(store)]
        assert [one for outcome in self.kept[CORRECTIONS] for one in outcome["made"] if one not in ledger] == []
        assert set(Counter(one["value"] for one in ledger).values()) == {2}, "half of a batch was kept"


def test_a_server_killed_inside_a_write_loses_nothing(home):
    clients = Clients()
    for kind, number in [("answer", 9), ("correction", 4), ("ticket", 5)]:
        with started(home, prelude=DYING.format(kind=kind, number=number)) as server, clients.writing(server):
            assert server.process.wait(120) == -signal.SIGKILL
            clients.until_each_gets(None)
        assert "intact" in probant(home, "audit", "verify")
    clients.assert_nothing_lost(home, other_status=None)
    probant(home, "replay", clients.kept[ANSWERS][-1]["id"])
    probant(home, "doctor")


def test_a_killed_supervisor_takes_its_workers_along_and_loses_nothing(home, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # For the workers' metrics, which a kill leaves behind.
    clients = Clients()
    with started(home, "--workers", "2") as server, clients.writing(server):
        clients.until_each_gets(200)
        server.process.kill()
        clients.until_each_gets(None)
        assert server.process.communicate(timeout=120)[1] == ""  # The pipe closes with the last worker.
    clients.assert_nothing_lost(home, other_status=None)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")
def test_a_server_on_a_full_disk_acknowledges_nothing_and_recovers_with_space(home):
    clients, usual = Clients(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with started(home) as server:
        with clients.writing(server):
            clients.until_each_gets(200)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
            clients.until_each_gets(503)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
            clients.until_each_gets(200)
        assert_only_explained(server, "state.sqlite cannot be used")
    clients.assert_nothing_lost(home, other_status=503)


def test_a_server_outlives_restarts_of_postgresql(cluster, home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", cluster.url)
    clients = Clients()
    with started(home) as server:
        with clients.writing(server):
            clients.until_each_gets(200)
            for mode in ("fast", "immediate"):
                cluster.stop(mode)
                clients.until_each_gets(503)
                cluster.start()
                clients.until_each_gets(200)
        cluster.stop("fast")  # With nobody asking, so that the server learns of it from no failure.
        cluster.start()
        assert [clients.send(server, path).status_code for path in clients.kept] == [200] * 3
        assert_only_explained(server, "The PostgreSQL database cannot be used")
    clients.assert_nothing_lost(home, other_status=503)


def test_a_release_published_under_load_takes_over_with_no_failed_request(home):
    def total():
        reply = server.call("POST", "/api/query", json=TOTAL).json()
        return reply["release"], reply["figures"][0]["value"]

    probant(home, "correct", "exclude", "march.csv:2", "--reason", "A test deal")
    with serving(home) as server, ThreadPoolExecutor() as pool:
        seen, building = [total()], pool.submit(probant, home, "build")
        while not wait([building], 0.02).done:
            seen.append(total())
        building.result()
        seen.append(total())
    assert [value for (_, value), _ in itertools.groupby(seen)] == ["2145.87", "1245.87"]


def assert_only_explained(server, cause):
    complaints, status = server.stop()
    lines = [json.loads(line) for line in complaints.splitlines()]
    assert (status, [line for line in lines if "traceback" in line or cause not in line["message"]]) == (0, [])
