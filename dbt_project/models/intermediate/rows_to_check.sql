-- One row per raw row, with its cells read and before any is left out: what the bank's own rules look at.
{{ config(materialized='view', access='public') }}
with

typed as (

    select * from {{ ref('int_rows_typed') }}
    {% if target.type == 'duckdb' -%}
    where book_date = coalesce(getvariable('probant_rule_date'), book_date)
    {%- endif %}

),

parts as (

    select * from {{ ref('stg_parts') }}

),

counterparties as (

    select * from {{ source('prepared', 'counterparties') }}

)

select
    typed.book_date as reporting_date,
    typed.source,
    parts.row_prefix || cast(typed.line as string) as row_id,
    parts.file,
    typed.line,
    typed.exposure_id as deal,
    counterparties.name as counterparty,
    heads.name as {{ adapter.quote('group') }},
    typed.amount,
    typed.currency,
    {{ converted('typed.amount', 'typed.rate', 'typed.reporting_rate') }} as exposure,
    typed.as_of,
    typed.product,
    typed.country,
    typed.sector,
    {% for field in optional_fields() if field.gold_column -%}
    {% set cell = 'typed.' ~ field.column -%}
    {{ converted(cell, 'typed.rate', 'typed.reporting_rate') if field.type == 'money' else cell }}
        as {{ adapter.quote(field.gold_column) }},
    {% endfor -%}
    typed.is_corrected
from typed
inner join parts on typed.feed_no = parts.feed_no and typed.part_no = parts.part_no
left join counterparties
    on typed.book_date = counterparties.book_date and typed.counterparty_no = counterparties.counterparty_no
left join counterparties as heads on typed.book_date = heads.book_date and typed.group_no = heads.counterparty_no
