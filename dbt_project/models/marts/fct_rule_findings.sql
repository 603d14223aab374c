-- One row per row and reason that a rule of the bank's own lists.
{% if rules_in_force() %}
{{ rule_findings() }}
{% else %}
select
    book_date,
    source,
    part_no,
    0 as line,
    '' as row_id,
    '' as rule,
    '' as action,
    '' as reason
from {{ ref('stg_parts') }}
where false
{% endif %}
