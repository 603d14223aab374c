"""The review queue: what a steward can put right, with what matters most on top."""

import datetime
import json
from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel, Field

from probant.book.catalog import split_row_id
from probant.book.missing_rates import missing_rates
from probant.book.release.release import Book, Release, Row
from probant.book.release.rows import select_rows
from probant.model.answer import Number
from probant.model.plan import Language
from probant.service import Service
from probant.store.corrections import RULINGS, Change, last_correction, standing_corrections
from probant.workflows.stewardship.doubts import find_doubts
from probant.workflows.stewardship.doubts.doubt import KINDS, Doubt, Kind, doubt_words, problem_label
from probant.workflows.stewardship.names import name_key
from probant.workflows.stewardship.raw_rows import RawRows

_ITEMS = Path(__file__).with_name("queue.sql").read_text("utf-8")
_RANK = "verdicts desc, at_stake desc nulls first, abs(value) desc, source, part_no, line, counterparty_no, doubt_no"
# One pass over the rows gives both some items and the `count` of each kind, which come last.
_RANKED = f"""{_ITEMS},
    page as (from items where kind = coalesce($2, kind) order by {_RANK} limit $3 offset $4)
    from (
        select page.*, files.row_prefix || line as row, name, counterparty_key, counterparty_id, id_source
        from page
        left join dim_files as files using (source, part_no)
        left join dim_counterparties as counterparties using (counterparty_no)
        union all by name
        select kind, count(*) as count from items group by kind
    )
    order by count nulls first, {_RANK}
"""
_LINES = "(select unnest(?::json::int[]))"
_VERSIONS = f"select line from fct_rows where winner_line in {_LINES} and (reasons != 'superseded' or has_legs)"
_ON_LINES = f"(from fct_rows where line in {_LINES})"
_CANDIDATES = f"""
    select links.counterparty_no, subjects.counterparty_key, subjects.name, subjects.counterparty_id, subjects.id_source
    from fct_memberships as links join dim_counterparties as subjects on links.subject_no = subjects.counterparty_no
    where level = 'counterparty' and not is_certain and links.counterparty_no in {_LINES} order by subjects.name, 2
"""
_OWN_ROWS = f"""(
    from fct_rows where status = 'kept' and counterparty_no in {_LINES}
    qualify row_number() over (partition by counterparty_no order by abs(value) desc, source, part_no, line) <= 10
)"""
_FINDINGS = "select rule || ': ' || reason as text from fct_rule_findings where source = ? and row_id = ? order by 1"
_REMEMBERED_ITEMS = 200
_CANDIDATES_SAID = 5
_DOUBTS = ("has_conflict", "possible_duplicate", "currency_doubtful", "negative_amount", "rule_flagged")


class QueuedRow(BaseModel):
    row: str
    source: str
    file: str
    line: int
    status: str
    value: Number | None
    typed: dict[str, str] = Field(description="The cells that are not blank, as the file has them.")


class Item(BaseModel):
    rank: int
    kind: Kind
    name: str | None = Field(description="The counterparty, or the unresolved name.")
    problems: list[str] = Field(description="A row's reasons and flags, or the code of another doubt.")
    findings: list[str] = Field([], description="For a row: each rule of the bank's own that lists it, and why.")
    text: str = Field(description="What is in doubt, in a sentence.")
    verdicts: int = Field(description="How many undetermined verdicts its doubt enters into.")
    at_stake: Number | None = Field(description="How far it can move a figure. Null if nothing bounds that.")
    value: Number | None
    rows: list[QueuedRow] = Field(description="The row, then for a conflict its other versions. None for a name.")
    own_rows: list[QueuedRow] = Field([], description="For a name that is like no other: its largest rows.")
    candidates: list[str] = Field([], description="For a name: who it may be.")
    actions: list[str] = Field([], description="Decisions that settle it, beside those on a row or a name.")
    decision: dict[str, str] = Field({}, description="Their fields. An empty one is the steward's to give.")
    fails_check: bool = Field(False, description="Whether it fails `probant check` though no verdict hangs on it.")
    advice: str = Field(default="", description="What to do, where no correction is the remedy.")
    is_decided: bool = Field(description="Whether it has a correction that awaits a build.")


class Queue(BaseModel):
    release: str
    date: datetime.date
    currency: str
    counts: dict[Kind, int] = Field(description="Of the whole queue.")
    items: list[Item]
    seen: int = Field(description="The last correction so far. A decision that sends it back undoes no later one.")
    failing: list[str] = Field(description="Of the whole queue: the doubts that fail `probant check` by themselves.")

    def count_of(self, kind: Kind | None) -> int:
        return self.counts[kind] if kind else sum(self.counts.values())

    def tally(self, language: Language) -> str:
        """How many there are of each kind that occurs, in words."""
        words = doubt_words(language)
        counts = {words.say(f"kind.{kind}"): words.number(count) for kind, count in self.counts.items() if count}
        return ", ".join(f"{kind} {count}" for kind, count in counts.items())


