"""What a pack or a check is about: one date of one release, in one language."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from probant.book.release.release import Row
from probant.engine.figures import with_range
from probant.engine.quantities import is_money, quantity
from probant.model.answer import Answer
from probant.model.plan import Intent, Language, Plan
from probant.service import Service
from probant.workflows.limits.standing import request_on
from probant.workflows.texts import words_with

_OWN_LIMITS = """
    select subjects.*
    from fct_subject_totals as subjects
    join fct_subject_totals as heads on heads.level = 'counterparty' and heads.subject_no = subjects.subject_no
    where subjects.level = $1 and (subjects.rows_kept > 0 or subjects.high is distinct from 0)
        -- A group of one is its counterparty again.
        and ($1 = 'counterparty' or subjects.member_count > 1 or subjects.status != heads.status)
    order by subjects.status = 'breach' desc nulls last, subjects.status = 'undetermined' desc nulls last,
        subjects.counted / subjects.limit_amount desc nulls last, subjects.size_rank
"""
_LEGAL_LIMITS = """
    select groups.*, heads.name, heads.counterparty_key
    from fct_large_exposures as groups
    join dim_counterparties as heads on groups.group_no = heads.counterparty_no
    where is_large or may_be_large or is_reportable or status != 'within'
    order by exposure desc, heads.name, groups.group_no
"""


class Basis:
    """Lists come from the marts, whole. Totals and warnings come from checked answers."""

    def __init__(self, service: Service, day: date | None, release_id: str | None, language: Language) -> None:
        self.service, self.release = service, service.release(release_id)
        self.book, self.named_day = self.release.book(day), day
        self.words = words_with(Path(__file__).with_name("wording"), language, "pack_")
        self.currency = self.release.policy.reporting_currency
        self.tier1 = self.release.policy.limits.tier1_at(self.book.date)
        # As in answers, ages count from a date that is named, and else from today.
        self.today = day or self.release.policy.current_day()
        self.request = request_on(self.release, service.store, self.book.date, self.words)

    def say(self, key: str, count: int | None = None, /, **slots: object) -> str:
        key = f"pack_{key}"
        return self.words.say(key, **slots) if count is None else self.words.counted(key, count, **slots)

    def money(self, value: Decimal) -> str:
        return self.words.money(value, self.currency)

    def ranged(self, value: Decimal, low: Decimal | None, high: Decimal | None) -> str:
        return with_range(self.request, value, low, high)

    def number(self, value: Decimal, unit: str) -> str:
        """Money is bare, as the pack names its currency once."""
        return self.words.number(value, 2) if not unit or is_money(unit) else quantity(self.words, value, unit)

    def range_text(self, low: Decimal | None, high: Decimal | None, unit: str = "") -> str:
        """A range alone, to stand under its figure."""
        ends = {name: self.number(end, unit) for name, end in (("low", low), ("high", high)) if end is not None}
        return self.say(f"range.{'_'.join(ends) or 'open'}", **ends)

    def answer(self, intent: Intent, **fields: Any) -> Answer:
        plan = Plan.model_validate({"intent": intent, "date": self.book.date} | fields)
        return self.service.preview(plan, language=self.words.language, release=self.release.id)

    def everyone(self, level: str) -> list[Row]:
        return self.book.fetch(_OWN_LIMITS, [level])

    @cached_property
    def has_own_limits(self) -> bool:
        return bool(self.book.fetch("select 1 from dim_counterparties where limit_amount is not null limit 1"))

    @cached_property
    def legal_groups(self) -> list[Row]:
        """The groups that are large, may be, or need a word for another reason."""
        return self.book.fetch(_LEGAL_LIMITS)
