"""What the learning loop keeps: replies with their prompts, ratings, weights, proposed instructions and epochs."""

from datetime import UTC, datetime

from sqlalchemy import JSON, Boolean, Column, Float, Index, Integer, LargeBinary, Table, Text

from probant.store.tables import metadata


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


replies = Table(
    "learning_replies",
    metadata,
    Column("id", Text, primary_key=True),
    *_texts("at", "split", "category", "language", "request", "pattern", "outcome"),
    Column("provider", Text),
    *(
        Column(name, JSON, nullable=False)
        for name in ("clauses", "instructions", "episodes", "caught", "failed", "prompt")
    ),
    Column("score", Float),  # The weighted mean of its ratings.
    Column("critic_due", Float),  # In seconds since 1970. Null once the critic has rated it.
    Column("embedder", Text),
    Column("vector", LargeBinary),
    Index("learning_replies_by_time", "at"),
    Index("learning_replies_by_score", "score"),
    Index("learning_replies_for_the_critic", "critic_due"),
)
ratings = Table(
    "learning_ratings",
    metadata,
    Column("reply_id", Text, primary_key=True),
    Column("is_person", Boolean, primary_key=True),
    Column("rater", Text, primary_key=True),
    *_texts("at", "category"),
    Column("counts", Boolean, nullable=False),  # Whether it moved weights, and so is in the running mean.
    Column("score", Float, nullable=False),
    Column("detail", JSON, nullable=False),
    Index("learning_ratings_by_time", "category", "at"),
)
weights = Table(
    "learning_weights",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("category", "kind", "name")),
    Column("weight", Float, nullable=False),
    Column("ratings", Integer, nullable=False),
)
proposals = Table(
    "learning_proposals",
    metadata,
    Column("id", Text, primary_key=True),
    *_texts("at", "category", "text", "author"),
    Column("gain", Float, nullable=False),
    Column("is_kept", Boolean, nullable=False),
)
epochs = Table(
    "learning_epochs",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("content", JSON, nullable=False),
)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
