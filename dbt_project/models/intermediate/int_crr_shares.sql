-- One row per reading and per counterparty that bears some of it, as borrower or as guarantor, with its range.
{{ config(materialized='view') }}
with

counterparties as (

    select * from {{ ref('dim_counterparties') }}

),

readings as (

    select
        raw_readings.*,
        raw_readings.is_exempt or coalesce(borrowers.is_exempt, false) as is_row_exempt,
        guarantors.is_exempt as is_guarantor_exempt,
        coalesce(borrowers.group_no = guarantors.group_no, false) as is_within_group
    from {{ ref('int_crr_readings') }} as raw_readings
    left join counterparties as borrowers
        on raw_readings.book_date = borrowers.book_date and raw_readings.counterparty_no = borrowers.counterparty_no
    left join counterparties as guarantors
        on raw_readings.book_date = guarantors.book_date and raw_readings.guarantor_no = guarantors.counterparty_no

),

shares as (

    select
        *,
        counterparty_no as bearer_no,
        false as is_guarantor,
        exposure_value as exposure,
        is_row_exempt as is_share_exempt,
        exposure_value - secured_value - case when guarantor_no = counterparty_no then 0 else moved_value end as borne
    from readings

    union all

    select
        *,
        guarantor_no as bearer_no,
        true as is_guarantor,
        -- A guarantee inside a group counts once.
        case when is_within_group then 0 else moved_value end as exposure,
        is_row_exempt or is_guarantor_exempt as is_share_exempt,
        moved_value as borne
    from readings
    where is_guaranteed and guarantor_no is not null and guarantor_no is distinct from counterparty_no

),

netted as (

    select
        *,
        case when is_share_exempt then 0 else borne end as net,
        is_value and not is_guarantor as is_borrowed
    from shares

)

select
    book_date,
    source,
    deal_part_no,
    deal_line,
    bearer_no,
    is_guarantor,
    has_rivals,
    has_legs,
    may_be_nothing,
    {% for name, column in {
        'gross': 'gross_value',
        'provisions': 'gross_value - exposure_value',
        'collateral': 'secured_value',
        'guarantees_received': 'case when is_within_group then 0 else moved_value end',
    }.items() -%}
    case when is_borrowed then {{ column }} else 0 end as {{ name }},
    {% endfor -%}
    {% for measure, doubt, bound in [
        ('exposure', 'false', 'is_unbounded'), ('net', 'is_mitigation_ignored', 'is_unbounded and not is_share_exempt'),
    ] -%}
    case when is_value then {{ measure }} else 0 end as {{ measure }},
    case when may_be_nothing or {{ doubt }} then 0 else {{ measure }} end as {{ measure }}_low,
    case when {{ bound }} then null else {{ measure }} end as {{ measure }}_high{{ ',' if not loop.last }}
    {% endfor %}
from netted
