"""One attempt at a task: the model calls tools until it answers, or runs out of turns."""

import asyncio
import time
from collections.abc import Iterable
from functools import partial

from probant.assistant.providers.deadline import in_background
from probant.assistant.providers.models import Completion, Models, ModelsUnavailable, Tool, ToolCall
from probant_eval.agent.connection import ConnectionFault, Endpoint, Outcome, Session, connect
from probant_eval.agent.results import Attempt, Tokens, ToolUse
from probant_eval.agent.tasks import Task
from probant_eval.agent.verifier import fault_in, final_answer

LONGEST_RESULT = 30_000
_BRIEF = (
    "Answer the user with the tools, and never from memory. End your last message with one line, `ANSWER: ...`, "
    "that holds only what was asked for: figures in full and in the order asked, with semicolons between items. "
    "If the tools show that there is no such thing, end with `ANSWER: NONE`."
)
_NOT_JSON = Outcome("The arguments are not a JSON object. Write them as one, and call the tool again.", True)


async def attempt(task: Task, repeat: int, endpoint: Endpoint, models: Models, max_turns: int) -> Attempt:
    """Each attempt has a connection of its own, so that a fault ends no other."""
    record, started = Attempt(task=task.name, dimension=task.dimension, repeat=repeat), time.perf_counter()
    try:
        async with connect(endpoint) as session:
            started = time.perf_counter()
            await _converse(task, session, models, record, max_turns)
    except ConnectionFault as fault:
        if record.answer is None:  # One that comes while hanging up takes nothing from the answer.
            record.ending, record.reason = "connection_fault", f"the connection failed: {fault}"
    record.duration_s = round(time.perf_counter() - started, 3)
    _count(record, models)
    if record.answer is not None:
        record.reason = fault_in(record.answer, task) or _unused_tools(task, record)
        record.success = record.reason is None
    return record


def cut(text: str) -> str:
    if len(text) <= LONGEST_RESULT:
        return text
    notice = f"Only the first {LONGEST_RESULT:,} of {len(text):,} characters are shown. Ask for less, or for a page."
    return f"{text[:LONGEST_RESULT]}\n[This result was cut. {notice}]"


async def _converse(task: Task, session: Session, models: Models, record: Attempt, max_turns: int) -> None:
    tools, messages = await session.tools(), record.transcript
    messages.append({"role": "system", "content": f"{_BRIEF}\n\n{session.instructions}".strip()})
    messages.append({"role": "user", "content": task.prompt})
    while record.turns < max_turns:
        record.turns += 1
        try:
            reply = await _complete(models, record, tools)
        except ModelsUnavailable as fault:
            record.ending, record.reason = "provider_fault", f"the provider failed: {fault}"
            return
        messages.append(reply.message)
        if not reply.tool_calls:
            record.ending, record.answer = "answered", final_answer(reply.text)
            return
        async with asyncio.TaskGroup() as group:
            running = [group.create_task(_use(call, session, record)) for call in reply.tool_calls]
        messages += [call.result(task.result()) for call, task in zip(reply.tool_calls, running, strict=True)]
    record.reason = f"no answer after {max_turns} turns"


async def _complete(models: Models, record: Attempt, tools: list[Tool]) -> Completion:
    """An agent cannot work blind. Under `hide`, its transcript goes with the book's names masked."""
    ask = partial(models.complete, "agent", record.transcript, tools=tools, blind=record.transcript)
    return await asyncio.wrap_future(in_background(ask))


async def _use(call: ToolCall, session: Session, record: Attempt) -> str:
    use = ToolUse(turn=record.turns, name=call.name, arguments=call.arguments, is_error=True, characters=0, ms=0)
    record.calls.append(use)
    started = time.perf_counter()
    outcome = _NOT_JSON if call.arguments is None else await session.call(call.name, call.arguments)
    use.is_error, use.characters = outcome.is_error, len(outcome.text)
    use.ms = round((time.perf_counter() - started) * 1000, 1)
    return cut(f"Error: {outcome.text}" if outcome.is_error else outcome.text)


def _unused_tools(task: Task, record: Attempt) -> str | None:
    """A right answer that rests on no call is a lucky guess."""
    if any(use.name in task.tools and not use.is_error for use in record.calls):
        return None
    return f"it got no result from {' or '.join(task.tools)}"


def _count(record: Attempt, models: Models) -> None:
    def total(counts: Iterable[int | None]) -> int | None:
        known = [count for count in counts if count is not None]
        return sum(known) if known else None

    record.tool_calls, record.tool_errors = len(record.calls), sum(use.is_error for use in record.calls)
    record.cost_usd = models.cost
    record.tokens = Tokens(
        input=total(call.input_tokens for call in models.calls),
        cached=total(call.cached_tokens for call in models.calls),
        output=total(call.output_tokens for call in models.calls),
    )