def review_queue(
    service: Service,
    day: datetime.date | None = None,
    kind: Kind | None = None,
    *,
    offset: int = 0,
    limit: int = 50,
    release_id: str | None = None,
    language: Language = "en",
) -> Queue:
    """A page of the queue, ranked by the verdicts and then the money that hang on each item."""
    release, seen = service.release(release_id), last_correction(service.store)
    book = release.book(day)
    doubts = find_doubts(release, book)
    counts, found = _ranked(book, _for_ranking(doubts), kind, offset, limit)
    details = _Details(service, release, book, found, doubts, language)
    return Queue(
        release=release.id,
        date=book.date,
        currency=book.policy.reporting_currency,
        counts={one: counts.get(one, 0) for one in KINDS},
        items=[details.item(rank, one) for rank, one in enumerate(found, offset + 1)],
        seen=seen,
        failing=[one.text(details.words, book.policy.reporting_currency) for one in doubts if one.fails_check],
    )


def _ranked(book: Book, given: str, kind: Kind | None, offset: int, limit: int) -> tuple[dict[Kind, int], list[Row]]:
    """The count of each kind, and a page. Its neighbours are ranked with it, and remembered."""
    skipped = offset % _REMEMBERED_ITEMS
    fetch = book.recall if skipped + limit <= _REMEMBERED_ITEMS else book.fetch
    rows = fetch(_RANKED, (given, kind, max(skipped + limit, _REMEMBERED_ITEMS), offset - skipped))
    counts = {row["kind"]: row["count"] for row in rows if row["count"]}
    return counts, [row for row in rows if not row["count"]][skipped : skipped + limit]


def _for_ranking(doubts: list[Doubt]) -> str:
    entries = [
        {"doubt_no": number, "kind": one.kind, "at_stake": one.at_stake, "owners": one.owners}
        for number, one in enumerate(doubts)
    ]
    return json.dumps(entries, default=str)


