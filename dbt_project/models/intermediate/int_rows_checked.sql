-- One row per raw row, with what the bank's own rules say of it.
{{ config(materialized='view') }}

{% if rules_in_force() %}
with

findings as (

    select
        book_date,
        source,
        part_no,
        line,
        bool_or(action = 'reject') as is_rejected,
        bool_or(action = 'flag') as is_flagged
    from ({{ rule_findings() }})
    group by book_date, source, part_no, line

)

select
    typed.*,
    coalesce(findings.is_rejected, false) as is_rule_rejected,
    coalesce(findings.is_flagged, false) as is_rule_flagged
from {{ ref('int_rows_typed') }} as typed
left join findings using (book_date, source, part_no, line)
{% else %}
select
    *,
    false as is_rule_rejected,
    false as is_rule_flagged
from {{ ref('int_rows_typed') }}
{% endif %}
