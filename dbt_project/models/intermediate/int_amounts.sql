-- One row per amount of an unusual shape in a part. The whole grammar is slow, so it runs once for each of these.
{% set columns = ['amount_as_typed'] + field_columns('money') %}
with

unusual_rows as (

    select distinct
        feed_no,
        part_no,
        {% for column in columns -%}
        case when not {{ is_quick_amount(column) }} then {{ column }} end as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('stg_exposures') }}

),

typed as (

    {% for column in columns -%}
    select
        feed_no,
        part_no,
        {{ column }} as typed_amount
    from unusual_rows
    where {{ column }} is not null
    {{ 'union' if not loop.last }}
    {% endfor %}

),

parts as (

    select * from {{ ref('stg_parts') }}

),

spellings as (

    select * from {{ ref('spellings') }}

),

parsed as (

    select
        typed.feed_no,
        typed.part_no,
        typed.typed_amount,
        {{ read_amount('typed.typed_amount', 'parts.decimal_mark', 'parts.scale') }} as amount,
        {{ amount_symbol('typed.typed_amount') }} as symbol
    from typed
    inner join parts on typed.feed_no = parts.feed_no and typed.part_no = parts.part_no

),

looked_up as (

    select
        parsed.*,
        coalesce(codes.code, upper(parsed.symbol)) as symbol_code,
        -- The grammar takes any three letters for a currency, as in "3 mil" or "min 200".
        codes.code is null and {{ matches('parsed.symbol', '[a-z]{3}') }} as is_symbol_a_word,
        -- Only in capitals may they be a code that is not known.
        codes.code is null
        and {{ matches('parsed.symbol', '[a-z]{3}') }}
        and instr(parsed.typed_amount, upper(parsed.symbol)) = 0 as is_prose
    from parsed
    {{ join_spelling('codes', 'currency', 'parsed.symbol') }}

)

select
    feed_no,
    part_no,
    typed_amount,
    {{ says_nothing('typed_amount') }} as says_nothing,
    {% for column in ['amount', 'symbol', 'symbol_code', 'is_symbol_a_word'] -%}
    case when is_prose then null else {{ column }} end as {{ column }}{{ ',' if not loop.last }}
    {% endfor %}
from looked_up
