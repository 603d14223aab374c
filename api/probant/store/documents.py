"""Documents, their sections and their passages."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Column, Connection, ForeignKey, Integer, Row, Table, Text, delete, insert, select, update

from probant.store.database import Store
from probant.store.tables import metadata
from probant.store.vector_type import Vector

FORMAT = 1

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("description", Text, nullable=False),  # JSON.
)
sections = Table(
    "document_sections",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("content", Text, nullable=False),  # JSON.
)
passages = Table(
    "document_passages",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("section", Integer, nullable=False),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
    Column("terms", Text, nullable=False),
    Column("embedding", Vector),
)


def has_documents(store: Store) -> bool:
    if not store.exists:
        return False
    with store.read() as connection:
        return connection.scalar(select(documents.c.id).limit(1)) is not None


def all_documents(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(select(documents)).all()


def put_document(
    connection: Connection,
    description: Mapping[str, Any],
    its_sections: Sequence[str],
    its_passages: Sequence[Mapping[str, Any]],
) -> None:
    """Write a version whole, in place of any with its id."""
    key = {"document_id": description["id"]}
    delete_document(connection, description["id"])
    row = {"id": description["id"], "format": FORMAT, "description": json.dumps(description)}
    connection.execute(insert(documents), row)
    connection.execute(insert(sections), [{**key, "position": n, "content": one} for n, one in enumerate(its_sections)])
    connection.execute(insert(passages), [{**key, "position": n, **one} for n, one in enumerate(its_passages)])


def put_description(connection: Connection, description: Mapping[str, Any]) -> None:
    connection.execute(
        update(documents).where(documents.c.id == description["id"]).values(description=json.dumps(description))
    )


def delete_document(connection: Connection, document_id: str) -> None:
    connection.execute(delete(documents).where(documents.c.id == document_id))


def section_contents(connection: Connection, document_id: str, position: int | None = None) -> list[str]:
    query = select(sections.c.content).where(sections.c.document_id == document_id).order_by(sections.c.position)
    return list(connection.scalars(query if position is None else query.where(sections.c.position == position)))


def headings(connection: Connection, document_id: str) -> list[str]:
    return [json.loads(content)["heading"] for content in section_contents(connection, document_id)]


def passage_rows(connection: Connection, document_id: str) -> Sequence[Row[Any]]:
    query = select(passages.c.section, passages.c.start, passages.c.stop, passages.c.terms)
    return connection.execute(query.where(passages.c.document_id == document_id).order_by(passages.c.position)).all()
