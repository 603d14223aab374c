"""A server in a process of its own, and what each request costs it."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.books import PROBANT
from benchmarks.meter import Cost, timed

from probant.web.ui.signing import NAME_COOKIE

_HEADERS = {"Content-Type": "application/json", "Cookie": f"{NAME_COOKIE}=benchmark"}


class Server:
    def __init__(self, pid: int, port: int) -> None:
        self._pid, self._port = pid, port

    def cpu(self) -> float:
        """Its own, on the clock that clock_getcpuclockid(3) would name, and that of its children that have ended."""
        ticks = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        return time.clock_gettime(~self._pid << 3 | 2) + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def has_children(self) -> bool:
        return any(one.read_text() for one in Path(f"/proc/{self._pid}/task").glob("*/children"))

    def peak(self) -> float:
        """In gigabytes."""
        return int(Path(f"/proc/{self._pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9

    def call(self, path: str, body: object = None) -> str:
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=600)) as connection:
            content = None if body is None else json.dumps(body)
            connection.request("POST" if content else "GET", path, content, _HEADERS)
            reply = connection.getresponse()
            text = reply.read().decode()
        if reply.status >= 400:
            sys.exit(f"{path} gave {reply.status} for {body}: {text[:400]}")
        return text

    def json(self, path: str, body: object = None) -> Any:
        return json.loads(self.call(path, body))

    def answer(self, plan: dict[str, Any]) -> dict[str, Any]:
        """A refusal would be quick, and prove nothing."""
        answer: dict[str, Any] = self.json("/api/query", {"plan": plan})
        if answer.get("refusal"):
            sys.exit(f"{plan} was refused: {answer['refusal']}")
        return answer

    def attempt(self, plan: dict[str, Any]) -> tuple[Cost, object]:
        """Its cost, and its refusal if it has one."""
        replies = []
        cost = timed(lambda: replies.append(self.json("/api/query", {"plan": plan})), self.cpu)
        return cost, replies[0]["refusal"]

    def cost_of_answer(self, plan: dict[str, Any]) -> Cost:
        return timed(lambda: self.answer(plan), self.cpu)

    def cost_of_page(self, path: str) -> Cost:
        return timed(lambda: self.call(path), self.cpu)


@contextmanager
def serving(home: Path) -> Iterator[Server]:
    command = [PROBANT, "--home", str(home), "serve", "--port", "0"]
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            while not (port := re.search(r"127\.0\.0\.1:(\d+)\D", said := Path(log.name).read_text())):
                if process.poll() is not None:
                    sys.exit(f"The server did not start: {said}")
                time.sleep(0.05)
            yield Server(process.pid, int(port[1]))
        finally:
            process.terminate()
