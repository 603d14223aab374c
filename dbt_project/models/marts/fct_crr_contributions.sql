-- One row per deal that is weighed alone and per counterparty that bears some of it, as borrower or as guarantor.
{% set deal = ['book_date', 'source', 'deal_part_no', 'deal_line'] %}
{% set steps = ['gross', 'provisions', 'collateral', 'guarantees_received'] %}
{% set figures = steps + ['exposure', 'exposure_low', 'exposure_high', 'net', 'net_low', 'net_high'] %}
with

shares as (

    select * from {{ ref('int_crr_shares') }}

),

-- Few deals have several readings, and only those are grouped.
disputed_deals as (

    select
        {{ deal | join(', ') }},
        count(*) as reading_count,
        bool_or(may_be_nothing) as may_be_nothing,
        bool_or(has_legs) as has_legs
    from shares
    where has_rivals and not is_guarantor
    group by {{ deal | join(', ') }}

),

merged as (

    select
        {{ deal | join(', ') }},
        bearer_no,
        {{ figures | join(', ') }}
    from shares
    where not has_rivals

    union all

    select
        {{ prefixed('shares', deal) | join(', ') }},
        shares.bearer_no,
        {% for step in steps -%}
        sum(shares.{{ step }}) as {{ step }},
        {% endfor -%}
        {% for measure in ['exposure', 'net'] -%}
        sum(shares.{{ measure }}) as {{ measure }},
        -- A bearer that some reading leaves out may bear nothing.
        case
            when bool_or(deals.may_be_nothing) or count(*) < max(deals.reading_count) then 0
            else min(shares.{{ measure }}_low)
        end as {{ measure }}_low,
        case
            when bool_or(shares.{{ measure }}_high is null) then null
            when bool_or(deals.has_legs) then sum(shares.{{ measure }}_high)
            else max(shares.{{ measure }}_high)
        end as {{ measure }}_high{{ ',' if not loop.last }}
        {% endfor %}
    from shares
    inner join disputed_deals as deals
        on
            shares.book_date = deals.book_date
            and shares.source = deals.source
            and shares.deal_part_no = deals.deal_part_no
            and shares.deal_line = deals.deal_line
    group by {{ prefixed('shares', deal) | join(', ') }}, shares.bearer_no

)

select
    book_date,
    source,
    deal_part_no as part_no,
    deal_line as line,
    bearer_no as counterparty_no,
    {% for figure in figures -%}
    {{ money(figure) }} as {{ figure }}{{ ',' if not loop.last }}
    {% endfor %}
from merged
