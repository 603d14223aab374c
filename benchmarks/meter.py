"""What a piece of work costs, by the clock and in CPU time. It reads Linux's accounts of other processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Cost(NamedTuple):
    """Seconds, or a ratio of two costs."""

    wall: float
    cpu: float

    def over(self, other: "Cost") -> "Cost":
        return Cost(self.wall / other.wall, self.cpu / other.cpu)


def summed_up(how: Callable[[Iterable[float]], float], costs: Iterable[Cost]) -> Cost:
    return Cost(*map(how, zip(*costs, strict=True)))


def median(costs: Iterable[Cost]) -> Cost:
    return summed_up(statistics.median, costs)


def p95(costs: Iterable[Cost]) -> Cost:
    return summed_up(lambda times: statistics.quantiles(times, n=20)[18], costs)


def timed(work: Callable[[], object], cpu_clock: Callable[[], float] = time.process_time) -> Cost:
    wall, cpu = time.perf_counter(), cpu_clock()
    work()
    return Cost(time.perf_counter() - wall, cpu_clock() - cpu)


def run(*command: object) -> tuple[Cost, float]:
    """With its children, and the peak gigabytes of the largest of them."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{command} failed: {output.read().decode()[-800:]}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime), usage.ru_maxrss * 1024 / 1e9


def note(title: str, cost: Cost, against: Cost | None = None) -> None:
    """The parts of a figure go to stderr, so that stdout is the table alone."""
    ratio = " {:8.2f} ×, {:.2f} in CPU".format(*cost.over(against)) if against else ""
    print(f"{title:<44}{cost.wall:9.3f} s{cost.cpu:9.3f} s of CPU{ratio}", file=sys.stderr, flush=True)
