"""Checking the lines that state a sum or a count against the rows: what is no row, what is missed, what is in doubt."""

import functools
import itertools
import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from probant.book.catalog import Part, Remark
from probant.intake.formats.grid import Record
from probant.intake.layout.claims import Claim
from probant.intake.layout.columns import is_blank
from probant.intake.layout.hidden_sums import Traits, hidden_sums, sections_of
from probant.intake.layout.lines import Kind
from probant.intake.layout.sheet_pass import Scan
from probant.intake.layout.spans import Match, Rates, Spans, Stated
from probant.intake.layout.sum_or_row import Sifting, is_near, sift
from probant.intake.layout.sums import stretches_by_currency
from probant.intake.layout.values import read_amounts
from probant.intake.questions import confirm

_ROW = "file_row_number, part_no, line, counterparty, amount, exposure_id, product"
_A_GROUP = re.compile(r"(?i)\b(groupe?|gruppe|konzern)\b")
_MISSES_TOLD = 20
_MOST_FOOTERS = _MOST_FLUKES = 5
_MOST_ROWS_SEARCHED = 10_000


@dataclass
class Verdict:
    dropped: list[tuple[Kind, Claim]] = field(default_factory=list)  # Landed lines that proved not to be rows.
    remarks: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Row(NamedTuple):
    position: int
    part_no: int
    line: int
    name: str | None
    figure: str | None
    exposure_id: str | None
    product: str | None


def check_totals(database: DuckDBPyConnection, scan: Scan, parts: list[Part], rates: Rates) -> Verdict:
    return _Checker(database, scan, parts, functools.cache(rates)).verdict()


