-- One row per deal of a source that repeats, or may repeat, one of another source: the same id and counterparty.
with

decisions as (

    select * from {{ ref('stg_deal_decisions') }}

),

candidates as (

    select * from {{ ref('stg_candidates') }}

),

crowded_books as (

    select book_date
    from {{ ref('stg_parts') }}
    where has_id_column
    group by book_date
    having count(distinct source) > 1

),

deals as (

    select
        judged.book_date,
        judged.source,
        judged.exposure_id,
        judged.counterparty_no,
        {{ loose_id('judged.exposure_id') }} as loose_id,
        sum(judged.value) as value,
        sum(coalesce(duplicates.versions_low, judged.value)) as low
    from {{ ref('int_suspect_rows') }} as judged
    left join {{ ref('int_duplicates') }} as duplicates
        on judged.feed_no = duplicates.feed_no and judged.part_no = duplicates.part_no and judged.line = duplicates.line
    where
        judged.may_be_duplicate
        and judged.book_date in (select crowded_books.book_date from crowded_books)
        and judged.exposure_id is not null
        and judged.rejections = ''
        and duplicates.duplicate_reason is null
    group by judged.book_date, judged.source, judged.exposure_id, judged.counterparty_no

),

pairs as (

    select
        deals.*,
        others.source as other_source,
        others.exposure_id as other_id,
        others.counterparty_no as other_no,
        deals.counterparty_no = others.counterparty_no as has_one_owner,
        -- The least of them surely counts, whichever is right.
        others.low < deals.low or (others.low = deals.low and others.source < deals.source) as is_after,
        coalesce(on_deal.ruling, on_sources.ruling, '') as ruling
    from deals
    inner join deals as others
        on deals.book_date = others.book_date and deals.loose_id = others.loose_id and deals.source != others.source
    {% for alias, deal in {'on_deal': '= deals.exposure_id', 'on_sources': 'is null'}.items() -%}
    left join decisions as {{ alias }}
        on
            deals.book_date = {{ alias }}.book_date
            and deals.source = {{ alias }}.source
            and others.source = {{ alias }}.other_source
            and {{ alias }}.deal {{ deal }}
    {% endfor -%}
    {% for alias, ends in {'ours': ['deals', 'others'], 'theirs': ['others', 'deals']}.items() -%}
    left join candidates as {{ alias }}
        on
            deals.book_date = {{ alias }}.book_date
            and {{ ends[0] }}.counterparty_no = {{ alias }}.counterparty_no
            and {{ ends[1] }}.counterparty_no = {{ alias }}.candidate_no
    {% endfor -%}
    where deals.counterparty_no = others.counterparty_no or coalesce(ours.candidate_no, theirs.candidate_no) is not null

),

repeats as (

    select distinct
        book_date,
        source,
        exposure_id,
        counterparty_no
    from pairs
    where ruling = 'repeats' and has_one_owner

),

doubts as (

    select
        pairs.*,
        pairs.ruling = 'repeats' and pairs.has_one_owner as is_repeat
    from pairs
    left join repeats
        on
            pairs.book_date = repeats.book_date
            and pairs.other_source = repeats.source
            and pairs.other_id = repeats.exposure_id
            and pairs.other_no = repeats.counterparty_no
    where pairs.ruling = 'repeats' or (pairs.ruling = '' and pairs.is_after and repeats.source is null)

)

select
    book_date,
    source,
    exposure_id,
    counterparty_no,
    coalesce(min(case when is_repeat then other_source end), min(other_source)) as other_source,
    bool_or(is_repeat) as is_repeat,
    min(value) as value
from doubts
group by book_date, source, exposure_id, counterparty_no
