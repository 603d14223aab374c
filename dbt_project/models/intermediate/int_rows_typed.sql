-- One row per raw row, with each of its fields in its type: the row's own, else its counterparty's, or derived.
{{ config(materialized='view') }}

{% set present = field_columns() %}
{% set coded = ['product', 'country', 'sector'] %}
{% set read = [] %}
{% for field in fields()
    if field.type != 'money' and (field.column in coded or (field.origin == 'cell' and field.column in present)) %}
    {% do read.append(field) %}
{% endfor %}
{% set unreadable, unmapped = {}, {} %}
with

parsed as (

    select * from {{ ref('int_rows_parsed') }}

),

listed as (

    select * from {{ ref('int_listed_fields') }}

),

{% for reader in ['categories', 'numbers', 'field_dates'] -%}
{{ reader }} as (

    select * from {{ ref('int_' ~ reader) }}

),

{% endfor -%}
own as (

    select
        parsed.*,
        {% for field in read -%}
        {% set name, cell = field.column, field.column ~ '_cells' -%}
        {% if not field.in_list -%}
        {% set yields = 'false' -%}
        {% elif name in coded -%}
        {% set is_uncoded = '(' ~ cell ~ '.is_unmapped or ' ~ cell ~ '.is_no_code)' -%}
        {% set yields = cell ~ '.value is null or (' ~ is_uncoded ~ ' and listed.' ~ name ~ ' is not null)' -%}
        {% else -%}
        {% set yields = cell ~ '.value is null and ' ~ cell ~ '.is_unreadable is not true' if field.in_rows else 'true' -%}
        {% endif -%}
        cast({{ chosen(yields, 'listed.' ~ name, cell ~ '.value') }} as {{ field.sql_type }}) as {{ name }},
        {% set is_bad = cell ~ '.is_unreadable' if field.in_rows else 'false' -%}
        {% do unreadable.update({
            name: chosen(yields, 'listed.is_' ~ name ~ '_unreadable or (listed.' ~ name ~ ' is null and ' ~ is_bad ~ ')', is_bad)
        }) -%}
        {% if name in coded -%}
        {% do unmapped.update({name: chosen(yields, 'listed.is_' ~ name ~ '_unmapped', cell ~ '.is_unmapped')}) -%}
        {% endif -%}
        {% if name == 'country' -%}
        {{ chosen(yields, 'listed.region', cell ~ '.region') }} as country_region,
        {% endif -%}
        {% endfor -%}
        {% for name in field_columns('money') -%}
        {% do unreadable.update({name: 'parsed.has_' ~ name ~ ' and parsed.' ~ name ~ ' is null'}) -%}
        {% endfor -%}
        coalesce(exempt_cells.value = 'yes', false) as is_exempt,
        coalesce(exempt_cells.is_unreadable, false) as is_exempt_unreadable,
        {{ rare_names_where(unreadable) }} as unreadable_fields,
        {{ rare_names_where(unmapped) }} as unmapped_fields
    from parsed
    left join listed on parsed.book_date = listed.book_date and parsed.counterparty_no = listed.counterparty_no
    {% for field in read + [{'column': 'exempt', 'type': 'category', 'in_rows': true}] if field.in_rows -%}
    {% set cell = field.column ~ '_cells' -%}
    left join {{ reader_of(field.type) }} as {{ cell }}
        on
            {{ cell }}.field = '{{ field.column }}'
            and parsed.feed_no = {{ cell }}.feed_no
            and parsed.part_no = {{ cell }}.part_no
            and parsed.typed_{{ field.column }} = {{ cell }}.typed
    {% endfor %}

)

select
    {% for field in optional_fields() if field.type != 'money' and field not in read -%}
    cast({{ derived(field.column) if field.column in present else 'null' }} as {{ field.sql_type }}) as {{ field.column }},
    {% endfor -%}
    own.*
from own
