"""Following counterparties and deals from one book to another, as SQL."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from probant.book.release.release import Book

Bind = Callable[[object], str]
STEPS = ("new", "gone", "amount_moved", "exchange_rate")
# The amount before at the rate now, less what it was worth.
_EXCHANGE_RATE = """case
    when a.value is null or b.value is null or (a.rate, a.reporting_rate) = (b.rate, b.reporting_rate) then 0
    when a.amount = b.amount then a.value - b.value
    else decimal_division(b.amount::decimal(22, 6) * a.reporting_rate, a.rate, 2) - b.value
end"""


def parties(book: "Book", bind: Bind) -> str:
    """The counterparties of a book, each under the key that it has at the latest date."""
    people, is_latest = f"{book.schema}.dim_counterparties", book.date == book.release.dates[-1]
    former = {} if is_latest else book.release.contents.directory.former_keys
    if not former:
        return f"(select counterparty_no, counterparty_key as key, name from {people})"
    pairs = bind(json.dumps([{"was": was, "heir": heir} for heir, keys in former.items() for was in keys]))
    heirs = f"""(select unnest(from_json({pairs}, '[{{"was": "varchar", "heir": "varchar"}}]'), recursive := true))"""
    return f"""(
        select counterparty_no, coalesce(heir, counterparty_key) as key, name
        from {people} left join {heirs} on counterparty_key = was
    )"""


def renumbered(earlier: "Book", book: "Book", bind: Bind) -> str:
    """Each counterparty's `former_no` in the earlier book, beside its number in the later one."""
    return f"""(
        select was.counterparty_no as former_no, min(now.counterparty_no) as counterparty_no
        from {parties(earlier, bind)} as was join {parties(book, bind)} as now using (key)
        group by all
    )"""


def has_single_deals(book: "Book") -> bool:
    """Whether a source, a counterparty and an id lead to one kept row at most, once keys are followed."""
    former = book.release.contents.directory.former_keys if book.date != book.release.dates[-1] else {}
    return not book.sources_with_shared_ids and not former


@dataclass(frozen=True)
class Pairing:
    """The deals of two books, by source, counterparty, currency and id. Rows with no id are pooled by product.

    `now` and `before` select the rows in scope from each, with the columns of fct_rows.
    """

    book: "Book"
    earlier: "Book"
    bind: Bind
    now: str
    before: str

    def moves(self, only: str = "true") -> str:
        """One row per deal, with what it adds to each step."""
        now, before = (
            f"""(
                select
                    source, party, currency, coalesce(exposure_id, chr(31) || coalesce(product, '')) as deal,
                    sum(amount) as amount, sum(value) as value, min(rate) as rate,
                    min(reporting_rate) as reporting_rate,
                    min(part_no::bigint << 32 | line) as place, min(counterparty_no) as counterparty_no
                from {side} where {only} group by all
            )"""
            for side in self._sides()
        )
        return f"""
            select
                source, party, currency, deal, a.value as value_now, b.value as value_before,
                coalesce(a.place, b.place) as place, coalesce(a.counterparty_no, b.counterparty_no) as counterparty_no,
                {_EXCHANGE_RATE} as exchange_rate,
                case when b.value is null then a.value else 0 end as new,
                case when a.value is null then -b.value else 0 end as gone,
                coalesce(a.value - b.value - exchange_rate, 0) as amount_moved
            from {now} as a full join {before} as b using (source, party, currency, deal)
        """

    def bridge(self, *, are_few: bool = False) -> str:
        """One row, with the sum of each step.

        Deals that are single rows need no grouping and only one narrow join, but three reads, which a few do not repay.
        """
        is_quick = not are_few and has_single_deals(self.book) and has_single_deals(self.earlier)
        parts = [f"select {', '.join(STEPS)} from ({self.moves('exposure_id is null' if is_quick else 'true')})"]
        if is_quick:
            entries, home = (self.book.entry, self.earlier.entry), self.book.policy.reporting_currency
            is_foreign = any(set(entry.values["currency"]) - {home} for entry in entries)
            keys = ["party", "exposure_id", *["currency"] * is_foreign]
            keys += ["source"] * (len(entries[0].sources | entries[1].sources) > 1)
            now, before = (f"(from {side} where exposure_id is not null)" for side in self._sides())
            parts.append(f"""
                select
                    (select coalesce(sum(value), 0) from {now}) - coalesce(sum(a.value), 0) as new,
                    coalesce(sum(b.value), 0) - (select coalesce(sum(value), 0) from ({self.before})
                        where status = 'kept' and exposure_id is not null) as gone,
                    sum(a.value) - sum(b.value) - sum({_EXCHANGE_RATE if is_foreign else 0}) as amount_moved,
                    sum({_EXCHANGE_RATE if is_foreign else 0}) as exchange_rate
                from {now} as a join {before} as b using ({", ".join(keys)})
            """)
        sums = ", ".join(f"coalesce(sum({step}), 0)::decimal(28, 2) as {step}" for step in STEPS)
        return f"select {sums} from ({' union all '.join(parts)})"

    def _sides(self) -> tuple[str, str]:
        """The kept rows, with `party`: the counterparties of both books under the same numbers."""
        return (
            f"(select *, counterparty_no as party from ({self.now}) where status = 'kept')",
            f"""(
                select r.*, coalesce(heirs.counterparty_no, -1 - r.counterparty_no) as party
                from ({self.before}) as r
                left join {renumbered(self.earlier, self.book, self.bind)} as heirs
                    on r.counterparty_no = heirs.former_no
                where r.status = 'kept'
            )""",
        )
