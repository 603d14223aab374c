-- One row per table of a file in the book of a date: what leads a row back to where it came from.
select
    book_date,
    source,
    part_no,
    delivery_id,
    delivery_date,
    file,
    row_prefix,
    sla_days
from {{ ref('stg_parts') }}
