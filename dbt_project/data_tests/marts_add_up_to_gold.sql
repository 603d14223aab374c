-- Marts whose value at a date is not, to the cent, that of the gold table.
with

sums as (

    select book_date, 'gold' as mart, sum(value) as value from {{ ref('fct_exposures') }} group by book_date
    union all
    select book_date, 'totals' as mart, value from {{ ref('fct_totals') }}
    union all
    select book_date, 'categories' as mart, value from {{ ref('fct_category_totals') }}
    union all
    select book_date, level as mart, value from {{ ref('fct_subject_totals') }}
    union all
    select book_date, 'quality' as mart, value_kept as value from {{ ref('fct_quality_summary') }}
    union all
    select book_date, 'crr' as mart, gross as value from {{ ref('fct_crr_counterparties') }}
    union all
    select book_date, 'crr' as mart, negative_value as value from {{ ref('fct_totals') }}

),

by_date as (

    select
        book_date,
        {% for mart in ['gold', 'totals', 'categories', 'counterparty', 'group', 'quality', 'crr'] -%}
        coalesce(sum(case when mart = '{{ mart }}' then value end), 0) as in_{{ mart }}{{ ',' if not loop.last }}
        {% endfor %}
    from (select book_date, mart, sum(value) as value from sums group by book_date, mart) as by_mart
    group by book_date

)

select * from by_date
where
    greatest(in_totals, in_categories, in_counterparty, in_group, in_quality, in_crr) != in_gold
    or least(in_totals, in_categories, in_counterparty, in_group, in_quality, in_crr) != in_gold
