"""Assessments. Each holds its quotes and its profile, so it outlives both its document and the profile's file."""

import datetime

from sqlalchemy import Column, Connection, Integer, Table, Text, insert, select, update

from probant.store.tables import metadata

FORMAT = 1

assessments = Table(
    "assessments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("at", Text, nullable=False),
    Column("summary", Text, nullable=False),  # JSON.
    Column("content", Text, nullable=False),  # JSON.
)


def put_assessment(connection: Connection, key: str, at: datetime.datetime, summary: str, content: str) -> None:
    moment = at.isoformat(timespec="microseconds")
    row = {"id": key, "format": FORMAT, "at": moment, "summary": summary, "content": content}
    connection.execute(insert(assessments), row)


def put_summary(connection: Connection, key: str, summary: str) -> None:
    connection.execute(update(assessments).where(assessments.c.id == key).values(summary=summary))


def content_of(connection: Connection, key: str) -> str | None:
    content: str | None = connection.scalar(select(assessments.c.content).where(assessments.c.id == key))
    return content


def summaries(connection: Connection) -> list[str]:
    """Oldest first."""
    return list(connection.scalars(select(assessments.c.summary).order_by(assessments.c.at)))
