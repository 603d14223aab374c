"""A real `probant serve` in a process of its own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import requests

TOTAL = {"plan": {"intent": "portfolio_total"}}


def command(*arguments, prelude=""):
    """The line that runs `probant`, after some Python that sets up a fault."""
    return [sys.executable, "-c", f"{prelude}\nfrom probant.cli.main import main; main()", *map(str, arguments)]


class Server:
    def __init__(self, process):
        self.process = process
        greeting = process.stderr.readline()
        assert greeting.startswith("Serving"), greeting
        self.address = re.search(r"http://[\d.:]+", greeting)[0]

    def call(self, method, path, **more):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.address + path, timeout=120, **more)

    def stop(self):
        """What it wrote to standard error, and its exit status."""
        self.process.terminate()
        return self.process.stderr.read(), self.process.wait()


@contextmanager
def started(home, *options, prelude="", log=subprocess.DEVNULL):
    """A server that may end in any way."""
    line = command("serve", "--home", home, "--port", 0, *options, prelude=prelude)
    with subprocess.Popen(line, stdout=log, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            yield Server(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            if not process.stderr.closed:
                print(process.stderr.read(), file=sys.stderr)  # pytest shows it if the test failed.


@contextmanager
def serving(home, *options, **more):
    """A server that must stop cleanly, with no complaint."""
    with started(home, *options, **more) as server:
        yield server
        complaints, status = server.stop()
    assert (complaints, status) == ("", 0), complaints
