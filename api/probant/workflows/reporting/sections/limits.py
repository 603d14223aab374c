"""Every limit that needs watching, each rule in full, and the excesses over them."""

import heapq
from dataclasses import replace
from datetime import date
from decimal import Decimal

from probant.book.release.release import Row
from probant.engine.limits.line import Ids, LimitLine
from probant.engine.limits.parties import party_lines
from probant.engine.limits.rules import rules_in_force
from probant.engine.limits.wording import rule_name, sentence
from probant.engine.quantities import upper_first
from probant.model.policy.limit_rules import BUILT_IN_RULES
from probant.workflows.limits.excesses import register
from probant.workflows.limits.reading import said
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Cell, Kind, Quantity, Ranged, Section, Table, Tone
from probant.workflows.reporting.sections import remarks_of, share, standing, table, verdict_on

_WARNINGS = ("no_limit", "rows_to_fix", "nameless_rows", "low_confidence", "unstated_fact")
_COUNTS_MORE = "select 1 from fct_subject_totals where (counted, counted_high) is distinct from (value, high) limit 1"
_MOST_USED = 3
_LINES: dict[str, Kind] = {"limit_name": "heading", "line": "text", "previous": "money", "value": "range"}
_LINES |= {"limit": "money", "headroom": "money", "use": "use", "verdict": "verdict"}
_TONES: dict[str, Tone] = {"approved": "warn", "awaiting": "undetermined", "outgrown": "breach", "expired": "breach"}


def limits_section(basis: Basis) -> Section:
    request, since = basis.request, basis.release.date_before(basis.book.date)
    now = _all_lines(basis, basis.book.date)
    before = {(one.rule, one.ids): one for lines in _all_lines(basis, since) for one in lines} if since else {}
    watched = [one for lines in now for one in _watched(basis, lines)]
    warning = basis.words.percent(request.oversight.early_warning)
    of_rules = [one for lines in now for one in lines if one.own]
    tables = [
        table(basis, "limits", _LINES, _rows(basis, watched, before), share=warning, count=_MOST_USED),
        _excesses(basis),
        replace(table(basis, "every_line", _LINES, _rows(basis, of_rules, before)), printed=0),
        *(replace(_everyone(basis, level), printed=0) for level in ("counterparty", "group")),
    ]
    remarks = [Badge(sentence(basis.words, one.figure(request)), "warn") for one in of_rules if one.fault]
    remarks += remarks_of(basis.answer("limits"), *_WARNINGS)
    if basis.book.fetch(_COUNTS_MORE):
        remarks.append(Badge(basis.say("remark.counted")))
    return Section("limits", basis.say("section.limits"), tables, remarks)


def _all_lines(basis: Basis, day: date) -> list[list[LimitLine]]:
    book = basis.release.book(day)
    rules = [rule.lines for rule in rules_in_force(basis.request, book)]
    return [*(party_lines(book, name) for name in BUILT_IN_RULES), *rules]


def _watched(basis: Basis, lines: list[LimitLine]) -> list[LimitLine]:
    most_used = heapq.nsmallest(_MOST_USED, lines, key=lambda one: one.rank[1])
    return [one for one in lines if one.status != "within" or one.is_near(basis.request) or one in most_used]


def _rows(basis: Basis, lines: list[LimitLine], before: dict[tuple[str, Ids], LimitLine]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for line in (one for one in lines if not one.fault):
        name, then = rule_name(basis.words, line.rule), before.get((line.rule, line.ids))
        if line.own:
            reading = said(line.own.plan, basis.release.contents, basis.words.language)
            name = basis.say(f"remark.rule_{'min' if line.is_floor else 'max'}", name=name, reading=reading)
        room = (line.limit - line.ends.value) * (-1 if line.is_floor else 1)
        amounts = [Quantity(one, line.unit) for one in (line.limit, room)]
        previous = Quantity(then.ends.value, line.unit) if then and not then.fault else None
        figures = [previous, Ranged(*line.ends, line.unit), *amounts, line.utilisation]
        label = line.label(basis.request) or basis.say("remark.in_all")
        badge = standing(basis, line.vetted(basis.request).figure(basis.request))
        rows.append([name, label, *figures, badge])
    return rows


def _excesses(basis: Basis) -> Table:
    """Those that still matter: one that has ended stays for as long as its line is over."""
    rows: list[list[Cell]] = []
    for one in register(basis.service, basis.request):
        if one.state not in ("withdrawn", "lapsed") and not (one.state == "expired" and one.overrun == 0):
            amounts = [None if amount is None else Quantity(amount, one.unit) for amount in (one.amount, one.overrun)]
            people = [one.owner, one.author, one.approval.author if one.approval else None]
            state = Badge(basis.say(f"excess.{one.state}"), _TONES.get(one.state, "plain"))
            rows.append([one.id, upper_first(one.name), *amounts, one.until, *people, one.reason, state])
    columns: dict[str, Kind] = {"number": "count", "limit_name": "text", "allowed": "money", "overrun": "money"}
    columns |= {"until": "date", "owner": "text", "author": "text", "approver": "text", "reason": "text"}
    return table(basis, "excesses", columns | {"state": "verdict"}, rows)


def _everyone(basis: Basis, level: str) -> Table:
    """Those with no limit too."""

    def line(row: Row) -> list[Cell]:
        value, limit = row["counted"], row["limit_amount"]
        room: Decimal | None = None if limit is None else limit - value
        counted = Ranged(value, row["counted_low"], row["counted_high"])
        badge = verdict_on(basis, row, level)
        return [row["name"], counted, limit, room, share(value, limit), badge]

    columns: dict[str, Kind] = {level: "text", "exposure": "range", "limit": "money", "headroom": "money"}
    rows = list(map(line, basis.everyone(level)))
    return table(basis, f"every_{level}", columns | {"use": "use", "verdict": "verdict"}, rows)
