"""What moved since the date before, and since the figures were signed."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from probant.engine.restatements.differences import Move, moves
from probant.engine.restatements.restatement import Restatement, restatement
from probant.model.answer import Answer
from probant.store.signoffs import Signoff
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Kind, Section, Table
from probant.workflows.reporting.sections import remarks_of, table, verdict

_MOVERS_PRINTED = 15
_RESTATED_PRINTED = 50


def changes_section(basis: Basis, change: Answer) -> Section:
    since, title = basis.release.date_before(basis.book.date), basis.say("section.changes")
    remarks = remarks_of(change, "sources_differ", "rows_left_out_before")
    if since is None:
        return Section("changes", title, [], [Badge(remark.text) for remark in remarks])
    basis.release.check_files(since)
    moved, _ = moves(basis.release, basis.book, basis.release.manifest.books[since])
    movers = [one for one in moved if one.measure == "counterparty" and one.difference]
    movers.sort(key=lambda one: -abs(one.difference or Decimal(0)))
    tables = [
        _moves(basis, "verdicts", [one for one in moved if one.changes_verdict], date=basis.words.day(since)),
        replace(_moves(basis, "movers", movers, date=basis.words.day(since)), printed=_MOVERS_PRINTED),
    ]
    return Section("changes", title, [*([] if change.refusal else [_bridge(basis, change, since)]), *tables], remarks)


def restatement_section(basis: Basis, signoffs: list[Signoff]) -> Section | None:
    """Against the last sign-off of another release, and for a signed release against the one in use."""
    own = [one for one in signoffs if one.release == basis.release.id]
    others = [one for one in signoffs if one.release != basis.release.id]
    section = Section("restatement", basis.say("section.restatement"), [])
    if others and (found := restatement(basis.release, others[-1], most=None)):
        _add(basis, section, "accepted" if own and own[-1].entry > others[-1].entry else "open", found)
    elif own and (found := restatement(basis.service.release(), own[-1], most=None)):
        _add(basis, section, "later", found)
    return section if section.remarks else None


def _add(basis: Basis, section: Section, case: str, found: Restatement) -> None:
    signed, words = found.signoff, basis.words
    names = {"author": signed.author, "on": words.day(signed.made_at.date()), "signed": signed.release}
    said = [basis.say(f"restated.{case}", release=found.release, **names)]
    if found.total is not None:
        totals = {"before": words.money(signed.total, signed.currency), "now": words.money(found.total, found.currency)}
        difference = "" if found.difference is None else words.money(found.difference, found.currency, signed=True)
        said.append(basis.say("restated.total", **totals) + (f" ({difference})." if difference else "."))
    if not found.moves:
        said.append(basis.say("restated.splits" if found.is_comparable else "restated.incomparable"))
    section.remarks.append(Badge(" ".join(said), "plain" if case == "accepted" else "warn"))
    if found.moves:
        section.tables.append(replace(_moves(basis, "restated", found.moves), printed=_RESTATED_PRINTED))


def _bridge(basis: Basis, change: Answer, since: date) -> Table:
    whole, *steps = change.figures
    ends, day = whole.steps or {}, basis.words.day
    rows: list[list[Cell]] = [[basis.say("bridge.total", date=day(since)), None, ends["before"]]]
    rows += [[basis.say(f"bridge.{step.subject}"), step.value, None] for step in steps]
    rows.append([basis.say("bridge.total", date=day(basis.book.date)), whole.value, ends["now"]])
    made = table(basis, "bridge", {"item": "text", "difference": "change", "exposure": "money"}, rows)
    return replace(made, note=change.statement.partition("\n")[0] if whole.low != whole.high else "")


def _moves(basis: Basis, key: str, moved: list[Move], **slots: object) -> Table:
    columns: dict[str, Kind] = {"name": "text", "measure": "text", "before": "money", "now": "money"}
    columns |= {"difference": "change", "verdict_before": "verdict", "verdict_now": "verdict"}
    rows: list[list[Cell]] = [
        [
            *(one.name, _measure(basis, one), one.before, one.now, one.difference),
            *(verdict(basis, one.status_before), verdict(basis, one.status_now)),
        ]
        for one in moved
    ]
    if key == "movers":  # All are counterparties.
        del columns["measure"]
        rows = [[name, *figures] for name, _, *figures in rows]
    return table(basis, key, columns, rows, **slots)


def _measure(basis: Basis, move: Move) -> str:
    """With what else moved, where the figure itself does not show it."""
    measure = basis.say(f"measure.{move.measure}")
    if None not in (move.before, move.now) and move.limit_before != move.limit_now:
        return basis.say("measure.limit_moved", measure=measure)
    return basis.say("measure.range_moved", measure=measure) if move.before == move.now else measure
