{#
    The person's rows of any deal that also has rows of others, judged again without those: the build chose one version
    among them all, and its range holds the amounts of the rest. `stored` has every row, and `is_theirs` tests one.
#}
{% set compared = ['currency', 'product', 'country', 'sector'] + field_columns() %}
{% set disputes = {} %}
{% for column in compared %}
{% do disputes.update({column: 'count(distinct coalesce(' ~ column ~ "::varchar, '')) > 1"}) %}
{% endfor %}
create table rivals as
with losers as (
    select *, winner_part_no as deal_part, winner_line as deal_line, {{ is_theirs }} as is_theirs
    from {{ stored }} where winner_line is not null
),
rejected as (
    select source, exposure_id from {{ stored }} where status = 'rejected' and not is_excluded and {{ is_theirs }}
),
deals as (
    from losers
    union all
    select *, part_no, line, {{ is_theirs }}
    from {{ stored }} as winners
    semi join losers on winners.source = losers.source and winners.part_no = deal_part and winners.line = deal_line
),
theirs as materialized (
    select
        *,
        status = 'kept' or has_legs or reasons = 'conflicting_version' as is_version,
        case when other_rate is not null then {{ converted('amount', 'other_rate', 'reporting_rate') }} end as other_value,
        {# A version that lost does not say whether it may be absent. Its winner does, unless that one is negative. #}
        bool_or(status = 'kept' and presence = 'possible' and (amount >= 0 or {{ is_listed("'possible_duplicate'", 'flags') }}))
            over deal
        or exists (from rejected where (rejected.source, rejected.exposure_id) = (deals.source, deals.exposure_id))
        or {{ is_listed("'rule_flagged'", 'flags') }} or {{ is_listed("'possible_total'", 'flags') }}
        or presence = 'possible' and amount >= 0 as may_be_absent
    from deals
    window deal as (partition by source, deal_part, deal_line)
    qualify is_theirs and not bool_and(is_theirs) over deal
),
verdicts as (
    select
        source, deal_part, deal_line,
        first({'part_no': part_no, 'line': line} order by status = 'kept' desc, as_of desc, score desc, part_no desc, line desc)
            as winner,
        count(*) > 1 as has_conflict,
        count(*) > 1 and bool_or(has_legs) as are_legs,
        least(min(least(value, other_value)), case when are_legs then sum(least(value, other_value)) end) as versions_low,
        greatest(max(greatest(value, other_value)), case when are_legs then sum(greatest(value, other_value)) end)
            as versions_high,
        bool_or(is_lapsed or (other_rate is not null and other_value is null)) as is_unbounded,
        {{ names_where(disputes) }} as disputed_fields
    from theirs where is_version
    group by source, deal_part, deal_line
),
judged as (
    select
        *,
        (winner.part_no = part_no and winner.line = line) is true as wins,
        case when may_be_absent or is_lapsed or (amount < 0 and netting_set is null) then 0 end as zero_reading
    from theirs left join verdicts using (source, deal_part, deal_line)
),
fated as (
    select * replace (
        'kept' as status,
        '' as reasons,
        array_to_string(
            list_filter(string_split(flags, ','), lambda flag: flag not in ('', 'has_conflict'))
            || case when has_conflict then ['has_conflict'] else [] end,
            ','
        ) as flags,
        greatest(score + {{ conflict_penalty }} * ({{ is_listed("'has_conflict'", 'flags') }}::int - has_conflict::int), 0)
            as score,
        least(versions_low, zero_reading) as low,
        case when not is_unbounded then greatest(versions_high, zero_reading) end as high,
        nullif(concat_ws(
            ',', case when other_rate is not null then 'currency' end, nullif(disputed_fields, ''),
            case when is_lapsed then unsure_fields end
        ), '') as unsure_fields,
        null as winner_part_no,
        null as winner_line,
        are_legs as has_legs,
        case when zero_reading is null then 'sure' else 'possible' end as presence,
        zero_reading is null and value >= 0 and not has_conflict and other_rate is null and unreadable_fields is null
            as is_settled
    )
    from judged where wins
    union all by name
    select * replace (winner.part_no as winner_part_no, winner.line as winner_line) from judged where not wins
)
select {% for column, type in columns.items() %}{{ column }}::{{ type }} as {{ column }}, {% endfor %} from fated;
