-- One row per raw row, still as text, with the stewards' corrections laid over it.
with

landed as (

    select * from {{ source('prepared', 'exposures') }}

),

corrections as (

    select * from {{ ref('stg_corrections') }}

),

restated as (

    select * from {{ ref('stg_restated') }}

)

-- `case` passes a column on as it is where no row takes its other branches, which `coalesce` does not.
select
    cast(landed.feed_no as int) as feed_no,
    landed.part_no,
    landed.line,
    {% for field in exposure_fields() -%}
    {% set cell = 'amount_cell' if field == 'amount' else field if field in ['currency'] + coded_columns() -%}
    case
        when corrections.{{ field }} is not null then nullif(corrections.{{ field }}, '')
        {% if cell -%}
        when restated.{{ cell }} is not null then restated.{{ cell }}
        {% endif -%}
        else landed.{{ field }}
    end as {{ field }},
    {% endfor -%}
    -- A corrected amount is a plain number: the file's decimal mark and scale do not apply to it.
    {% for field in ['amount'] + field_columns('money') -%}
    case
        when corrections.{{ field }} is null then restated.{{ field }}
        else try_cast(corrections.{{ field }} as decimal(21, 6))
    end as corrected_{{ field }},
    {% endfor -%}
    coalesce(restated.amount_cell, landed.amount) as amount_as_typed,
    -- The typed symbol still speaks unless a steward has settled what it contradicted.
    corrections.currency is null and (corrections.amount is null or landed.currency is null) as is_symbol_heard,
    landed.other,
    -- Setting the amount of a malformed line vouches for the line.
    landed.is_malformed and corrections.amount is null as is_malformed,
    corrections.is_excluded is true as is_excluded,
    corrections.total_doubt,
    corrections.is_corrected is true as is_corrected
from landed
left join restated
    on landed.feed_no = restated.feed_no and landed.part_no = restated.part_no and landed.line = restated.line
left join corrections
    on landed.feed_no = corrections.feed_no and landed.part_no = corrections.part_no and landed.line = corrections.line
