"""The data under the figures: its quality, and what stewards corrected."""

from dataclasses import replace

from probant.book.build.entered_deals import entered_in
from probant.book.catalog import Delivery, split_row_id
from probant.book.seeds import describe_reason
from probant.language.advice import for_pages
from probant.model.answer import Answer
from probant.store.corrections import RULINGS, Correction, all_corrections
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.check import lateness
from probant.workflows.reporting.document import Badge, Cell, Kind, Section
from probant.workflows.reporting.doubts import doubts_of, tally
from probant.workflows.reporting.sections import table
from probant.workflows.stewardship.doubts.doubt import field_word
from probant.workflows.stewardship.summaries import other_side, ruling_text

_CORRECTIONS_PRINTED = 200
_DOUBTS_PRINTED, _DOUBTS_IN_WORKBOOK = 25, 1000


def quality_section(basis: Basis, total: Answer) -> Section:
    entry = basis.book.entry
    columns: dict[str, Kind] = {"source": "text", "delivered": "date"}
    columns |= {"loaded": "count", "kept": "count", "rejected": "count", "duplicate": "count"}
    columns |= {"value_kept": "money", "score": "share", "state": "verdict"}
    reasons: list[list[Cell]] = [
        [basis.words.say(f"reason.{reason}").capitalize(), describe_reason(reason, basis.words.language), count]
        for reason, count in sorted(entry.reasons.items(), key=lambda pair: -pair[1])
    ]
    queue = doubts_of(basis, _DOUBTS_IN_WORKBOOK)
    doubt_columns: dict[str, Kind] = {"doubt": "text", "at_stake": "money", "open_verdicts": "count"}
    doubts: list[list[Cell]] = [
        [for_pages(one.text, basis.words.language), one.at_stake, one.verdicts] for one in queue.items
    ]
    tables = [
        table(basis, "sources", columns, [_source(basis, delivery) for delivery in entry.deliveries]),
        table(basis, "reasons", {"reason": "text", "meaning": "text", "rows": "count"}, reasons),
        replace(table(basis, "doubts", doubt_columns, doubts), printed=_DOUBTS_PRINTED),
    ]
    remarks = [*(one.text for one in total.warnings), *tally(basis, queue)]
    return Section("quality", basis.say("section.quality"), tables, [Badge(text) for text in remarks])


def corrections_section(basis: Basis) -> Section:
    entry = basis.book.entry
    files = {part.row_prefix: part.file for one in entry.deliveries for part in one.parts}
    placed = {one.correction: one.rows[0] for one in entry.placed if not one.is_lapsed}
    holders = {None, *(one.id for one in entry.deliveries)}

    def touches(one: Correction) -> bool:
        if one.cells:
            return any(entered_in(delivery, [one]) for delivery in entry.deliveries)
        return not one.row_id or one.id in placed or (one.delivery in holders and split_row_id(one.row_id)[0] in files)

    applied = list(filter(touches, map(Correction.model_validate, basis.release.manifest.corrections)))
    built = {one.id for one in applied}
    since = [one for one in all_corrections(basis.service.store) if touches(one)]
    counts = {
        "unbuilt": sum((one.id in built) != one.is_active for one in since),
        "unapproved": sum(bool(one.proposer) for one in since),
    }
    columns: dict[str, Kind] = {"number": "count", "correction": "text", "reason": "text"}
    columns |= {"author": "text", "on": "date", "approver": "text"}
    rows: list[list[Cell]] = [
        [
            one.id,
            _said(basis, one, placed.get(one.id, one.row_id), files),
            one.reason,
            one.author,
            one.made_at.date(),
            _approver(one),
        ]
        for one in applied
    ]
    remarks = [Badge(basis.say(f"remark.{key}", count), "warn") for key, count in counts.items() if count]
    made = replace(table(basis, "corrections", columns, rows), printed=_CORRECTIONS_PRINTED)
    return Section("corrections", basis.say("section.corrections"), [made], remarks)


def _source(basis: Basis, delivery: Delivery) -> list[Cell]:
    rows, how = basis.book.entry.sources[delivery.source], lateness(basis, delivery)
    counts = (rows.rows_loaded, rows.rows_kept, rows.rows_rejected, rows.rows_duplicate)
    state = Badge(basis.say(f"status.{how or 'on_time'}"), "warn" if how else "within")
    return [delivery.source, delivery.date, *counts, rows.value_kept, rows.mean_score, state]


def _approver(one: Correction) -> str | None:
    return one.approval.author if one.approval else None


def _said(basis: Basis, one: Correction, row_id: str | None, files: dict[str, str]) -> str:
    if one.label:
        return basis.say(f"correction.{one.kind}", label=one.label, source=one.source)
    if one.kind in RULINGS or one.text or one.cells:
        return ruling_text(one, basis.words.language)
    if not row_id:
        known = basis.release.contents.directory.by_key.get(one.counterparty or "")
        return basis.say(
            f"correction.{one.kind}", name=one.name, other=other_side(one, known and known.name, basis.words.language)
        )
    prefix, line = split_row_id(row_id)
    kind = "blank" if one.kind == "set" and one.value is None else one.kind
    field = field_word(one.field or "", basis.words.language)
    return basis.say(f"correction.{kind}", file=files[prefix], line=line, field=field, value=one.value)
