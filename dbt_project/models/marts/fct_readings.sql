-- One row per row that counts under some reading and is not settled, with the least and the most of each number on it.
{{ config(
    pre_hook="{{ contract_gains(optional_fields() | map(attribute='column') | list) }}{{ contract_gains_bounds() }}"
) }}

{% set held = numeric_fields() | selectattr('column', 'in', field_columns()) | list %}
with

doubtful as (

    select * from {{ ref('step_unsettled_rows') }}
    where presence != 'none'

),

-- A row is its own first version. Its rivals and its legs are the others.
versions as (

    select
        *,
        part_no as row_part_no,
        line as row_line
    from doubtful

    union all

    select
        *,
        winner_part_no as row_part_no,
        winner_line as row_line
    from {{ ref('step_unsettled_rows') }}
    where status = 'duplicate' and (has_legs or reasons = 'conflicting_version')

),

read_both_ways as (

    select
        *,
        {% for field in held if field.type == 'money' -%}
        case when other_rate is not null then {{ converted(field.column ~ '_amount', 'other_rate', 'reporting_rate') }} end
            as {{ field.column }}_other,
        {% endfor -%}
        {{ is_listed("'malformed_line'", 'reasons') }} as is_malformed
    from versions

),

-- A blank is 0. A sum of money that cannot be read or converted has no bound, nor has a cell of a malformed line.
spans as (

    select
        book_date,
        source,
        row_part_no,
        row_line,
        {% for field in held -%}
        {% set name = field.column -%}
        {% set other = name ~ '_other' if field.type == 'money' else 'null' -%}
        least(coalesce({{ name }}, 0), {{ other }}) as {{ name }}_low,
        greatest(coalesce({{ name }}, 0), {{ other }}) as {{ name }}_high,
        is_malformed or (is_lapsed and {{ is_listed("'" ~ name ~ "'", 'unsure_fields') }})
        {% if field.type == 'money' -%}
        or {{ is_listed("'" ~ name ~ "'", 'unreadable_fields') }}
        or ({{ name }}_amount != 0 and {{ name }} is null and {{ other }} is null)
        or ({{ name }}_amount != 0 and (is_lapsed or high is null) and {{ is_listed("'currency'", 'unsure_fields') }})
        {% endif -%}
            as {{ name }}_is_open,
        {{ name ~ '_amount < 0' if field.type == 'money' else field.type == 'number' }} as {{ name }}_may_fall,
        {% endfor -%}
        has_legs
    from read_both_ways

),

-- Legs add up, so any of them together bound a sum of money too.
bounds as (

    select
        book_date,
        source,
        row_part_no,
        row_line,
        {% for field in held -%}
        {% set name = field.column -%}
        {% set is_leg = 'has_legs' if field.type == 'money' else 'false' -%}
        case
            when bool_or({{ name }}_is_open and {{ name }}_may_fall) then null
            when bool_or({{ name }}_is_open) then least(min({{ name }}_low), 0)
            else least(min({{ name }}_low), sum(case when {{ is_leg }} and {{ name }}_low < 0 then {{ name }}_low end))
        end as {{ name }}_low,
        case
            when bool_or({{ name }}_is_open) then null
            else greatest(max({{ name }}_high), sum(case when {{ is_leg }} and {{ name }}_high > 0 then {{ name }}_high end))
        end as {{ name }}_high,
        {% endfor -%}
        greatest(count(case when has_legs then 1 end), 1) as rows_most
    from spans
    group by book_date, source, row_part_no, row_line

)

select
    doubtful.*,
    {% for field in numeric_fields() -%}
    {% for end in ['low', 'high'] -%}
    cast({{ 'bounds.' ~ field.column ~ '_' ~ end if field in held else 0 }} as {{ field.sql_type }})
        as {{ field.column }}_{{ end }},
    {% endfor -%}
    {% endfor -%}
    bounds.rows_most
from doubtful
inner join bounds
    on
        doubtful.book_date = bounds.book_date
        and doubtful.source = bounds.source
        and doubtful.part_no = bounds.row_part_no
        and doubtful.line = bounds.row_line