class _Checker:
    def __init__(self, database: DuckDBPyConnection, scan: Scan, parts: list[Part], rates: Rates) -> None:
        self.database, self.scan, self.rates, self.found = database, scan, rates, Verdict()
        self.parts = {part.part_no: part for part in parts}

    def verdict(self) -> Verdict:
        lines = self._read([claim for claim in self.scan.claims if claim.kind is not Kind.COUNT])
        if not self.scan.claims:
            self._doubt_hidden_sums()
            return self.found
        sifted = self._sift(lines)
        if not sifted.judge and (headings := self._plain_headings(sifted)):
            again = self._sift(sorted(lines + headings, key=lambda one: one.claim.position), headings)
            sifted = again if again.is_settled else sifted
        self.found.dropped = sifted.dropped
        for one, match in sifted.doubts:
            is_likely = bool(match and one.claim.label and (match.holds or is_near(one, match)))
            self._remark("doubtful_total", one, match, is_likely=is_likely and not one.claim.has_id)
        if sifted.judge:
            self.found.notes.append(f"The rows add up to the file's own total, {sifted.judge.amount:,.2f}.")
        else:
            self._tell_misses(sifted)
            self._doubt_what_follows(sifted)
            self._doubt_hidden_sums()
        self._check_counts(sifted)
        return self.found

    def _read(self, claims: list[Claim]) -> list[Stated]:
        lines = []
        for part_no, own in itertools.groupby(claims, lambda claim: claim.part_no):
            if part := self.parts.get(part_no):
                some = list(own)
                amounts = read_amounts([claim.figure for claim in some], part.decimal_mark, part.scale)
                lines += [
                    Stated(one, amount, part.scale)
                    for one, amount in zip(some, amounts, strict=True)
                    if amount is not None
                ]
        return lines

    def _sift(self, lines: list[Stated], more: list[Stated] | None = None) -> Sifting:
        scan = replace(self.scan, claims=self.scan.claims + [one.claim for one in more or []])
        positions = {*scan.breaks, scan.rows, *(claim.position + after for claim in scan.claims for after in (0, 1))}
        positions |= set(itertools.accumulate(table.rows for _, table in scan.tables))
        stretches = stretches_by_currency(self.database, list(self.parts.values()), positions)
        return sift(lines, lambda: Spans(scan, stretches, self.rates))

    def _plain_headings(self, sifted: Sifting) -> list[Stated]:
        """Where rows are a name and an amount, only a total that they overshoot shows that some are sums of others."""
        last = [match for _, match in sifted.totals + sifted.doubts if match and match.gap < -match.tolerance]
        if not last or self.scan.rows > _MOST_ROWS_SEARCHED:
            return []
        return [one for one, _ in sections_of(self._as_lines(self._rows("true"), Kind.HEADING_IF_SUM))]

    def _doubt_hidden_sums(self) -> None:
        """With no total to judge by, they may as well be companies. Those of a large file are too many to review."""
        rows = self._rows(f"exposure_id is null and file_row_number < {_MOST_ROWS_SEARCHED}")
        lines = self._as_lines(rows, Kind.ROW_IN_DOUBT) if len(rows) > 2 else []
        sums = hidden_sums(lines, _traits(rows))
        if self.scan.rows > _MOST_ROWS_SEARCHED and len(sums) > _MOST_FLUKES:
            confirm("hidden_sums", "", line=sums[0].claim.record.line, name=sums[0].claim.name)
            return
        told = {(one.sheet, one.line) for one in self.found.remarks if one.code == "doubtful_total"}
        for one in sums:
            if (self.parts[one.claim.part_no].sheet, one.claim.record.line) not in told:
                self._remark("doubtful_total", one, None)

    def _tell_misses(self, sifted: Sifting) -> None:
        """A total within another that is missed is left out, so that what they lack adds up."""
        missed = [(one, match) for one, match in sifted.totals if not match.holds]
        missed += [
            (one, match)
            for one, match in sifted.doubts
            if match and not match.holds and (match.gap > 0 or is_near(one, match))
        ]
        outer: list[tuple[Stated, Match]] = []
        for one, match in sorted(missed, key=lambda pair: (pair[1].start, -pair[1].end)):
            # One that may be a company gives way to no other, and none to it: a decision may take it back.
            sure = next((wide for line, wide in reversed(outer) if not line.claim.is_landed), None)
            if not sure or match.end > sure.end or match.gap > max(sure.gap, Decimal(0)):
                outer.append((one, match))
        for one, match in outer[:_MISSES_TOLD]:
            self._remark("control_total", one, match)
        if rest := outer[_MISSES_TOLD:]:
            whole = sifted.spans.sums.between(0, self.scan.rows)
            gap = sum((match.gap for _, match in rest if match.gap > 0), Decimal(0)) or rest[0][1].gap
            self._add(code="control_total", expected=whole + gap, found=whole)

    def _doubt_what_follows(self, sifted: Sifting) -> None:
        """After a total of all the rows above it, a few lines with no id may be footers."""
        held = [(one, match) for one, match in sifted.totals + sifted.doubts if match and match.holds]
        if len(held) != 1 or held[0][1].start or held[0][0].claim.label not in ("total", "grand_total"):
            return
        total, match = held[0]
        rows = self._rows(f"file_row_number >= {total.claim.after} limit {_MOST_FOOTERS + 1}")
        if len(rows) <= _MOST_FOOTERS and not any(row.exposure_id for row in rows):
            for one in self._as_lines(rows, Kind.ROW_IN_DOUBT):
                self._remark("doubtful_total", one, None)
        elif not sifted.doubts:
            whole = sifted.spans.sums.between(0, self.scan.rows)
            self._remark("control_total", total, match._replace(end=self.scan.rows, found=whole))

    def _check_counts(self, sifted: Sifting) -> None:
        counts = [claim for claim in self.scan.claims if claim.kind is Kind.COUNT]
        stated = [count for count in read_amounts([claim.figure for claim in counts]) if count is not None]
        rows = self.scan.rows - len(sifted.dropped)
        if stated and {rows, rows - len(sifted.doubts)}.isdisjoint((stated[-1], sum(stated))):
            expected = min(stated[-1], sum(stated, Decimal(0)), key=lambda count: abs(count - rows))
            self._add(code="control_rows", expected=int(expected), found=rows, line=counts[-1].record.line)

    def _rows(self, condition: str) -> list[_Row]:
        query = f"select {_ROW} from landed where {condition}"
        return sorted(map(_Row._make, self.database.execute(query).fetchall()))

    def _as_lines(self, rows: list[_Row], kind: Kind) -> list[Stated]:
        """Those that state nothing by themselves."""
        claimed = {claim.position for claim in self.scan.claims if claim.is_landed}
        return self._read(
            [
                Claim(kind, row.part_no, row.position, Record(row.line, [row.name, row.figure]), row.figure, row.name)
                for row in rows
                if row.name and row.figure and not row.exposure_id and row.position not in claimed
            ]
        )

    def _remark(self, code: str, one: Stated, match: Match | None, **more: Any) -> None:
        claim = one.claim
        more |= {"line": claim.record.line, "sheet": self.parts[claim.part_no].sheet, "label": claim.name}
        if match:
            more |= {"currency": match.currency, "tolerance": match.tolerance}
        if code == "doubtful_total":
            more |= {"part_nos": [claim.part_no]}
        elif match and match.rows:
            first, last = (self._rows(f"file_row_number = {place}")[0] for place in (match.start, match.end - 1))
            part_nos = [number for number in self.parts if first.part_no <= number <= last.part_no]
            more |= {"part_nos": part_nos, "first_line": first.line, "last_line": last.line}
        self._add(code=code, expected=one.amount, found=match.found if match else one.amount, **more)

    def _add(self, **facts: Any) -> None:
        file = next(iter(self.parts.values())).file
        self.found.remarks.append(Remark.model_validate({"file": file, "part_nos": list(self.parts)} | facts))


def _traits(rows: list[_Row]) -> Traits:
    blanks = {product for product in {row.product for row in rows} if is_blank((product or "").strip())}
    return [
        {row.position for row in rows if row.product in blanks},
        {row.position for row in rows if row.name and not row.name[0].isspace()},
        {row.position for row in rows if row.name and _A_GROUP.search(row.name)},
    ]
