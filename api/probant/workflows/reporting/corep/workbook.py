"""The working papers as a workbook, in which each amount is a link to the rows that add up to it."""

import io
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_range

from probant.book.spreadsheets import write_cell
from probant.engine.verdicts import cause_words, causes_of
from probant.language.advice import for_pages
from probant.model.errors import InputError
from probant.store import audit
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.corep import columns as c
from probant.workflows.reporting.corep.notes import (
    cautions,
    column_title,
    corep_words,
    empty_columns,
    identity,
    unfilled,
)
from probant.workflows.reporting.corep.papers import Client, Filer, Group, Papers, working_papers
from probant.workflows.reporting.corep.validation import Outcome, validate

_FIRST_ROW = 4  # Under a title, a caption, the columns' titles and their codes.
_MOST_ROWS, _MOST_LINKS = 1_048_576, 65_530  # Of a sheet.
_AMOUNTS = (*c.CODES, c.UNCLASSED, c.UNCLASSED_SUBSTITUTED)
_ROW_COLUMNS = ("client", "file", "line", "exposure_id", "borrower", "role", "product", "row")
_TOPICS = ("no_return", "links", "signs", "instruments", "in_group", "defaulted", "sources")


def issue_papers(basis: Basis, filer: Filer, user: str) -> tuple[bytes, list[Outcome]]:
    """The workbook, and how each validation rule came out. Issuing it is an audit entry."""
    basis.release.check_files(basis.book.date, thorough=True)
    papers = working_papers(basis, filer)
    if sum(len(group.whole.rows) for group in papers.groups) > _MOST_ROWS - _FIRST_ROW:
        raise InputError("The groups to report have more rows than a sheet holds.", "Use `probant export rows`.")
    outcomes, out = validate(papers), io.BytesIO()
    with (
        tempfile.TemporaryDirectory(prefix="probant-") as scratch,
        xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": scratch}) as workbook,
    ):
        _Writer(workbook, basis, papers).write(outcomes)
    told = {"release": basis.release.id, "date": basis.book.date, "papers": "corep", **filer.model_dump()}
    audit.record(basis.service.store, "report", user, told, ref=basis.release.id)
    return out.getvalue(), outcomes


