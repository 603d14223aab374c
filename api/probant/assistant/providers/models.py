"""Calling the policy's providers in turn, within one deadline. Import it only where a provider is listed."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, TypeVar

from probant.assistant.providers.admission import key_of, obstacle
from probant.assistant.providers.deadline import Deadline
from probant.assistant.providers.hiding import Mask
from probant.assistant.providers.prices import cost_of
from probant.assistant.providers.transport import CallFailed, send
from probant.assistant.providers.wire import (
    Message,
    Tokens,
    Tool,
    ToolCall,
    chat_body,
    json_object,
    message_in,
    tokens_in,
    tool_calls_in,
    vectors_in,
)
from probant.book.release.directory import Directory
from probant.model.policy.llm import Llm, Provider
from probant.store import calls
from probant.store.database import Store, StoreError

__all__ = ["Completion", "Deadline", "Message", "Models", "ModelsUnavailable", "Tool", "ToolCall"]

_FIRST_SHARE = 2 / 3  # Of the time left, for a provider that has another behind it.
_SHORTEST_CALL_S = 0.05
_BACKOFF_S = 0.2
_BLIND = "not asked, since `hide` keeps names from it"
T = TypeVar("T")


class ModelsUnavailable(Exception):
    """No provider gave a usable reply in time. The message says what each did, and is fit to show."""


@dataclass(frozen=True)
class Completion:
    provider: str
    model: str
    message: Message  # Append it as it is, to go on with the conversation.
    text: str
    data: dict[str, Any] = field(default_factory=dict)  # With a schema: the reply, which is valid against it.
    tool_calls: list[ToolCall] = field(default_factory=list)


class Models:
    """The calls of one task, such as an answer. It is cheap to make. `directory` holds the names to hide."""

    def __init__(
        self, settings: Llm, store: Store, directory: Directory | None = None, failures: list[str] | None = None
    ) -> None:
        self.settings, self.store, self.directory = settings, store, directory
        self.failures = [] if failures is None else failures  # Each provider that failed or was passed over, and why.
        self.calls: list[calls.Call] = []

    @property
    def cost(self) -> Decimal | None:
        """Of its calls so far, in US dollars. None if a reply came whose price is unknown."""
        return self.cost_since(0)

    def cost_since(self, earlier_calls: int) -> Decimal | None:
        costs = [call.cost for call in self.calls[earlier_calls:] if call.cost is not None or call.was_served]
        return None if None in costs else sum(filter(None, costs), Decimal(0))

    def deadline(self) -> Deadline:
        return Deadline.after(self.settings.timeout_s)

    def complete(
        self,
        step: str,
        messages: Sequence[Message],
        deadline: Deadline | None = None,
        *,
        schema: dict[str, Any] | None = None,
        tools: Sequence[Tool] = (),
        providers: Sequence[Provider] | None = None,
        is_checked: bool = True,
        blind: Sequence[Message] | None = None,
    ) -> Completion:
        """The first usable reply. A schema lists all its properties as required, and allows no others.

        Without `is_checked` any JSON object will do, for a caller that validates it in its own way.

        Any word that a user wrote may be a name, so a provider from which names are hidden never gets `messages`. It
        gets `blind`, which holds no such word, or is passed over.
        """
        if schema and tools:
            raise ValueError("Some providers take a schema or tools, never both.")
        providers = self.settings.providers if providers is None else providers
        mask = {one.name: self._mask(one) for one in providers}
        shown = {one.name: blind if "names" in self.settings.hidden_from(one) else messages for one in providers}
        self.failures += [f"{step}, {name}: {_BLIND}" for name, some in shown.items() if some is None]

        def body(provider: Provider) -> dict[str, Any]:
            hidden = [mask[provider.name].hide_in(one) for one in shown[provider.name] or ()]
            return chat_body(provider, hidden, schema, tools)

        def read(provider: Provider, reply: Any) -> Completion:
            message = mask[provider.name].restore_in(message_in(reply, provider))
            data = _valid(message["content"], schema if is_checked else {}) if schema else {}
            return Completion(provider.name, provider.model, message, message["content"], data, tool_calls_in(message))

        exchange = _Exchange(step, "chat/completions", body)
        return self._first(exchange, read, [one for one in providers if shown[one.name] is not None], deadline)

    def embed(
        self, step: str, texts: Sequence[str], provider: Provider, deadline: Deadline | None = None
    ) -> list[list[float]]:
        """A vector per text, from `provider.model`. There is no fallback: two models' vectors do not compare."""
        hidden = [self._mask(provider).hide(text) for text in texts]
        exchange = _Exchange(step, "embeddings", lambda one: {"model": one.model, "input": hidden})
        return self._first(exchange, lambda _, reply: vectors_in(reply, len(texts)), [provider], deadline)

    def is_name(self, text: str) -> bool:
        return bool(self.directory and self.directory.find(text))

    def _mask(self, provider: Provider) -> Mask:
        return Mask(self.settings.hidden_from(provider), self.is_name)

    def _first(
        self,
        exchange: "_Exchange",
        read: Callable[[Provider, Any], T],
        providers: Sequence[Provider],
        deadline: Deadline | None,
    ) -> T:
        deadline = deadline or self.deadline()
        reasons = {one.name: obstacle(self.store, self.settings, one) for one in providers}
        self.failures += [f"{exchange.step}, {name}: {reason}" for name, reason in reasons.items() if reason]
        waiting, retried = [(one, 0.0) for one in providers if reasons[one.name] is None], set()
        while waiting:
            provider, wait = waiting.pop(0)
            if deadline.left < wait + _SHORTEST_CALL_S:
                continue
            time.sleep(wait)
            try:
                return self._call(exchange, read, provider, deadline.share(_FIRST_SHARE) if waiting else deadline)
            except CallFailed as failure:
                reasons[provider.name] = str(failure)
                self.failures.append(f"{exchange.step}, {provider.name}: {failure}")
                wait = failure.retry_after or _BACKOFF_S
                if failure.is_passing and provider.name not in retried and wait < deadline.left:
                    retried.add(provider.name)
                    waiting.append((provider, wait))
        told = "; ".join(f"{name}: {reason or 'no time left'}" for name, reason in reasons.items())
        raise ModelsUnavailable(told or "the policy lists no provider for this")

    def _call(
        self, exchange: "_Exchange", read: Callable[[Provider, Any], T], provider: Provider, deadline: Deadline
    ) -> T:
        headers = {"Authorization": f"Bearer {key}"} if (key := key_of(provider)) else {}
        started, reply = time.perf_counter(), None
        try:
            reply = send("POST", f"{provider.address}/{exchange.path}", exchange.body(provider), headers, deadline)
            result = read(provider, reply)
        except CallFailed as failure:
            self._log(exchange, provider, started, reply, failure)
            raise
        self._log(exchange, provider, started, reply, None)
        return result

    def _log(
        self, exchange: "_Exchange", provider: Provider, started: float, reply: Any, failure: CallFailed | None
    ) -> None:
        ms, tokens = (time.perf_counter() - started) * 1000, tokens_in(reply)
        billed = Tokens(tokens.input, tokens.cached, 0) if exchange.path == "embeddings" else tokens
        call = calls.Call(
            at=datetime.now(UTC),
            step=exchange.step,
            provider=provider.name,
            model=provider.model,
            outcome=failure.outcome if failure else calls.OK,
            ms=round(ms, 1),
            input_tokens=tokens.input,
            cached_tokens=tokens.cached,
            output_tokens=tokens.output,
            cost=cost_of(provider, billed),
            retry_after_s=failure.retry_after if failure else None,
            detail=failure.detail if failure else None,
        )
        self.calls.append(call)
        with suppress(StoreError):  # The task's own write will report it.
            calls.record(self.store, call)


@dataclass(frozen=True)
class _Exchange:
    step: str
    path: str
    body: Callable[[Provider], dict[str, Any]]


def _valid(text: str, schema: dict[str, Any]) -> dict[str, Any]:
    from jsonschema import Draft202012Validator

    data = json_object(text)
    if data is None or not Draft202012Validator(schema).is_valid(data):
        raise CallFailed("off_schema")
    return data
