"""Which row of which delivery a decision is about, and which rows are its copies."""

import datetime
from collections import defaultdict
from functools import cached_property

from probant.book.catalog import Catalog
from probant.model.errors import NotFoundError
from probant.service import Service
from probant.workflows.stewardship.decisions import Decision
from probant.workflows.stewardship.raw_rows import RawRow, RawRows

_COPIES = """
    select own.delivery_id, own.row_prefix || line as row, kept.row_prefix || winner_line as kept_row
    from (from fct_rows where reasons = 'exact_copy') as copies
    join dim_files as own using (source, part_no)
    join dim_files as kept on copies.source = kept.source and copies.winner_part_no = kept.part_no
"""


class RowChoice:
    def __init__(self, service: Service, catalog: Catalog, decisions: list[Decision]) -> None:
        self._service, self._books = service, catalog.books()
        self._rows: dict[datetime.date | None, RawRows] = {}
        self._copies: dict[str, dict[str, list[str]]] = {}
        for day in {one.date for one in decisions if one.row}:
            deliveries = self._books.get(day, []) if day else catalog.current("exposures")
            references = (one.row for one in decisions if one.row and one.date == day)
            self._rows[day] = RawRows(service.workspace, deliveries, references)

    @cached_property
    def deliveries(self) -> set[str]:
        """The ids of those that hold any of the rows."""
        return {delivery for rows in self._rows.values() for delivery in rows.deliveries}

    def meant_by(self, decision: Decision, notes: list[str]) -> RawRow:
        if decision.date and decision.date not in self._books:
            known = ", ".join(map(str, list(self._books)[-12:]))
            raise NotFoundError(f"No delivery is dated {decision.date}.", f"The latest reporting dates are {known}.")
        rows, reference = self._rows[decision.date], decision.row or ""
        row = rows.find(reference, decision.source)
        if any(one.delivery.date != row.delivery.date for one in rows.find_all(reference)):
            notes.append(
                f"{row.place}: this is for {row.delivery.date} alone. Its file is of other dates too: see --date."
            )
        return row

    def copies_of(self, row: RawRow) -> list[str]:
        """As the last build found them, however they are spelt. The next one adds those with the very same cells."""
        if row.delivery.id not in self._copies:
            release, groups = self._service.release_if_any(), defaultdict[str, list[str]](list)
            if release and row.delivery.date in release.dates:
                for one in release.book(row.delivery.date).fetch(
                    f"{_COPIES} where own.delivery_id = ?", [row.delivery.id]
                ):
                    groups[one["kept_row"]].append(one["row"])
            deals = ([kept, *copies] for kept, copies in groups.items())
            self._copies[row.delivery.id] = {one: deal for deal in deals for one in deal}
        return sorted(one for one in self._copies[row.delivery.id].get(row.id, []) if one != row.id)
