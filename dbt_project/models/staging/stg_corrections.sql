-- One row per corrected raw row. A field is null where it was left alone, and empty where it was blanked.
{{ config(materialized='table') }}
with

corrections as (

    select * from {{ source('prepared', 'corrections') }}

)

select
    feed_no,
    part_no,
    line,
    {% for field in exposure_fields() -%}
    max_by(coalesce(value, ''), case when field = '{{ field }}' then correction_id end) as {{ field }},
    {% endfor -%}
    -- No steward's doing: `load` could not tell the line from a total. It is 'likely' or 'possible'.
    max(case when field = 'possible_total' then value end) as total_doubt,
    bool_or(field is null or field != 'possible_total') as is_corrected,
    bool_or(field is null) as is_excluded
from corrections
group by feed_no, part_no, line
