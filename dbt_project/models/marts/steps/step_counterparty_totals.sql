-- One row per counterparty with rows, and one for the rows with none: its totals, and what its kept rows agree on.
with

totals as (

    select
        book_date,
        counterparty_no,
        {% for column in ['value', 'low', 'low_if_out', 'high', 'high_if_out', 'rows_kept'] -%}
        sum({{ column }}) as {{ column }},
        {% endfor -%}
        bool_or(rows_unbounded > 0) as is_unbounded,
        bool_and(case when rows_kept > 0 then coalesce(sector = 'bank', false) end) as has_only_bank_rows,
        case
            when min(case when rows_kept > 0 then coalesce(country, '') end) = max(case when rows_kept > 0 then country end)
                then max(case when rows_kept > 0 then country end)
        end as sole_country
    from {{ ref('fct_totals') }}
    group by book_date, counterparty_no

),

-- For the legal limit, a negative row offsets nothing.
plain as (

    select
        book_date,
        counterparty_no,
        sum(case when status = 'kept' then greatest(value, 0) end) as value,
        sum(greatest(low, 0)) as low,
        sum(greatest(high, 0)) as high,
        bool_or(high is null) as is_unbounded
    from {{ ref('fct_rows') }}
    where not {{ is_weighed_alone() }}
    group by book_date, counterparty_no

)

select
    totals.*,
    {% for column in ['value', 'low', 'high'] -%}
    coalesce(plain.{{ column }}, 0) as plain_{{ column }},
    {% endfor -%}
    plain.is_unbounded is true as is_plain_unbounded
from totals
left join plain on totals.book_date = plain.book_date and totals.counterparty_no is not distinct from plain.counterparty_no
