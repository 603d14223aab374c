"""Drafting a reply. Its figures are answers, and its advice is the team's: a model writes only what joins them."""

import datetime
import re
import secrets
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from probant.assistant.learning.writer import Writer
from probant.assistant.providers.models import Models
from probant.assistant.providers.wording import Task
from probant.book.release.release import Release
from probant.language.questions import detect_language, read_question, scan_question
from probant.model.answer import Answer, Number, Shaping
from probant.model.errors import NotFoundError
from probant.model.plan import Language, Plan
from probant.service import MAX_QUESTION_LENGTH, Service
from probant.store import audit
from probant.store.database import Store
from probant.workflows.tickets.advice import TicketCategory, advice_on, guess_category, unread_notice

KIND = "ticket"
MAX_TITLE, MAX_TEXT = 300, 20_000
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n\s*\n")
_ASKING = ("NAME", "FIELD", "MEASURE", "LIMIT")
_NARROWING = ("ONLY", "EXCEPT", "EXCLUDED", "NON", "VALUE", "CONDITION", "NAME", "DATE", "GROUP_LEVEL", "DIM", "UNREAD")
_MOST_SENTENCES, _MOST_ANSWERS, _MOST_SHOWN = 40, 3, 2000


class TicketRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"example": {"title": "Figures", "text": "What is the total exposure?"}}
    )

    title: Annotated[str, StringConstraints(max_length=MAX_TITLE)] = ""
    text: Annotated[str, StringConstraints(max_length=MAX_TEXT, pattern=r"\S")]
    category: TicketCategory | None = Field(default=None, description="Guessed if absent.")
    language: Language | None = Field(default=None, description="Of the draft. The default is the ticket's.")


class Ticket(BaseModel):
    id: str
    at: datetime.datetime
    title: str
    text: str
    category: TicketCategory
    is_category_guessed: bool
    language: Language
    draft: str = Field(description="For a person to check and send.")
    answers: list[str] = Field(description="The ids of the answers that its figures come from.")
    shaping: Shaping
    cost: Number | None = Field(description="Of the calls to models, in US dollars. Null if a price is unknown.")


def draft_reply(service: Service, request: TicketRequest, *, user: str) -> Ticket:
    """It is in the audit log before it is returned."""
    whole, release = f"{request.title}\n\n{request.text}".strip(), service.release_if_any()
    category, language = request.category or guess_category(whole), request.language or detect_language(whole)
    models = Models(service.policy.llm, service.store, release.contents.directory if release else None)
    deadline = models.deadline()
    plans = list(dict(_plans(whole, release, language)).values()) if release else []
    read = [plan for plan in plans if plan][:_MOST_ANSWERS]
    answers = [
        service.query(plan, user=user, language=language, release=release.id if release else None) for plan in read
    ]
    clauses = [*map(_quoted, answers), *([unread_notice(language)] if len(read) < len(plans) else [])]
    task = Task(category, language, whole[:_MOST_SHOWN], (*clauses, *advice_on(whole, language)))
    reply = Writer(models, service.policy).write(task, deadline, reply_id=secrets.token_hex(10))
    ticket = Ticket(
        **request.model_dump(include={"title", "text"}),
        **reply.model_dump(include={"id", "at", "category", "language"}),
        is_category_guessed=request.category is None,
        draft=reply.text,
        answers=[answer.id for answer in answers],
        shaping=reply.shaping,
        cost=models.cost,
    )
    audit.record(service.store, KIND, user, ticket.model_dump(mode="json"), ref=ticket.id)
    return ticket


def ticket_of(store: Store, ticket_id: str, reader: str | None = None) -> Ticket:
    """A draft quotes answers, so a `reader` finds only their own."""
    for entry in audit.entries_of(store, KIND, ref=ticket_id):
        if reader in (None, entry.actor):
            return Ticket.model_validate(entry.content())
    raise NotFoundError(f"No ticket has the id {ticket_id[:80]!r}.", "Check the id, and the workspace that gave it.")


def sample_tickets() -> list[TicketRequest]:
    samples = tomllib.loads(Path(__file__).with_name("samples.toml").read_text("utf-8"))["tickets"]
    return [TicketRequest.model_validate(sample) for sample in samples]


def _plans(text: str, release: Release, language: Language) -> Iterator[tuple[str, Plan | None]]:
    """What each sentence asks of the book, under a key that repeats share. None for one that cannot be read."""
    earlier = None
    for sentence in _SENTENCE_END.split(text)[:_MOST_SENTENCES]:
        sentence = " ".join(sentence.split())[:MAX_QUESTION_LENGTH]
        reading = read_question(sentence, release.contents, language=language, follows=earlier)
        if reading.plan:
            yield reading.plan.model_dump_json(), reading.plan
        elif _may_ask(sentence, release, follows_a_question=earlier is not None):
            yield "", None
        earlier = reading.plan or earlier


def _may_ask(sentence: str, release: Release, *, follows_a_question: bool) -> bool:
    kinds = (*(_ASKING if "?" in sentence else ()), *(_NARROWING if follows_a_question else ()))
    return bool(kinds and scan_question(sentence, release.contents).of_kind(*kinds))


def _quoted(answer: Answer) -> str:
    """One clause, so that no figure is parted from what was understood or from its warnings."""
    heading = f"{answer.reading}{' :' if answer.language == 'fr' else ':'}"
    return "\n".join([heading, answer.statement, *(warning.text for warning in answer.warnings)])
