import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.serving import TOTAL, serving, started
from tests.steward_book import probant

# Sends itself SIGTERM as it says that it serves.
HASTY = """
import builtins, signal
say = builtins.print
builtins.print = lambda *words, **options: (say(*words, **options), signal.raise_signal(signal.SIGTERM))
"""


@pytest.mark.parametrize("workers", ["1", "2"])
def test_workers_write_one_chain_and_stop_cleanly(home, workers):
    with serving(home, "--workers", workers) as server, ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: server.call("POST", "/api/query", json=TOTAL).json(), range(20))
        assert {answer["figures"][0]["value"] for answer in answers} == {"2145.87"}
    assert "intact" in probant(home, "audit", "verify")


def test_a_stop_right_after_the_start_is_clean(tmp_path):
    with started(tmp_path, "--workers", "2", prelude=HASTY) as server:
        assert server.process.wait(120) == 0


def test_a_busy_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in probant(tmp_path, "serve", "--port", taken.getsockname()[1], status=2)


def test_only_loopback_is_served_without_a_token(tmp_path):
    assert "loopback" in probant(tmp_path, "serve", "--host", "0.0.0.0", "--port", 0, status=2)
