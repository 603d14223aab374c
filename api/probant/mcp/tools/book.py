"""Tools that say what the book holds, so that a question can name it."""

import datetime
from collections import defaultdict

from pydantic import BaseModel, Field

from probant.book.release.directory import Counterparty
from probant.book.release.lookup import Likeness, look_up
from probant.book.release.release import Release
from probant.engine.catalog import catalog_of
from probant.mcp.tool import Arguments, Call, Id, Json, NextOffset, Offset, next_offset

_MOST_VALUES = 60
_TRAITS = """
    select counterparty_key, lei, counterparty_id, country, sector
    from dim_counterparties where list_contains(?, counterparty_key)
"""


class Search(Arguments):
    text: Id = Field(description="A name or a part of one, an alias, an LEI or a client number.")
    offset: Offset = 0
    limit: int = Field(default=10, ge=1, le=50, description="Counterparties per page.")


class Match(BaseModel):
    name: str
    match: Likeness = Field(description="Only `exact` is sure to be the one meant.")
    key: str = Field(description="It works as a subject in a plan, and tells namesakes apart.")
    lei: str | None = None
    counterparty_id: str | None = None
    country: str | None = None
    sector: str | None = None
    parent: str | None = None
    group: str | None = Field(default=None, description="Its top parent, where it has a parent.")
    is_listed: bool = Field(description="Whether the bank's reference list has it.")


class Matches(BaseModel):
    counterparties: list[Match]
    total: int
    next_offset: NextOffset
    note: str | None = None


class Overview(BaseModel):
    release: str
    dates: list[datetime.date] = Field(description="The reporting dates, oldest first.")
    reporting_currency: str
    limits: Json = Field(description="As the policy sets them.")
    counterparties: int
    fields: dict[str, str] = Field(description="Those that are loaded, each with its type.")
    segments: Json = Field(description="Each with its condition.")
    metrics: Json = Field(description="Each with its measure.")
    values: dict[str, list[str]] = Field(description="Of each category. Ordered ones run least first.")
    values_not_shown: dict[str, int] = Field(description="How many more there are. A `breakdown` lists them.")
    documents: dict[str, list[datetime.date]] = Field(description="Each with the days from which its versions apply.")
    documents_not_shown: int


def find_counterparty(call: Call, arguments: Search) -> Matches:
    """Find who a name, a misspelling, an LEI or a client number stands for, with their ids, parent and group.

    It gives no exposure: pass the `key` to `query`, or the name to `ask`. Only an `exact` match is certain.
    """
    release = call.service.release()
    found = look_up(release.contents.directory, arguments.text)
    page = found[arguments.offset : arguments.offset + arguments.limit]
    rows = release.book().fetch(_TRAITS, [[one.key for one, _ in page]]) if page else []
    traits = {row.pop("counterparty_key"): row for row in rows}
    matches = Matches(
        counterparties=[_match(release, one, likeness, traits.get(one.key, {})) for one, likeness in page],
        total=len(found),
        next_offset=next_offset(arguments.offset, arguments.limit, len(found)),
    )
    if not found:
        matches.note = "Nobody in the book has this name or id, or one like it. Try fewer words, or tell the user."
    elif found[0][1] != "exact":
        matches.note = "No exact match. These may be other firms: tell the user which one you take."
    return matches


def describe_book(call: Call, arguments: Arguments) -> Overview:
    """List the reporting dates, the reporting currency, the limits, the documents, and what a plan may name.

    Only these dates can be asked about. It gives no exposure.
    """
    release = call.service.release()
    catalog, documents = catalog_of(release, _MOST_VALUES), defaultdict(list)
    for version in call.service.library.versions() if call.service.has_documents else ():
        documents[version.name].append(version.date)
    return Overview(
        release=release.id,
        dates=release.dates,
        reporting_currency=release.policy.reporting_currency,
        limits=release.policy.limits.model_dump(mode="json", exclude_defaults=True),
        counterparties=len(release.contents.directory.by_key),
        fields={one.name: one.type for one in catalog.fields},
        segments={one.name: one.where for one in catalog.segments},
        metrics={one.name: one.measure for one in catalog.metrics},
        values={one.name: one.values for one in catalog.fields if one.values},
        values_not_shown={one.name: one.values_not_shown for one in catalog.fields if one.values_not_shown},
        documents=dict(list(documents.items())[:_MOST_VALUES]),
        documents_not_shown=max(0, len(documents) - _MOST_VALUES),
    )


def _match(release: Release, counterparty: Counterparty, likeness: Likeness, traits: Json) -> Match:
    directory = release.contents.directory
    known = {name: value for name, value in traits.items() if value}
    if parent := directory.parent_of(counterparty):
        known |= {"parent": parent.name, "group": directory.top(counterparty).name}
    return Match(
        name=counterparty.name, match=likeness, key=counterparty.key, is_listed=counterparty.is_listed, **known
    )
