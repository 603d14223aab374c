-- One row per counterparty and pair of sources that both hold a deal, by its id or its figures, until a steward rules.
with

shared as (

    {% for model in [ref('int_shared_deals'), ref('int_shared_rows')] -%}
    select
        book_date,
        counterparty_no,
        source,
        other_source,
        value
    from {{ model }}
    where not is_repeat and other_source is not null
    {{ 'union all' if not loop.last }}
    {% endfor %}

)

select
    book_date,
    counterparty_no,
    least(source, other_source) as source,
    greatest(source, other_source) as other_source,
    count(*) as deal_count,
    {{ money('sum(abs(value))') }} as repeated_value
from shared
group by book_date, counterparty_no, least(source, other_source), greatest(source, other_source)
