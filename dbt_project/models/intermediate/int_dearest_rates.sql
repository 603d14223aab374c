-- One row per feed that has rows with no currency: the rate of the dearest currency among its kept rows.
-- The first lines nearly always hold that currency, and the others are judged only where they may hold a dearer one.
{% set first_lines = 5000 %}
with

currencies as (

    select * from {{ ref('int_currencies') }}

),

duplicates as (

    select * from {{ ref('int_duplicates') }}

),

early_feeds as (

    select feed_no from currencies
    where currency is null

),

{% for stage, lines in {'early': '<=', 'late': '>'}.items() -%}
{{ stage }}_rates as (

    select
        judged.feed_no,
        min(judged.rate) as rate,
        min(judged.reporting_rate) as reporting_rate
    from {{ ref('int_rows_judged') }} as judged
    left join duplicates
        on judged.feed_no = duplicates.feed_no and judged.part_no = duplicates.part_no and judged.line = duplicates.line
    where
        judged.line {{ lines }} {{ first_lines }}
        and judged.feed_no in (select feeds.feed_no from {{ stage }}_feeds as feeds)
        and judged.rejections = ''
        and duplicates.duplicate_reason is null
    group by judged.feed_no

),

{% if loop.first -%}
late_feeds as (

    select currencies.feed_no
    from currencies
    left join early_rates on currencies.feed_no = early_rates.feed_no
    where
        currencies.feed_no in (select early_feeds.feed_no from early_feeds)
        and (currencies.rate < early_rates.rate or early_rates.rate is null)

),

{% endif -%}
{% endfor -%}
rates as (

    select * from early_rates
    union all
    select * from late_rates

)

select
    feed_no,
    min(rate) as rate,
    min(reporting_rate) as reporting_rate
from rates
group by feed_no
