select coalesce(sum(t.value), 0) as value
from fct_totals as t
where t.counterparty_no in (
    select counterparty_no from fct_memberships
    where level = {{ bind(level) }} and is_certain and subject_no in ({{ numbers | numbers }})
)
