"""`/metrics`: what the server has done and what it serves, for Prometheus."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import select

from probant.model.answer import Answer
from probant.model.errors import ProbantError
from probant.service import Service
from probant.store.tables import head
from probant.web.roles import needs
from probant.web.views import service

_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_own = CollectorRegistry()
_requests = Counter("probant_requests", "HTTP requests.", ["method", "route", "status"], registry=_own)
_durations = Histogram("probant_request_seconds", "Time to reply.", ["route"], registry=_own, buckets=_BUCKETS_S)
_answers = Counter("probant_answers", "Answers and refusals.", ["decision", "intent", "refusal"], registry=_own)

blueprint = Blueprint("metrics", __name__)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _requests.labels(method, route, status).inc()
    _durations.labels(route).observe(seconds)


def count_answer(answer: Answer) -> None:
    intent, refusal = (answer.plan or {}).get("intent", ""), answer.refusal.code if answer.refusal else ""
    _answers.labels(answer.decision, intent, refusal).inc()


@contextmanager
def sharing_counts() -> Iterator[None]:
    """Workers started in this block count in files of one folder, so that any of them can report for all."""
    with tempfile.TemporaryDirectory(prefix="probant-metrics-") as folder:
        os.environ[_SHARED_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[_SHARED_FOLDER]


@blueprint.get("/metrics")
@needs("reader")
def metrics() -> Response:
    registry = CollectorRegistry()
    registry.register(MultiProcessCollector(None) if _SHARED_FOLDER in os.environ else _own)  # type: ignore[no-untyped-call]
    registry.register(_State(service()))
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _State(Collector):
    """Read at each scrape. It holds no amount and no name, and a part that is down only shows as down."""

    def __init__(self, service: Service) -> None:
        self.service = service

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("probant_up", "Whether a part can be read.", labels=["part"])
        for part, read in (("release", self._release), ("store", self._store)):
            found: list[Metric] = []
            with suppress(ProbantError):
                found = read()
            up.add_metric([part], bool(found))
            yield from found
        yield up

    def _release(self) -> list[Metric]:
        manifest = self.service.release().manifest
        built = GaugeMetricFamily("probant_release_built_seconds", "When it was built, since 1970.", labels=["release"])
        built.add_metric([manifest.id], manifest.built_at.timestamp())
        rows = GaugeMetricFamily("probant_rows", "Rows of the latest reporting date.", labels=["status"])
        sources = manifest.books[max(manifest.books)].sources.values()
        for status in ("kept", "rejected", "duplicate"):
            rows.add_metric([status], sum(getattr(source, f"rows_{status}") for source in sources))
        return [built, rows]

    def _store(self) -> list[Metric]:
        with self.service.store.read() as connection:
            length = connection.scalar(select(head.c.seq)) or 0
        return [GaugeMetricFamily("probant_audit_entries", "Entries in the audit chain.", value=length)]
