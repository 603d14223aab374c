"""The log of calls to language models. It holds no prompt, no reply and no key."""

import math
from collections import defaultdict
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import BigInteger, Column, Float, Index, Integer, Row, Table, Text, func, insert, select

from probant.model.answer import Number
from probant.store.database import Store
from probant.store.tables import metadata

OK = "ok"
_NANO = Decimal(10) ** 9

calls = Table(
    "llm_calls",
    metadata,
    Column("id", Integer, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("at", "step", "provider", "model", "outcome")),
    Column("ms", Float, nullable=False),
    *(Column(name, Integer) for name in ("input_tokens", "cached_tokens", "output_tokens")),
    Column("cost_nano_usd", BigInteger),
    Column("retry_after_s", Float),
    Column("detail", Text),
    Index("llm_calls_by_provider", "provider", "model", "id"),
    Index("llm_calls_by_time", "at"),
)


class Call(NamedTuple):
    at: datetime  # When it ended.
    step: str
    provider: str
    model: str
    outcome: str
    ms: float
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    cost: Decimal | None  # In US dollars, as priced then.
    retry_after_s: float | None
    detail: str | None = None  # The provider's reason for rejecting the request.

    @property
    def was_rejected(self) -> bool:
        """Whether the same request would fail again."""
        return self.outcome.startswith(("http_3", "http_4")) and self.outcome[-3:] not in ("408", "409", "429")

    @property
    def was_served(self) -> bool:
        """Whether the provider did work that it may charge for."""
        return self.outcome == OK or self.input_tokens is not None


class Usage(BaseModel):
    """The calls of one step, or to one provider."""

    name: str
    calls: int
    failed: int
    p95_ms: float
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost_usd: Number | None = Field(description="Of the calls whose price is known. Null if there is none.")
    unpriced: int = Field(description="Calls that were served at an unknown price.")


def record(store: Store, call: Call) -> None:
    values = call._asdict() | {"at": _stamp(call.at)}
    cost = values.pop("cost")
    with store.write() as connection:
        connection.execute(insert(calls), values | {"cost_nano_usd": None if cost is None else round(cost * _NANO)})


def latest_of(store: Store, provider: str, model: str, count: int) -> list[Call]:
    query = select(calls).where(calls.c.provider == provider, calls.c.model == model)
    with store.read() as connection:
        return [_call(row) for row in connection.execute(query.order_by(calls.c.id.desc()).limit(count))]


def latest(store: Store, count: int) -> list[Call]:
    with store.read() as connection:
        return [_call(row) for row in connection.execute(select(calls).order_by(calls.c.id.desc()).limit(count))]


def spent_since(store: Store, moment: datetime) -> Decimal:
    with store.read() as connection:
        total = connection.scalar(select(func.sum(calls.c.cost_nano_usd)).where(calls.c.at >= _stamp(moment)))
    return Decimal(total or 0) / _NANO


def usage_by(store: Store, field: Literal["step", "provider"], *, last: int = 20_000) -> list[Usage]:
    groups = defaultdict(list)
    for call in latest(store, last):
        groups[getattr(call, field)].append(call)
    return [_usage(name, group) for name, group in sorted(groups.items())]


def _usage(name: str, group: list[Call]) -> Usage:
    costs = [call.cost for call in group if call.cost is not None]
    return Usage(
        name=name,
        calls=len(group),
        failed=sum(call.outcome != OK for call in group),
        p95_ms=sorted(call.ms for call in group)[math.ceil(0.95 * len(group)) - 1],
        input_tokens=sum(call.input_tokens or 0 for call in group),
        cached_tokens=sum(call.cached_tokens or 0 for call in group),
        output_tokens=sum(call.output_tokens or 0 for call in group),
        cost_usd=sum(costs, Decimal(0)) if costs else None,
        unpriced=sum(call.was_served and call.cost is None for call in group),
    )


def _call(row: Row[Any]) -> Call:
    values = {name: value for name, value in row._mapping.items() if name in Call._fields}
    cost = None if row.cost_nano_usd is None else row.cost_nano_usd / _NANO
    return Call(**values | {"at": datetime.fromisoformat(row.at), "cost": cost})


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