class _Writer:
    def __init__(self, workbook: Any, basis: Basis, papers: Papers) -> None:
        self.workbook, self.basis, self.papers = workbook, basis, papers
        self.words, self.empty = corep_words(basis.words.language), empty_columns(basis)
        style = workbook.add_format
        self.title, self.muted = style({"bold": True, "font_size": 14}), style({"font_color": "#566274"})
        heading = {"bold": True, "font_color": "white", "bg_color": "#111D31", "text_wrap": True, "valign": "top"}
        self.heading, self.aside = style(heading), style(heading | {"bg_color": "#566274"})
        self.prose, self.hatched = style({"text_wrap": True, "valign": "top"}), style({"bg_color": "#E3E6EB"})
        self.money, self.ratio = style({"num_format": "#,##0.00"}), style({"num_format": "0.0000"})
        self.links = {
            is_ratio: style({"num_format": "0.0000" if is_ratio else "#,##0.00", "font_color": "#1F4FB0"})
            for is_ratio in (False, True)
        }

    def say(self, key: str, **slots: object) -> str:
        return self.words.say(f"corep_{key}", **slots)

    def write(self, outcomes: list[Outcome]) -> None:
        self._about(outcomes)
        self._limits()
        self._people()
        groups = [(group, group.whole) for group in self.papers.groups]
        members = [(group, member) for group in self.papers.groups for member in group.members]
        self._groups_and_members(groups, members)
        self._table("unfilled", ("place", "title", "why"), unfilled(self.basis, self.papers), (30, 60, 100))
        self._validation(outcomes)
        for key, lines in (("rows_c28", groups), ("rows_c29", members)):
            self._rows(key, [client for _, client in lines], of_member=lines is members)

    def _sheet(self, key: str, headers: Sequence[tuple[str, str]], widths: Iterable[int] = ()) -> Any:
        """Each header is a title and a code. One with no code is no part of COREP."""
        sheet, day = self.workbook.add_worksheet(self.say(f"tab.{key}")), self.words.day(self.basis.book.date)
        sheet.set_column(0, len(headers), 19)
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width)
        write_cell(sheet, 0, 0, self.say(f"title.{key}"), self.title)
        caption = self.say("title.caption", date=day, release=self.basis.release.id, currency=self.basis.currency)
        write_cell(sheet, 1, 0, caption, self.muted)
        has_codes = any(code for _, code in headers)
        sheet.set_row(2, 64 if has_codes else 16)
        for row, texts in enumerate(zip(*headers, strict=True), 2):
            for place, text in enumerate(texts if row == 2 or has_codes else ()):
                write_cell(sheet, row, place, text, self.heading if headers[place][1] or not has_codes else self.aside)
        sheet.freeze_panes(_FIRST_ROW, 1)
        sheet.set_landscape()
        return sheet

    def _table(self, key: str, titles: Sequence[str], rows: Iterable[Sequence[Any]], widths: Iterable[int]) -> Any:
        sheet = self._sheet(key, [(self.say(f"heading.{title}"), "") for title in titles], widths)
        sheet.fit_to_pages(1, 0)
        for number, row in enumerate(rows, _FIRST_ROW):
            self._cells(sheet, number, 0, row, self.prose)
        return sheet

    def _cells(self, sheet: Any, row: int, first: int, cells: Iterable[Any], style: Any = None) -> None:
        for place, cell in enumerate(cells, first):
            if cell is not None:
                write_cell(sheet, row, place, cell, style if isinstance(cell, str | int) else self.money)

    def _about(self, outcomes: list[Outcome]) -> None:
        failed = [one.rule for one in outcomes if one.failing]
        counts = {"passed": len(outcomes) - len(failed), "rules": len(outcomes), "failed": ", ".join(failed)}
        rows = [(self.say(f"topic.{topic}"), self.say(f"about.{topic}")) for topic in _TOPICS]
        rows.insert(1, (self.say("tab.validation"), self.say("about.failed" if failed else "about.passed", **counts)))
        rows[2:2] = [(self.say("topic.caution"), text) for text in cautions(self.basis, self.papers)]
        for name in ("framework", "level"):
            stated = getattr(self.papers.filer, name) or "unstated"
            rows.append((f"C 00.01, {self.say(f'filer.{name}')}", self.say(f"filer.{stated}")))
        self._table("about", ("topic", "text"), rows, (36, 130))

    def _limits(self) -> None:
        sheet = self._sheet(
            "c26", [(self.say("heading.row_code"), " "), ("", " "), (self.say("limit.column"), "010")], (8, 50)
        )
        for number, (row, limit) in enumerate(self.papers.limits.items(), _FIRST_ROW):
            self._cells(sheet, number, 0, (c.code_text(row), self.say(f"limit.{row}")))
            if limit is not None:
                write_cell(sheet, number, 2, limit, self.ratio if row == 30 else self.money)
        self._cells(sheet, _FIRST_ROW + 5, 1, (self.say("limit.tier1"), self.papers.tier1))

    def _people(self) -> None:
        codes = ("011", "015", "021", "035", "040", "050", "060", "070")
        sheet = self._sheet("c27", [(self.say(f"who.{code}"), code) for code in codes], (26, 30, 40, 19, 14, 70, 8, 44))
        for number, one in enumerate(self.papers.people, _FIRST_ROW):
            kind, country, sector, type_ = (
                identity(self.words, one, name) for name in ("kind", "country", "sector", "type")
            )
            self._cells(sheet, number, 0, (one["code"], kind, one["name"], one["counterparty_id"], country, sector))
            sheet.write_blank(number, 6, None, self.hatched)
            self._cells(sheet, number, 7, [type_])

    def _groups_and_members(self, groups: list[tuple[Group, Client]], members: list[tuple[Group, Client]]) -> None:
        name, underlying = (self.say("who.021"), ""), (self.say("column.30"), "030")
        asides = [(self.say(f"heading.{one}"), "") for one in ("net_low", "net_high", "limit", "verdict", "listed")]
        for key, lines, second, more in (("c28", groups, "kind", asides), ("c29", members, "group", [])):
            of_member = lines is members
            keys = [name, (self.say("who.011"), "010"), (self.say(f"column.{second}"), "020"), underlying]
            sheet = self._sheet(key, [*keys, *self._amount_headers(_AMOUNTS, of_member), *more], (36, 26, 34))
            first = _FIRST_ROW
            for number, (group, client) in enumerate(lines, _FIRST_ROW):
                kind = self.say("column.is_group" if group.members else "column.is_individual")
                self._cells(sheet, number, 0, (client.person["name"], client.person["code"]))
                self._cells(sheet, number, 2, [group.whole.person["code"] if of_member else kind])
                sheet.write_blank(number, 3, None, self.hatched)
                self._amounts(sheet, number, client, self.say(f"tab.rows_{key}"), first)
                self._cells(sheet, number, len(keys) + len(_AMOUNTS), [] if of_member else self._asides(group))
                first += len(client.rows)

    def _amount_headers(self, codes: Iterable[int], of_member: bool) -> list[tuple[str, str]]:
        return [
            (column_title(self.words, code), c.code_text(code, of_member=of_member) if code in c.CODES else "")
            for code in codes
        ]

    def _amounts(self, sheet: Any, row: int, client: Client, rows_tab: str, first: int) -> None:
        for place, code in enumerate(_AMOUNTS, 4):
            amount, style = client.cells.get(code), self.links[code in c.RATIOS]
            if code in self.empty and not amount:
                sheet.write_blank(row, place, None, self.hatched)
            elif amount is not None or code in (c.ORIGINAL, c.EXPOSURE, c.NET):
                column = len(_ROW_COLUMNS) + self._row_codes.index(c.RATIOS.get(code, code))
                cells = xl_range(first, column, first + len(client.rows) - 1, column)
                if sheet.hlink_count < _MOST_LINKS:
                    sheet.write_url(row, place, f"internal:{quote_sheetname(rows_tab)}!{cells}", style, "")
                write_cell(sheet, row, place, amount or 0, style)

    @property
    def _row_codes(self) -> list[int]:
        return [code for code in _AMOUNTS if code not in c.RATIOS and code not in c.NEVER_FILLED]

    def _asides(self, group: Group) -> list[Any]:
        row = group.verdict
        verdict = self.basis.say(f"status.{row['status']}")
        if causes := causes_of(row):
            verdict += f" ({for_pages(cause_words(self.words, causes), self.words.language)})"
        high = self.basis.say("range.open") if row["net_high"] is None else row["net_high"]
        return [
            row["net_low"],
            high,
            row["limit_amount"],
            verdict,
            "; ".join(self.basis.say(f"listed.{one}") for one in group.reasons),
        ]

    def _validation(self, outcomes: list[Outcome]) -> None:
        rows = [
            (
                one.rule,
                one.template,
                one.text,
                one.checked,
                self.say("rule.failed" if one.failing else "rule.passed"),
                ", ".join(self.words.sentences.get(f"corep_filer.{name}", name) for name in one.failing[:50]),
            )
            for one in outcomes
        ]
        self._table(
            "validation", ("rule", "template", "test", "checked", "outcome", "failing"), rows, (12, 12, 52, 10, 12, 80)
        )

    def _rows(self, key: str, clients: list[Client], *, of_member: bool) -> None:
        codes = self._row_codes
        places = [(self.say(f"heading.{name}"), "") for name in _ROW_COLUMNS]
        sheet = self._sheet(key, [*places, *self._amount_headers(codes, of_member)], (36, 30, 8))
        lines = ((client, *entry) for client in clients for entry in client.rows)
        for number, (client, row, cells) in enumerate(lines, _FIRST_ROW):
            said = row | {"client": client.person["name"], "role": self.say(f"role.{row['role']}")}
            self._cells(sheet, number, 0, [*(said[name] for name in _ROW_COLUMNS), *map(cells.get, codes)])
