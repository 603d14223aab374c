"""Writing one reply: draw instructions, recall episodes, choose a provider, and remember what shaped it."""

import random
import secrets
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from sqlalchemy import insert

from probant.assistant.learning.episodes import Episode, Memory
from probant.assistant.learning.instructions import Instruction, built_in, drawn, heaviest, instructions_for, template
from probant.assistant.learning.records import Reply, Split
from probant.assistant.learning.weights import weights_of
from probant.assistant.providers.models import Deadline, Models
from probant.assistant.providers.wording import Attempt, Task, blind_prompt_for, prompt_for, reword
from probant.model.answer import WordingOutcome
from probant.model.policy import Policy
from probant.model.policy.llm import Provider
from probant.store.calls import OK
from probant.store.learning import now, replies

_HEAD_START = 0.5  # In weight, for each place that a provider has over the next in the policy.
_RECALL_SHARE = 0.15  # Of the time left.
_LONGEST_EXAMPLE = 400


class Writer:
    def __init__(self, models: Models, policy: Policy) -> None:
        self.models, self.settings, self.memory = models, policy.learning, Memory(models.store, policy)

    def write(
        self,
        task: Task,
        deadline: Deadline,
        *,
        reply_id: str | None = None,
        split: Split = "live",
        chance: random.Random | None = None,
        on_trial: Instruction | None = None,
    ) -> Reply:
        chance = chance or random.Random()
        with self.models.store.read() as connection:
            pool = instructions_for(connection, task.category)
            weights = weights_of(connection, task.category, "instruction")
            routing = weights_of(connection, task.category, "provider")
        best = heaviest(task.category, weights, self.settings.instructions)
        chosen = [*drawn(pool, weights, self.settings.instructions, chance), *([on_trial] if on_trial else [])]
        heading = {"id": reply_id or secrets.token_hex(10), "at": datetime.now(UTC), "split": split, **vars(task)}
        heading["request"] = task.request.replace("\0", "")  # PostgreSQL takes no NUL.
        if providers := _in_order(self.models.settings.providers, routing, chance if split == "train" else None):
            written = self._by_model(task, deadline, chosen, providers)
            written["pattern"] = written["pattern"] or template(task, best)
        else:
            chosen = best if split == "live" else chosen
            written = {"pattern": template(task, chosen), "outcome": "template", "provider": None}
        empty = dict.fromkeys(("episodes", "caught", "failed", "prompt"), ())
        reply = Reply.model_validate(heading | empty | written | {"instructions": [one.id for one in chosen]})
        self._save(reply)
        return reply

    def _by_model(
        self, task: Task, deadline: Deadline, instructions: list[Instruction], providers: list[Provider]
    ) -> dict[str, object]:
        episodes = self._recall(task, deadline.share(_RECALL_SHARE))
        examples = [(episode.request[:_LONGEST_EXAMPLE], episode.pattern) for episode in episodes]
        prompt, earlier = prompt_for(task, [one.text for one in instructions], examples), len(self.models.calls)
        own = [one.text for one in instructions if one in built_in(task.category)]  # A model's may hold a name.
        blind = blind_prompt_for(task, own, [pattern for _, pattern in examples])
        attempt = reword(self.models, task, prompt, deadline, providers, blind)
        if all("names" in self.models.settings.hidden_from(one) for one in providers):
            prompt = blind
        calls = [call for call in self.models.calls[earlier:] if call.step == task.step]
        failed = {call.provider for call in calls} - {call.provider for call in calls if call.outcome == OK}
        shaped = {"episodes": [episode.id for episode in episodes], "failed": sorted(failed), "prompt": prompt}
        return vars(attempt) | shaped | {"outcome": _outcome(attempt)}

    def _recall(self, task: Task, deadline: Deadline) -> list[Episode]:
        """An answer waits for one call only, so no provider embeds its question."""
        if not self.settings.episodes:
            return []
        found = self.memory.search(task.request, task.category, deadline, may_call=task.is_ticket)
        fitting = [one for one in found if (one.language, one.category != "answer") == (task.language, task.is_ticket)]
        return fitting[: self.settings.episodes]

    def _save(self, reply: Reply) -> None:
        due = time.time() if reply.split == "live" else None
        with self.models.store.write() as connection:
            connection.execute(
                insert(replies), reply.model_dump(exclude={"ratings"}) | {"at": now(), "critic_due": due}
            )


def _in_order(
    providers: Sequence[Provider], weights: Mapping[str, float], chance: random.Random | None
) -> list[Provider]:
    """The policy's order, until the weights clearly say otherwise. Training draws, so that each gets its chance."""
    if chance:
        return sorted(providers, key=lambda one: chance.expovariate(weights.get(one.name, 1)))
    return sorted(providers, key=lambda one: _HEAD_START * providers.index(one) - weights.get(one.name, 1))


def _outcome(attempt: Attempt) -> WordingOutcome:
    return "model" if attempt.pattern is not None else "rejected" if attempt.caught else "unavailable"
