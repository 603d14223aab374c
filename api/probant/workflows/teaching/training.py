"""Training a workspace on the practice requests."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from probant.assistant.learning.progress import CATEGORIES, Epoch
from probant.assistant.learning.records import Split
from probant.assistant.learning.training import Practice, Trainer
from probant.assistant.providers.models import Models
from probant.assistant.providers.wording import Category, Task
from probant.book.release.release import Release
from probant.language.questions import detect_language, read_question
from probant.service import Service
from probant.workflows.tickets.advice import advice_on

_SPLITS: tuple[Split, ...] = ("train", "trial", "holdout")


def train_epoch(service: Service, *, seed: int = 0, fetch: bool = False) -> Epoch:
    """`fetch` lets the embedding model be downloaded."""
    return Trainer(models_of(service), service.policy, practice_for(service), seed).epoch(fetch=fetch)


def models_of(service: Service) -> Models:
    release = service.release_if_any()
    return Models(service.policy.llm, service.store, release.contents.directory if release else None)


def practice_for(service: Service) -> Practice:
    """Only a model rewords answers, so with no provider there are tickets alone."""
    requests = tomllib.loads(Path(__file__).with_name("practice.toml").read_text("utf-8"))
    llm = service.policy.llm
    release = service.release_if_any() if llm.providers and llm.wording else None
    return {
        split: [task for one in CATEGORIES for task in _tasks(service, release, one, requests[one][split])]
        for split in _SPLITS
    }


def _tasks(service: Service, release: Release | None, category: Category, requests: list[str]) -> Iterator[Task]:
    for request in requests:
        language = detect_language(request)
        if category != "answer":
            yield Task(category, language, request, tuple(advice_on(request, language)))
        elif release and (plan := read_question(request, release.contents).plan):
            answer = service.preview(plan, language=language, release=release.id)
            if answer.decision == "answered":
                yield Task(category, language, request, tuple(answer.statement.splitlines()))
