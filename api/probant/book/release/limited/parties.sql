{#
    Those whom the person's rows name at some date. A parent that they do not name is passed over, and a group that
    loses its head so takes the first of its highest members instead.
#}
create table dim_counterparties as
with recursive everyone as (from {{ stored }}),
seen as (
    from everyone
    where counterparty_no in (from named) or (is_listed and counterparty_key in (from main.named_keys))
),
ancestry as (
    select counterparty_no, parent_no from seen
    union
    select ancestry.counterparty_no, everyone.parent_no
    from ancestry join everyone on ancestry.parent_no = everyone.counterparty_no
    where everyone.counterparty_no not in (select counterparty_no from seen)
),
placed as (
    select seen.* replace (parents.parent_no as parent_no, null::decimal(28, 4) as limit_amount)
    from seen
    left join (from ancestry where parent_no in (select counterparty_no from seen)) as parents using (counterparty_no)
)
select * replace (min(counterparty_no) filter (parent_no is null) over (partition by group_no) as group_no)
from placed order by counterparty_no;

create table new_heads as
select counterparty_no, ours.group_no as head_no
from dim_counterparties as ours join {{ stored }} as everyone using (counterparty_no)
where ours.group_no != everyone.group_no
