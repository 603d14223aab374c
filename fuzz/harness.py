"""Runs a target under atheris, and goes on after a fault, so that one run shows every kind before it exits with 1.

A fault is an exception other than a `ProbantError`, or an input that takes over two seconds. Its `FAULT` line gives the
input's path: pass that path to replay it.
"""

import contextlib
import hashlib
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

import atheris  # type: ignore[import-not-found]

from probant.model.errors import ProbantError

SLOW_SECONDS = 2  # Of processor time, so that a busy machine raises no alarm.


def run(target: Callable[[bytes], object], seeds: Iterable[bytes], words: Iterable[str] = ()) -> None:
    """`words` are spliced into inputs whole. The command line goes to libFuzzer; given files, it replays them."""
    folder = Path(tempfile.mkdtemp(prefix="probant-fuzz-"))
    if child := os.fork():  # libFuzzer ends its process itself, with a status that knows nothing of these faults.
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        sys.exit(1 if status or any(folder.glob("fault-*")) else 0)
    (corpus := folder / "corpus").mkdir()
    for index, seed in enumerate(seeds):
        (corpus / str(index)).write_bytes(seed)
        if not index:  # What is set up at first use must not count as slowness.
            with contextlib.suppress(ProbantError):
                target(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped) + '" "\n')
    seen: set[str] = set()

    def report(kind: str, data: bytes, detail: str = "") -> None:
        if kind not in seen:
            seen.add(kind)
            (path := folder / f"fault-{hashlib.sha256(data).hexdigest()[:12]}").write_bytes(data)
            print(f"FAULT {kind}: {path}\n{detail}", flush=True)

    def one(data: bytes) -> None:
        start = time.process_time()
        try:
            target(data)
        except ProbantError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            report(f"{type(error).__name__} at {place.filename}:{place.lineno}", data, traceback.format_exc(-4))
        if (seconds := time.process_time() - start) > SLOW_SECONDS:
            report(f"{seconds:.0f} s", data)

    inputs = [] if any(not argument.startswith("-") for argument in sys.argv[1:]) else [str(corpus)]
    defaults = ["-max_total_time=60", "-timeout=30", f"-dict={folder}/words", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], *inputs], one)
    atheris.Fuzz()
