"""The rows behind a figure, page by page."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from probant.book.catalog import ENTERED
from probant.book.release.release import Book, Row
from probant.book.release.rows import column_label, select_rows
from probant.engine.compiler.queries import render
from probant.engine.compiler.relations import EXPOSURE
from probant.engine.intent import Trail
from probant.engine.intents import intent_named
from probant.engine.quantities import upper_first
from probant.engine.request import Request
from probant.model.answer import Figure
from probant.model.fields import Field as BookField

_ROW_DEFAULTS: dict[str, Any] = {"doubtful": False, "status": "kept", "reason": None, "row": None}
_ROW_DEFAULTS |= {"added": (EXPOSURE,), "used": (), "sign": 1}
_ORDER = "r.source, r.part_no, r.line"
_NO_LIMIT = 10**12


class EvidencePage(BaseModel):
    rows: list[dict[str, Any]] = Field(description="Largest first. For an exposure or a total, `value` adds up to it.")
    left_out: list[dict[str, Any]] = Field(description="The rows that widen the range, each with its `low` and `high`.")
    corrections: list[dict[str, Any]] = Field(description="The stewards' corrections to the rows of this page.")
    used: dict[str, str] = Field(
        default={}, description="In an analysis: the keys of a row that it read, with their names."
    )
    next: str | None


def evidence_of(request: Request, figure: Figure, index: int, offset: int, limit: int) -> EvidencePage:
    trails = intent_named(request.plan.intent).trails(request, figure, index)
    # One row more than a page tells whether another page follows.
    rows = _page(request, trails, offset, limit + 1)
    left_out = _page(request, _doubts(trails), offset, limit + 1)
    has_more = max(len(rows), len(left_out)) > limit
    rows, left_out = rows[:limit], left_out[:limit]
    return EvidencePage(
        rows=rows,
        left_out=left_out,
        corrections=_corrections(request, rows + left_out),
        used=_used(request, trails[0]) if trails else {},
        next=f"{figure.evidence}?offset={offset + limit}" if has_more else None,
    )


class EvidenceSize(NamedTuple):
    rows: int
    total: Decimal
    rows_in_doubt: int


def size_of_evidence(request: Request, figure: Figure, index: int) -> EvidenceSize:
    """Over all the pages."""
    trails = intent_named(request.plan.intent).trails(request, figure, index)
    rows, doubts = ([_size(request, one) for one in some] for some in (trails, _doubts(trails)))
    total = sum((one["total"] for one in rows), Decimal(0))
    return EvidenceSize(sum(one["count"] for one in rows), total, sum(one["count"] for one in doubts))


def _size(request: Request, trail: Trail) -> Row:
    book, arguments = trail.book or request.book, _ROW_DEFAULTS | {"scope": trail.scope} | trail.arguments
    limit = None if trail.template == "evidence_rows" else _NO_LIMIT  # With none, that one does not sort.
    sql, params = render(book, trail.template, **{"offset": 0, "limit": limit} | arguments)
    return book.fetch(f"select count(*) as count, coalesce(sum(value), 0) as total from ({sql})", params)[0]


def _doubts(trails: list[Trail]) -> list[Trail]:
    return [
        replace(one, template="evidence_rows", arguments=one.arguments | {"doubtful": True})
        for one in trails
        if one.has_doubts
    ]


def _page(request: Request, trails: list[Trail], offset: int, limit: int) -> list[Row]:
    """The trails run one after the other."""
    rows: list[Row] = []
    for trail in trails:
        book, arguments = trail.book or request.book, _ROW_DEFAULTS | {"scope": trail.scope} | trail.arguments
        page = {"offset": offset, "limit": limit - len(rows)}
        found = _fetch(book, trail.template, page | arguments) if len(rows) < limit else []
        rows += [row | {"date": book.date.isoformat()} for row in found] if trail.book else found
        if not found and offset and trail is not trails[-1]:
            sql, params = render(book, trail.template, **arguments, limit=None)
            offset -= book.fetch(f"select count(*) as passed from ({sql})", params)[0]["passed"]
        else:
            offset = 0
    return rows


def _fetch(book: Book, template: str, arguments: dict[str, Any]) -> list[Row]:
    sql, params = render(book, template, **arguments)
    policy, labels = book.policy, {}
    if template == "evidence_crr":
        sql = select_rows(policy, f"({sql})", "r.row_value, r.net, r.steps") + f"order by r.value desc, {_ORDER}"
    elif template == "evidence_rows":
        labels = {f"used_{at}": label for at, field in enumerate(arguments["used"]) if (label := _label_of(field))}
        first = "r.high desc nulls first" if arguments["doubtful"] else "r.value desc nulls last"
        sql = select_rows(policy, f"({sql})", ", ".join(f"r.{name}" for name in labels)) + f"order by {first}, {_ORDER}"
    return [
        {labels.get(name) or column_label(name, policy): _as_json(cell) for name, cell in row.items()}
        for row in book.fetch(sql, params)
    ]


def _used(request: Request, trail: Trail) -> dict[str, str]:
    fields: tuple[BookField, ...] = trail.arguments.get("used", ())  # type: ignore[assignment]
    shown = (
        one
        for one in fields
        if one.name not in ("counterparty", "deal") and (one.name != "exposure" or len(fields) > 1)
    )
    labels = {
        one: one.name if one.origin == "core" else column_label(one.column, request.release.policy) for one in shown
    }
    return {
        _label_of(one) or label: upper_first(one.wording[request.words.language].label) for one, label in labels.items()
    }


def _label_of(field: BookField) -> str | None:
    """For a field that an analysis used, and that a row does not show as it was used: money is then converted."""
    if field.type == "money":
        return f"{field.name}_value"
    return field.name if field.origin in ("derived", "earlier") else None


def _as_json(cell: object) -> object:
    if isinstance(cell, dict):
        return {name: _as_json(one) for name, one in cell.items()}
    if isinstance(cell, Decimal):
        whole, _, fraction = f"{cell:f}".partition(".")
        return f"{whole}.{fraction.rstrip('0').ljust(2, '0')}"
    return cell.isoformat() if isinstance(cell, date) else cell


def _corrections(request: Request, rows: list[Row]) -> list[dict[str, Any]]:
    """Those to the rows themselves, and the names that were confirmed as their counterparties."""
    ids, names = {row["row"] for row in rows}, {row["counterparty"] for row in rows}
    places = {(row["source"], row["row"]) for row in rows}
    placed = {
        one.correction for one in request.book.entry.placed if any((one.source, row) in places for row in one.rows)
    }
    return [
        one
        for one in request.release.manifest.corrections
        if one["id"] in placed
        or f"{ENTERED.row_prefix}{one['id']}" in ids
        or (one["row_id"] in ids and not one.get("delivery"))
        or (
            one["kind"] == "confirm_name"
            and (heir := request.directory.by_key.get(one["counterparty"]))
            and heir.name in names
        )
    ]