class _Details:
    """All that a page's items show beyond their rank, fetched once for the page."""

    def __init__(
        self, service: Service, release: Release, book: Book, found: list[Row], doubts: list[Doubt], language: Language
    ) -> None:
        self.directory = release.contents.directory if any(one["kind"] == "name" for one in found) else None
        self.book, self.doubts, self.words = book, doubts, doubt_words(language)
        self.missing_rates = missing_rates(book, language)
        shown = [row_id for one in found if one["doubt_no"] is not None for _, row_id in doubts[one["doubt_no"]].rows]
        lines = [one["line"] for one in found if one["row"]] + [split_row_id(one)[1] for one in shown]
        lines += [one["line"] for one in book.fetch(_VERSIONS, [json.dumps(lines)])]
        self.rows: dict[tuple[str, str], Row] = {}
        self.versions: dict[tuple[str, str], list[Row]] = defaultdict(list)
        query = f"{select_rows(book.policy, _ON_LINES, 'r.has_legs')} order by r.part_no, r.line"
        for row in book.fetch(query, [json.dumps(lines)]):
            self.rows[row["source"], row["row"]] = row
            if row["kept_row"] and (row["reasons"] != ["superseded"] or row["has_legs"]):
                self.versions[row["source"], row["kept_row"]].append(row)
        names = [one["counterparty_no"] for one in found if one["kind"] == "name" and one["doubt"] != "crowd"]
        self.candidates = _candidates(book, names)
        self.own_rows = _own_rows(book, [number for number in names if not self.candidates[number]])
        ids = [*(row for _, row in self.rows), *(row["row"] for rows in self.own_rows.values() for row in rows)]
        self.raw = RawRows(service.workspace, book.entry.deliveries, ids, book.policy.all_fields)
        built = {one["id"] for one in release.manifest.corrections}
        self.pending = [one for one in standing_corrections(service.store) if one.id not in built]
        holders = {None, *(one.id for one in book.entry.deliveries)}
        self.decided = {one.row_id or name_key(one.name or "") for one in self.pending if one.delivery in holders}

    def item(self, rank: int, found: Row) -> Item:
        about = self._of_doubt if found["doubt_no"] is not None else self._of_row if found["row"] else self._of_name
        fields = {field: found[field] for field in ("kind", "name", "verdicts", "at_stake", "value")} | about(found)
        rows, decision = fields.pop("rows", []), fields.get("decision", {})
        marks = [name_key(found["name"])] if found["kind"] == "name" else [row["row"] for row in rows]
        own = self.own_rows[found["counterparty_no"]] if found["kind"] == "name" else []
        is_decided = not self.decided.isdisjoint(marks) or self._is_pending(decision)
        is_decided |= bool(own) and self.decided.issuperset(row["row"] for row in own)
        shown = {"rows": [*map(self._queued, rows)], "own_rows": [*map(self._queued, own)]}
        return Item(**fields | shown, rank=rank, is_decided=is_decided)

    def _of_row(self, found: Row) -> Row:
        key = found["source"], found["row"]
        row = self.rows[key]
        problems = _problems(row, found)
        said = ", ".join(problem_label(code, self.words.language) for code in problems)
        is_listed = "own_rule" in row["reasons"] or "rule_flagged" in row["flags"]
        findings = [one["text"] for one in self.book.fetch(_FINDINGS, key)] if is_listed else []
        said += f" ({'; '.join(findings)})" if findings else ""
        slots = {"name": found["name"], "file": row["file"], "line": row["line"], "problems": said}
        return {
            "problems": problems,
            "findings": findings,
            "text": self.words.say("text.named_row" if found["name"] else "text.row", **slots),
            "advice": self.missing_rates.get((row["source"], row["currency"]), "") if "no_rate" in problems else "",
            "rows": [row, *(self.versions[key] if found["kind"] == "conflict" else [])],
            **_rulings(row, found),
        }

    def _of_name(self, found: Row) -> Row:
        name, label, others = found["name"], self._label(found), self.candidates[found["counterparty_no"]]
        if found["doubt"] == "crowd":
            text = self.words.counted("text.crowd", found["bearers"], name=name)
            decision = {"name": name, "counterparty": name}
            return {"problems": ["crowd"], "text": text, "actions": ["confirm", "deny"], "decision": decision}
        said = self.words.listed([_with_number(one) for one in others[:_CANDIDATES_SAID]], "or")
        return {
            "problems": [found["doubt"]],
            "text": self.words.say(
                "text.name" if said else "text.lone_name", name=_with_number(found), candidates=said
            ),
            "candidates": [self._label(one) for one in others],
            "decision": {"name": label},
        }

    def _label(self, party: Row) -> str:
        """What a decision may call it: its name, or its key where others bear that name."""
        assert self.directory
        return self.directory.label(self.directory.bearer_of(party["counterparty_key"]))

    def _of_doubt(self, found: Row) -> Row:
        doubt = self.doubts[found["doubt_no"]]
        return {
            "problems": [doubt.problem],
            "text": doubt.text(self.words, self.book.policy.reporting_currency),
            "rows": [self.rows[place] for place in doubt.rows],
            **{field: getattr(doubt, field) for field in ("actions", "decision", "fails_check")},
        }

    def _is_pending(self, decision: dict[str, str]) -> bool:
        """Whether a decision with these fields awaits a build."""
        fields = {name: text for name, text in decision.items() if text and name in Change.model_fields}
        if "deal" not in decision and "other_source" not in decision:
            return bool(fields) and any(one.model_dump(include=set(fields)) == fields for one in self.pending)
        sources = {decision["source"], decision.get("other_source")}
        rulings = (one for one in self.pending if one.kind in RULINGS and one.deal in (None, decision.get("deal")))
        return any({one.source, one.other_source} == sources for one in rulings)

    def _queued(self, row: Row) -> QueuedRow:
        typed = {field: text for field, text in self.raw.find(row["row"], row["source"]).cells.items() if text}
        return QueuedRow(**{field: row[field] for field in QueuedRow.model_fields if field in row}, typed=typed)


def _candidates(book: Book, numbers: list[int]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for row in book.fetch(_CANDIDATES, [json.dumps(numbers)]) if numbers else []:
        found[row["counterparty_no"]].append(row)
    return found


def _own_rows(book: Book, numbers: list[int]) -> dict[int, list[Row]]:
    """A test deal often comes under a name of its own, and is excluded from here."""
    found = defaultdict(list)
    query = f"{select_rows(book.policy, _OWN_ROWS, 'r.counterparty_no')} order by r.source, r.part_no, r.line"
    for row in book.fetch(query, [json.dumps(numbers)]) if numbers else []:
        found[row["counterparty_no"]].append(row)
    return found


def _with_number(party: Row) -> str:
    number = " ".join(filter(None, (party["id_source"], party["counterparty_id"])))
    return f"{party['name']} ({number})" if number else str(party["name"])


def _problems(row: Row, found: Row) -> list[str]:
    doubts = [flag for flag in row["flags"] if flag in _DOUBTS]
    marks = {"has_legs": "has_legs", "shared_deal": "shared_with", "mitigation_ignored": "is_mitigation_ignored"}
    doubts += [problem for problem, column in marks.items() if found[column]]
    # No flag marks the doubts that are left.
    return list(row["reasons"] or doubts or ["shared_id" if found["is_disputed"] else "has_rejected_version"])


def _rulings(row: Row, found: Row) -> Row:
    """The decisions that settle a row's doubt for later deliveries too."""
    deal = {"source": row["source"]} | ({"deal": row["exposure_id"]} if row["exposure_id"] else {})
    if found["shared_with"]:
        return {
            "actions": ["repeats", "prevails", "distinct"],
            "decision": deal | {"other_source": found["shared_with"]},
        }
    return {"actions": ["legs", "versions"], "decision": deal} if found["has_legs"] and row["exposure_id"] else {}
