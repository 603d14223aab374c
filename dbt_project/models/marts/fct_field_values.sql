-- One row per source and value of each category, and one per source for any other field that some row has.
{% set totalled = ['currency', 'product', 'country', 'sector'] + dimension_columns() %}
{% set categories = totalled[:4] + field_columns('category') + field_columns('ordered') %}
{% set others = field_columns() | reject('in', categories) | list %}
with

filled as (

    select
        book_date,
        {% for column in others -%}
        count({{ column }}) as {{ column }},
        {% endfor -%}
        source
    from {{ ref('fct_rows') }}
    where status = 'kept'
    group by book_date, source

)

{% for column in others -%}
select
    book_date,
    source,
    '{{ column }}' as field,
    cast(null as string) as value,
    {{ column }} as rows_kept
from filled
where {{ column }} > 0
union all
{% endfor -%}
{% for column in categories -%}
select
    book_date,
    source,
    '{{ column }}' as field,
    cast({{ column }} as string) as value,
    cast({{ 'sum(rows_kept)' if column in totalled else 'count(*)' }} as bigint) as rows_kept
from {{ ref('fct_category_totals' if column in totalled else 'fct_rows') }}
where {{ 'rows_kept > 0' if column in totalled else "status = 'kept'" }} and {{ column }} is not null
group by book_date, source, {{ column }}
{{ 'union all' if not loop.last }}
{% endfor %}
